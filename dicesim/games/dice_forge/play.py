"""A game of Dice Forge from the first turn to the last."""

from dicesim.games.dice_forge import blessing, feats, goods, moves, tasks, tell
from dicesim.games.dice_forge.moves import action_of, subject_of
from dicesim.games.dice_forge.state import EXTRA_ACTIONS, SUN, Packed, State, tie_to
from dicesim.kit import Stream, kernel, next_turn
from dicesim.kit.bits import only
from dicesim.kit.custom import push, subroutine, top


@subroutine
def run_on(state: State, rules: Packed, chance: Stream) -> None:
    """Do tasks until one needs a decision, or none is left."""
    while state.depth:
        task = top(state)
        kind, seat, subject, detail = task.kind, task.seat, task.subject, task.detail
        if kind >= tasks.ACT:
            if kind < tasks.COPY or moves.has_choice(state, rules, task):
                return
            state.depth -= 1
        elif tasks.RESOLVE <= kind <= tasks.TAKE_YIELDS:
            _resolve_on(state, rules)
        else:
            state.depth -= 1
            if kind == tasks.BLESS_ALL:
                blessing.roll_around(state, 0, tasks.RESOLVE, chance)
            elif kind == tasks.BLESS:
                blessing.roll_dice(state, seat, subject, chance)
                push(state, tasks.RESOLVE, seat, subject, detail)
            elif kind == tasks.BLESS_OFTEN:
                feats.bless_once_more(state, seat, subject, detail)
            elif kind == tasks.CLAIM:
                feats.claim(state, rules, seat, subject, chance)
            elif state.turn < rules.turns:
                _begin_turn(state, rules, chance)


@kernel
def _resolve_on(state: State, rules: Packed) -> None:
    """The steps of a roll. Each leaves the next on top, unless a decision comes between."""
    task = top(state)
    if task.kind in (tasks.RESOLVE, tasks.SUFFER):
        state.depth -= 1
        is_loss = task.kind == tasks.SUFFER
        blessing.resolve(state, rules, task.seat, task.subject, task.detail, is_loss)
    if _takes_off(state, tasks.READ_FACES):
        blessing.read_faces(state, rules)
    if _takes_off(state, tasks.WEIGH_SHIELDS):
        blessing.weigh_shields(state, rules)
    if _takes_off(state, tasks.COLLECT):
        blessing.collect(state, rules)
    if _takes_off(state, tasks.TAKE_YIELDS):
        blessing.take_yields(state)


@kernel
def _takes_off(state: State, kind: int) -> bool:
    """If the task on top is of this kind."""
    if top(state).kind != kind:
        return False
    state.depth -= 1
    return True


@kernel
def _begin_turn(state: State, rules: Packed, chance: Stream) -> None:
    seat = state.active = state.turn % state.seats
    state.this_round, state.actions = state.turn // state.seats, 0
    state.turn += 1
    next_turn(chance)
    tell.begin_turn(state)
    feats.ready_reinforcements(state.players[seat], rules)
    for kind in (tasks.NEXT_TURN, tasks.END_TURN, tasks.ACT, tasks.REINFORCE):
        push(state, kind, seat, 0, 0)
    for _ in range(rules.blessings):
        push(state, tasks.BLESS_ALL, seat, 0, 0)


@subroutine
def apply(state: State, rules: Packed, move: int, chance: Stream) -> None:
    task, action = top(state), action_of(move)
    kind, seat, subject, detail = task.kind, task.seat, task.subject, task.detail
    tell.move(state, rules, task, move)
    if action == moves.USE:  # The decision then comes up again.
        feats.use(state, rules, seat, subject_of(move))
    else:
        state.depth -= 1
        if kind == tasks.ACT:
            state.actions += 1
            if state.actions == 1 and move != moves.PASS:
                push(state, tasks.EXTRA, seat, 0, 0)
        if action == moves.BUY:
            _buy(state, rules, kind, seat, subject, subject_of(move))
        elif action == moves.PERFORM:
            feats.perform(state, rules, seat, subject_of(move))
        elif action == moves.TAKE:
            goods.take_face(state, subject_of(move))
            push(state, tasks.FORGE, seat, subject_of(move) + detail, 0)
        elif action == moves.ANSWER:
            _answer(state, rules, kind, seat, (subject, detail), subject_of(move))
    run_on(state, rules, chance)


@kernel
def _buy(state: State, rules: Packed, kind: int, seat: int, subject: int, face: int) -> None:
    if kind != tasks.SAIL:
        push(state, tasks.OFFER_MORE, seat, subject | only(face), 0)
    goods.buy_face(state, rules, seat, face, subject if kind == tasks.SAIL else 0)


@kernel
def _answer(
    state: State, rules: Packed, kind: int, seat: int, about: tuple[int, int], answer: int
) -> None:
    subject, detail = about
    if kind == tasks.FORGE:
        goods.forge(state, seat, subject, answer)
    elif kind == tasks.PICK:
        blessing.pick(state, rules, subject, answer, detail)
    elif kind == tasks.PICK_GIFT:
        goods.gain(state, seat, answer, rules.feats[subject].gives[answer], detail)
    elif kind == tasks.SPLIT_GOLD:
        goods.split_gold(state, rules, seat, subject, answer)
    elif kind == tasks.COPY:
        blessing.copy_face(state, rules, subject, answer)
    elif kind == tasks.CONVERT:
        blessing.convert(state, rules, subject, detail, answer)
    elif kind == tasks.ORDER:
        blessing.put_in_order(state, seat, subject, answer == 1)
    elif kind == tasks.PICK_DIE:
        feats.bless_often(state, rules, seat, subject, answer)
    elif kind == tasks.PICK_PAIR:
        blessing.resolve_borrowed(state, rules, seat, answer // 8, answer % 8)
    elif kind == tasks.PICK_RIVAL:
        push(state, tasks.PICK_FACE, answer, subject, tie_to(seat, subject))
    elif kind == tasks.REPEAT and answer:
        blessing.repeat(state, rules)
    elif kind == tasks.EXTRA:
        state.players[seat].goods[SUN] -= rules.extra_action_sun
        state.players[seat].counters[EXTRA_ACTIONS] += 1
        push(state, tasks.ACT, seat, 0, 0)
