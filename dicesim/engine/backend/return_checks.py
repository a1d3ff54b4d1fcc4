"""Checks what a designer's function returns, alike in compiled code and in Python."""

import operator
from typing import Any

from numba import extending, types

from dicesim.engine.backend.decorators import INLINED

_NOT_WHOLE = -(1 << 62)


def whole(value: Any) -> int:
    """The value if it is a whole number, and otherwise one that no check lets pass.

    True and False are more likely slips than 1 and 0.
    """
    is_whole = hasattr(value, "__index__") and not isinstance(value, bool)
    return operator.index(value) if is_whole else _NOT_WHOLE


def _compiled_whole(value: Any) -> Any:
    kind = value.type if isinstance(value, types.Optional) else value
    if isinstance(kind, types.Integer | types.IntEnumMember):
        return lambda value: _NOT_WHOLE if value is None else value + 0
    return lambda value: _NOT_WHOLE


extending.overload(whole, jit_options=INLINED, strict=False)(_compiled_whole)
whole.compiled_as = _compiled_whole  # type: ignore[attr-defined]
