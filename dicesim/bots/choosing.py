"""Finds the bots that a user names, or hands over as functions."""

import dataclasses
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from dicesim.bots import numbers, roster, without, written
from dicesim.bots.basic import IDLE, RANDOM
from dicesim.bots.learned import minds, school
from dicesim.bots.players import Player, Venue
from dicesim.bots.roster import LEARNED, SEARCH, SLOPPY
from dicesim.bots.search import MAX_PLAYOUTS, search
from dicesim.bots.sloppy import sloppy
from dicesim.engine.backend.bot_calls import Mind
from dicesim.engine.backend.compiling.reach import is_designers
from dicesim.engine.game import loading
from dicesim.engine.game.assembly import as_bot
from dicesim.engine.game.contract import Machine
from dicesim.engine.game.definition import Bot
from dicesim.engine.game.moves import MAX_SHUNNED
from dicesim.engine.game.names import look_up
from dicesim.engine.rules.resolve import beside
from dicesim.errors import InputError, quoted, unknown
from dicesim.files.numbers import parse_count

BotOption = str | Bot | Callable[..., int]

MOST_TRAINING = 1_024

_USUAL_PLAYOUTS, _USUAL_SLIPS = 1_000, 0.2
# About what a game of `search:1` costs, in games of the written bots.
_GAMES_PER_PLAYOUT, _GAMES_PER_LEAF = 5, 60
_IN_A_FILE = re.compile(r"(?P<file>.+\.py)(:(?P<name>[^:]*))?(:(?P<numbers>.*))?", re.IGNORECASE)
_SAVED = re.compile(r"(?P<file>.+\.(?P<ending>npz|toml))", re.IGNORECASE)
_OF_SEARCH = re.compile(r"(?!playouts=)(?P<count>[^:]*)(:playouts=(?P<bot>.+))?")
_OF_LEARNED = re.compile(r"learned(:(?P<amount>[^:=]*))?:against=(?P<bot>.+)", re.IGNORECASE)
_WITHOUT = ":without="


def file_in(bot: str) -> str | None:
    """The file that a bot's name holds, if any."""
    around = r"^(search:[^:]*:playouts|learned(:[^:]*)?:against)="
    inner = re.sub(around, "", bot.partition(_WITHOUT)[0], flags=re.IGNORECASE)
    found = _SAVED.fullmatch(inner) or _IN_A_FILE.fullmatch(inner)
    return found["file"] if found else None


