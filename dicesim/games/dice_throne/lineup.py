"""Seats heroes at a table of Dice Throne, and packs the rules for the kernels."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from dicesim.games.dice_throne import rolls, tokens
from dicesim.games.dice_throne.heroes.building import Built, build
from dicesim.games.dice_throne.heroes.files import IN_THE_BOX, find_sheet, key_of, numbers_of
from dicesim.games.dice_throne.rules import DiceThroneRules
from dicesim.games.dice_throne.state import (
    COUNTERS,
    DAMAGE_BY_ABILITY,
    GIVE,
    MAX_ABILITIES,
    MAX_DECK,
    Packed,
)
from dicesim.kit.bits import members_of
from dicesim.kit.custom import InputError, Lineup, idle_notes, pack, quoted

_TEAMS = ((0, 2), (1, 3))
_HEALTH_IN_2017 = {3: 30, 4: 25, 5: 20, 6: 20}
_ABILITY_SLOTS = tuple(f"ability {k}" for k in range(MAX_ABILITIES))
_CARD_SLOTS = tuple(f"card {k}" for k in range(MAX_DECK))
_FEATURES = (*_ABILITY_SLOTS, *_CARD_SLOTS, *(f"tokens.{name}" for name in tokens.NAMES))


def default_entrants(rules: DiceThroneRules) -> Sequence[str]:
    return IN_THE_BOX[: 4 if rules.teams else None]


def hero_of(rules: DiceThroneRules, entrant: str) -> tuple[str, Built]:
    sheet = find_sheet(rules, entrant)
    return sheet.name, build(sheet, rules.promo_cards)


def line_up(rules: DiceThroneRules, entrants: Sequence[str]) -> Lineup:
    if rules.teams and len(entrants) != 4:
        raise InputError(f"teams is for four entrants, not {len(entrants)}. Use simulate.")
    names, heroes = zip(*(hero_of(rules, entrant) for entrant in entrants), strict=True)
    for name, hero in zip(names, heroes, strict=True):
        if hero is not heroes[names.index(name)]:
            raise InputError(f"two different heroes are both named {quoted(name)}. Rename a file.")
    is_free_for_all = len(heroes) > 2 and not rules.teams
    reasons = {
        "health": is_free_for_all and "in a free-for-all, which has free_for_all_health",
        "free_for_all_health": rules.ffa_health_2017 and "with ffa_health_2017",
    }
    packed: Any = pack(Packed, rules)
    packed.starting_health = rules.health
    if is_free_for_all:
        old = _HEALTH_IN_2017[len(heroes)]
        packed.starting_health = old if rules.ffa_health_2017 else rules.free_for_all_health
    packed.grown, packed.shrunk, packed.kept = rolls.grown(), rolls.shrunk(), rolls.kept()
    packed.rerolls = rolls.distinct_rerolls()
    for entrant, hero in enumerate(heroes):
        packed.heroes[entrant] = hero.record
    return Lineup(
        entrants=names,
        packed=packed,
        lengths=range(1, rules.max_turns + 1),
        features=_FEATURES,
        own_names=tuple(map(_own_names, heroes)),
        details=heroes,
        notes=idle_notes(rules, reasons),
        teams=_TEAMS if rules.teams else (),
        unused=tuple(
            f"heroes.{key}" for key in rules.heroes if key_of(key) not in map(key_of, names)
        ),
    )


def prices(rules: DiceThroneRules, entrant: str) -> dict[str, list[str]]:
    """Of a hero's cards, its upgrades included."""
    found = {}
    for key in numbers_of(rules, entrant):
        if card := re.search(r"\.cards\.([^.]+)\.cost$", key):
            found[key] = [f"cards.{card[1]}"]
        elif upgrade := re.search(r"\.abilities\.([^.]+)\.(iii?)\.cost$", key):
            found[key] = [f"cards.{upgrade[1]} {upgrade[2].upper()}"]
    return found


def _own_names(hero: Built) -> dict[str, str]:
    slots = (*COUNTERS[DAMAGE_BY_ABILITY:], *_ABILITY_SLOTS, *_CARD_SLOTS)
    ops = np.asarray(hero.record.ops)
    given = set(ops["subject"][ops["code"] == GIVE].tolist())
    others = (f"tokens.{name}" for k, name in enumerate(tokens.NAMES) if k not in given)
    return dict.fromkeys((*slots, *others), "") | {
        **dict(
            zip(
                COUNTERS[DAMAGE_BY_ABILITY:],
                (f"damage_by_{a}" for a in hero.abilities),
                strict=False,
            )
        ),
        **dict(zip(_ABILITY_SLOTS, (f"abilities.{a}" for a in hero.abilities), strict=False)),
        **{_CARD_SLOTS[k]: f"cards.{hero.cards[k]}" for k in members_of(int(hero.record.deck))},
    }
