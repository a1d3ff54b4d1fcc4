"""Is it luck or skill? Is it exciting?"""

import dataclasses
import itertools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from dicesim.bots.choosing import BotOption, choose_bots, default_bot, why_no_search
from dicesim.engine.kernel.streams import key_for
from dicesim.engine.play.cell import Cell
from dicesim.engine.play.tally import WHOLE_WIN
from dicesim.errors import InputError
from dicesim.stats import intervals
from dicesim.stats.intervals import Estimate
from dicesim.studies.figures import game_tables
from dicesim.studies.kinds import SIMULATE, kind_named
from dicesim.studies.plan import option_values
from dicesim.studies.plan.cells import RANDOM_PLAY
from dicesim.studies.plan.request import Setup
from dicesim.studies.results.findings import Finding, Rows, columns, estimate_in
from dicesim.studies.results.view import Shape, View
from dicesim.studies.run.balance_study import BalanceStudy, Found
from dicesim.studies.run.budget import Work, rounded
from dicesim.studies.run.variants import Variant
from dicesim.studies.skill.drama import BRANCHES, LOOKS, drama_of
from dicesim.verbs.balancing import SkillOptions
from dicesim.views.tables.table import AMOUNT, EDGE, RATE, Measure

_DEPTHS = (25, 100, 400)
_FEWEST_GAMES, _MOST_OF_A_CHEAP_RUNG = 48, 20_000
_FEWEST_FOLLOWED, _MOST_FOLLOWED = 60, 2_000
_TOO_WIDE = 0.1  # an interval that rules out little
_EVERY_PAIR_UP_TO = 6  # entrants; more meet only their neighbours in the list


_EDGE = "{subject[0]} over {subject[1]}, {size:+points}."
_VIEW = View(
    question="is it luck or skill?",
    tables={
        "table": Shape(
            ("bot", "against"),
            {"win_rate": Measure(RATE), "fair_share": Measure(RATE), "edge": Measure(EDGE, "")},
        ),
        "drama": Shape(["figure"], {"value": Measure(AMOUNT, "", is_by_row=True)}),
        "chances": Shape((), {"progress": Measure(RATE), "winners_chance": Measure(RATE, "")}),
    },
    sentences={
        "first.better": "Skill counts on {better} of {rungs} rungs. The first is " + _EDGE,
        "first": "No skill shows: no bot clearly beats the one before. The first rung is " + _EDGE,
        "top.better": "The top of the ladder still gains: " + _EDGE,
        "top": "The top of the ladder shows no clear gain: " + _EDGE,
        "few games": "So few games could hide a large edge: raise {option}.",
        "worse": "Weaker than the bot before, so that later rungs may only make up ground: "
        "{subject:listed}.",
        "no winner": "Nobody won any of the games that were followed, "
        "so there is no lead to tell of.",
        "lead": "Between {subject[0]} bots, the lead changes {size:times} a game, "
        "and {comebacks:%} of the winners come back from half of their fair chance.",
        "decided": "On average a game is decided after {size:%} of its moves.",
    },
    plot="study_plots:skill",
    each="rung, or more",
    remark="Edge: the win rate less the fair share.",
    followers=["drama"],
    pools_pairs=True,
)


class _Rung(NamedTuple):
    weaker: str
    stronger: str
    tables: Sequence[tuple[Variant, int]]  # each with the place of the stronger bot


