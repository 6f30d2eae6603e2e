"""The claims that ``bnsym verify`` checks: one folder a paper, and one for results beyond them."""
