"""Exact multi-label counts, against the same counts without symmetry; and finding an order for many labels.

Run ``python benchmarks/multilabel.py``. It takes about a minute.
"""

import json
import random

from timing import best_of, in_new_process, print_machine, report

from bnsym import Structure, count_multilabel_functions, multilabel_representability

METHODS = ("relevance", "chain", "chain-any-order")


def command(sizes, labels, method):
    flags = ["--sizes", ",".join(map(str, sizes)), "--labels", labels, "--method", method, "--json"]
    seconds, _, output = in_new_process("-m", "bnsym", "count", *flags)
    measured = f"{int(json.loads(output)['count']):,} in {seconds:.2f} s"
    report(f"bnsym count, {labels} labels on {sizes}, {method}", measured, "under 60 s", seconds < 60)


def timed(sizes, labels, method, repeats, symmetry=True):
    g = Structure(sizes)
    return best_of(
        lambda: count_multilabel_functions(g, labels, method=method, symmetry=symmetry).count, repeats
    )


def against_no_symmetry(sizes, labels, method):
    (ours, count), (plain, same) = timed(sizes, labels, method, 3), timed(sizes, labels, method, 1, False)
    if count != same:
        raise SystemExit(f"symmetry changes the count from {same} to {count}")
    report(
        f"{labels} labels on {sizes}, {method}",
        f"{ours:.3f} s; without symmetry {plain:.2f} s, {plain / ours:.0f}×",
    )


def find_an_order(predictors, labels):
    """Each label is the one before it with a further point changed; they are listed last first."""
    g = Structure([2] * predictors)
    function = [1 if 2 * sum(x) > predictors else -1 for x in g.indices()]
    targets = {}
    for k, point in enumerate(random.Random(1).sample(range(g.grid_size), labels)):
        targets = {f"y{k}": list(function)} | targets
        function[point] *= -1
    seconds, answer = best_of(lambda: multilabel_representability(g, targets, method="chain-any-order"), 1)
    report(
        f"an order for {labels} labels on {g.grid_size:,} rows",
        f"{'found' if answer else 'none'} in {seconds:.2f} s",
    )


if __name__ == "__main__":
    print_machine()
    for case in [((2, 2, 2, 2), 2), ((2, 2, 2), 3)]:
        for method in METHODS:
            command(*case, method)
        for method in METHODS[1:]:
            against_no_symmetry(*case, method)
    for case in [((2, 2, 2), 6), ((2, 2, 2, 2), 3), ((2, 2, 2, 2, 2), 2)]:
        for method in METHODS[1:]:
            seconds, count = timed(*case, method, 1)
            report(f"{case[1]} labels on {case[0]}, {method}", f"{count:,} in {seconds:.1f} s")
    find_an_order(10, 20)
