"""The tables of a hero's file, as pydantic models.

A table of effects has open keys, whose order counts. So a model keeps such keys as its `rest`, and
`programs` reads them one by one. What a model cannot know by itself comes as a `Context`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetPydanticSchema,
    StrictBool,
    TypeAdapter,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic_core import core_schema

from dicesim.games.dice_throne import state as dt
from dicesim.games.dice_throne import tokens
from dicesim.games.dice_throne.heroes.files import Table, key_of
from dicesim.games.dice_throne.rolls import DICE, FACES
from dicesim.games.dice_throne.rules import MAX_CP
from dicesim.kit.custom import quoted, unknown

MAX_AMOUNT = 99
LEVEL_NAMES = ("i", "ii", "iii")
TIMINGS = ("main", "instant", "roll", "mod", "commit", "after", "never")
HOOKS = ("upkeep", "activation", "turn-end")


@dataclass(frozen=True)
class Context:
    """One hero's symbols, and one tier of an ability: a list has a number for each tier."""

    symbols: tuple[str, ...] = ()
    tier: int = 0
    tiers: int = 1


def _context(info: ValidationInfo) -> Context:
    assert isinstance(info.context, Context)
    return info.context


def _as_table(value: Any) -> Table:
    if not isinstance(value, dict):
        raise ValueError(f"this must be a table, not {quoted(value)}.")
    return value


def _without_false(value: Any) -> Table:
    """An upgrade or a change takes a key away by setting it to false."""
    return {key: item for key, item in _as_table(value).items() if item is not False}


def _at_this_tier(value: Any, info: ValidationInfo) -> Any:
    if not isinstance(value, list):
        return value
    context = _context(info)
    if len(value) != context.tiers:
        raise ValueError(f"this lists {len(value)} numbers, but needs has {context.tiers}.")
    return value[context.tier]


def _between(low: int, high: int) -> GetPydanticSchema:
    """A whole number, or a list with one for each tier."""
    number = core_schema.custom_error_schema(
        core_schema.int_schema(strict=True, ge=low, le=high),
        custom_error_type="whole_number",
        custom_error_message=f"this must be a whole number from {low} to {high}",
    )
    schema = core_schema.with_info_before_validator_function(_at_this_tier, number)
    return GetPydanticSchema(lambda _source, _handler: schema)


def _position(what: str, value: Any, words: Sequence[str]) -> int:
    if not isinstance(value, str) or key_of(value) not in words:
        raise ValueError(unknown(what, value, words))
    return words.index(key_of(value))


def _one_of(what: str, words: Sequence[str], meanings: Sequence[Any] = ()) -> BeforeValidator:
    """A word, which is read as its meaning or else as its position."""
    values = meanings or range(len(words))
    return BeforeValidator(lambda value: values[_position(what, value, words)])


def _two_to_eight(options: Any) -> Any:
    if not isinstance(options, list) or not 2 <= len(options) <= 8:
        raise ValueError("this must list 2 to 8 options, as in [{ chi = 1 }, { heal = 2 }].")
    return options


Number = Annotated[int, _between(0, MAX_AMOUNT)]
Cost = Annotated[int, _between(0, MAX_CP)]
DiceCount = Annotated[int, _between(1, DICE)]
Token = Annotated[int, _one_of("token", tokens.NAMES)]
Timing = Annotated[str, _one_of("timing", TIMINGS, TIMINGS)]
OpenTable = Annotated[Table, BeforeValidator(_without_false)]

