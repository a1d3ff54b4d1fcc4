"""Seats a panel: the one that is trained for a table, or one from a file."""

import dataclasses
import functools
import hashlib
from collections.abc import Callable
from pathlib import Path

from dicesim.bots.learned import network as net
from dicesim.bots.learned import panel_file, policy, school
from dicesim.bots.learned.lesson import is_too_large, lesson_at, pooled_lesson_at, too_large
from dicesim.bots.learned.panel import Panel
from dicesim.bots.players import Player, Venue
from dicesim.engine.backend.bot_calls import Later, Mind
from dicesim.engine.game.contract import Machine
from dicesim.errors import InputError
from dicesim.files.text import read_bytes

COST = 10  # of a game, against the written bots'

# A response learns the game in self-play for this share of its training, unless its rival has.
_SELF_PLAY = 1 / 4


def learned(game: Machine, name: str, amount: float) -> Player:
    assert game.play is not None
    if is_too_large(game.play):
        raise too_large(game.name, game.play)

    def seated(venue: Venue) -> Mind:
        stage = stage_at(venue, amount)
        return _mind(game, name, stage.key, lambda: school.panel_after(stage))

    return Player(name, seated, name, cost=COST, has_a_panel=True, training=amount)


def response(game: Machine, name: str, amount: float, rival: Player) -> Player:
    """A panel that goes on to learn one seat against a rival in all the others."""

    def seated(venue: Venue) -> Mind:
        mind = rival.seated(venue)
        assert isinstance(mind, Mind)
        lesson = lesson_at(venue) if rival.has_a_panel else pooled_lesson_at(venue)
        before = school.last_stage(lesson, amount * _SELF_PLAY)
        if rival.training:
            before = stage_at(venue, rival.training)
        against = dataclasses.replace(lesson, rival=mind, rivals_cost=rival.cost)
        stage = before.further(against, amount * (1 - _SELF_PLAY) / before.amount)
        return _mind(game, name, stage.key, functools.partial(school.panel_after, stage))

    return dataclasses.replace(learned(game, name, amount), seated=seated)


def stage_at(venue: Venue, amount: float) -> school.Stage:
    """The last one of the panel that plays there."""
    stage = school.last_stage(lesson_at(venue.home or venue), amount)
    return stage.further(lesson_at(venue)) if venue.adapts else stage


def from_file(game: Machine, file: str) -> Player:
    assert game.play is not None
    content, name = read_bytes(file, panel_file.MAX_FILE_BYTES), Path(file).name
    saved, key = panel_file.saved_in(content, file), hashlib.sha256(content).hexdigest()
    panel_file.refuse_a_misfit(saved, file, game.name, game.play)

    def seated(venue: Venue) -> Mind:
        if (seats := len(venue.lineup.entrants)) != saved.panel.seats:
            raise InputError(
                f"{file}: this bot has learned games for {saved.panel.seats}, not for {seats}."
            )
        is_at_home = lesson_at(venue.home or venue).material == saved.material
        notes = () if is_at_home else (f"{name} has learned other rules, entrants or seating.",)
        return _mind(game, name, key, lambda: saved.panel, notes)

    return Player(name, seated, file, cost=COST, has_a_panel=True)


def _mind(
    game: Machine, name: str, key: str, panel: Callable[[], Panel], notes: tuple[str, ...] = ()
) -> Mind:
    assert game.play is not None
    choose, room = policy.parts_for(game.play).choose, policy.room_for(game.play)
    table = Later(key, net.PANEL, lambda: panel().packed())
    return Mind(name, choose, table, room, game.checked, True, net.MEMBERS, notes)
