"""The two answers about several labels. Each carries a certificate that has passed the checker."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from bnsym.multilabel.checker import MultilabelCertified
from bnsym.multilabel.classifiers import BinaryRelevance, Chain
from bnsym.multilabel.graphs import RECONSTRUCTION
from bnsym.represent.answers import NotRepresentable, Representable
from bnsym.support.documents import Document, write_document
from bnsym.support.files import FilePath
from bnsym.support.text import listing, number_text, plural


def statement(bundle: MultilabelCertified) -> str:
    """What a valid certificate says, in one sentence without its full stop."""
    has_edges = any(any(part.parents.values()) for part in bundle.parts.values())
    if has_edges or not (bundle.add_earlier or bundle.method == "relevance"):
        base = f"{'polynomials' if bundle.span else 'BANs'} on the given graphs"
    else:
        base = f"naive Bayes {'polynomials' if bundle.span else 'models'}"
    base += "" if bundle.prior is None else f" with prior {number_text(bundle.prior)}"
    model = f"binary relevance of {base}" if bundle.method == "relevance" else f"chain of {base}"
    if bundle.order is not None:
        model += f" in the order {' → '.join(bundle.order)}"
    elif bundle.method != "relevance":
        model += ", in any order,"
    rows = plural(len(next(iter(bundle.rows.values())).labels), "distinct row")
    return f"{'a' if bundle.representable else 'no'} {model} gets {listing(bundle.rows)} right on {rows}"


def heading(bundle: MultilabelCertified, label: str) -> str:
    """The label of a part, and the other labels that it reads."""
    earlier = [name for name in bundle.parts[label].predictors if name in bundle.rows]
    return f"{label}, given {listing(earlier)}" if earlier else label


def explanation(bundle: MultilabelCertified, texts: Mapping[str, str]) -> list[str]:
    """The lines that say why the answer holds, given what each part proves in words."""
    lines = []
    if bundle.order is None and bundle.method != "relevance":
        free = [label for label in bundle.rows if label not in bundle.parts]
        who = (
            f"Whichever of {listing(bundle.parts)} comes first"
            if len(bundle.parts) > 1
            else listing(bundle.parts)
        )
        lines.append(f"{who} can read {f'only {listing(free)}' if free else 'no other label'}, and so fails.")
    for label, text in texts.items():
        lines += [f"Label {heading(bundle, label)}:", *(f"  {line}" for line in text.splitlines())]
    return [*lines, RECONSTRUCTION]


@dataclass(frozen=True, eq=False, repr=False)
class _Answer:
    #: The evidence, as plain JSON data.
    certificate: Document
    #: What the checker found the certificate to prove.
    certified: MultilabelCertified

    @property
    def labels(self) -> tuple[str, ...]:
        """All the labels, in the user's order."""
        return tuple(self.certified.rows)

    @property
    def order(self) -> tuple[str, ...] | None:
        """The order of the chain; `None` for binary relevance, and if no order works."""
        return self.certified.order

    @property
    def statement(self) -> str:
        """What was proved, in a sentence."""
        return statement(self.certified)

    def save_certificate(self, path: FilePath) -> None:
        """Write the certificate as JSON, for ``bnsym check``."""
        write_document(path, self.certificate)

    def _text(self, verdict: str, parts: Mapping[str, object]) -> str:
        texts = {label: str(part) for label, part in parts.items()}
        return "\n".join([f"{verdict}: {self.statement}.", *explanation(self.certified, texts)])

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.statement}>"


@dataclass(frozen=True, eq=False, repr=False)
class MultilabelRepresentable(_Answer):
    """Yes. It is true in a condition."""

    #: The single-label answer for each label.
    parts: Mapping[str, Representable]

    def __bool__(self) -> bool:
        return True

    def __str__(self) -> str:
        return self._text("Yes", self.parts)

    @cached_property
    def classifier(self) -> BinaryRelevance | Chain:
        """A classifier with rational tables that gets every row right, built on first use."""
        models = [self.parts[label].classifier for label in self.labels]
        return BinaryRelevance(models) if self.order is None else Chain(models, order=self.order)


@dataclass(frozen=True, eq=False, repr=False)
class MultilabelNotRepresentable(_Answer):
    """No. It is false in a condition, and `str` gives the reason in words."""

    #: The single-label answer for each label that stands in the way, with its obstruction.
    parts: Mapping[str, NotRepresentable]

    def __bool__(self) -> bool:
        return False

    def __str__(self) -> str:
        return self._text("No", self.parts)
