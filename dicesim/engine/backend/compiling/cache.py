"""The folders in which compiled kernels, and their parts, are kept between runs."""

import contextlib
import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import filelock
import platformdirs

_KEPT_KERNELS, _KEPT_PARTS = 400, 30_000
_LONGEST_WAIT = 180  # seconds, for another process that may have been suspended


def root() -> Path:
    chosen = os.environ.get("DICESIM_CACHE_DIR")
    return Path(chosen) if chosen else platformdirs.user_cache_path("dicesim", appauthor=False)


@contextlib.contextmanager
def folder_for(name: str) -> Iterator[Path | None]:
    """A writable folder for one kernel, or None if there can be none.

    One process has it at a time, so the next finds the kernel compiled. Machine code that is
    damaged would crash, so the folder is emptied unless it is just as it was left.
    """
    with contextlib.ExitStack() as held:
        try:
            folder = root() / "kernels" / f"dicesim-{name}"
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            folder.touch()
            held.enter_context(filelock.FileLock(folder / "lock", timeout=_LONGEST_WAIT))
            if not (folder / _checksum_of(folder)).exists():
                for file in [*_files_in(folder), *folder.glob("*.sha256")]:
                    file.unlink()
        except (OSError, RuntimeError):  # RuntimeError: no home folder, or a disk without locks
            yield None
            return
        yield folder
        with contextlib.suppress(OSError):
            (folder / _checksum_of(folder)).touch()


def _files_in(folder: Path) -> list[Path]:
    return sorted(folder.rglob("*.nb[ic]"))


def _checksum_of(folder: Path) -> str:
    """As the name of a file."""
    digest = hashlib.sha256()
    for file in _files_in(folder):
        digest.update(file.read_bytes())
    return f"{digest.hexdigest()}.sha256"


def keep_part(content: bytes, name: str = "") -> str | None:
    """The name that it is kept under, by default its hash. None if it cannot be kept."""
    checksum = hashlib.sha256(content).hexdigest()
    with contextlib.suppress(OSError, RuntimeError):
        file = root() / "parts" / f"dicesim-{name or checksum}"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(checksum.encode() + content)
        return name or checksum
    return None


def kept_part(name: str) -> bytes:
    """Empty if it is missing, damaged, or only half written."""
    with contextlib.suppress(OSError, RuntimeError):
        file = root() / "parts" / f"dicesim-{name}"
        whole = file.read_bytes()
        if whole[:64] == hashlib.sha256(whole[64:]).hexdigest().encode():
            file.touch()
            return whole[64:]
    return b""


def prune() -> None:
    """Drop the kernels and the parts that have gone longest without use."""
    with contextlib.suppress(OSError):  # another process may be pruning too
        names = [name for name in os.listdir(root() / "parts") if name.startswith("dicesim-")]
        if len(names) > _KEPT_PARTS:
            files = (root() / "parts" / name for name in names)
            for file in sorted(files, key=lambda file: -file.stat().st_mtime)[_KEPT_PARTS // 2 :]:
                file.unlink()
    with contextlib.suppress(OSError):  # another process may be pruning too
        folders = sorted(
            root().glob("kernels/dicesim-*"), key=lambda folder: -folder.stat().st_mtime
        )
        for folder in folders[_KEPT_KERNELS:]:
            shutil.rmtree(folder, ignore_errors=True)
