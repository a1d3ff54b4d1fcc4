"""The decks of Dice Wars: those in the box, and a designer's own."""

import dataclasses
import functools
import re
import typing
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from dicesim.games.dice_wars.rules import (
    MAX_PILE,
    MAX_VALUE,
    DiceWarsRules,
    KindName,
    OwnDeck,
    PowerName,
)
from dicesim.kit.custom import (
    Column,
    InputError,
    Problems,
    Row,
    file_and_sheet,
    is_file,
    look_up,
    quoted,
    read_table,
    rules_with,
)

POWERS: tuple[str, ...] = typing.get_args(PowerName)
KINDS: tuple[str, ...] = typing.get_args(KindName)
IN_THE_BOX = POWERS[1:]
THEMES = {
    "Masters of the Arcane": "control",
    "Reapers of the Soul": "control",
    "Creatures of the Deep": "tempo",
    "Guardians of the Wild": "tempo",
    "Warriors of the Light": "sustain",
    "Children of the Night": "sustain",
    "Knights of the Blade": "aggro",
    "Fury of the Machines": "aggro",
}

Card = tuple[int, str]  # value and kind

_USUAL_CARDS = [(value, kind) for value in range(1, 7) for kind in KINDS]
_MAX_ROWS = 1_000
_COLUMNS = (
    Column("kind", aliases=("type",)),
    Column("value", bounds=(1, MAX_VALUE), whole=True),
    Column(
        "count",
        False,
        (0, MAX_PILE),
        whole=True,
        aliases=("copies", "quantity", "qty", "number", "amount"),
    ),
    Column("power", required=False, aliases=("deck_power",)),
)


@dataclass(frozen=True)
class DeckList:
    name: str
    power: str
    units: tuple[Card, ...]  # from the lowest value up
    gear: tuple[Card, ...]
    notes: tuple[str, ...] = ()


class _DeckFile(OwnDeck):
    name: str | None = None


def find_decks(rules: DiceWarsRules, names: Sequence[str]) -> list[DeckList]:
    """Each name is a power, a theme, a deck in the rules, or the path of a deck file."""
    decks = dict(_shipped())
    for name, own in rules.decks.items():
        if name.casefold() in map(str.casefold, decks):
            raise InputError(f"decks.{name}: there is already a deck named {quoted(name)}.")
        decks[name] = _own_deck(name, own, f"decks.{name}")
    see = "A deck file ends in .toml, .csv, .xlsx or .ods. See: dicesim games"
    found = [
        _read_deck(name) if is_file(name) else look_up("entrant", [name], decks, see)[0]
        for name in names
    ]
    for deck in found:
        if any(other.name == deck.name and other != deck for other in found):
            raise InputError(f"two different decks are both named {quoted(deck.name)}.")
    return found


@functools.cache
def _shipped() -> dict[str, DeckList]:
    powers = {**{power: power for power in POWERS}, **THEMES}
    return {name: _checked(name, power, _USUAL_CARDS, name) for name, power in powers.items()}


def _read_deck(path: str) -> DeckList:
    if Path(path).suffix.lower() != ".toml":
        return _own_deck(file_and_sheet(path)[1] or Path(path).stem, OwnDeck(file=path), path)
    deck = rules_with(_DeckFile, path)
    return _own_deck(deck.name or Path(path).stem, deck, path)


def _own_deck(name: str, own: OwnDeck, place: str) -> DeckList:
    power: str | None = own.power
    cards, notes = _USUAL_CARDS, list[str]()
    if own.cards is not None:
        cards = [(entry.value, entry.kind) for entry in own.cards for _ in range(entry.count)]
    elif own.file is not None:
        problems = Problems()
        rows = read_table(
            own.file, _COLUMNS, _MAX_ROWS, "rows of cards", sheet=name, problems=problems
        )
        cards, power_in_file = _cards_in(rows, problems)
        problems.raise_any()
        notes = _doubts_about(name, rows)
        power = power or power_in_file
    if power is None:
        raise InputError(
            f"{place}: the deck has no power. Give it one of {', '.join(POWERS)}; "
            'in a table, write it in a column "power".'
        )
    return dataclasses.replace(_checked(name, power, cards, place), notes=tuple(notes))


def _doubts_about(name: str, rows: Sequence[Row]) -> list[str]:
    """Copies under a heading that is not known would be dropped in silence."""
    if any("count" in row.numbers for row in rows):
        return []
    for other in rows[0].others:
        if any(row.others[other].isdecimal() for row in rows):
            return [
                f"the deck {quoted(name)} has one card for each row. If {quoted(other)} gives the "
                'copies, call that column "count".'
            ]
    return []


def _cards_in(rows: Sequence[Row], problems: Problems) -> tuple[list[Card], str | None]:
    cards: list[Card] = []
    power = None
    for row in rows:
        with problems.at(row.place):
            singular = re.sub("(?i)(?<=hero)es$|s$", "", row.text["kind"])
            if singular:
                (kind,) = look_up("kind of card", [singular], {k: k for k in KINDS})
                copies = int(row.numbers.get("count", 1))
                cards += [(int(row.numbers.get("value", 0)), kind)] * copies
        with problems.at(row.place):
            typed = row.text["power"].strip("-\N{EN DASH}\N{EM DASH}")
            if typed:
                (named,) = look_up("power", [typed], {p: p for p in POWERS})
                if power not in (None, named):
                    raise InputError(f"a deck has one power, not {power} and {named}.")
                power = named
    return cards, power


def _checked(name: str, power: str, cards: Sequence[Card], place: str) -> DeckList:
    units = tuple(sorted(card for card in cards if card[1] in ("hero", "follower")))
    gear = tuple(sorted(card for card in cards if card[1] in ("power", "shield")))
    if not name.strip() or not name.isprintable():
        raise InputError(f"{place}: {quoted(name)} cannot be the name of a deck.")
    if not units:
        raise InputError(f"{place}: a deck needs at least one Hero or Follower.")
    for pile, what in ((units, "units"), (gear, "gear cards")):
        if len(pile) > MAX_PILE:
            raise InputError(f"{place}: {len(pile):,} {what}, but the limit is {MAX_PILE}.")
    return DeckList(name, power, units, gear)
