"""Makes a game's `redeal` from the piles that its state marks as secret."""

import functools
import typing
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from dicesim.engine.backend.decorators import kernel
from dicesim.engine.backend.native.choices import in_words
from dicesim.engine.backend.stack_records import Template, fresh
from dicesim.engine.game.adapters import kernel_from
from dicesim.engine.game.source_lines import SourceLine
from dicesim.engine.kernel.dice import reroll, shuffle
from dicesim.engine.kernel.marks import words_in
from dicesim.engine.kernel.piles import draw, put, sort
from dicesim.engine.kernel.records import (
    Array,
    Layout,
    Pile,
    Record,
    Secret,
    dtype_of,
    is_record,
    line_of,
    pile_dtype,
    secret_of,
)
from dicesim.errors import unknown

_MOST_PILES, _MOST_CARDS = 256, 8_192
_NO_SOURCE = (
    'say where its items come from: dealt_from="deck" for cards, or rolled=6 for dice. For what a '
    "player chooses in secret, write a redeal."
)


class _Hidden(NamedTuple):
    """One pile of the state."""

    holder: str  # the record that it lies in, as code names it: state.players[1]
    name: str
    owner: int | None  # its place in the outermost array
    secret: Secret
    items: Layout  # all of them, as a row
    line: SourceLine

    @property
    def path(self) -> str:
        return f"{self.holder}.{self.name}"

    def unless_seen(self, line: str) -> str:
        return f"if seat != {self.owner}: {line}" if self.secret.seen_by == "owner" else line


@functools.lru_cache(maxsize=64)
def redeal_for(state: Any, rules: tuple[str, ...], own: Any) -> Callable[..., None] | None:
    """The game's `own`, if it has one, then hides whatever else is secret."""
    piles = list(_hidden_in(state, "state", None))
    if not piles:
        return typing.cast(Callable[..., None] | None, own)
    if len(piles) > _MOST_PILES:
        raise piles[-1].line.error(f"more than {_MOST_PILES} piles are secret. Write a redeal.")
    values: dict[str, Any] = {f.__name__: f for f in (fresh, sort, shuffle, reroll, _gather, _deal)}
    lines: list[str] = []
    decks: dict[str, list[_Hidden]] = {}
    for pile in piles:
        _check(pile, rules)
        if (sides := pile.secret.rolled) is None:
            decks.setdefault(_source_of(pile, piles), []).append(pile)
            continue
        faces = f"rules.{sides}" if isinstance(sides, str) else f"faces_{len(lines)}"
        if not isinstance(sides, str):
            values[faces] = sides if isinstance(sides, int) else in_words(tuple(sides))
        every_die = f"(1 << len({pile.path})) - 1"
        lines.append(pile.unless_seen(f"reroll(chance, {pile.path}, {every_die}, {faces})"))
    for number, mixed in enumerate(decks.values()):
        pool, values[f"empty_{number}"] = f"pool_{number}", _room_for(mixed)
        lines.append(f"{pool} = fresh(empty_{number})")
        lines += [pile.unless_seen(f"_gather({pool}, {pile.path})") for pile in mixed]
        lines += [f"sort({pool})", f"shuffle(chance, {pool})"]
        lines += [pile.unless_seen(f"_deal({pool}, {pile.path})") for pile in mixed]
    if own is not None:
        values["own"] = own
        lines.append("own(state, rules, seat, chance)")
    return kernel_from("redeal", "state, rules, seat, chance", lines, values)


def _hidden_in(record: type[Record], path: str, owner: int | None) -> Iterator[_Hidden]:
    for name, hint in typing.get_type_hints(record).items():
        layout, line = dtype_of(record)[name], line_of(record, name)
        if secret := secret_of(record, name):
            yield _Hidden(path, name, owner, secret, layout["_items"], line)
            continue
        is_a_pile = typing.get_origin(hint) is Pile
        while typing.get_origin(hint) in (Array, Pile):
            (hint,) = typing.get_args(hint)
        if is_record(hint) and next(_hidden_in(hint, "", 0), None):
            if is_a_pile:
                raise line.error(f"{name} holds secret piles, so it must be an Array.")
            for places in np.ndindex(layout.shape):
                inner = f"{path}.{name}{''.join(f'[{place}]' for place in places)}"
                yield from _hidden_in(hint, inner, places[0] if owner is None and places else owner)


def _check(pile: _Hidden, rules: tuple[str, ...]) -> None:
    seen_by, dealt_from, rolled = pile.secret
    item, cause = pile.items.base, ""
    if seen_by not in ("owner", "nobody"):
        cause = 'give seen_by="owner" or seen_by="nobody".'
    elif seen_by == "owner" and pile.owner is None:
        cause = (
            "it has no owner. Put it in a Record, and make an Array of those, one for each seat."
        )
    elif item.kind != "i" and not words_in(item):
        cause = "a secret pile holds whole numbers or words. Keep the cards' numbers in it."
    elif bool(dealt_from) + (rolled is not None) not in ((1,) if seen_by == "owner" else (0, 1)):
        cause = _NO_SOURCE
    elif isinstance(rolled, str) and rolled not in rules:
        cause = unknown("rule", rolled, rules)
    elif rolled is not None and pile.items.shape[0] > 62:
        cause = "at most 62 dice can be rolled."
    if cause:
        raise pile.line.error(f"{pile.name}: {cause}")


def _source_of(pile: _Hidden, piles: list[_Hidden], steps: int = 0) -> str:
    """The same for all the piles that may hold each other's cards."""
    name = pile.secret.dealt_from
    if not name:
        return pile.path
    if name == pile.name:  # All the cards are dealt out.
        return f"{pile.line} {name}"
    cards = [each for each in piles if each.secret.rolled is None]
    known = [each for each in cards if each.holder == pile.holder or each.owner is None]
    found = [each for each in known if each.name == name]
    if not found or steps > len(piles):
        names = [each.name for each in known if not each.secret.dealt_from]
        cause = f'{unknown("deck", name, names)} A deck is a pile with seen_by="nobody".'
        raise pile.line.error(f"{pile.name}: {cause}")
    return _source_of(max(found, key=lambda each: each.holder == pile.holder), piles, steps + 1)


def _room_for(mixed: list[_Hidden]) -> Template:
    first, most = mixed[0], sum(pile.items.shape[0] for pile in mixed)
    words = words_in(first.items.base)
    if other := next((pile for pile in mixed if words_in(pile.items.base) != words), None):
        raise other.line.error(f"{other.name} and {first.name} must hold the same kind of item.")
    if most > _MOST_CARDS:
        raise first.line.error(f"secret piles that mix may hold {_MOST_CARDS:,} items in all.")
    return Template(pile_dtype(first.items.base if words else np.int64, most), b"")


@kernel
def _gather(pool: Pile[Any], pile: Pile[Any]) -> None:
    for item in pile:
        put(pool, item)


@kernel
def _deal(pool: Pile[Any], pile: Pile[Any]) -> None:
    for place in range(len(pile)):
        pile[place] = draw(pool)
