"""What is the smallest change that makes it fair?"""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from dicesim.engine.game.names import look_up
from dicesim.engine.kernel.streams import key_for
from dicesim.errors import InputError
from dicesim.files import guard, outputs
from dicesim.files.toml import dotted
from dicesim.games import GameOption
from dicesim.stats import intervals
from dicesim.stats.stopping import in_whole_rotations
from dicesim.stats.verdicts import FAIL, PASS, UNDECIDED
from dicesim.studies.plan.cells import rotation_of
from dicesim.studies.plan.grid import VaryOption, grid_from
from dicesim.studies.plan.knobs import knobs_of
from dicesim.studies.plan.options import Bots, Count, FilePath, Names, RulesOption, SetOption
from dicesim.studies.plan.rules_patch import patch_of
from dicesim.studies.results.findings import Findings, Rows, columns
from dicesim.studies.results.game_tables import unfinished_rate
from dicesim.studies.results.rows import Level
from dicesim.studies.results.tallied import MANY_UNFINISHED
from dicesim.studies.results.targets import needs_finished_games
from dicesim.studies.run.budget import Work
from dicesim.studies.run.inquiry import Inquiry, inquire, skipping
from dicesim.studies.run.ledger import Variant
from dicesim.studies.tune import race
from dicesim.studies.tune.aims import Aimed, TargetOption, aimed, aims_from
from dicesim.studies.tune.edits import Edit, Edits
from dicesim.studies.tune.race import Standing
from dicesim.views.text.number_format import is_rate
from dicesim.views.text.words import counted, in_words, listed

_FEWEST_GAMES = 400
_RACING = 0.995  # the confidence with which a runner is dropped or set aside
WORDS = {PASS: "meets", UNDECIDED: "undecided", FAIL: "misses"}


