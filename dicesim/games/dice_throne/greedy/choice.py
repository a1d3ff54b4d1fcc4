"""The answer of `greedy` to each kind of decision."""

from dicesim.games.dice_throne import damage, dice, move_codes, tasks, tokens
from dicesim.games.dice_throne import state as dt
from dicesim.games.dice_throne.greedy import (
    defences,
    keeping,
    playing,
    side_rolls,
    stance,
    tampering,
    worth,
)
from dicesim.games.dice_throne.greedy.prospects import Prospects
from dicesim.games.dice_throne.greedy.stance import Stance
from dicesim.games.dice_throne.greedy.tastes import Tastes
from dicesim.games.dice_throne.move_codes import move_of
from dicesim.games.dice_throne.rolls import FIRST_ROLL
from dicesim.games.dice_throne.state import Op, Packed, State
from dicesim.kit import Moves, Stream, kernel
from dicesim.kit.bits import banned_set, has, highest, lowest, size, without_lowest
from dicesim.kit.custom import Task, subroutine, top

_ROOM_FOR_CHI = 2
_USUAL_BLOCK = 2
_BESIDE_THE_ATTACK = 1.0  # the most that one die of a defence is taken to change


@subroutine
def choose(
    state: State, rules: Packed, moves: Moves, luck: Stream, table: Tastes, cache: Prospects
) -> int:
    task, own, offered = top(state), cache.own, moves.offers[1].members
    kind, seat = task.kind, task.seat
    banned = banned_set(moves, seat) if seat == state.active else 0
    if cache.banned != banned:
        cache.banned, cache.position = banned, 0
    if kind == tasks.WINDOW:
        offered = _worth_a_thought(state, rules, task, offered)
        if not offered:
            return move_codes.PASS
    stance.take(state, rules, table, seat, stance.rival_of(state, seat), own)
    if kind == tasks.WINDOW:
        return _respond(state, rules, table, task, offered, cache)
    if kind == tasks.OFFEND:
        return _offend(state, rules, table, offered, cache)
    if kind == tasks.MAIN_PHASE:
        return playing.in_main_phase(state, rules, table, offered, cache)
    if kind == tasks.DISCARD:
        _, card = playing.least_needed(state, rules, table, state.players[seat].hand, cache)
        return move_of(move_codes.SELL, card)
    if kind == tasks.DEFEND:
        return _best_defence(state, rules, table, own, offered)
    if kind == tasks.PICK_TOKEN:
        _, holder, token = worth.best_removal(state, table, own, tasks.op_of(state, rules, task))
        picked = holder * move_codes.TOKENS_OF_A_SEAT + token
        return moves[0] if holder == dt.NONE else move_of(move_codes.ANSWER, picked)
    answer = _answer(state, rules, table, task, offered, cache)
    return moves[0] if answer == dt.NONE else move_of(move_codes.ANSWER, answer)


@kernel
def _offend(state: State, rules: Packed, tastes: Tastes, cards: int, prospects: Prospects) -> int:
    me, attempts = state.players[state.active], state.phase.attempts
    hero, roll = rules.heroes[me.hero], dice.number_of(rules, state.dice[dt.OFFENCE])
    cards &= hero.changes_dice
    if attempts:
        tampering.count_on(state, rules, tastes, cards, prospects)
        keeping.look_ahead_with_aids(state, rules, tastes, attempts - 1, prospects)
        expected, again = keeping.best_reroll(rules, roll, prospects)
        if expected > keeping.as_it_lies(prospects, roll) + 1e-9:
            return move_of(move_codes.ROLL_AGAIN, again)
    if cards:
        keeping.look_ahead(state, rules, tastes, 0, prospects)
        move = tampering.best_card(state, rules, tastes, cards, prospects)
        if move != move_codes.PASS:
            return move
    keeping.price_variants(state, rules, tastes, prospects)
    _, variant = keeping.best_variant(hero.met[roll] & me.variants, prospects)
    return move_codes.PASS if variant == dt.NONE else move_of(move_codes.DECLARE, variant)


