"""Models in files of every format: BIF, XMLBIF, Hugin's NET, XDSL, UAI and bnsym's own JSON."""

import gzip
import re
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from bnsym.io import native
from bnsym.io.formats import bif, hugin, spelling, uai, xdsl, xmlbif
from bnsym.io.formats.draft import MAX_NETWORK_BYTES, check_text_size
from bnsym.io.formats.rounding import decimal_columns, decimal_text
from bnsym.model.values import value_text
from bnsym.multilabel.classifiers import Multilabel
from bnsym.networks.classifier import Model, NetworkClassifier, as_network
from bnsym.networks.network import Network
from bnsym.support.errors import BnsymWarning, InputError
from bnsym.support.files import FilePath, atomic_file, marked_encoding, read_bytes
from bnsym.support.limits import Budget
from bnsym.support.text import listing, plural, shown, suggestion


class _Format(NamedTuple):
    suffixes: tuple[str, ...]
    #: What a file begins with, after any comments.
    opening: str
    read: Callable[[str, str], Network]
    lines: Callable[[spelling.Spelt], Iterator[str]]
    #: The names that it allows for variables and for states; `None` if it has no names.
    names: tuple[str, str] | None
    comment: str = ""


_FORMATS = {
    "bif": _Format(
        (".bif",),
        r"(?:network|variable|probability)\b",
        bif.read_bif,
        bif.bif_lines,
        (spelling.BIF_NAME, spelling.BIF_STATE),
        "// {}",
    ),
    "xmlbif": _Format(
        (".xmlbif", ".bifxml", ".xml"),
        r"(?=<).*?<bif\b",
        xmlbif.read_xmlbif,
        xmlbif.xmlbif_lines,
        (spelling.XML_TEXT, spelling.XML_TEXT),
        "<!-- {} -->",
    ),
    "net": _Format(
        (".net", ".hugin", ".oobn"),
        r"(?:net|class|node|discrete|continuous|potential)\b",
        hugin.read_hugin,
        hugin.hugin_lines,
        (spelling.IDENTIFIER, spelling.QUOTED_TEXT),
        "% {}",
    ),
    "xdsl": _Format(
        (".xdsl",),
        r"(?=<).*?<smile\b",
        xdsl.read_xdsl,
        xdsl.xdsl_lines,
        (spelling.IDENTIFIER, spelling.IDENTIFIER),
        "<!-- {} -->",
    ),
    "uai": _Format((".uai",), r"(?:bayes|markov)\b", uai.read_uai, uai.uai_lines, None),
}
#: The formats that `write_model` takes.
FORMATS = (*_FORMATS, "json")

_COMMENTS = re.compile(r"(?:\s++|(?://|%|#)[^\n]*+|/\*.*?\*/)*+", re.DOTALL)


def _by_suffix(path: FilePath) -> str | None:
    suffix = Path(str(path).lower().removesuffix(".gz")).suffix
    named = (name for name, form in _FORMATS.items() if suffix in form.suffixes)
    return "json" if suffix == ".json" else next(named, None)


def _text(path: FilePath) -> str:
    data = read_bytes(path, MAX_NETWORK_BYTES)
    declared = re.match(rb"""\s*<\?xml[^>]{0,100}encoding=["']([\w-]{1,20})""", data)
    marked = marked_encoding(data) or {0: "utf-16-be", 1: "utf-16-le"}.get(data.find(b"\0", 0, 2))
    for encoding in (
        [marked] if marked else ["utf-8", *([declared[1].decode()] if declared else []), "cp1252"]
    ):
        try:
            text = data.decode(encoding)
        except (ValueError, LookupError):
            continue
        if encoding == "cp1252":
            warnings.warn(f"{path} is not UTF-8, so it was read as cp1252", BnsymWarning, stacklevel=3)
        return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a\0")
    raise InputError(f"{path} is not a model: it is not text in {marked or 'UTF-8'}")


def _read(path: FilePath) -> Any:
    text = _text(path)
    start = _COMMENTS.match(text).end()  # type: ignore[union-attr]
    head = text[start : start + 2**16]
    if not head:
        raise InputError(f"{path} is empty")
    found = (
        name for name, form in _FORMATS.items() if re.match(form.opening, head, re.IGNORECASE | re.DOTALL)
    )
    name = "json" if head.startswith("{") else next(found, None) or _by_suffix(path)
    if name is None:
        raise InputError(
            f"{path} is not a model in any format that bnsym reads: BIF, XMLBIF, NET, XDSL, UAI or JSON"
        )
    if name == "json":
        return native.load(path)
    check_text_size(text, str(path))
    return spelling.with_true_names(_FORMATS[name].read(text, str(path)), text, str(path))


