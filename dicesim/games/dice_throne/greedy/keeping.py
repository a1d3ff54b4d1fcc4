"""What each roll is worth to the roller, and what each keep can be expected to become."""

from dicesim.games.dice_throne import state as dt
from dicesim.games.dice_throne.greedy import defences, stance, worth
from dicesim.games.dice_throne.greedy.prospects import (
    OUT_OF_REACH,
    OWN_AIDS,
    SET_TWO,
    Prospects,
    Tables,
)
from dicesim.games.dice_throne.greedy.tastes import COPY, REROLL, SET, SIX, STEP, Tastes
from dicesim.games.dice_throne.rolls import (
    DICE,
    FACES,
    FIRST_OF_FOUR,
    FIRST_OF_THREE,
    FIRST_ROLL,
    FOURS,
    KEEP_COUNT,
    ROLL_COUNT,
)
from dicesim.games.dice_throne.rules import MAX_ATTEMPTS, MAX_SEATS
from dicesim.games.dice_throne.state import Hero, Packed, State
from dicesim.games.dice_throne.tokens import COUNT as TOKENS
from dicesim.kit import Array, copy, kernel
from dicesim.kit.bits import has, lowest, without_lowest
from dicesim.kit.custom import subroutine


@kernel
def as_it_lies(prospects: Prospects, roll: int) -> float:
    """The worth of a whole roll with no attempt left."""
    return prospects.tables[prospects.place].values[0][FIRST_ROLL + roll]


@kernel
def _is_as_before(state: State, rules: Packed, rival: int, into: Prospects) -> bool:
    is_steady = state.stage == dt.ROLLING and not state.is_unsettled
    position = (state.alive * MAX_SEATS + state.active) * MAX_SEATS + rival if is_steady else 0
    is_same = position != 0 and position == into.position
    into.position = position
    for seat in range(state.seats):
        me, seen = state.players[seat], into.players[seat]
        now = (rules.heroes[me.hero].mark, me.variants, me.cp, state.health[me.side], me.fresh_chi)
        is_same &= (seen.hero, seen.variants, seen.cp, seen.health, seen.fresh_chi) == now
        seen.hero, seen.variants, seen.cp, seen.health, seen.fresh_chi = now
        for token in range(TOKENS):
            is_same &= seen.tokens[token] == me.tokens[token]
            is_same &= seen.limits[token] == me.limits[token]
        copy(seen.tokens, me.tokens)
        copy(seen.limits, me.limits)
    return is_same


@subroutine
def price_variants(state: State, rules: Packed, tastes: Tastes, into: Prospects) -> None:
    seat, rival, roller = state.active, stance.rival_of(state, state.active), into.rollers
    hero = rules.heroes[state.players[seat].hero]
    if _is_as_before(state, rules, rival, into):
        return
    stance.take(state, rules, tastes, seat, rival, roller)
    defences.expect_the_defence(state, rules, tastes, roller)
    variants = state.players[seat].variants & ~hero.defences
    while variants:
        variant = hero.variants[lowest(variants)]
        roller.is_ultimate = variant.is_ultimate
        price = worth.of_program(state, rules, tastes, roller, variant.start, variant.end)
        into.by_variant[lowest(variants)] = 0.0 if has(into.banned, variant.ability) else price
        variants = without_lowest(variants)


@kernel
def best_variant(variants: int, prospects: Prospects) -> tuple[float, int]:
    best, chosen = 0.0, dt.NONE
    while variants:
        if prospects.by_variant[lowest(variants)] > best:
            best, chosen = prospects.by_variant[lowest(variants)], lowest(variants)
        variants = without_lowest(variants)
    return best, chosen


@kernel
def look_ahead(state: State, rules: Packed, tastes: Tastes, attempts: int, into: Prospects) -> None:
    """Fill in every keep, for when so many attempts follow the next one."""
    forget_the_aids(into)
    look_ahead_with_aids(state, rules, tastes, attempts, into)


@kernel
def forget_the_aids(prospects: Prospects) -> None:
    for aid in range(OWN_AIDS):
        prospects.aids[aid] = OUT_OF_REACH


@subroutine
def look_ahead_with_aids(
    state: State, rules: Packed, tastes: Tastes, attempts: int, into: Prospects
) -> None:
    """The same, where one of the `aids` may be bought after the last attempt."""
    me = state.players[state.active]
    hero, into.level = rules.heroes[me.hero], min(attempts, MAX_ATTEMPTS - 1)
    price_variants(state, rules, tastes, into)
    variants = me.variants & ~hero.defences
    into.place = _place_for(hero.mark, variants, into)
    tables = into.tables[into.place]
    while tables.levels <= into.level:
        values = tables.values[tables.levels]
        if tables.levels:
            _finish(rules, tables)
            _keep_the_best(rules, tables.values[tables.levels - 1], values)
        else:
            _price_rolls(hero, variants, into, values)
            if min(into.aids) < OUT_OF_REACH:
                _add_the_aids(rules, into.aids, into.unaided, values)
        tables.levels, tables.is_averaged = tables.levels + 1, False


@kernel
def of_rolls(prospects: Prospects) -> Array[float]:
    """As `by_keep`, but only whole rolls may be read."""
    return prospects.tables[prospects.place].values[prospects.level]


@kernel
def by_keep(rules: Packed, prospects: Prospects) -> Array[float]:
    """Of a whole roll its worth, and of fewer dice what is expected of one more attempt."""
    _finish(rules, prospects.tables[prospects.place])
    return of_rolls(prospects)


