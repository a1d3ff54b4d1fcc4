"""Which faces to buy and which feat to perform."""

from dicesim.games.dice_forge import moves
from dicesim.games.dice_forge.bots.outlook import Outlook, best_forging, cost_of, worth_of_gain
from dicesim.games.dice_forge.bots.tastes import Tastes
from dicesim.games.dice_forge.rules import MAX_COST, SIDES
from dicesim.games.dice_forge.state import (
    BEAR,
    CERBERUS,
    CHOOSES,
    CYCLOPS,
    DIVINE,
    EACH_TURN_CHOOSES,
    EACH_TURN_GAINS,
    EACH_TURN_MINOR,
    FORGES,
    FORGINGS,
    GAINS,
    GOLD,
    MINOR,
    MINOTAUR,
    MOON,
    OPENS_HAMMER,
    POINTS,
    RAISES_CAPS,
    SATYRS,
    SENTINEL,
    SETS_BOAR,
    SUN,
    TRITON,
    TYPHON,
    Feat,
    Packed,
    Player,
    State,
)
from dicesim.kit import kernel
from dicesim.kit.bits import lowest, only, without_lowest
from dicesim.kit.custom import subroutine

_SMALL_FEAT = 4  # shards


@subroutine
def best_offering(
    rules: Packed, me: Player, faces: int, tastes: Tastes, outlook: Outlook
) -> tuple[float, int]:
    """The gain of the best basket of these faces, less its gold; and the first move towards it."""
    gold, faces = min(me.goods[GOLD], MAX_COST), faces & ~outlook.banned_faces
    for budget in range(gold + 1):
        outlook.best[budget], outlook.basket[budget] = 0.0, 0
    while faces:
        face, cost = lowest(faces), rules.faces[lowest(faces)].cost
        faces = without_lowest(faces)
        gain = best_forging(rules, rules.faces[face], tastes, outlook)[0]
        if gain <= 0:
            continue
        for budget in range(gold, cost - 1, -1):
            if outlook.best[budget - cost] + gain > outlook.best[budget]:
                outlook.best[budget] = outlook.best[budget - cost] + gain
                outlook.basket[budget] = outlook.basket[budget - cost] | only(face)
    best, basket = 0.0, 0
    for budget in range(gold + 1):
        net = outlook.best[budget] - cost_of(outlook, GOLD, me.goods[GOLD], budget)
        if net > best:
            best, basket = net, outlook.basket[budget]
    return best, moves.move_of(moves.BUY, lowest(basket)) if basket else moves.PASS


@subroutine
def best_by_ship(
    rules: Packed, me: Player, faces: int, discount: int, tastes: Tastes, outlook: Outlook
) -> int:
    best, move, faces = 0.0, moves.PASS, faces & ~outlook.banned_faces
    while faces:
        face = rules.faces[lowest(faces)]
        cost = cost_of(outlook, GOLD, me.goods[GOLD], max(0, face.cost - discount))
        net = best_forging(rules, face, tastes, outlook)[0] - cost
        if net > best:
            best, move = net, moves.move_of(moves.BUY, lowest(faces))
        faces = without_lowest(faces)
    return move


@subroutine
def best_action(
    state: State, rules: Packed, sun: int, then_another: bool, tastes: Tastes, outlook: Outlook
) -> tuple[float, int]:
    """With so many sun shards. With `then_another`, the best that could follow counts as well."""
    me = state.players[state.active]
    moon, for_sale = me.goods[MOON], moves.faces_for(state, rules, me, me.goods[GOLD])
    offering, move = best_offering(rules, me, for_sale, tastes, outlook)
    offering *= tastes.offering
    feats = rest = moves.feats_for(state, rules, sun, moon) & ~outlook.banned_feats
    while rest:
        outlook.worth[lowest(rest)] = _worth_of_feat(state, rules, lowest(rest), tastes, outlook)
        rest = without_lowest(rest)
    best = offering
    if then_another and move != moves.PASS:
        best += _second_action(state, rules, feats, sun, moon, 0.0, outlook)
    rest = feats
    while rest:
        number, feat = lowest(rest), rules.feats[lowest(rest)]
        rest = without_lowest(rest)
        net = _net(feat, outlook.worth[number], sun, moon, outlook)
        if then_another:
            # A second copy of a card with an effect is seldom worth the same.
            is_repeatable = (
                state.cards_left[number] > 1 and outlook.worth[number] <= feat.points + 4
            )
            others = feats if is_repeatable else feats & ~only(number)
            net += _second_action(
                state, rules, others, sun - feat.sun, moon - feat.moon, offering, outlook
            )
        if net > best:
            best, move = net, moves.move_of(moves.PERFORM, number)
    return best, move


@kernel
def _net(feat: Feat, worth: float, sun: int, moon: int, outlook: Outlook) -> float:
    return worth - cost_of(outlook, SUN, sun, feat.sun) - cost_of(outlook, MOON, moon, feat.moon)


@subroutine
def _second_action(
    state: State, rules: Packed, feats: int, sun: int, moon: int, offering: float, outlook: Outlook
) -> float:
    left, best = sun - rules.extra_action_sun, offering
    if left < 0:
        return 0.0
    feats &= moves.feats_for(state, rules, left, moon)
    while feats:
        best = max(
            best,
            _net(rules.feats[lowest(feats)], outlook.worth[lowest(feats)], left, moon, outlook),
        )
        feats = without_lowest(feats)
    return max(0.0, best - cost_of(outlook, SUN, sun, rules.extra_action_sun))