@kernel
def _worth_a_thought(state: State, rules: Packed, window: Task, cards: int) -> int:
    me = state.players[window.seat]
    hero = rules.heroes[me.hero]
    if window.detail == tasks.ON_DECLARATION:
        if me.side == state.players[state.active].side:
            return cards & hero.changes_dice
        cards &= hero.changes_dice & ~hero.needs_attempt_at[dt.OFFENCE]
        return 0 if state.phase.variant == dt.NONE else cards
    # Nothing is lost by waiting until the defence has been rolled, but room for the Chi it brings.
    if state.tasks[state.depth - 2].kind == tasks.DEFEND:
        is_full = me.tokens[tokens.CHI] + _ROOM_FOR_CHI > me.limits[tokens.CHI]
        makes_room = is_full and not has(me.held, tokens.EVASIVE)
        return cards & hero.by_token[tokens.CHI] & hero.guards_self if makes_room else 0
    return cards


@kernel
def _respond(
    state: State, rules: Packed, tastes: Tastes, task: Task, cards: int, prospects: Prospects
) -> int:
    own = prospects.own
    if task.detail == tasks.ON_DECLARATION:
        if state.players[own.seat].side != state.players[state.active].side:
            keeping.price_variants(state, rules, tastes, prospects)
            at_stake = prospects.by_variant[state.phase.variant]
            cards = playing.cheaper_than(state, rules, tastes, own, cards, at_stake)
        if not cards:
            return move_codes.PASS
        keeping.look_ahead(state, rules, tastes, state.phase.attempts, prospects)
        return tampering.best_card(state, rules, tastes, cards, prospects)
    if task.detail == tasks.ON_DICE:
        at_stake = _BESIDE_THE_ATTACK + (
            state.phase.attack if state.stage == dt.AIMED else tastes.blow
        )
        cards = playing.cheaper_than(state, rules, tastes, own, cards, at_stake)
        return side_rolls.best_card(state, rules, tastes, cards, prospects)
    if task.detail == tasks.AT_COMMIT:
        defences.expect_the_defence(state, rules, tastes, own)
    return playing.best_play(state, rules, tastes, own, cards)


@kernel
def _best_defence(state: State, rules: Packed, tastes: Tastes, own: Stance, variants: int) -> int:
    hero, best, chosen = rules.heroes[state.players[own.seat].hero], -1e9, lowest(variants)
    rest = variants if size(variants) > 1 else 0
    while rest:
        variant = hero.variants[lowest(rest)]
        merit = worth.of_program(state, rules, tastes, own, variant.start, variant.end)
        if merit > best:
            best, chosen = merit, lowest(rest)
        rest = without_lowest(rest)
    return move_of(move_codes.DECLARE, chosen)


@kernel
def _answer(
    state: State, rules: Packed, tastes: Tastes, task: Task, answers: int, prospects: Prospects
) -> int:
    """NONE for the most passive."""
    kind, seat, own = task.kind, task.seat, prospects.own
    if kind == tasks.PAY_KNOCKDOWN:
        return 0
    if kind == tasks.PICK_TARGET:
        return _best_target(state, seat, answers)
    if kind == tasks.ROLL_SOME_AGAIN:
        side_rolls.weigh(state, rules, tastes, dt.DEFENCE, prospects)
        _, again = side_rolls.best_attempt(state.dice[dt.DEFENCE], prospects)
        return again if again else dt.NONE
    if kind == tasks.PICK_RECEIVER:
        return _best_player(state, seat, answers, has(tokens.NEGATIVE, task.detail))
    op, ops = tasks.op_of(state, rules, task), rules.heroes[state.players[seat].hero].ops
    if kind == tasks.PICK_PLAYER:
        first = ops[task.subject + 1]
        if first.code == dt.PREVENT:
            return worth.most_hurt(state, rules, seat)
        is_hostile = first.code in (dt.TYPELESS, dt.LOSE_CP, dt.STEAL_CP, dt.DISCARD)
        is_hostile |= first.code == dt.GIVE and has(tokens.NEGATIVE, first.subject)
        return _best_player(state, seat, answers, op.subject == dt.OPPONENT or is_hostile)
    if kind == tasks.SPEND:
        return _how_many(state, rules, tastes, task, own, highest(answers))
    if kind == tasks.CHOOSE:
        option, best, chosen = task.subject + 1, -1e9, 0
        for answer in range(op.subject):
            merit = worth.of_program(state, rules, tastes, own, option + 1, ops[option].end)
            if merit > best:
                best, chosen = merit, answer
            option = ops[option].end
        return chosen
    return _change_a_die(state, rules, tastes, task, op, prospects)


