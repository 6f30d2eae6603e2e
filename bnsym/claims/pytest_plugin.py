"""Makes every claim in a file that pytest collects a test, which passes if the verdict is the expected one."""

from typing import Any

import pytest

from bnsym.claims.claim import Claim


class ClaimItem(pytest.Item):
    """One claim as a test."""

    def __init__(self, *, claim: Claim, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.claim = claim

    def runtest(self) -> None:
        """Fail with the smallest failing case if the verdict is a surprise."""
        result = self.claim.verify(thorough=self.config.getoption("bnsym_thorough"))
        if not result.is_expected():
            pytest.fail(str(result), pytrace=False)

    def reportinfo(self) -> tuple[Any, None, str]:
        """Where the test stands, for pytest's headings."""
        return self.path, None, f"claim {self.claim.id}"


def pytest_addoption(parser: pytest.Parser) -> None:
    """Add ``--bnsym-thorough``."""
    parser.addoption("--bnsym-thorough", action="store_true", help="run bnsym claims on the larger sweeps")


def pytest_pycollect_makeitem(collector: pytest.Collector, name: str, obj: object) -> ClaimItem | None:
    """Collect a claim under its id."""
    return ClaimItem.from_parent(collector, name=obj.id, claim=obj) if isinstance(obj, Claim) else None
