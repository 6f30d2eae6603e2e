"""The claims that ``bnsym verify`` checks: one folder a paper, and one for results beyond them.

In each package, ``__all__`` is the order in which its files are read and reported.
"""

__all__ = ["jmlr2015", "beyond", "ijar2016"]  # noqa: RUF022
