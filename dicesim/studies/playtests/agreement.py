"""Compares a log with the games of each bot, figure by figure."""

import math
import os
from collections.abc import Mapping, Sequence
from typing import Any

from dicesim.bots import roster
from dicesim.bots.choosing import BotOption, player_for
from dicesim.engine.play.cell import Cell
from dicesim.errors import InputError, Problems
from dicesim.stats import intervals, shuffling
from dicesim.stats.shuffling import Fit
from dicesim.studies.plan import option_values
from dicesim.studies.playtests import samples
from dicesim.studies.playtests.figures import Figure, Sample, figures_of
from dicesim.studies.playtests.log import read_log
from dicesim.studies.results.findings import Finding, Rows, columns, estimate_in
from dicesim.studies.results.view import CLAIMS, IS_RATE, Shape, View
from dicesim.studies.run.balance_study import BalanceStudy, Found
from dicesim.studies.run.budget import Work
from dicesim.verbs.balancing import PlaytestsOptions
from dicesim.views.tables.table import AMOUNT, Measure

AGREES, DIFFERS, TOO_FEW = "agrees", "differs", "too few"

_FEWEST_GAMES, _USUAL_GAMES, _MOST_GAMES = 400, 40_000, 1_000_000
_FEWEST_OF_A_LINE_UP, _FOR_EACH_PLAYTEST = 200, 4
_MEAN_OVER_RATE = 2  # A mean may be off by so many times the share that a rate may.
_MOST_TOLD = 5

_VIEW = View(
    question="does the simulation agree with the playtests?",
    tables={
        "table": Shape(
            ["figure"],
            {
                "observed": Measure(AMOUNT, "", is_by_row=True),
                "simulated": Measure(AMOUNT, is_by_row=True),
            },
            internal=["label"],
        ),
        "bots": Shape(["bot"], {"misfit": Measure(AMOUNT)}, title="How well each bot fits the log"),
    },
    sentences={
        f"count.{DIFFERS}": "The {playtests:count.playtest} differ from the simulation in "
        "{count:,} of {figures:count.figure}.",
        f"count.{AGREES}": "The {playtests:count.playtest} agree with the simulation in every "
        "figure.",
        f"count.{TOO_FEW}": "With {playtests:count.playtest}, there are too few to tell for "
        "{count:,} of {figures:count.figure}. No difference shows yet, but one may be there.",
        DIFFERS: "In the playtests, {subject[0]} is {size:{unit}}, but {simulated:{format}} in the "
        "simulation.",
        AGREES: "They agree in {subject:listed}.",
        "doubt": "The largest doubt is {subject[0]}: {size:{unit}}, against {simulated:{format}} "
        "in the simulation. About {more:count.more playtest} would settle it.",
        "bot.only": "The bot that fits best is {subject[0]}. The log differs from every other.",
        "bot.open": "The bot that fits best is {subject[0]}, but the log does not rule out "
        "{others:listed}.",
        "bot.none": "The log differs from every bot. The nearest is {subject[0]}.",
        "guessed": "Where the log does not say who played, the usual line-ups stand in.",
        "unread": "Columns that were not read: {subject:listed}.",
    },
    plot="playtest_plots:agreement",
    remark="More: the playtests that would settle a figure, if it stays where it is.",
    followers=["bots"],
    pools_pairs=True,
)


