"""What differs between the requests behind two results."""

from typing import Any, NamedTuple

from dicesim.batch.store.stored import Stored
from dicesim.views.text.settings import as_typed, differing

_HASH_SHOWN = 8
_MOST_NAMES = 8

ONLY_THE_CODE = (
    "No rule, data file or option has changed, but the games have: "
    "the code of the game or of a bot has changed."
)


class Change(NamedTuple):
    what: str  # such as "rule max_units", "file world.csv" or "bots"
    old: str
    new: str

    def __str__(self) -> str:
        return f"{self.what}: {self.old} -> {self.new}"


def changes_between(old: Stored, new: Stored) -> list[Change]:
    before, after = dict(old.answer.request), dict(new.answer.request)
    varied = new.answer.varied
    rules = differing(before.pop("rules"), after.pop("rules"))
    changes = [
        Change(f"rule {key}", *map(as_typed, values))
        for key, values in rules.items()
        if key not in varied
    ]
    for file in {**old.data_files, **new.data_files}:
        hashes = [side.data_files.get(file, "not used")[:_HASH_SHOWN] for side in (old, new)]
        if hashes[0] != hashes[1]:
            changes.append(Change(f"file {file}", *hashes))
    for key, (was, now) in differing(before, after).items():
        if key == "games" and before.get("precision") and after.get("precision"):
            continue  # They follow from how the games went.
        if key == "bots" and {*(was or ())} == {*(now or ())} and len({*now}) == 1:
            continue  # Only the number of entrants has changed.
        what = "the game's version" if key == "version" else key
        changes.append(Change(what, _listed(key, was, now), _listed(key, now, was)))
    return changes


def _listed(key: str, value: Any, other: Any) -> str:
    if not isinstance(value, list):
        return f"{value:,}" if key == "games" and value else as_typed(value)
    if key == "bots" and len(set(value)) == 1:
        return str(value[0])
    if len(value) <= _MOST_NAMES:
        return ",".join(map(as_typed, value))
    own = [as_typed(item) for item in value if item not in (other or ())][:_MOST_NAMES]
    return f"{len(value):,}" + (f" with {','.join(own)}" if own else "")
