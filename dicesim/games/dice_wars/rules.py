"""Every number and open point of Dice Wars."""

from typing import Literal, Self

import pydantic

from dicesim.kit import Rules, rule
from dicesim.kit.bits import CAPACITY
from dicesim.kit.custom import DataFile

MAX_SEATS = 8
MAX_UNITS = 8
MAX_VALUE = 20
MAX_PILE = CAPACITY

PowerName = Literal["none", "control", "tempo", "sustain", "aggro"]
KindName = Literal["hero", "follower", "power", "shield"]


class Cards(Rules):
    kind: KindName
    value: int = rule(..., "The printed value", 1, MAX_VALUE)
    count: int = rule(1, "Copies in the deck", 0, MAX_PILE)


class OwnDeck(Rules):
    power: PowerName | None = None
    cards: list[Cards] | None = None
    file: DataFile = None

    @pydantic.model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if self.cards is not None and self.file is not None:
            raise ValueError("give a deck either cards or a file, not both.")
        return self


class Reach(Rules):
    bonus: int = rule(0, "Added to the number on the double, for this power's reach", -6, 6)


class Powers(Rules):
    control: Reach = Reach()
    tempo: Reach = Reach()
    sustain: Reach = Reach()
    aggro: Reach = Reach()


class DiceWarsRules(Rules):
    hand_size: int = rule(3, "Units, and gear cards, in a full hand", 1, 20)
    die_sides: int = rule(6, "Sides of each of the two dice", 2, MAX_VALUE)
    rerolls: int = rule(1, "Rerolls in a turn", 0, 10)
    max_units: int = rule(3, "Places for units on each player's field", 1, MAX_UNITS)
    max_turns: int = rule(
        400, "Turns, all players' together, after which a game is unfinished", 1, 10_000
    )
    teams: list[list[int]] = rule(
        [],
        "Partners, by place in the list of entrants, such as [[1, 3], [2, 4]]. They cannot "
        "target each other, and they win together",
        example=" = [[1, 3], [2, 4]]",
    )
    alliance_turns: int | None = rule(
        None, "Turns after which the teams dissolve; unset, they last", 0, 10_000, " = 12"
    )
    match: Literal["at-or-under", "exact"] = rule(
        "at-or-under",
        "which cards match a die, for the forced play and for starvation",
        assumed=True,
    )
    weaker_attacker: Literal["destroyed", "survives"] = rule(
        "destroyed", "what becomes of an attacker that is weaker than its target", assumed=True
    )
    shield_overflow: bool = rule(
        False, "whether the strength left after breaking a Shield goes on to the unit", assumed=True
    )
    summoning_sickness: bool = rule(
        False, "whether a unit must wait for its next turn before it attacks", assumed=True
    )
    shield_stops_aggro: bool = rule(
        False, "whether Aggro destroys a shielded unit's Shield instead of the unit", assumed=True
    )
    powers: Powers = Powers()
    decks: dict[str, OwnDeck] = rule(
        {},
        "Your own decks, each an entrant by its name. A deck has a power, and cards, or a file "
        "with the columns kind, value and count, or else the usual 24 cards",
        example='.swarm.power = "tempo"\n'
        '.swarm.cards = [{kind = "hero", value = 4, count = 12}, {kind = "power", value = 3}]',
    )

    @pydantic.field_validator("teams")
    @classmethod
    def _no_one_is_on_two_teams(cls, teams: list[list[int]]) -> list[list[int]]:
        places = [place for team in teams for place in team]
        if not all(teams):
            raise ValueError("a team is empty.")
        if any(not 1 <= place <= MAX_SEATS for place in places):
            raise ValueError(f"places in the list of entrants run from 1 to {MAX_SEATS}.")
        for place in places:
            if places.count(place) > 1:
                raise ValueError(f"entrant {place} is listed twice.")
        return teams
