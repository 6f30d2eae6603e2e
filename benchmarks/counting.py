"""Times exact counting. Usage: python benchmarks/counting.py [CASE ...] [--sage PYTHON] [--count SIZES GRAPH]

Without a case it runs the quick ones. --sage names an interpreter that has SageMath, which is then timed on
the same design matrix. --count times any one count, as the reach in docs/benchmarks/counting.md was found.
"""

import argparse
import json
import os
import resource
import subprocess
import tempfile
from pathlib import Path

from timing import best_of, in_new_process, print_machine, report

from bnsym import PolynomialSpace, Structure
from bnsym.counting.chambers import count_chambers
from bnsym.counting.count import count_functions

_SAGE_SCRIPT = Path(__file__).with_name("counting_sage.py")


def _require(found, expected):
    if int(found) != expected:
        raise SystemExit(f"the count is {found}, not {expected}")


def _in_process(structure, expected, repeats, **options):
    count_functions(Structure([2] * 6))  # loads the compiled kernel
    seconds, found = best_of(lambda: count_functions(structure, **options), repeats)
    _require(found.count, expected)
    return seconds


def _timed_target(case, structure, expected, target, repeats):
    seconds = _in_process(structure, expected, repeats, jobs=2)
    report(f"{case}, in process, 2 jobs", f"{seconds:.3g} s", f"under {target} s", seconds < target)


def _command(sizes, graph, *flags, environment=None):
    """Wall seconds, CPU seconds, peak megabytes and the count, of one whole `bnsym count` process."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    arguments = ["-m", "bnsym", "count", "--sizes", sizes, "--graph", graph, "--json", *flags]
    wall, megabytes, output = in_new_process(*arguments, environment=environment)
    cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return wall, cpu, megabytes, int(json.loads(output)["count"])


def _usage(wall, cpu, megabytes, count):
    return f"{count:,} in {wall:.3g} s, {cpu:.3g} s of CPU, {megabytes:,.0f} MB"


def _first_run(sizes):
    with tempfile.TemporaryDirectory() as empty_cache:
        return _command(sizes, "naive", environment={**os.environ, "NUMBA_CACHE_DIR": empty_cache})


def grid_334(sage):
    structure = Structure([3, 3, 4])
    seconds = _in_process(structure, 1_937_620, 50)
    report("naive Bayes (3, 3, 4), in process", f"{1000 * seconds:.2f} ms")
    if sage:
        rows = json.dumps(PolynomialSpace(structure).design_matrix().tolist())
        peer = json.loads(
            subprocess.run([sage, _SAGE_SCRIPT, rows], check=True, stdout=subprocess.PIPE).stdout
        )
        _require(peer["count"], 1_937_620)
        ratio = min(peer["wall"], peer["cpu"]) / seconds
        measured = f"{peer['wall']:.1f} s, {peer['cpu']:.1f} s of CPU, so {ratio:,.0f} times ours"
        report("  SageMath", measured, "at least 5,000 times", ratio >= 5000)


def binary_9(_sage):
    _command("4,4,4", "naive")  # fills the cache
    wall, cpu, megabytes, count = _command(",".join("2" * 9), "naive", "--jobs", 2)
    _require(count, 144_130_531_453_121_108)
    met = wall < 600 and megabytes < 8192
    report("9 binary predictors, whole process", _usage(wall, cpu, megabytes, count), "10 min and 8 GB", met)


def first_run(_sage):
    wall, _, _, count = _first_run("2,2,2,2")
    _require(count, 1882)
    report("bnsym count --sizes 2,2,2,2, first run", f"{wall:.2f} s", "under 1.5 s", wall < 1.5)


def compilation(_sage):
    report("bnsym count --sizes 4,4,4, first run", _usage(*_first_run("4,4,4")))
    _command("4,4,4", "naive")
    report("bnsym count --sizes 4,4,4, kernel cached", _usage(*_command("4,4,4", "naive")))


def others(_sage):
    collider = Structure.from_string([3, 3, 2], "[x3|x1:x2]")
    report("collider on (3, 3, 2), inducible", f"{_in_process(collider, 246_214, 3):.3g} s")
    report("naive Bayes (100, 100)", f"{best_of(lambda: count_functions(Structure([100, 100])))[0]:.3g} s")
    design = PolynomialSpace(Structure([3, 3, 4])).design_matrix()
    report("naive Bayes (3, 3, 4), plain Python", f"{best_of(lambda: count_chambers(design))[0]:.3g} s")


CASES = {
    "grid-334": grid_334,
    "binary-7": lambda _: _timed_target("7 binary predictors", Structure([2] * 7), 8_378_070_864, 0.1, 10),
    "binary-8": lambda _: _timed_target("8 binary predictors", Structure([2] * 8), 17_561_539_552_946, 1, 5),
    "path-6": lambda _: _timed_target("binary path of 6", Structure.path([2] * 6), 40_599_260_672, 10, 2),
    "first-run": first_run,
    "others": others,
    "compilation": compilation,
    "binary-9": binary_9,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--sage", metavar="PYTHON")
    parser.add_argument("--count", nargs=2, action="append", default=[], metavar=("SIZES", "GRAPH"))
    arguments = parser.parse_args()
    if unknown := set(arguments.cases) - set(CASES):
        parser.error(f"unknown case {min(unknown)}; the cases are {', '.join(CASES)}")
    print_machine()
    report("load average before", f"{os.getloadavg()[0]:.1f}")
    for case in arguments.cases or ([] if arguments.count else list(CASES)[:-2]):
        CASES[case](arguments.sage)
    for sizes, graph in arguments.count:
        report(f"{graph} on ({sizes}), whole process", _usage(*_command(sizes, graph, "--seconds", 600)))


if __name__ == "__main__":
    main()
