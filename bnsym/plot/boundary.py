"""The decision boundary, as the zero set of the decision polynomial over the grid of exact decisions."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from bnsym.model.classifier import Classifier
from bnsym.model.outcomes import TIE, Undecided
from bnsym.model.polynomial import DecisionPolynomial
from bnsym.model.structure import Structure
from bnsym.networks.classifier import NetworkClassifier
from bnsym.plot.panels import Panel, Slice, grid_panels
from bnsym.plot.style import CLASS_LOOKS, INK, class_texts, legend, marker
from bnsym.support.errors import InputError
from bnsym.support.limits import check_limit
from bnsym.support.text import shown

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: Gives the position of the decided class, or else the outcome.
_Decider = Callable[[Slice], int | Undecided]


def _scores(model: object) -> tuple[list[DecisionPolynomial], _Decider, list[str]]:
    """The log-odds of each later class against the first if they are finite; the exact decision; the classes' names."""
    if isinstance(model, NetworkClassifier):
        classes = model.classes
        check_limit(len(classes), len(CLASS_LOOKS), "the number of classes to draw")

        def decide(point: Slice) -> int | Undecided:
            decision = model.decision(point)
            return decision if isinstance(decision, Undecided) else classes.index(decision)

        # With a zero the log-odds are infinite somewhere, and any curve would be an invention.
        g, name = model.network.structure, model.class_name
        has_zeros = not all(model.network.tables[v].all() for v in (name, *g.children(name)))
        odds = [
            model.decision_polynomial(positive=c, negative=classes[0]) for c in classes[1:] if not has_zeros
        ]
        return odds, decide, class_texts(model.class_name, classes)
    if isinstance(model, Classifier):
        r, names = model.decision_polynomial(), class_texts(model.class_name, model.classes)
    elif isinstance(model, DecisionPolynomial):
        r, names = model, ["r < 0", "r > 0"]
    else:
        raise InputError(f"a boundary needs one classifier or a decision polynomial, not {shown(model)}")
    r.check_numeric("the picture")
    outcomes: dict[int, int | Undecided] = {-1: 0, 0: TIE, +1: 1}
    return [r], lambda point: outcomes[r.sign(point)], names


def _shade(panel: Panel, odds: Sequence[DecisionPolynomial]) -> None:
    """Tint where each class leads, and draw the lines on which the lead changes."""
    heights = panel.heights(odds)
    heights = np.concatenate([np.zeros_like(heights[:1]), heights])
    for position, (_, _, tint) in enumerate(CLASS_LOOKS[: len(heights)]):
        lead = heights[position] - np.delete(heights, position, axis=0).max(axis=0)
        if lead.max() > 0:
            panel.ax.contourf(panel.x.samples(), panel.y.samples(), lead, [0, 2 * lead.max()], colors=[tint])
        if position:
            panel.zero_set(lead)


def draw_boundary(
    model: Classifier | NetworkClassifier | DecisionPolynomial,
    ax: Axes | None = None,
    *,
    axes: Sequence[str] | None = None,
    fixed: Mapping[str, Any] | None = None,
) -> Axes:
    """Draw the zero set of the decision polynomial, over the grid with its exact decisions and ties.

    Parameters
    ----------
    model
        A classifier, or a polynomial, without symbols. Of a network only the Markov blanket is drawn, and
        no curve if its tables hold zeros.
    axes
        The predictors across and up; by default the two with the most values.
    fixed
        Values for other predictors. Each choice of those that remain gets a panel of its own.
    """
    odds, decide, names = _scores(model)
    g = model.structure
    if isinstance(model, NetworkClassifier):  # given the blanket, the other predictors change no odds
        named = {*model.markov_blanket(), *(fixed or ()), *([axes] if isinstance(axes, str) else axes or ())}
        g = Structure({name: g.values(name) for name in sorted(named, key=g.position) or g.names[:1]})
    ax, panels = grid_panels(ax, g, axes, fixed)
    seen = set()
    for panel in panels:
        if odds:
            _shade(panel, odds)
        for across, up, point in panel.cells():
            seen.add(decision := decide(point))
            panel.ax.plot(across, up, **marker(decision, panel.marker_size))
    labels = itertools.chain(
        enumerate(names), ((outcome, str(outcome)) for outcome in Undecided if outcome in seen)
    )
    entries = [(label, marker(decision)) for decision, label in labels]
    curve = (
        ("boundary", {"color": INK, "lw": 1.3})
        if odds
        else ("no curve: the\ntables hold zeros", {"ls": "none"})
    )
    legend(ax, [*entries, curve])
    return ax
