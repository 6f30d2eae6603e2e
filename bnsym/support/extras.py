"""Optional dependencies, imported when they are first needed."""

import importlib
from types import ModuleType

from bnsym.support.errors import MissingExtraError


def import_extra(module: str, extra: str) -> ModuleType:
    """Import `module`, or say which extra of bnsym provides it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"this needs {module.partition('.')[0]}, which cannot be imported ({error}): "
            f'run pip install ".[{extra}]" in a clone of bnsym'
        ) from error
