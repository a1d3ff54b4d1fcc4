"""Reads the values of a hero's file through their models, and says where one is wrong."""

import contextlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from dicesim.games.dice_throne import tokens
from dicesim.games.dice_throne.heroes import schema
from dicesim.games.dice_throne.rolls import DICE, FACES
from dicesim.games.dice_throne.state import WHOLE
from dicesim.kit.custom import InputError, quoted

M = TypeVar("M", bound=schema.Model)
T = TypeVar("T")


@contextlib.contextmanager
def within(key: str) -> Iterator[None]:
    """Put a key before the place that a message names."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{key}{'' if str(error).startswith('.') else ': '}{error}") from None


def inside(key: str) -> contextlib.AbstractContextManager[None]:
    return within(f".{key}")


@contextlib.contextmanager
def _in_a_designers_words() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise InputError(_message(error.errors()[0])) from None


def _message(error: ErrorDetails) -> str:
    keys = [str(key).upper() if key in schema.LEVEL_NAMES else str(key) for key in error["loc"]]
    if error["type"] == "missing":
        cause = f"the key {quoted(keys.pop())} is missing."
    elif error["type"] == "value_error":
        cause = str(error["ctx"]["error"])
    elif error["type"] == "bool_type":
        cause = f"this must be true or false, not {quoted(error['input'])}."
    else:
        cause = f"{error['msg']}, not {quoted(error['input'])}."
    return f".{'.'.join(keys)}: {cause}" if keys else cause


def read_file(content: Any) -> schema.HeroFile:
    try:
        return Reader().table(schema.HeroFile, content)
    except InputError as error:
        raise InputError(str(error).removeprefix(".")) from None


@dataclass(frozen=True)
class Condition:
    symbols: tuple[int, ...]  # the least of each
    alike: int
    straight: int
    least_sum: int
    most_sum: int
    holds: int
    attack: int
    dealt: int
    attacked: bool

    @property
    def reads_dice(self) -> bool:
        return any(
            (*self.symbols, self.alike, self.straight, self.least_sum, self.most_sum < DICE * FACES)
        )

    @property
    def reads_state(self) -> bool:
        return any((self.holds != tokens.NO_TOKEN, self.attack, self.dealt, self.attacked))

    def is_met_by(self, faces: Sequence[int], symbol_of: Sequence[int]) -> bool:
        shown = Counter(symbol_of[face] for face in faces)
        runs = "".join("x" if face in faces else " " for face in range(FACES))
        return (
            all(shown[symbol] >= least for symbol, least in enumerate(self.symbols))
            and max(Counter(faces).values(), default=0) >= self.alike
            and "x" * self.straight in runs
            and self.least_sum <= sum(faces) + len(faces) <= self.most_sum
        )


@dataclass(frozen=True)
class Amount:
    constant: int = 0
    by_face: tuple[int, ...] = (0,) * FACES
    token: int = 0
    per_token: int = 0
    per_cp: int = 0
    half: int = WHOLE


@dataclass(frozen=True)
class Reader(schema.Context):
    symbol_of: tuple[int, ...] = ()  # by face

    @classmethod
    def for_faces(cls, faces: Sequence[str]) -> "Reader":
        symbols = tuple(dict.fromkeys(faces))
        return cls(symbols, symbol_of=tuple(map(symbols.index, faces)))

    def table(self, model: type[M], given: Any) -> M:
        with _in_a_designers_words():
            return model.model_validate(given, context=self)

    def value(self, kind: TypeAdapter[T], given: Any) -> T:
        with _in_a_designers_words():
            return kind.validate_python(given, context=self)

    def condition(
        self, dice: schema.Needs | None = None, state: schema.OnlyIf | None = None
    ) -> Condition:
        dice = dice or self.table(schema.Needs, {})
        state = state or self.table(schema.OnlyIf, {})
        return Condition(
            symbols=tuple(dice.rest.get(symbol, 0) for symbol in self.symbols),
            alike=dice.kind,
            straight=dice.straight,
            least_sum=dice.sum,
            most_sum=dice.at_most,
            holds=state.holds,
            attack=state.attack,
            dealt=state.dealt,
            attacked=state.attacked,
        )

    def amount(self, value: Any) -> Amount:
        if not isinstance(value, dict):
            return Amount(self.value(schema.NUMBER, value))
        given = self.table(schema.AmountTable, value)
        each = [given.rest.get(self.symbols[symbol], 0) for symbol in self.symbol_of]
        held = given.token_name
        return Amount(
            constant=given.base,
            by_face=tuple(each[face] + (face + 1) * given.sum for face in range(FACES)),
            token=tokens.NAMES.index(held) if held else 0,
            per_token=given.rest[held] if held else 0,
            per_cp=given.cp,
            half=given.half,
        )
