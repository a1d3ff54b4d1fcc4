"""A stored result: `run.json`, which holds everything, and `table.csv`, which is for people."""

import dataclasses
import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dicesim.batch.store.migrations import gaps_from
from dicesim.batch.store.tally_data import data_of, tally_from
from dicesim.errors import InputError
from dicesim.files.outputs import RUN_FILE, TABLE_FILE
from dicesim.files.text import read_bytes
from dicesim.studies.plan.cells import Labels
from dicesim.studies.plan.options import FilePath
from dicesim.studies.results.findings import Findings, Found
from dicesim.studies.results.result import Result
from dicesim.studies.results.rows import described
from dicesim.studies.results.showing import caption_of, result_of
from dicesim.studies.results.tallied import About, Point, Tallied
from dicesim.views.formats import export

FORMAT = 1
MAX_STORED_BYTES = 400_000_000
_OPTIONAL = ("scores", "features", "own_names", "measures", "sums")  # of the labels
_APART = ("version", "rules")  # of the request: they have places of their own


@dataclass(frozen=True)
class Stored:
    found: Tallied
    title: str
    data_files: Mapping[str, str]
    twice: Sequence[str] = ()  # the cells that the file held more than once


@dataclass(frozen=True)
class StoredFindings:
    """Of a study of balance, which keeps its tables rather than its many tallies."""

    found: Found
    title: str
    data_files: Mapping[str, str]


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
    return shown(read_whole(folder_of(path)).found)


def shown(found: Tallied | Found) -> Result:
    return Findings(found) if isinstance(found, Found) else result_of(found)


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


def texts_of(stored: Stored | StoredFindings, experiment: str = "") -> dict[str, str]:
    """By file name. They hold no time or machine, so the same games give the same bytes."""
    found = stored.found
    document = {
        "format": FORMAT,
        "experiment": experiment,
        "title": stored.title,
        "request": {key: value for key, value in found.request.items() if key not in _APART},
        **{key: found.request[key] for key in _APART},
        "files": stored.data_files,
        "notes": found.notes,
    }
    about = {k: v for k, v in vars(found.about).items() if v or k != "placeholders"}
    if isinstance(found, Found):
        lines = {
            name: [_Line(json.dumps(row, ensure_ascii=False)) for row in rows]
            for name, rows in found.tables.items()
        }
        document |= {
            "findings": found.findings,
            "digest": found.digest,
            "tables": lines,
            "about": about,
        }
    else:
        document |= {**_cells_of(found), "about": about, "sketch": found.sketch}
    return {
        TABLE_FILE: export.csv_of(found.frame("table")),
        RUN_FILE: _laid_out(document, "") + "\n",
    }


class _Line(str):
    """JSON that stays on one line."""


def _cells_of(found: Tallied) -> dict[str, Any]:
    kinds: dict[str, int] = {}  # Cells with the same labels share them.
    cells = [
        {
            **({"point": point.values} if point.values else {}),
            "labels": kinds.setdefault(json.dumps(_data_of_labels(labels)), len(kinds)),
            **({"entrants": labels.entrants} if found.kind == "matchups" else {}),
            **data_of(tally),
        }
        for point in found.points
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


def read_stored(folder: Path) -> Stored | StoredFindings:
    """What the file holds, also if a cell is missing or repeated."""
    file = folder / RUN_FILE
    document = document_in(folder)
    refuse_newer(document, file)
    try:
        if document["format"] != FORMAT:
            raise ValueError("its format is unknown")
        if "study" in document["request"]:
            return _findings_from(document)
        stored = _stored_from(document)
        caption_of(stored.found)
        stored.found.frame("table")
    except KeyError as error:
        raise _damaged(file, f"{error} is missing") from None
    except (TypeError, ValueError, IndexError, AttributeError, ArithmeticError) as error:
        raise _damaged(file, error) from None
    return stored


def read_whole(folder: Path) -> Stored | StoredFindings:
    stored = read_stored(folder)
    if isinstance(stored, StoredFindings):
        return stored
    if stored.twice:
        raise _damaged(folder / RUN_FILE, f"the cell {stored.twice[0]} is stored twice")
    request = stored.found.request
    entrants = len(request.get("entrants", ()))
    cells = entrants * (entrants + 1) // 2 if stored.found.kind == "matchups" else 1
    cells *= math.prod(map(len, request.get("vary", {}).values()))
    if len(stored.found.tallies) != cells:
        raise _damaged(folder / RUN_FILE, f"it has {len(stored.found.tallies)} of {cells} cells")
    return stored


def _request_in(document: Mapping[str, Any]) -> dict[str, Any]:
    return dict(document["request"]) | {key: document[key] for key in _APART}


def _findings_from(document: Mapping[str, Any]) -> StoredFindings:
    request = _request_in(document)
    findings, notes = (list(map(str, document[key])) for key in ("findings", "notes"))
    about, tables = About(**document["about"]), dict(document["tables"])
    if request["study"] == "robustness" and "gaps" not in tables:
        tables["gaps"] = gaps_from(tables["table"])
    found = Found(request, about, tables, findings, notes, str(document["digest"]))
    Findings(found).to_text()  # so that damage shows here, where it gets a message
    return StoredFindings(found, str(document["title"]), dict(document["files"]))


def _stored_from(document: Mapping[str, Any]) -> Stored:
    request = _request_in(document)
    kinds = [Labels(**labels) for labels in document["labels"]]
    points: dict[str, Point] = {}
    seen, twice = set(), []
    for cell in document["cells"]:
        values, labels = cell.get("point", {}), kinds[cell["labels"]]
        point = points.setdefault(json.dumps(values), Point(values, [], []))
        pair = dict(zip(("entrant", "opponent"), cell.get("entrants", ()), strict=False))
        name = described((point.keys | pair).items()) or "of all the entrants"
        if name in seen:
            twice.append(name)
            continue
        seen.add(name)
        point.labels = [*point.labels, labels]
        point.tallies.append(tally_from(cell, labels))
    about, notes = About(**document["about"]), list(map(str, document["notes"]))
    found = Tallied(request, about, list(points.values()), notes, document["sketch"])
    return Stored(
        found, str(document["title"]), {str(k): str(v) for k, v in document["files"].items()}, twice
    )
