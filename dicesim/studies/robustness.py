"""Would the verdict survive better players, or another reading of the rules?"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from dicesim.bots.choosing import ready_bots, why_no_search
from dicesim.errors import InputError
from dicesim.files.toml import dotted
from dicesim.games import GameOption
from dicesim.stats import intervals
from dicesim.stats.intervals import Estimate
from dicesim.studies.plan import options
from dicesim.studies.plan.knobs import knobs_of
from dicesim.studies.plan.options import Bots, Count, Names, RulesOption, SetOption
from dicesim.studies.results.claims import FLIPS, HOLDS, UNSURE, Balance, Key
from dicesim.studies.results.findings import Findings, Rows, columns
from dicesim.studies.results.rows import Level
from dicesim.studies.run.budget import Work, rounded
from dicesim.studies.run.inquiry import Inquiry, inquire, skipping
from dicesim.studies.run.ledger import Variant
from dicesim.views.text.settings import setting
from dicesim.views.text.words import counted, listed

_FEWEST_GAMES, _FEWEST_OF_A_SLOW_BOT = 200, 24
_SLOPPY, _SEARCH = "sloppy:0.2", "search:100"
_TOO_SLOW = 2  # times the allowance, for a bot's fewest games
_MOST_FINDINGS = 24


def robustness(
    game: GameOption,
    *,
    rivals: Bots | None = None,
    change: SetOption | None = None,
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
    seating: str = "rotate",
    threads: Count | None = None,
    scheduler: str | None = None,
    progress: bool | None = None,
) -> Findings:
    """Play the table again under each bot and each open point, and see which findings hold.

    The other options are those of `sensitivity`.

    Args:
        game: A name from `list_games`, the path of a Python file, or a `Game`.
        rivals: The other bots to play it with, or "none". Default: the game's own, `random`,
            `sloppy` and `search:100`.
        change: More readings to try, each on its own: a dict, or texts as in `set`.

    >>> found = robustness("dice-wars", rivals="random", entrants="sustain,aggro", games=5000)
    >>> found.table["flips_under"][0].split(", ")[0]
    'bots=random'
    """
    return inquire(Robustness, locals())


class _Trial(NamedTuple):
    name: str
    changes: Mapping[str, Any]
    options: Mapping[str, Any]


class Robustness(Inquiry):
    name, own_options = "robustness", ("rivals", "change")
    tables = ("table", "trials", "gaps", "skipped")

    def __init__(self, given: Mapping[str, Any]) -> None:
        super().__init__(given)
        if self.kind == "combat":
            raise self.refusal("a fight has no fair share to judge by. Try sensitivity")
        self._trials: list[_Trial] = []
        self._skipped = Rows()
        self.usual: Balance | None = None  # the table as it stands, which may be handed in
        self.played: dict[str, Balance] = {}  # by trial
        layers = options.changes_from(None, self.own["change"])
        asked = [pair for layer in layers for pair in dotted(layer.values)]
        for key, value in asked:
            self.twin({key: value})
        for trial in [
            *self._other_bots(),
            *(_Trial(setting(*p), dict([p]), {}) for p in [*self._readings(), *asked]),
        ]:
            if all(trial.name != other.name for other in self._trials):
                with skipping(self._skipped, trial=trial.name):
                    self.twin(trial.changes)
                    self._trials.append(trial)
        if not self._trials:
            others = "".join(f". {row['reason'].rstrip('.')}" for row in self._skipped[:1])
            raise self.refusal(
                f"it has no other bot and no open point. Name a reading with --change{others}"
            )

    def _other_bots(self) -> list[_Trial]:
        given = options.bots_from(self.own["rivals"], "rivals")
        playing = {bot.name for bot in self.request.bots}
        if self.request.is_named_after_bots and len(playing) > 1:
            if given and given != ["none"]:
                raise InputError("the bots are the entrants here, so there are no rivals to try.")
            return []
        ready = ready_bots(self.game) if self.game.decisions else []
        usual = [*ready[1:], *[_SLOPPY] * ("greedy" in ready), _SEARCH] if ready else []
        if not given and (why := why_no_search(self.game)):
            usual.remove(_SEARCH)
            self._skipped.append({"trial": f"bots={_SEARCH}", "reason": why})
            self.notes.append(why)
        seats: dict[str, Any] = (
            {"players": len(self.request.entrants), "entrants": None} if self.game.all_alike else {}
        )
        trials = []
        for bot in [] if given == ["none"] else given or usual:
            request = self.variant(bots=[bot], **seats).request
            self.notes += request.bots[0].notes
            if {request.bots[0].name} != playing:
                trials.append(_Trial(f"bots={request.bots[0].name}", {}, {"bots": [bot], **seats}))
        return trials

    def _readings(self) -> list[tuple[str, Any]]:
        """A game that marks no open point has each of its options tried."""
        with self.study.files.in_use():
            knobs = knobs_of(self.request)
        marked = [(knob.key, value) for knob in knobs if knob.is_open for value in knob.others]
        now = {knob.key.casefold(): knob.value for knob in knobs}
        marked += [
            (k, v)
            for k, values in self.game.readings.items()
            for v in values
            if v != now.get(k.casefold())
        ]
        choices = [knob for knob in knobs if knob.is_usual and isinstance(knob.value, bool | str)]
        return marked or [(knob.key, value) for knob in choices for value in knob.others]

    def find(self) -> tuple[dict[str, Rows], list[str]]:
        cells, own_cost = self.base.cells, self.cost_of(self.request.bots)
        bots = {t.name: self.variant(**t.options) for t in self._trials if t.options}
        costs = {name: self.cost_of(variant.request.bots) for name, variant in bots.items()}
        for name, cost in list(costs.items()) if not self.own["rivals"] else ():
            least = cost * _FEWEST_OF_A_SLOW_BOT * len(cells)
            if cost > own_cost and least > _TOO_SLOW * self.allowance:
                self._trials = [trial for trial in self._trials if trial.name != name]
                self._skipped.append({"trial": name, "reason": "too slow. Name it in --rivals."})
                self.notes.append(f"{name} is too slow here, unless it is named in --rivals.")
                del costs[name]
        self.asked["trials"] = [trial.name for trial in self._trials]
        plain = 1 + len(self._trials) - sum(cost > own_cost for cost in costs.values())
        # Each slower bot has as much time as all the other trials together.
        shares = {
            name: min(1, plain * own_cost / cost) for name, cost in costs.items() if cost > own_cost
        }
        work = [Work(cells, plain * len(cells), own_cost)]
        work += [
            Work(bots[name].cells, share * len(cells), costs[name])
            for name, share in shares.items()
        ]
        games = self.settle(work, _FEWEST_GAMES)
        usual = self.usual = self.usual or self._play(self.base, games)
        self.note_unfinished(usual.tallies)
        claims = [c for c in usual.claims(self.confidence) if not c.is_echo][:_MOST_FINDINGS]
        level = intervals.jointly(self.confidence, max(1, len(claims) * len(self._trials)))
        every = Rows()
        for trial in self._trials:
            share = shares.get(trial.name)
            fewest = min(games, _FEWEST_OF_A_SLOW_BOT)
            count = rounded(max(games * share, fewest), cells[0].rotation) if share else games
            played = self._play(self.variant(trial.changes, **trial.options), count)
            self.played[trial.name] = played
            shown = played.gaps(Level(self.confidence))
            sure = played.gaps(Level(level, strict=True))
            every += [
                {"finding": claim.text, "trial": trial.name, "games": count}
                | columns("gap", claim.oriented(shown[claim.key]), main=True)
                | {"verdict": claim.verdict(sure[claim.key])}
                for claim in claims
                if claim.key in sure
            ]
        gaps = usual.gaps(Level(self.confidence))
        rows = [_row(claim.text, claim.oriented(gaps[claim.key]), every) for claim in claims]
        rows.sort(key=lambda row: (FLIPS, UNSURE, HOLDS).index(row["verdict"]))
        nothing = f"These games show nothing for sure, so nothing is tested: {self.more_games}."
        findings = _findings(rows, len(self._trials)) if rows else [nothing]
        measured = [gap_row(key, gap) for key, gap in gaps.items()]
        return {
            "table": rows,
            "trials": every,
            "gaps": measured,
            "skipped": self._skipped,
        }, findings

    def _play(self, variant: Variant, games: int) -> Balance:
        ((_, tallies),) = self.ledger.tallies([variant], games)
        return Balance(
            self.kind, self.subjects, variant.labels, tallies, self.request.seating == "fixed"
        )


def gap_row(key: Key, gap: Estimate) -> dict[str, Any]:
    """Unlike the findings, these rows are the same whatever the dice show."""
    entrant, opponent = (*(key or ["the players"]), "")[:2]
    return {"entrant": entrant, "opponent": opponent, **columns("gap", gap, main=True)}


def _row(finding: str, gap: Estimate, every: Rows) -> dict[str, Any]:
    under = {
        v: [r["trial"] for r in every if (r["finding"], r["verdict"]) == (finding, v)]
        for v in (FLIPS, UNSURE, HOLDS)
    }
    return {
        "finding": finding,
        **columns("gap", gap, main=True),
        "verdict": next((verdict for verdict in under if under[verdict]), UNSURE),
        "holds": len(under[HOLDS]),
        "flips_under": ", ".join(under[FLIPS]),
        "unsure_under": ", ".join(under[UNSURE]),
    }


def _findings(rows: Rows, trials: int) -> list[str]:
    own = {
        verdict: [row for row in rows if row["verdict"] == verdict]
        for verdict in (HOLDS, FLIPS, UNSURE)
    }
    counts = ", ".join(f"{verdict} {len(own[verdict])}" for verdict in own)
    tried = counted(trials, "other bot or reading", "other bots and readings")
    findings = [f"Of {counted(len(rows), 'finding')}, under {tried}: {counts}."]
    findings += [
        f"That {row['finding']} flips under {listed(row['flips_under'].split(', '))}."
        for row in own[FLIPS][:4]
    ]
    if own[HOLDS]:
        findings.append(f"It holds throughout that {listed(row['finding'] for row in own[HOLDS])}.")
    if own[UNSURE]:
        names = listed(name for row in own[UNSURE] for name in row["unsure_under"].split(", "))
        findings.append(f"The unsure ones are too close to call under {names}.")
    return findings
