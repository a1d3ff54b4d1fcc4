"""The bots' answer to each kind of decision."""

from dicesim.games.dice_forge import goods, tasks
from dicesim.games.dice_forge import moves as df
from dicesim.games.dice_forge.bots import actions
from dicesim.games.dice_forge.bots.outlook import (
    Outlook,
    best_forging,
    cost_of,
    look_ahead,
    study_dice,
    worth_of_gain,
)
from dicesim.games.dice_forge.bots.tastes import Tastes
from dicesim.games.dice_forge.rules import SIDES
from dicesim.games.dice_forge.state import (
    BOAR,
    CHOICE,
    FROM_CARDS,
    GOLD,
    MIRROR,
    POINTS,
    SHIELD,
    SHIP,
    SUN,
    TRIPLE,
    Packed,
    Player,
    State,
    face_of,
)
from dicesim.kit import NO_FEATURE, Moves, Stream, kernel
from dicesim.kit.bits import banned_set, has, lowest, only, without_lowest
from dicesim.kit.custom import Task, subroutine, top

_A_MIRROR = 2.0  # that is yet to copy a face
_GOOD_ROLL = 1.4  # times the usual, for a Cerberus token
_TIE = 0.01  # for a unit that is worth nothing else

_LEAST_GAIN = 1.931  # that a reinforcement which costs gold is taken to bring


@subroutine
def choose(
    state: State, rules: Packed, moves: Moves, luck: Stream, table: Tastes, scratch: Outlook
) -> int:
    task = top(state)
    look_ahead(state, rules, task.seat, table, scratch)
    scratch.banned_feats = banned_set(moves, task.seat, rules.feats[0].feature)
    banned = banned_set(moves, task.seat)
    for number in range(rules.face_count if banned else 0):
        feature = rules.faces[number].feature
        if feature != NO_FEATURE and has(banned, feature):
            scratch.banned_faces |= only(number)
    if task.kind in (
        tasks.PICK,
        tasks.PICK_GIFT,
        tasks.COPY,
        tasks.PICK_PAIR,
        tasks.PICK_RIVAL,
        tasks.CONVERT,
    ):
        return _best_answer(state, rules, moves, table, scratch)
    me = state.players[task.seat]
    if task.kind == tasks.SPLIT_GOLD:
        return df.move_of(df.ANSWER, _to_hammer(state, rules, task, table, scratch))
    if task.kind == tasks.ORDER:  # The ship goes first only to make room for the gold.
        coming = state.roll.yields[0][GOLD] + state.roll.yields[1][GOLD]
        is_full = me.goods[GOLD] == me.caps[GOLD] and coming > 0 and not me.hammer_room
        return df.move_of(df.ANSWER, int(is_full))
    use = _best_use(state, rules, task, table, scratch)
    if use != df.PASS or task.kind in (tasks.REINFORCE, tasks.END_TURN):
        return use
    study_dice(state, rules, me, table, scratch)
    return _knowing_the_dice(state, rules, task, table, scratch)


@kernel
def _knowing_the_dice(
    state: State, rules: Packed, task: Task, tastes: Tastes, outlook: Outlook
) -> int:
    me, kind, sun = state.players[task.seat], task.kind, state.players[task.seat].goods[SUN]
    if kind == tasks.ACT:
        return actions.best_action(state, rules, sun, state.actions == 0, tastes, outlook)[1]
    if kind == tasks.EXTRA:
        if sun < rules.extra_action_sun:
            return df.PASS
        gain = actions.best_action(
            state, rules, sun - rules.extra_action_sun, False, tastes, outlook
        )[0]
        return df.YES if gain > cost_of(outlook, SUN, sun, rules.extra_action_sun) else df.PASS
    if kind == tasks.OFFER_MORE:
        return actions.best_offering(
            rules, me, df.faces_on_sale(state, rules, task), tastes, outlook
        )[1]
    if kind == tasks.SAIL:
        faces = df.faces_on_sale(state, rules, task)
        return actions.best_by_ship(rules, me, faces, task.subject, tastes, outlook)
    if kind == tasks.FORGE:
        die = best_forging(rules, rules.faces[face_of(task.subject)], tastes, outlook)[1]
        return df.move_of(df.ANSWER, die * SIDES + outlook.dice[die].weakest)
    if kind == tasks.PICK_FACE:
        face = actions.best_garden_face(state, rules, rules.feats[task.subject], tastes, outlook)[1]
        return df.move_of(df.TAKE, face)
    if kind == tasks.PICK_DIE:
        return df.move_of(df.ANSWER, int(outlook.dice[1].worth > outlook.dice[0].worth))
    again = _worth_of_pair(state, rules, state.roll.sides[0], state.roll.sides[1], tastes, outlook)
    usual = (outlook.dice[0].worth + outlook.dice[1].worth) * min(
        1.0, outlook.rolls / (4 * me.cerberus_tokens)
    )
    return df.move_of(df.ANSWER, int(again >= _GOOD_ROLL * usual))


