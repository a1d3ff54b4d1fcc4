"""Does a game keep to its contract, under any of its rules?"""

import contextlib
import random
import tempfile
import textwrap
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from dicesim.bots.roster import why_no_look_ahead
from dicesim.files.numbers import parse_count
from dicesim.files.text import Snapshot
from dicesim.games import find_game
from dicesim.studies.plan import option_values
from dicesim.studies.plan.request import MAX_SEED, rules_of
from dicesim.studies.results.result import Tables
from dicesim.verbs.designing import VerifyOptions
from dicesim.views.formats import screen
from dicesim.views.tables import blocks
from dicesim.views.text.settings import setting

MAX_CASES = 100_000


class Verification(Tables):
    """What `verify` found. `table` has a row for each check: `check, status, claim, detail`.

    The status is `pass`, `fail`, `skipped` where the check cannot apply, or `blocked` where
    games broke down before they got to it.
    """

    __module__ = "dicesim"

    def __init__(
        self, request: Mapping[str, Any], heading: str, rows: list[dict[str, str]], notes: list[str]
    ) -> None:
        super().__init__(dict(request), {"table": lambda: pd.DataFrame(rows)}, notes)
        self._heading, self._rows = heading, rows

    @property
    def passed(self) -> bool:
        """Whether no check failed."""
        return all(row["status"] != "fail" for row in self._rows)

    def to_text(self, show: str = "table") -> str:
        """As the command prints it."""
        table = self._table(show)
        said = table["claim"].where(table["status"] != "skipped", table["detail"])
        parts = [
            self._heading,
            screen.aligned(blocks.plain(table[["check", "status"]].assign(**{"": said}))),
        ]
        for row in (row for row in self._rows if row["status"] == "fail"):
            detail = "\n".join(map(screen.printable, row["detail"].splitlines()))
            parts.append(f"{row['check']} fails.\n{textwrap.indent(detail, '  ')}")
        return "\n\n".join([*parts, *self.notes, "Passed." if self.passed else "Failed."])


def verification_of(options: VerifyOptions) -> Verification:
    from dicesim.studies.verify import cases as drawing  # hypothesis is slow to import
    from dicesim.studies.verify.checks import CLAIMS, Examiner, reasons_to_skip

    found, layers = find_game(options.game), option_values.changes_from(options.rules, options.set)
    count = parse_count(options.cases, "cases", 1, MAX_CASES)
    seed = parse_count(options.seed, "seed", 0, MAX_SEED)
    with Snapshot().in_use(), _out_of_the_way():
        usual = rules_of(found, layers)
        examiner, skipped = Examiner(found, layers, seed), reasons_to_skip(found)
        first: dict[Any, Any] = {}
        for each in drawing.usual_cases(found, usual):
            # search is slow to compile, and can wait until the rest is mended.
            if each.bot != drawing.search_of(found) or not any(first.values()):
                first[each] = examiner.failures(each, is_usual=True)
        rows = []
        for check, claim in CLAIMS.items():
            case = next((case for case, failures in first.items() if check in failures), None)
            if case is None:
                case = _smallest(drawing.drawn_cases(found, usual), examiner, check, count, seed)
            status, detail = ("skipped", skipped[check]) if check in skipped else ("pass", "")
            if case is not None:
                status, detail = "fail", f"{_named(case)}\n{examiner.failures(case)[check].told()}"
            rows.append({"check": check, "status": status, "claim": claim, "detail": detail})
    if not examiner.games:
        rows = [row | {"status": "blocked"} if row["status"] == "pass" else row for row in rows]
    return Verification(
        {"kind": "verify", "game": found.name, "cases": count, "seed": seed},
        f"{found.title}: {examiner.cases:,} cases tried, {examiner.games:,} games, seed {seed}.",
        rows,
        [*_notes(drawing.without_a_range(usual)), *filter(None, [why_no_look_ahead(found)])],
    )


def _smallest(cases: Any, examiner: Any, check: str, count: int, seed: int) -> Any:
    import hypothesis

    settings = hypothesis.settings(
        max_examples=count,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    with contextlib.suppress(hypothesis.errors.NoSuchExample, hypothesis.errors.Unsatisfiable):
        return hypothesis.find(
            cases,
            lambda case: (
                hypothesis.assume(examiner.accepts(case)) and check in examiner.failures(case)
            ),
            settings=settings,
            random=random.Random(seed),
        )
    return None


@contextlib.contextmanager
def _out_of_the_way() -> Iterator[None]:
    """hypothesis would leave a folder of its own in the designer's."""
    from hypothesis import configuration

    usual = vars(configuration).get("__hypothesis_home_directory")
    with tempfile.TemporaryDirectory() as folder:
        configuration.set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            configuration.set_hypothesis_home_dir(usual)


def _named(case: Any) -> str:
    parts = [" ".join(setting(*change) for change in case.changes) or "the rules as they stand"]
    parts += [(" against " if case.is_a_fight else ", ").join(case.entrants)]
    parts += [
        f"{case.players} players" if case.players else "",
        f"{case.bot} bots" if case.bot else "",
    ]
    return f"Smallest case: {'; '.join(filter(None, parts))}."


def _notes(unbounded: list[str]) -> list[str]:
    return [f"Not varied, for want of a range: {', '.join(unbounded)}."] if unbounded else []
