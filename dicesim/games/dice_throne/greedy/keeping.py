"""What each roll is worth to the roller, and what each keep can be expected to become."""

import numpy as np

from dicesim.games.dice_throne import state as dt
from dicesim.games.dice_throne.greedy import worth
from dicesim.games.dice_throne.rolls import FACES, FIRST_ROLL, KEEP_COUNT, ROLL_COUNT
from dicesim.games.dice_throne.rules import MAX_ATTEMPTS, MAX_SEATS
from dicesim.games.dice_throne.state import Hero, Packed, State
from dicesim.games.dice_throne.tokens import COUNT as TOKENS
from dicesim.kit import Array, Record, array, copy, kernel
from dicesim.kit.bits import lowest, without_lowest
from dicesim.kit.custom import subroutine

_KEPT_TABLES = 256


class _Seen(Record):
    """All of a player that a price can depend on."""

    hero: int
    variants: int
    cp: int
    health: int
    tokens: Array[int] = array(TOKENS, of=np.int8)
    limits: Array[int] = array(TOKENS, of=np.int8)


class _Tables(Record):
    """For one hero with one list of prices, which often comes again in later turns."""

    hero: int
    variants: int
    prices: Array[float] = array(dt.MAX_VARIANTS)
    levels: int  # how many are filled in
    values: Array[Array[float]] = array(MAX_ATTEMPTS, KEEP_COUNT)  # by the attempts that follow


class Prospects(Record):
    """Worked out for one position, and kept for as long as that holds: often a whole roll phase."""

    position: int  # who rolls at whom; 0 if nothing may be kept
    banned: int  # the roller's feature that is worth nothing, since it may not be used
    players: Array[_Seen] = array(MAX_SEATS)
    by_variant: Array[float] = array(dt.MAX_VARIANTS)
    by_pattern: Array[float] = array(ROLL_COUNT)
    place: int  # of its tables; NONE until they are looked up
    level: int
    tables: Array[_Tables] = array(_KEPT_TABLES)


class BriefProspects(Prospects):
    """For one roll phase, before which it is cleared."""

    tables: Array[_Tables] = array(1)


@kernel
def by_keep(prospects: Prospects) -> Array[float]:
    """Of a whole roll its worth, and of fewer dice what is expected of one more attempt."""
    return prospects.tables[prospects.place].values[prospects.level]


@kernel
def _is_as_before(state: State, rival: int, into: Prospects) -> bool:
    position = (
        0 if state.is_unsettled else (state.alive * MAX_SEATS + state.active) * MAX_SEATS + rival
    )
    is_same = position != 0 and position == into.position
    into.position = position
    for seat in range(state.seats):
        me, seen = state.players[seat], into.players[seat]
        now = (me.hero, me.variants, me.cp, state.health[me.side])
        is_same &= (seen.hero, seen.variants, seen.cp, seen.health) == now
        seen.hero, seen.variants, seen.cp, seen.health = now
        for token in range(TOKENS):
            is_same &= seen.tokens[token] == me.tokens[token]
            is_same &= seen.limits[token] == me.limits[token]
        copy(seen.tokens, me.tokens)
        copy(seen.limits, me.limits)
    return is_same


@subroutine
def price_variants(state: State, rules: Packed, into: Prospects) -> None:
    seat, phase = state.active, state.phase
    hero = rules.heroes[state.players[seat].hero]
    rival = worth.weakest_opponent(state, seat) if phase.target == dt.NONE else phase.target
    if _is_as_before(state, rival, into):
        return
    variants, into.place = state.players[seat].variants & ~hero.defences, dt.NONE
    while variants:
        variant = hero.variants[lowest(variants)]
        into.by_variant[lowest(variants)] = worth.of_program(
            state, rules, seat, rival, variant.start, variant.end, variant.is_ultimate
        )
        if variant.ability == into.banned:
            into.by_variant[lowest(variants)] = 0.0
        variants = without_lowest(variants)


@kernel
def best_variant(variants: int, prospects: Prospects) -> tuple[float, int]:
    best, chosen = 0.0, dt.NONE
    while variants:
        if prospects.by_variant[lowest(variants)] > best:
            best, chosen = prospects.by_variant[lowest(variants)], lowest(variants)
        variants = without_lowest(variants)
    return best, chosen


@subroutine
def look_ahead(state: State, rules: Packed, attempts: int, into: Prospects) -> None:
    """Fill in every keep, for when so many attempts follow the next one."""
    me = state.players[state.active]
    hero, into.level = rules.heroes[me.hero], min(attempts, MAX_ATTEMPTS - 1)
    price_variants(state, rules, into)
    variants = me.variants & ~hero.defences
    if into.place == dt.NONE:
        into.place = _place_for(me.hero, variants, into)
    tables = into.tables[into.place]
    while tables.levels <= into.level:
        values = tables.values[tables.levels]
        if tables.levels:
            _keep_the_best(rules, tables.values[tables.levels - 1], values)
        else:
            _price_rolls(hero, variants, into, values)
        _average(rules, values)
        tables.levels += 1


@kernel
def _place_for(hero: int, variants: int, prospects: Prospects) -> int:
    """Tables that are there for other prices are emptied."""
    mark, rest = hero, variants
    while rest:
        mark = (31 * mark + int(1_000 * prospects.by_variant[lowest(rest)])) & 0xFFFFFF
        rest = without_lowest(rest)
    place = (mark ^ mark >> 8 ^ mark >> 16) % len(prospects.tables)
    tables, rest = prospects.tables[place], variants
    is_same = tables.hero == hero and tables.variants == variants
    while rest:
        is_same &= tables.prices[lowest(rest)] == prospects.by_variant[lowest(rest)]
        tables.prices[lowest(rest)] = prospects.by_variant[lowest(rest)]
        rest = without_lowest(rest)
    tables.hero, tables.variants = hero, variants
    if not is_same:
        tables.levels = 0
    return place


@kernel
def _price_rolls(hero: Hero, variants: int, prospects: Prospects, values: Array[float]) -> None:
    for pattern in range(hero.pattern_count):
        prospects.by_pattern[pattern] = best_variant(hero.patterns[pattern] & variants, prospects)[
            0
        ]
    for roll in range(ROLL_COUNT):
        values[FIRST_ROLL + roll] = prospects.by_pattern[hero.pattern_of[roll]]


@kernel
def _keep_the_best(rules: Packed, before: Array[float], values: Array[float]) -> None:
    """Each keep gets the worth of the best that can be kept of it."""
    for keep in range(KEEP_COUNT):
        values[keep] = before[keep]
    for keep in range(FIRST_ROLL):
        best, more = values[keep], rules.grown[keep]
        for face in range(FACES):
            values[more[face]] = values[more[face]] if values[more[face]] > best else best


@kernel
def _average(rules: Packed, values: Array[float]) -> None:
    for keep in range(FIRST_ROLL - 1, -1, -1):
        total, more = 0.0, rules.grown[keep]
        for face in range(FACES):
            total += values[more[face]]
        values[keep] = total * (1 / FACES)


@kernel
def best_reroll(rules: Packed, roll: int, prospects: Prospects) -> tuple[float, int]:
    """What it is expected to bring, and the set of dice."""
    best, chosen, rest = -1.0, 0, rules.rerolls[roll]
    while rest:
        expected = by_keep(prospects)[rules.kept[roll][lowest(rest)]]
        if expected > best:
            best, chosen = expected, lowest(rest)
        rest = without_lowest(rest)
    return best, chosen
