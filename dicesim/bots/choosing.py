"""Finds the bots that a user names, or hands over as functions."""

import functools
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from dicesim.bots import written
from dicesim.bots.basic import IDLE, RANDOM
from dicesim.bots.search import MAX_PLAYOUTS, search
from dicesim.bots.sloppy import sloppy
from dicesim.engine.backend.bot_calls import Choice, Mind
from dicesim.engine.backend.compiling.reach import is_designers, reached_from
from dicesim.engine.game import loading
from dicesim.engine.game.assembly import as_bot
from dicesim.engine.game.contract import Machine
from dicesim.engine.game.definition import Bot
from dicesim.engine.game.names import look_up
from dicesim.engine.kernel.dice import shuffle
from dicesim.engine.rules.model import Rules
from dicesim.errors import InputError, quoted, unknown
from dicesim.files.numbers import parse_count, typed_number

BotOption = str | Bot | Callable[..., int]

SEARCH, SLOPPY = "search", "sloppy"
_USUAL_PLAYOUTS, _USUAL_SLIPS = 1_000, 0.2
_GAMES_PER_PLAYOUT = 5  # about what a game of `search:1` costs, in games of the other bots
_IN_A_FILE = re.compile(r"(?P<file>.+\.py)(:(?P<name>[^:]*))?(?P<number>:.*)?", re.IGNORECASE)


@dataclass(frozen=True)
class Player:
    """A bot with its number, ready to take a seat under any rules."""

    name: str
    seated: Callable[[Rules, int], Mind | Choice] = field(compare=False)  # also given the seats
    given_as: str = ""  # for a command that a message suggests
    playouts: int = 0  # for each decision
    notes: tuple[str, ...] = ()

    @property
    def cost(self) -> int:
        """Of a game, against the other bots'."""
        return self.playouts * _GAMES_PER_PLAYOUT or 1


def bots_of(game: Machine) -> dict[str, Bot]:
    """Those that are written as functions."""
    bots = (IDLE, RANDOM, *game.bots) if game.decisions else ()
    names = [SEARCH, SLOPPY]
    for bot in bots:
        if not re.fullmatch(r"\w[\w-]*", str(bot.name)) or bot.name.casefold() in names:
            raise InputError(f"{game.name} cannot have another bot named {quoted(bot.name)}.")
        names.append(bot.name.casefold())
    return {bot.name: bot for bot in bots}


def bot_names(game: Machine) -> list[str]:
    return [*bots_of(game), SLOPPY, SEARCH] if game.decisions else []


def default_bot(game: Machine) -> Bot:
    return bots_of(game).get("greedy", RANDOM)


def ready_bots(game: Machine) -> list[str]:
    """The written bots that need no number."""
    numbers = {name: written.number_of(bot) for name, bot in bots_of(game).items()}
    return [name for name, n in numbers.items() if n is None or n.default is not n.empty]


def usual_rivals(game: Machine) -> list[str]:
    """Who meets in `matchups`, where the entrants are all alike: `idle` only if it must."""
    ready = ready_bots(game)
    return ready[1:] if len(ready) > 2 else ready


def why_no_search(game: Machine) -> str:
    """Empty if a bot may look ahead without seeing what its seat cannot."""
    if not game.decisions or game.redeal:
        return ""
    if shuffle in reached_from(game.setup, game.apply):
        return (
            f"search cannot play {game.name}: the order of a shuffled pile is a secret, so "
            "secrets=False will not do. Give the Game a redeal that shuffles it again."
        )
    if not game.secrets:
        return ""
    return (
        f"search cannot play {game.name} until it knows what is secret. Give the Game a redeal "
        "that deals the hidden things again or, if nothing is hidden, secrets=False."
    )


def file_in(bot: object) -> str | None:
    found = _IN_A_FILE.fullmatch(bot) if isinstance(bot, str) else None
    return found["file"] if found else None


