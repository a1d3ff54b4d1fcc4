"""Gives the panel for a course of training: from memory, from the cache, or by training it."""

import contextlib
import functools
import math
import sys
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path

import filelock

from dicesim.bots.learned import panel_file, trainer
from dicesim.bots.learned.lesson import Lesson
from dicesim.bots.learned.network import MEMBERS
from dicesim.bots.learned.panel import Panel
from dicesim.engine.backend.compiling import cache
from dicesim.engine.backend.compiling.compiler import jit_is_off
from dicesim.engine.backend.compiling.fingerprint import fingerprint
from dicesim.engine.play.progress import progress_bar
from dicesim.engine.play.runner import usable_cores
from dicesim.errors import InputError
from dicesim.files.writing import write_bytes

USUAL_EFFORT = 3_000_000_000  # of each member, in rows of weights that are read or written
GROWTH = 4  # of all the training so far, from stage to stage
FIRST_STAGE = 1 / 256  # of the usual training

_FURTHER_SHARE, _FURTHER_PACE = 1 / 16, 0.5
_KEPT_BYTES = 500_000_000
_LONGEST_WAIT = 600  # seconds, for another process that may have been suspended

_conditions: ContextVar[tuple[int | None, bool | None]] = ContextVar("school", default=(None, None))


@contextlib.contextmanager
def training_on(threads: int, progress: bool | None) -> Iterator[None]:
    """For any training that the block's games call for."""
    token = _conditions.set((threads, progress))
    try:
        yield
    finally:
        _conditions.reset(token)


@dataclass(frozen=True, eq=False)
class Stage:
    lesson: Lesson
    amount: float  # of all the training up to its end, in times the usual
    before: "Stage | None" = None
    share: float = 0  # of a further stage, for a variant or a rival: what it adds to that amount

    @property
    def is_further(self) -> bool:
        return self.share > 0

    @functools.cached_property
    def key(self) -> str:
        before = self.before.key if self.before else ""
        return fingerprint(before, self.lesson.key, self.effort, self.is_further)

    @property
    def effort(self) -> int:
        if self.is_further:
            return round(USUAL_EFFORT * self.amount * self.share)
        return round(USUAL_EFFORT * (self.amount - (self.before.amount if self.before else 0)))

    @property
    def pace(self) -> float:
        """Of its first steps, against the usual. A bot that knows more takes smaller ones."""
        if self.is_further:
            return _FURTHER_PACE
        return min(1, 1 / math.sqrt(math.sqrt(GROWTH * self.amount)))

    @property
    def chain(self) -> list["Stage"]:
        return [*(self.before.chain if self.before else ()), self]

    def further(self, lesson: Lesson, share: float = _FURTHER_SHARE) -> "Stage":
        return Stage(lesson, self.amount, self, share)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Stage) and other.key == self.key

    def __hash__(self) -> int:
        return hash(self.key)


def last_stage(lesson: Lesson, amount: float) -> Stage:
    """Longer training shares its first stages with shorter."""
    before, reached = None, FIRST_STAGE
    while reached * GROWTH <= amount:
        before, reached = Stage(lesson, reached, before), reached * GROWTH
    return Stage(lesson, amount, before)


@functools.lru_cache(maxsize=8)
def panel_after(stage: Stage) -> Panel:
    if panel := _recalled(stage):
        return panel
    if stage.before and stage.is_further:
        return _taught([stage], panel_after(stage.before))
    return _taught(stage.chain, None)


def _taught(stages: list[Stage], panel: Panel | None) -> Panel:
    lesson, (threads, progress) = stages[-1].lesson, _conditions.get()
    if jit_is_off():
        raise InputError("learned cannot be trained with NUMBA_DISABLE_JIT set. Name other --bots.")
    with contextlib.ExitStack() as held:
        advance: Callable[[int], object] | None = None
        for number, stage in enumerate(stages):
            if panel and panel.is_learned_out and not stage.is_further:
                break
            with _one_process_at(stage):
                if known := _recalled(stage):
                    panel = known
                    continue
                lesson.prepare()
                panel = panel or trainer.untrained(lesson)
                if advance is None:
                    _announce(stage)
                    left = MEMBERS * sum(later.effort for later in stages[number:])
                    advance = held.enter_context(progress_bar(left, progress, "Training"))
                effort = stage.effort
                if (
                    stage.is_further and panel.is_learned_out
                ):  # A game that was soon learned is soon learned again.
                    effort = min(effort, panel.effort)
                panel = trainer.trained(
                    lesson, panel, effort, stage.pace, threads or usable_cores(), advance
                )
                _keep(stage, panel)
    assert panel is not None
    return panel


def _announce(stage: Stage) -> None:
    if rival := stage.lesson.rival:
        print(f"Training it against {rival.name}...", file=sys.stderr, flush=True)
    elif not stage.is_further:
        words = f"Training the learned bot of {stage.lesson.title} (once for these rules)..."
        print(words, file=sys.stderr, flush=True)


def _file_of(stage: Stage) -> Path:
    return cache.root() / "bots" / f"{stage.key}.npz"


@contextlib.contextmanager
def _one_process_at(stage: Stage) -> Iterator[None]:
    with contextlib.ExitStack() as held:
        with contextlib.suppress(OSError, RuntimeError):  # no home folder, or a disk without locks
            held.enter_context(filelock.FileLock(f"{_file_of(stage)}.lock", timeout=_LONGEST_WAIT))
        yield


def _recalled(stage: Stage) -> Panel | None:
    """None if its file is missing or damaged."""
    try:
        file = _file_of(stage)
        panel = panel_file.saved_in(file.read_bytes(), file.name).panel
    except (OSError, RuntimeError, InputError):
        return None
    with contextlib.suppress(OSError):
        file.touch()
    return panel


def _keep(stage: Stage, panel: Panel) -> None:
    """And drop the panels that have gone longest without use."""
    with contextlib.suppress(OSError, RuntimeError, InputError):
        file, size = _file_of(stage), 0
        write_bytes(file, panel_file.bytes_of_file(panel, stage.lesson))
        for kept in sorted(file.parent.glob("*.npz"), key=lambda each: -each.stat().st_mtime):
            size += kept.stat().st_size
            if size > _KEPT_BYTES:
                kept.unlink()
                Path(f"{kept}.lock").unlink(missing_ok=True)
