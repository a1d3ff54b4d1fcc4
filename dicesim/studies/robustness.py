"""Would the verdict survive better players, or another reading of the rules?"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from dicesim.bots.roster import default_bot, ready_bots, why_no_look_ahead
from dicesim.errors import InputError
from dicesim.files.toml import dotted
from dicesim.stats import intervals
from dicesim.stats.intervals import Estimate
from dicesim.studies.exploit import safety
from dicesim.studies.exploit.safety import UNSAFE
from dicesim.studies.figures.rows import Level
from dicesim.studies.plan import option_values
from dicesim.studies.plan.request import Setup
from dicesim.studies.results.claims import FLIPS, HOLDS, UNSURE, Balance, Claim, gap_row
from dicesim.studies.results.findings import Finding, Rows, columns
from dicesim.studies.results.view import CLAIMS, Shape, View
from dicesim.studies.run.balance_study import BalanceStudy, Found, skipping
from dicesim.studies.run.budget import Work, rounded
from dicesim.studies.run.variants import Variant
from dicesim.verbs.balancing import RobustnessOptions
from dicesim.views.tables.table import EDGE, Measure
from dicesim.views.text.settings import setting

_FEWEST_GAMES, _FEWEST_OF_A_SLOW_BOT = 200, 24
_SLOPPY, _SEARCH = "sloppy:0.2", "search:100"
_TOO_SLOW = 2  # times the allowance, for a bot's fewest games
_VERDICTS = (FLIPS, UNSAFE, UNSURE, HOLDS)
_MOST_FINDINGS, _MOST_FLIPS_TOLD = 24, 4


_GAP = {"gap": Measure(EDGE, "")}
_VIEW = View(
    question="does the verdict survive other bots and readings?",
    tables={
        "table": Shape(["finding"], {**_GAP, "better_play": Measure(EDGE)}, internal=["claim"]),
        "trials": Shape(
            ("finding", "trial"),
            _GAP,
            internal=("claim", "bot"),
            title="Each finding under each other bot and reading",
        ),
        "gaps": Shape(("entrant", "opponent"), _GAP, title="Distances from fair"),
        "gains": safety.GAINS,
        "skipped": Shape(("trial", "reason")),
    },
    sentences={
        "nothing": "These games show nothing for sure, so nothing is tested: raise {option}.",
        "count": "Of {findings:count.finding}, under "
        "{trials:count.other bot or reading.other bots and readings}: "
        "holds {holds}, flips {flips}, unsure {unsure}.",
        f"count.{UNSAFE}": "Of {findings:count.finding}, under "
        "{trials:count.other bot or reading.other bots and readings} and better play: "
        "holds {holds}, flips {flips}, unsafe {unsafe}, unsure {unsure}.",
        f"claim.{FLIPS}": "That {subject[0]} flips under {trials:listed}.",
        f"claim.{UNSAFE}": "That {subject[0]} is unsafe: the entrants gain so unequally from "
        "better play that it would move by {size:+points}. See: dicesim exploit",
        f"claim.{HOLDS}": "It holds throughout that {subject:listed}.",
        f"claim.{UNSURE}": "The unsure ones are too close to call under {trials:listed}.",
    },
    plot="study_plots:robustness",
    each="trial",
    remark="Gap: from fair, with the bots and rules as given. Slow bots play fewer games.",
    guarded=["gaps"],
    asked=("entrants", "trials"),
)


class _Trial(NamedTuple):
    name: str
    changes: Mapping[str, Any]
    options: Mapping[str, Any]
    bot: str = ""  # if it tries one, and no reading


class Robustness(BalanceStudy[RobustnessOptions]):
    name, view = "robustness", _VIEW

    def adjusted(self, setup: Setup) -> Setup:
        return setup.taught_here(adapts=False)

    def prepare(self) -> None:
        if self.kind.is_a_fight:
            raise self.refusal("a fight has no fair share to judge by. Try sensitivity")
        self._trials: list[_Trial] = []
        self._skipped, self._check = Rows(), safety.Check(self)
        self.usual: Balance | None = None  # the table as it stands, which may be handed in
        self.played: dict[tuple[str, str], Balance] = {}  # by the trial's name and its bot
        layers = option_values.changes_from(None, self.options.change)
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
        given = option_values.bots_from(self.options.rivals, "rivals")
        playing = {bot.name for bot in self.request.bots}
        if self.request.is_named_after_bots and len(playing) > 1:
            if given and given != ["none"]:
                raise InputError("the bots are the entrants here, so there are no rivals to try.")
            return []
        ready = ready_bots(self.game) if self.game.decisions else []
        beginners = [_SLOPPY] if ready and default_bot(self.game) != "random" else []
        usual = [*ready[1:], *beginners, _SEARCH] if ready else []
        if not given and (why := why_no_look_ahead(self.game)):
            usual.remove(_SEARCH)
            self._skipped.append({"trial": f"bots={_SEARCH}", "reason": why})
            self.notes.append(why)
        seats = self.seated(self.request.entrants) if self.game.all_alike else {}
        trials = []
        for bot in [] if given == ["none"] else given or usual:
            rival = self.variant(bots=[bot], **seats).request.bots[0]
            self.notes += rival.notes
            if {rival.name} != playing:
                trials.append(
                    _Trial(f"bots={rival.name}", {}, {"bots": [bot], **seats}, rival.name)
                )
        return trials

    def _readings(self) -> list[tuple[str, Any]]:
        """A game that marks no open point has each of its options tried."""
        knobs = self.knobs()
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

    def find(self) -> Found:
        cells, own_cost = self.base.cells, self.cost_of(self.request.bots)
        bots = {t.name: self.variant(**t.options) for t in self._trials if t.options}
        costs = {name: self.cost_of(variant.request.bots) for name, variant in bots.items()}
        for name, cost in list(costs.items()) if not self.options.rivals else ():
            least = cost * _FEWEST_OF_A_SLOW_BOT * len(cells)
            if cost > own_cost and least > _TOO_SLOW * self.allowance:
                self._trials = [trial for trial in self._trials if trial.name != name]
                self._skipped.append({"trial": name, "reason": "too slow. Name it in --rivals."})
                bot = bots[name].request.bots_as_typed
                self.notes.append(f"the bot {bot} is too slow to be tried. Name it in --rivals.")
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
        self.warn_of(self.base, usual.tallies)
        claims = [c for c in usual.claims(self.confidence) if not c.is_echo][:_MOST_FINDINGS]
        level = intervals.jointly(self.confidence, max(1, len(claims) * len(self._trials)))
        every = Rows()
        for trial in self._trials:
            share = shares.get(trial.name)
            fewest = min(games, _FEWEST_OF_A_SLOW_BOT)
            count = rounded(max(games * share, fewest), cells[0].rotation) if share else games
            played = self._play(self.variant(trial.changes, **trial.options), count)
            self.played[trial.name, trial.bot] = played
            sure = played.gaps(Level(level, strict=True))
            every += [
                {"finding": claim.text, "trial": trial.name, "games": count}
                | columns("gap", claim.oriented(sure[claim.key]))
                | {CLAIMS: len(claims) * len(self._trials)}
                | {"verdict": claim.verdict(sure[claim.key]), "claim": claim.code, "bot": trial.bot}
                for claim in claims
                if claim.key in sure
            ]
        gaps = usual.gaps(Level(self.confidence))
        under = {claim.text: _trials_by_verdict(claim, every) for claim in claims}
        gains = self._check.gains_at(self.request) if claims else safety.Gains()
        unsafe = gains.unsafe(claims, gaps)
        rows = [_row(c, gaps[c.key], under[c.text], unsafe.get(c)) for c in claims]
        rows.sort(key=lambda row: _VERDICTS.index(row["verdict"]))
        shifts = {claim.text: shift for claim, shift in unsafe.items()}
        nothing = Finding("nothing", facts=self.more_games)
        findings = _findings(rows, under, shifts, len(self._trials)) if rows else [nothing]
        measured = [gap_row(key, gap) for key, gap in gaps.items()]
        return {
            "table": rows,
            "trials": every,
            "gaps": measured,
            "gains": gains.rows,
            "skipped": self._skipped,
        }, findings

    def _play(self, variant: Variant, games: int) -> Balance:
        ((_, tallies),) = self.variants.tallies([variant], games)
        return Balance(
            self.kind, self.subjects, variant.labels, tallies, self.request.seating == "fixed"
        )


def _trials_by_verdict(claim: Claim, every: Rows) -> dict[str, list[str]]:
    own = [row for row in every if row["claim"] == claim.code]
    return {v: [r["trial"] for r in own if r["verdict"] == v] for v in (FLIPS, UNSURE, HOLDS)}


def _row(
    claim: Claim, gap: Estimate, under: Mapping[str, list[str]], shift: Estimate | None
) -> dict[str, Any]:
    """`shift` is what better play would do, if that makes the claim unsafe."""
    verdict = next((verdict for verdict in under if under[verdict]), UNSURE)
    return {
        "finding": claim.text,
        **columns("gap", claim.oriented(gap)),
        "verdict": UNSAFE if shift and verdict != FLIPS else verdict,
        "holds": len(under[HOLDS]),
        "flips_under": ", ".join(under[FLIPS]),
        "unsure_under": ", ".join(under[UNSURE]),
        "better_play": shift.value if shift else None,
        "claim": claim.code,
    }


def _findings(
    rows: Rows,
    under: Mapping[str, Mapping[str, list[str]]],
    shifts: Mapping[str, Estimate],
    trials: int,
) -> list[Finding]:
    """`under` has the trials of each row's finding, by their verdict."""
    own = {v: [row["finding"] for row in rows if row["verdict"] == v] for v in _VERDICTS}
    counts = {verdict: len(own[verdict]) for verdict in own}
    facts = {"findings": len(rows), "trials": trials, **counts}
    findings = [Finding("count", verdict=UNSAFE if own[UNSAFE] else "", facts=facts)]
    findings += [
        Finding("claim", [claim], verdict=FLIPS, facts={"trials": under[claim][FLIPS]})
        for claim in own[FLIPS][:_MOST_FLIPS_TOLD]
    ]
    findings += [
        Finding("claim", [claim], shift, UNSAFE)
        for claim, shift in list(shifts.items())[:_MOST_FLIPS_TOLD]
    ]
    if own[HOLDS]:
        findings.append(Finding("claim", own[HOLDS], verdict=HOLDS))
    if own[UNSURE]:
        close = [trial for claim in own[UNSURE] for trial in under[claim][UNSURE]]
        findings.append(Finding("claim", own[UNSURE], verdict=UNSURE, facts={"trials": close}))
    return findings
