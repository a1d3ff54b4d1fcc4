"""What happened in one game of a run?"""

from dicesim.bots.learned.school import training_on
from dicesim.engine.play.tally import MAX_GAMES
from dicesim.errors import InputError
from dicesim.files import guard, outputs
from dicesim.files.numbers import parse_count
from dicesim.files.text import Snapshot
from dicesim.studies.kinds import SIMULATE
from dicesim.studies.plan.cells import table_of
from dicesim.studies.plan.option_values import threads_from
from dicesim.studies.plan.request import Setup
from dicesim.studies.replay.filters import matching
from dicesim.studies.replay.replay_result import Replay
from dicesim.studies.results.notes import warn_of
from dicesim.studies.run.ledger import open_ledger
from dicesim.verbs.playing import ReplayOptions

_SEARCHED = 100_000  # games, for a call that names a precision


def replay_of(options: ReplayOptions) -> Replay:
    request = SIMULATE.request(Setup.of(options))
    threads = threads_from(options.threads)
    html, out, at, save_at = options.html, options.out, options.at, options.save_at
    page = None if html is None else guard.claim(html, outputs.PAGE)
    if out is not None and save_at is None:
        raise InputError("out names the file for save_at, which was not given.")
    saved = None if out is None else guard.claim(out, outputs.SAVED_GAME)
    last = (request.games if options.games is not None and request.games else MAX_GAMES) - 1
    stop = (save_at, "save_at") if at is None else (at, "at")
    with Snapshot().in_use(), training_on(threads, options.progress):
        first, matches = parse_count(options.index, "index", 0, last), []
        if options.where is not None:
            end = last + 1
            if options.games is None:
                end = min(first + (request.games or _SEARCHED), end)
            with open_ledger(options) as ledger:
                cell = table_of(request, range(len(request.entrants)))
                matches = matching(str(options.where), cell, range(first, end), ledger.crew)
            if not matches:
                raise InputError(
                    f"no game from {first:,} to {end - 1:,} matches. Raise --games to go on."
                )
        index = matches[0] if matches else first
        told = Replay(request, index, *stop, options.debug, matches, bool(page))
    if save_at is not None:
        told._save(save_at, saved)
    if page:
        guard.write(page, outputs.PAGE, told._page())
    warn_of(told.notes)
    return told
