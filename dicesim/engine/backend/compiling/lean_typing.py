"""Type inference that asks numba each question once, and needs no compile for `min` or `int`."""

# numba has no type annotations, so mypy cannot follow its decorators.
# mypy: disable-error-code="untyped-decorator"

import functools
import operator
from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils, typed_passes
from numba.core.compiler_machinery import register_pass
from numba.core.typing.templates import AbstractTemplate
from numba.extending import lower_builtin

_NUMBERS = (types.int64, types.float64)
_answers: dict[Any, Any] = {}


class Remembering:
    """Stands in for numba's typing context, which tries dozens of templates for every `+`."""

    def __init__(self, context: Any) -> None:
        self._context = context

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_value_type(self, value: Any) -> Any:
        kind = self._context._get_global_type(value) if callable(value) else None
        if type(kind) is types.Function:
            return _with_shortcut(kind)
        return self._context.resolve_value_type(value)

    def resolve_getattr(self, owner: Any, name: str) -> Any:
        if isinstance(owner, types.Module):  # A notebook may change what it holds.
            return self._context.resolve_getattr(owner, name)
        return _remembered((owner, name), lambda: self._context.resolve_getattr(owner, name))

    def resolve_function_type(self, callee: Any, kinds: Any, keywords: Any) -> Any:
        key = (callee, *kinds, *dict(keywords).items())
        return _remembered(
            key, lambda: self._context.resolve_function_type(callee, kinds, keywords)
        )


def _remembered(question: Any, ask: Callable[[], Any]) -> Any:
    if _answers.get(question) is None:
        _answers[question] = ask()
    return _answers[question]


@register_pass(mutates_CFG=True, analysis_only=False)
class LeanTyping(typed_passes.NopythonTypeInference):  # type: ignore[misc]
    _name = "dicesim_typing"

    def run_pass(self, state: Any) -> Any:
        usual, state.typingctx = state.typingctx, Remembering(state.typingctx)
        try:
            return super().run_pass(state)
        finally:
            state.typingctx = usual


@functools.cache
def _with_shortcut(callee: Any) -> Any:
    """numba compiles a function of its own for each of these, and for each mix of types."""
    if callee.typing_key not in _SHORTCUTS:
        return callee
    signature_for, emit = _SHORTCUTS[callee.typing_key]
    lower_builtin(emit, types.VarArg(types.Any))(emit)

    class Shortcut(AbstractTemplate):  # type: ignore[misc]
        key = callee.typing_key

        def generic(self, kinds: Any, keywords: Any) -> Any:
            return None if keywords else signature_for(*kinds)

        def get_impl_key(self, _: Any) -> Any:
            return emit

    return types.Function((Shortcut, *callee.templates))


def _type_extreme(*kinds: Any) -> Any:
    numbers = set(kinds) - {types.boolean}
    if len(kinds) < 2 or not numbers or not numbers <= set(_NUMBERS):
        return None
    common = types.float64 if types.float64 in kinds else types.int64
    return common(*[common] * len(kinds))


def _extreme(sign: str) -> Callable[..., Any]:
    def emit(_: Any, builder: Any, signature: Any, args: Any) -> Any:
        is_whole = signature.return_type == types.int64
        compare = builder.icmp_signed if is_whole else builder.fcmp_ordered
        best = args[0]
        for value in args[1:]:
            best = builder.select(compare(sign, value, best), value, best)
        return best

    return emit


def _type_int(*kinds: Any) -> Any:
    return types.int64(*kinds) if kinds in [(k,) for k in (*_NUMBERS, types.boolean)] else None


def _emit_int(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return context.cast(builder, args[0], signature.args[0], types.int64)


def _type_contains(items: Any, value: Any) -> Any:
    is_of_numbers = isinstance(items, types.UniTuple) and items.dtype == value == types.int64
    return types.boolean(items, value) if is_of_numbers else None


def _emit_contains(_: Any, builder: Any, __: Any, args: Any) -> Any:
    tests = (builder.icmp_signed("==", x, args[1]) for x in cgutils.unpack_tuple(builder, args[0]))
    return functools.reduce(builder.or_, tests)


_SHORTCUTS: dict[Any, tuple[Callable[..., Any], Callable[..., Any]]] = {
    min: (_type_extreme, _extreme("<")),
    max: (_type_extreme, _extreme(">")),
    int: (_type_int, _emit_int),
    operator.contains: (_type_contains, _emit_contains),
}
