"""The playtests of each line-up and its simulated games, in the same columns."""

import dataclasses
import itertools
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from dicesim.bots.choosing import BotOption
from dicesim.engine.game.assembly import alike
from dicesim.engine.game.names import look_up
from dicesim.engine.game.outcome import DREW, STILL_IN, WON
from dicesim.engine.play.cell import Cell
from dicesim.errors import InputError, Problems, quoted
from dicesim.studies.figures.game_tables import fair_share, unmirrored
from dicesim.studies.kinds import SIMULATE
from dicesim.studies.playtests.log import DRAW, LOSS, WIN, Playtest, names_in
from dicesim.studies.run.balance_study import BalanceStudy
from dicesim.studies.run.budget import rounded
from dicesim.studies.run.ledger import Task

MAX_LINE_UPS = 400
_MOST_GUESSED = 12  # line-ups, for playtests that tell only how many played

Values = np.ndarray[Any, Any]  # by game. NaN where it is not known


class Games(NamedTuple):
    is_won: Values  # by anybody
    is_drawn: Values
    by_seat: Values  # 1 for a winner
    by_entrant: Values
    length: Values
    ending: Values
    scores: Values  # the highest first


class LineUp(NamedTuple):
    """Playtests that the same simulated games stand for."""

    entrants: tuple[str, ...]  # by seat; none if the log does not say
    players: int | None
    playtests: list[Playtest]


def line_ups_of(playtests: Sequence[Playtest], study: BalanceStudy[Any]) -> list[LineUp]:
    found: dict[tuple[tuple[str, ...], int | None], list[Playtest]] = {}
    for playtest in playtests:
        names = () if study.game.all_alike else playtest.names
        entrants = tuple(re.sub(r" \(\d\)$", "", name) for name in names)  # as copies are kept
        found.setdefault((entrants, playtest.players), []).append(playtest)
    if len(found) > MAX_LINE_UPS:
        raise InputError(f"the log has {len(found):,} line-ups, but the limit is {MAX_LINE_UPS}.")
    return [LineUp(*key, own) for key, own in found.items()]


def cells_for(line_up: LineUp, bot: BotOption | None, study: BalanceStudy[Any]) -> list[Cell]:
    """Where the log does not say who played, each of the usual tables of that size."""
    bots: dict[str, Any] = {} if bot is None else {"bots": [bot]}

    def table(entrants: Sequence[str], **more: str) -> Any:
        options: dict[str, Any] = {"players": None, **study.seated(entrants), **bots, **more}
        return study.variant(kind=SIMULATE, **options).cells[0]

    if line_up.entrants:
        cell, names = table(line_up.entrants, seating="fixed"), sorted(line_up.entrants)
        if cell.members > 1 and not study.game.packs_itself:  # One training serves every order.
            cell = dataclasses.replace(cell, bots=table(names, seating="rotate").bots)
        return [cell]
    if line_up.players in (None, len(study.base.labels[0].entrants)):
        usual: Any = study.variant(**bots)
        return [usual.cells[k] for k in unmirrored(usual.labels)]
    assert line_up.players is not None
    everyone = list(dict.fromkeys(study.request.entrants))
    if study.game.all_alike or not everyone[1:]:
        return [table(everyone[:1] * line_up.players)]
    tables = itertools.combinations(everyone, line_up.players)
    if len(everyone) < line_up.players or not study.game.is_seated:
        raise InputError(f"say which {line_up.players} entrants played, in a column entrants.")
    spread = list(itertools.islice(tables, 100 * _MOST_GUESSED))
    return list(map(table, spread[:: -(-len(spread) // _MOST_GUESSED)]))


def simulated(cells: Sequence[Cell], games: int, study: BalanceStudy[Any]) -> tuple[Games, bool]:
    """And whether all the players are on one side."""
    span, parts, tallies = range(rounded(games / len(cells), cells[0].rotation)), [], []
    for task, indices, tally, kept in study.ledger.play(Task(c, span, keep=True) for c in cells):
        won, is_open = kept.standing == WON, (kept.standing == STILL_IN).any(axis=1)
        part = Games(
            is_won=won.any(axis=1),
            is_drawn=np.where(is_open, np.nan, (kept.standing == DREW).any(axis=1)),
            by_seat=task.cell.seatings.by_seat(indices, won),
            by_entrant=won,
            length=kept.length,
            ending=kept.ending,
            scores=-np.sort(-kept.score, axis=1),
        )
        parts.append(part)
        tallies.append(tally)
    whole = Games(*(np.concatenate(own) for own in zip(*parts, strict=True)))
    return whole, fair_share(tallies) == 1


def logged(line_up: LineUp, cells: Sequence[Cell], problems: Problems) -> Games:
    count, seats = len(line_up.playtests), len(cells[0].names)
    games = Games(*(np.full((count, *more), np.nan) for more in _shapes(seats)))
    for row, playtest in enumerate(line_up.playtests):
        with problems.at(playtest.place):
            if playtest.result:
                games.is_won[row] = playtest.result == WIN
                games.is_drawn[row] = playtest.result == DRAW
            if playtest.result in (DRAW, LOSS):
                games.by_seat[row] = games.by_entrant[row] = 0
            elif playtest.result:
                _note_the_winners(games, row, playtest, line_up, cells)
            games.length[row] = np.nan if playtest.length is None else playtest.length
            games.ending[row] = np.nan if playtest.ending is None else playtest.ending
            games.scores[row] = sorted(playtest.scores, reverse=True) or np.nan
    return games


def _shapes(seats: int) -> list[tuple[int, ...]]:
    return [(), (), (seats,), (seats,), (), (), (seats,)]


def _note_the_winners(
    games: Games, row: int, playtest: Playtest, line_up: LineUp, cells: Sequence[Cell]
) -> None:
    cell, places = cells[0], range(len(cells[0].names))
    seats = _places_of(playtest.winner, playtest.names) if playtest.names else set()
    if (seat := playtest.winner_seat) is not None:
        if seat not in places:
            raise InputError(f"seat {seat + 1} has won, but {len(places)} played.")
        if seats and seat not in seats:
            raise InputError(f"{quoted(playtest.winner)} has won, but is not in seat {seat + 1}.")
        seats.add(seat)
    entrants = seats if line_up.entrants else set()
    if not playtest.names and cell.names == cell.lineup.entrants != tuple(alike(len(places))):
        everyone = dict.fromkeys(name for each in cells for name in each.names)
        entrants = _places_of(playtest.winner, list(everyone) if cells[1:] else cell.names)
    for own, winners in ((games.by_seat, seats), (games.by_entrant, entrants)):
        has_teams = own is games.by_entrant or not cell.rotate
        for team in cell.lineup.teams if has_teams else ():
            winners = winners | set(team) if winners & set(team) else winners
        if winners and (own is games.by_seat or not cells[1:]):
            own[row] = [place in winners for place in places]


def _places_of(winner: str, names: Sequence[str]) -> set[int]:
    """None if a name is there twice."""
    if not winner:
        return set()
    folded = [name.casefold() for name in names]
    known = {name: folded.index(name.casefold()) for name in names}
    try:
        places = look_up("winner", [winner], known)
    except InputError:
        places = look_up("winner", names_in(winner.replace(" and ", " + ")), known)
    return set(places) if all(folded.count(folded[place]) == 1 for place in places) else set()
