"""What a run has played so far, kept beside the results and out of version control."""

import contextlib
import hashlib
import json
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import filelock

from dicesim.batch.store.tally_data import data_of, tally_from
from dicesim.errors import NotWritten
from dicesim.files.outputs import CHECKPOINTS
from dicesim.files.writing import explained, write_bytes
from dicesim.studies.plan.study import Study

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


class Checkpoint:
    """Each tally is filed under a hash of all that went into it: the code, the packed rules and
    data, the bots, the seating and the seed. So nothing stale is ever found.
    """

    def __init__(self, room: Path, study: Study) -> None:
        self._file, self._study = room / "tallies.json", study
        self._next_save = time.monotonic() + _SECONDS_BETWEEN_SAVES
        self._keys = [self._keys_of(point) for point in range(len(study.requests))]

    def _keys_of(self, point: int) -> list[str]:
        request = self._study.requests[point]
        keys = [cell.identity() for cell in self._study.cells(point)]
        if request.precision is None:
            return keys
        # Where such a run stops depends on its aim, and on all its cells.
        aim = _checksum(repr((request.precision, request.confidence, keys)))
        return [f"{key}-{aim}" for key in keys]

    def restore(self) -> int:
        """Give the study what it need not play again, and say how many games that is."""
        saved, request = self._read(), self._study.requests[0]
        for point, keys in zip(self._study.tallied.points, self._keys, strict=True):
            for cell, key in enumerate(keys):
                if key in saved and (request.precision or saved[key]["games"] <= request.games):
                    point.tallies[cell] = tally_from(saved[key], point.labels[cell])
        return sum(tally.games for tally in self._study.tallied.tallies)

    def save_if_due(self, *_: Any) -> None:
        started = time.monotonic()
        if started >= self._next_save:
            self.save()
            pause = _PLAY_OVER_SAVING * (time.monotonic() - started)
            self._next_save = time.monotonic() + max(_SECONDS_BETWEEN_SAVES, min(pause, 60))

    def save(self) -> None:
        pairs = zip(
            (k for keys in self._keys for k in keys), self._study.tallied.tallies, strict=True
        )
        longest_last = sorted(pairs, key=lambda pair: pair[1].games)  # Two cells may share a key.
        text = json.dumps({key: data_of(tally) for key, tally in longest_last if tally.games})
        with contextlib.suppress(NotWritten):  # The games go on, and the next save tries again.
            write_bytes(self._file, f"{_checksum(text)}\n{text}".encode())

    @contextlib.contextmanager
    def saving(self) -> Iterator[None]:
        """Save at the end, however it comes."""
        try:
            yield
        finally:
            self.save()

    def _read(self) -> dict[str, Any]:
        """Nothing, if the file is missing or damaged."""
        try:
            checksum, _, text = self._file.read_text("utf-8").partition("\n")
        except (OSError, ValueError):
            return {}
        return dict(json.loads(text)) if checksum == _checksum(text) else {}


def _checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
