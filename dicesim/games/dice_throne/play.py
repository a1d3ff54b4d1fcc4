"""A game of Dice Throne from the deal to the result: does the tasks, and makes the moves."""

from dicesim.games.dice_throne import (
    cards,
    damage,
    dice,
    effects,
    move_codes,
    moves,
    roll_phase,
    supplies,
    tasks,
    tell,
    tokens,
    turn,
)
from dicesim.games.dice_throne import state as dt
from dicesim.games.dice_throne.move_codes import action_of, subject_of
from dicesim.games.dice_throne.rolls import FACES
from dicesim.games.dice_throne.state import NONE, Op, Packed, State
from dicesim.kit import DREW, STILL_IN, WON, Array, Outcome, Stream, kernel
from dicesim.kit.bits import has, only
from dicesim.kit.custom import Task, push, subroutine, top

_COUNTERS = len(dt.COUNTERS)
# Whatever has been dealt or healed outside a roll phase lands before these.
_SETTLED_BEFORE = (tasks.INCOME, tasks.MAIN_PHASE, tasks.GO_AGAIN, tasks.NEXT_TURN)


@subroutine
def setup(state: State, rules: Packed, seating: Array[int], chance: Stream) -> None:
    turn.seat_heroes(state, rules, len(seating), seating)
    for seat in range(state.seats):
        supplies.draw(state, seat, rules.starting_hand, chance)
    push(state, tasks.NEXT_TURN, 0, 0, 0)
    run_on(state, rules, chance)


@subroutine
def run_on(state: State, rules: Packed, chance: Stream) -> None:
    """Do tasks until one needs a decision, or none is left."""
    while state.depth:
        task = top(state)
        kind = task.kind
        if state.is_unsettled and kind in _SETTLED_BEFORE:
            damage.settle(state, rules)
        elif kind == tasks.WINDOW:
            if task.subject == 0 or (
                task.detail == tasks.ON_DECLARATION and state.phase.is_changed
            ):
                state.depth -= 1
            elif cards.playable(state, rules, task.seat, task.detail):
                return
            else:
                _pass_on(state, task)
        elif kind >= tasks.MAIN_PHASE and (
            kind < tasks.WINDOW or moves.has_choice(state, rules, task)
        ):
            return
        else:
            state.depth -= 1
            _do(state, rules, kind, task.seat, (task.subject, task.detail), chance)


@kernel
def _pass_on(state: State, window: Task) -> None:
    window.subject -= 1
    window.seat = window.seat + 1 if window.seat + 1 < state.seats else 0


@kernel
def _do(
    state: State, rules: Packed, kind: int, seat: int, about: tuple[int, int], chance: Stream
) -> None:
    subject, detail = about
    if kind == tasks.RUN:
        effects.run(state, rules, seat, subject, detail, chance)
    elif kind == tasks.RUN_OFTEN:
        if detail:
            push(state, kind, seat, subject, detail - 1)
            push(
                state,
                tasks.RUN,
                seat,
                subject + 1,
                rules.heroes[state.players[seat].hero].ops[subject].end,
            )
    elif kind == tasks.PUT_AWAY:
        state.players[seat].discards |= only(subject)
    elif kind == tasks.CLOSE_DICE:
        state.open = subject
    elif kind == tasks.NEXT_TURN:
        turn.begin(state, rules, chance)
    elif kind == tasks.INCOME:
        turn.income(state, rules, chance)
    elif kind == tasks.END_TURN:
        turn.end(state, rules)
    elif kind == tasks.BEGIN_PHASE:
        roll_phase.begin(state, rules, subject)
    elif kind == tasks.FIRST_ATTEMPT:
        roll_phase.first_attempt(state, rules, subject, chance)
    elif kind == tasks.CHECK_DECLARATION:
        roll_phase.check_declaration(state, rules)
    elif kind == tasks.ACTIVATE:
        roll_phase.activate(state, rules)
    elif kind == tasks.AIM:
        roll_phase.aim(state, rules, chance)
    elif kind == tasks.READ_TARGET_DIE:
        roll_phase.read_target_die(state, rules, chance)
    elif kind == tasks.LAND:
        roll_phase.land(state, rules, chance)
    elif kind == tasks.END_PHASE:
        roll_phase.end(state, rules)
    elif kind == tasks.GO_AGAIN:
        roll_phase.go_again(state)


