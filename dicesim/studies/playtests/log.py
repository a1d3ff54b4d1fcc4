"""Reads a designer's log of playtests, with whichever columns it has."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from dicesim.engine.game.contract import Machine
from dicesim.engine.game.moves import MAX_SEATS
from dicesim.errors import InputError, Problems, quoted
from dicesim.files.columns import Column
from dicesim.files.headers import as_key
from dicesim.files.numbers import typed_number
from dicesim.files.sheet_cells import DASHES
from dicesim.files.tables import Row, read_table
from dicesim.studies.plan.option_values import names_from, one_of

MAX_PLAYTESTS = 100_000
DRAW, LOSS, WIN = "draw", "loss", "win"

_LARGEST = 10**9
_RESULTS = {
    **dict.fromkeys(("draw", "drawn", "tie", "tied"), DRAW),
    **dict.fromkeys(("lost", "loss", "lose", "no", "nobody", "none", "game", "the game"), LOSS),
    **dict.fromkeys(("won", "win", "yes", "players", "the players", "us", "all"), WIN),
    **dict.fromkeys(("unfinished", "abandoned", "?", "n/a", "0"), ""),
}
_SEAT = re.compile(r"(?:seat|player|p)? ?(\d{1,4})(?:\.0|st|nd|rd|th)?", re.IGNORECASE)
_BETWEEN_NAMES = re.compile(r"\s+(?:vs?\.?|\+|&)\s+|\s*[;/|]\s*", re.IGNORECASE)
_BETWEEN_SCORES = re.compile(r"(?<=\d)(?:[-\u2013:]| +(?:[-\u2013:]|to) +)|[;|/, ]+")
_SEATS = range(1, MAX_SEATS + 1)


class Playtest(NamedTuple):
    place: str  # for messages
    players: int | None
    names: tuple[
        str, ...
    ]  # by seat, as they were written: of entrants or, if all start alike, people
    result: str  # DRAW, LOSS or WIN; empty if the log does not say
    winner: str  # as it was written
    winner_seat: int | None  # from 0
    length: int | None
    ending: int | None
    scores: tuple[int, ...]


class Log(NamedTuple):
    playtests: list[Playtest]
    has_winners: bool  # whether any row names one
    unread: list[str]  # the headings of the other columns


def _columns(game: Machine) -> list[Column]:
    def text(name: str, *aliases: str) -> Column:
        return Column(name, required=False, aliases=aliases)

    seat_words = ("player {}", "player{}", "seat{}", "p{}", "entrant {}", "hero {}", "deck {}")
    score_words = ("score{}", "p{} score", "player {} score", "seat {} score", "points {}")
    return [
        Column("length", False, (0, _LARGEST), whole=True, aliases=game.length_unit),
        text("players", "player count", "number of players", "no of players"),
        text("entrants", "seating", "line-up", "heroes", "decks", "factions", "characters"),
        text("winner", "winners", "won by", "result"),
        text("winner_seat", "winning seat"),
        text("ending", "end", "victory", "win condition"),
        text("scores", "score", "final score", "final scores", "points"),
        *(text(f"seat_{k}", *(words.format(k) for words in seat_words)) for k in _SEATS),
        *(text(f"score_{k}", *(words.format(k) for words in score_words)) for k in _SEATS),
    ]


def read_log(path: str, game: Machine) -> Log:
    problems, playtests = Problems(), []
    rows = read_table(path, _columns(game), MAX_PLAYTESTS, "playtests", problems=problems)
    read: set[str] = set()
    for row in rows:
        with problems.at(row.place):
            playtests.append(_playtest(row, game, read))
    problems.raise_any()
    playtests = [each for each in playtests if any(v not in (None, "", ()) for v in each[1:])]
    if not playtests:
        raise InputError(f"{path}: there are no playtests below the header.")
    unread = [heading for heading in rows[0].others if heading not in read]
    return Log(playtests, any(each.result for each in playtests), unread)


def _playtest(row: Row, game: Machine, read: set[str]) -> Playtest:
    text = {name: "" if cell in DASHES else cell for name, cell in row.text.items()}
    names = names_in(text["entrants"]) or _filled([text[f"seat_{k}"] for k in _SEATS], "seat")
    named = [key for name in names if (key := as_key(f"score_{name}")) in row.others]
    read.update(named)
    scores = _BETWEEN_SCORES.split(text["scores"].strip("[]() ")) if text["scores"] else []
    scores = scores or _filled([text[f"score_{k}"] for k in _SEATS], "score")
    scores = list(filter(None, scores or [row.others[key] for key in named]))
    people = typed_number(text["players"], "players", whole=True)
    counts = {
        "players": len(names_in(text["players"])) if people is None else int(people),
        "entrants": len(names),
        "scores": len(scores),
    }
    result, winner, seat = _outcome(text["winner"], text["winner_seat"], names)
    return Playtest(
        place=row.place,
        players=_players(counts, game),
        names=tuple(names),
        result=result,
        winner=winner,
        winner_seat=seat,
        length=int(row.numbers["length"]) if "length" in row.numbers else None,
        ending=list(game.endings).index(one_of("ending", text["ending"], game.endings))
        if text["ending"]
        else None,
        scores=tuple(map(_score, scores)),
    )


def names_in(text: str) -> list[str]:
    if not text:
        return []
    names = _BETWEEN_NAMES.split(text)
    return names if names[1:] and all(names) else names_from(text.strip(",; "), "the names") or []


def _filled(cells: Sequence[str], what: str) -> list[str]:
    """Of the columns for each seat."""
    filled = list(filter(None, cells))
    if not all(cells[: len(filled)]):
        raise InputError(f"{what} {cells.index('') + 1} is empty, but a later one is not.")
    return filled


def _score(text: str) -> int:
    if not re.fullmatch(r"[+\u2212-]?\d{1,9}(\.0)?", text):
        raise InputError(f"the score {quoted(text)} is not a whole number. Write them as 12; 30.")
    return int(text.replace("\N{MINUS SIGN}", "-").removesuffix(".0"))


def _players(counts: dict[str, int], game: Machine) -> int | None:
    given = {what: count for what, count in counts.items() if count}
    if len(set(given.values())) > 1:
        raise InputError(f"it has {' but '.join(f'{n} {what}' for what, n in given.items())}.")
    for what, count in given.items():
        if count not in game.seats:
            seats = " to ".join(map(str, sorted({game.seats[0], game.seats[-1]})))
            raise InputError(f"it has {count} {what}, but {game.title} is for {seats} players.")
    return next(iter(given.values()), None)


def _outcome(winner: str, seat: str, names: Sequence[str]) -> tuple[str, str, int | None]:
    """The result, the winner's name and the winner's seat."""
    is_a_name = winner.casefold() in map(str.casefold, names)
    if not is_a_name and not seat and _SEAT.fullmatch(winner):
        winner, seat = "", winner
    said = None if is_a_name else _RESULTS.get(winner.casefold())
    result, winner = (WIN if winner else "", winner) if said is None else (said, "")
    if not seat or seat.casefold() in _RESULTS:
        return result or _RESULTS.get(seat.casefold(), ""), winner, None
    if not (number := _SEAT.fullmatch(seat)):
        raise InputError(f"winner_seat {quoted(seat)} is no seat. Count from 1, or write draw.")
    if result in (DRAW, LOSS):
        raise InputError(f"it is a {result}, and yet seat {number[1]} has won.")
    return WIN, winner, int(number[1]) - 1