class Skill(BalanceStudy[SkillOptions]):
    name, view = "skill", _VIEW

    def adjusted(self, setup: Setup) -> Setup:
        if not self.game.decisions or (setup.kind and kind_named(setup.kind).is_a_fight):
            raise self.refusal("nobody makes a decision, so it is all luck")
        if self.game.all_alike and setup.entrants is not None:
            raise InputError(f"all start alike in {self.game.name}. Give the ladder in --bots.")
        kind = SIMULATE.name if self.game.all_alike else setup.kind
        return dataclasses.replace(setup, kind=kind, bots=None)

    def prepare(self) -> None:
        self._ladder = option_values.bots_from(self.options.bots) or self._usual_ladder()
        if len(self._ladder) < 2:
            raise InputError("skill needs a ladder of two or more bots, weakest first.")
        names = self.asked["bots"] = [
            choose_bots(self.game, [bot], 1)[0].name for bot in self._ladder
        ]
        self.notes[:] = [note for note in self.notes if note != RANDOM_PLAY]
        self._rungs = [
            _Rung(names[k], names[k + 1], self._tables(*self._ladder[k : k + 2]))
            for k in range(len(names) - 1)
        ]
        self.notes += [
            n for rung in self._rungs for bot in rung.tables[0][0].request.bots for n in bot.notes
        ]

    def _usual_ladder(self) -> list[BotOption]:
        written: list[BotOption] = list(dict.fromkeys(["random", default_bot(self.game).name]))
        if written[1:] and (why := why_no_search(self.game)):
            self.notes.append(why)
            return written
        return [*written, *(f"search:{n}" for n in _DEPTHS)]

    def _tables(
        self, weaker: BotOption, stronger: BotOption, *, everywhere: bool = False
    ) -> list[tuple[Variant, int]]:
        """The stronger bot takes each entrant in turn, so that its fair share is the usual one."""
        names = self.request.entrants
        if self.kind.is_paired:
            count = len(names)
            pairs = itertools.permutations(range(count), 2)
            near = (
                p
                for p in pairs
                if count <= _EVERY_PAIR_UP_TO or (p[0] - p[1]) % count in (1, count - 1)
            )
            seatings = [(tuple(names[k] for k in pair), 0) for pair in near]
        else:
            seatings = [(names, place) for place in range(1 if self.game.all_alike else len(names))]
        tables = []
        for number, (entrants, place) in enumerate(seatings):
            bots = [stronger if everywhere or k == place else weaker for k in range(len(entrants))]
            who = self.seated(entrants)
            seed = (
                key_for(self.request.seed, [str(number), str(everywhere)], "ladder").start % 10**9
            )
            tables.append((self.variant(kind=SIMULATE, bots=bots, seed=seed, **who), place))
        return tables

    def find(self) -> Found:
        costs = [self.cost_of(rung.tables[0][0].request.bots) for rung in self._rungs]
        times = [max(costs) / cost for cost in costs]
        work = [
            Work([variant.cells[0] for variant, _ in rung.tables], own if cost > 1 else 1, cost)
            for rung, own, cost in zip(self._rungs, times, costs, strict=True)
        ]
        followed = max(1, max(costs) / (LOOKS * BRANCHES))
        games = self.settle(
            [*work, Work(self.base.cells, followed * LOOKS * BRANCHES)], _FEWEST_GAMES
        )
        counts = [min(games * own, max(games, _MOST_OF_A_CHEAP_RUNG)) for own in times]
        pooled = (self.base.cells[k] for k in game_tables.unmirrored(self.base.labels))
        cells = [cell for cell in pooled if isinstance(cell, Cell)]
        each = rounded(
            min(max(games * followed, _FEWEST_FOLLOWED), _MOST_FOLLOWED) / len(cells),
            cells[0].rotation,
        )
        ((_, usual),) = self.variants.tallies([self.base], each)
        rows = [
            self._row(k, count, game_tables.fair_share(usual) == 1)
            for k, count in enumerate(counts)
        ]
        found = {"table": rows, **drama_of(cells, each, self.ledger, self.confidence)}
        return found, self._findings(found)

    def _rate(
        self, seatings: Sequence[tuple[Variant, int]], games: float
    ) -> tuple[float, int, float]:
        """The stronger bot's win rate, the games, and the fair share."""
        each = rounded(games / len(seatings), seatings[0][0].cells[0].rotation)
        played = [tally for _, (tally,) in self.variants.tallies((v for v, _ in seatings), each)]
        self.note_unfinished(played[:1])
        won = sum(
            int(tally.shares[place]) for tally, (_, place) in zip(played, seatings, strict=True)
        )
        usual = sum(int(tally.shares.sum()) / len(tally.shares) for tally in played)
        total = each * len(played)
        return won / (total * WHOLE_WIN), total, usual / (total * WHOLE_WIN)

    def _row(self, number: int, games: float, is_cooperative: bool) -> dict[str, Any]:
        rung, (weaker, stronger) = self._rungs[number], self._ladder[number : number + 2]
        seatings = (
            self._tables(weaker, stronger, everywhere=True) if is_cooperative else rung.tables
        )
        rate, total, fair = self._rate(seatings, games)
        if is_cooperative:  # A table of the one is measured against a table of the other.
            fair, others, _ = self._rate(self._tables(weaker, weaker), games)

        def edge(level: float) -> Estimate:
            own = intervals.rate(rate, total, level)
            if is_cooperative:
                return intervals.independent(intervals.rate(fair, others, level), own)
            return own.shifted(-fair)

        sure = edge(intervals.jointly(self.confidence, len(self._rungs)))
        return {
            "bot": rung.stronger,
            "against": rung.weaker,
            "games": total,
            "win_rate": rate,
            "fair_share": fair,
            **columns("edge", edge(self.confidence)),
            "verdict": "better" if sure.low > 0 else "worse" if sure.high < 0 else "no clear edge",
        }

    def _findings(self, found: Mapping[str, Rows]) -> list[Finding]:
        rungs = found["table"]
        better = [row for row in rungs if row["verdict"] == "better"]

        def of_a_rung(kind: str, row: Mapping[str, Any]) -> Finding:
            bots, counts = (
                (row["bot"], row["against"]),
                {"better": len(better), "rungs": len(rungs)},
            )
            return Finding(kind, bots, estimate_in(row, "edge"), row["verdict"], counts)

        findings = [of_a_rung("first", (better or rungs)[0])]
        if better and rungs[-1] is not better[0]:
            findings.append(of_a_rung("top", rungs[-1]))
        if not better and rungs[0]["high"] - rungs[0]["low"] > _TOO_WIDE:
            findings.append(Finding("few games", facts=self.more_games))
        if worse := [row["bot"] for row in rungs if row["verdict"] == "worse"]:
            findings.append(Finding("worse", worse))
        drama = {row["figure"]: estimate_in(row, "value") for row in found["drama"]}
        if not drama:
            return [*findings, Finding("no winner")]
        bots, facts = [self.request.bots_as_typed], {"comebacks": drama["comeback_rate"]}
        lead = Finding("lead", bots, drama["lead_changes"], facts=facts)
        return [*findings, lead, Finding("decided", size=drama["decided_at"])]
