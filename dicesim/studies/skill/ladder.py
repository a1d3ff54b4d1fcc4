"""Is it luck or skill? Is it exciting?"""

import dataclasses
from collections.abc import Sequence
from typing import Any, NamedTuple

from dicesim.bots.choosing import BotOption, player_for
from dicesim.bots.learned import minds
from dicesim.bots.roster import (
    LEARNED,
    default_bot,
    is_easily_learned,
    plain_bot,
    playout_bot,
    why_no_look_ahead,
)
from dicesim.engine.game.outcome import WON
from dicesim.engine.play.cell import Cell
from dicesim.errors import InputError
from dicesim.studies.figures import game_tables
from dicesim.studies.kinds import SIMULATE, kind_named
from dicesim.studies.plan import option_values
from dicesim.studies.plan.cells import RANDOM_PLAY
from dicesim.studies.plan.request import Setup
from dicesim.studies.results.findings import Finding, Rows, estimate_in
from dicesim.studies.results.view import Shape, View
from dicesim.studies.run import duels
from dicesim.studies.run.balance_study import BalanceStudy, Found
from dicesim.studies.run.budget import Work, rounded
from dicesim.studies.skill.drama import BRANCHES, LOOKS, drama_of
from dicesim.verbs.balancing import SkillOptions
from dicesim.views.tables.table import AMOUNT, RATE, Measure

_DEPTHS, _DEPTHS_ON_LEARNED = (25, 100, 400), (100,)
_FEWEST_GAMES, _MOST_OF_A_CHEAP_RUNG = 48, 20_000
_FEWEST_FOLLOWED, _MOST_FOLLOWED = 60, 2_000
_TOO_WIDE = 0.1  # an interval that rules out little


_EDGE = "{subject[0]} over {subject[1]}, {size:+{unit}}."
_VIEW = View(
    question="is it luck or skill?",
    tables={
        "table": duels.SHAPE,
        "drama": Shape(
            ["figure"], {"value": Measure(AMOUNT, "", is_by_row=True)}, title="How tense it is"
        ),
        "chances": Shape(
            (),
            {"progress": Measure(RATE), "winners_chance": Measure(RATE, "")},
            title="The winner's chance, as a game goes on",
        ),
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
        "always won": "Every game was won, so there is no lead to tell of.",
        "lead": "Between {subject[0]} bots, the lead changes {size:times} a game, "
        "and {comebacks:%} of the winners come back from half of their fair chance.",
        "decided": "On average a game is decided after {size:%} of its moves.",
    },
    plot="study_plots:skill",
    each="rung, or more",
    remark="Edge: the win rate less the fair share. With no rival: the gain over the weaker bot.",
    followers=["drama"],
    pools_pairs=True,
)


class _Rung(NamedTuple):
    weaker: str
    stronger: str
    tables: Sequence[duels.Seating]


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
        self._duels = duels.Duels(self)
        self._ladder = option_values.bots_from(self.options.bots) or self._usual_ladder()
        if len(self._ladder) < 2:
            raise InputError("skill needs a ladder of two or more bots, weakest first.")
        names = self.asked["bots"] = [player_for(self.game, bot).name for bot in self._ladder]
        self.notes[:] = [note for note in self.notes if note != RANDOM_PLAY]
        self._rungs = [
            _Rung(names[k], names[k + 1], self._duels.seatings(*self._ladder[k : k + 2]))
            for k in range(len(names) - 1)
        ]
        self.notes += [
            n for rung in self._rungs for bot in rung.tables[0][0].request.bots for n in bot.notes
        ]

    def _usual_ladder(self) -> list[BotOption]:
        ladder: list[BotOption] = list(dict.fromkeys(["random", plain_bot(self.game)]))
        if ladder[1:] and (why := why_no_look_ahead(self.game)):
            self.notes.append(why)
            return ladder
        if is_easily_learned(self.game) or default_bot(self.game) == LEARNED:
            ladder.append(LEARNED)
        depths = _DEPTHS_ON_LEARNED if playout_bot(self.game).startswith(LEARNED) else _DEPTHS
        return [*ladder, *(f"search:{depth}" for depth in depths)]

    def find(self) -> Found:
        costs = [self.cost_of(rung.tables[0][0].request.bots) for rung in self._rungs]
        times = [max(costs) / cost for cost in costs]
        work = [
            Work(
                [variant.cells[0] for variant, _ in rung.tables],
                own if cost > minds.COST else 1,
                cost,
            )
            for rung, own, cost in zip(self._rungs, times, costs, strict=True)
        ]
        usual_cost = self.cost_of(self.request.bots)
        followed = max(1, max(costs) / (LOOKS * BRANCHES * usual_cost))
        games = self.settle(
            [*work, Work(self.base.cells, followed * LOOKS * BRANCHES, usual_cost)], _FEWEST_GAMES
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
        findings = self._of_the_ladder(rows)
        if all(tally.standings[WON].min() == tally.games for tally in usual):
            return {"table": rows, "drama": [], "chances": []}, [*findings, Finding("always won")]
        drama = drama_of(cells, each, self.ledger, self.confidence)
        return {"table": rows, **drama}, findings + self._of_the_drama(drama["drama"])

    def _row(self, number: int, games: float, is_cooperative: bool) -> dict[str, Any]:
        rung, (weaker, stronger) = self._rungs[number], self._ladder[number : number + 2]
        row = self._duels.row(
            weaker, stronger, games, is_cooperative=is_cooperative, claims=len(self._rungs)
        )
        return {"bot": rung.stronger, "against": rung.weaker, **row}

    def _of_the_ladder(self, rungs: Rows) -> list[Finding]:
        better = [row for row in rungs if row["verdict"] == "better"]

        def of_a_rung(kind: str, row: dict[str, Any]) -> Finding:
            bots, counts = (
                (row["bot"], row["against"]),
                {"better": len(better), "rungs": len(rungs), **self._duels.unit_of(row)},
            )
            return Finding(kind, bots, estimate_in(row, "edge"), row["verdict"], counts)

        findings = [of_a_rung("first", (better or rungs)[0])]
        if better and rungs[-1] is not better[0]:
            findings.append(of_a_rung("top", rungs[-1]))
        if not better and rungs[0]["high"] - rungs[0]["low"] > _TOO_WIDE:
            findings.append(Finding("few games", facts=self.more_games))
        if worse := [row["bot"] for row in rungs if row["verdict"] == "worse"]:
            findings.append(Finding("worse", worse))
        return findings

    def _of_the_drama(self, rows: Rows) -> list[Finding]:
        drama = {row["figure"]: estimate_in(row, "value") for row in rows}
        if not drama:
            return [Finding("no winner")]
        bots, facts = [self.request.bots_as_typed], {"comebacks": drama["comeback_rate"]}
        lead = Finding("lead", bots, drama["lead_changes"], facts=facts)
        return [lead, Finding("decided", size=drama["decided_at"])]
