"""A real Dask scheduler and its workers, as processes on 127.0.0.1. The tests use it too."""

import json
import subprocess
import sys
import time
from pathlib import Path

import distributed

_LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
_PATIENCE = 120


class LocalCluster:
    """Its processes work in `folder`, where they see none of the caller's files."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._processes = folder, []
        card = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", str(card))
        deadline = time.monotonic() + _PATIENCE
        while not (card.exists() and card.read_text().endswith("}")):
            if self.scheduler.poll() is not None or time.monotonic() > deadline:
                self.close()
                raise RuntimeError("the scheduler did not start")
            time.sleep(0.05)
        self.address = json.loads(card.read_text())["address"]

    def add_workers(self, count: int, folder: Path | None = None) -> list[subprocess.Popen]:
        """Workers of one thread. They import a `dicesim` that is in their folder first."""
        with distributed.Client(self.address, set_as_default=False) as client:
            wanted = len(client.nthreads()) + count
            words = ("worker", self.address, "--nthreads", "1", "--no-nanny")
            workers = [self._start(*words, folder=folder) for _ in range(count)]
            client.wait_for_workers(wanted, timeout=_PATIENCE)
        return workers

    def close(self) -> None:
        for process in self._processes:
            process.kill()
            process.wait()

    def _start(self, *words: str, folder: Path | None = None) -> subprocess.Popen:
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        command = [sys.executable, "-m", "dask", *words, *_LOCAL]
        self._processes.append(subprocess.Popen(command, cwd=folder or self._folder, **quiet))
        return self._processes[-1]