def choose_bots(game: Machine, given: Sequence[BotOption] | None, entrants: int) -> list[Player]:
    """A bot for each entrant, from one for all or one for each."""
    if not game.decisions:
        if given:
            raise InputError(f"{game.name} takes no bots: nobody makes a decision in it.")
        return []
    once = {id(bot) if not isinstance(bot, str) else bot: bot for bot in given or ()}
    found = {key: player_for(game, bot) for key, bot in once.items()}
    chosen = [found[bot if isinstance(bot, str) else id(bot)] for bot in given or ()]
    chosen = chosen or [_default(game)]
    if len(chosen) not in (1, entrants):
        raise InputError(
            f"{len(chosen)} bots for {entrants} entrants. Give one bot for all, or one for each."
        )
    return chosen * (entrants // len(chosen))


def _default(game: Machine) -> Player:
    player = player_for(game, roster.default_bot(game))
    if player.name != RANDOM.name:
        return player
    return dataclasses.replace(player, notes=(roster.why_no_look_ahead(game, LEARNED),))


def player_for(game: Machine, given: BotOption) -> Player:
    if not isinstance(given, str):
        bot = as_bot(given)
        return _written(game, bot, {}, bot.name)
    if _WITHOUT in given:
        inner, *features = given.split(_WITHOUT)
        return shunning(game, player_for(game, inner), features)
    if typed := _OF_LEARNED.fullmatch(given.strip()):
        amount = numbers.number_from(given, typed["amount"] or 1, fractions=True)
        return responding(game, player_for(game, typed["bot"]), amount)
    name, colon, text = given.partition(":")
    is_search = name.strip().casefold() == SEARCH
    if not is_search and (saved := _SAVED.fullmatch(given)):
        return (
            _from_npz(game, given) if saved["ending"].lower() == "npz" else _from_toml(game, given)
        )
    if not is_search and (in_file := _IN_A_FILE.fullmatch(given)):
        return _typed(
            game, _bot_in(in_file["file"], in_file["name"] or ""), in_file["numbers"], given
        )
    (name,) = look_up("bot", [name], {known: known for known in roster.bot_names(game)})
    if name == SEARCH:
        return _search(game, text if colon else str(_USUAL_PLAYOUTS))
    if name == SLOPPY:
        slips = numbers.number_from(given, text, fractions=True) if colon else _USUAL_SLIPS
        return _sloppy(game, slips)
    if name == LEARNED:
        return _learned(game, numbers.number_from(given, text, fractions=True) if colon else 1)
    return _typed(game, roster.bots_of(game)[name], text if colon else None, given)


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


def _typed(game: Machine, bot: Bot, text: str | None, given_as: str) -> Player:
    own = {} if text is None else numbers.typed_numbers(bot, text, given_as)
    return _written(game, bot, own, given_as)


def _written(game: Machine, bot: Bot, own: dict[str, float], given_as: str) -> Player:
    if bot in (IDLE, RANDOM):
        return Player(bot.name, lambda _: bot.choose, given_as)
    return _with_a_mind(
        game, numbers.with_numbers(bot, own, given_as), numbers.name_with(bot, own), given_as
    )


def _with_a_mind(game: Machine, bot: Bot, name: str, given_as: str) -> Player:
    # A designer's bot is checked in our games too, which are not checked themselves.
    checked = game.checked or not is_designers(game.setup)

    def seated(venue: Venue) -> Mind:
        return written.mind_of(bot, name, venue.rules, checked=checked)

    return Player(name, seated, given_as, written=bot)


def _from_toml(game: Machine, file: str) -> Player:
    saved = numbers.read_numbers(file)
    if saved.game.casefold() != game.name.casefold():
        raise InputError(f"{file}: these numbers are for {quoted(saved.game)}, not {game.name}.")
    try:
        if in_file := _IN_A_FILE.fullmatch(saved.bot):
            bot = _bot_in(beside(file, in_file["file"]), in_file["name"] or "")
        else:
            (bot,) = look_up("bot", [saved.bot], roster.bots_of(game))
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    own = numbers.checked_numbers(bot, list(saved.numbers.items()), file)
    return _with_a_mind(game, numbers.with_numbers(bot, own, saved.bot), Path(file).name, file)


def _from_npz(game: Machine, file: str) -> Player:
    _refuse_peeking(game, file)
    return minds.from_file(game, file)


def _refuse_peeking(game: Machine, bot: str) -> None:
    if why := roster.why_no_look_ahead(game, bot):
        raise InputError(why)


def _learned(game: Machine, amount: float) -> Player:
    return minds.learned(game, _name_of_learned(game, amount), amount)


def responding(game: Machine, rival: Player, amount: float) -> Player:
    """The learned bot that is trained to beat one other."""
    name = _name_of_learned(game, amount)
    if rival.is_searching or rival.is_per_entrant:
        raise InputError(f"learned trains against a written or a learned bot, not {rival.name}.")
    player = minds.response(game, f"{name}:against={rival.name}", amount, _callable(game, rival))
    return dataclasses.replace(player, given_as=f"{name}:against={rival.given_as}")


def retuned(game: Machine, player: Player, own: dict[str, float]) -> Player:
    """A written bot with other numbers."""
    bot, in_file = player.written, _IN_A_FILE.fullmatch(player.given_as)
    assert bot is not None
    is_usual = player.name == bot.name
    changed = {name: own[name] for name in own if not is_usual or own[name] != bot.numbers[name]}
    name = numbers.name_with(bot, changed)
    given_as = (
        f"{in_file['file']}:{in_file['name']}{name.removeprefix(bot.name)}" if in_file else name
    )
    return _with_a_mind(game, dataclasses.replace(bot, numbers=own), name, given_as)


def shunning(game: Machine, player: Player, features: Sequence[str]) -> Player:
    play, ending = game.play, "".join(_WITHOUT + feature for feature in features)
    assert play is not None
    if not game.feature_of:
        raise InputError(f"without needs features, and {game.name} names none.")
    if len(features) > MAX_SHUNNED or player.is_per_entrant:
        raise InputError(f"a bot can do without at most {MAX_SHUNNED} features, in one list.")

    def make(venue: Venue, mind: Mind) -> Mind:
        return without.without(mind.name, without.numbers_of(features, venue), play, mind)

    own = {"given_as": player.given_as + ending, "is_per_entrant": True}
    return _around(_callable(game, player), player.name + ending, make, **own)


def _name_of_learned(game: Machine, amount: float) -> str:
    if not school.FIRST_STAGE <= amount <= MOST_TRAINING:
        raise InputError(
            f"learned takes from 0.004 to {MOST_TRAINING:,} times the usual training, "
            f"as in learned:4, not {amount:g}."
        )
    _refuse_peeking(game, LEARNED)
    return LEARNED if amount == 1 else f"{LEARNED}:{amount:.15g}"


def _callable(game: Machine, player: Player) -> Player:
    """The two bots that are compiled into the loop get a mind, for another bot to call."""
    basic = {bot.name: bot for bot in (IDLE, RANDOM)}
    if player.written is None and player.name in basic:
        return _with_a_mind(game, basic[player.name], player.name, player.name)
    return player


def _around(inner: Player, name: str, make: Callable[[Venue, Mind], Mind], **own: Any) -> Player:
    def seated(venue: Venue) -> Mind:
        mind = inner.seated(venue)
        assert isinstance(mind, Mind)
        return make(venue, mind)

    return dataclasses.replace(inner, name=name, seated=seated, written=None, **own)


def _sloppy(game: Machine, slips: float) -> Player:
    if not 0 <= slips <= 1:
        raise InputError(f"sloppy takes a chance from 0 to 1, as in sloppy:0.2, not {slips:g}.")
    name, inner = f"{SLOPPY}:{slips:.15g}", _callable(game, _default(game))
    notes = tuple(f"sloppy plays at random, since {why}" for why in inner.notes)
    return _around(
        inner, name, lambda _, mind: sloppy(name, slips, mind), given_as=name, notes=notes
    )


def _search(game: Machine, text: str) -> Player:
    typed = _OF_SEARCH.fullmatch(text)
    if not typed:
        raise InputError("write search as in search:500, or search:500:playouts=random.")
    count = parse_count(typed["count"], "the playouts of search", 1, MAX_PLAYOUTS)
    known = [*roster.bots_of(game), LEARNED]
    if game.playouts and game.playouts.partition(":")[0] not in known:
        raise InputError(f"the game's playouts: {unknown('bot', game.playouts, known)}")
    _refuse_peeking(game, SEARCH)
    return searching(game, count, player_for(game, typed["bot"]) if typed["bot"] else None)


def can_play_out(player: Player) -> bool:
    return not (
        player.is_searching or player.is_per_entrant or player.name.startswith(f"{SLOPPY}:")
    )


def searching(game: Machine, count: int, playouts: Player | None) -> Player:
    """Without `playouts`, they are played by the game's usual bot for them."""
    play, inner = game.play, _callable(game, playouts or player_for(game, roster.playout_bot(game)))
    assert play is not None
    if not can_play_out(inner):
        raise InputError("the playouts of search are played by a written bot, or a learned one.")
    name = given_as = f"{SEARCH}:{count}"
    if playouts:
        name, given_as = f"{name}:playouts={inner.name}", f"{name}:playouts={inner.given_as}"

    def make(venue: Venue, mind: Mind) -> Mind:
        seats = len(venue.lineup.entrants)
        return search(name, count, play, seats, mind, advises=inner.name != RANDOM.name)

    own: dict[str, Any] = {"given_as": given_as, "is_searching": True}
    if inner.has_a_panel:
        return _around(inner, name, make, cost=count * _GAMES_PER_LEAF, **own)
    return _around(inner, name, make, cost=count * _GAMES_PER_PLAYOUT, playouts=count, **own)
