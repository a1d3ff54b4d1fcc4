"""How dicesim tells a user that something is wrong."""

import contextlib
import difflib
from collections.abc import Iterable, Iterator, Sequence

_LISTED_NAMES = 14
_QUOTED_LENGTH = 80
_LISTED_PROBLEMS = 50
_STORY_LINES = 60  # from each end


class InputError(ValueError):
    """The request, or a file that it names, cannot be used. The message says why."""

    __module__ = "dicesim"


class NotWritten(InputError):  # noqa: N818
    """The disk is full, or the file is locked."""


class BrokenGame(InputError):  # noqa: N818
    """A game broke down as it was replayed. Its note has the story up to then."""

    def __init__(self, cause: str, story: Sequence[str] = ()) -> None:
        super().__init__(cause)
        left_out = len(story) - 2 * _STORY_LINES
        middle = f"  ... {left_out:,} more lines ..."
        ends = [*story[:_STORY_LINES], middle, *story[-_STORY_LINES:]]
        self.add_note("\n".join(ends if left_out > 1 else story))


class ResultWarning(UserWarning):
    """The result is correct, but may not answer the question that was meant."""

    __module__ = "dicesim"


class Problems:
    """Gathers what is wrong with a file, so that all of it can be mended at once.

    >>> problems = Problems()
    >>> with problems.at("cards.csv, row 2"):
    ...     raise InputError("cost is empty.")
    >>> problems.found
    ['cards.csv, row 2: cost is empty.']
    """

    def __init__(self) -> None:
        self.found: list[str] = []

    @property
    def is_full(self) -> bool:
        """Whether more would only be counted."""
        return len(self.found) >= _LISTED_PROBLEMS

    def add(self, place: str, problem: object) -> None:
        self.found.append(f"{place}: {problem}" if place else str(problem))

    @contextlib.contextmanager
    def at(self, place: str) -> Iterator[None]:
        """An `InputError` in the block is noted, and the work goes on after it."""
        try:
            yield
        except InputError as error:
            self.add(place, error)

    def raise_any(self) -> None:
        lines = list(dict.fromkeys(self.found))
        if len(lines) > _LISTED_PROBLEMS:
            lines[_LISTED_PROBLEMS:] = [f"And {len(lines) - _LISTED_PROBLEMS:,} more."]
        if lines:
            raise InputError("\n".join(lines))


def quoted(value: object) -> str:
    """A user's value in quotes: short, on one line, and with no terminal control codes.

    >>> print(quoted("two\\nlines"))
    "two\\nlines"
    """
    text = str(value)
    if len(text) > _QUOTED_LENGTH:
        text = text[:_QUOTED_LENGTH] + "..."
    return '"' + "".join(c if c.isprintable() else repr(c)[1:-1] for c in text) + '"'


def unknown(what: str, name: object, valid: Iterable[str]) -> str:
    """The sentence for a name that is not known, with the nearest one that is.

    >>> unknown("hero", "mnk", ["monk", "paladin"])
    'unknown hero "mnk". Did you mean "monk"?'
    """
    names = {candidate.casefold(): candidate for candidate in valid if candidate}
    asked = str(name).casefold()[:_QUOTED_LENGTH]
    near = difflib.get_close_matches(asked, names, n=1, cutoff=0.7)
    near = near or sorted((n for n in names if len(asked) > 2 and asked in n), key=len)
    near = near or difflib.get_close_matches(asked, names, n=1, cutoff=0.55)
    sentence = f"unknown {what} {quoted(name)}."
    if near:
        return f"{sentence} Did you mean {quoted(names[near[0]])}?"
    if 0 < len(names) <= _LISTED_NAMES:
        return f"{sentence} Choose from: {', '.join(names.values())}."
    return sentence