def _one_label(model: Multilabel, label: str, path: FilePath) -> Model:
    if label not in model.labels:
        raise InputError(f"{path} has no label {shown(label)}; {suggestion(label, model.labels)}")
    if earlier := [name for name in model.labels if name in model.models[label].structure.names]:
        note = f"the model of {label} alone takes the earlier labels ({listing(earlier)}) as inputs, not as predictions"
        warnings.warn(note, BnsymWarning, stacklevel=3)
    return model.models[label]


def read_model(path: FilePath, class_variable: str | None = None) -> Any:
    """Read a model, gzipped or not. Its format is told from its content, or else from its suffix.

    Decimals stay exact, and states stay in the file's order. A column within 1e-3 of summing to 1, or one of
    Hugin's weights, is divided by its sum, with one `BnsymWarning` for the file.

    Returns
    -------
    A `NetworkClassifier` for a network and a `class_variable`, and a `Network` without one. A JSON file gives
    what it holds, such as a `Classifier` or a `DecisionPolynomial`; if `class_variable` names one of a
    classifier's predictors, the same distribution comes as a classifier for that. In a model with several labels,
    it picks the classifier of one.
    """
    model = _read(path)
    if class_variable is not None and isinstance(model, Multilabel):
        return _one_label(model, class_variable, path)
    if class_variable is None or not isinstance(model, Model | Network):
        return model
    name = value_text(class_variable)
    if not isinstance(model, Network) and name == model.class_name:
        return model
    names = (
        model.structure.names if isinstance(model, Network) else (model.class_name, *model.structure.names)
    )
    if name not in names:
        raise InputError(f"{path} has no variable {shown(name)} to be the class; {suggestion(name, names)}")
    return NetworkClassifier(model if isinstance(model, Network) else as_network(model).network, name)


def _network_text(model: Any, name: str, allow_changes: bool, budget: Budget | None) -> tuple[str, str]:
    if not isinstance(model, Model | Network):
        raise InputError(f"a {type(model).__name__} is not one network, so it can be written only as JSON")
    form = _FORMATS[name]
    g, columns, verdict = decimal_columns(model, allow_changes=allow_changes, budget=budget)
    texts = {v: [list(map(decimal_text, column)) for column in table] for v, table in columns.items()}
    spelt, changes = spelling.spell(g, texts, form.names)
    lines = list(form.lines(spelt))
    if changes:
        examples = listing((f"{shown(old)} → {new}" for old, new in changes), 3)
        note = f"{name.upper()} does not allow {plural(len(changes), 'name')}, changed as in {examples}"
        if form.comment:
            lines.append(form.comment.format(spelling.names_record(g, spelt)))
            note += "; bnsym restores them when it reads the file"
        warnings.warn(note, BnsymWarning, stacklevel=3)
    return "\n".join(lines) + "\n", verdict


def _is_gzipped(path: FilePath) -> bool:
    return str(path).lower().endswith(".gz")


def check_output_format(path: FilePath, format: str | None = None, *, default: str | None = None) -> str:
    """The format in which a model would be written to `path`, so that a command can refuse before its work."""
    name = format or _by_suffix(path) or default
    if name is None or name not in FORMATS:
        problem = f"unknown format {shown(format)}" if format else f"the suffix of {path} names no format"
        raise InputError(f"{problem}; the formats are {listing(FORMATS)}")
    if name == "json" and _is_gzipped(path):
        raise InputError(f"cannot write {path}: JSON is written without compression")
    return name


def write_model(
    model: Any,
    path: FilePath,
    *,
    format: str | None = None,
    allow_changes: bool = False,
    budget: Budget | None = None,
) -> str:
    """Write a model atomically, in the `format` that the suffix names; gzipped if that ends in ``.gz``.

    JSON is exact. The other formats hold decimals, so other entries are rounded to 17 digits, and the result
    is compared with the model on every complete input, within `budget` (by default 10 seconds).

    Returns
    -------
    ``"exact"`` if nothing was rounded, and ``"checked"`` if no decision changed. The rest come with a note:
    ``"proportional"`` if rational columns were written so as to be read back exactly, because rounding would
    change a decision or could not be checked; else ``"unchecked"``; or ``"changed"``, which is an error
    without `allow_changes`.
    """
    name = check_output_format(path, format)
    if name == "json":
        native.save(model, path)
        return "exact"
    text, verdict = _network_text(model, name, allow_changes, budget)
    with atomic_file(path) as file:
        file.write(gzip.compress(text.encode(), mtime=0) if _is_gzipped(path) else text.encode())
    return verdict