def choose_bots(game: Machine, given: Sequence[BotOption] | None, entrants: int) -> list[Player]:
    """A bot for each entrant, from one for all or one for each."""
    if not game.decisions:
        if given:
            raise InputError(f"{game.name} takes no bots: nobody makes a decision in it.")
        return []
    once = {id(bot) if not isinstance(bot, str) else bot: bot for bot in given or ()}
    found = {key: _player(game, bot) for key, bot in once.items()}
    chosen = [found[bot if isinstance(bot, str) else id(bot)] for bot in given or ()]
    chosen = chosen or [_player(game, default_bot(game).name)]
    if len(chosen) not in (1, entrants):
        raise InputError(
            f"{len(chosen)} bots for {entrants} entrants. Give one bot for all, or one for each."
        )
    return chosen * (entrants // len(chosen))


def _player(game: Machine, given: BotOption) -> Player:
    if not isinstance(given, str):
        bot = as_bot(given)
        return _written(game, bot, None, bot.name)
    if in_file := _IN_A_FILE.fullmatch(given):
        number = in_file["number"] and in_file["number"][1:]
        return _written(game, _bot_in(in_file["file"], in_file["name"] or ""), number, given)
    name, colon, text = given.partition(":")
    (name,) = look_up("bot", [name], {known: known for known in bot_names(game)})
    if name == SEARCH:
        playouts = text if colon else _USUAL_PLAYOUTS
        return _search(game, parse_count(playouts, "the playouts of search", 1, MAX_PLAYOUTS))
    if name == SLOPPY:
        return _sloppy(game, _number(given, text, fractions=True) if colon else _USUAL_SLIPS)
    return _written(game, bots_of(game)[name], text if colon else None, given)


def _bot_in(file: str, name: str) -> Bot:
    scope = vars(loading.run_file(file))
    own = (n for n, value in scope.items() if getattr(value, "__module__", "") == scope["__name__"])
    bots = {n: Bot(n, scope[n]) for n in own if hasattr(scope[n], "__code__")}
    listed: Iterable[Any] = (*scope.values(), *getattr(scope.get("GAME"), "bots", ()))
    bots |= {n: value for n, value in scope.items() if isinstance(value, Bot)}
    bots |= {bot.name: bot for bot in listed if isinstance(bot, Bot)}
    if not name:
        raise InputError(
            f"{file}: name the bot's function too, as in {file}:{next(iter(bots), 'f')}"
        )
    if name not in bots:
        raise InputError(f"{file}: {unknown('function', name, bots)}")
    return bots[name]


def _written(game: Machine, bot: Bot, text: str | None, given_as: str) -> Player:
    parameter, name, number = written.number_of(bot), bot.name, 0.0
    if parameter is None and text is not None:
        raise InputError(f"{quoted(given_as)}: the {bot.name} bot takes no number.")
    if bot in (IDLE, RANDOM):
        return Player(name, lambda *_: bot.choose, given_as)
    if parameter is not None:
        if text is None and parameter.default is parameter.empty:
            raise InputError(f"the {name} bot needs its number, as in {given_as}:20.")
        fractions = written.takes_fractions(parameter)
        number = parameter.default if text is None else _number(given_as, text, fractions=fractions)
        name = name if text is None else f"{name}:{number:.15g}"
        number = float(number) if fractions else int(number)
    return Player(name, lambda rules, _: _mind(game, bot, name, number, rules), given_as)


def _mind(game: Machine, bot: Bot, name: str, number: float, rules: Rules) -> Mind:
    # A designer's bot is checked in our games too, which are not checked themselves.
    checked = game.checked or not is_designers(game.setup)
    return written.mind_of(bot, name, number, rules, checked=checked)


def _inner(game: Machine, name: str, rules: Rules, seats: int) -> Mind:
    """A written bot for another to call."""
    seated = _player(game, name).seated(rules, seats)
    return seated if isinstance(seated, Mind) else _mind(game, Bot(name, seated), name, 0, rules)


def _sloppy(game: Machine, slips: float) -> Player:
    if not 0 <= slips <= 1:
        raise InputError(f"sloppy takes a chance from 0 to 1, as in sloppy:0.2, not {slips:g}.")
    name, usual = f"{SLOPPY}:{slips:.15g}", default_bot(game)
    inner = functools.partial(_inner, game, usual.name)
    notes = (
        (f"{game.name} has no greedy bot, so sloppy plays at random.",) if usual == RANDOM else ()
    )
    return Player(name, lambda *at: sloppy(name, slips, inner(*at)), name, notes=notes)


def _search(game: Machine, playouts: int) -> Player:
    play, name = game.play, f"{SEARCH}:{playouts}"
    assert play is not None
    if game.playouts.partition(":")[0] not in bots_of(game):
        raise InputError(f"the game's playouts: {unknown('bot', game.playouts, bots_of(game))}")
    if why := why_no_search(game):
        raise InputError(why)

    def seated(rules: Rules, seats: int) -> Mind:
        inner = _inner(game, game.playouts, rules, seats)
        return search(name, playouts, play, seats, inner, advises=game.playouts != RANDOM.name)

    return Player(name, seated, name, playouts)


def _number(given: str, text: str, *, fractions: bool) -> float:
    number = typed_number(text.strip(), f"{quoted(given)}: the number", whole=not fractions)
    if number is None:
        kind = "a number" if fractions else "a whole number"
        raise InputError(f"{quoted(given)}: this bot takes {kind} after the colon.")
    return number
