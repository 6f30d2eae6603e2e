"""Graphs: the structure of a classifier, and what the claims rest on."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from bnsym.model.structure import Structure
from bnsym.networks.classifier import NetworkClassifier
from bnsym.plot.layout import NODE_HEIGHT, Layout, Place, dependency_layout, layered
from bnsym.plot.style import GREY, INK, VERDICT_COLOURS, VERMILION, canvas, legend, plain, verdict_colours
from bnsym.support.errors import InputError
from bnsym.support.limits import check_limit
from bnsym.support.text import shown

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: Nodes in one picture of a structure.
MAX_NODES = 60
#: Inches for one character of a label, and the size of the font that fits it.
_INCHES, _FONT = 0.078, 9

_EDGE = {"color": INK, "lw": 1.1}
_CLASS_EDGE = {"color": GREY, "lw": 0.7}
_V_EDGE = {"color": VERMILION, "lw": 2.8}
_MISSING_EDGE = {"color": VERMILION, "lw": 1.3, "ls": ":"}
_PLAIN_NODE, _CLASS_NODE = ("white", INK), (INK, "white")


def _open(ax: Axes | None, width: float, height: float, legend_inches: float) -> Axes:
    ax = canvas(ax, width * _INCHES + legend_inches + 0.1, max(height * _INCHES, 1.2) + 0.1)
    ax.set(xlim=(0, width), ylim=(height, 0))
    ax.set_axis_off()
    return ax


def _node(
    ax: Axes, centre: Place, width: float, text: str, colours: tuple[str, str], border: dict[str, Any]
) -> None:
    from matplotlib.patches import FancyBboxPatch

    corner = centre[0] - width / 2, centre[1] - NODE_HEIGHT / 2
    shape = "round,pad=0,rounding_size=0.9"
    ax.add_patch(
        FancyBboxPatch(
            corner, width, NODE_HEIGHT, shape, fc=colours[0], ec=border["color"], lw=border["lw"], zorder=3
        )
    )
    ax.text(*centre, plain(text), color=colours[1], size=_FONT, ha="center", va="center_baseline", zorder=4)


def _edge(ax: Axes, route: Sequence[Place], style: dict[str, Any], *, has_head: bool = True) -> None:
    from matplotlib.patches import FancyArrowPatch
    from matplotlib.path import Path

    path = Path(route, [Path.MOVETO] + [Path.CURVE4] * (len(route) - 1))
    ax.add_patch(FancyArrowPatch(path=path, arrowstyle="-|>" if has_head else "-", mutation_scale=9, **style))


def _swatch(colours: tuple[str, str]) -> dict[str, Any]:
    return {"marker": "s", "ms": 11, "mfc": colours[0], "mec": INK, "ls": "none"}


def _row_layout(g: Structure) -> Layout:
    """The predictors in a row, parents first. An edge between two that are not neighbours passes below."""
    widths = {name: max(len(name) + 2.0, 4.5) for name in g.order}
    rights = itertools.accumulate(width + 4.5 for width in widths.values())
    row = 5 + max(7.0, len(g.names) * 1.1)
    centres = {
        name: (right - 2.25 - widths[name] / 2, row) for name, right in zip(g.order, rights, strict=True)
    }
    routes = {}
    for parent, child in g.edges:
        start, end = centres[parent][0], centres[child][0]
        if g.order.index(child) - g.order.index(parent) == 1:
            start, end = start + widths[parent] / 2, end - widths[child] / 2
            routes[parent, child] = [(start + (end - start) * k / 3, row) for k in range(4)]
        else:
            low, drop = row + NODE_HEIGHT / 2, 2 + (end - start) / 6
            end -= 1.6 - 3.2 * min(1.0, (g.order.index(child) - g.order.index(parent) - 2) / 3)
            routes[parent, child] = [
                (start + 1, low),
                (start + 2, low + drop),
                (end - 1, low + drop),
                (end, low),
            ]
    depth = max(
        [row + NODE_HEIGHT, *(0.75 * route[1][1] + 0.25 * route[0][1] + 1 for route in routes.values())]
    )
    return Layout(centres, widths, routes, sum(widths.values()) + 4.5 * len(widths), depth)


def _hang_from_class(ax: Axes, layout: Layout, g: Structure, class_name: str) -> None:
    """Draw the class above a row of predictors, and the edges whose absence makes the V-structures."""
    middle, below = layout.width / 2, 2 + NODE_HEIGHT / 2
    _node(ax, (middle, 2), max(len(class_name) + 2, 4.5), class_name, _CLASS_NODE, _EDGE)
    for across, row in layout.centres.values():
        top = row - NODE_HEIGHT / 2
        _edge(ax, [(middle, below), (middle, below), (across, top - 4), (across, top)], _CLASS_EDGE)
    for pair in dict.fromkeys((a, b) for a, _, b in g.v_structures()):
        (start, row), (end, _) = sorted(layout.centres[name] for name in pair)
        top, rise = row - NODE_HEIGHT / 2, 1.5 + (end - start) / 9
        route = [(start + 1.3, top), (start + 2, top - rise), (end - 2, top - rise), (end - 1.3, top)]
        _edge(ax, route, _MISSING_EDGE, has_head=False)


def draw_structure(model: Any, ax: Axes | None = None) -> Axes:
    """Draw a `Structure`, or that of a classifier or polynomial, with the class and the V-structures marked."""
    g = model if isinstance(model, Structure) else getattr(model, "structure", None)
    if not isinstance(g, Structure):
        raise InputError(f"expected a structure or one classifier, not {shown(model)}")
    class_name = getattr(model, "class_name", "C")
    is_network = isinstance(model, NetworkClassifier) and not model.is_ban()
    g = model.network.structure if is_network else g
    check_limit(len(g.names), MAX_NODES, "the number of variables to draw")
    layout = layered(g.names, g.edges) if is_network else _row_layout(g)
    in_v = {(parent, child) for a, child, b in g.v_structures() for parent in (a, b)}
    ax = _open(ax, layout.width, layout.height, 2.1 if in_v else 1.2)
    if not is_network:
        _hang_from_class(ax, layout, g, class_name)
    for edge, route in layout.routes.items():
        _edge(ax, route, _V_EDGE if edge in in_v else _EDGE)
    for name, centre in layout.centres.items():
        colours = _CLASS_NODE if is_network and name == class_name else _PLAIN_NODE
        _node(
            ax,
            centre,
            layout.widths[name],
            name,
            colours,
            _V_EDGE if any(name == c for _, c in in_v) else _EDGE,
        )
    entries: list[tuple[str, dict[str, Any]]] = [("class", _swatch(_CLASS_NODE))]
    entries += [("V-structure", _V_EDGE), ("its missing edge", _MISSING_EDGE)][
        : 1 if is_network else 2
    ] * bool(in_v)
    legend(ax, entries)
    return ax


def claims_layout(results: Sequence[Any]) -> tuple[Layout, dict[str, tuple[str, str]]]:
    """The layout of the claims in results of `bnsym.claims.verify`, and the colours of each."""
    if not results or not all(hasattr(result, "verdict") for result in results):
        raise InputError("expected a list of results of bnsym.claims.verify")
    layout = dependency_layout({result.claim.id: result.claim.uses for result in results})
    return layout, {r.claim.id: verdict_colours(r.verdict) for r in results}


def draw_claims(results: Iterable[Any], ax: Axes | None = None) -> Axes:
    """Draw results of `bnsym.claims.verify`, coloured by verdict, with an arrow from each claim to its users."""
    layout, colours = claims_layout(list(results))
    ax = _open(ax, layout.width, layout.height, 1.3)
    for route in layout.routes.values():
        _edge(ax, route, {"color": "#555555", "lw": 0.8})
    for name, centre in layout.centres.items():
        _node(ax, centre, layout.widths[name], name, colours[name], {"color": INK, "lw": 0.8})
    legend(ax, [(v, _swatch(look)) for v, look in VERDICT_COLOURS.items() if look in colours.values()])
    return ax
