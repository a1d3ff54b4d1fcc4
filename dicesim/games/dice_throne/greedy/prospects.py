"""What `greedy` has worked out, and keeps for as long as it holds."""

import numpy as np

from dicesim.games.dice_throne import state as dt
from dicesim.games.dice_throne.greedy.stance import Stance
from dicesim.games.dice_throne.greedy.tastes import SPOIL
from dicesim.games.dice_throne.rolls import DICE, FACES, KEEP_COUNT, ROLL_COUNT
from dicesim.games.dice_throne.rules import MAX_ATTEMPTS, MAX_SEATS
from dicesim.games.dice_throne.state import State
from dicesim.games.dice_throne.tokens import COUNT as TOKENS
from dicesim.kit import Array, Record, array

SET_TWO = SPOIL  # Among the aids to one's own roll, this takes the place that is free.
OWN_AIDS = SET_TWO + 1
OUT_OF_REACH = 1_000.0  # the price of an aid that it does not hold

_KEPT_TABLES = 64


class Seen(Record):
    """All of a player that the price of an ability can depend on."""

    hero: int
    variants: int
    cp: int
    health: int
    fresh_chi: int
    tokens: Array[int] = array(TOKENS, of=np.int8)
    limits: Array[int] = array(TOKENS, of=np.int8)


class Tables(Record):
    """For one hero with one list of prices, which often comes again in later turns."""

    hero: int
    variants: int
    prices: Array[float] = array(dt.MAX_VARIANTS)
    aids: Array[float] = array(OWN_AIDS)
    levels: int  # how many are filled in
    is_averaged: bool  # If not, the last of those has only its whole rolls.
    values: Array[Array[float]] = array(MAX_ATTEMPTS, KEEP_COUNT)  # by the attempts that follow


class Survey(Record):
    """What a hero's upgrades add in each turn."""

    hero: int
    banned: int
    gains: Array[Array[float]] = array(dt.MAX_ABILITIES, dt.LEVELS)


class Prospects(Record):
    banned: int  # the set of its own abilities and cards that it may not use
    own: Stance  # of the seat that decides
    rollers: Stance  # of whoever has rolled the dice
    # Of the offensive roll, often for a whole roll phase:
    position: int  # who rolls at whom; 0 if nothing may be kept
    players: Array[Seen] = array(MAX_SEATS)
    by_variant: Array[float] = array(dt.MAX_VARIANTS)
    by_pattern: Array[float] = array(ROLL_COUNT)
    aids: Array[float] = array(OWN_AIDS)  # the price of each that the roller counts on
    place: int  # of its tables
    level: int
    unaided: Array[float] = array(KEEP_COUNT)
    # Of any other roll: by die and face, what that change gains the roller.
    changes: Array[Array[float]] = array(DICE, FACES)
    tables: Array[Tables] = array(_KEPT_TABLES)
    surveys: Array[Survey] = array(MAX_SEATS)  # by entrant
    usual: Array[State] = array(1)  # the position in which they are made


class BriefProspects(Prospects):
    """For one roll phase, before which it is cleared."""

    tables: Array[Tables] = array(1)
    surveys: Array[Survey] = array(1)