@kernel
def _worth_of_feat(
    state: State, rules: Packed, number: int, tastes: Tastes, outlook: Outlook
) -> float:
    me, feat = state.players[state.active], rules.feats[number]
    worth = feat.points + _worth_of_effect(state, rules, feat, tastes, outlook)
    for rival in range(state.seats):
        them = state.players[rival]
        if rival != state.active and them.island == feat.island:
            gift = (
                tastes.ousting * (outlook.dice[0].worth + outlook.dice[1].worth) + them.bear_points
            )
            worth += me.bear_points - gift / (state.seats - 1)
    if state.cards_left[number] == 1:
        worth += tastes.last_card * feat.points
    is_small = feat.sun + feat.moon < _SMALL_FEAT
    return worth - tastes.small_feat if is_small and outlook.turns > 0 else worth


@kernel
def _worth_of_effect(
    state: State, rules: Packed, feat: Feat, tastes: Tastes, outlook: Outlook
) -> float:
    me, effect, turns = state.players[state.active], feat.effect, outlook.turns
    minor = max(outlook.dice[0].worth, outlook.dice[1].worth)
    divine = outlook.dice[0].worth + outlook.dice[1].worth
    total = most = 0.0
    for resource in range(4):
        worth = feat.gives[resource] * outlook.price[resource]
        if effect in (GAINS, CHOOSES):
            worth = worth_of_gain(me, tastes, outlook, resource, feat.gives[resource])
            worth *= 1.0 if turns or resource == POINTS else 0.3
        total, most = total + worth, max(most, worth)
    if effect in (GAINS, CHOOSES):
        return total if effect == GAINS else most
    if effect in (DIVINE, SENTINEL, MINOR, CYCLOPS):
        each = tastes.blessing * (divine if effect in (DIVINE, SENTINEL) else minor)
        return feat.times * (each + _from_converting(feat, tastes, outlook))
    if effect == EACH_TURN_MINOR:
        return turns * feat.times * minor * tastes.each_turn_minor
    if effect in (EACH_TURN_GAINS, EACH_TURN_CHOOSES):
        each = total if effect == EACH_TURN_GAINS else most
        return turns * _worth_each_turn(state, rules, feat, each, tastes, outlook)
    if effect == OPENS_HAMMER:
        gold = tastes.hammer_share * outlook.income[GOLD] * outlook.rolls - me.hammer_room
        filled = min(1.0, gold / (2 * rules.hammer_stage)) if gold >= rules.hammer_stage else 0.0
        return tastes.hammer * filled * (rules.hammer_points[0] + rules.hammer_points[1])
    if effect == FORGES:
        return max(0.0, best_garden_face(state, rules, feat, tastes, outlook)[0])
    if effect == RAISES_CAPS:
        return tastes.chest_early * outlook.early * rules.caps[SUN] / me.caps[SUN]
    if effect == TYPHON:
        return float(feat.gives[POINTS] * me.counters[FORGINGS])
    if effect == BEAR:
        return tastes.bear * turns * feat.gives[POINTS]
    if effect == SETS_BOAR:
        return tastes.boar * most * outlook.rolls / SIDES
    if effect in (CERBERUS, TRITON):
        return tastes.token * (divine * min(outlook.rolls, 2) if effect == CERBERUS else most)
    return divine * (
        tastes.satyrs if effect == SATYRS else tastes.minotaur if effect == MINOTAUR else 0.0
    )


@kernel
def _from_converting(feat: Feat, tastes: Tastes, outlook: Outlook) -> float:
    more = 0.0
    for resource in range(POINTS):
        if feat.effect == (CYCLOPS if resource == GOLD else SENTINEL):
            better = max(0.0, feat.gives[POINTS] - tastes.blessing * outlook.price[resource])
            more += better * outlook.income[resource] * (0.6 if resource == GOLD else 1.0)
    return more


@kernel
def _worth_each_turn(
    state: State, rules: Packed, feat: Feat, gain: float, tastes: Tastes, outlook: Outlook
) -> float:
    if not feat.pays_gold:
        return tastes.each_turn_gain * gain
    me = state.players[state.active]
    spare, held = (
        outlook.income[GOLD] * rules.blessings * state.seats,
        me.held & rules.reinforcements,
    )
    while held:
        spare -= me.cards[lowest(held)] * rules.feats[lowest(held)].pays_gold
        held = without_lowest(held)
    how_often = min(1.0, max(0.0, spare / feat.pays_gold - 1))
    return tastes.each_turn_paid * how_often * max(0.0, gain - feat.pays_gold * outlook.price[GOLD])


@subroutine
def best_garden_face(
    state: State, rules: Packed, feat: Feat, tastes: Tastes, outlook: Outlook
) -> tuple[float, int]:
    faces, best, chosen = feat.faces & state.in_temple & ~outlook.banned_faces, -1e18, 0
    while faces:
        gain = best_forging(rules, rules.faces[lowest(faces)], tastes, outlook)[0]
        if gain > best:
            best, chosen = gain, lowest(faces)
        faces = without_lowest(faces)
    return best, chosen
