"""A stack of what is still to happen, for a game whose effects interrupt each other.

Its state has the fields `depth: int` and `tasks: Array[Task]`.
"""

from dicesim.engine.backend.decorators import kernel
from dicesim.engine.game.contract import NOBODY, Packed, State
from dicesim.engine.kernel.records import Record


class Task(Record):
    """One thing to do or to decide. Each `kind` says what its `subject` and `detail` are."""

    kind: int
    seat: int
    subject: int
    detail: int


@kernel
def push(state: State, kind: int, seat: int, subject: int, detail: int) -> None:
    """Put a task on top, to be done before those that are there.

    >>> push(state, 7, 1, 0, 0)
    >>> state.depth
    1
    """
    task = state.tasks[state.depth]
    task.kind, task.seat, task.subject, task.detail = kind, seat, subject, detail
    state.depth += 1


@kernel
def top(state: State) -> Task:
    """The task that comes first. Lowering `depth` takes it off.

    >>> push(state, 7, 1, 0, 0)
    >>> top(state).kind
    7
    """
    task: Task = state.tasks[state.depth - 1]
    return task


@kernel
def seat_on_top(state: State, rules: Packed) -> int:
    """A `to_move` for a game that is over when no task is left.

    >>> push(state, 7, 1, 0, 0)
    >>> seat_on_top(state, None)
    1
    """
    return top(state).seat if state.depth else NOBODY
