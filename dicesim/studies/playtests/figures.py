"""The figures that a log can be compared in, each as a value for every game."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dicesim.engine.play.cell import Cell
from dicesim.studies.playtests.samples import Games, Values


class Sample(NamedTuple):
    """Of one line-up."""

    cells: Sequence[Cell]
    logged: Games
    simulated: Games
    is_one_side: bool  # whether all win or lose together


class Figure(NamedTuple):
    name: str
    label: str  # in words
    is_rate: bool = True


class Part(NamedTuple):
    """One line-up's values for a figure."""

    logged: Values
    simulated: Values
    origin: float = 0  # from which the figure is counted


def figures_of(
    samples: Sequence[Sample], *, has_entrants: bool, has_winners: bool
) -> dict[Figure, list[Part]]:
    rivalries = [each.logged for each in samples if not each.is_one_side]
    is_whole = {
        name: not any(np.isnan(getattr(games, name)).any() for games in rivalries)
        for name in ("by_seat", "by_entrant", "is_won")
    }
    # A game with no winner written down may have been a draw, unless the log writes draws down.
    has_draws = is_whole["is_won"] or any(np.nansum(games.is_drawn) for games in rivalries)
    found: dict[Figure, list[Part]] = {}
    for sample in samples:
        parts = [*_of_the_course(sample)]
        if sample.is_one_side and has_winners:
            parts += _of_the_win(sample)
        elif has_winners:
            parts += _of_the_seats(sample, with_draws=is_whole["by_seat"])
            if has_entrants:
                parts += _of_the_entrants(sample, with_draws=is_whole["by_entrant"])
            if has_draws:
                drawn = Part(sample.logged.is_drawn, sample.simulated.is_drawn)
                parts.append((Figure("draw_rate", "the share of draws"), drawn))
        for figure, (logged, simulated, origin) in parts:
            part = Part(logged[~np.isnan(logged)], simulated[~np.isnan(simulated)], origin)
            if len(part.logged) and len(part.simulated):
                found.setdefault(figure, []).append(part)
    return {figure: parts for figure, parts in found.items() if not _is_void(figure, parts)}


def _is_void(figure: Figure, parts: Sequence[Part]) -> bool:
    """Whether it is the share of something that happens in neither."""
    return figure.is_rate and not any(p.logged.any() or p.simulated.any() for p in parts)


def _of_the_course(sample: Sample) -> Iterator[tuple[Figure, Part]]:
    logged, simulated, endings = sample.logged, sample.simulated, sample.cells[0].game.endings
    yield Figure("mean_length", "the mean length", False), Part(logged.length, simulated.length)
    for number, name in enumerate(endings if endings[1:] else ()):
        ended = np.where(np.isnan(logged.ending), np.nan, logged.ending == number)
        figure = Figure(f"endings.{name}", f"the share of games that end by {name}")
        yield figure, Part(ended, 1.0 * (simulated.ending == number))
    if simulated.scores.size:
        both = logged.scores, simulated.scores.astype(float)
        yield (
            Figure("mean_score", "the mean score", False),
            Part(both[0].mean(axis=1), both[1].mean(axis=1)),
        )
        if simulated.scores.shape[1] > 1 and not sample.is_one_side:
            figure = Figure("mean_margin", "the top score's mean lead", False)
            own, others = (scores[:, 0] - scores[:, 1] for scores in both)
            yield figure, Part(own, others)


def _of_the_win(sample: Sample) -> Iterator[tuple[Figure, Part]]:
    """In a log that writes no loss down, a game with no winner is one."""
    won = sample.logged.is_won
    won = won if (won == 0).any() else np.nan_to_num(won)
    yield Figure("win_rate", "the share of games won"), Part(won, 1.0 * sample.simulated.is_won)


def _wins(sample: Sample, field: str, places: Sequence[int], *, with_draws: bool) -> Part:
    """A draw is split evenly, since a log seldom says among whom."""
    winners = getattr(sample.simulated, field)[sample.simulated.is_won == 1]
    fair = float(winners.mean(dtype=float)) if len(winners) else 0.0

    def values(games: Games) -> Values:
        undecided = np.where((games.is_drawn == 1) & with_draws, fair, np.nan)
        return np.where(games.is_won == 1, getattr(games, field)[:, places].mean(axis=1), undecided)

    return Part(values(sample.logged), values(sample.simulated), fair)


def _has_every_winner(sample: Sample, field: str) -> bool:
    """A log may name one of several partners. The first seat is taken to be named if it wins."""
    most = (np.nansum(getattr(g, field), axis=1).max() for g in (sample.logged, sample.simulated))
    return bool(next(most) > 1 or next(most) <= 1)


def _of_the_seats(sample: Sample, *, with_draws: bool) -> Iterator[tuple[Figure, Part]]:
    seats = len(sample.cells[0].names)
    if sample.cells[0].is_seated:
        first = _wins(sample, "by_seat", [0], with_draws=with_draws)
        yield Figure("first_seat_edge", "the first seat's edge"), first
        for seat in range(1, seats) if seats > 2 and _has_every_winner(sample, "by_seat") else ():
            figure = Figure(f"seats.{seat + 1}.win_rate", f"the win rate of seat {seat + 1}")
            yield figure, _wins(sample, "by_seat", [seat], with_draws=with_draws)._replace(origin=0)


def _of_the_entrants(sample: Sample, *, with_draws: bool) -> Iterator[tuple[Figure, Part]]:
    names = sample.cells[0].names
    if not sample.cells[1:] and len(set(names)) > 1 and _has_every_winner(sample, "by_entrant"):
        for name in dict.fromkeys(names):
            places = [place for place, own in enumerate(names) if own == name]
            wins = _wins(sample, "by_entrant", places, with_draws=with_draws)
            yield Figure(f"{name}.win_rate", f"the win rate of {name}"), wins._replace(origin=0)
