"""The checks that are the same for every game."""

import dataclasses
import typing
from unittest import mock

import numba
import numpy as np
from hypothesis import strategies as st

import dicesim
from dicesim.engine.rules.data_tables import bounds_of
from dicesim.engine.rules.model import Rules
from dicesim.games import find_game
from tests.requests import cells_of, request_for


def rules_for(game, **narrowed):
    """Every number, switch and choice of a game, from its whole range."""
    return st.fixed_dictionaries({}, optional=_choices(find_game(game).rules)).flatmap(
        lambda drawn: st.fixed_dictionaries(narrowed).map(lambda more: {**drawn, **more})
    )


def _choices(model, prefix=""):
    choices = {}
    for name, field in model.model_fields.items():
        kind = field.annotation
        if kind in (int, float):
            choices[prefix + name] = (st.integers if kind is int else st.floats)(*bounds_of(field))
        elif kind is bool or typing.get_origin(kind) is typing.Literal:
            choices[prefix + name] = st.from_type(kind)
        elif isinstance(field.default, Rules):
            choices |= _choices(kind, f"{prefix}{name}.")
    return choices


def assert_all_builds_agree(game, *, plainly=2, **options):
    """The fast build, the bounds-checked one and plain Python give the same tallies."""
    request = request_for("simulate", game, **options)

    def compiled(games):
        return cells_of(request)[0].play(games).tally

    few, many = range(5, 5 + plainly), range(60)
    with mock.patch.object(numba.config, "BOUNDSCHECK", 1):
        checked = compiled(many)
    pairs = (compiled(many), checked), (compiled(few), cells_of(request)[0].play_plainly(few).tally)
    for ours, theirs in pairs:
        assert all(np.array_equal(a, b) for a, b in zip(ours, theirs, strict=True))
    assert checked.games == checked.lengths.sum() == checked.endings.sum() == len(many)


def with_checks(game):
    """The build that `verify` plays, which a test can share instead of compiling another."""
    return dataclasses.replace(game, checked=True)


def assert_keeps_to_the_contract(game, *, watched, **options):
    """`verify` passes, for a game whose bots are one function under several tables of weights.

    Watching a bot in plain Python is slow, so only the `watched` ones are. Between them they must
    take every branch that a table decides. The others play with the checks on and off.
    """
    assert len({bot.choose for bot in game.bots}) == 1
    kept = [bot for bot in game.bots if bot.name in watched]
    assert len(kept) == len(watched)
    verification = dicesim.verify(dataclasses.replace(game, bots=kept), **options)
    assert verification.passed, verification
    for name in [bot.name for bot in game.bots if bot.name not in watched]:
        fast, checked = (
            dicesim.simulate(build, bots=name, rules=options["rules"], games=1_200).table
            for build in (game, with_checks(game))
        )
        assert fast.equals(checked), name


def changes_some_game(game, option, *, most, **options):
    """Most options show within a few games, so those are played first."""

    def differ(games):
        played = (
            dicesim.simulate(game, rules={option: on}, games=games, **options)
            for on in (False, True)
        )
        return len({result.digest for result in played}) == 2

    return differ(most // 20) or differ(most)
