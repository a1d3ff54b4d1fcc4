"""What a designer can change in Dice Forge, and the capacities that bound it."""

import typing
from collections.abc import Iterable, Mapping
from typing import Any, Literal, Self

import pydantic

from dicesim.kit import Rules, rule, table
from dicesim.kit.custom import InputError, look_up, quoted

FEWEST_SEATS, MAX_SEATS = 2, 4
SIDES = 6
MAX_ROUNDS = 20
MAX_KINDS = 60  # of faces, and of feats: each is a bit of one integer
FIXED_STACK = 4
MAX_COST = 30
MAX_AMOUNT = 20  # Tripled, it is still a choice among at most 64 moves.

FaceEffect = Literal["gain", "choice", "triple", "mirror", "ship", "shield", "boar"]
FeatEffect = Literal[
    "none",
    "gain",
    "choice",
    "hammer",
    "chest",
    "forge",
    "boar",
    "bear",
    "satyrs",
    "minotaur",
    "cerberus",
    "triton",
    "typhon",
    "divine",
    "divine-converting-shards",
    "minor",
    "minor-converting-gold",
    "each-turn-gain",
    "each-turn-choice",
    "each-turn-minor",
]
FACE_EFFECTS, FEAT_EFFECTS = typing.get_args(FaceEffect), typing.get_args(FeatEffect)
_WITHOUT_AMOUNTS = (
    "none",
    "hammer",
    "forge",
    "satyrs",
    "minotaur",
    "cerberus",
    "divine",
    "minor",
    "each-turn-minor",
)
_IN_POINTS = ("bear", "typhon", "divine-converting-shards", "minor-converting-gold")
FIRST_GAME, RANDOM = "first-game", "random"


class PoolRow(Rules):
    cost: int = rule(..., "Gold for one face", 0, MAX_COST)


class FaceRow(Rules):
    effect: FaceEffect
    gold: int = rule(0, "", 0, MAX_AMOUNT)
    sun: int = rule(0, "", 0, MAX_AMOUNT)
    moon: int = rule(0, "", 0, MAX_AMOUNT)
    points: int = rule(0, "", 0, MAX_AMOUNT)
    pool: int = rule(..., "0 for a face that is not for sale", 0, MAX_KINDS)
    count: int = rule(4, "", 0, 16)

    @property
    def gives(self) -> tuple[int, ...]:
        return self.gold, self.sun, self.moon, self.points

    @pydantic.model_validator(mode="after")
    def _has_something_to_choose(self) -> Self:
        if self.effect in ("choice", "boar") and not any(self.gives):
            raise ValueError(f"a face with the effect {self.effect} needs an amount to choose.")
        unused = {"triple": self.gives, "mirror": self.gives, "ship": self.gives[1:]}
        if any(unused.get(self.effect, ())):
            raise ValueError(f"a face with the effect {self.effect} has no use for that amount.")
        return self


class FeatRow(Rules):
    island: int = rule(..., "", 1, 20)
    sun: int = rule(0, "", 0, MAX_COST)
    moon: int = rule(0, "", 0, MAX_COST)
    points: int = rule(0, "", 0, 100)
    effect: FeatEffect
    times: int = rule(1, "", 1, 8)
    gives_gold: int = rule(0, "", 0, MAX_AMOUNT)
    gives_sun: int = rule(0, "", 0, MAX_AMOUNT)
    gives_moon: int = rule(0, "", 0, MAX_AMOUNT)
    gives_points: int = rule(0, "", 0, MAX_AMOUNT)
    pays_gold: int = rule(0, "", 0, MAX_COST)
    face: str = ""
    replaces: str = ""

    @property
    def gives(self) -> tuple[int, ...]:
        return self.gives_gold, self.gives_sun, self.gives_moon, self.gives_points

    @property
    def faces(self) -> list[str]:
        return self.face.split(" or ") if self.face else []

    @pydantic.model_validator(mode="after")
    def _has_what_its_effect_needs(self) -> Self:
        if self.effect in ("choice", "boar", "triton", "each-turn-choice") and not any(self.gives):
            raise ValueError(f"a feat with the effect {self.effect} needs an amount to choose.")
        if (self.effect in ("forge", "boar")) != bool(self.face):
            raise ValueError("the effects forge and boar, and no others, name a face.")
        has_amounts = self.effect not in _WITHOUT_AMOUNTS
        is_used = {
            "times": "divine" in self.effect or "minor" in self.effect,
            "pays_gold": self.effect.startswith("each-turn"),
            "gives_points": has_amounts and self.effect != "chest",
            **dict.fromkeys(
                ("gives_gold", "gives_sun", "gives_moon"),
                has_amounts and self.effect not in _IN_POINTS,
            ),
        }
        for column, has_a_use in is_used.items():
            if not has_a_use and getattr(self, column) != FeatRow.model_fields[column].default:
                raise ValueError(f"the effect {self.effect} has no use for {column}.")
        return self


