"""A crew of Dask workers. Each chunk travels with its packed rules, so they need no files."""

import asyncio
import contextlib
import functools
import logging
import pickle
import re
import time
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from dicesim.engine.play.runner import Job, Playable, Timed, play_timed
from dicesim.errors import InputError, quoted

_CONNECT_SECONDS = 5
_FIRST_WORKER_SECONDS = 10
_NEXT_WORKER_SECONDS = 120  # after the last one has gone
_ADDRESS = re.compile(r"((tcp|tls)://)?([\w.-]+|\[[0-9a-fA-F:.]+\]):\d{1,5}", re.ASCII)
_SAME_INSTALL = "Install the same dicesim on the scheduler and on every worker."

Parcel = tuple[str, bytes]  # the hash of a cell's code, and the cell


class Cluster:
    chunk_seconds = 0.5  # A task costs the scheduler a few milliseconds.

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError("a scheduler needs Dask. Run: pip install distributed") from None
        if not _ADDRESS.fullmatch(address):
            raise InputError(f"{quoted(address)} is not an address such as tcp://host:8786.")
        self._address = address
        self._dask: Any = distributed
        self._sent: weakref.WeakKeyDictionary[Job, Any] = weakref.WeakKeyDictionary()
        self._checked: set[str] = set()
        try:
            with _quiet(), ThreadPoolExecutor(1) as aside:  # A notebook has an event loop running.
                aside.submit(asyncio.run, self._knock()).result()
                self._client = self._dask.Client(
                    address, timeout=_CONNECT_SECONDS, set_as_default=False
                )
        except Exception:  # Dask raises a handful of kinds, by what answered and how
            raise InputError(
                f"no Dask scheduler answered at {address} within {_CONNECT_SECONDS} s. "
                "Start one with: dask scheduler"
            ) from None
        self._threads, self._counted_at = 0, 0.0
        try:
            self._await_workers(_FIRST_WORKER_SECONDS)
        except BaseException:
            self.close()
            raise

    @property
    def threads(self) -> int:
        if time.monotonic() - self._counted_at > 2:  # Workers come and go.
            self._await_workers(_NEXT_WORKER_SECONDS)
        return self._threads

    def prepare(self, cell: Playable) -> None:
        """Refuse a worker with other code now. One that joins later is refused by its chunk."""
        if cell.code() not in self._checked:
            with self._explained():
                answers = self._client.run(_has_same_code, _parcel(cell), on_error="return")
            others = sorted(worker for worker, answer in answers.items() if answer is not True)
            if others:
                raise InputError(f"the worker at {others[0]} has other game code. {_SAME_INSTALL}")
            self._checked.add(cell.code())

    def start(self, job: Job, chunk: range) -> Callable[[], Timed]:
        with self._explained():
            if job not in self._sent:
                # As a task's result, not scattered, it is made again if its worker dies.
                self._sent[job] = self._client.submit(tuple, _parcel(job.cell), pure=False)
            span = (chunk.start, chunk.stop)
            future = self._client.submit(_play, self._sent[job], *span, job.keep, pure=False)
        return functools.partial(self._result_of, future)

    def close(self) -> None:
        with _quiet(), contextlib.suppress(Exception):  # The scheduler may be gone.
            self._client.close(timeout=1)

    async def _knock(self) -> None:
        """A client's own timeout leaves out the handshake, where a mute server would hang it."""
        secrets = self._dask.Security().get_connection_args("client")
        greeting = self._dask.comm.connect(self._address, timeout=_CONNECT_SECONDS, **secrets)
        (await asyncio.wait_for(greeting, _CONNECT_SECONDS)).abort()

    def _result_of(self, future: Any) -> Timed:
        while True:
            with self._explained(), contextlib.suppress(TimeoutError):
                return future.result(timeout=1) if not future.done() else future.result()  # type: ignore[no-any-return]
            self._await_workers(_NEXT_WORKER_SECONDS)

    def _await_workers(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while True:
            with self._explained():
                self._threads = sum(self._client.nthreads().values())
            self._counted_at = time.monotonic()
            if self._threads:
                return
            if self._counted_at > deadline:
                raise InputError(
                    f"the scheduler at {self._address} has had no worker for {seconds} s. "
                    f"Start one with: dask worker {self._address}"
                )
            time.sleep(0.2)

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except self._dask.KilledWorker:
            raise InputError(
                "one worker after another died while playing the same games."
            ) from None
        except BaseException as error:
            if isinstance(error, KeyboardInterrupt):
                raise
            if isinstance(error, OSError) or self._client.status != "running":
                raise InputError(f"the scheduler at {self._address} has gone away.") from None
            if "deserialization" in str(error) or isinstance(error, ImportError):
                raise InputError(f"the cluster cannot load the game. {_SAME_INSTALL}") from None
            raise


@contextlib.contextmanager
def _quiet() -> Iterator[None]:
    """Dask logs a traceback for what becomes a message here."""
    logger = logging.getLogger("distributed")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        logger.setLevel(level)


def _parcel(cell: Playable) -> Parcel:
    """With the code as it travels, which is that of the functions' copies."""
    import cloudpickle

    packed = cloudpickle.dumps(cell)
    return cloudpickle.loads(packed).code(), packed


@functools.lru_cache(maxsize=8)
def _unpacked(parcel: Parcel) -> Playable | None:
    """On a worker: the cell, unless this worker would play it with other code."""
    code, content = parcel
    try:
        cell: Playable = pickle.loads(content)
        return cell if cell.code() == code else None
    except (ImportError, AttributeError, TypeError):
        return None


def _has_same_code(parcel: Parcel) -> bool:
    return _unpacked(tuple(parcel)) is not None


def _play(parcel: Parcel, start: int, stop: int, keep: bool) -> Timed:
    cell = _unpacked(tuple(parcel))
    if cell is None:
        import distributed

        worker = distributed.get_worker().address
        raise InputError(f"the worker at {worker} has other game code. {_SAME_INSTALL}")
    cell.prepare()
    return play_timed(cell.play, range(start, stop), keep)
