"""A record on a kernel's own stack, for a function that needs room and is handed none."""

import hashlib
from dataclasses import dataclass
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.imputils import lower_constant

from dicesim.engine.backend.decorators import no_value, typed_primitive
from dicesim.engine.backend.native.pointers import type_of
from dicesim.engine.kernel.python_proxies import plain
from dicesim.engine.kernel.records import Layout, allocate, bytes_of

_BYTE, _WORD = ir.IntType(8), ir.IntType(64)


@dataclass(frozen=True)
class Template:
    """A small record as a constant, of which `fresh` makes copies.

    >>> class Purse(kit.Record):
    ...     gold: int
    >>> Template.of(kit.new(Purse)).content
    b''
    """

    dtype: Layout
    content: bytes  # without the zeros at its end

    @classmethod
    def of(cls, record: Any) -> "Template":
        return cls(record.dtype, bytes_of(record).tobytes().rstrip(b"\0"))


class _TemplateType(types.Opaque):  # type: ignore[misc]
    def __init__(self, template: Template) -> None:
        self.template = template
        super().__init__(f"template_{hashlib.sha256(repr(template).encode()).hexdigest()}")


extending.register_model(_TemplateType)(extending.models.OpaqueModel)
extending.typeof_impl.register(Template)(lambda template, _: _TemplateType(template))
lower_constant(_TemplateType)(no_value)


def _emit_fresh(_: Any, builder: Any, signature: Any, __: Any) -> Any:
    template = signature.args[0].template
    words = cgutils.alloca_once(builder, _WORD, size=template.dtype.itemsize // 8 + 1)
    address = builder.bitcast(words, cgutils.voidptr_t)
    cgutils.memset(builder, address, _WORD(template.dtype.itemsize), 0)
    content = ir.ArrayType(_BYTE, len(template.content))(bytearray(template.content))
    builder.store(content, builder.bitcast(words, content.type.as_pointer()))
    return address


@typed_primitive(lambda kind: type_of(kind.template.dtype), _emit_fresh)
def fresh(template: Template) -> Any:
    """A copy to write in, which lasts until the calling function returns. Never return it.

    >>> class Purse(kit.Record):
    ...     gold: int
    >>> fresh(Template.of(kit.new(Purse))).gold
    0
    """
    record = allocate(template.dtype)
    bytes_of(record)[: len(template.content)] = list(template.content)
    return plain(record)
