"""Moving and fighting: where a unit can go, and what happens when it gets there."""

from dicesim.games.empire_of_dice import state as ed
from dicesim.games.empire_of_dice import tell
from dicesim.games.empire_of_dice.exchange import exchange
from dicesim.games.empire_of_dice.state import NONE, Packed, State, Unit, holds, include, is_foe
from dicesim.games.empire_of_dice.supply import resupply
from dicesim.kit import Stream, clear, copy, kernel, put
from dicesim.kit.custom import subroutine


@kernel
def unit_at(state: State, tile: int, is_worker: int) -> Unit:
    return state.tiles[tile].worker if is_worker else state.tiles[tile].fighter


@kernel
def picked(state: State) -> Unit:
    return unit_at(state, state.march.tile, state.march.is_worker)


@kernel
def pick(state: State, rules: Packed, tile: int, is_worker: int) -> None:
    state.phase, state.march.tile, state.march.is_worker = ed.ORDERING, tile, is_worker != 0
    state.march.steps_left = rules.kinds[picked(state).kind].steps
    picked(state).is_done = True
    survey(state, rules)


@subroutine
def survey(state: State, rules: Packed) -> None:
    """The tiles that the picked unit can step onto and pay for, each by its shortest way."""
    march = state.march
    for tile in march.within_reach:
        march.steps_to[tile] = 0
    clear(march.within_reach)
    here, steps, done = march.tile, 0, 0
    while steps < march.steps_left:
        if steps == 0 or holds(state.easy, rules, here):
            for tile in rules.places[here].beside:
                if _is_newly_reached(state, rules, steps, tile):
                    march.steps_to[tile], march.came_from[tile] = steps + 1, here
                    put(march.within_reach, tile)
        if done == len(march.within_reach):
            return
        here, done = march.within_reach[done], done + 1
        steps = march.steps_to[here]


@kernel
def _is_newly_reached(state: State, rules: Packed, steps_before: int, tile: int) -> bool:
    """Whether the picked unit can take this step, and has no shorter way to the tile."""
    is_open = _may_enter(state, rules, tile) & can_step(state, rules, steps_before, tile)
    return is_open & (state.march.steps_to[tile] == 0)


@kernel
def _may_enter(state: State, rules: Packed, tile: int) -> bool:
    """A melee unit enters any seen tile that no rival guards and no truce bars.

    Other units keep to their own flags.
    """
    seat, there = state.active, state.tiles[tile]
    if rules.kinds[picked(state).kind].role != ed.MELEE:
        return there.flag == seat
    is_guarded = (there.fighter.strength > 0) & (there.fighter.owner != seat)
    is_under_truce = ed.has_rivals_flag(there, seat) & (not is_foe(state, seat, there.flag))
    return holds(state.players[seat].seen, rules, tile) & (not is_guarded) & (not is_under_truce)


@kernel
def fare(state: State, rules: Packed, steps_before: int, tile: int) -> int:
    """For a move whose last step is onto this tile. Only that step can be a rough one."""
    paid = steps_before + (1 if holds(state.easy, rules, tile) else 2)
    return paid * rules.kinds[picked(state).kind].step_cost


@kernel
def can_step(state: State, rules: Packed, steps_before: int, tile: int) -> bool:
    held = state.players[state.active].goods[rules.kinds[picked(state).kind].fuel]
    is_paid = fare(state, rules, steps_before, tile) <= held
    return is_paid & (steps_before < state.march.steps_left)


@kernel
def can_stop(state: State, tile: int) -> bool:
    """A unit comes back to its own tile only to plant a flag there."""
    if tile == state.march.tile:
        return state.tiles[tile].flag != state.active
    return unit_at(state, tile, state.march.is_worker).strength == 0


@kernel
def steps_before_attack(state: State, start: int) -> int:
    return 0 if start == state.march.tile else state.march.steps_to[start]


@subroutine
def go(state: State, rules: Packed, tile: int) -> None:
    steps = state.march.steps_to[tile]
    _walk(state, rules, tile, steps, fare(state, rules, steps - 1, tile))
    was_a_rivals = ed.has_rivals_flag(state.tiles[tile], state.active)
    if rules.kinds[picked(state).kind].role == ed.MELEE:
        plant(state, rules, state.active, tile)
    if was_a_rivals or rules.pioneer:  # Nothing else opens a line of supply.
        resupply(state, rules)


