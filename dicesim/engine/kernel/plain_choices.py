"""The value of a `Literal` field in plain Python, which behaves as it does compiled."""

import ast
from typing import Any

from dicesim.engine.backend.native.choices import WORD_AND_NUMBER, switch_for
from dicesim.engine.kernel.as_written import running_node
from dicesim.errors import unknown


class Choice(str):
    """A word that knows the others, so that a misspelt one is an error and not just unequal."""

    _words: tuple[str, ...]
    _position: int

    def __new__(cls, words: tuple[str, ...], position: int) -> "Choice":
        made = super().__new__(cls, words[position] if position >= 0 else "")
        made._words, made._position = words, position
        return made

    def __reduce__(self) -> tuple[Any, ...]:
        return Choice, (self._words, self._position)

    def __getattribute__(self, name: str) -> Any:
        """A switch comes before the method of text that has its name, such as `split`."""
        switches = [] if name.startswith("_") else list(map(switch_for, self._words))
        if name in switches:
            return switches.index(name) == self._position
        if switches and not hasattr(str, name):
            raise AttributeError(unknown("choice", name, switches))
        return super().__getattribute__(name)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, int | float):
            raise TypeError(WORD_AND_NUMBER)
        if type(other) is str and other not in self._words and _is_written_out(other):
            raise ValueError(unknown("choice", other, self._words))
        return str.__eq__(self, other) is True

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __lt__(self, other: str) -> bool:
        return self._position < position_of(other, self._words)

    def __gt__(self, other: str) -> bool:
        return self._position > position_of(other, self._words)

    __hash__ = str.__hash__


def position_of(word: Any, words: tuple[str, ...]) -> int:
    if isinstance(word, Choice) and word._words == words:
        return word._position
    if not isinstance(word, str):
        raise TypeError(f"this takes one of the words {', '.join(words)}.")
    if str(word) not in words:
        raise ValueError(unknown("choice", word, words))
    return words.index(str(word))


def _is_written_out(word: str) -> bool:
    """Whether the running line has this very word. A variable may rightly hold any word."""
    node, _, scope = running_node()
    operands: list[Any] = list(ast.iter_child_nodes(node)) if node else []
    operands += [item for each in operands for item in getattr(each, "elts", ())]
    values = [
        each.value if isinstance(each, ast.Constant) else scope.get(getattr(each, "id", ""))
        for each in [node, *operands]
    ]
    return any(type(value) is str and value == word for value in values)
