"""Checked certificates for full truth tables on binary paths, against z3; and reading a large file.

Run ``python benchmarks/represent.py``. It takes about a minute.
"""

import itertools
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from timing import best_of, in_new_process, print_machine, report

from bnsym import Structure, representability


def table(predictors):
    """A binary path, and the signs of a random polynomial on it about its median: many points are close calls."""
    rng = np.random.default_rng(1)
    rows = np.arange(2**predictors)
    values = sum(rng.integers(-(10**6), 10**6, 4)[(rows >> i) & 3] for i in range(predictors - 1))
    return Structure.path([2] * predictors), np.where(values > np.median(values), 1, -1)


def spoilt(labels):
    """The labels with one of them changed."""
    return np.where(np.arange(len(labels)) == len(labels) // 3, -labels, labels)


def z3_problem(structure, labels):
    """The same inequalities as SMT-LIB text, so that z3 is not charged for building them through Python."""
    n = len(structure.names)
    lines = [f"(declare-const b{i}_{a}{b} Real)" for i in range(n - 1) for a in (0, 1) for b in (0, 1)]
    for x, label in zip(structure.indices(), labels, strict=True):
        total = " ".join(f"b{i}_{x[i]}{x[i + 1]}" for i in range(n - 1))
        lines.append(f"(assert (>= (+ {total}) 1))" if label > 0 else f"(assert (<= (+ {total}) (- 1)))")
    return "\n".join(lines)


def against_z3(kind, structure, labels):
    import z3

    problem = z3_problem(structure, labels)

    def solve():
        solver = z3.SolverFor("QF_LRA")
        solver.from_string(problem)
        return solver.check() == z3.sat

    ours, answer = best_of(lambda: representability(structure, labels))
    theirs, verdict = best_of(solve, repeats=2)
    if verdict != bool(answer) or verdict != (kind == "yes"):
        raise SystemExit("z3 and bnsym disagree, or the table is not of the intended kind")
    measured = f"{ours:.3f} s against {theirs:.2f} s for z3 {z3.get_version_string()}, {theirs / ours:.0f}×"
    report(f"4,096 rows, {kind}", measured, "at least 10×", theirs >= 10 * ours)


def from_a_file(predictors):
    structure, labels = table(predictors)
    with tempfile.TemporaryDirectory() as folder:
        data, certificate = Path(folder, "table.csv"), Path(folder, "certificate.json")
        with data.open("w") as file:
            file.write(",".join([*structure.names, "C"]) + "\n")
            points = map(",".join, itertools.product("01", repeat=predictors))
            file.writelines(
                f"{point},{label}\n" for point, label in zip(points, labels.tolist(), strict=True)
            )
        options = ("--class", "C", "--graph", "path", "--certificate", certificate, "--json")
        seconds, megabytes, output = in_new_process("-m", "bnsym", "represent", data, *options)
        if not json.loads(output)["representable"]:
            raise SystemExit("the table should be representable")
        report(f"{len(labels):,} rows, bnsym represent on a CSV file", f"{seconds:.1f} s, {megabytes:.0f} MB")
        seconds, megabytes, _ = in_new_process("-m", "bnsym", "check", certificate)
        report(f"{len(labels):,} rows, bnsym check", f"{seconds:.1f} s, {megabytes:.0f} MB")


def main():
    print_machine()
    structure, labels = table(12)
    against_z3("yes", structure, labels)
    against_z3("no", structure, spoilt(labels))
    structure, labels = table(16)
    for given in (labels, spoilt(labels)):
        seconds, answer = best_of(lambda given=given: representability(structure, given))
        report(f"65,536 rows, {'yes' if answer else 'no'}", f"{seconds:.2f} s", "under 1 s", seconds < 1)
    for kind in ("--fitting", "--spoilt"):
        seconds, megabytes, output = in_new_process(__file__, kind)
        measured = f"{seconds:.1f} s, {megabytes:.0f} MB, whole process"
        report(
            f"2^20 rows, {output.strip()}", measured, "under 20 s and 2 GB", seconds < 20 and megabytes < 2048
        )
    collider = Structure.from_string([2, 3, 2], "[x3|x1:x2]")
    functions = list(itertools.product((-1, 1), repeat=12))
    seconds, count = best_of(lambda: sum(bool(representability(collider, f)) for f in functions), repeats=1)
    report(
        f"collider on (2, 3, 2), {count} of 4,096 functions", f"{1000 * seconds / len(functions):.1f} ms each"
    )
    from_a_file(16)
    from_a_file(20)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        structure, labels = table(20)
        print(
            "yes"
            if representability(structure, spoilt(labels) if sys.argv[1] == "--spoilt" else labels)
            else "no"
        )
    else:
        main()
