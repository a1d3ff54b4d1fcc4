"""The tables and rules that are tried. Each shrinks towards the usual table and the defaults."""

import typing
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from hypothesis import strategies as st
from pydantic.fields import FieldInfo

from dicesim.bots.roster import LEARNED, playout_bot, ready_bots, why_no_look_ahead
from dicesim.engine.game.contract import Machine
from dicesim.engine.rules.data_tables import bounds_of, table_of
from dicesim.engine.rules.model import Rules

_MOST_CHANGES = 8
_MOST_ENTRANTS = 8


class Case(NamedTuple):
    changes: tuple[tuple[str, Any], ...] = ()
    entrants: tuple[str, ...] = ()  # none for the usual ones
    players: int | None = None
    bot: str | None = None
    is_a_fight: bool = False


def search_of(game: Machine) -> str:
    """One that needs no training."""
    return "search:8:playouts=random" if playout_bot(game).startswith(LEARNED) else "search:8"


def usual_cases(game: Machine, rules: Rules) -> list[Case]:
    """The rules as they stand, with every bot."""
    search = [] if why_no_look_ahead(game) else [search_of(game)]
    bots: Sequence[str | None] = [*ready_bots(game), *search] if game.decisions else [None]
    sides = _sides(game, rules)
    fights = [Case(entrants=(sides[-1], sides[0]), is_a_fight=True)] if sides else []
    return [Case(bot=bot) for bot in bots if game.play] + fights


def drawn_cases(game: Machine, rules: Rules) -> st.SearchStrategy[Case]:
    groups: dict[str, list[Any]] = {}  # so that the cells of a table do not crowd out the rest
    for key, values in _ranges(rules, ""):
        if values is not None:
            groups.setdefault(key.partition(".")[0], []).append(st.tuples(st.just(key), values))
    changes: Any = st.just(())
    if groups:
        one = st.sampled_from(list(groups)).flatmap(lambda name: st.one_of(groups[name]))
        some = st.lists(one, max_size=_MOST_CHANGES, unique_by=lambda pair: pair[0])
        changes = some.map(lambda pairs: tuple(sorted(pairs)))
    kinds = []
    if game.play:
        bots = st.sampled_from(ready_bots(game)) if game.decisions else st.none()
        kinds.append(st.builds(Case, changes, *_tables(game, rules), bots, st.just(False)))
    if sides := _sides(game, rules):
        pairs = st.tuples(st.sampled_from(sides), st.sampled_from(sides))
        kinds.append(st.builds(Case, changes, pairs, st.none(), st.none(), st.just(True)))
    return st.one_of(kinds)


def without_a_range(rules: Rules) -> list[str]:
    """The numbers that cannot be drawn. Of a table, its columns."""
    keys = (key.split(".") for key, values in _ranges(rules, "") if values is None)
    tables = {name for name, field in type(rules).model_fields.items() if table_of(field)}
    return list(dict.fromkeys(".".join(k[::2] if k[0] in tables else k) for k in keys))


def _sides(game: Machine, rules: Rules) -> list[str]:
    return list(game.combat.examples(rules)) if game.combat and game.combat.examples else []


def _tables(game: Machine, rules: Rules) -> tuple[Any, Any]:
    """The entrants, and the number of players."""
    fewest, most = game.seats[0], min(game.seats[-1], max(_MOST_ENTRANTS, game.seats[0]))
    if game.all_alike:
        return st.just(()), st.integers(fewest, most)
    names = st.sampled_from(list(game.default_entrants(rules)))
    lists = st.lists(names, min_size=fewest, max_size=most, unique=not game.is_seated)
    return lists.map(tuple), st.none()


def _ranges(rules: Rules, prefix: str) -> Iterator[tuple[str, Any]]:
    for name, field in type(rules).model_fields.items():
        value = getattr(rules, name)
        if isinstance(value, Rules):
            yield from _ranges(value, f"{prefix}{name}.")
        elif table_of(field):
            for row, cells in value.items():
                yield from _ranges(cells, f"{prefix}{name}.{row}.")
        elif field.annotation in (int, float, int | None):
            yield prefix + name, _numbers(field)
        elif field.annotation is bool or typing.get_origin(field.annotation) is typing.Literal:
            yield prefix + name, st.sampled_from(typing.get_args(field.annotation) or (False, True))


def _numbers(field: FieldInfo) -> Any:
    low, high = bounds_of(field)
    if low is None or high is None:
        return None
    past = high + (high - low) / 4  # so that the top of the range is drawn often
    drawn = (
        st.integers(int(low), int(past)) if field.annotation is not float else st.floats(low, past)
    )
    return drawn.map(lambda number: min(number, high))
