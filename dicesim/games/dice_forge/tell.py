"""The story of a game of Dice Forge, in words."""

from collections.abc import Iterable

from dicesim.games.dice_forge import moves, tasks
from dicesim.games.dice_forge.rules import SIDES
from dicesim.games.dice_forge.state import (
    BOTH_DICE,
    FROM_CARDS,
    GOLD,
    POINTS,
    RESOURCES,
    TRITON,
    Packed,
    Player,
    Roll,
    State,
    face_of,
)
from dicesim.kit import Outcome
from dicesim.kit.bits import has, members_of
from dicesim.kit.custom import Narrator, Task, event, top

LETTERS = "GSMP"
_DICE = ("light", "dark")


def amounts(values: Iterable[int]) -> str:
    return (
        " ".join(f"{n}{letter}" for n, letter in zip(values, LETTERS, strict=False) if n)
        or "nothing"
    )


def _face(log: Narrator, side: int) -> str:
    return str(list(log.lineup.details.faces)[face_of(side)])


def _feat(log: Narrator, number: int) -> str:
    return str(list(log.lineup.details.feats)[number])


class Chronicle(Narrator):
    def name_of(self, state: State, rules: Packed, move: int) -> str:
        task, action, subject = top(state), moves.action_of(move), moves.subject_of(move)
        if action in (moves.BUY, moves.TAKE):
            return f"{'buy' if action == moves.BUY else 'take'} {_face(self, subject)}"
        if action in (moves.PERFORM, moves.USE):
            return f"{'perform' if action == moves.PERFORM else 'use'} {_feat(self, subject)}"
        if action == moves.PASS:
            return "pass"
        if task.kind == tasks.FORGE:
            return f"forge on the {_DICE[subject // SIDES]} die"
        if task.kind in (tasks.PICK, tasks.PICK_GIFT):
            return f"choose {RESOURCES[subject]}"
        if task.kind == tasks.SPLIT_GOLD:
            return "hammer gold" if subject else "keep the gold"
        return "take a second action" if task.kind == tasks.EXTRA else "answer"


def _one(resource: int, amount: int) -> str:
    return f"{amount}{LETTERS[resource]}"


@event
def lay_out(log: Narrator, state: State, rules: Packed) -> None:
    log.say("layout", f"Seats: {', '.join(log.names)}")
    feats = ", ".join(_feat(log, number) for number in members_of(state.on_islands))
    log.say("layout", f"Stacks of {rules.stack_size}: {feats}")
    on_sale = members_of(state.in_temple & rules.faces_up_to[len(rules.faces_up_to) - 1])
    faces = ", ".join(f"{state.faces_left[face]} of {_face(log, face)}" for face in on_sale)
    log.say("layout", f"The Sanctuary has {faces}")


@event
def begin_turn(log: Narrator, state: State) -> None:
    log.say("turn", f"Round {state.this_round + 1}, {log.names[state.active]} to play")
    for seat in range(state.seats):
        me = state.players[seat]
        held = " ".join(_one(resource, me.goods[resource]) for resource in range(POINTS))
        score = me.goods[POINTS] + me.counters[FROM_CARDS]
        log.say(
            "holding",
            f"{log.names[seat]} holds {held}, and has {score} points",
            seat=seat + 1,
            score=score,
        )


@event
def roll(log: Narrator, state: State, seat: int, which: int) -> None:
    dice = [die for die in range(2) if which in (die, BOTH_DICE)]
    faces = " and ".join(_face(log, state.showing[2 * seat + die]) for die in dice)
    log.say("roll", f"{log.names[seat]} rolls {faces}", seat=seat + 1)


@event
def collect(log: Narrator, roll: Roll, me: Player) -> None:
    total = [a + b for a, b in zip(*roll.yields, strict=True)]
    text = f"collects {amounts(total)}"
    if roll.is_loss:
        text = f"owes {amounts(total)}, and loses {amounts(map(min, total, me.goods))}"
    log.say("collect", f"{log.names[roll.seat]} {text}", seat=roll.seat + 1)


@event
def match_shield(log: Narrator, roll: Roll, die: int) -> None:
    log.say("shield", f"{log.names[roll.seat]}'s {_face(log, roll.sides[die])} is matched")