# The values of the effects that need no model
NUMBER: TypeAdapter[int] = TypeAdapter(Number)
SWITCH: TypeAdapter[bool] = TypeAdapter(StrictBool)
TABLE: TypeAdapter[Table] = TypeAdapter(OpenTable)
OPTIONS: TypeAdapter[list[Any]] = TypeAdapter(Annotated[list[Any], BeforeValidator(_two_to_eight)])
SHARE: TypeAdapter[int] = TypeAdapter(
    Annotated[int, _one_of("share", ("half", "all"), (dt.HALVE, dt.AVOID))]
)
REMOVAL: TypeAdapter[int] = TypeAdapter(
    Annotated[int, _one_of("choice", ("own", "any", "all", "inflicted"))]
)
ATTEMPT: TypeAdapter[int] = TypeAdapter(Annotated[int, _one_of("roll", ("offence", "defence"))])


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, extra="allow", alias_generator=key_of, defer_build=True)

    key_noun: ClassVar[str] = "key"  # in the message for one that is unknown
    keeps_false: ClassVar[bool] = False

    @classmethod
    def own_keys(cls) -> list[str]:
        return [field.alias or name for name, field in cls.model_fields.items()]

    @classmethod
    def other_keys(cls, given: Table, context: Context) -> Sequence[str]:
        """Those that it takes beside its fields."""
        return ()

    @property
    def rest(self) -> Table:
        """Its other keys, in the order written."""
        return self.model_extra or {}

    @model_validator(mode="before")
    @classmethod
    def _has_only_known_keys(cls, value: Any, info: ValidationInfo) -> Table:
        given = _as_table(value) if cls.keeps_false else _without_false(value)
        known = [*cls.other_keys(given, _context(info)), *cls.own_keys()]
        for key in given:
            if key not in known:
                raise ValueError(unknown(cls.key_noun, key, known))
        return given


class WithEffects(Model):
    """Any key that is not one of its fields is an effect."""

    @classmethod
    def other_keys(cls, given: Table, context: Context) -> Sequence[str]:
        return list(given)


class Needs(Model):
    """What dice must show. Its other keys are the least of each symbol."""

    key_noun = "symbol or condition"
    __pydantic_extra__: dict[str, Annotated[int, _between(0, 7)]]

    kind: Number = 0
    straight: Number = 0
    sum: Number = 0
    at_most: Number = DICE * FACES

    @classmethod
    def other_keys(cls, given: Table, context: Context) -> Sequence[str]:
        return context.symbols


class OnlyIf(Model):
    """What must hold of the player and of the attack."""

    key_noun = "condition"

    holds: Token = tokens.NO_TOKEN
    attack: Number = 0
    dealt: Number = 0
    attacked: StrictBool = False


class Branch(Needs, OnlyIf):
    __pydantic_extra__: dict[str, Annotated[int, _between(0, 7)]]

    then: OpenTable | None = None
    otherwise: Any = Field(None, alias="else")

    @model_validator(mode="after")
    def _has_effects(self) -> Self:
        if self.then is None:
            raise ValueError("a condition needs its effects, as in then = { draw = 1 }.")
        return self


class AmountTable(Model):
    """Its other keys give so much for each symbol that shows, or each token that is held."""

    key_noun = "symbol or token"
    __pydantic_extra__: dict[str, Number]

    base: Number = 0
    sum: Number = 0
    cp: Number = 0
    half: Annotated[int, _one_of("half", ("up", "down"), (dt.HALF_UP, dt.HALF_DOWN))] = dt.WHOLE

    @classmethod
    def other_keys(cls, given: Table, context: Context) -> Sequence[str]:
        return (*context.symbols, *tokens.NAMES)

    @property
    def token_name(self) -> str | None:
        return next((key for key in self.rest if key in tokens.NAMES), None)

    @model_validator(mode="after")
    def _counts_one_token(self) -> Self:
        if len(self.rest.keys() & tokens.NAMES) > 1:
            raise ValueError("an amount can count only one kind of token.")
        return self


class Limits(Model):
    """By token: the amount by which its limit rises."""

    key_noun = "token"

    @classmethod
    def other_keys(cls, given: Table, context: Context) -> Sequence[str]:
        return tokens.NAMES


class Roll(WithEffects):
    dice: DiceCount = 1
    rerolls: Annotated[int, _between(0, 5)] = 0
    reroll_costs: Token = tokens.NO_TOKEN


class Spend(Model):
    what: Annotated[int, _one_of("token", (*tokens.NAMES, "cp"))]
    most: Annotated[int, _between(1, tokens.MAX_LIMIT)] = 1
    each: OpenTable = Field(default_factory=dict)


class Reroll(Model):
    whose: Annotated[int, _one_of("whose", ("own", "team", "opponent", "any"))] = dt.OWN
    times: DiceCount = 1


class SetDie(Reroll):
    to: Annotated[int, _one_of("change", ("any", "six", "copy", "step"))] = dt.TO_ANY


