"""A stored result: `run.json`, which holds everything, and `table.csv`, which is for people."""

import dataclasses
import json
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dicesim.batch.store.migrations import migrated
from dicesim.batch.store.tally_data import data_of, tally_from
from dicesim.errors import InputError
from dicesim.files.outputs import RUN_FILE, TABLE_FILE
from dicesim.files.text import read_bytes
from dicesim.studies.figures.rows import Level, described
from dicesim.studies.plan.cells import Labels
from dicesim.studies.plan.option_values import one_of
from dicesim.studies.results.answer import About, Answer, Point
from dicesim.studies.results.findings import Finding
from dicesim.studies.results.result import Result, result_of
from dicesim.verbs import VERBS
from dicesim.verbs.shared import FilePath
from dicesim.views.formats import export

FORMAT = 1
MAX_STORED_BYTES = 400_000_000
_OPTIONAL = ("scores", "features", "own_names", "measures", "sums", "numbers")  # of the labels
_APART = ("version", "rules")  # of the request: they have places of their own


@dataclass(frozen=True)
class Stored:
    answer: Answer
    title: str
    data_files: Mapping[str, str]
    twice: Sequence[str] = ()  # the cells that the file held more than once
    show: str = "table"  # the table that its experiment shows


def load(path: FilePath) -> Result:
    """A result that `run` stored, with all its tables and its plot. Nothing is played.

    Args:
        path: The result's folder, such as `results/reach`, or a file in it.

    Raises:
        InputError: If it is missing or damaged, or has a format newer than this version reads.

    >>> results = dicesim.run("duel.toml")
    >>> load("results/duel").digest == results["duel"].digest
    True
    """
    return result_of(read_whole(folder_of(path)).answer)


def folder_of(path: FilePath) -> Path:
    given = Path(path).expanduser()
    return given.parent if given.name in (RUN_FILE, TABLE_FILE) and not given.is_dir() else given


def results_under(folder: Path) -> dict[str, Path]:
    """The folder of each result in a folder of results, by name."""
    return {file.parent.name: file.parent for file in folder.glob(f"*/{RUN_FILE}")}


def results_in(folder: Path) -> dict[str, Path]:
    """The same, or the one result that the folder is."""
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder of results.")
    if (folder / RUN_FILE).exists():
        return {folder.resolve().name: folder}
    return results_under(folder)


def texts_of(stored: Stored, experiment: str = "") -> dict[str, str]:
    """By file name. They hold no time or machine, so the same games give the same bytes."""
    answer = stored.answer
    document = {
        "format": FORMAT,
        "experiment": experiment,
        "title": stored.title,
        **({} if stored.show == "table" else {"show": stored.show}),
        "request": {key: value for key, value in answer.request.items() if key not in _APART},
        **{key: answer.request[key] for key in _APART},
        "files": stored.data_files,
        "notes": answer.notes,
        **(_cells_of(answer) if answer.is_tallied else _tables_of(answer)),
        "about": {k: v for k, v in vars(answer.about).items() if v or k != "placeholders"},
        "sketch": answer.sketch,
    }
    return {
        TABLE_FILE: export.csv_of(answer.table("table").frame),
        RUN_FILE: _laid_out(document, "") + "\n",
    }


def _tables_of(answer: Answer) -> dict[str, Any]:
    def lines(rows: Iterable[Mapping[str, Any]]) -> list[_Line]:
        return [_Line(json.dumps(finite(row), ensure_ascii=False)) for row in rows]

    def finite(row: Mapping[str, Any]) -> dict[str, Any]:
        return {name: None if export.is_blank(cell) else cell for name, cell in row.items()}

    return {
        "findings": answer.sentences,
        "facts": lines(finding.as_data() for finding in answer.findings),
        "digest": f"{answer.own_digest:016x}",
        "tables": {name: lines(rows) for name, rows in answer.tables.items()},
    }


class _Line(str):
    """JSON that stays on one line."""


def _cells_of(answer: Answer) -> dict[str, Any]:
    kinds: dict[str, int] = {}  # Cells with the same labels share them.
    cells = [
        {
            **({"point": point.values} if point.values else {}),
            "labels": kinds.setdefault(json.dumps(_data_of_labels(labels)), len(kinds)),
            **({"entrants": labels.entrants} if answer.kind.is_paired else {}),
            **data_of(tally),
        }
        for point in answer.points
        for labels, tally in zip(point.labels, point.tallies, strict=True)
    ]
    return {"cells": cells, "labels": [json.loads(labels) for labels in kinds]}


def _data_of_labels(labels: Labels) -> dict[str, Any]:
    """A game has no entry for what it lacks."""
    data = dataclasses.asdict(labels)
    return {key: value for key, value in data.items() if value or key not in _OPTIONAL}


