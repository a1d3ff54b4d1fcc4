"""Which experiment a stored result belongs to. Results are named after files, and names repeat."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dicesim.batch.experiments.experiment import Experiment
from dicesim.batch.store import stored
from dicesim.errors import InputError
from dicesim.files import guard
from dicesim.files.outputs import RUN_FILE


def label_of(file: str, folder: Path) -> str:
    """An experiment's file, as the result in this folder names it. It holds no machine's path.

    It starts from the project, in which the folder of results lies. Of a file outside that, only
    the last folder is named.
    """
    path, project = _whole(file), _project_of(folder)
    start = project if path.is_relative_to(project) else path.parent.parent
    return path.relative_to(start).as_posix()


def check_may_store(folder: Path, experiment: Experiment) -> None:
    """Refuse to replace anything but this experiment's own result."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: cannot be written: it is a file, not a folder.")
    way_out = f"Rename {experiment.file}, give another --out, or delete that folder."
    document = _document(folder)
    if document is None and (folder / RUN_FILE).exists():  # A damaged one is stored again.
        return
    if not isinstance(document, dict) or "format" not in document:
        there = (file for file in folder.glob("[!.]*") if not guard.is_claimed(file))
        if any(there):
            raise InputError(f"{folder}: this folder is not a stored result. {way_out}")
        return
    stored.refuse_newer(document, folder / RUN_FILE)
    if not _is_its_own(document, folder, experiment):
        owner = document.get("experiment") or "another experiment"
        raise InputError(f"{folder}: this is the result of {owner}. {way_out}")


def is_orphan(folder: Path, searched: Sequence[Path]) -> bool:
    """Of a result for which no experiment was found in these folders: whether it had one there."""
    document, project = _document(folder), _project_of(folder)
    label = document.get("experiment") if isinstance(document, dict) else None
    if not isinstance(label, str) or not label:
        return True
    places = [_whole(each) for each in searched]
    if any((start / label).is_file() for start in (project, *(p.parent for p in places))):
        return False
    home = (project / label).parent
    return not home.is_dir() or any(home.is_relative_to(place) for place in places)


def _is_its_own(document: dict[str, Any], folder: Path, experiment: Experiment) -> bool:
    """Where the file that it names is gone, or it names none, the game and the title decide."""
    file, label, project = _whole(experiment.file), document.get("experiment"), _project_of(folder)
    request = document.get("request")
    has_its_game = (
        not isinstance(request, dict) or request.get("game") == experiment.question.layout.game.name
    )
    if label == label_of(experiment.file, folder):
        return has_its_game or file.is_relative_to(project)
    named = [start / str(label) for start in (project, file.parent.parent) if label]
    if owners := [path for path in named if path.is_file()]:
        return owners[0].samefile(file)
    return has_its_game and document.get("title") == experiment.title


def _document(folder: Path) -> Any:
    try:
        return stored.document_in(folder)
    except InputError:
        return None


def _project_of(folder: Path) -> Path:
    return _whole(folder).parent.parent


def _whole(path: str | Path) -> Path:
    return Path(os.path.abspath(path))
