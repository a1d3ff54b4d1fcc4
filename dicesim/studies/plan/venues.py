"""Where a cell's bots take their seats, and where those that learn are trained."""

import contextlib
import dataclasses
from collections.abc import Callable, Sequence

from dicesim.bots.basic import any_move
from dicesim.bots.players import Player, Venue
from dicesim.engine.game import loading
from dicesim.engine.game.assembly import check_lineup
from dicesim.engine.game.contract import Machine
from dicesim.engine.game.lineup import Lineup
from dicesim.engine.play.cell import Cell
from dicesim.engine.play.faults import Fault
from dicesim.engine.rules.model import Rules
from dicesim.errors import InputError
from dicesim.studies.plan.request import Request, rules_of

_REHEARSED = 200  # games


def venue_for(request: Request, entrants: Sequence[str], bots: Sequence[Player]) -> Venue:
    game, teaching = request.game, request.teaching
    # With no bots to tell them apart, alike entrants stand for their seats.
    rotate = request.seating == "rotate" and bool(bots or not game.all_alike)
    venue = Venue(game, request.rules, _lineup(game, request.rules, entrants), rotate)
    if teaching is None or not any(bot.has_a_panel for bot in bots):
        return venue
    try:
        rules = rules_of(game, teaching.layers)
        home = Venue(game, rules, _lineup(game, rules, entrants), rotate)
    except InputError:  # Only the changed rules can be played by these entrants.
        home = venue
    return dataclasses.replace(venue, home=home, adapts=teaching.adapts)


def _lineup(game: Machine, rules: Rules, entrants: Sequence[str]) -> Lineup:
    with loading.explained():
        lineup = game.line_up(rules, entrants)
    check_lineup(game, lineup, len(entrants))
    return lineup


def rehearse(cell: Cell, replay_command: Callable[[int], str], plainly: bool) -> None:
    """A game that breaks at random is told of before any bot is trained on it."""
    bots = [any_move] * len(cell.bots)
    at_random = dataclasses.replace(cell, bots=bots, replay_command=replay_command)
    try:
        at_random.play(range(_REHEARSED))
    except Fault as fault:
        if plainly:
            with contextlib.suppress(Fault):
                at_random.play_plainly(range(fault.index, fault.index + 1))
        raise at_random.explain(fault) from fault.__cause__
