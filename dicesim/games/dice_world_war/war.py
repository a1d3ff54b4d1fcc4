"""A whole war: nations pick rivals, clash and swallow each other until one is left."""

from dicesim.games.dice_world_war import tell
from dicesim.games.dice_world_war.clash import ATTACKER, fight, muster, weigh
from dicesim.games.dice_world_war.state import (
    CLASHES_SURVIVED,
    CLASHES_WON,
    COUNTERS,
    COUNTRY_SPAN,
    END_OF_LIST,
    NO_LAND_MASS,
    PEAK_SIZE,
    Empire,
    Packed,
    State,
)
from dicesim.kit import WON, Array, Outcome, Stream, below, copy, kernel
from dicesim.kit.bits import rekey

_COUNTERS = len(COUNTERS)
_FARTHER_THAN_ANY = 1 << 62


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
    count = 0
    state.passed_in[attacker] = state.clashes
    kept, link = attacker, state.next_link[attacker]
    while link != END_OF_LIST:
        rival = state.empire_of[rules.across[link]]
        is_new = state.passed_in[rival] != state.clashes
        if not rules.by_borders:
            state.passed_in[rival] = state.clashes
        state.rivals[count] = rival
        count += is_new
        state.next_link[kept] = link
        kept = _link_if(is_new, link, kept)
        link = state.next_link[link]
    state.next_link[kept] = END_OF_LIST
    state.empires[attacker].last_link = kept
    return count


@kernel
def _link_if(is_new: bool, link: int, otherwise: int) -> int:
    """With no branch, since the processor cannot guess which borders lead to a new rival."""
    return otherwise + (link - otherwise) * is_new


@kernel
def _nation_by_distance(state: State, rules: Packed, attacker: int, rank: int) -> int:
    """The nearest other nation at rank 0, the next at rank 1, and so on.

    The attacker has no land border, so it holds whole land masses.
    """
    found = attacker
    for search in range(rank + 1):
        state.passed_in[found] = state.clashes
        best = _FARTHER_THAN_ANY
        number = state.empires[attacker].first_land_mass
        while number != NO_LAND_MASS:
            mass = state.land_masses[number]
            passed = mass.passed if search else mass.own
            entry = rules.nearest[number * rules.country_count + passed]
            while entry < best and _is_passed(state, entry % COUNTRY_SPAN):
                passed += 1
                entry = rules.nearest[number * rules.country_count + passed]
            mass.passed = passed
            mass.own = mass.own if search else passed
            best = min(best, entry)
            number = mass.next
        found = state.empire_of[best % COUNTRY_SPAN]
    return found


@kernel
def _is_passed(state: State, country: int) -> bool:
    return state.passed_in[state.empire_of[country]] == state.clashes


@kernel
def _unite(state: State, rules: Packed, first: int, second: int, ruler: int) -> None:
    """Make one empire of two, under this ruler."""
    larger = first if state.empires[first].countries >= state.empires[second].countries else second
    smaller = first + second - larger
    whole, part = state.empires[larger], state.empires[smaller]
    whole.ruler = ruler
    muster(whole.might, rules.clash, whole.might.population + part.might.population)
    whole.countries += part.countries

    country = smaller
    while country != END_OF_LIST:
        state.empire_of[country] = larger
        country = state.next_country[country]
    state.next_country[whole.last_country] = smaller
    whole.last_country = part.last_country
    # The smaller's blank link comes along. It leads to its own country, and so adds no rival.
    state.next_link[whole.last_link] = smaller
    whole.last_link = part.last_link
    _take_land_masses(state, whole, part)

    state.nations -= 1
    moved = state.standing[state.nations]
    state.standing[part.slot] = moved
    state.empires[moved].slot = part.slot


@kernel
def _take_land_masses(state: State, whole: Empire, part: Empire) -> None:
    """Put the part's list before the whole's. Either may be empty."""
    state.land_masses[part.last_land_mass].next = whole.first_land_mass
    mine, theirs = whole.first_land_mass, part.first_land_mass
    whole.last_land_mass = part.last_land_mass if mine == NO_LAND_MASS else whole.last_land_mass
    whole.first_land_mass = mine if theirs == NO_LAND_MASS else theirs


@kernel
def _set_up(state: State, rules: Packed) -> None:
    state.clashes = 0
    state.nations = rules.country_count
    for number in range(rules.country_count):
        copy(state.empires[number], rules.empires[number])
    for number in range(rules.country_count):
        state.standing[number] = state.empire_of[number] = number
        state.next_country[number] = END_OF_LIST
        state.passed_in[number] = state.counters[CLASHES_WON][number] = 0
    for link in range(rules.links):
        state.next_link[link] = rules.next_link[link]
    for number in range(rules.land_masses):
        state.land_masses[number].next = NO_LAND_MASS
        state.land_masses[number].own = 0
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
