"""The paper's classifier: a BAN with two classes and positive tables."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from bnsym.exact.coefficients import ZERO, Coefficient, Positive, exp, total
from bnsym.exact.normalisers import log_sum, normalisers_in, pickled, symbols_in
from bnsym.exact.rationals import to_rational
from bnsym.exact.reading import to_positive
from bnsym.exact.substitution import Substitution, renaming
from bnsym.exact.tables import Table, map_table
from bnsym.model.distributions import read_distributions, read_prior, symbolic_distributions
from bnsym.model.outcomes import TIE, Undecided, check_tie_break
from bnsym.model.polynomial import DecisionPolynomial
from bnsym.model.structure import Point, Structure, check_structure
from bnsym.model.values import Value, Values, value_text
from bnsym.support.errors import InputError
from bnsym.support.text import shown

if TYPE_CHECKING:
    from sympy import Expr, Symbol

SIGNS = (-1, +1)
_log = Coefficient.log


class Classifier:
    """A Bayesian network-augmented naive Bayes: P(x, c) = P(c) ∏ P(x_i | x_pa(i), c).

    Parameters
    ----------
    structure
        The predictors and their graph.
    prior
        P(C = +1), or the pair P(C = −1), P(C = +1).
    tables
        For each predictor, ``{-1: table, +1: table}``; each table is nested by the predictor's parents and
        then by its own value, in lists or in mappings by value. Entries are positive numbers (a float is the
        decimal typed), text such as ``"3/10"``, or symbolic expressions such as ``1 - p``, taken to be positive.
    weights, class_weights
        For the weighted variant, whose posterior is proportional to w_c P(c) ∏ P(x_i | x_pa(i), c)^(w_i):
        rational w_i by predictor, and positive rational w_c by class. Those left out are 1.
    class_name, classes
        The name of the class variable, and the labels that stand for −1 and +1 in every answer. The
        prior, the tables and the class weights may be keyed by label; the keys −1 and +1 together always
        mean the first class and the second.
    normalise
        Divide each column by its sum, instead of demanding that the sum is exactly 1.

    Examples
    --------
    >>> g = Structure({"a": [0, 1], "b": ["low", "mid", "high"]})
    >>> model = Classifier(g, "1/2", {
    ...     "a": {-1: [0.8, 0.2], +1: [0.4, 0.6]},
    ...     "b": {-1: [0.1, 0.1, 0.8], +1: [0.2, 0.7, 0.1]},
    ... })
    >>> model.joint({"a": 1, "b": "mid"}, +1), model.posterior({"a": 1, "b": "mid"})
    (21/100, {-1: 1/22, 1: 21/22})
    >>> model.decision({"a": 1, "b": "mid"}), model.decision({"a": 0, "b": "low"})
    (1, TIE)
    """

    __hash__ = None  # type: ignore[assignment]

    def __init__(
        self,
        structure: Structure,
        prior: object,
        tables: Mapping[str, Mapping[Any, Any]],
        *,
        weights: Mapping[str, object] | None = None,
        class_weights: Mapping[Any, object] | None = None,
        class_name: str = "C",
        classes: Sequence[Any] = SIGNS,
        normalise: bool = False,
    ) -> None:
        self.structure = check_structure(structure)
        if not isinstance(class_name, str) or not class_name.strip():
            raise InputError(f"the name of the class must be text that is not blank, not {shown(class_name)}")
        self.class_name = class_name
        self._classes = Values(class_name, classes)
        if len(self._classes) != len(SIGNS):
            raise InputError(f"a BAN has two classes, but {class_name} has {len(self._classes)}")
        #: The labels of −1 and of +1.
        self.classes: tuple[Value, ...] = self._classes.items
        self._priors = read_prior(self._by_sign(prior, "the priors") if hasattr(prior, "keys") else prior)
        self._tables = self._read_tables(tables, normalise)
        if rename := renaming(self._exponents()):
            self._priors, self._tables = self._mapped(rename)
        #: The exponent of each predictor's factor in the posterior.
        self.weights = dict.fromkeys(structure.names, Fraction(1))
        for name, weight in _mapping(weights or {}, "weights").items():
            structure.position(name)
            self.weights[name] = to_rational(weight, f"the weight of {name}")
        #: The factor of each class, −1 and +1, in the posterior.
        self.class_weights = dict.fromkeys(SIGNS, Fraction(1))
        for sign, weight in self._by_sign(class_weights or {}, "class_weights").items():
            self.class_weights[sign] = to_rational(weight, f"the weight of class {self._label(sign)}")
            to_positive(weight, f"the weight of class {self._label(sign)}")

    def _label(self, sign: int) -> Value:
        return self.classes[SIGNS.index(sign)]

    def _sign(self, label: object) -> int:
        return SIGNS[self._classes.position(label)]

    def _by_sign(self, given: object, what: str) -> dict[int, Any]:
        """A mapping whose keys are the two signs, or else labels of classes."""
        mapping = _mapping(given, what)
        if mapping.keys() == set(SIGNS) or (mapping.keys() <= set(SIGNS) == set(self.classes)):
            return dict(mapping)
        result = {self._sign(label): thing for label, thing in mapping.items()}
        if len(result) < len(mapping):
            raise InputError(f"{what} name one class twice")
        return result

    def _read_tables(self, given: object, normalise: bool) -> dict[str, dict[int, Table]]:
        self.structure.check_table_size()
        mapping = _mapping(given, "tables")
        for name in mapping:
            self.structure.position(name)
        tables: dict[str, dict[int, Table]] = {}
        for name in self.structure.names:
            pair = self._by_sign(mapping.get(name, {}), f"the tables of {name}")
            tables[name] = {}
            for sign in SIGNS:
                what = f"the table of {name} for {self.class_name}={value_text(self._label(sign))}"
                if sign not in pair:
                    raise InputError(f"{what} is missing")
                tables[name][sign] = read_distributions(pair[sign], self.structure, name, what, normalise)
        return tables

    @classmethod
    def symbolic(cls, structure: Structure) -> Classifier:
        """The classifier with a free symbol for each parameter: ``p_…`` for class +1, ``q_…`` for −1.

        The prior is ``p``, and the last entry of each column is 1 minus the others.
        """
        minus, plus = symbolic_distributions(structure, "q"), symbolic_distributions(structure, "p")
        prior = "p" if "p" not in structure.names else "p_0"
        return cls(structure, prior, {name: {-1: minus[name], +1: plus[name]} for name in structure.names})

    def replace(self, **changes: Any) -> Classifier:
        """A copy with some arguments of the constructor changed, such as ``weights`` or ``classes``."""
        same = ("structure", "tables", "weights", "class_weights", "class_name", "classes")
        arguments: dict[str, Any] = {key: getattr(self, key) for key in same} | {
            "prior": list(self._priors.values())
        }
        return Classifier(**(arguments | changes))

    @property
    def tables(self) -> Mapping[str, Mapping[int, Table]]:
        """The tables by predictor and sign, as read-only arrays. A rational entry is a `Fraction`."""
        return MappingProxyType({name: MappingProxyType(pair) for name, pair in self._tables.items()})

    @property
    def prior(self) -> Positive:
        """P(C = +1)."""
        return self._priors[+1]

    @property
    def priors(self) -> Mapping[int, Positive]:
        """P(C = c), by sign."""
        return MappingProxyType(self._priors)

    def entries(self) -> Iterator[Positive]:
        """The two priors and every table entry."""
        tables = (table.ravel() for pair in self._tables.values() for table in pair.values())
        return itertools.chain(self._priors.values(), *tables)

    def _exponents(self) -> list[Coefficient]:
        return [entry.exponent for entry in self.entries() if not isinstance(entry, Fraction)]

    def is_rational(self) -> bool:
        """Whether the prior and every table entry are rational numbers."""
        return not self._exponents()

    def is_weighted(self) -> bool:
        """Whether any weight differs from 1."""
        return any(weight != 1 for weight in (*self.weights.values(), *self.class_weights.values()))

    @property
    def symbols(self) -> set[Symbol]:
        """The free symbols in the prior and the tables."""
        return symbols_in(self._exponents())

    @property
    def definitions(self) -> list[tuple[Symbol, Expr]]:
        """The named normalisers in the tables with their definitions, each of which uses only earlier names."""
        from bnsym.exact.to_sympy import definition_exprs

        return definition_exprs(normalisers_in(self._exponents()))

    def subs(self, values: Mapping[Any, object]) -> Classifier:
        """The classifier with values in place of some symbols, given as symbols or by name."""
        priors, tables = self._mapped(Substitution(values, self._exponents()))
        return self.replace(prior=priors, tables=tables)

    def _mapped(
        self, function: Callable[[Coefficient], Coefficient]
    ) -> tuple[dict[int, Positive], dict[str, dict[int, Table]]]:
        """The priors and the tables, with a function applied to the logarithm of each entry that is not rational."""

        def image(entry: Positive) -> Positive:
            return entry if isinstance(entry, Fraction) else exp(function(entry.exponent))

        tables = {
            name: {c: map_table(image, t) for c, t in pair.items()} for name, pair in self._tables.items()
        }
        return {c: image(prior) for c, prior in self._priors.items()}, tables

    def table(self, name: str, label: object) -> list[Any]:
        """The table of a predictor for one class, as nested lists of SymPy expressions."""
        from bnsym.exact.to_sympy import positive_expr

        self.structure.position(name)
        return map_table(positive_expr, self._tables[name][self._sign(label)]).tolist()

    def _factors(self, point: Point, sign: int) -> list[Positive]:
        """P(x_i | x_pa(i), c) for each predictor."""
        index = self.structure.index(point)
        families = zip(self._tables.values(), self.structure.family_positions, strict=True)
        return [pair[sign][tuple(map(index.__getitem__, family))] for pair, family in families]

    def log_joint(self, point: Point, label: object) -> Coefficient:
        """log P(x, C = label), in bnsym's own exact numbers, which compare far faster than SymPy's."""
        sign = self._sign(label)
        return total(map(_log, [self._priors[sign], *self._factors(point, sign)]))

    def joint(self, point: Point, label: object, *, unfold: bool = True) -> Expr:
        """P(x, C = label), whatever the weights. With `unfold` off, normalisers appear by name."""
        from bnsym.exact.to_sympy import positive_expr

        return positive_expr(exp(self.log_joint(point, label)), unfold=unfold)

    def _log_score(self, point: Point, sign: int) -> Coefficient:
        factors = zip(self._factors(point, sign), self.weights.values(), strict=True)
        return total(
            [_log(self.class_weights[sign]), _log(self._priors[sign]), *(_log(p) * w for p, w in factors)]
        )

    def log_odds(self, point: Point) -> Coefficient:
        """The logarithm of the posterior odds of +1 against −1, from the tables and the weights."""
        return self._log_score(point, +1) - self._log_score(point, -1)

    def posterior(self, point: Point) -> dict[Value, Expr]:
        """The exact probability of each class, given a value for every predictor."""
        from bnsym.exact.to_sympy import positive_expr

        odds = positive_expr(exp(self.log_odds(point)), unfold=True)
        minus, plus = odds.as_numer_denom()[::-1]
        return {self._label(-1): minus / (minus + plus), self._label(+1): plus / (minus + plus)}

    def decision(self, point: Point) -> Value | Undecided:
        """The more probable class, or `TIE`."""
        sign = self.log_odds(point).sign()
        return self._label(sign) if sign else TIE

    def decision_polynomial(self) -> DecisionPolynomial:
        """The polynomial that equals the log-odds on the grid: β_i = w_i log(P(· | +1) / P(· | −1))."""
        tables = {
            name: (map_table(_log, pair[+1]) - map_table(_log, pair[-1])) * self.weights[name]
            for name, pair in self._tables.items()
        }
        class_odds = self.class_weights[+1] / self.class_weights[-1]
        constant = _log(self._priors[+1]) - _log(self._priors[-1]) + _log(class_odds)
        return DecisionPolynomial(self.structure, tables, constant)

    def decision_function(self, *, tie: int | None = None) -> tuple[int, ...]:
        """The induced function, as −1 or +1 for each point in grid order.

        A classifier with a tie induces none, unless `tie` names the one sign that every tie gets.
        """
        return self.decision_polynomial().decision_function(tie=tie)

    def break_ties(self, tie: int) -> Classifier:
        """The classifier whose prior is shifted so that every tie goes to `tie`, and no other decision changes."""
        check_tie_break(tie)
        polynomial = self.decision_polynomial()
        wanted = polynomial.decision_function(tie=tie)
        shifts = (_log(1 + Fraction(1, 2 ** (2**k - 1))) * tie for k in itertools.count())
        shift = next(s for s in itertools.chain([ZERO], shifts) if (polynomial + s).signs() == wanted)
        minus, plus = _log(self._priors[-1]), _log(self._priors[+1]) + shift
        whole = log_sum([(1, minus), (1, plus)])
        return self.replace(prior=[exp(minus - whole), exp(plus - whole)])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Classifier):
            return NotImplemented
        same = ("structure", "class_name", "classes", "weights", "class_weights")
        return all(getattr(self, key) == getattr(other, key) for key in same) and all(
            mine == theirs for mine, theirs in zip(self.entries(), other.entries(), strict=True)
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return pickled(self, self._exponents())

    def __repr__(self) -> str:
        entries = 2 * self.structure.table_size
        graph = shown(self.structure.model_string, 200)
        return f"<Classifier for {self.class_name} on {graph}, with {entries:,} table entries>"

    def __str__(self) -> str:
        from bnsym.model.table_text import classifier_text

        return classifier_text(self)

    def _repr_latex_(self) -> str | None:
        from bnsym.model.table_latex import classifier_latex

        return classifier_latex(self)


def _mapping(thing: object, what: str) -> Mapping[Any, Any]:
    if not hasattr(thing, "keys"):
        raise InputError(f"{what} must be a mapping, not {shown(thing)}")
    return dict(thing)  # type: ignore[call-overload]
