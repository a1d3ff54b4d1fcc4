"""The story of a game of Dice Throne, in words."""

from dicesim.games.dice_throne import move_codes, tasks, tokens
from dicesim.games.dice_throne import state as dt
from dicesim.games.dice_throne.heroes.building import Built
from dicesim.games.dice_throne.state import Op, Packed, State
from dicesim.kit.bits import members_of, size
from dicesim.kit.custom import Narrator, Task, event, top

_EFFECTS = {
    dt.ADD: "adds {} to the attack",
    dt.COLLATERAL: "deals {} collateral",
    dt.RECOIL: "risks {} recoil",
    dt.TYPELESS: "is to take {}",
    dt.PREVENT: "prevents {}",
    dt.HEAL: "is to heal {}",
    dt.GAIN_CP: "gains {} CP",
    dt.LOSE_CP: "loses up to {} CP",
    dt.STEAL_CP: "is robbed of up to {} CP",
}
_SWITCHES = {
    dt.MAKE_UNDEFENDABLE: "makes the attack undefendable",
    dt.HALVE: "prevents half",
    dt.AVOID: "avoids all damage",
    dt.REFLECT: "will return half",
    dt.CANCEL: "misses",
    dt.EXTRA_PHASE: "earns another roll phase",
}


_DECISIONS = {
    tasks.MAIN_PHASE: "end the main phase",
    tasks.OFFEND: "declare nothing",
    tasks.PAY_KNOCKDOWN: "stay down",
    tasks.DEFEND: "roll no defence",
}
_ANSWERS = {
    tasks.PAY_KNOCKDOWN: "get up",
    tasks.SET_DIE: "set a die",
    tasks.REROLL_DIE: "reroll a die",
    tasks.ROLL_SOME_AGAIN: "reroll the defence",
}


class Chronicle(Narrator):
    def name_of(self, state: State, rules: Packed, move: int) -> str:
        task, action, subject = top(state), move_codes.action_of(move), move_codes.subject_of(move)
        hero = _hero(self, state, task.seat)
        if action in (move_codes.PLAY, move_codes.SELL):
            return f"{'play' if action == move_codes.PLAY else 'sell'} {hero.cards[subject]}"
        if action == move_codes.DECLARE:
            return f"declare {hero.variants[subject].split()[0]}"
        if action == move_codes.ROLL_AGAIN:
            return f"reroll {size(subject)} of the dice"
        if action == move_codes.PASS:
            return _DECISIONS.get(task.kind, "pass")
        if task.kind == tasks.PICK_TOKEN:
            return f"take {tokens.NAMES[subject % move_codes.TOKENS_OF_A_SEAT]}"
        if task.kind in (tasks.PICK_TARGET, tasks.PICK_PLAYER, tasks.PICK_RECEIVER):
            return f"pick {self.names[subject]}"
        if task.kind == tasks.SPEND:
            return f"spend {subject}"
        return _ANSWERS.get(task.kind, f"take option {subject + 1}")


def _hero(log: Narrator, state: State, seat: int) -> Built:
    hero: Built = log.lineup.details[state.players[seat].hero]
    return hero


def _say(log: Narrator, kind: str, seat: int, text: str) -> None:
    log.say(kind, f"{log.names[seat]} {text}", seat=seat + 1)


@event
def begin_turn(log: Narrator, state: State) -> None:
    for seat in members_of(state.alive):
        me = state.players[seat]
        held = [f"{me.tokens[k]} {tokens.NAMES[k]}" for k in members_of(me.held)]
        has = ", ".join([f"{state.health[me.side]} health", f"{me.cp} CP", *held])
        text = f"{log.names[seat]}{', to play,' if seat == state.active else ''} has {has}"
        log.say("holding", text, seat=seat + 1, health=state.health[me.side])


@event
def draw(log: Narrator, state: State, seat: int, card: int) -> None:
    _say(log, "draw", seat, f"draws {_hero(log, state, seat).cards[card]}")


@event
def discard(log: Narrator, state: State, seat: int, card: int) -> None:
    _say(log, "discard", seat, f"discards {_hero(log, state, seat).cards[card]}")


