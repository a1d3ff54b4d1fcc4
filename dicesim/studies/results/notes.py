"""The warnings that tallies give cause for, and how any warning reaches its reader."""

import inspect
import warnings
from collections.abc import Iterable, Sequence
from typing import Any

from dicesim.engine.play.tally import Tally, members_of
from dicesim.errors import ResultWarning
from dicesim.studies.figures.rows import Level
from dicesim.studies.kinds import Kind
from dicesim.studies.plan.cells import Labels

MANY_UNFINISHED = 0.05
_FIGURES = {  # by table
    "table": "win rates, lengths or scores",
    "summary": "the summary",
    "seats": "the seats",
    "endings": "endings",
    "counters": "counters",
    "features": "the use of features",
}


def warn_of(notes: Iterable[str]) -> list[str]:
    """As from the line that called into dicesim."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith("dicesim."):
        level, frame = level + 1, frame.f_back
    told = list(notes)
    for note in told:
        warnings.warn(note, ResultWarning, stacklevel=level)
    return told


def are_alike(first: Sequence[Any], second: Sequence[Any]) -> bool:
    """Whether two lists of tallies come from the same games, ending in the same ways."""

    def marks(tallies: Sequence[Any]) -> list[Any]:
        return [(t.games, t.digest, figures(t)) for t in tallies]

    def figures(t: Any) -> Any:
        return t.counter_sums.tolist() if isinstance(t, Tally) else (list(t[0]), t.amounts)

    return marks(first) == marks(second)


def unfinished_notes(tallies: Sequence[Any]) -> list[str]:
    worst = max((t.unfinished / t.games for t in tallies if isinstance(t, Tally)), default=0)
    if worst <= MANY_UNFINISHED:
        return []
    share = f"up to {worst:.0%}" if len(tallies) > 1 else f"{worst:.0%}"
    if all(t.sides[1] == t.games for t in tallies if isinstance(t, Tally)):
        return [f"{share} of the games are unfinished, and count as lost."]
    return [f"{share} of the games are unfinished. Splitting their wins evens out the rates."]


def disputed_tables(kind: Kind, labels: Sequence[Labels], tallies: Sequence[Any]) -> set[str]:
    """Those on whose figures the members of a panel disagree."""

    def is_disputed(table: str) -> bool:
        rows = kind.rows(table, labels, tallies, Level(0.95))
        return any(figure.widening > 1 for row in rows for figure in row.figures.values())

    return set(filter(is_disputed, _FIGURES)) if any(map(members_of, tallies)) else set()


def panel_notes(*disputed: set[str]) -> list[str]:
    figures = [words for table, words in _FIGURES.items() if any(table in own for own in disputed)]
    note = (
        "the members of the learned panel disagree by more than the dice explain, so intervals "
        f"are widened for: {'; '.join(figures)}. More games will not narrow them, but more "
        "training may, as with --bots learned:4."
    )
    return [note] if figures else []


def idle_note(key: str, notes: Sequence[str]) -> list[str]:
    """The warning for a changed key that altered no game, unless the game has given the reason."""
    return [] if any(n.startswith(f"{key} ") for n in notes) else [f"{key} altered no game."]
