"""Finds the bots that a user names."""

from collections.abc import Sequence

from dicesim.bots.basic import INLINE, RANDOM
from dicesim.engine.contract import Bot, Game
from dicesim.engine.names import look_up
from dicesim.errors import InputError, quoted


def bots_of(game: Game) -> dict[str, Bot]:
    return {bot.name: bot for bot in (*INLINE, *game.decisions.bots)} if game.decisions else {}


def choose_bots(game: Game, names: Sequence[str] | None, entrants: int) -> list[Bot]:
    """A bot for each entrant, from one name for all or one for each."""
    known = bots_of(game)
    if not known:
        if names:
            raise InputError(f"{game.name} takes no bots: nobody makes a decision in it.")
        return []
    if names is None:
        return [known.get("greedy", RANDOM)] * entrants
    chosen = look_up("bot", [name.partition(":")[0] for name in names], known)
    for name, bot in zip(names, chosen, strict=True):
        if ":" in name:
            raise InputError(f"{quoted(name)}: the {bot.name} bot takes no number.")
    if len(chosen) not in (1, entrants):
        raise InputError(
            f"{len(chosen)} bots for {entrants} entrants. Give one bot for all, or one for each."
        )
    return chosen * (entrants // len(chosen))
