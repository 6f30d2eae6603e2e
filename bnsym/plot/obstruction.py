"""An obstruction on its grid."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from bnsym.plot.panels import MAX_PANELS, choose_axes, lay_out
from bnsym.plot.style import GREY, INK, class_texts, legend, marker
from bnsym.represent.answers import NotRepresentable
from bnsym.support.errors import InputError
from bnsym.support.limits import check_limit
from bnsym.support.text import number_text, shown

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_RING: dict[str, Any] = {"marker": "o", "mfc": "none", "mec": INK, "mew": 1.6, "ls": "none", "zorder": 5}
_UNLABELLED: dict[str, Any] = {"marker": "+", "ms": 5, "color": GREY, "ls": "none"}


def draw_obstruction(
    answer: NotRepresentable, ax: Axes | None = None, *, axes: Sequence[str] | None = None
) -> Axes:
    """Draw the points that prove a "no", with their weights, among the other labelled points.

    Only the slices of the grid that hold such a point get a panel. `axes` names the predictors across and up;
    by default they are those that vary most within the obstruction.
    """
    if not isinstance(answer, NotRepresentable):
        raise InputError(f'only a "no" from representability has an obstruction, not {shown(answer)}')
    g, data, points = answer.structure, answer.data, answer.points
    varying = sorted(g.names, key=lambda name: -len({point[name] for point in points}))
    x, y = choose_axes(g, axes, varying[:2])
    others = [name for name in g.names if name not in (x.name, y.name)]
    keys = sorted({tuple(g.value_position(name, point[name]) for name in others) for point in points})
    check_limit(len(keys), MAX_PANELS, "the number of panels that this obstruction needs")
    slices = [{name: g.values(name)[j] for name, j in zip(others, key, strict=True)} for key in keys]
    ax, panels = lay_out(ax, x, y, slices)
    weights = dict(zip(map(g.index, points), answer.weights or [None] * len(points), strict=True))
    has_gaps = False
    for panel, key in zip(panels, keys, strict=True):
        rows = (data.indices[:, list(map(g.position, others))] == key).all(axis=1)
        labelled = list(zip(map(tuple, data.indices[rows].tolist()), data.labels[rows].tolist(), strict=True))
        for across, up, point in panel.cells():
            index, size = g.index(point), panel.marker_size
            labels = [label for place, label in labelled if place == index]
            for number, label in enumerate(labels):  # a point with both labels shows one inside the other
                shrink = (1 if index in weights else 0.6) * (1 - 0.45 * number)
                panel.ax.plot(across, up, **marker(int(label > 0), size * shrink))
            if not labels:
                has_gaps = True
                panel.ax.plot(across, up, **_UNLABELLED)
            if index in weights:
                panel.ax.plot(across, up, ms=2 * size, **_RING)
            if weight := weights.get(index):
                offset = 0.95 * size, 0.8 * size
                panel.ax.annotate(
                    f"×{number_text(weight)}", (across, up), offset, textcoords="offset points", size=8
                )
    entries = [(text, marker(i)) for i, text in enumerate(class_texts(data.class_name, data.classes))]
    entries += [("no label", _UNLABELLED)] * has_gaps
    entries += [
        ("in the proof" if answer.is_in_span else "in the obstruction,\nwith its weight", _RING | {"ms": 16})
    ]
    legend(ax, entries)
    return ax