@event
def final_scores(log: Narrator, outcome: Outcome) -> None:
    for seat in range(outcome.seats):
        score = outcome.score[seat]
        log.say("score", f"{log.names[seat]} ends with {score} points", seat=seat + 1, score=score)


@event
def gift(log: Narrator, seat: int, resource: int, amount: int) -> None:
    if amount:
        log.say("gain", f"{log.names[seat]} gains {_one(resource, amount)}", seat=seat + 1)


@event
def overflow(log: Narrator, seat: int, resource: int, amount: int) -> None:
    if amount:
        log.say(
            "cap", f"{log.names[seat]} loses {_one(resource, amount)} to the cap", seat=seat + 1
        )


@event
def hammer(log: Narrator, rules: Packed, seat: int, me: Player, gold: int, points: int) -> None:
    if gold:
        text = f"{log.names[seat]} hammers {gold}G, {me.hammered} in all"
        if points:
            text += f", and scores {points}P"
        log.say("hammer", text, seat=seat + 1)


@event
def oust(log: Narrator, state: State, seat: int, rival: int) -> None:
    log.say("oust", f"{log.names[seat]} ousts {log.names[rival]}", seat=seat + 1)
    for holder in (seat, rival):
        gift(holder, POINTS, state.players[holder].bear_points)


@event
def move(log: Narrator, state: State, rules: Packed, task: Task, made: int) -> None:
    action, subject = moves.action_of(made), moves.subject_of(made)
    if action == moves.ANSWER:
        text = _answer(log, state, rules, task, subject)
    elif action == moves.BUY:
        discount, how = (task.subject, " by ship") if task.kind == tasks.SAIL else (0, "")
        cost = max(0, rules.faces[subject].cost - discount)
        text = f"buys {_face(log, subject)} for {cost}G{how}"
    elif action == moves.PERFORM:
        feat = rules.feats[subject]
        text = f"performs {_feat(log, subject)} for {amounts((0, feat.sun, feat.moon))}"
        if feat.points:
            text += f", a card of {feat.points}P"
    elif action == moves.USE:
        feat = rules.feats[subject]
        if feat.effect == TRITON:
            text = f"spends a {_feat(log, subject)} token"
        elif feat.pays_gold:
            text = f"fires {_feat(log, subject)} for {_one(GOLD, feat.pays_gold)}"
        else:
            text = f"fires {_feat(log, subject)}"
    else:
        text = "passes" if made == moves.PASS and task.kind == tasks.ACT else ""
    if text:
        log.say("move", f"{log.names[task.seat]} {text}", seat=task.seat + 1)


def _answer(log: Narrator, state: State, rules: Packed, task: Task, answer: int) -> str:
    """Empty where another line tells it."""

    def at(place: int) -> str:
        return f"{log.names[place // 2]}'s {_face(log, moves.in_the_mirror(state, rules, place))}"

    match task.kind:
        case tasks.FORGE:
            old = _face(log, state.players[task.seat].sides[answer // SIDES][answer % SIDES])
            return (
                f"forges {_face(log, task.subject)} over {old} on the {_DICE[answer // SIDES]} die"
            )
        case tasks.PICK_GIFT:
            gain = _one(answer, rules.feats[task.subject].gives[answer])
            return f"takes {gain} from {_feat(log, task.subject)}"
        case tasks.COPY:
            return f"mirrors {at(answer)}"
        case tasks.CONVERT:
            given = state.roll.yields[task.subject]
            units = (answer if rules.convert_per_unit else answer * given[k] for k in range(POINTS))
            taken = amounts(n if has(task.detail, k) else 0 for k, n in enumerate(units))
            return f"converts {taken} into points" if answer else ""
        case tasks.PICK:
            side = state.roll.sides[task.subject]
            gain = _one(answer, rules.faces[face_of(side)].gives[answer] * task.detail)
            return f"chooses {gain} of {_face(log, side)}"
        case tasks.PICK_DIE:
            return f"picks the {_DICE[answer]} die"
        case tasks.PICK_PAIR:
            return f"borrows {at(answer // 8)} and {at(answer % 8)}"
        case tasks.PICK_RIVAL:
            return f"sets the boar on {log.names[answer]}"
        case tasks.REPEAT:
            return "spends a Cerberus token" if answer else ""
        case tasks.EXTRA:
            return f"pays {rules.extra_action_sun}S for a second action"
    return ""