def _laid_out(value: Any, indent: str) -> str:
    """JSON with a line for each field, and each row of numbers on one line."""
    inner = indent + "  "
    if isinstance(value, Mapping) and value and not all(key.isdigit() for key in value):
        keys = (json.dumps(key, ensure_ascii=False) for key in value)
        lines = (f"{k}: {_laid_out(v, inner)}" for k, v in zip(keys, value.values(), strict=True))
        return "{\n" + ",\n".join(inner + line for line in lines) + f"\n{indent}}}"
    if (
        isinstance(value, list)
        and value
        and all(isinstance(item, Mapping | _Line) for item in value)
    ):
        return "[\n" + ",\n".join(inner + _laid_out(item, inner) for item in value) + f"\n{indent}]"
    return value if isinstance(value, _Line) else json.dumps(value, ensure_ascii=False)


def document_in(folder: Path) -> Any:
    """What its `run.json` holds, unchecked."""
    file = folder / RUN_FILE
    content = read_bytes(file, MAX_STORED_BYTES)
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        cause = "it has the marks of a merge conflict" if b"\n<<<<<<<" in content else error
        raise _damaged(file, cause) from None


def _damaged(file: Path, cause: object) -> InputError:
    return InputError(f"{file}: damaged: {cause}. Store it again with: dicesim run")


def refuse_newer(document: Any, file: Path) -> None:
    version = document.get("format") if isinstance(document, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise InputError(
            f"{file}: format {version} is newer than this dicesim, which reads format {FORMAT}. "
            "Upgrade dicesim."
        )


def read_stored(folder: Path) -> Stored:
    """What the file holds, also if a cell is missing or repeated."""
    file = folder / RUN_FILE
    document = document_in(folder)
    refuse_newer(document, file)
    try:
        if document["format"] != FORMAT:
            raise ValueError("its format is unknown")
        stored = _stored_from(migrated(document))
        answer = stored.answer  # Damage is to show here, where it gets a message.
        _ = answer.caption, answer.sentences, answer.table("table")
        _ = [answer.rows(name, answer.points[0], Level(0.5)) for name in answer.view.guarded]
    except KeyError as error:
        raise _damaged(file, f"{error} is missing") from None
    except (TypeError, ValueError, IndexError, AttributeError, ArithmeticError) as error:
        raise _damaged(file, error) from None
    return stored


def read_whole(folder: Path) -> Stored:
    stored = read_stored(folder)
    answer = stored.answer
    if stored.twice:
        raise _damaged(folder / RUN_FILE, f"the cell {stored.twice[0]} is stored twice")
    if not answer.is_tallied:
        return stored
    entrants, grid = len(answer.request.get("entrants", ())), answer.request.get("vary", {})
    sizes = [answer.kind.size(entrants, len(p.labels[0].entrants))[0] for p in answer.points]
    cells = sum(sizes) + sizes[0] * (math.prod(map(len, grid.values())) - len(sizes))
    if len(answer.tallies) != cells:
        raise _damaged(folder / RUN_FILE, f"it has {len(answer.tallies)} of {cells} cells")
    return stored


def _stored_from(document: Mapping[str, Any]) -> Stored:
    request = dict(document["request"]) | {key: document[key] for key in _APART}
    about, notes = About(**document["about"]), list(map(str, document["notes"]))
    answer, twice = Answer(request, about, notes, sketch=document.get("sketch")), list[str]()
    if "study" in request:
        answer.view = VERBS[one_of("study", request["study"], VERBS)].work.view
        answer.tables, answer.own_digest = dict(document["tables"]), int(document["digest"], 16)
        answer.findings = [Finding.from_data(facts) for facts in document["facts"]]
    else:
        answer.points, twice = _points_in(document)
    files = {str(name): str(digest) for name, digest in document["files"].items()}
    return Stored(answer, str(document["title"]), files, twice, str(document.get("show", "table")))


def _points_in(document: Mapping[str, Any]) -> tuple[list[Point], list[str]]:
    """And the cells that it holds more than once."""
    kinds = [Labels(**labels) for labels in document["labels"]]
    points: dict[str, Point] = {}
    seen, twice = set(), []
    for cell in document["cells"]:
        values, labels = cell.get("point", {}), kinds[cell["labels"]]
        point = points.setdefault(json.dumps(values), Point(values))
        pair = dict(zip(("entrant", "opponent"), cell.get("entrants", ()), strict=False))
        name = described((point.keys | pair).items()) or "of all the entrants"
        if name in seen:
            twice.append(name)
            continue
        seen.add(name)
        point.labels = [*point.labels, labels]
        point.tallies.append(tally_from(cell, labels))
    return list(points.values()), twice
