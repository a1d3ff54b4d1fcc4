"""Tallies as plain data, as `run.json` and checkpoints hold them."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, cast

import numpy as np

from dicesim.engine.backend.int64 import signed
from dicesim.engine.fights.fight_loop import FightTally
from dicesim.engine.game.outcome import DREW, STILL_IN, WON
from dicesim.engine.play.tally import Counts, PanelTally, Tally, members_of
from dicesim.studies.figures.fight_tables import ExactOdds
from dicesim.studies.plan.cells import Labels

_STANDINGS = {"wins": WON, "draws": DREW, "still_in": STILL_IN}
_MOST_LENGTHS = 10**7


def data_of(tally: Tally | FightTally | ExactOdds) -> dict[str, Any]:
    if isinstance(tally, ExactOdds):
        return {"chances": list(tally.chances)} | _data_of_amounts(tally.amounts)
    head = {"games": tally.games, "digest": f"{tally.digest % 2**64:016x}"}
    if isinstance(tally, FightTally):
        return head | {"outcomes": tally.counts.tolist()} | _data_of_amounts(tally.amounts)
    members = [data_of(own) for own in members_of(tally) if own.games]
    return head | {
        "drawn": tally.drawn,
        "unfinished": tally.unfinished,
        **{name: tally.standings[standing].tolist() for name, standing in _STANDINGS.items()},
        "shares": tally.shares.tolist(),
        "seat_shares": tally.seat_shares.tolist(),
        "sides": _sparse(tally.sides),
        "lengths": _sparse(tally.lengths),
        "endings": tally.endings.tolist(),
        "scores": list(map(_sparse, tally.scores)) if tally.scores.size else [],
        "counter_sums": tally.counter_sums.tolist(),
        "counter_squares": tally.counter_squares.tolist(),
        **({"members": members} if members else {}),
    }


def tally_from(data: Mapping[str, Any], labels: Labels) -> Tally | FightTally | ExactOdds:
    """Raises one of Python's own errors if the data do not fit the labels or each other."""
    seats, endings, counters = len(labels.entrants), len(labels.endings), len(labels.rows)
    if "chances" in data:
        chances = np.array(data["chances"], float).reshape(sum(labels.facets)).tolist()
        return ExactOdds(chances, _amounts_from(data, labels, float))
    digest = signed(int(data["digest"], 16))
    if "outcomes" in data:
        fights = FightTally(
            _array(data["outcomes"], sum(labels.facets)),
            np.array([digest, data["games"]], np.int64),
            _amounts_from(data, labels, int),
        )
        return _checked(
            fights,
            data["games"],
            *np.split(fights.counts, np.cumsum(labels.facets[:-1], dtype=int)),
            *(_array(list(own.values()), -1) for own in data.get("amounts", ())),
        )
    standings = np.zeros((4, seats), np.int64)
    for name, standing in _STANDINGS.items():
        standings[standing] = _array(data[name], seats)
    scores = min(labels.scores, _MOST_LENGTHS)
    tally = Tally(
        totals=np.array([data["games"], data["drawn"], data["unfinished"], digest], np.int64),
        standings=standings,
        shares=_array(data["shares"], seats),
        seat_shares=_array(data["seat_shares"], seats),
        sides=_dense(data["sides"], seats + 1),
        lengths=_dense(data["lengths"], min(labels.lengths[1] + 1, _MOST_LENGTHS)),
        endings=_array(data["endings"], endings),
        scores=_array([_dense(row, scores) for row in data["scores"]], seats, scores),
        counter_sums=_array(data["counter_sums"], counters, seats),
        counter_squares=_array(data["counter_squares"], counters, seats),
    )
    if "members" in data:
        whole = PanelTally.of([cast(Tally, tally_from(own, labels)) for own in data["members"]])
        if not all(map(np.array_equal, whole, tally)):
            raise ValueError("a cell's members do not add up to it")
        tally = whole
    return _checked(tally, data["games"], tally.sides, tally.lengths, tally.endings)


def _data_of_amounts(amounts: Mapping[tuple[int, int], float]) -> dict[str, Any]:
    numbers: dict[int, dict[str, float]] = {}
    for (place, amount), weight in sorted(amounts.items()):
        numbers.setdefault(place, {})[str(amount)] = weight
    return {"amounts": list(numbers.values())} if numbers else {}


def _amounts_from(data: Mapping[str, Any], labels: Labels, kind: type) -> Any:
    numbers = zip(range(len(labels.numbers)), data.get("amounts", ()), strict=True)
    return Counter({(place, int(k)): kind(own[k]) for place, own in numbers for k in own})


def _checked(tally: Tally | FightTally, games: int, *histograms: Counts) -> Tally | FightTally:
    if games < 1 or any(counts.sum() != games or counts.min() < 0 for counts in histograms):
        raise ValueError("a cell's counts do not add up to its games")
    return tally


def _array(values: Any, *shape: int) -> Counts:
    return np.array(values, np.int64).reshape(shape)


def _sparse(counts: Counts) -> dict[str, int]:
    return {str(place): int(counts[place]) for place in np.flatnonzero(counts)}


def _dense(counts: Mapping[str, int], size: int) -> Counts:
    dense = np.zeros(size, np.int64)
    dense[[int(place) for place in counts]] = list(counts.values())
    return dense
