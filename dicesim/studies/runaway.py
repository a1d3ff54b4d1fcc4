"""Does the leader run away with the game?"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from dicesim.engine.kernel.python_proxies import plain
from dicesim.engine.play.cell import Cell
from dicesim.engine.play.faults import hushed
from dicesim.engine.play.running_scores import RunningScores
from dicesim.engine.play.tally import WHOLE_WIN
from dicesim.stats import intervals, panels
from dicesim.studies.figures import game_tables
from dicesim.studies.results.findings import Finding, Rows, columns, estimate_in
from dicesim.studies.results.view import Shape, View
from dicesim.studies.run.balance_study import BalanceStudy, Found
from dicesim.studies.run.budget import Work, rounded
from dicesim.studies.run.ledger import Task
from dicesim.verbs.balancing import RunawayOptions
from dicesim.views.tables.table import RATE, Measure

MOMENTS = {"a quarter": 1 / 4, "a half": 1 / 2, "three quarters": 3 / 4}
# The leader runs away if its chance is clearly this far on the way from a fair share to certainty.
_TOO_FAR = {"a quarter": 0.6, "a half": 0.8}
RUNS_AWAY = "runs away"

_FEWEST_GAMES, _USUAL_GAMES, _MOST_ON_A_BUDGET = 200, 4_000, 40_000
_GAMES_TO_SEE_THE_END = 60

_VIEW = View(
    question="does the leader run away?",
    tables={
        "table": Shape(
            ["after"],
            {"leader_wins": Measure(RATE, ""), "fair_share": Measure(RATE), "tied": Measure(RATE)},
        )
    },
    sentences={
        "leader": "Whoever leads in {score} after {subject[0]} of the game goes on to win "
        "{size:%} of the time, against a fair share of {fair:.0%}.",
        "later": "After {subject[0]} it is {size:%}.",
        RUNS_AWAY: "That is a runaway leader: the game is mostly decided after {subject[0]}.",
        "no leader": "Nobody ever leads in {score} before the end. Give the Game a running_score.",
    },
    plot="study_plots:runaway",
    remark="After: that share of a game's moves. Games that are tied at that moment are left out.",
    pools_pairs=True,
)


class _Lead(NamedTuple):
    moment: str
    member: int  # of a panel
    won: float | None  # the leader's share of the win; None if nobody leads alone


class Runaway(BalanceStudy[RunawayOptions]):
    name, view = "runaway", _VIEW

    def prepare(self) -> None:
        if self.kind.is_a_fight or not self.game.decisions:
            raise self.refusal("it has no moves by which to tell how far a game has come")
        cells = (self.base.cells[k] for k in game_tables.unmirrored(self.base.labels))
        self._cells = [cell for cell in cells if isinstance(cell, Cell)]
        if not RunningScores(self.game, self._cells[0]).exist:
            raise self.refusal("it has no score. Give the Game scores or a running_score")

    def find(self) -> Found:
        times = 1 + sum(MOMENTS.values())
        cost = max(self.cost_of(self.request.bots), self.allowance / _USUAL_GAMES / times)
        games = self.settle([Work(self._cells, times, cost)], _FEWEST_GAMES)
        games = games if self.setup.names_its_games else min(games, _MOST_ON_A_BUDGET)
        span = range(rounded(games / len(self._cells), self._cells[0].rotation))
        self.games, leads, tallies = len(span) * len(self._cells), list[_Lead](), []
        for cell in self._cells:
            chunks = list(self.ledger.play([Task(cell, span, keep=True)]))
            tallies += [chunk.tally for chunk in chunks]
            if game_tables.fair_share(tallies) == 1:
                raise self.refusal("all win or lose together")
            moves, shares = (
                np.concatenate([getattr(chunk.kept, name) for chunk in chunks])
                for name in ("moves", "share")
            )
            leads += self._leads(cell, moves.tolist(), cell.seatings.by_seat(span, shares))
        fair = game_tables.fair_share(tallies)
        rows = [self._row(moment, leads, fair) for moment in MOMENTS]
        return {"table": rows}, self._findings(rows)

    def _leads(self, cell: Cell, moves: Sequence[int], shares: Any) -> Iterator[_Lead]:
        """If the winners end with the lowest scores, as in golf, the lowest leads."""
        ends = list(enumerate(moves))[:_GAMES_TO_SEE_THE_END]
        by_direction = {
            way: sum(
                shares[game, seat] for game, seat in self._leaders(cell, ends, way) if seat >= 0
            )
            for way in (1, -1)
        }
        way = -1 if by_direction[-1] > by_direction[1] else 1
        for moment, share in MOMENTS.items():
            moments = [(game, round(share * made)) for game, made in enumerate(moves)]
            for game, seat in self._leaders(cell, moments, way):
                won = None if seat < 0 else int(shares[game, seat]) / WHOLE_WIN
                yield _Lead(moment, game // cell.rotation % cell.members, won)

    def _leaders(
        self, cell: Cell, moments: Sequence[tuple[int, int]], way: int
    ) -> list[tuple[int, int]]:
        """Each game with a seat of the side that leads, or -1. Partners add their scores up."""
        scores, rules = RunningScores(self.game, cell), plain(cell.packed, frozen=True)
        team_of = {entrant: team[0] for team in cell.lineup.teams for entrant in team}
        leaders = []
        with hushed():
            for (game, _), state in zip(moments, cell.positions(moments), strict=True):
                sides = [team_of.get(entrant, entrant) for entrant in cell.seatings.of_game(game)]
                totals = dict.fromkeys(sides, 0.0)
                for side, score in zip(sides, scores.at(state, rules), strict=False):
                    totals[side] += way * score
                best = [side for side in totals if totals[side] == max(totals.values())]
                leaders.append((game, -1 if best[1:] else sides.index(best[0])))
        return leaders

    def _row(self, moment: str, leads: Sequence[_Lead], fair: float) -> dict[str, Any]:
        by_member: dict[int, list[float]] = {}
        for lead in leads:
            if lead.moment == moment and lead.won is not None:
                by_member.setdefault(lead.member, []).append(lead.won)
        games, rate = sum(map(len, by_member.values())), None
        if games:
            votes = [panels.Vote(sum(w) / len(w), len(w) / games) for w in by_member.values()]
            rate = intervals.rate(sum(map(sum, by_member.values())) / games, games, self.confidence)
            rate = panels.widened(rate, votes, self.confidence, (0, 1))
        row = {"after": moment, **columns("leader_wins", rate), "fair_share": fair}
        return row | {"tied": 1 - games / self.games, "games": games}

    def _findings(self, rows: Rows) -> list[Finding]:
        score = RunningScores(self.game, self._cells[0]).name.replace("_", " ")
        facts = {"score": score, "fair": rows[0]["fair_share"]}
        led = [row for row in rows if row["games"]]
        findings = [
            Finding("later" if k else "leader", [row["after"]], estimate_in(row, "leader_wins"))
            for k, row in enumerate(led)
        ]
        if not findings:
            return [Finding("no leader", facts=facts)]
        findings[0] = Finding("leader", findings[0].subject, findings[0].size, facts=facts)
        return findings + [Finding(RUNS_AWAY, [row["after"]]) for row in led if runs_away(row)][:1]


def runs_away(row: dict[str, Any]) -> bool:
    """Of a row of the table. A lead that most games lack does not decide them."""
    if row["after"] not in _TOO_FAR or not row["games"] or row["tied"] > 1 / 2:
        return False
    return bool(row["low"] > row["fair_share"] + _TOO_FAR[row["after"]] * (1 - row["fair_share"]))
