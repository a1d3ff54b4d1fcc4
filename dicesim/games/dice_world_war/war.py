"""A whole war: nations pick rivals, clash and swallow each other until one is left."""

from dicesim.games.dice_world_war import tell
from dicesim.games.dice_world_war.clash import ATTACKER, fight, muster, weigh
from dicesim.games.dice_world_war.state import (
    CLASHES_SURVIVED,
    CLASHES_WON,
    COUNTERS,
    COUNTRY_SPAN,
    NO_COUNTRY,
    NO_LAND_MASS,
    NO_LINK,
    PEAK_SIZE,
    Bookmark,
    Empire,
    Packed,
    State,
)
from dicesim.kit import WON, Array, Outcome, Stream, below, copy, kernel
from dicesim.kit.bits import either, in_bulk, rekey

_COUNTERS = len(COUNTERS)
_FARTHER_THAN_ANY = 1 << 62
_STRIDE = 2  # Lists are read so many at a time, since the processor cannot guess their lengths.


@kernel
def play(state: State, rules: Packed, seating: Array[int], chance: Stream) -> None:
    """Nobody decides anything, so the war runs from its set-up to its end."""
    _set_up(state, rules)
    slot = _next_slot(state, chance, state.nations)
    while state.nations > 1:
        state.clashes += 1
        attacker = state.standing[slot]
        rivals = _list_land_rivals(state, rules, attacker)
        if rivals:
            defender = state.rivals[below(chance, rivals)]
        else:
            rank = below(chance, min(rules.sea_rivals, state.nations - 1))
            defender = _nation_by_distance(state, rules, attacker, rank)
        tell.clash(state, attacker, defender, rivals == 0)
        ruler = _clash(state, rules, attacker, defender, chance)
        slot = _next_slot(state, chance, state.nations - 1)
        _unite(state, rules, attacker, defender, ruler)
    _record_peak(state, state.empires[state.standing[0]].ruler, rules.country_count, state.clashes)


@kernel
def _next_slot(state: State, chance: Stream, nations: int) -> int:
    """Of the next attacker. Drawn early, it is ready by the time that two empires are united."""
    rekey(chance, state.clashes + 1)
    return below(chance, nations)


@kernel
def _clash(state: State, rules: Packed, attacker: int, defender: int, chance: Stream) -> int:
    """Gives the winner's ruler."""
    first, second = state.empires[attacker], state.empires[defender]
    weigh(state.odds, rules.clash, first.might, second.might)
    attacker_wins = fight(rules.clash, state.odds, chance) == ATTACKER
    winner = state.empires[attacker if attacker_wins else defender]
    loser = state.empires[defender if attacker_wins else attacker]
    tell.conquest(winner, loser)
    state.counters[CLASHES_WON][winner.ruler] += 1
    _record_peak(state, loser.ruler, loser.countries, state.clashes - 1)
    return winner.ruler


@kernel
def _record_peak(state: State, nation: int, size: int, clashes_survived: int) -> None:
    state.counters[PEAK_SIZE][nation] = size
    state.counters[CLASHES_SURVIVED][nation] = clashes_survived


@kernel
def _list_land_rivals(state: State, rules: Packed, attacker: int) -> int:
    """Fill `state.rivals`, and return how many there are.

    A rival is listed once, or with `by_borders` once for each border. A link that adds nothing
    now never will, so it is dropped from the attacker's list on the way.
    """
    empire, count = state.empires[attacker], 0
    state.passed_in[attacker] = state.passed_in[NO_COUNTRY] = state.clashes
    kept, link = attacker, state.next_link[attacker]
    for _ in range(0, empire.links, _STRIDE):
        for _ in range(_STRIDE):
            rival = state.empire_of[rules.across[link]]
            is_new = state.passed_in[rival] != state.clashes
            if not rules.by_borders:
                state.passed_in[rival] = state.clashes
            state.rivals[count] = rival
            count += is_new
            state.next_link[kept] = link
            kept, link = either(is_new, link, kept), state.next_link[link]
    state.next_link[kept] = NO_LINK
    empire.links, empire.last_link = count, kept
    return count


