"""What is the smallest change that makes it fair?"""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from dicesim.engine.game.names import look_up
from dicesim.engine.kernel.streams import key_for
from dicesim.errors import InputError
from dicesim.files import guard, outputs
from dicesim.files.toml import dotted
from dicesim.stats import intervals
from dicesim.stats.stopping import in_whole_rotations
from dicesim.stats.verdicts import FAIL, PASS, UNDECIDED
from dicesim.studies.exploit import safety
from dicesim.studies.figures.game_tables import unfinished_rate
from dicesim.studies.figures.rows import Level
from dicesim.studies.plan.cells import rotation_of
from dicesim.studies.plan.grid import grid_from
from dicesim.studies.plan.request import Setup, Teaching
from dicesim.studies.plan.rules_patch import patch_of
from dicesim.studies.results.findings import Finding, Rows, columns
from dicesim.studies.results.notes import MANY_UNFINISHED, disputed_tables
from dicesim.studies.results.targets import needs_finished_games
from dicesim.studies.results.view import IS_RATE
from dicesim.studies.run.balance_study import BalanceStudy, Found, skipping
from dicesim.studies.run.budget import Work
from dicesim.studies.run.variants import Variant
from dicesim.studies.tune import race
from dicesim.studies.tune.aims import Aimed, aimed, aims_from
from dicesim.studies.tune.edits import Edit, Edits
from dicesim.studies.tune.race import Standing
from dicesim.studies.tune.reading import VIEW, WORDS
from dicesim.verbs.balancing import TuneOptions

_FEWEST_GAMES = 400
_RACING = 0.995  # the confidence with which a runner is dropped or set aside


