"""The progress bar of games, and of training."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from typing import Any

_WITHOUT_COUNTS = "{desc}: {percentage:3.0f}%|{bar}| [{elapsed}<{remaining}]"


@contextlib.contextmanager
def progress_bar(
    total: int, shown: bool | None, title: str = ""
) -> Iterator[Callable[[int], object]]:
    """It gives the function that advances it. Without a `title`, it counts games."""
    is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    if not (is_watched if shown is None else shown):
        yield lambda _: None
        return
    from tqdm import tqdm

    style: dict[str, Any] = {"desc": title, "bar_format": _WITHOUT_COUNTS} if title else {}
    with tqdm(total=total, unit=" games", unit_scale=True, delay=0.5, leave=False, **style) as bar:
        yield bar.update
