"""Finding claims: in the packages of the entry-point group ``bnsym.claims``, and in users' Python files."""

import functools
import importlib
import importlib.util
import pkgutil
import sys
import traceback
from collections.abc import Iterable, Iterator
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType

from bnsym.claims.claim import Claim
from bnsym.support.errors import InputError
from bnsym.support.files import FilePath
from bnsym.support.text import shown, suggestion

#: Begins the module name of a user's file, so that it can hide no other module.
_FILE_PREFIX = "_bnsym_claims_"


def error_text(error: BaseException, file: str) -> str:
    """An exception in one line, with the last line of `file` that it passed through."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    return f"{type(error).__name__}: {error}" + (f" ({Path(file).name}, line {lines[-1]})" if lines else "")


def _claims_in(module: ModuleType) -> Iterator[Claim]:
    """The claims that a module or package defines. A package's ``__all__`` may order its modules."""
    yield from (
        thing
        for thing in vars(module).values()
        if isinstance(thing, Claim) and thing.module == module.__name__
    )
    present = [found.name for found in pkgutil.iter_modules(getattr(module, "__path__", []))]
    first = [name for name in getattr(module, "__all__", []) if name in present]
    for name in dict.fromkeys(first + present):
        if not name.startswith("_"):
            yield from _claims_in(importlib.import_module(f"{module.__name__}.{name}"))


def _import_file(path: FilePath) -> ModuleType:
    """Run a user's file as Python would run a script, with its neighbours importable."""
    file = Path(path).resolve()
    spec = importlib.util.spec_from_file_location(_FILE_PREFIX + file.stem, file)
    if not file.is_file() or spec is None or spec.loader is None:
        raise InputError(f"cannot read {path}: there is no such Python file")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))
    try:
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot load {path}: {error_text(error, str(file))}") from error
    return module


def _by_id(claims: Iterable[Claim]) -> dict[str, Claim]:
    found: dict[str, Claim] = {}
    for claim in claims:
        if (other := found.setdefault(claim.id, claim)) is not claim:
            raise InputError(f"two claims have the id {claim.id}: in {other.file} and in {claim.file}")
    return found


def _installed() -> Iterator[Claim]:
    groups = sorted(entry_points(group="bnsym.claims"), key=lambda e: (e.value != "bnsym_proofs", e.name))
    for entry in groups:
        try:
            yield from _claims_in(entry.load())
        except Exception as error:
            raise InputError(f"cannot load the claims in {entry.value}: {error_text(error, '')}") from error


def find_claims(*wanted: FilePath) -> list[Claim]:
    """The claims with these ids, and those in these Python files; without arguments, all installed claims.

    >>> find_claims("lemma-14")
    [<Claim lemma-14>]
    """
    names = list(dict.fromkeys(map(str, wanted)))
    in_files = {name: list(_claims_in(_import_file(name))) for name in names if name.endswith(".py")}
    known = _by_id([*_installed(), *(claim for claims in in_files.values() for claim in claims)])
    chosen = [] if names else list(known.values())
    for name in names:
        if name in in_files and not in_files[name]:
            raise InputError(f"{name} defines no claim; decorate a function with bnsym.claims.claim")
        if name not in in_files and name not in known:
            raise InputError(f"unknown claim {shown(name)}; {suggestion(name, known)}")
        chosen += in_files.get(name) or [known[name]]
    for claim in chosen:
        for used in claim.uses:
            if used not in known:
                raise InputError(
                    f"{claim.id} uses the unknown claim {shown(used)}; {suggestion(used, known)}"
                )
    return list(dict.fromkeys(chosen))


def is_reloadable(claim: Claim) -> bool:
    """Whether another process can find the claim again, unlike one typed in a notebook or a function."""
    module = sys.modules.get(claim.module)
    return (
        claim.module != "__main__" and module is not None and any(claim is c for c in vars(module).values())
    )


@functools.cache
def reloaded(module: str, file: str) -> dict[str, Claim]:
    """In a worker process, the claims of the module that defines one, by id."""
    loaded = _import_file(file) if module.startswith(_FILE_PREFIX) else importlib.import_module(module)
    return _by_id(_claims_in(loaded))
