"""Two claims of your own. Run them with ``bnsym verify my_claims.py`` or ``pytest my_claims.py``."""

from bnsym import PolynomialSpace
from bnsym.claims import claim, require_equal, structures


@claim(
    "d-is-the-dimension",
    statement="On any graph, $P_G$ has dimension $d$.",
    expected="refuted",
    cases=structures(),
)
def d_is_the_dimension(structure):
    """A V-structure brings in the product of two parents, which d does not count."""
    space = PolynomialSpace(structure)
    require_equal(space.rank(), space.parameters, "the rank against d")


@claim("d-is-a-lower-bound", statement="On any graph, $P_G$ has dimension at least $d$.", cases=structures())
def d_is_a_lower_bound(structure):
    """d counts only the monomials whose last variable has all the others as its parents."""
    space = PolynomialSpace(structure)
    assert space.rank() >= space.parameters
