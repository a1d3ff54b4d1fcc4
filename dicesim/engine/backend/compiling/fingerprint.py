"""A hash of all the code and constants that go into a kernel.

It is taken from the loaded functions, not from their files: a file may have been edited since
it was imported, and its old code must not be stored under the new text's name.
"""

import contextlib
import functools
import hashlib
import re
import types
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import numpy as np

from dicesim.engine.backend.compiling.reach import is_library, is_ours, is_settled, used_by
from dicesim.engine.game.move_kinds import MoveKind

_held: ContextVar[dict[Any, str]] = ContextVar("held")


def fingerprint(*values: Any) -> str:
    return _hash_of(values, shallow=False)


def edition_of(*functions: Any) -> str:
    """Quicker than a fingerprint. It only tells apart what can change within one process."""
    known = _held.get({})
    if functions not in known:
        known[functions] = _hash_of(functions, shallow=True)
    return known[functions]


@contextlib.contextmanager
def without_edits() -> Iterator[None]:
    """While a study plays, nobody edits its game. So its code is not read again for each cell."""
    token = _held.set({})
    try:
        yield
    finally:
        _held.reset(token)


def _hash_of(values: Any, *, shallow: bool) -> str:
    digest = hashlib.blake2b(digest_size=16)
    for part in _parts(values, {}, shallow):
        digest.update(part.encode(errors="backslashreplace") + b"\0")
    return digest.hexdigest()


def sources_of(function: Callable[..., Any]) -> str:
    """A hash of the text of a game in the box. A designer's code travels with its games."""
    is_in_the_box = is_ours(function.__module__) and function.__closure__ is None
    return sources_in(Path(function.__code__.co_filename).parent) if is_in_the_box else ""


@functools.cache
def sources_in(folder: Path) -> str:
    """A hash of the text of all the modules in a folder, and in those below it."""
    return fingerprint(
        [f.read_bytes().replace(b"\r\n", b"\n") for f in sorted(folder.rglob("*.py"))]
    )


def _parts(value: Any, seen: dict[Any, int], shallow: bool) -> Iterator[str]:
    if isinstance(value, types.FunctionType):
        yield from _function_parts(value, seen, shallow)
    elif isinstance(value, types.CodeType):
        arguments = value.co_varnames[: value.co_argcount + value.co_kwonlyargcount]
        yield f"{value.co_code.hex()} {value.co_names} {arguments}"
        yield from _parts(value.co_consts, seen, shallow)
    elif isinstance(value, tuple | list):
        yield f"{len(value)} items {getattr(value, '_fields', '')}"
        for item in value:
            yield from _parts(item, seen, shallow)
    elif isinstance(value, np.ndarray | np.void):
        yield f"{value.dtype} {value.shape} {hashlib.blake2b(value.tobytes()).hexdigest()}"
    elif isinstance(value, type):
        yield f"{value.__qualname__} {getattr(value, '_fields', '')}"
        yield repr(vars(value).get("_member_map_"))  # an enumeration's values
        if isinstance(value, MoveKind):
            yield from _parts(value.make, seen, shallow)
    elif isinstance(value, types.ModuleType):
        yield value.__name__
    elif isinstance(value, set | frozenset):
        yield repr(sorted(map(repr, value)))
    elif hasattr(value, "__wrapped__"):  # by numba's own decorator, or by a cache
        yield from _parts(value.__wrapped__, seen, shallow)
    else:
        yield repr(value) if isinstance(value, str) else re.sub(" at 0x\\w+", "", repr(value))


def _function_parts(
    function: types.FunctionType, seen: dict[Any, int], shallow: bool
) -> Iterator[str]:
    if hasattr(function, "vanishes"):
        yield "nothing"
    elif function in seen:
        yield f"again {seen[function]}"
    elif is_library(function) or (shallow and is_settled(function)):
        yield f"{function.__module__}.{function.__qualname__}"
    else:
        seen[function] = len(seen)
        inner = getattr(function, "compiled_as", None)
        defaults = function.__defaults__, *(function.__kwdefaults__ or {}).items()
        whole = [function.__code__, defaults, used_by(function)]
        yield from _parts(inner or whole, seen, shallow)