class Caps(Rules):
    gold: int = rule(12, "The most gold that a player can hold, without a Chest", 1, MAX_COST)
    sun: int = rule(6, "The same for sun shards", 1, MAX_COST)
    moon: int = rule(6, "The same for moon shards", 1, MAX_COST)


class Hammer(Rules):
    stage: int = rule(15, "Gold for each of a hammer's two stages", 1, 60)
    first: int = rule(10, "Points for the first stage", 0, 60)
    second: int = rule(15, "Points for the second stage", 0, 60)


class DiceForgeRules(Rules):
    rounds: int | None = rule(
        None, "Rounds; unset, 10 for three players and otherwise 9", 1, MAX_ROUNDS, " = 9"
    )
    opening_gold: list[int] = rule([3, 2, 1, 0], "Gold at the start, by seat")
    caps: Caps = Caps()
    light_die: list[str] = rule(["1G"] * 5 + ["1S"], "The faces with which one die starts")
    dark_die: list[str] = rule(["1G"] * 4 + ["1M", "2P"], "The same for the other")
    layout: str | list[str] = rule(
        FIRST_GAME,
        'The feats in play: "first-game", "random" for each game, or a list such as ["Bear", '
        '"Typhon"] of those that replace their first-game sets',
    )
    stack_size: int | None = rule(
        None, "Cards in each stack, in place of one for each player", 1, 8, example=" = 4"
    )
    dropped_faces: int = rule(2, "Faces dropped from each pool, with two players", 0, 16)
    extra_action_sun: int = rule(2, "Sun shards for a second action", 0, MAX_COST)
    shield_points: int = rule(5, "Points for a shield that the other die matches", 0, MAX_AMOUNT)
    hammer: Hammer = Hammer()
    stack_per_player: bool = rule(
        True,
        "whether a stack has a card for each player, as the set-up table prints it. "
        f"If not, it has stack_size cards, or {FIXED_STACK}",
        assumed=True,
    )
    drop_gold6: bool = rule(False, "whether two players always play without the 6G", assumed=True)
    triple_split: bool = rule(
        False, "whether an x3 beside a choice gives three choices", assumed=True
    )
    mirror_no_chain: bool = rule(
        False,
        "whether a rival's mirror leaves the roller's own dice closed to a mirror",
        assumed=True,
    )
    mirror_distinct: bool = rule(
        False, "whether two mirrors must copy different dice", assumed=True
    )
    mirror_snapshot: bool = rule(
        False, "whether a mirror sees the face that was rolled, not one forged since", assumed=True
    )
    convert_per_unit: bool = rule(
        False, "whether Sentinel and Cyclops may convert part of what a die gives", assumed=True
    )
    typhon_at_end: bool = rule(False, "whether Typhon counts forgings at the end", assumed=True)
    cerberus_stack: bool = rule(
        False, "whether a roll may take several Cerberus tokens", assumed=True
    )
    tiebreak: bool = rule(
        False,
        "whether a tie goes to most forgings, cards, resources, then the first seat",
        assumed=True,
    )
    pools: dict[str, PoolRow] = table("data/pools.csv", "The Sanctuary's pools", most=MAX_KINDS)
    faces: dict[str, FaceRow] = table(
        "data/faces.csv", "The faces. Pool 0 has those of the Gardens", most=MAX_KINDS
    )
    feats: dict[str, FeatRow] = table(
        "data/feats.csv", "The heroic feats, whose price is in sun and moon", most=MAX_KINDS
    )

    @pydantic.field_validator("opening_gold")
    @classmethod
    def _has_no_fifth_player(cls, gold: list[int]) -> list[int]:
        if not FEWEST_SEATS <= len(gold) <= MAX_SEATS:
            raise ValueError(f"it has {len(gold)} seats, but 2 to {MAX_SEATS} can play.")
        if not all(0 <= amount <= MAX_COST for amount in gold):
            raise ValueError(f"each amount must be from 0 to {MAX_COST}.")
        return gold

    @pydantic.field_validator("light_die", "dark_die")
    @classmethod
    def _has_six_faces(cls, faces: list[str]) -> list[str]:
        if len(faces) != SIDES:
            raise ValueError(f"a die has {SIDES} faces, not {len(faces)}.")
        return faces

    @pydantic.field_validator("layout", mode="before")
    @classmethod
    def _is_a_layout(cls, layout: Any) -> Any:
        if isinstance(layout, str):
            word = layout.strip().casefold()
            return word if word in (FIRST_GAME, RANDOM) else layout.strip("[] ").split(",")
        if not isinstance(layout, list) or not all(isinstance(name, str) for name in layout):
            raise ValueError(f'it must be "{FIRST_GAME}", "{RANDOM}", or a list of feats.')
        return layout

    @pydantic.model_validator(mode="after")
    def _names_only_what_there_is(self) -> Self:
        for die in ("light_die", "dark_die"):
            numbers(die, "face", getattr(self, die), self.faces)
        for name, face in self.faces.items():
            if face.pool:
                numbers(f"faces.{name}", "pool", [str(face.pool)], self.pools)
        gardens = {name: face for name, face in self.faces.items() if not face.pool}
        usual = {name: feat for name, feat in self.feats.items() if not feat.replaces}
        for name, feat in self.feats.items():
            numbers(f"feats.{name}", "face of the Gardens", feat.faces, gardens)
            if feat.replaces:
                numbers(f"feats.{name}", "first-game feat", [feat.replaces], usual)
        self.stacks()
        return self

    @pydantic.model_validator(mode="after")
    def _takes_a_given_stack_size(self) -> Self:
        if self.stack_size and "stack_per_player" not in self.model_fields_set:
            vars(self)["stack_per_player"] = False  # The model is frozen.
        return self

    def cards_in_a_stack(self, seats: int) -> int:
        return seats if self.stack_per_player else self.stack_size or FIXED_STACK

    def stacks(self) -> list[list[int]]:
        """For each place on the islands, the feats that may lie there."""
        names = list(self.feats)
        homes = numbers("", "", (feat.replaces or n for n, feat in self.feats.items()), self.feats)
        places = {
            home: [k for k in range(len(names)) if homes[k] == home] for home in sorted(homes)
        }
        if self.layout == RANDOM:
            return list(places.values())
        listed = (
            [] if self.layout == FIRST_GAME else numbers("layout", "feat", self.layout, self.feats)
        )
        stacks = [[k for k in rivals if k in listed] or [home] for home, rivals in places.items()]
        for stack in stacks:
            if len(stack) > 1:
                first, second = quoted(names[stack[0]]), quoted(names[stack[1]])
                raise ValueError(f"layout: {first} and {second} share a place.")
        return stacks


def numbers(entry: str, what: str, names: Iterable[str], rows: Mapping[str, Any]) -> list[int]:
    """The positions of some rows of a table."""
    try:
        return look_up(what, names, {name: number for number, name in enumerate(rows)})
    except InputError as error:
        raise InputError(f"{entry}: {error}") from None
