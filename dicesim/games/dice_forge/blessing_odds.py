"""The exact income of a divine blessing, from the game's own way of resolving one."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from dicesim.games.dice_forge import blessing, moves, play, tasks
from dicesim.games.dice_forge.lineup import line_up
from dicesim.games.dice_forge.rules import (
    MAX_AMOUNT,
    MAX_KINDS,
    SIDES,
    DiceForgeRules,
    FaceRow,
    numbers,
)
from dicesim.games.dice_forge.state import (
    BLANK,
    BOTH_DICE,
    INCOME,
    MIRROR,
    NO_FEAT,
    RESOURCES,
    Packed,
    State,
)
from dicesim.games.dice_forge.tell import LETTERS
from dicesim.kit import Moves, Stream, new
from dicesim.kit.custom import InputError, look_up, plain, rules_with, top

if TYPE_CHECKING:
    import pandas as pd

_WRITTEN = re.compile(r"\d{1,3}[GSMP]((\+\d{1,3}[GSMP])*|(/\d{1,3}[GSMP])*)", re.ASCII)


class Income(NamedTuple):
    """`mean` has gold, sun, moon and points. `distribution` has those and `probability`."""

    mean: "pd.Series[float]"
    distribution: "pd.DataFrame"


def income(
    light: Sequence[str] | str | None = None,
    dark: Sequence[str] | str | None = None,
    *,
    prefer: Sequence[str] | str = ("points", "sun", "moon", "gold"),
    mirror: str | None = None,
    rules: Any = None,
) -> Income:
    """What one divine blessing yields, exactly, before any cap.

    Args:
        light: Six faces, as a list or with commas: names from the rules, such as `"x3"`, or
            amounts, such as `"2G+1M"` and `"3G/2P"`. Default: the starting die.
        dark: The same for the other die.
        prefer: A choice takes the first of these that it offers, or else the first of gold, sun,
            moon and points.
        mirror: The face that a mirror copies. Default: there is none, so it yields nothing.
        rules: Changes to the rules, as a dict or a TOML file.

    >>> income().mean.round(3).tolist()
    [1.5, 0.167, 0.167, 0.333]
    """
    import pandas as pd

    usual = rules_with(DiceForgeRules, rules)
    dice = [_faces("light", light, usual.light_die), _faces("dark", dark, usual.dark_die)]
    mirror = mirror and _listed([mirror])[0]
    every = _with_written(usual, [*dice[0], *dice[1], *([mirror] if mirror else [])])
    first, second = (
        numbers(f"the {name} die", "face", die, every.faces)
        for name, die in zip(("light", "dark"), dice, strict=True)
    )
    (copied,) = numbers("mirror", "face", [mirror], every.faces) if mirror else [BLANK]
    packed = plain(line_up(every, ["roller", "rival"]).packed)
    if packed.faces[copied].effect == MIRROR:
        raise InputError("mirror is the face that a mirror copies, which is never a mirror.")
    order = look_up("resource", _listed(prefer), {name: k for k, name in enumerate(RESOURCES)})
    pairs = itertools.product(first, second)
    counts = Counter(_yield_of(packed, pair, copied, order) for pair in pairs)
    rows = [(*amounts, count / SIDES**2) for amounts, count in sorted(counts.items())]
    table = pd.DataFrame(rows, columns=[*RESOURCES, "probability"])
    totals = {name: sum(a[k] * n for a, n in counts.items()) for k, name in enumerate(RESOURCES)}
    return Income(pd.Series(totals) / SIDES**2, table)


def _listed(given: Sequence[str] | str) -> list[str]:
    parts = given.split(",") if isinstance(given, str) else given
    return [re.sub(r"\s*([+/])\s*", r"\1", str(part).strip()) for part in parts]


def _faces(name: str, given: Sequence[str] | str | None, usual: list[str]) -> list[str]:
    faces = usual if given is None else _listed(given)
    if len(faces) != SIDES:
        raise InputError(f"the {name} die has {len(faces)} faces, not {SIDES}.")
    return faces


def _with_written(rules: DiceForgeRules, faces: Sequence[str]) -> DiceForgeRules:
    """With a row for each face that is given by its amounts."""
    known = {name.upper() for name in rules.faces}
    fresh = {face.upper() for face in faces if _WRITTEN.fullmatch(face.upper())} - known
    rows = {face: _row_for(face) for face in sorted(fresh)}
    if len(rules.faces) + len(rows) > MAX_KINDS:
        raise InputError(f"with these dice there are more than the limit of {MAX_KINDS} faces.")
    return rules.model_copy(update={"faces": rules.faces | rows})


def _row_for(face: str) -> FaceRow:
    parts = re.findall(r"(\d+)(\w)", face)
    amounts = {RESOURCES[LETTERS.index(letter)]: int(amount) for amount, letter in parts}
    if len(amounts) < len(parts) or not all(1 <= n <= MAX_AMOUNT for n in amounts.values()):
        raise InputError(f"{face}: a face gives each resource once, from 1 to {MAX_AMOUNT}.")
    return FaceRow(effect="choice" if "/" in face else "gain", pool=0, count=0, **amounts)


def _yield_of(rules: Packed, pair: Sequence[int], copied: int, order: list[int]) -> tuple[int, ...]:
    """The Sanctuary is empty, so that a ship buys nothing."""
    state, chance = plain(new(State)), plain(new(Stream))
    state.seats = 2
    for place, face in enumerate((*pair, copied, copied)):
        state.showing[place] = state.as_rolled[place] = face
    blessing.resolve(state, rules, 0, BOTH_DICE, NO_FEAT, False)
    play.run_on(state, rules, chance)
    while state.depth:
        offered = plain(new(Moves))
        moves.legal(state, rules, offered)
        wanted = [moves.move_of(moves.ANSWER, k) for k in order if top(state).kind == tasks.PICK]
        play.apply(state, rules, next(m for m in (*wanted, *offered) if m in offered), chance)
    return tuple(state.players[0].counters[INCOME + k] for k in range(len(RESOURCES)))