@kernel
def _nation_by_distance(state: State, rules: Packed, attacker: int, rank: int) -> int:
    """The nearest other nation at rank 0, the next at rank 1, and so on.

    The attacker has no land border, so it holds whole land masses.
    """
    found, first = attacker, state.empires[attacker].land_mass
    for search in range(rank + 1):
        state.passed_in[found] = state.clashes
        best, mass = _FARTHER_THAN_ANY, state.land_masses[first]
        while True:
            if search == 0:
                _pass_over(state, rules, mass.past_own, best)
                mass.searched.place, mass.searched.entry = mass.past_own.place, mass.past_own.entry
            else:
                _pass_over(state, rules, mass.searched, best)
            best = min(best, mass.searched.entry)
            if mass.next == first:
                break
            mass = state.land_masses[mass.next]
        found = _owner(state, best)
    return found


@kernel
def _pass_over(state: State, rules: Packed, mark: Bookmark, limit: int) -> None:
    """Move on to a country of a nation that this clash has not passed over, or to the limit."""
    while (mark.entry < limit) & (state.passed_in[_owner(state, mark.entry)] == state.clashes):
        mark.place += 1
        mark.entry = rules.nearest[mark.place]


@kernel
def _owner(state: State, entry: int) -> int:
    """Of the country in an entry of `rules.nearest`."""
    return state.empire_of[entry % COUNTRY_SPAN]


@kernel
def _unite(state: State, rules: Packed, first: int, second: int, ruler: int) -> None:
    """Make one empire of two, under this ruler."""
    larger = first if state.empires[first].countries >= state.empires[second].countries else second
    smaller = first + second - larger
    whole, part = state.empires[larger], state.empires[smaller]
    whole.ruler = ruler
    muster(whole.might, rules.clash, whole.might.population + part.might.population)
    whole.countries += part.countries

    country, ring = smaller, state.next_country
    for _ in range(0, part.countries, _STRIDE):
        for _ in range(_STRIDE):
            state.empire_of[country], country = larger, ring[country]
    ring[larger], ring[smaller] = ring[smaller], ring[larger]
    state.next_link[whole.last_link] = state.next_link[smaller]
    whole.last_link = either(part.links, part.last_link, whole.last_link)
    whole.links += part.links
    _take_land_masses(state, whole, part)

    state.nations -= 1
    moved = state.standing[state.nations]
    state.standing[part.slot] = moved
    state.empires[moved].slot = part.slot


@kernel
def _take_land_masses(state: State, whole: Empire, part: Empire) -> None:
    """Join the two rings. Either may be empty."""
    mine, theirs = whole.land_mass, part.land_mass
    whole.land_mass = either(mine == NO_LAND_MASS, theirs, mine)
    first = state.land_masses[whole.land_mass]
    second = state.land_masses[either(theirs == NO_LAND_MASS, mine, theirs)]
    first.next, second.next = second.next, first.next


@in_bulk
def _set_up(state: State, rules: Packed) -> None:
    state.clashes = 0
    state.nations = rules.country_count
    for number in range(rules.country_count):
        copy(state.empires[number], rules.empires[number])
    for number in range(rules.country_count):
        state.standing[number] = state.empire_of[number] = state.next_country[number] = number
        state.passed_in[number] = state.counters[CLASHES_WON][number] = 0
        state.next_link[number] = rules.next_link[number]
    state.empire_of[NO_COUNTRY] = NO_COUNTRY
    for link in range(NO_LINK, rules.links):
        state.next_link[link] = rules.next_link[link]
    for number in range(rules.land_masses):
        mass, start = state.land_masses[number], number * rules.country_count
        mass.next, mass.past_own.place, mass.past_own.entry = number, start, rules.nearest[start]
    if rules.nations < rules.country_count:
        _resume_saved_war(state, rules)


@kernel
def _resume_saved_war(state: State, rules: Packed) -> None:
    for number in range(rules.country_count):
        ruler = rules.countries[number].ruler
        if ruler != number:
            _unite(state, rules, state.empire_of[ruler], state.empire_of[number], ruler)


@kernel
def result(state: State, rules: Packed, outcome: Outcome) -> None:
    outcome.ending = 0
    outcome.length = state.clashes
    outcome.standing[rules.countries[state.empires[state.standing[0]].ruler].entrant] = WON
    for number in range(rules.country_count):
        country = rules.countries[number]
        if country.ruler == number:
            for counter in range(_COUNTERS):
                outcome.counters[counter][country.entrant] = state.counters[counter][number]
