"""What a run has played so far, kept beside the results and out of version control."""

import contextlib
import hashlib
import json
import shutil
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import filelock
import numpy as np

from dicesim.engine.play.tally import PanelTally, members_of
from dicesim.errors import NotWritten
from dicesim.files.outputs import CHECKPOINTS
from dicesim.files.writing import explained, write_bytes

_SECONDS_BETWEEN_SAVES = 1.0
_PLAY_OVER_SAVING = 50  # so that a large checkpoint costs at most 2% of the time


@contextlib.contextmanager
def workroom(out: Path, name: str) -> Iterator[Path]:
    """An experiment's own untracked folder, which one run has at a time."""
    room = out / CHECKPOINTS / name
    lock = filelock.FileLock(room / "lock")
    with explained(out):
        room.mkdir(parents=True, exist_ok=True)
        if not (room.parent / ".gitignore").exists():
            write_bytes(room.parent / ".gitignore", b"*\n")
        try:
            lock.acquire(timeout=0)
        except filelock.Timeout:
            print(f"Waiting for another run of {name}...", file=sys.stderr, flush=True)
            lock.acquire()
    try:
        for left in room.glob(".*.draft"):  # by a run that was killed
            with contextlib.suppress(OSError):
                shutil.rmtree(left) if left.is_dir() else left.unlink()
        yield room
    finally:
        lock.release()


@contextlib.contextmanager
def checkpoint_in(room: Path) -> Iterator["Checkpoint"]:
    """It is saved at the end, however that comes. A run that ends well keeps only what it used."""
    checkpoint = Checkpoint(room / "tallies.json")
    try:
        yield checkpoint
        checkpoint.earlier.clear()
    finally:
        checkpoint.save()


class Checkpoint:
    """The `Memory` of a ledger. A tally is filed under a hash of all that went into it: the code,
    the packed rules and data, the bots, the seating and the seed. So nothing stale is ever found.
    """

    def __init__(self, file: Path) -> None:
        self._file, self._next_save = file, time.monotonic() + _SECONDS_BETWEEN_SAVES
        # By the name and the first game, and then by the number of games.
        self.earlier: dict[str, dict[str, Any]] = self._read()
        self._saved: dict[tuple[str, range], tuple[int, Any]] = {}
        self._unsaved: dict[tuple[str, range], Any] = {}

    def recall(self, name: str, indices: range, blank: Any) -> Any:
        tally = blank
        while rest := indices[tally.games :]:
            known = self.earlier.get(f"{name} {rest.start}", {})
            longest = max((int(games) for games in known if int(games) <= len(rest)), default=0)
            if not longest:
                break
            tally = tally.plus(_like(blank, known[str(longest)]))
            self._unsaved[name, indices] = tally
        return tally

    def note(self, name: str, indices: range, tally: Any) -> None:
        self._unsaved[name, indices], started = tally, time.monotonic()
        if started >= self._next_save:
            self.save()
            pause = _PLAY_OVER_SAVING * (time.monotonic() - started)
            self._next_save = time.monotonic() + max(_SECONDS_BETWEEN_SAVES, min(pause, 60))

    def save(self) -> None:
        self._saved |= {key: (own.games, _sparse(own)) for key, own in self._unsaved.items()}
        self._unsaved.clear()
        every = {key: dict(known) for key, known in self.earlier.items()}
        for (name, indices), (games, data) in self._saved.items():
            every.setdefault(f"{name} {indices.start}", {})[str(games)] = data
        text = json.dumps(every)
        with contextlib.suppress(NotWritten):  # The games go on, and the next save tries again.
            write_bytes(self._file, f"{_checksum(text)}\n{text}".encode())

    def _read(self) -> dict[str, Any]:
        """Nothing, if the file is missing or damaged."""
        try:
            checksum, _, text = self._file.read_text("utf-8").partition("\n")
        except (OSError, ValueError):
            return {}
        return dict(json.loads(text)) if checksum == _checksum(text) else {}


def _checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _sparse(part: Any) -> Any:
    """Of a tally, which is made of arrays, counters and other tallies."""
    if isinstance(part, Counter):
        return list(part.items())
    if isinstance(part, tuple):
        return list(map(_sparse, members_of(part) or part))
    places = np.flatnonzero(part)
    return [places.tolist(), part.flat[places].tolist()]


def _like(blank: Any, data: Any) -> Any:
    if isinstance(blank, Counter):
        return Counter({tuple(address): count for address, count in data})
    if members := members_of(blank):
        return PanelTally.of(list(map(_like, members, data)))
    if isinstance(blank, tuple):
        return type(blank)(*map(_like, blank, data))
    part = np.zeros_like(blank)
    part.put(*data)
    return part
