"""Room for deep calls, such as those of an import or a compile."""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def with_room(work: Callable[[], T]) -> T:
    """Python asks the system for frames in blocks of 16 KB, and hands each back on leaving it.

    Work that goes to and fro across such a border spends a tenth of its time on that. This frame
    claims just over 1 MB, so it is given a block of 2 MB, and the rest of that serves the work.
    """
    return work()


with_room.__code__ = with_room.__code__.replace(co_stacksize=2**17)
