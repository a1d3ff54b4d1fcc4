"""Watches games in plain Python, and holds every position to the contract."""

from collections.abc import Mapping
from typing import Any

from dicesim.engine.backend.bot_calls import Choice
from dicesim.engine.game.contract import Machine
from dicesim.engine.game.moves import withdraw_all
from dicesim.engine.game.source_lines import SourceLine
from dicesim.engine.kernel.python_proxies import as_data, memory_of
from dicesim.engine.play.cell import Cell
from dicesim.engine.replay.narration import Watcher, listening
from dicesim.studies.verify.positions import copy_of, stream

_REDEAL_EVERY = 7  # moves
_LONGEST_VALUE = 150


class Enough(BaseException):
    """The moves that a case may watch are used up."""


class Inspector(Watcher):
    """`found` has the first thing wrong for each check."""

    def __init__(self, game: Machine, cell: Cell, bot: Choice | None, moves: int) -> None:
        super().__init__(cell.lineup, cell.names)
        self._game, self._bot, self.moves_left = game, bot, moves
        self.found: dict[str, str] = {}
        self.redeals, self.has_hidden = 0, False
        self._began(None)

    def _began(self, state: Any) -> None:
        self._moments: set[int] = set()
        self._at_first: list[Any] = []
        self._made = 0

    def _rekeyed(self, moment: int) -> None:
        if moment in self._moments:
            self._fail("dice", None, f"rekey is given {moment} twice, so the same dice come again.")
        self._moments.add(moment)

    def _reached(self, state: Any, rules: Any) -> None:
        if conserved := self._game.conserved:
            self._at_first = self._at_first or [_data(conserved(state, rules))]
            was, now = self._at_first[0], _data(conserved(state, rules))
            if now != was:
                change = f"gives {_short(was)} at first, but {_short(now)} after move {self._made}."
                self._fail("conserved", conserved, f"conserved {change}")

    def _chose(self, state: Any, rules: Any, seat: int, moves: Any, move: int) -> None:
        offered = list(moves)
        if len(set(offered)) < len(offered):
            twice = next(m for m in offered if offered.count(m) > 1)
            cause = f"legal offers the move {twice} twice, which random play would then favour."
            self._fail("legal", self._game.legal, cause)
        if self._game.redeal and self.moves_left % _REDEAL_EVERY == 0:
            with listening(None):
                self._try_redeal(state, rules, seat, moves)
        self._made += 1
        self.moves_left -= 1
        if self.moves_left < 0:
            raise Enough

    def _try_redeal(self, state: Any, rules: Any, seat: int, moves: Any) -> None:
        decisions = self._game.decisions
        assert decisions is not None
        assert decisions.redeal is not None
        other, again, offers = copy_of(state), copy_of(state), copy_of(moves)
        decisions.redeal(other, rules, seat, stream(self._made))
        self.redeals += 1
        self.has_hidden = self.has_hidden or _differ(other, state)
        withdraw_all(offers)
        decisions.legal(other, rules, offers)
        kept = {
            "who is to move": (decisions.to_move, ()),
            "what the seat's view holds": (self._game.view, (seat,)),
            "what is conserved": (self._game.conserved, ()),
        }
        changed = [] if list(offers) == list(moves) else ["the legal moves"]
        for what, (part, more) in kept.items():
            if part and _data(part(state, rules, *more)) != _data(part(other, rules, *more)):
                changed.append(what)
        if changed:
            self._fail("redeal", decisions.redeal, f"redeal changes {changed[0]}.")
            return
        if self._bot is not None:
            choices = {self._bot(s, rules, moves, stream(1)) for s in (state, other)}
            if len(choices) > 1:
                self._fail("bots", None, "the bot peeks: it moves otherwise after a redeal.")
        for dealt in (other, again):
            decisions.redeal(dealt, rules, seat, stream(-1))
        if _differ(other, again):
            self._fail(
                "redeal",
                decisions.redeal,
                "what redeal deals depends on the hidden order that it found, so search could "
                "peek. Gather the unseen cards and sort them before you shuffle.",
            )

    def _fail(self, check: str, part: Any, cause: str) -> None:
        self.found.setdefault(check, SourceLine.of_function(part).saying(cause) if part else cause)


def _differ(first: Any, second: Any) -> bool:
    """The bytes may differ where nothing is kept, such as past the end of a pile."""
    are_equal = memory_of(first).tobytes() == memory_of(second).tobytes()
    return not are_equal and as_data(first) != as_data(second)


def _data(value: Any) -> Any:
    """A copy that later moves will not change."""
    if isinstance(value, Mapping):
        return {key: _data(item) for key, item in value.items()}
    return list(map(_data, value)) if isinstance(value, list | tuple) else as_data(value)


def _short(value: Any) -> str:
    text = repr(value)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}..."
