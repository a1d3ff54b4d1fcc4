"""The hashes under which compiled code is kept: of a whole kernel's surroundings, and of a part."""

import functools
import secrets
import sys
import types
import weakref
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core.registry import cpu_target

from dicesim.engine.backend.compiling import reach, sites
from dicesim.engine.backend.compiling.fingerprint import fingerprint, sources_in
from dicesim.engine.backend.compiling.lean_lowering import has_short_loops
from dicesim.engine.game import moves
from dicesim.engine.game.move_kinds import argument_in
from dicesim.engine.kernel import piles
from dicesim.engine.kernel.pile_methods import METHODS

# Read on import, so that a file that is edited later cannot lend its name to this process's code.
_BACKEND = sources_in(Path(__file__).parents[1])
_names: weakref.WeakKeyDictionary[Any, str] = weakref.WeakKeyDictionary()


def surroundings() -> str:
    """All else that shapes the machine code. numba's own cache key misses the flags."""
    config = numba.config
    return repr(
        (_fixed_surroundings(), config.BOUNDSCHECK, int(config.OPT), config.DEBUGINFO_DEFAULT)
    )


@functools.cache
def _fixed_surroundings() -> str:
    # A kernel calls these by no name: with `len`, `[]`, a method or a `match`.
    unnamed = (piles.AS_A_LISTING, moves.AS_A_LISTING, *METHODS.values(), argument_in)
    versions = (sys.version, numba.__version__, llvmlite.__version__, np.__version__)
    processor = cpu_target.target_context.codegen().magic_tuple()
    return fingerprint(_BACKEND, unnamed, versions, processor)


def name_of(function: types.FunctionType) -> str:
    """Of a copy or of installed code, neither of which changes. It covers all that it calls."""
    is_a_leaf = hasattr(function, "compiled_as") or reach.is_library(function)
    if function not in _names and is_a_leaf:
        _names[function] = fingerprint(function)
    elif function not in _names:
        _names[function] = secrets.token_hex()  # for a function that comes round to itself
        code, used = function.__code__, reach.used_by(function)
        each = [name_of(v) if isinstance(v, types.FunctionType) else v for v in used]
        options = [getattr(function, name, None) for name in ("is_inlined", "is_checked")]
        options.append(has_short_loops(function))
        lines = sites.layout_of(code) if reach.is_designers(function) else ()
        _names[function] = fingerprint(
            code.co_name, code, function.__defaults__, options, lines, each
        )
    return _names[function]


def on_disk(function: str, kinds: tuple[Any, ...], flags: str) -> str:
    """The type of a function says too little of it, so what is given one is never found again."""
    told = [secrets.token_hex() if "Function(" in str(kind) else str(kind) for kind in kinds]
    return fingerprint(function, told, flags, surroundings())