def tune(
    game: GameOption,
    *,
    vary: VaryOption,
    target: TargetOption | None = None,
    out: FilePath | None = None,
    kind: str | None = None,
    entrants: Names | None = None,
    players: Count | None = None,
    bots: Bots | None = None,
    exact: bool = False,
    repeat: Count | None = None,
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
    """Search for the smallest edits that meet the targets, and confirm each on a fresh seed.

    The other options are those of `sensitivity`.

    Args:
        game: A name from `list_games`, the path of a Python file, or a `Game`.
        vary: The values that each rule may take, as in `sweep`.
        target: Texts such as `"mean_length=20:30"`, or dicts written as `[[expect]]` is.
            Default: every entrant within 2 points of fair or, among copies, every seat.
        out: A rules file to write the best edit to, with the changes that were given.

    >>> found = tune("dice-wars", vary="max_units=1:4", target="mean_length=0:1", games=400)
    >>> found.findings[0].startswith("No edit that was tried meets")
    True
    """
    return inquire(Tune, locals())


class Tune(Inquiry):
    name, own_options, tables = "tune", ("vary", "target", "out"), ("table", "targets", "tried")

    def __init__(self, given: Mapping[str, Any]) -> None:
        super().__init__(given)
        if not self.own["vary"]:
            raise InputError("tune needs a rule to vary, as in --vary KEY=LOW:HIGH.")
        if self.kind == "combat" and not self.own["target"]:
            raise InputError(
                "a fight has no fair share. Give --target attacker.probability=LOW:HIGH."
            )
        self._targets = aims_from(self.own["target"], self.study.tallied, self.subjects)
        grid = grid_from(self.own["vary"], any_size=True)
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
        self.asked |= {"vary": grid, "target": ranges if self.own["target"] else None}
        self._tried: dict[Edit, Standing] = {}
        self._refused: Rows = []
        self._out: str | None = None

    def claim_outputs(self) -> None:
        if self.own["out"] is not None:
            self._out = guard.claim(self.own["out"], outputs.RULES_FILE)

    def _values_now(self, grid: Mapping[str, Any]) -> list[Any]:
        with self.study.files.in_use():
            known = {knob.key: knob.value for knob in knobs_of(self.request)}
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

    def find(self) -> tuple[dict[str, Rows], list[str]]:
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
        if self._out:
            self._write(self._out, ranked[0], findings[0])
        return found, findings

    def _confirmed(self, finalists: Sequence[Edit]) -> dict[Edit, list[Aimed]]:
        """Their figures on a fresh seed, with intervals that hold all at once."""
        edits, confirmed = list(dict.fromkeys(finalists)), {}
        seed = key_for(self.request.seed, [], "confirm").start % 10**9
        self.asked["confirmed_on_seed"] = seed
        variants = [self.variant(self._edits.changes(edit), seed=seed) for edit in edits]
        for edit, played in zip(edits, self.ledger.tallies(variants, self.games), strict=True):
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
            for k, (variant, tallies) in enumerate(self.ledger.tallies(variants(), games))
        ]
        self._tried |= {standing.edit: standing for standing in standings}
        return standings

    def _aimed(self, variant: Variant, tallies: Sequence[Any], level: Level) -> list[Aimed]:
        figures = list(aimed(self._targets, variant, tallies, level))
        if needs_finished_games(self._targets):
            rate = unfinished_rate(variant.labels, tallies, level)
            if rate.value > MANY_UNFINISHED:
                figures.append(Aimed("unfinished_rate", rate, (0, MANY_UNFINISHED)))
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
    ) -> list[str]:
        def worst(edit: Edit) -> str:
            figure = max(confirmed[edit], key=lambda each: each.excess)
            unit = "%" if is_rate(figure.figure.split()[0]) else ""
            return f"{figure.figure} is {in_words(figure.estimate, unit)}"

        best, name = ranked[0], self._edits.named(ranked[0].edit)
        if best.verdict == PASS and best.edit == self._edits.start:
            findings = [f"The rules meet the target as they stand: at worst, {worst(best.edit)}."]
        elif best.verdict == PASS:
            findings = [
                f"The smallest edit that was shown to meet the target is {name}: "
                f"at worst, {worst(best.edit)}."
            ]
        elif best.verdict == UNDECIDED:
            who = "the rules as they stand" if best.edit == self._edits.start else name
            findings = [
                f"Nothing was shown to meet the target, but {who} may: "
                f"at worst, {worst(best.edit)}.",
                f"More games can decide it: {self.more_games}.",
            ]
        elif undecided := len(self._undecided(confirmed)):
            findings = [
                f"Nothing was shown to meet the target. The nearest of the {len(ranked)} that were "
                f"played in full is {name}: {worst(best.edit)}.",
                f"{counted(undecided, 'other edit')} had too few games to rule out: "
                f"{self.more_games}, or vary less.",
            ]
        else:
            findings = [
                f"No edit that was tried meets the target. "
                f"The nearest is {name}: {worst(best.edit)}."
            ]
        if smaller := listed(
            self._edits.named(s.edit)
            for s in ranked[1:]
            if s.verdict == UNDECIDED and s.size < best.size
        ):
            findings.append(f"Smaller, but not decided by these games: {smaller}.")
        if best.edit != self._edits.start:
            findings.append(f"As the rules stand, {worst(self._edits.start)}.")
        how = "searched for with optuna" if self._edits.count > race.LARGEST_RACE else "raced"
        fresh = ", and the best confirmed on a fresh seed" if self.games else ""
        return [
            *findings,
            f"{len(self._tried):,} of {self._edits.count:,} edits were {how}{fresh}.",
        ]

    def _write(self, out: str, best: Standing, finding: str) -> None:
        if best.verdict == FAIL or (best.verdict == UNDECIDED and best.miss):
            self.notes.append(f"{out} was not written, since no edit was shown to meet the target.")
            return
        request = self.variant(self._edits.changes(best.edit)).request
        heading = f"{self.game.title}, tuned for {request.bots_as_typed or 'its dice'}."
        guard.write(out, outputs.RULES_FILE, patch_of(request, [heading, finding], out))
        if best.verdict != PASS:
            self.notes.append(f"{out} holds an edit that is not yet shown to meet it.")


def _verdict(figures: Sequence[Aimed]) -> str:
    return next((v for v in (FAIL, UNDECIDED) if any(f.verdict == v for f in figures)), PASS)


def _cells(figure: Aimed) -> dict[str, Any]:
    allowed = dict(zip(("allowed_low", "allowed_high"), figure.allowed, strict=True))
    return {"figure": figure.figure, **columns("value", figure.estimate, main=True), **allowed}


def _rank(standing: Standing) -> tuple[int, float, float, float]:
    return list(WORDS).index(standing.verdict), standing.miss, standing.size, standing.excess