class Playable(WithEffects):
    """Whatever is played as a card is."""

    timing: Timing
    cost: Cost = 0
    only_if: OnlyIf | None = None


class DeckCard(Playable):
    promo: StrictBool = False


class Spending(Playable):
    token: Token


class Use(Playable):
    """The part of a passive that its player may use."""

    timing: Timing = "instant"


class Hook(Playable):
    """The part of a passive that happens by itself."""

    timing: Timing = "never"

    @model_validator(mode="after")
    def _is_free(self) -> Self:
        if not {"cost", "only_if", "timing"}.isdisjoint(self.model_fields_set):
            raise ValueError(
                "this happens by itself, with no cost or timing. For a condition, use if."
            )
        return self


class Activation(Hook):
    needing: int = 0  # a set of symbols

    @field_validator("needing", mode="before")
    @classmethod
    def _is_a_symbol(cls, symbol: Any, info: ValidationInfo) -> int:
        return 1 << _position("symbol", symbol, _context(info).symbols) if symbol else 0


class Passive(Model):
    """Its keys are hooks, and any number of uses."""

    key_noun = "part of a passive"

    @classmethod
    def other_keys(cls, given: Table, context: Context) -> Sequence[str]:
        return (*HOOKS, "use", *(key for key in given if key.startswith("use")))


class Defence(WithEffects):
    defence: DiceCount


class Offence(WithEffects):
    needs: OpenTable  # which is read as `Needs` once for each tier
    ultimate: StrictBool = False

    @property
    def tiers(self) -> int:
        return max([1, *(len(value) for value in self.needs.values() if isinstance(value, list))])


class Upgrade(WithEffects):
    """Its other keys are laid over those of the level before."""

    keeps_false = True

    cost: Cost

    @model_validator(mode="before")
    @classmethod
    def _has_a_cost(cls, value: Any) -> Any:
        if "cost" not in _without_false(value):
            raise ValueError("an upgrade needs its cost.")
        return value


class Ability(WithEffects):
    """Its other keys are its first level: a `Passive`, a `Defence` or an `Offence`."""

    unlocked_by: Any = None
    ii: Upgrade | None = None
    iii: Upgrade | None = None

    @property
    def upgrades(self) -> dict[int, Upgrade]:
        """By level, counted from 0."""
        return {level: card for level, card in ((1, self.ii), (2, self.iii)) if card is not None}

    @model_validator(mode="after")
    def _is_there_to_upgrade(self) -> Self:
        if self.upgrades and self.unlocked_by is not None:
            raise ValueError("an ability with unlocked-by cannot have an upgrade of its own.")
        return self


def _six_symbols(faces: Any) -> list[str]:
    are_words = isinstance(faces, list) and all(isinstance(face, str) and face for face in faces)
    if not are_words or len(faces) != FACES:
        raise ValueError("a hero lists the symbols on the six faces of its dice, from 1 to 6.")
    return [key_of(face) for face in faces]


def _not_reserved(faces: list[str]) -> list[str]:
    reserved = {*Branch.own_keys(), *AmountTable.own_keys(), *tokens.NAMES}
    for symbol in faces:
        if symbol in reserved:
            raise ValueError(
                f"{quoted(symbol)} means something else in a hero's file. Rename that symbol."
            )
    return faces


class HeroFile(Model):
    """Its abilities and cards are read one by one, once the symbols are known."""

    keeps_false = True

    faces: Annotated[list[str], BeforeValidator(_six_symbols), AfterValidator(_not_reserved)] = (
        Field(default_factory=list, validate_default=True)
    )
    abilities: OpenTable = Field(default_factory=dict)
    cards: OpenTable = Field(default_factory=dict)
    spending: OpenTable = Field(default_factory=dict)

    @model_validator(mode="after")
    def _can_play(self) -> Self:
        if not 1 <= len(self.abilities) <= dt.MAX_ABILITIES:
            raise ValueError(
                f"a hero has 1 to {dt.MAX_ABILITIES} abilities, not {len(self.abilities)}."
            )
        if "blind" not in self.spending:
            raise ValueError(
                "spending.blind is what Blind does to this hero, and cannot be left out."
            )
        return self
