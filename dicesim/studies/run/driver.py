"""Takes a study from its options to its result."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any

from dicesim.engine.play.runner import Crew
from dicesim.errors import InputError, ResultWarning
from dicesim.files.guard import guarding
from dicesim.studies.plan.grid import grid_from
from dicesim.studies.plan.options import FilePath, one_of
from dicesim.studies.plan.study import Study, kind_named
from dicesim.studies.results.game_tables import table_names
from dicesim.studies.results.result import Makers, Result
from dicesim.studies.results.showing import result_of
from dicesim.studies.run import game_log
from dicesim.studies.run.playing import Listener, Means, Playing

DEBUG_GAMES = 20
_SHAPING = ("entrants", "players", "exact", "repeat", "rules", "set")  # what settles the kind


def run_study(kind: str | None, given: Mapping[str, Any]) -> Result:
    """`given` has the arguments of a public function."""
    given = dict(given)
    means, keep_games = take_means(given), given.pop("keep_games")
    grid = grid_from(given.pop("vary")) if "vary" in given else None
    with guarding():
        game_log.claim(keep_games)
        study = Study(kind, given.pop("game"), given, grid)
        told = warn_of(study.tallied.notes)
        with means.crew() as crew:
            games = play_study(study, crew, means.progress, keep_games)
    found = study.finished()
    warn_of(note for note in found.notes if note not in told)
    return result_of(found, games, study.game)


def table_named(name: str, kind: str | None, given: Mapping[str, Any]) -> str:
    """So that a slip in a table's name is found before a study with these options is played."""
    if kind is None and name != "table":
        shaping = {key: given[key] for key in _SHAPING if key in given}
        grid = grid_from(given["vary"]) if "vary" in given else None
        kind = Study(None, given["game"], shaping, grid).kind
    return one_of("table", name, table_names(kind_named(kind or "simulate")))


def take_means(given: dict[str, Any]) -> Means:
    debug, progress = bool(given.pop("debug")), given.pop("progress")
    if debug and given.get("exact"):
        raise InputError("debug plays games, and exact plays none. Leave one of them out.")
    if debug and given["games"] is None and given["precision"] is None:
        given["games"] = DEBUG_GAMES
    return Means(given.pop("threads"), given.pop("scheduler"), False if debug else progress, debug)


def warn_of(notes: Iterable[str], stacklevel: int = 4) -> list[str]:
    """As from the line that called the public function."""
    told = list(notes)
    for note in told:
        warnings.warn(note, ResultWarning, stacklevel=stacklevel)
    return told


def play_study(
    study: Study,
    crew: Crew,
    progress: bool | None,
    keep_games: bool | FilePath = False,
    listener: Listener | None = None,
) -> Makers:
    """Play what is missing, and give the table of the games if they are kept."""
    request, points = study.requests[0], study.tallied.points
    keys = game_log.as_columns([point.keys for point in points])
    labels = [each for point in points for each in point.labels]
    with game_log.keeping(keep_games, request, labels) as rows:

        def listen(job: Any, chunk: range, games: Any) -> None:
            if rows:
                rows.add(chunk, (job.cell, keys[job.tag[0]], games))
            if listener:
                listener(job, chunk, games)

        tallies = [point.tallies for point in points]
        playing = Playing(study.cells, tallies, crew, progress, listen, keep=bool(rows))
        playing.finish(request, study.widest_margin)
    return {"games": rows.table} if rows else {}
