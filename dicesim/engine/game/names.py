"""How the names that users type are matched and told apart."""

import functools
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from dicesim.errors import InputError, unknown
from dicesim.files.text import WORKBOOK_ENDINGS, file_and_sheet

T = TypeVar("T")


def is_file(entrant: str) -> bool:
    """Whether an entrant is given as the path of a file rather than by its name.

    >>> is_file("tinker.toml"), is_file("monk")
    (True, False)
    """
    file, _ = file_and_sheet(entrant.lower())
    return file.endswith((".toml", ".csv", ".tsv", ".txt", *WORKBOOK_ENDINGS))


@functools.lru_cache(maxsize=4_096)
def _loosely(name: str) -> str:
    letters = (c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return re.sub(r"[\s_-]+", " ", "".join(letters)).strip().casefold()


def look_up(
    what: str,
    names: Iterable[str],
    known: Mapping[str, T],
    see: str = "",
    suggestions: Iterable[str] | None = None,  # by default, all that are known
) -> list[T]:
    """Find each name, whatever its case. Accents, hyphens and spaces may differ as well.

    >>> look_up("hero", ["Moon Elf"], {"monk": 0, "moon-elf": 1})
    [1]
    """
    exact = {name.casefold(): value for name, value in reversed(list(known.items()))}
    loose: dict[str, list[T]] = {}
    for name, value in known.items():
        loose.setdefault(_loosely(name), []).append(value)
    found = []
    for name in names:
        folded = unicodedata.normalize("NFC", name).strip().casefold()
        matches = [exact[folded]] if folded in exact else loose.get(_loosely(name), [])
        if not matches or any(match != matches[0] for match in matches):
            raise InputError(f"{unknown(what, name, suggestions or known)} {see}".strip())
        found.append(matches[0])
    return found


def numbered(names: Sequence[str]) -> list[str]:
    """Names for people to read, in which those that repeat are numbered: "aggro (2)"."""
    totals, seen = Counter(names), Counter[str]()
    labels = []
    for name in names:
        seen[name] += 1
        labels.append(name if totals[name] == 1 else f"{name} ({seen[name]})")
    return labels