@subroutine
def _walk(state: State, rules: Packed, to: int, steps: int, cost: int) -> None:
    unit, passed = picked(state), to
    state.players[state.active].goods[rules.kinds[unit.kind].fuel] -= cost
    unit.has_acted = True
    for _ in range(steps):
        reveal(state, rules, state.active, passed)
        passed = state.march.came_from[passed]
    if to != state.march.tile:
        copy(unit_at(state, to, state.march.is_worker), unit)
        clear(unit)
        state.march.tile = to
        list_manned(state, rules)


@subroutine
def list_manned(state: State, rules: Packed) -> None:
    """After a unit has come to a tile."""
    clear(state.manned)
    for tile in range(len(rules.places)):
        if _has_a_unit(state.tiles[tile]):
            put(state.manned, tile)


@kernel
def _has_a_unit(tile: ed.Tile) -> bool:
    return (tile.fighter.strength | tile.worker.strength) != 0


@subroutine
def attack(state: State, rules: Packed, start: int, target: int, chance: Stream) -> None:
    steps = steps_before_attack(state, start)
    _walk(state, rules, start, steps, fare(state, rules, steps, target))
    kind = rules.kinds[picked(state).kind]
    _fight(state, rules, target, chance)
    state.phase = ed.MARCHING
    if picked(state).strength:
        if not state.tiles[target].fighter.strength:
            _walk(state, rules, target, 1, 0)
        plant(state, rules, state.active, state.march.tile)
        if kind.moves_on and holds(state.easy, rules, target):
            state.phase, state.march.steps_left = ed.ORDERING, state.march.steps_left - steps - 1
            survey(state, rules)
    resupply(state, rules)


@kernel
def fire(state: State, rules: Packed, target: int, chance: Stream) -> None:
    picked(state).has_acted = True
    _fight(state, rules, target, chance)


@kernel
def shell(state: State, target: int) -> None:
    picked(state).has_acted = state.tiles[target].is_shelled = True


@subroutine
def _fight(state: State, rules: Packed, target: int, chance: Stream) -> None:
    mine, theirs = picked(state), state.tiles[target].fighter
    kinds = rules.kinds[mine.kind], rules.kinds[theirs.kind]
    left = exchange(chance, kinds[0], mine.strength, kinds[1], theirs.strength)
    _wear_down(state, mine, left[0])
    _wear_down(state, theirs, left[1])


@kernel
def _wear_down(state: State, unit: Unit, left: int) -> None:
    owner = state.players[unit.owner]
    tell.losses(unit, left)
    owner.counters[ed.DIVISIONS_LOST] += unit.strength - left
    unit.strength = left
    if not left:
        owner.owned[unit.kind] -= 1
        owner.counters[ed.UNITS_LOST] += 1


@subroutine
def plant(state: State, rules: Packed, seat: int, tile: int) -> None:
    there, me = state.tiles[tile], state.players[seat]
    if there.flag == seat:
        return
    tell.flag(seat, tile, there.flag)
    if there.flag != NONE:
        rival = state.players[there.flag]
        rival.flag_count -= 1
        ed.exclude(rival.flagged, rules, tile)
        if tile == rival.capital:
            rival.fell_in = state.this_round
    there.flag, me.flag_count = seat, me.flag_count + 1
    include(me.flagged, rules, tile)
    include(state.flagged, rules, tile)
    if there.worker.strength:
        _kidnap(state, rules, seat, there.worker)


@kernel
def _kidnap(state: State, rules: Packed, seat: int, worker: Unit) -> None:
    me, rival = state.players[seat], state.players[worker.owner]
    rival.owned[worker.kind] -= 1
    rival.counters[ed.WORKERS_LOST] += 1
    tell.kidnap(seat, worker, me.owned[worker.kind] < rules.max_each)
    if me.owned[worker.kind] < rules.max_each:
        me.owned[worker.kind] += 1
        worker.owner, worker.is_done = seat, True
    else:
        clear(worker)


@kernel
def reveal(state: State, rules: Packed, seat: int, tile: int) -> None:
    if rules.pioneer:
        include(state.players[seat].seen, rules, tile)
        for other in rules.places[tile].beside:
            include(state.players[seat].seen, rules, other)
