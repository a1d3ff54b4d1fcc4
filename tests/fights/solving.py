"""Exact odds in plain Python, which spares a compile."""

from dicesim.engine.fights.exact.odds import exact_odds
from dicesim.games import find_game
from dicesim.studies.kinds import COMBAT
from dicesim.studies.plan.request import Setup


def cell_of(fight, attacker=0, defender=0):
    setup = Setup(game=find_game(fight), entrants=[str(attacker), str(defender)], exact=True)
    return COMBAT.cells(COMBAT.request(setup))[0]


def plain_odds(fight, attacker=0, defender=0):
    """Of a fight that returns one number."""
    _, amounts = exact_odds(cell_of(fight, attacker, defender), plainly=True)
    return {amount: chance for (_, amount), chance in amounts.items()}
