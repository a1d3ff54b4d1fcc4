"""Which bots a game has, and which of them play when none is named."""

import re

from dicesim.bots import written
from dicesim.bots.basic import IDLE, RANDOM
from dicesim.bots.learned.policy import position_of
from dicesim.engine.backend.compiling.reach import reached_from
from dicesim.engine.game.contract import Machine
from dicesim.engine.game.definition import Bot
from dicesim.engine.kernel.dice import shuffle
from dicesim.errors import InputError, quoted

GREEDY, LEARNED, SEARCH, SLOPPY = "greedy", "learned", "search", "sloppy"
_EASILY_LEARNED = 8_192  # bytes of a position


def bots_of(game: Machine) -> dict[str, Bot]:
    """Those that are written as functions."""
    bots = (IDLE, RANDOM, *game.bots) if game.decisions else ()
    names = [LEARNED, SEARCH, SLOPPY]
    for bot in bots:
        if not re.fullmatch(r"\w[\w-]*", str(bot.name)) or bot.name.casefold() in names:
            raise InputError(f"{game.name} cannot have another bot named {quoted(bot.name)}.")
        names.append(bot.name.casefold())
    return {bot.name: bot for bot in bots}


def bot_names(game: Machine) -> list[str]:
    return [*bots_of(game), SLOPPY, LEARNED, SEARCH] if game.decisions else []


def plain_bot(game: Machine) -> str:
    """The best that needs no training."""
    return GREEDY if GREEDY in bots_of(game) else RANDOM.name


def default_bot(game: Machine) -> str:
    return plain_bot(game) if GREEDY in bots_of(game) or why_no_look_ahead(game) else LEARNED


def is_easily_learned(game: Machine) -> bool:
    """Whether `learned` may be called on where nobody has asked for it."""
    if game.play is None or not game.decisions or game.packs_itself or why_no_look_ahead(game):
        return False
    return position_of(game.play).itemsize <= _EASILY_LEARNED


def playout_bot(game: Machine) -> str:
    return game.playouts or (LEARNED if is_easily_learned(game) else RANDOM.name)


def ready_bots(game: Machine) -> list[str]:
    """The written bots that need no number."""
    bots = bots_of(game)
    return [name for name in bots if None not in written.numbers_of(bots[name]).values()]


def usual_rivals(game: Machine) -> list[str]:
    """Who meets in `matchups`, where the entrants are all alike: `idle` only if it must."""
    ready = list(dict.fromkeys([*ready_bots(game), default_bot(game)]))
    return ready[1:] if len(ready) > 2 else ready


def why_no_look_ahead(game: Machine, bot: str = SEARCH) -> str:
    """Empty if a bot may try moves out without seeing what its seat cannot."""
    if not game.decisions or game.redeal:
        return ""
    if shuffle in reached_from(game.setup, game.apply):
        return (
            f"{bot} cannot play {game.name}: the order of a shuffled pile is a secret, so "
            "secrets=False will not do. Give the Game a redeal that shuffles it again."
        )
    if not game.secrets:
        return ""
    return (
        f"{bot} cannot play {game.name} until it knows what is secret. Give the Game a redeal "
        "that deals the hidden things again or, if nothing is hidden, secrets=False."
    )