@subroutine
def _best_use(state: State, rules: Packed, task: Task, tastes: Tastes, outlook: Outlook) -> int:
    """Free reinforcements first, then those that pay; and a token once all of a gift would fit."""
    if task.kind not in (tasks.REINFORCE, tasks.ACT, tasks.END_TURN):
        return df.PASS
    me, feats, move = state.players[task.seat], df.usable(state, rules, task), df.PASS
    while feats:
        number, feat = lowest(feats), rules.feats[lowest(feats)]
        feats = without_lowest(feats)
        gain, fits = 0.0, False
        for resource in range(4):
            gain += worth_of_gain(me, tastes, outlook, resource, feat.gives[resource])
            fits |= (
                resource > GOLD
                and feat.gives[resource] > 0
                and (
                    resource == POINTS
                    or me.goods[resource] + feat.gives[resource] <= me.caps[resource]
                )
            )
        if not has(rules.reinforcements, number):
            if task.kind != tasks.REINFORCE and (fits or not outlook.turns):
                return df.move_of(df.USE, number)
        elif not feat.pays_gold:
            return df.move_of(df.USE, number)
        elif max(gain, _LEAST_GAIN) >= feat.pays_gold * outlook.held[GOLD]:
            move = df.move_of(df.USE, number)
    return move


@kernel
def _to_hammer(state: State, rules: Packed, task: Task, tastes: Tastes, outlook: Outlook) -> int:
    me = state.players[task.seat]
    most = min(task.subject, me.hammer_room)
    spilling = max(0, me.goods[GOLD] + task.subject - me.caps[GOLD])
    if outlook.held[GOLD] < tastes.hammering or goods.hammer_points(rules, me.hammered, most):
        # Reinforcements that are paid for come first, while there is a turn to fire them in.
        needed, held = 0, me.held & rules.reinforcements if outlook.held[GOLD] else 0
        while held:
            needed += me.cards[lowest(held)] * rules.feats[lowest(held)].pays_gold
            held = without_lowest(held)
        return min(most, max(spilling, task.subject - max(0, needed - me.goods[GOLD])))
    return min(most, spilling)


@subroutine
def _best_answer(
    state: State, rules: Packed, moves: Moves, tastes: Tastes, outlook: Outlook
) -> int:
    task, answers, best, chosen = top(state), moves.offers[0].members, -1e18, 0
    while answers:
        merit = _merit(state, rules, task, lowest(answers), tastes, outlook)
        if merit > best:
            best, chosen = merit, lowest(answers)
        answers = without_lowest(answers)
    return df.move_of(df.ANSWER, chosen)


@kernel
def _merit(
    state: State, rules: Packed, task: Task, answer: int, tastes: Tastes, outlook: Outlook
) -> float:
    me, roll = state.players[task.seat], state.roll
    if task.kind == tasks.PICK_GIFT:
        return worth_of_gain(me, tastes, outlook, answer, rules.feats[task.subject].gives[answer])
    if task.kind == tasks.PICK:
        amount = rules.faces[face_of(roll.sides[task.subject])].gives[answer] * task.detail
        other = rules.faces[face_of(roll.sides[1 - task.subject])]
        worth = _worth_now(state, me, tastes, outlook, answer, amount)
        if other.effect == SHIELD and other.gives[answer]:
            worth += rules.shield_points - _worth_now(
                state, me, tastes, outlook, answer, other.gives[answer]
            )
        return -worth if roll.is_loss else worth
    if task.kind == tasks.COPY:
        side = df.in_the_mirror(state, rules, answer)
        worth = _worth_of_pair(state, rules, side, roll.sides[1 - task.subject], tastes, outlook)
        return -worth if roll.is_loss else worth
    if task.kind == tasks.PICK_PAIR:
        first, second = state.showing[answer // 8], state.showing[answer % 8]
        return _worth_of_pair(state, rules, first, second, tastes, outlook)
    if task.kind == tasks.PICK_RIVAL:  # The boar's face is a small gift, so it goes to the last.
        return -1.0 * (
            state.players[answer].goods[POINTS] + state.players[answer].counters[FROM_CARDS]
        )
    worth = 0.0
    for resource in range(POINTS):
        given = roll.yields[task.subject][resource] if has(task.detail, resource) else 0
        units = min(answer, given) if rules.convert_per_unit else answer * given
        worth += units * rules.feats[roll.converting].gives[POINTS]
        worth += worth_of_gain(me, tastes, outlook, resource, given - units)
    return worth


@kernel
def _worth_now(
    state: State, me: Player, tastes: Tastes, outlook: Outlook, resource: int, amount: int
) -> float:
    """Of what a die gives or, under the Minotaur, takes."""
    if state.roll.is_loss and top(state).kind != tasks.PICK_PAIR:
        return min(amount, me.goods[resource]) * (outlook.held[resource] + _TIE)
    return worth_of_gain(me, tastes, outlook, resource, amount)


@subroutine
def _worth_of_pair(
    state: State, rules: Packed, first: int, second: int, tastes: Tastes, outlook: Outlook
) -> float:
    me, worth = state.players[top(state).seat], 0.0
    for die in range(2):
        face = rules.faces[face_of(second if die else first)]
        other = rules.faces[face_of(first if die else second)]
        times, total, most, is_matched = 3 if other.effect == TRIPLE else 1, 0.0, 0.0, False
        for resource in range(4):
            part = _worth_now(state, me, tastes, outlook, resource, face.gives[resource] * times)
            total, most = total + part, max(most, part)
            is_matched |= face.gives[resource] > 0 and other.gives[resource] > 0
        if face.effect == SHIELD and is_matched and other.effect not in (SHIELD, SHIP):
            total = rules.shield_points
        elif face.effect in (SHIP, MIRROR):
            total = tastes.ship_early * outlook.early if face.effect == SHIP else _A_MIRROR
        worth += most if face.effect in (CHOICE, BOAR) else total
    return worth