@event
def dice(log: Narrator, state: State, which: int) -> None:
    rolled = state.dice[which]
    faces = sorted(rolled.faces[die] for die in range(rolled.count))
    shown = ", ".join(
        f"{face + 1} {_hero(log, state, rolled.owner).symbols[face]}" for face in faces
    )
    log.say("dice", f"{log.names[rolled.owner]}'s dice: {shown}", seat=rolled.owner + 1)


@event
def give(log: Narrator, seat: int, token: int, amount: int) -> None:
    if amount:
        _say(log, "token", seat, f"gets {amount} {tokens.NAMES[token]}")


@event
def effect(log: Narrator, seat: int, other: int, op: Op, amount: int) -> None:
    if op.code == dt.DAMAGE:
        _say(
            log, "effect", seat, f"attacks for {amount}{('', ' undefendable', ' pure')[op.subject]}"
        )
    elif op.code == dt.RAISE_LIMIT:
        _say(log, "effect", other, f"may hold {amount} more {tokens.NAMES[op.subject]}")
    elif op.code in _EFFECTS and other != dt.NONE:
        _say(log, "effect", other, _EFFECTS[op.code].format(amount))


@event
def switch(log: Narrator, seat: int, code: int) -> None:
    _say(log, "effect", seat, _SWITCHES[code])


@event
def settle(log: Narrator, seat: int, taken: int, healed: int) -> None:
    parts = [f"{verb} {amount}" for verb, amount in (("takes", taken), ("heals", healed)) if amount]
    if parts:
        _say(log, "settle", seat, " and ".join(parts))


@event
def upkeep(log: Narrator, seat: int, amount: int) -> None:
    _say(log, "upkeep", seat, f"is to take {amount} from Burn and Poison")


@event
def get_up(log: Narrator, seat: int, pays: bool) -> None:
    _say(log, "knockdown", seat, "pays to get up" if pays else "is knocked down, and does not roll")


@event
def aim(log: Narrator, state: State, target: int) -> None:
    if state.seats > 2:
        _say(log, "target", target, "is the target")


@event
def blessing(log: Narrator, seat: int) -> None:
    _say(log, "blessing", seat, "is saved by the Blessing")


@event
def defeat(log: Narrator, seat: int) -> None:
    _say(log, "defeat", seat, "is defeated")


@event
def blind(log: Narrator, seat: int) -> None:
    _say(log, "blind", seat, "rolls against Blind")


@event
def concussed(log: Narrator, seat: int) -> None:
    _say(log, "concussion", seat, "loses the income to Concussion")


@event
def go_again(log: Narrator, seat: int) -> None:
    _say(log, "again", seat, "gets another roll phase")


@event
def move(log: Narrator, state: State, rules: Packed, task: Task, made: int) -> None:
    hero, action, subject = (
        _hero(log, state, task.seat),
        move_codes.action_of(made),
        move_codes.subject_of(made),
    )
    text = "declares nothing" if made == move_codes.PASS and task.kind == tasks.OFFEND else ""
    if action == move_codes.PLAY:
        text = f"{'plays' if subject < hero.deck_size else 'uses'} {hero.cards[subject]}"
    elif action == move_codes.SELL:
        text = f"sells {hero.cards[subject]}"
    elif action == move_codes.DECLARE:
        verb = "defends with" if task.kind == tasks.DEFEND else "declares"
        text = f"{verb} {hero.variants[subject]}"
    elif action == move_codes.ROLL_AGAIN:
        again = (state.dice[dt.OFFENCE].faces[die] + 1 for die in members_of(subject))
        text = f"rerolls {' '.join(map(str, again))}"
    elif action == move_codes.ANSWER and task.kind == tasks.PICK_TOKEN:
        holder, token = divmod(subject, move_codes.TOKENS_OF_A_SEAT)
        op = tasks.op_of(state, rules, task)
        is_all = op.code == dt.REMOVE and op.subject == dt.ALL_OF_ONE
        text = f"takes {'every token' if is_all else tokens.NAMES[token]} from {log.names[holder]}"
    elif action == move_codes.ANSWER and task.kind == tasks.SPEND:
        text = f"spends {subject} {(*tokens.NAMES, 'CP')[tasks.op_of(state, rules, task).subject]}"
    if text:
        _say(log, "move", task.seat, text)


def health(state: State, rules: Packed, seat: int) -> int:
    return max(0, state.health[state.players[seat].side])
