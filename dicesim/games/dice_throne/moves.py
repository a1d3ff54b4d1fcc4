"""What a player of Dice Throne may do at each decision."""

from dicesim.games.dice_throne import (
    cards,
    damage,
    dice,
    effects,
    roll_phase,
    supplies,
    tasks,
    tokens,
)
from dicesim.games.dice_throne import state as dt
from dicesim.games.dice_throne.move_codes import (
    ANSWER,
    DECLARE,
    PASS,
    PLAY,
    ROLL_AGAIN,
    SELL,
    TOKENS_OF_A_SEAT,
    action_of,
    move_of,
    subject_of,
)
from dicesim.games.dice_throne.rolls import FACES
from dicesim.games.dice_throne.state import Dice, Op, Packed, State
from dicesim.kit import NO_FEATURE, Moves, kernel
from dicesim.kit.bits import has, lowest, offer_each, only, size
from dicesim.kit.custom import Task, subroutine, top


@kernel
def feature_of(state: State, rules: Packed, move: int) -> int:
    if action_of(move) not in (DECLARE, PLAY):
        return NO_FEATURE
    hero = rules.heroes[state.players[top(state).seat].hero]
    if action_of(move) == DECLARE:
        return hero.variants[subject_of(move)].ability
    if has(hero.deck, subject_of(move)):
        return dt.FIRST_CARD_FEATURE + subject_of(move)
    return hero.cards[subject_of(move)].ability  # Spending a token is none.


@subroutine
def legal(state: State, rules: Packed, moves: Moves) -> None:
    task = top(state)
    kind, seat, me = task.kind, task.seat, state.players[task.seat]
    if kind in (tasks.WINDOW, tasks.MAIN_PHASE, tasks.OFFEND):
        window = task.detail if kind == tasks.WINDOW else tasks.ANYTHING
        window = tasks.OWN_MAIN_PHASE if kind == tasks.MAIN_PHASE else window
        offer_each(moves, PASS, 1)
        offer_each(moves, move_of(PLAY, 0), cards.playable(state, rules, seat, window))
        if kind == tasks.MAIN_PHASE:
            offer_each(moves, move_of(SELL, 0), me.hand)
        elif kind == tasks.OFFEND:
            roll = dice.number_of(rules, state.dice[dt.OFFENCE])
            offer_each(moves, move_of(DECLARE, 0), rules.heroes[me.hero].met[roll] & me.variants)
            offer_each(
                moves, move_of(ROLL_AGAIN, 0), rules.rerolls[roll] if state.phase.attempts else 0
            )
    elif kind == tasks.DISCARD:
        offer_each(moves, move_of(SELL, 0), me.hand)
    elif kind == tasks.DEFEND:
        offer_each(moves, PASS, 1)
        offer_each(moves, move_of(DECLARE, 0), roll_phase.defences(state, rules, seat))
    elif kind == tasks.PICK_TOKEN:
        op = tasks.op_of(state, rules, task)
        offer_each(
            moves, PASS, int(op.code == dt.REMOVE and op.subject in (dt.ONE_OWN, dt.ONE_INFLICTED))
        )
        for holder in range(state.seats):
            offer_each(
                moves,
                move_of(ANSWER, holder * TOKENS_OF_A_SEAT),
                _tokens_of(state, op, seat, holder),
            )
    else:
        offer_each(moves, PASS, int(_is_optional(state, rules, task)))
        offer_each(moves, move_of(ANSWER, 0), answers(state, rules, task))


@subroutine
def has_choice(state: State, rules: Packed, task: Task) -> bool:
    """Of the decisions that are passed over without one."""
    kind, seat = task.kind, task.seat
    if kind == tasks.DISCARD:
        return size(state.players[seat].hand) > rules.hand_limit
    if kind == tasks.DEFEND:
        return roll_phase.defences(state, rules, seat) != 0
    if kind == tasks.PICK_TOKEN:
        found = 0
        for holder in range(state.seats):
            found |= _tokens_of(state, tasks.op_of(state, rules, task), seat, holder)
        return found != 0
    fewest = 2 if kind in (tasks.PICK_PLAYER, tasks.SPEND) else 1  # Their first needs no move.
    return size(answers(state, rules, task)) >= fewest


