"""Is it luck or skill? Is it exciting?"""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from dicesim.bots.choosing import BotOption, choose_bots, default_bot, why_no_search
from dicesim.engine.kernel.streams import key_for
from dicesim.engine.play.cell import Cell
from dicesim.engine.play.tally import WHOLE_WIN
from dicesim.errors import InputError
from dicesim.games import GameOption, find_game
from dicesim.stats import intervals
from dicesim.stats.intervals import Estimate
from dicesim.studies.plan import options
from dicesim.studies.plan.options import Bots, Count, Names, RulesOption, SetOption
from dicesim.studies.results import game_tables
from dicesim.studies.results.findings import Findings, Rows, columns
from dicesim.studies.run.budget import Work, rounded
from dicesim.studies.run.inquiry import Inquiry, inquire
from dicesim.studies.run.ledger import Variant
from dicesim.studies.skill.drama import BRANCHES, LOOKS, drama_of
from dicesim.views.text.words import in_words, listed

_DEPTHS = (25, 100, 400)
_FEWEST_GAMES, _MOST_OF_A_CHEAP_RUNG = 48, 20_000
_FEWEST_FOLLOWED, _MOST_FOLLOWED = 60, 2_000
_TOO_WIDE = 0.1  # an interval that rules out little
_EVERY_PAIR_UP_TO = 6  # entrants; more meet only their neighbours in the list


def skill(
    game: GameOption,
    *,
    kind: str | None = None,
    entrants: Names | None = None,
    players: Count | None = None,
    bots: Bots | None = None,
    games: Count | None = None,
    precision: float | str | None = None,
    budget: float | str | None = None,
    confidence: float | str = 0.95,
    seed: Count = 0,
    rules: RulesOption | None = None,
    set: SetOption | None = None,
    threads: Count | None = None,
    scheduler: str | None = None,
    progress: bool | None = None,
) -> Findings:
    """Play a ladder of bots, each against the one before, and follow the lead through games.

    The other options are those of `sensitivity`.

    Args:
        game: A name from `list_games`, the path of a Python file, or a `Game`.
        bots: The ladder, weakest first. Default: `random`, `greedy` and ever deeper `search`.
        games: Of the slowest rung. Quicker ones play more.

    >>> found = skill("dice-wars", bots="random,greedy", entrants="aggro,aggro", games=100)
    >>> found.table["verdict"].tolist()
    ['better']
    """
    return inquire(Skill, locals())


class _Rung(NamedTuple):
    weaker: str
    stronger: str
    tables: Sequence[tuple[Variant, int]]  # each with the place of the stronger bot


class Skill(Inquiry):
    name, own_options, tables = "skill", ("bots",), ("table", "drama", "chances")

    def __init__(self, given: Mapping[str, Any]) -> None:
        self.game = find_game(given["game"])
        if not self.game.decisions or given.get("kind") == "combat":
            raise self.refusal("nobody makes a decision, so it is all luck")
        if given.get("seating", "rotate") != "rotate":
            raise InputError("skill always rotates the seats.")
        kind = "simulate" if self.game.all_alike else given.get("kind")
        if self.game.all_alike and given.get("entrants") is not None:
            raise InputError(f"all start alike in {self.game.name}. Give the ladder in --bots.")
        super().__init__({**given, "game": self.game, "kind": kind})
        self._ladder = options.bots_from(self.own["bots"]) or self._usual_ladder()
        if len(self._ladder) < 2:
            raise InputError("skill needs a ladder of two or more bots, weakest first.")
        names = self.asked["bots"] = [
            choose_bots(self.game, [bot], 1)[0].name for bot in self._ladder
        ]
        self.notes[:] = [note for note in self.notes if "random play" not in note]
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
        if self.kind == "matchups":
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
            who = {"players": len(entrants)} if self.game.all_alike else {"entrants": entrants}
            seed = (
                key_for(self.request.seed, [str(number), str(everywhere)], "ladder").start % 10**9
            )
            tables.append((self.variant(kind="simulate", bots=bots, seed=seed, **who), place))
        return tables

    def find(self) -> tuple[dict[str, Rows], list[str]]:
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
        ((_, usual),) = self.ledger.tallies([self.base], each)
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
        played = [tally for _, (tally,) in self.ledger.tallies((v for v, _ in seatings), each)]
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
            **columns("edge", edge(self.confidence), main=True),
            "verdict": "better" if sure.low > 0 else "worse" if sure.high < 0 else "no clear edge",
        }

    def _findings(self, found: Mapping[str, Rows]) -> list[str]:
        def edge(row: Mapping[str, Any]) -> str:
            size = in_words(Estimate(row["edge"], row["low"], row["high"]), "points", signed=True)
            return f"{row['bot']} over {row['against']}, {size}"

        rungs = found["table"]
        better = [row for row in rungs if row["verdict"] == "better"]
        if better:
            findings = [
                f"Skill counts on {len(better)} of {len(rungs)} rungs. "
                f"The first is {edge(better[0])}."
            ]
            last = "still gains" if rungs[-1] in better else "shows no clear gain"
            if rungs[-1] is not better[0]:
                findings.append(f"The top of the ladder {last}: {edge(rungs[-1])}.")
        else:
            findings = [
                f"No skill shows: no bot clearly beats the one before. "
                f"The first rung is {edge(rungs[0])}."
            ]
            if rungs[0]["high"] - rungs[0]["low"] > _TOO_WIDE:
                findings.append(f"So few games could hide a large edge: {self.more_games}.")
        if worse := listed(row["bot"] for row in rungs if row["verdict"] == "worse"):
            findings.append(
                f"Weaker than the bot before, so that later rungs may only make up ground: {worse}."
            )
        drama = {
            row["figure"]: Estimate(row["value"], row["low"], row["high"]) for row in found["drama"]
        }
        if not drama:
            return [
                *findings,
                "Nobody won any of the games that were followed, so there is no lead to tell of.",
            ]
        return [
            *findings,
            f"Between {self.request.bots_as_typed} bots, the lead changes "
            f"{in_words(drama['lead_changes'], 'times')} a game, "
            f"and {in_words(drama['comeback_rate'])} of the winners "
            "come back from half of their fair chance.",
            f"On average a game is decided after {in_words(drama['decided_at'])} of its moves.",
        ]
