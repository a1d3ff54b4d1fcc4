"""What happened in one game of a run?"""

from dicesim.engine.play.tally import MAX_GAMES
from dicesim.errors import InputError
from dicesim.files import guard, outputs
from dicesim.files.numbers import parse_count
from dicesim.files.text import Snapshot
from dicesim.games import GameOption
from dicesim.studies.plan import options
from dicesim.studies.plan.cells import table_of
from dicesim.studies.plan.options import Bots, Count, FilePath, Names, RulesOption, SetOption
from dicesim.studies.plan.request import make_request
from dicesim.studies.replay.filters import matching
from dicesim.studies.replay.replay_result import Replay
from dicesim.studies.run.driver import warn_of
from dicesim.studies.run.playing import Means

_SEARCHED = 100_000  # games, for a call that names a precision


@guard.guarding()
def replay(
    game: GameOption,
    *,
    index: Count = 0,
    where: str | None = None,
    at: Count | None = None,
    save_at: Count | None = None,
    out: FilePath | None = None,
    html: FilePath | None = None,
    entrants: Names | None = None,
    players: Count | None = None,
    bots: Bots | None = None,
    games: Count | None = None,
    precision: float | str | None = None,
    confidence: float | str = 0.95,
    seed: Count = 0,
    rules: RulesOption | None = None,
    set: SetOption | None = None,
    seating: str = "rotate",
    threads: Count | None = None,
    scheduler: str | None = None,
    debug: bool = False,
) -> Replay:
    """Tell one game of the `simulate` call that has the same options.

    It takes all of them, so that a call can be copied, but tells the one game in this process.

    Args:
        game: A name from `list_games`, the path of a Python file, or a `Game`.
        index: Which game, counting from 0.
        where: A filter such as `"winner == 'aggro' and length < 12"`. The first game from `index`
            on that matches is told, among as many as `games`.
        at: Stop after this turn or clash, and give the position then.
        save_at: Write the position after this clash as a file to simulate onward from.
        out: That file. Default: one named after the game, the index and the clash.
        html: Also write the whole game as a page on which to step through it.
        debug: Let the game's own `print` and `breakpoint` work.

    >>> replay("dice-world-war", entrants=["France", "Spain", "Japan"], index=5).length
    2
    """
    request = make_request(
        "simulate",
        game,
        entrants=entrants,
        players=players,
        bots=bots,
        games=games,
        precision=precision,
        confidence=confidence,
        seed=seed,
        rules=rules,
        set=set,
        seating=seating,
    )
    options.threads_from(threads)
    page = None if html is None else guard.claim(html, outputs.PAGE)
    if out is not None and save_at is None:
        raise InputError("out names the file for save_at, which was not given.")
    saved = None if out is None else guard.claim(out, outputs.SAVED_GAME)
    last = (request.games if games is not None and request.games else MAX_GAMES) - 1
    stop = (save_at, "save_at") if at is None else (at, "at")
    with Snapshot().in_use():
        first, matches = parse_count(index, "index", 0, last), []
        if where is not None:
            end = last + 1
            if games is None:
                end = min(first + (request.games or _SEARCHED), end)
            with Means(threads, scheduler).crew() as crew:
                cell = table_of(request, range(len(request.entrants)))
                matches = matching(str(where), cell, range(first, end), crew)
            if not matches:
                raise InputError(
                    f"no game from {first:,} to {end - 1:,} matches. Raise --games to go on."
                )
        told = Replay(request, matches[0] if matches else first, *stop, debug, matches, bool(page))
    if save_at is not None:
        told._save(save_at, saved)
    if page:
        guard.write(page, outputs.PAGE, told._page())
    warn_of(told.notes, stacklevel=4)
    return told
