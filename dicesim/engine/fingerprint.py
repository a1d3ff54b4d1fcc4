"""A hash of all the code and constants that go into a kernel.

It is taken from the loaded functions, not from their files: a file may have been edited since
it was imported, and its old code must not be stored under the new text's name.
"""

import functools
import hashlib
import sys
import types
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

# Their versions stand for their code.
_LIBRARIES = frozenset({"numba", "llvmlite", "numpy", *sys.stdlib_module_names})


def fingerprint(*values: Any) -> str:
    digest = hashlib.blake2b(digest_size=16)
    for part in _parts(values, {}):
        digest.update(part.encode(errors="backslashreplace") + b"\0")
    return digest.hexdigest()


@functools.cache
def sources_of(function: Callable[..., Any]) -> str:
    """A hash of the text of the package that holds a function, or of its file if it has none."""
    file = Path(function.__code__.co_filename)
    files = sorted(file.parent.rglob("*.py")) if file.with_name("__init__.py").exists() else [file]
    return fingerprint([f.read_bytes().replace(b"\r\n", b"\n") for f in files if f.is_file()])


def _parts(value: Any, seen: dict[Any, int]) -> Iterator[str]:
    if isinstance(value, types.FunctionType):
        yield from _function_parts(value, seen)
    elif isinstance(value, types.CodeType):
        yield f"{value.co_code.hex()} {value.co_names} {value.co_argcount}"
        yield from _parts(value.co_consts, seen)
    elif isinstance(value, tuple | list):
        yield f"{len(value)} items {getattr(value, '_fields', '')}"
        for item in value:
            yield from _parts(item, seen)
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype} {value.shape} {value.tobytes().hex()}"
    elif isinstance(value, type):
        yield f"{value.__module__}.{value.__qualname__} {getattr(value, '_fields', '')}"
        yield repr(vars(value).get("_member_map_"))  # an enumeration's values
    elif isinstance(value, types.ModuleType):
        yield value.__name__
    elif isinstance(value, frozenset):
        yield repr(sorted(map(repr, value)))
    elif hasattr(value, "__wrapped__"):  # by numba's own decorator, or by a cache
        yield from _parts(value.__wrapped__, seen)
    else:
        yield repr(value)


def _function_parts(function: types.FunctionType, seen: dict[Any, int]) -> Iterator[str]:
    if function in seen:
        yield f"again {seen[function]}"
        return
    seen[function] = len(seen)
    if _is_library(function.__module__):
        yield f"{function.__module__}.{function.__qualname__}"
    elif hasattr(function, "compiled_as"):
        yield from _parts(function.compiled_as, seen)
    else:
        names = sorted(_names_in(function.__code__))
        cells = [cell.cell_contents for cell in function.__closure__ or ()]
        used = list(_looked_up(names, function.__globals__, set()))
        yield from _parts([function.__code__, function.__defaults__, cells, used], seen)


def _names_in(code: types.CodeType) -> set[str]:
    inner = (_names_in(const) for const in code.co_consts if isinstance(const, types.CodeType))
    return set(code.co_names).union(*inner)


def _looked_up(names: list[str], scope: dict[str, Any], entered: set[str]) -> Iterator[Any]:
    """What the names stand for in a scope, and in the modules that they reach."""
    for name in names:
        if name in scope:
            value = scope[name]
            yield value
            is_module = isinstance(value, types.ModuleType)
            if is_module and not _is_library(value.__name__) and value.__name__ not in entered:
                entered.add(value.__name__)
                yield from _looked_up(names, vars(value), entered)


def _is_library(module: str | None) -> bool:
    return (module or "").partition(".")[0] in _LIBRARIES