class Tune(BalanceStudy[TuneOptions]):
    name, view = "tune", VIEW

    def adjusted(self, setup: Setup) -> Setup:
        return setup.taught_here(adapts=False)

    def prepare(self) -> None:
        if not self.options.vary:
            raise InputError("tune needs a rule to vary, as in --vary KEY=LOW:HIGH.")
        if self.kind.is_a_fight and not self.options.target:
            raise InputError(
                "a fight has no fair share. Give --target attacker.probability=LOW:HIGH."
            )
        self._targets = aims_from(self.options.target, self.layout.answer, self.subjects)
        grid = grid_from(self.options.vary, any_size=True)
        self._edits = Edits(grid, self._values_now(grid))
        if self._edits.count > race.LARGEST_RACE:
            race.optuna_module()
        for key in grid:  # The ends of a range show a slip before anything is played.
            for value in (grid[key][0], grid[key][-1]):
                self._check(key, value)
        ranges = [
            {"show": t.table, **t.picks, **{c: str(list(r)) for c, r in t.ranges.items()}}
            for t in self._targets
        ]
        self.asked |= {"vary": grid, "target": ranges if self.options.target else None}
        self._tried: dict[Edit, Standing] = {}
        self._refused: Rows = []
        self._safety = safety.Check(self)
        self._out: str | None = None

    def claim_outputs(self) -> None:
        super().claim_outputs()
        if self.options.out is not None:
            self._out = guard.claim(self.options.out, outputs.RULES_FILE)

    def _values_now(self, grid: Mapping[str, Any]) -> list[Any]:
        known = {knob.key: knob.value for knob in self.knobs()}
        known |= dict(dotted(self.request.rules.model_dump(mode="json")))
        olds = []
        for key in grid:
            try:
                olds += look_up("rule", [key], known)
            except InputError:
                self.variant({key: grid[key][0]})  # It names a slip in the key.
                olds.append(None)
        return olds

    def _check(self, key: str, value: Any) -> None:
        try:
            self.twin({key: value})
        except InputError as error:
            # Another key may mend what is refused, unless the fault is this key's own.
            if len(self._edits.counts) == 1 or str(error).startswith(key):
                raise InputError(f"vary: {error}") from None

    def find(self) -> Found:
        times = len(self.base.cells) * (race.effort_of(self._edits.count) + race.BEST_FEW + 2)
        work = Work(self.base.cells, times, self.cost_of(self.request.bots))
        games, counts = self.settle([work], _FEWEST_GAMES), self._edits.counts
        if self._edits.count > race.LARGEST_RACE:
            edits = race.searched(counts, self._edits.start, self._judge, games, self.request.seed)
        else:
            edits = list(itertools.product(*map(range, counts)))
        finalists = race.finalists(race.race(edits, self._judge, games))
        confirmed = self._confirmed([*finalists, self._edits.start])
        if all(_verdict(figures) == FAIL for figures in confirmed.values()):
            hopeful = race.look_again(self._undecided(confirmed), self._judge, games)
            confirmed = self._confirmed([*confirmed, *race.finalists(hopeful)])
        ranked = sorted(
            (self._standing(e, figures, games) for e, figures in confirmed.items()), key=_rank
        )
        if self._refused:
            self.notes.append(
                f"the game refused {len(self._refused):,} edits. One: {self._refused[0]['reason']}"
            )
        found = {
            "table": [
                self._row(standing, max(confirmed[standing.edit], key=lambda a: a.excess))
                for standing in ranked
            ],
            "targets": [
                {
                    "edit": self._edits.named(standing.edit),
                    **_cells(figure),
                    "verdict": WORDS[figure.verdict],
                }
                for standing in ranked
                for figure in confirmed[standing.edit]
            ],
            "tried": [
                {
                    "edit": self._edits.named(s.edit),
                    "size": s.size,
                    "games": s.games,
                    "excess": s.excess,
                    "verdict": WORDS[s.verdict],
                }
                for s in sorted(self._tried.values(), key=lambda s: (-s.games, s.excess))
            ],
        }
        findings = self._findings(ranked, confirmed)
        gains, unsafe = self._under_better_play(ranked[0], confirmed[ranked[0].edit])
        if self._out:
            told = [finding.sentence(VIEW.sentences) for finding in (findings[0], *unsafe)]
            self._write(self._out, ranked[0], told)
        return found | {"gains": gains.rows}, [findings[0], *unsafe, *findings[1:]]

    def _under_better_play(
        self, best: Standing, figures: Sequence[Aimed]
    ) -> tuple[safety.Gains, list[Finding]]:
        """The gains under the best edit, and the finding that they would undo it, if they would."""
        rates = [f for f in figures if f.column == "win_rate" and f.verdict != FAIL]
        if best.verdict == FAIL or not rates:
            return safety.Gains(), []
        teaching = Teaching(self.setup.layers, adapts=True)
        gains = self._safety.gains_at(
            self.variant(self._edits.changes(best.edit), teaching=teaching).request
        )
        moved = [
            (figure._replace(estimate=figure.estimate.shifted(shift.value)), shift)
            for figure in rates
            if (shift := gains.shift_of((figure.subject,) if figure.subject else ()))
        ]
        for figure, shift in sorted(moved, key=lambda pair: -pair[0].excess):
            if not figure.allowed[0] <= figure.estimate.value <= figure.allowed[1]:
                return gains, [Finding(safety.UNSAFE, [figure.figure], shift)]
        return gains, []

    def _confirmed(self, finalists: Sequence[Edit]) -> dict[Edit, list[Aimed]]:
        """Their figures on a fresh seed, with intervals that hold all at once."""
        edits, confirmed = list(dict.fromkeys(finalists)), {}
        seed = key_for(self.request.seed, [], "confirm").start % 10**9
        self.asked["confirmed_on_seed"] = seed
        teaching = Teaching(self.setup.layers, adapts=True)
        variants = [
            self.variant(self._edits.changes(e), seed=seed, teaching=teaching) for e in edits
        ]
        if variants[0].request.training != self.request.training:
            self.asked["training"] = "to confirm"
        for edit, played in zip(edits, self.variants.tallies(variants, self.games), strict=True):
            self.disputed |= disputed_tables(self.kind, played[0].labels, played[1])
            claims = len(edits) * len(self._aimed(*played, Level(self.confidence)))
            level = Level(intervals.jointly(self.confidence, claims), strict=True)
            confirmed[edit] = self._aimed(*played, level)
        return confirmed

    def _undecided(self, confirmed: Mapping[Edit, Any]) -> list[Standing]:
        """The other edits that the race has not shown to miss."""
        return [s for s in self._tried.values() if s.verdict != FAIL and s.edit not in confirmed]

    def _judge(self, edits: Sequence[Edit], games: int) -> list[Standing]:
        taken: list[Edit] = []

        def variants() -> Iterator[Variant]:
            for edit in edits:
                variant = None
                with skipping(self._refused):
                    variant = self.twin(self._edits.changes(edit))
                if variant:
                    taken.append(edit)
                    yield variant

        games = min(self.games, in_whole_rotations(games, rotation_of(self.base.cells)))
        standings = [
            self._standing(taken[k], self._aimed(variant, tallies, Level(_RACING)), games)
            for k, (variant, tallies) in enumerate(self.variants.tallies(variants(), games))
        ]
        self._tried |= {standing.edit: standing for standing in standings}
        return standings

    def _aimed(self, variant: Variant, tallies: Sequence[Any], level: Level) -> list[Aimed]:
        figures = list(aimed(self._targets, variant, tallies, level))
        if needs_finished_games(self._targets):
            rate = unfinished_rate(variant.labels, tallies, level)
            if rate.value > MANY_UNFINISHED:
                figures.append(Aimed("unfinished_rate", "", True, rate, (0, MANY_UNFINISHED)))
        return figures

    def _standing(self, edit: Edit, figures: Sequence[Aimed], games: int) -> Standing:
        excess = max((figure.excess for figure in figures), default=0)
        return Standing(edit, self._edits.size(edit), _verdict(figures), excess, games)

    def _row(self, standing: Standing, worst: Aimed) -> dict[str, Any]:
        values = self._edits.values(standing.edit)
        row = {
            "edit": self._edits.named(standing.edit),
            "size": standing.size,
            **_cells(worst),
            "verdict": WORDS[standing.verdict],
        }
        return row | {f"rules.{key}" if key in row else key: value for key, value in values.items()}

    def _findings(
        self, ranked: Sequence[Standing], confirmed: Mapping[Edit, Sequence[Aimed]]
    ) -> list[Finding]:
        def at_worst(kind: str, edit: Edit, verdict: str = "") -> Finding:
            worst = max(confirmed[edit], key=lambda each: each.excess)
            unit = "%" if worst.is_rate else ""
            facts = {"figure": worst.figure, "unit": unit, "finalists": len(ranked)}
            return Finding(kind, [self._edits.named(edit)], worst.estimate, verdict, facts)

        best, undecided = ranked[0], len(self._undecided(confirmed))
        kind = "no change" if best.edit == self._edits.start and best.verdict != FAIL else "edit"
        findings = [at_worst(kind, best.edit, WORDS[best.verdict])]
        if best.verdict == UNDECIDED:
            findings.append(Finding("few games", facts=self.more_games))
        elif best.verdict == FAIL and undecided:
            findings = [
                at_worst("nearest", best.edit),
                Finding("not ruled out", facts={"edits": undecided, **self.more_games}),
            ]
        if smaller := [s.edit for s in ranked if s.verdict == UNDECIDED and s.size < best.size]:
            findings.append(Finding("smaller", list(map(self._edits.named, smaller))))
        if best.edit != self._edits.start:
            findings.append(at_worst("as it stands", self._edits.start))
        how = "searched for with optuna" if self._edits.count > race.LARGEST_RACE else "raced"
        facts = {"tried": len(self._tried), "edits": self._edits.count, "how": how}
        return [*findings, Finding("method", verdict="" if self.games else "exact", facts=facts)]

    def _write(self, out: str, best: Standing, findings: Sequence[str]) -> None:
        if best.verdict == FAIL or (best.verdict == UNDECIDED and best.miss):
            self.notes.append(f"{out} was not written, since no edit was shown to meet the target.")
            return
        request = self.variant(self._edits.changes(best.edit)).request
        heading = f"{self.game.title}, tuned for {request.bots_as_typed or 'its dice'}."
        guard.write(out, outputs.RULES_FILE, patch_of(request, [heading, *findings], out))
        if best.verdict != PASS:
            self.notes.append(f"{out} holds an edit that is not yet shown to meet it.")


def _verdict(figures: Sequence[Aimed]) -> str:
    return next((v for v in (FAIL, UNDECIDED) if any(f.verdict == v for f in figures)), PASS)


def _cells(figure: Aimed) -> dict[str, Any]:
    allowed = dict(zip(("allowed_low", "allowed_high"), figure.allowed, strict=True))
    parts = {"column": figure.column, "subject": figure.subject, IS_RATE: figure.is_rate}
    return {"figure": figure.figure, **columns("value", figure.estimate), **allowed, **parts}


def _rank(standing: Standing) -> tuple[int, float, float, float]:
    return list(WORDS).index(standing.verdict), standing.miss, standing.size, standing.excess
