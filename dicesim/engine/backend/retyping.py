"""A record under another type or by its address, as a bot is handed its table and its room."""

import functools
from dataclasses import dataclass
from typing import Any

from numba import extending, types
from numba.core import cgutils
from numba.core.imputils import lower_constant

from dicesim.engine.backend.decorators import no_value, typed_primitive
from dicesim.engine.backend.native.pointers import type_of
from dicesim.engine.kernel.python_proxies import plain
from dicesim.engine.kernel.records import Layout, bytes_of


@dataclass(frozen=True)
class View:
    """How `seen_as` takes a record. Without a dtype, it keeps the one that it has."""

    dtype: Layout | None
    checked: bool
    frozen: bool

    def __repr__(self) -> str:
        return self._spelled_out

    @functools.cached_property
    def _spelled_out(self) -> str:
        """Every cell's fingerprint asks for it, and a large dtype takes long to print."""
        return f"View({self.dtype!r}, {self.checked}, {self.frozen})"


class _ViewType(types.Opaque):  # type: ignore[misc]
    def __init__(self, view: View) -> None:
        self.view = view
        super().__init__(repr(view))


extending.register_model(_ViewType)(extending.models.OpaqueModel)
extending.typeof_impl.register(View)(lambda view, _: _ViewType(view))
lower_constant(_ViewType)(no_value)


def _type_seen_as(given: Any, kind: _ViewType) -> Any:
    view = kind.view
    dtype = given.layout if view.dtype is None else view.dtype
    checked = view.checked or getattr(given, "checked", False)
    return type_of(dtype, checked=checked, frozen=view.frozen)


def _emit_seen_as(_: Any, builder: Any, signature: Any, args: Any) -> Any:
    is_address = isinstance(signature.args[0], types.Integer)
    return builder.inttoptr(args[0], cgutils.voidptr_t) if is_address else args[0]


@typed_primitive(_type_seen_as, _emit_seen_as)
def seen_as(record: Any, view: View) -> Any:
    """A record under another type. Compiled code may give its address instead."""
    return plain(record, frozen=view.frozen)


def address_of(record: Any) -> int:
    return int(bytes_of(record).ctypes.data)
