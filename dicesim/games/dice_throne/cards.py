"""Which cards, tokens and passives a player may use now, and using one."""

from dicesim.games.dice_throne import damage, dice, supplies, tasks, tokens
from dicesim.games.dice_throne import state as dt
from dicesim.games.dice_throne.state import Card, Hero, Packed, Player, State
from dicesim.kit import kernel
from dicesim.kit.bits import has, lowest, only, without_lowest
from dicesim.kit.custom import push, subroutine


@kernel
def can_act(state: State, seat: int) -> bool:
    me = state.players[seat]
    is_locked = state.phase.is_ultimate and me.side != state.players[state.active].side
    return has(state.alive, seat) and not has(me.held, tokens.STUN) and not is_locked


@subroutine
def playable(state: State, rules: Packed, seat: int, window: int) -> int:
    """A set of cards. One that could do nothing is left out, and so is a window without any."""
    me, phase = state.players[seat], state.phase
    hero = rules.heroes[me.hero]
    if not can_act(state, seat) or state.plays >= dt.MAX_PLAYS_IN_A_TURN:
        return 0
    cards, held = me.hand | me.passives, me.held & ~tokens.NEGATIVE
    while held:
        cards |= hero.by_token[lowest(held)]
        held = without_lowest(held)
    cards &= hero.up_to_cp[me.cp] & _in_time(state, hero, seat, window)
    if not cards:
        return _upgrades(me, hero) if window == tasks.OWN_MAIN_PHASE else 0
    if cards & hero.changes_dice:
        cards &= ~_not_for_these_dice(state, hero, seat)
    if me.tokens[tokens.CHI] == me.fresh_chi:
        cards &= ~hero.adds_chi
    if cards & _needing_an_object(hero):
        cards &= ~_without_an_object(state, rules, hero, seat, cards)
    doubtful = cards & hero.conditional
    while doubtful:
        if not dice.state_meets(
            state, rules, hero.tests[hero.cards[lowest(doubtful)].only_if], seat
        ):
            cards ^= only(lowest(doubtful))
        doubtful = without_lowest(doubtful)
    if window == tasks.AT_COMMIT and (
        phase.kind != dt.NORMAL or not phase.attack or phase.is_ultimate
    ):
        return 0
    return cards | _upgrades(me, hero) if window == tasks.OWN_MAIN_PHASE else cards


@kernel
def _in_time(state: State, hero: Hero, seat: int, window: int) -> int:
    if window == tasks.OWN_MAIN_PHASE:
        return hero.main | hero.instant
    if window >= tasks.AT_COMMIT:
        return hero.at_commit if window == tasks.AT_COMMIT else hero.after_hit
    cards = hero.instant | (hero.in_roll_phase if dt.ROLLING <= state.stage <= dt.AIMED else 0)
    if window == tasks.ON_DICE:
        return cards & hero.changes_dice
    if (
        seat == state.active
        and state.stage == dt.AIMED
        and state.phase.attack
        and state.phase.kind != dt.PURE
    ):
        cards |= hero.mods
    return 0 if window == tasks.ON_DECLARATION and seat == state.active else cards


@kernel
def _not_for_these_dice(state: State, hero: Hero, seat: int) -> int:
    if state.open == dt.NONE:
        return hero.changes_dice
    owner = state.dice[state.open].owner
    is_friend = state.players[owner].side == state.players[seat].side
    cards = hero.needs_dice_of[dt.OPPONENT if is_friend else dt.TEAM]
    if owner != seat:
        cards |= hero.needs_dice_of[dt.OWN]
    for which in (dt.OFFENCE, dt.DEFENCE):
        if state.open != which:
            cards |= hero.needs_attempt_at[which]
    return cards


@kernel
def _needing_an_object(hero: Hero) -> int:
    """The set of the cards that need damage to prevent, or a token to take."""
    return hero.guards_self | hero.guards_anyone | hero.needs_own_token | hero.needs_a_token


@kernel
def _without_an_object(state: State, rules: Packed, hero: Hero, seat: int, cards: int) -> int:
    """The cards that have no damage to prevent, or no token to take."""
    idle = _needing_an_object(hero)
    may_hurt = state.stage in (dt.UPKEEP, dt.AIMED)
    for other in range(state.seats):
        guards = hero.guards_anyone | (hero.guards_self if other == seat else 0)
        if has(state.alive, other):
            if may_hurt and cards & guards & idle and damage.damage_to(state, rules, other):
                idle &= ~guards
            if supplies.movable_tokens(state.players[other]):
                idle &= ~hero.needs_a_token
    me = state.players[seat]
    others = supplies.movable_tokens(me)
    if me.tokens[tokens.CLEANSE] == 1:  # A Cleanse does not count as its own object.
        others &= ~only(tokens.CLEANSE)
    return idle & ~hero.needs_own_token if others else idle


@kernel
def cost_of(me: Player, hero: Hero, card: Card) -> int:
    if not card.level:
        return card.cost
    return max(0, card.cost - hero.levels[card.ability][me.levels[card.ability]].cost)


@kernel
def _upgrades(me: Player, hero: Hero) -> int:
    cards, held = 0, me.hand & hero.upgrades
    while held:
        card = hero.cards[lowest(held)]
        if card.level > me.levels[card.ability] and cost_of(me, hero, card) <= me.cp:
            cards |= only(lowest(held))
        held = without_lowest(held)
    return cards


@subroutine
def play(state: State, rules: Packed, seat: int, number: int) -> None:
    me = state.players[seat]
    hero = rules.heroes[me.hero]
    card = hero.cards[number]
    me.cp -= cost_of(me, hero, card)
    state.plays += 1
    if card.level:
        old, now = (
            hero.levels[card.ability][me.levels[card.ability]],
            hero.levels[card.ability][card.level],
        )
        me.hand ^= only(number)
        me.variants = (me.variants & ~old.variants) | now.variants
        me.passives = (me.passives & ~old.passives) | now.passives
        me.levels[card.ability] = card.level
        return
    if has(me.hand, number):
        me.hand ^= only(number)
        push(state, tasks.PUT_AWAY, seat, number, 0)
    elif card.token != dt.NONE:
        fresh = me.fresh_chi
        supplies.take(me, card.token, 1)
        me.fresh_chi = fresh if has(hero.adds_chi, number) else me.fresh_chi
    push(state, tasks.RUN, seat, card.start, card.end)


@subroutine
def trigger(state: State, rules: Packed, hooks: int, symbols: int) -> None:
    """The active player's passives among these. `symbols` are those that the ability needs."""
    me = state.players[state.active]
    if not can_act(state, state.active):
        return
    hooks &= me.passives
    while hooks:
        card = rules.heroes[me.hero].cards[lowest(hooks)]
        if not card.needing or card.needing & symbols:
            push(state, tasks.RUN, state.active, card.start, card.end)
        hooks = without_lowest(hooks)
