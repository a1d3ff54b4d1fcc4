"""Runs Python in a new process, for what one process cannot show."""

import os
import subprocess
import sys


def python(*words, status=0, cwd=None, **environment):
    done = subprocess.run(
        [sys.executable, *map(str, words)],
        env={**os.environ, **{name: str(value) for name, value in environment.items()}},
        cwd=cwd,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert done.returncode == status, done.stderr
    return done