@kernel
def _change_a_die(
    state: State, rules: Packed, tastes: Tastes, task: Task, op: Op, prospects: Prospects
) -> int:
    which = dt.SIDE_ROLL if op.code == dt.ROLL else state.open
    if which == dt.OFFENCE:
        attempts = 0 if task.seat == state.active else state.phase.attempts
        keeping.look_ahead(state, rules, tastes, attempts, prospects)
        sign = tampering.stake_in(state, rules, tastes, task.seat, state.active)
        gain, answer = tampering.best_change(state, rules, op, task.detail, sign, prospects)
        roll = dice.number_of(rules, state.dice[dt.OFFENCE])
        gain -= sign * keeping.of_rolls(prospects)[FIRST_ROLL + roll]
    else:
        side_rolls.weigh(state, rules, tastes, which, prospects)
        gain, answer = side_rolls.best_change(state.dice[which], op, prospects)
    if op.code == dt.ROLL:
        is_free = op.token == tokens.NO_TOKEN
        price = 0.0 if is_free else stance.of_token(tastes, prospects.own, op.token)
        return answer if gain > price else dt.NONE
    return answer if gain > 0 or task.detail == op.constant else dt.NONE


@kernel
def _how_many(
    state: State, rules: Packed, tastes: Tastes, task: Task, own: Stance, most: int
) -> int:
    op, me = tasks.op_of(state, rules, task), state.players[task.seat]
    first = rules.heroes[me.hero].ops[task.subject + 1]
    each = float(first.constant)
    if first.code not in (dt.DAMAGE, dt.ADD):
        each = worth.of_program(state, rules, tastes, own, task.subject + 1, op.end)
        each -= worth.of_program(state, rules, tastes, own, 0, 0)
    if op.subject == tokens.CP:
        price = -stance.of_cp(state, rules, tastes, own, -1)
    else:
        price = stance.of_token(tastes, own, op.subject)
    if first.code == dt.GIVE and first.constant and op.end > task.subject + 1:
        most = min(most, (me.limits[first.subject] - me.tokens[first.subject]) // first.constant)
    return most if each > price else 0


@kernel
def _best_player(state: State, seat: int, seats: int, is_hostile: bool) -> int:
    rivals = damage.opponents(state, seat)
    if is_hostile:
        weakest = stance.weakest_opponent(state, seat)
        return (
            weakest if has(seats, weakest) else lowest(seats & rivals if seats & rivals else seats)
        )
    return seat if has(seats, seat) else lowest(seats & ~rivals if seats & ~rivals else seats)


@kernel
def _best_target(state: State, seat: int, seats: int) -> int:
    """One that would fall, or else the healthiest. The defenders offer their best guarded."""
    best, chosen = -1e9, lowest(seats)
    for later in range(1, state.seats):
        other = (state.active + later) % state.seats
        them, health = state.players[other], stance.health_after_upkeep(state, other)
        merit = health + (100.0 if health + _USUAL_BLOCK <= state.phase.attack else 0.0)
        merit += tokens.TARGETED_DAMAGE * them.tokens[tokens.TARGETED] - them.tokens[tokens.EVASIVE]
        merit -= 3 * (them.tokens[tokens.PROTECT] + them.tokens[tokens.RETRIBUTION])
        if has(them.held, tokens.SHADOWS) or stance.is_doomed(state, other):
            merit -= 1_000
        merit *= 1 if seat == state.active else -1
        if has(seats, other) and merit > best:
            best, chosen = merit, other
    return chosen
