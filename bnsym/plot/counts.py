"""Exact counts of decision functions between their bounds."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from bnsym.counting.count import FunctionCount
from bnsym.plot.style import BLUE, GREY, INK, PALE, VERMILION, canvas, legend
from bnsym.support.errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def draw_counts(counts: Iterable[FunctionCount], ax: Axes | None = None) -> Axes:
    """Draw results of `count_functions` against the number of predictors, with 2^d, C(M, D) and 2^M.

    The scale is logarithmic: the heights are the base-10 logarithms, since the counts may exceed any float.
    """
    found = list(counts) if isinstance(counts, Iterable) else []
    if not found or not all(isinstance(count, FunctionCount) for count in found):
        raise InputError("expected a list of results of count_functions")
    found.sort(key=lambda count: len(count.structure.names))
    ax, ns = canvas(ax, 7.4, 4), [len(count.structure.names) for count in found]
    lower, upper = ([math.log10(getattr(c.bounds, side)) for c in found] for side in ("lower", "upper"))
    dimension = "d" if all(count.dimension == count.parameters for count in found) else "D"
    series: list[tuple[str, list[float], dict[str, Any]]] = [
        ("all functions, $2^M$", [c.points * math.log10(2) for c in found], {"color": GREY, "ls": ":"}),
        (
            f"upper bound, $C(M, {dimension})$",
            upper,
            {"color": VERMILION, "ls": "--", "marker": "v", "mfc": "white"},
        ),
        ("exact count", [math.log10(c.count) for c in found], {"color": INK, "marker": "o", "mfc": INK}),
        ("lower bound, $2^d$", lower, {"color": BLUE, "ls": "-.", "marker": "^", "mfc": "white"}),
    ]
    ax.fill_between(ns, lower, upper, color=PALE, alpha=0.45, lw=0)
    for _, heights, style in series:
        ax.plot(ns, heights, **style)
    ax.set(
        xticks=ns, ylim=(0, 1.15 * max(upper) + 0.3), xlabel="predictors, $n$", ylabel="decision functions"
    )
    ax.locator_params(axis="y", integer=True)
    ax.yaxis.set_major_formatter(lambda power, _: f"$10^{{{power:g}}}$")
    ax.spines[["top", "right"]].set_visible(False)
    legend(ax, [(label, style) for label, _, style in series])
    return ax
