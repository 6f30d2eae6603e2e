"""``python -m bnsym`` is the ``bnsym`` command."""

from bnsym.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