class Playtests(BalanceStudy[PlaytestsOptions]):
    name, view = "playtests", _VIEW

    def prepare(self) -> None:
        if self.kind.is_a_fight:
            raise self.refusal("it is only a fight so far")
        if self.options.file is None:
            raise InputError('playtests needs a log. Write it as: file = "log.csv"')
        if len({bot.name for bot in self.request.bots}) > 1:
            raise InputError("playtests takes one bot for all seats. Name others in --rivals.")
        self._within = option_values.fraction_from(self.options.within, "within", 0.001, 0.5)
        with self.layout.files.in_use():
            self._log = read_log(os.fspath(self.options.file), self.game)
        self._line_ups, problems = samples.line_ups_of(self._log.playtests, self), Problems()
        self._cells: list[list[Cell]] = []
        self._logged = []
        for line_up in self._line_ups:
            with problems.at(line_up.playtests[0].place):
                self._cells.append(samples.cells_for(line_up, None, self))
                self._logged.append(samples.logged(line_up, self._cells[-1], problems))
        problems.raise_any()
        self._rivals = self._other_bots()
        self.asked |= {"playtests": len(self._log.playtests), "within": self._within}

    def _other_bots(self) -> dict[str, BotOption]:
        given = option_values.bots_from(self.options.rivals, "rivals")
        if given == ["none"] or not (given or self.game.decisions):
            return {}
        usual = [*roster.ready_bots(self.game)[1:], roster.default_bot(self.game)]
        usual += [roster.SLOPPY] if usual[-1] != "random" else []
        named = {player_for(self.game, bot).name: bot for bot in given or usual}
        return {name: bot for name, bot in named.items() if name != self.request.bots_as_typed}

    def find(self) -> Found:
        bots_tried = 1 + len(self._rivals)
        cost = max(2 * self.cost_of(self.request.bots), self.allowance / _USUAL_GAMES / bots_tried)
        work = Work([cells[0] for cells in self._cells], bots_tried, cost)
        self.games = min(self.settle([work], _FEWEST_GAMES), _MOST_GAMES)
        rows = self._rows(self._fits(self._cells))
        if not rows:
            raise InputError(
                f"{self.options.file}: nothing in it can be compared. A winner's name says little "
                "without a column entrants, which lists the names by seat."
            )
        bots = [_of_a_bot(self.request.bots_as_typed, rows)] if self._rivals else []
        for name, bot in self._rivals.items():
            cells = [samples.cells_for(line_up, bot, self) for line_up in self._line_ups]
            bots.append(_of_a_bot(name, self._rows(self._fits(cells))))
        bots.sort(key=lambda row: row["misfit"])
        findings = self._findings(rows) + _of_the_bots(bots) + self._caveats()
        return {"table": [_shown(row) for row in rows], "bots": bots}, findings

    def _fits(self, cells: Sequence[Sequence[Cell]]) -> dict[Figure, Fit]:
        every = []
        for own, logged in zip(cells, self._logged, strict=True):
            count = len(logged.length)
            share = self.games * count // len(self._log.playtests)
            games = max(share, _FOR_EACH_PLAYTEST * count, min(self.games, _FEWEST_OF_A_LINE_UP))
            simulated, is_one_side = samples.simulated(own, games, self)
            every.append(Sample(own, logged, simulated, is_one_side))
        has_entrants, has_winners = not self.game.all_alike, self._log.has_winners
        figures = figures_of(every, has_entrants=has_entrants, has_winners=has_winners)
        level, fits = intervals.jointly(self.confidence, max(1, len(figures))), {}
        for figure, parts in figures.items():
            groups = [(part.logged, part.simulated) for part in parts]
            fit = shuffling.fit_of(groups, level, self.request.seed, is_rate=figure.is_rate)
            origin = sum(part.origin * len(part.logged) for part in parts) / fit.games
            observed, simulated_value = fit.observed.shifted(-origin), fit.simulated - origin
            fits[figure] = fit._replace(observed=observed, simulated=simulated_value)
        return fits

    def _rows(self, fits: Mapping[Figure, Fit]) -> Rows:
        level, rows = intervals.jointly(self.confidence, max(1, len(fits))), []
        for (name, label, is_rate), fit in fits.items():
            size = _MEAN_OVER_RATE * max(abs(fit.simulated), fit.deviation, 1)
            margin = self._within * (1 if is_rate else size)
            verdict = DIFFERS if fit.differs else AGREES if fit.is_within(margin) else TOO_FEW
            more = shuffling.games_to_settle(fit, margin, level, is_rate=is_rate)
            rows.append(
                {"figure": name, **columns("observed", fit.observed), "simulated": fit.simulated}
                | {"verdict": verdict, "playtests": fit.games}
                | {"more": more if verdict == TOO_FEW else None, "distance": fit.distance}
                | {"label": label, IS_RATE: is_rate, CLAIMS: len(fits)}
            )
        return rows

    def _findings(self, rows: Rows) -> list[Finding]:
        def of_a_row(kind: str, row: Mapping[str, Any]) -> Finding:
            unit = {"first_seat_edge": "points"}.get(
                str(row["figure"]), "%" if row[IS_RATE] else ""
            )
            facts = {"unit": unit, "simulated": row["simulated"], "more": row["more"]}
            facts["format"] = {"points": "points", "%": ".1%", "": ",.1f"}[unit]
            return Finding(kind, [row["label"]], estimate_in(row, "observed"), facts=facts)

        ranked = sorted(rows, key=lambda row: -abs(row["distance"]))
        by_verdict = {
            v: [r for r in ranked if r["verdict"] == v] for v in (DIFFERS, TOO_FEW, AGREES)
        }
        worst = next(verdict for verdict, own in by_verdict.items() if own)
        counts = {"playtests": len(self._log.playtests), "figures": len(rows)}
        findings = [Finding("count", (), None, worst, counts | {"count": len(by_verdict[worst])})]
        findings += [of_a_row(DIFFERS, row) for row in by_verdict[DIFFERS][:_MOST_TOLD]]
        findings += [of_a_row("doubt", row) for row in by_verdict[TOO_FEW][:1]]
        if by_verdict[AGREES] and worst != AGREES:
            findings.append(Finding(AGREES, [row["label"] for row in by_verdict[AGREES]]))
        return findings

    def _caveats(self) -> list[Finding]:
        findings = [Finding("guessed")] if any(cells[1:] for cells in self._cells) else []
        return findings + ([Finding("unread", self._log.unread)] if self._log.unread else [])


def _shown(row: Mapping[str, Any]) -> dict[str, Any]:
    return {name: cell for name, cell in row.items() if name != "distance"}


def _of_a_bot(name: str, rows: Rows) -> dict[str, Any]:
    """Its misfit is the root mean square of the figures' distances. Chance alone gives about 1."""
    misfit = math.sqrt(sum(row["distance"] ** 2 for row in rows) / max(1, len(rows)))
    differing = [row["figure"] for row in rows if row["verdict"] == DIFFERS]
    return {"bot": name, "misfit": misfit, "differs_in": ", ".join(differing)}


def _of_the_bots(bots: Rows) -> list[Finding]:
    if not bots:
        return []
    others = [row["bot"] for row in bots[1:] if not row["differs_in"]]
    verdict = "open" if others else "none" if bots[0]["differs_in"] else "only"
    return [Finding("bot", [bots[0]["bot"]], None, verdict, {"others": others})]
