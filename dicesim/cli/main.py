"""The `dicesim` command: runs one, and turns what goes wrong into a message and a status."""

import atexit
import gc
import os
import re
import sys
import warnings
from typing import Any

from dicesim.deep_calls import with_room
from dicesim.errors import InputError, ResultWarning
from dicesim.files.guard import guarding

BAD_INPUT, INTERRUPTED = 2, 130


def main() -> None:
    # A third of a short run would go on searching the libraries' objects for garbage.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    # No study multiplies large matrices, and NumPy's idle threads would spin on every core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # It would search every package.
    try:
        with_room(lambda: _run(sys.argv[1:]))
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
    except (KeyboardInterrupt, SystemExit) as stop:
        if isinstance(stop, SystemExit) and stop.code != INTERRUPTED:
            raise
        print("Interrupted.", file=sys.stderr, flush=True)
        os._exit(INTERRUPTED)  # at once: a compile that is under way cannot be stopped


def _run(arguments: list[str]) -> None:
    from dicesim.cli.app import program

    status: str | int | None = 0
    with warnings.catch_warnings(), guarding():
        warnings.simplefilter("always", ResultWarning)
        warnings.showwarning = _show_warning
        try:
            # A space keeps a negative number from being taken for an option.
            words = [re.sub(r"^(?=-\d)", " ", word) for word in arguments]
            program(*words[:1])(words, prog_name="dicesim")
        except SystemExit as stop:  # An output that could not be written has the last word.
            if stop.code == INTERRUPTED:
                raise
            status = stop.code
    sys.exit(status)


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    print(f"Warning: {message}", file=sys.stderr)