@kernel
def _is_optional(state: State, rules: Packed, task: Task) -> bool:
    """A card that changes two dice may stop at one."""
    if task.kind in (tasks.SET_DIE, tasks.REROLL_DIE):
        op = tasks.op_of(state, rules, task)
        return op.code == dt.ROLL or task.detail < op.constant
    return task.kind in (tasks.PAY_KNOCKDOWN, tasks.ROLL_SOME_AGAIN)


@subroutine
def answers(state: State, rules: Packed, task: Task) -> int:
    """As a set. The first is the most passive."""
    kind, me = task.kind, state.players[task.seat]
    if kind == tasks.PAY_KNOCKDOWN:
        return 1
    if kind == tasks.PICK_TARGET:
        return damage.opponents(state, state.active)
    if kind == tasks.PICK_RECEIVER:
        return state.alive & ~only(task.subject)
    if kind == tasks.ROLL_SOME_AGAIN:
        return only(only(state.dice[dt.DEFENCE].count)) - 2
    op = tasks.op_of(state, rules, task)
    if kind == tasks.CHOOSE:
        return only(op.subject) - 1
    if kind == tasks.PICK_PLAYER:
        return effects.candidates(state, task.seat, op)
    if kind == tasks.SPEND:
        return (
            only(min(op.constant, me.cp if op.subject == tokens.CP else me.tokens[op.subject]) + 1)
            - 1
        )
    if op.code == dt.ROLL:
        can_pay = op.token == tokens.NO_TOKEN or has(me.held, op.token)
        return _each_face_once(state.dice[dt.SIDE_ROLL]) if task.detail and can_pay else 0
    if not task.detail or state.open == dt.NONE:
        return 0
    open_dice = state.dice[state.open]
    return (
        _each_face_once(open_dice) if kind == tasks.REROLL_DIE else settings(open_dice, op.subject)
    )


@kernel
def _each_face_once(rolled: Dice) -> int:
    chosen = shown = 0
    for die in range(rolled.count):
        chosen |= 0 if has(shown, rolled.faces[die]) else only(die)
        shown |= only(rolled.faces[die])
    return chosen


@subroutine
def settings(rolled: Dice, how: int) -> int:
    """The set of the changes to one die, each as the die times 6 plus its new face."""
    changes, shown, distinct = 0, 0, _each_face_once(rolled)
    for die in range(rolled.count):
        shown |= only(rolled.faces[die])
    for die in range(rolled.count):
        own = only(rolled.faces[die])
        if has(distinct, die):
            changes |= (_faces_within_reach(how, own, shown) & ~own) << FACES * die
    return changes


@kernel
def _faces_within_reach(how: int, own: int, shown: int) -> int:
    """Each is a set of faces: the die's own, those on all the dice, and those it may be set to."""
    every_face = only(FACES) - 1
    if how == dt.TO_COPY:
        return shown
    if how == dt.TO_STEP:
        return (own << 1 | own >> 1) & every_face
    return only(FACES - 1) if how == dt.TO_SIX else every_face


@kernel
def _tokens_of(state: State, op: Op, seat: int, holder: int) -> int:
    """The set of a holder's that an op may take. To take them all, any one stands for them."""
    held = supplies.movable_tokens(state.players[holder]) if has(state.alive, holder) else 0
    if op.code == dt.TRANSFER or op.subject == dt.ONE_OF_ANYONE:
        return held
    if op.subject == dt.ALL_OF_ONE:
        return only(lowest(held)) if held else 0
    if holder != seat:
        return 0
    if op.subject == dt.ONE_INFLICTED:
        return held & state.phase.inflicted if seat == state.phase.target else 0
    return held
