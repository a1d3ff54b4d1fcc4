"""The records of Dice Throne: the heroes as compiled, and a game in progress.

A hero's effects are *programs*, runs of ops that one kernel interprets. A *variant* is an ability
at one level and one tier. A *card* is whatever is played: a card of the deck, a way to spend a
token, or a passive. Sets of variants, cards, tokens and seats are bit sets. A deck has no order: a
draw picks at random, which is the same as shuffling.
"""

import numpy as np

from dicesim.games.dice_throne.rolls import DICE, FACES, FIRST_ROLL, KEEP_COUNT, ROLL_COUNT
from dicesim.games.dice_throne.rules import MAX_CP, MAX_SEATS
from dicesim.games.dice_throne.tokens import COUNT as TOKENS
from dicesim.kit import Array, Record, array
from dicesim.kit.custom import Task

MAX_ABILITIES, MAX_VARIANTS, MAX_OPS, MAX_TESTS = 20, 62, 640, 160
MAX_DECK, MAX_CARDS = 44, 63
LEVELS = 3
MAX_WAITING = 16  # effects of one ability that wait for a target, or for the settlement
MAX_TASKS = 64
# These stop a loop of cards, or of Stuns, that would otherwise never end.
MAX_PLAYS_IN_A_TURN, MAX_PHASES_IN_A_TURN = 200, 20
NONE = -1

# Ops. Those before FIRST_WITHOUT_AMOUNT have an amount, and do nothing if it is 0.
(
    DAMAGE,
    COLLATERAL,
    TYPELESS,
    ADD,
    RECOIL,
    PREVENT,
    HEAL,
    GAIN_CP,
    LOSE_CP,
    STEAL_CP,
    DRAW,
    DISCARD,
    GIVE,
    RAISE_LIMIT,
    MAKE_UNDEFENDABLE,
    HALVE,
    AVOID,
    REFLECT,
    CANCEL,
    EXTRA_PHASE,
    IF,
    JUMP,
    AFTER,
    ROLL,
    CHOOSE,
    OPTION,
    SPEND,
    PICK_PLAYER,
    REMOVE,
    TRANSFER,
    SET_DIE,
    REROLL,
    ATTEMPT,
) = range(33)
FIRST_WITHOUT_AMOUNT = MAKE_UNDEFENDABLE

NORMAL, UNDEFENDABLE, PURE = range(3)
SELF, TARGET, ATTACKER, CHOSEN, FOE = range(5)  # whom an op is for. The last two are picked.
OWN, TEAM, OPPONENT, ANYONE = range(4)  # whose dice, or which players may be picked
TO_ANY, TO_SIX, TO_COPY, TO_STEP = range(4)
ONE_OWN, ONE_OF_ANYONE, ALL_OF_ONE, ONE_INFLICTED = range(4)
OFFENCE, DEFENCE, SIDE_ROLL = range(3)  # the three sets of dice
WHOLE, HALF_UP, HALF_DOWN = range(3)

# Where a turn stands. The roll phase is from ROLLING on.
UPKEEP, MAIN, ROLLING, COMMITTED, AIMED, SETTLED = range(6)

LAST_STANDING, ALL_FELL, TURN_LIMIT = range(3)
ENDINGS = ("defeated", "draw", "unfinished")

# Each hero has its own names for the slots of abilities and cards.
_TOTALS = ("ultimates", "cp_unspent", "health_left", "upkeep_damage_taken")
ULTIMATES, CP_UNSPENT, HEALTH_LEFT, UPKEEP_DAMAGE, DAMAGE_BY_ABILITY = range(len(_TOTALS) + 1)
COUNTERS = (*_TOTALS, *(f"damage {k}" for k in range(MAX_ABILITIES)))
FIRST_CARD_FEATURE = MAX_ABILITIES
FIRST_TOKEN_FEATURE = FIRST_CARD_FEATURE + MAX_DECK


class Op(Record):
    code: int
    who: int
    subject: int  # a token, a kind of damage, a test or a count, as the code has it
    end: int  # of the block that it opens
    dice: int  # which of the three sets it reads
    whose: int  # the dice that it may change
    # The amount: a constant, and so much for each die, token and CP.
    constant: int
    by_face: Array[int] = array(FACES, of=np.int16)
    token: int
    per_token: int
    per_cp: int
    half: int
    # For the bots: the chance that the dice let it happen, and what they then add to the amount.
    chance: float
    from_dice: float


class Test(Record):
    symbols: int  # the least of each, four bits apiece
    alike: int
    straight: int
    least_sum: int
    most_sum: int
    holds: int
    attack: int
    dealt: int
    attacked: bool
    reads_dice: bool
    reads_state: bool


class Variant(Record):
    ability: int
    start: int
    end: int
    is_ultimate: bool
    defence_dice: int
    symbols: int  # the set of those that it needs


class Card(Record):
    start: int
    end: int
    cost: int
    token: int  # that is spent on it
    only_if: int  # a test, or NONE
    ability: int  # of an upgrade or a passive
    level: int  # of an upgrade; otherwise 0
    needing: int  # of a passive on activation: the set of symbols of which the ability needs one


