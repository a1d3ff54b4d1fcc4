"""The replay of a game that has no narrator of its own."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from dicesim.engine.game.lineup import Lineup
from dicesim.engine.kernel.move_codes import ARGUMENT_BITS, KINDS, named
from dicesim.engine.kernel.python_proxies import as_data
from dicesim.engine.replay.narration import Narrator

_MOST_CHANGES = 12
_MOST_DICE = 40


class Story(Narrator):
    """Each move, with the game's own `tell` or else with the dice and what they changed."""

    def __init__(
        self,
        move_names: Sequence[str] | Callable[..., str],
        has_turns: bool,
        tells: bool,
        lineup: Lineup,
        names: Sequence[str],
    ) -> None:
        super().__init__(lineup, names)
        self._move_names, self._has_turns, self._tells = move_names, has_turns, tells
        self.unit = "turn" if has_turns else ""  # with which the story is headed
        self._state: Any = None
        self._last: Any = None
        self._dice: list[int | str] = []
        self._open: dict[str, Any] | None = None  # the move whose effects are still to be told

    def _began(self, state: Any) -> None:
        self._state, self._last = state, None if self._tells else as_data(state)

    def _reached(self, state: Any, rules: Any) -> None:
        self._catch_up()

    def _chose(self, state: Any, rules: Any, seat: int, moves: Any, move: int) -> None:
        self.turn += not self._has_turns
        name = move_name(self._move_names, state, rules, move) or f"move {move}"
        self.say("move", f"{self.names[seat]}: {name}", seat=seat + 1, move=int(move))
        self._open = self.events[-1]

    def _rolled(self, die: int | str) -> None:
        self._dice.append(die)

    def _turned(self, turn: int) -> None:
        self._catch_up()
        self.turn = turn

    def _catch_up(self) -> None:
        if not self._tells:
            now = as_data(self._state)
            changes, self._last = list(_changes(self._last, now, "")), now
            dice = " ".join(_first_of(self._dice, _MOST_DICE))
            told = ", ".join(_first_of(changes, _MOST_CHANGES))
            text = "; ".join(filter(None, [dice and f"rolls {dice}", told]))
            if text and self._open:
                self._open["text"] += f" ({text})"
            elif text:
                self.say("changes", text)
        self._dice, self._open = [], None


def move_name(names: Sequence[str] | Callable[..., str], state: Any, rules: Any, move: int) -> str:
    """From a game's `move_names`, or else from the move's kind. Empty if it has neither."""
    if callable(names):
        return str(names(state, rules, named(move)))
    if kind := KINDS.get(move >> ARGUMENT_BITS):
        return str(kind.name_of(move, state, rules))
    return names[move] if 0 <= move < len(names) else ""


def _first_of(items: Sequence[object], most: int) -> Iterator[str]:
    return map(str, items if len(items) <= most else [*items[:most], "..."])


def _changes(old: Any, new: Any, name: str) -> Iterator[str]:
    if old == new:
        return
    if isinstance(new, dict):
        for key in new:
            yield from _changes(old[key], new[key], f"{name}.{key}".removeprefix("."))
    elif isinstance(new, list) and len(old) == len(new) and _is_told_by_item(old, new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from _changes(*pair, f"{name}[{index}]")
    elif isinstance(new, list) and len(new) > _MOST_CHANGES:
        yield f"{name} = {len(new)} items"
    else:
        yield f"{name} = {new}"


def _is_told_by_item(old: list[Any], new: list[Any]) -> bool:
    changed = sum(a != b for a, b in zip(old, new, strict=True))
    return isinstance(new[0], dict | list) or changed == 1