@subroutine
def _finish(rules: Packed, tables: Tables) -> None:
    if not tables.is_averaged:
        _average(rules, tables.values[tables.levels - 1])
        tables.is_averaged = True


@kernel
def _place_for(hero: int, variants: int, prospects: Prospects) -> int:
    """Tables that are there for other prices are emptied."""
    mark, rest = hero & 0xFFFFFF, variants
    while rest:
        mark = (31 * mark + int(1_000 * prospects.by_variant[lowest(rest)])) & 0xFFFFFF
        rest = without_lowest(rest)
    mark += int(1_000 * sum(prospects.aids))
    place = (mark ^ mark >> 8 ^ mark >> 16) % len(prospects.tables)
    tables, rest = prospects.tables[place], variants
    is_same = tables.hero == hero and tables.variants == variants
    while rest:
        is_same &= tables.prices[lowest(rest)] == prospects.by_variant[lowest(rest)]
        tables.prices[lowest(rest)] = prospects.by_variant[lowest(rest)]
        rest = without_lowest(rest)
    for aid in range(OWN_AIDS):
        is_same &= tables.aids[aid] == prospects.aids[aid]
    copy(tables.aids, prospects.aids)
    tables.hero, tables.variants = hero, variants
    if not is_same:
        tables.levels = 0
    return place


@kernel
def _price_rolls(hero: Hero, variants: int, prospects: Prospects, values: Array[float]) -> None:
    for pattern in range(hero.pattern_count):
        best, _ = best_variant(hero.patterns[pattern] & variants, prospects)
        prospects.by_pattern[pattern] = best
    for roll in range(ROLL_COUNT):
        values[FIRST_ROLL + roll] = prospects.by_pattern[hero.pattern_of[roll]]


@subroutine
def _add_the_aids(
    rules: Packed, prices: Array[float], unaided: Array[float], values: Array[float]
) -> None:
    """Each roll gets the worth of the best that one aid makes of it, less that aid's price."""
    copy(unaided, values)
    to_set, to_six, to_copy, to_step = prices[SET], prices[SIX], prices[COPY], prices[STEP]
    to_reroll = prices[REROLL]
    if prices[SET_TWO] < OUT_OF_REACH:
        _find_the_peaks(rules, unaided)
    for keep in range(FIRST_OF_FOUR, FIRST_ROLL):
        more = rules.grown[keep]
        one, two, three = unaided[more[0]], unaided[more[1]], unaided[more[2]]
        four, five, six = unaided[more[3]], unaided[more[4]], unaided[more[5]]
        peak = max(max(one, two), max(three, four), max(five, six))
        mean = (one + two + three + four + five + six) * (1 / FACES)
        best = max(peak - to_set, six - to_six, mean - to_reroll)
        if to_copy < OUT_OF_REACH:
            for die in range(DICE - 1):
                best = max(unaided[more[FOURS[keep - FIRST_OF_FOUR, die]]] - to_copy, best)
        if prices[SET_TWO] < OUT_OF_REACH:
            for die in range(DICE - 1):
                best = max(unaided[rules.shrunk[keep][die]] - prices[SET_TWO], best)
        _raise(values, more[0], max(two - to_step, best))
        _raise(values, more[1], max(max(one, three) - to_step, best))
        _raise(values, more[2], max(max(two, four) - to_step, best))
        _raise(values, more[3], max(max(three, five) - to_step, best))
        _raise(values, more[4], max(max(four, six) - to_step, best))
        _raise(values, more[5], max(five - to_step, best))


@kernel
def _raise(values: Array[float], at: int, least: float) -> None:
    values[at] = max(values[at], least)


@kernel
def _find_the_peaks(rules: Packed, values: Array[float]) -> None:
    """Each keep of three or four dice gets the worth of the best roll that it can become."""
    for keep in range(FIRST_ROLL - 1, FIRST_OF_THREE - 1, -1):
        best, more = 0.0, rules.grown[keep]
        for face in range(FACES):
            best = max(values[more[face]], best)
        values[keep] = best


@kernel
def _keep_the_best(rules: Packed, before: Array[float], values: Array[float]) -> None:
    """Each keep gets the worth of the best that can be kept of it."""
    for keep in range(KEEP_COUNT):
        values[keep] = before[keep]
    for keep in range(FIRST_ROLL):
        best, more = values[keep], rules.grown[keep]
        for face in range(FACES):
            _raise(values, more[face], best)


@kernel
def _average(rules: Packed, values: Array[float]) -> None:
    for keep in range(FIRST_ROLL - 1, -1, -1):
        more = rules.grown[keep]  # Sums of three do not wait for each other.
        low = values[more[0]] + values[more[1]] + values[more[2]]
        high = values[more[3]] + values[more[4]] + values[more[5]]
        values[keep] = (low + high) * (1 / FACES)


@kernel
def best_reroll(rules: Packed, roll: int, prospects: Prospects) -> tuple[float, int]:
    """What it is expected to bring, and the set of dice."""
    best, chosen, rest, values = -1.0, 0, rules.rerolls[roll], by_keep(rules, prospects)
    while rest:
        expected = values[rules.kept[roll][lowest(rest)]]
        if expected > best:
            best, chosen = expected, lowest(rest)
        rest = without_lowest(rest)
    return best, chosen
