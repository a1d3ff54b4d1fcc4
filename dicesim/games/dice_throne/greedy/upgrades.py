"""What an upgrade adds in each turn: the exact gain of a roll, in a usual position."""

from dicesim.games.dice_throne import state as dt
from dicesim.games.dice_throne.greedy import defences, keeping, stance
from dicesim.games.dice_throne.greedy.prospects import Prospects, Survey
from dicesim.games.dice_throne.greedy.tastes import Tastes
from dicesim.games.dice_throne.state import Card, Hero, Level, Packed, State
from dicesim.games.dice_throne.tokens import USUAL_LIMITS
from dicesim.kit import clear, kernel
from dicesim.kit.custom import subroutine

_USUAL_SHARE = 0.7  # of its health, and of the CP and tokens with which its damage grows


@kernel
def gain_of(state: State, rules: Packed, tastes: Tastes, card: Card, prospects: Prospects) -> float:
    """For the active player."""
    me = state.players[state.active]
    survey = prospects.surveys[me.hero % len(prospects.surveys)]
    if (survey.hero, survey.banned) != (rules.heroes[me.hero].mark, prospects.banned):
        _make(rules, tastes, me.hero, survey, prospects)
    gains = survey.gains[card.ability]
    return gains[card.level] - gains[me.levels[card.ability]]


@kernel
def is_of_a_defence(hero: Hero, card: Card) -> bool:
    return (hero.levels[card.ability][card.level].variants & hero.defences) != 0


@subroutine
def _make(
    rules: Packed, tastes: Tastes, entrant: int, survey: Survey, prospects: Prospects
) -> None:
    hero, state = rules.heroes[entrant], prospects.usual[0]
    _seat_two_copies(state, rules, entrant)
    first, usual = state.players[0].variants, _worth_of_a_round(state, rules, tastes, prospects)
    for ability in range(hero.ability_count):
        for level in range(1, dt.LEVELS):
            old, new = hero.levels[ability][0], hero.levels[ability][level]
            state.players[0].variants = (first & ~old.variants) | new.variants
            gain = _worth_of_a_round(state, rules, tastes, prospects) - usual
            survey.gains[ability][level] = gain + _of_passives(tastes, old, new)
    survey.hero, survey.banned, prospects.position = hero.mark, prospects.banned, 0


@kernel
def _of_passives(tastes: Tastes, old: Level, new: Level) -> float:
    return tastes.passive_upgrade if new.passives & ~old.passives else 0.0


@kernel
def _seat_two_copies(state: State, rules: Packed, entrant: int) -> None:
    hero = rules.heroes[entrant]
    clear(state)
    state.seats, state.alive, state.stage, state.phase.target = 2, 0b11, dt.MAIN, dt.NONE
    for seat in range(2):
        me = state.players[seat]
        me.hero, me.side = entrant, seat
        me.cp = int(_USUAL_SHARE * rules.max_cp) if hero.hits_per_cp else 2
        state.health[seat] = 1 + int(_USUAL_SHARE * rules.starting_health)
        for token in range(len(me.limits)):
            me.limits[token] = USUAL_LIMITS[token]
        for ability in range(hero.ability_count):
            me.variants |= hero.levels[ability][0].variants
    for op in hero.ops:
        if op.per_token or (op.code == dt.SPEND and op.subject < len(USUAL_LIMITS)):
            token = op.token if op.per_token else op.subject
            state.players[0].tokens[token] = int(_USUAL_SHARE * USUAL_LIMITS[token])


@subroutine
def _worth_of_a_round(state: State, rules: Packed, tastes: Tastes, prospects: Prospects) -> float:
    """To the first seat: its own roll, and its defence."""
    keeping.look_ahead(state, rules, tastes, rules.attempts - 1, prospects)
    offence = keeping.by_keep(rules, prospects)[0]
    stance.take(state, rules, tastes, 1, 0, prospects.rollers)
    defence = defences.expect_the_defence(state, rules, tastes, prospects.rollers)
    return tastes.offence_upgrade * offence + tastes.defence_upgrade * defence