class Level(Record):
    cost: int
    variants: int
    passives: int  # a set of cards


class Hero(Record):
    symbol_of: Array[int] = array(FACES, of=np.int8)
    ability_count: int
    deck: int
    defences: int  # a set of variants
    # Sets of cards, by when they may be played
    upgrades: int
    main: int
    instant: int
    in_roll_phase: int
    mods: int
    at_commit: int
    after_hit: int
    on_upkeep: int
    on_activation: int
    on_turn_end: int
    # and by what they need.
    conditional: int
    changes_dice: int
    needs_dice_of: Array[int] = array(4)  # by OWN, TEAM, OPPONENT and ANYONE
    needs_attempt_at: Array[int] = array(2)
    guards_self: int
    guards_anyone: int
    needs_own_token: int
    needs_a_token: int
    adds_chi: int
    blind_roll: int  # a card
    by_token: Array[int] = array(TOKENS)
    up_to_cp: Array[int] = array(MAX_CP + 1)
    levels: Array[Array[Level]] = array(MAX_ABILITIES, LEVELS)
    met: Array[int] = array(ROLL_COUNT)  # by roll: the set of variants, each at its best tier
    # For the bots:
    mark: int  # tells it from other heroes
    hits_per_cp: float  # what each CP that it holds adds to the damage of one attempt
    # The few different sets in `met`, and by roll which of them it has.
    pattern_count: int
    patterns: Array[int] = array(ROLL_COUNT)
    pattern_of: Array[int] = array(ROLL_COUNT, of=np.int16)
    variants: Array[Variant] = array(MAX_VARIANTS)
    cards: Array[Card] = array(MAX_CARDS)
    tests: Array[Test] = array(MAX_TESTS)
    ops: Array[Op] = array(MAX_OPS)


class Packed(Record):
    teams: bool
    starting_health: int
    overheal: int
    starting_cp: int
    max_cp: int
    starting_hand: int
    hand_limit: int
    attempts: int
    max_turns: int
    after_immediate: bool
    targeted_next_attack: bool
    blind_stops_ultimate: bool
    crit_base_only: bool
    retribution_always: bool
    shadows_attacks_only: bool
    shadows_refresh: bool
    skip_clears_tokens: bool
    main_rolls_only: bool
    single_response: bool
    # See rolls.py.
    grown: Array[Array[int]] = array(FIRST_ROLL, FACES, of=np.int16)
    shrunk: Array[Array[int]] = array(KEEP_COUNT, DICE, of=np.int16)
    kept: Array[Array[int]] = array(ROLL_COUNT, 1 << DICE, of=np.int16)
    rerolls: Array[int] = array(ROLL_COUNT)
    heroes: Array[Hero] = array(MAX_SEATS)  # by entrant


class Pending(Record):
    """What the next settlement does to one player."""

    typeless: int
    collateral: int
    prevented: int
    halvings: int
    reflections: int
    avoided: bool
    healing: int


class Player(Record):
    hero: int
    side: int
    cp: int
    deck: int
    hand: int
    discards: int
    variants: int
    passives: int
    held: int  # the set of the tokens of which it has one
    taken: int  # all the damage so far
    fresh_chi: int
    shadows_run_out: bool  # at the end of this turn
    chosen: int  # the player that its effect has picked
    foe: int  # and the opponent
    pending: Pending
    tokens: Array[int] = array(TOKENS, of=np.int8)
    limits: Array[int] = array(TOKENS, of=np.int8)
    levels: Array[int] = array(MAX_ABILITIES, of=np.int8)
    given: Array[int] = array(TOKENS, of=np.int32)
    counters: Array[int] = array(len(COUNTERS), of=np.int32)


class Dice(Record):
    owner: int
    count: int
    faces: Array[int] = array(DICE, of=np.int8)  # from 0. Those of the offence are sorted.


class Waiting(Record):
    seat: int
    op: int
    amount: int


class Phase(Record):
    """One roll phase of the active player."""

    attempts: int
    variant: int
    target: int
    defence: int  # the ability that was rolled, or NONE
    attack: int
    mods: int
    kind: int
    recoil: int
    dealt: int
    inflicted: int  # the set of the tokens that it has given the target
    is_ultimate: bool
    is_cancelled: bool
    is_changed: bool  # since the declaration
    was_answered: bool
    goes_again: bool
    aimed_count: int
    later_count: int
    aimed: Array[Waiting] = array(MAX_WAITING)
    later: Array[Waiting] = array(MAX_WAITING)


class State(Record):
    seats: int
    turn: int
    active: int
    stage: int
    alive: int
    last_alive: int  # before the latest settlement
    plays: int  # in this turn
    phases: int
    open: int  # the dice that may be changed now, or NONE
    is_unsettled: bool
    depth: int
    health: Array[int] = array(MAX_SEATS)  # by side
    dice: Array[Dice] = array(3)
    players: Array[Player] = array(MAX_SEATS)
    phase: Phase
    tasks: Array[Task] = array(MAX_TASKS)
