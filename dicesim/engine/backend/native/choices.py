"""Words in compiled code. Each is its position among the words that it could be."""

# numba has no type annotations, so mypy cannot follow its decorators.
# mypy: disable-error-code="untyped-decorator"

import operator
import re
from collections.abc import Iterator
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core.imputils import lower_cast, lower_constant
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AttributeTemplate, infer_getattr

from dicesim.engine.backend.native.refusals import refusal
from dicesim.errors import unknown

WORD_AND_NUMBER = "a word is mixed up with a number here."
_NUMBER = ir.IntType(64)
_SIGNS = {operator.eq: "==", operator.ne: "!=", operator.lt: "<", operator.gt: ">"}


class Word(str):
    """A constant. It knows the others of its tuple, so that all of them have one type."""

    among: tuple[str, ...]


def in_words(constant: Any) -> Any:
    """The same constant, with a `Word` for each text in it."""
    among = tuple(dict.fromkeys(map(str, _texts_in(constant))))

    def made(value: Any) -> Any:
        if type(value) is not str:
            return tuple(map(made, value)) if type(value) is tuple else value
        word = Word(value)
        word.among = among
        return word

    return made(constant) if among else constant


def _texts_in(constant: Any) -> Iterator[str]:
    if isinstance(constant, str):
        yield constant
    elif type(constant) is tuple:
        for item in constant:
            yield from _texts_in(item)


class ChoiceType(types.Type):  # type: ignore[misc]
    """What `is_declared` comes from a field, beside which any other word is a misspelling."""

    def __init__(self, words: tuple[str, ...], *, is_declared: bool) -> None:
        self.words, self.is_declared = words, is_declared
        super().__init__(f"ChoiceType_{is_declared}_{repr(words).encode().hex()}")

    def can_convert_to(self, _: Any, other: Any) -> Any:
        fits = isinstance(other, ChoiceType) and set(self.words) <= set(other.words)
        return Conversion.unsafe if fits else None

    def unify(self, _: Any, other: Any) -> Any:
        if not isinstance(other, ChoiceType):
            return None
        for wide, narrow in ((self, other), (other, self)):
            if wide.is_declared and set(narrow.words) <= set(wide.words):
                return wide
        return ChoiceType(tuple(sorted({*self.words, *other.words})), is_declared=False)


extending.register_model(ChoiceType)(
    lambda models, kind: extending.models.PrimitiveModel(models, kind, _NUMBER)
)
extending.typeof_impl.register(Word)(lambda word, _: ChoiceType(word.among, is_declared=False))
lower_constant(ChoiceType)(lambda _, __, kind, word: _NUMBER(kind.words.index(word)))


def switch_for(word: str) -> str:
    """The name under which a choice is tested, as in `rules.mode.very_fast`."""
    return re.sub(r"\W", "_", word)


def check_words(given: Any, words: tuple[str, ...]) -> None:
    if not isinstance(given, ChoiceType):
        raise refusal(f"this takes one of the words {', '.join(words)}.")
    if strange := [word for word in given.words if word not in words]:
        raise refusal(unknown("choice", strange[0], words))


@lower_cast(ChoiceType, ChoiceType)
def _renumbered(_: Any, builder: Any, old: ChoiceType, new: ChoiceType, value: Any) -> Any:
    """A word that the new type lacks is given a position that no word has."""
    if old.words == new.words:
        return value
    result = _NUMBER(-2)
    for position, word in enumerate(old.words):
        if word in new.words:
            is_it = builder.icmp_signed("==", value, _NUMBER(position))
            result = builder.select(is_it, _NUMBER(new.words.index(word)), result)
    return result


def _type_comparison(sign: str, a: Any, b: Any) -> Any:
    if not isinstance(a, ChoiceType) and not isinstance(b, ChoiceType):
        return None
    if not isinstance(a, ChoiceType) or not isinstance(b, ChoiceType):
        raise refusal(WORD_AND_NUMBER)
    for own, other in ((a, b), (b, a)):
        if own.is_declared and set(own.words).isdisjoint(other.words):
            check_words(other, own.words)
    if sign in "<>" and not (a.is_declared and a == b):
        raise refusal("only two fields with the same choices have an order.")
    return types.boolean


def _register_comparison(operation: Any, sign: str) -> None:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        (narrow, value), (wide, other) = sorted(
            zip(signature.args, args, strict=True), key=lambda pair: len(pair[0].words)
        )
        return builder.icmp_signed(sign, _renumbered(context, builder, narrow, wide, value), other)

    extending.type_callable(operation)(lambda _: lambda a, b: _type_comparison(sign, a, b))
    extending.lower_builtin(operation, ChoiceType, ChoiceType)(lower)


for _operation, _sign in _SIGNS.items():
    _register_comparison(_operation, _sign)


def _position_of(kind: ChoiceType, switch: str) -> int:
    switches = list(map(switch_for, kind.words))
    if switch not in switches:
        raise refusal(unknown("choice", switch, switches))
    return switches.index(switch)


@infer_getattr
class _Switches(AttributeTemplate):  # type: ignore[misc]
    key = ChoiceType

    def generic_resolve(self, kind: ChoiceType, switch: str) -> Any:
        _position_of(kind, switch)
        return types.boolean


@extending.lower_getattr_generic(ChoiceType)
def _is_chosen(_: Any, builder: Any, kind: ChoiceType, value: Any, switch: str) -> Any:
    return builder.icmp_signed("==", value, _NUMBER(_position_of(kind, switch)))