@subroutine
def apply(state: State, rules: Packed, move: int, chance: Stream) -> None:
    task, action, subject = top(state), action_of(move), subject_of(move)
    kind, seat = task.kind, task.seat
    tell.move(state, rules, task, move)
    if action == move_codes.PLAY:  # The decision then comes up again.
        if kind == tasks.WINDOW and task.detail < tasks.AT_COMMIT and not rules.single_response:
            task.subject = state.seats
        cards.play(state, rules, seat, subject)
    elif action == move_codes.SELL:
        supplies.discard(state.players[seat], subject)
        supplies.gain_cp(rules, state.players[seat], 1)
    elif action == move_codes.ROLL_AGAIN:
        state.phase.attempts -= 1
        dice.roll_again(state, dt.OFFENCE, subject, chance)
    elif kind == tasks.WINDOW:
        _pass_on(state, task)
    else:
        state.depth -= 1
        if kind == tasks.OFFEND:
            roll_phase.declare(state, rules, subject if action == move_codes.DECLARE else NONE)
        elif kind == tasks.PAY_KNOCKDOWN:
            roll_phase.get_up(state, rules, task.subject, move != move_codes.PASS)
        elif action == move_codes.DECLARE:
            roll_phase.defend(state, rules, seat, subject, chance)
        elif action == move_codes.ANSWER:
            _answer(state, rules, task, subject, chance)
    run_on(state, rules, chance)


@subroutine
def _answer(state: State, rules: Packed, task: Task, answer: int, chance: Stream) -> None:
    kind, seat, subject, detail = task.kind, task.seat, task.subject, task.detail
    me = state.players[seat]
    ops = rules.heroes[me.hero].ops
    if kind == tasks.PICK_TARGET:
        roll_phase.take_aim(state, rules, answer, chance)
    elif kind == tasks.PICK_PLAYER:
        effects.pick(me, ops[subject], answer)
    elif kind == tasks.CHOOSE:
        option = subject + 1
        for _ in range(answer):
            option = ops[option].end
        push(state, tasks.RUN, seat, option + 1, ops[option].end)
    elif kind == tasks.SPEND:
        if ops[subject].subject == tokens.CP:
            me.cp -= answer
        else:
            supplies.take(me, ops[subject].subject, answer)
        push(state, tasks.RUN_OFTEN, seat, subject, answer)
    elif kind == tasks.PICK_TOKEN:
        _take_token(
            state,
            seat,
            ops[subject],
            answer // move_codes.TOKENS_OF_A_SEAT,
            answer % move_codes.TOKENS_OF_A_SEAT,
        )
    elif kind == tasks.PICK_RECEIVER:
        supplies.give(state, rules, answer, detail, 1)
    elif kind == tasks.ROLL_SOME_AGAIN:
        dice.roll_again(state, dt.DEFENCE, answer, chance)
    else:
        push(state, kind, seat, subject, detail - 1)
        if kind == tasks.SET_DIE:
            dice.set_die(state, answer // FACES, answer % FACES)
        else:
            is_own = ops[subject].code == dt.ROLL
            if is_own and ops[subject].token != tokens.NO_TOKEN:
                supplies.take(me, ops[subject].token, 1)
            dice.roll_again(state, dt.SIDE_ROLL if is_own else state.open, only(answer), chance)


@kernel
def _take_token(state: State, seat: int, op: Op, holder: int, token: int) -> None:
    them = state.players[holder]
    if op.code == dt.REMOVE and op.subject == dt.ALL_OF_ONE:
        for kind in range(tokens.COUNT):
            if has(tokens.MOVABLE, kind):
                supplies.take(them, kind, tokens.MAX_LIMIT)
    else:
        supplies.take(them, token, 1)
    if op.code == dt.TRANSFER:
        push(state, tasks.PICK_RECEIVER, seat, holder, token)


@subroutine
def result(state: State, rules: Packed, outcome: Outcome) -> None:
    left, standing, outcome.ending = state.alive, WON, dt.LAST_STANDING
    if not state.alive:
        left, standing, outcome.ending = state.last_alive, DREW, dt.ALL_FELL
    elif not damage.is_over(state):
        standing, outcome.ending = STILL_IN, dt.TURN_LIMIT
    for seat in range(state.seats):
        me = state.players[seat]
        outcome.side[seat] = me.side
        if has(left, seat):
            outcome.standing[seat] = standing
        for counter in range(_COUNTERS):
            outcome.counters[counter][seat] = me.counters[counter]
        outcome.counters[dt.CP_UNSPENT][seat] = me.cp
        outcome.counters[dt.HEALTH_LEFT][seat] = max(0, state.health[me.side])
        for token in range(tokens.COUNT):
            outcome.uses[dt.FIRST_TOKEN_FEATURE + token][seat] = me.given[token]
