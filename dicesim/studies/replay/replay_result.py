"""One game, played in plain Python and told: what `replay` returns."""

import contextlib
import functools
import shlex
from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd

from dicesim.engine.game.names import numbered
from dicesim.engine.game.outcome import DREW, STILL_IN, WON
from dicesim.engine.play.cell import Cell
from dicesim.engine.play.faults import Fault, hushed
from dicesim.engine.replay.narration import Narrator, Rows, listening
from dicesim.errors import BrokenGame, InputError
from dicesim.files import guard, outputs
from dicesim.files.numbers import parse_count
from dicesim.studies.plan.cells import placeholder_notes, table_of
from dicesim.studies.plan.request import Request
from dicesim.studies.replay.frames import Camera
from dicesim.studies.results.result import Tables
from dicesim.verbs.shared import Count, FilePath
from dicesim.views.formats import screen
from dicesim.views.tables import blocks
from dicesim.views.text.caption import caveat_on, changes_in_words
from dicesim.views.text.for_readers import without_flags
from dicesim.views.text.settings import setting
from dicesim.views.text.words import capitalised, joined

_LEADERS = 10


class Replay(Tables):
    """One game, told move by move. `table` has a row for each event, and `str` gives the story.

    >>> game = dicesim.replay("dice-wars", entrants=["tempo", "aggro"], index=7)
    >>> game.length == game.table["turn"].max()
    np.True_
    """

    __module__ = "dicesim"

    def __init__(
        self,
        request: Request,
        index: int,
        at: Count | None,
        option: str,
        debug: bool = False,
        matches: Sequence[int] = (),
        is_filmed: bool = False,
    ) -> None:
        cell = table_of(request, range(len(request.entrants)))
        names = numbered(cell.names)
        seated = [names[entrant] for entrant in cell.seatings.of_game(index)]
        self._narrator: Narrator = request.game.narrator(cell.lineup, seated)
        self._units, self._heading = request.game.length_unit, _heading(request, cell, index)
        self._title, *self._subtitles = self._heading.splitlines()
        self._has_endings = len(cell.game.endings) > 1
        self._camera = Camera(request.game, cell, self._narrator)
        self._narrator._shoot = self._camera.shoot if is_filmed else None
        try:
            with listening(self._narrator), contextlib.nullcontext() if debug else hushed():
                kept = cell.play_plainly(range(index, index + 1), keep=True).kept
        except Fault as fault:
            raise BrokenGame(fault.cause, self._story(self._narrator.events)) from fault.__cause__
        self._length = int(kept.length[0])
        self._ending: str = cell.game.endings[kept.ending[0]]
        self._standings = dict(zip(names, kept.standing[0].tolist(), strict=True))
        self._narrator.turn = self._last_turn = max(self._length, self._narrator.turn)
        self._narrator.say("result", self._verdict())
        self._at = None if at is None else self._turn(at, option)
        self._position = self._narrator.position(self._length if self._at is None else self._at)
        makers: dict[str, Callable[[], pd.DataFrame]] = {
            "table": lambda: pd.DataFrame(self._events()).convert_dtypes(),
            **{
                name: functools.partial(pd.DataFrame, rows) for name, rows in self._position.items()
            },
        }
        described = {**request.described(), "kind": "replay", "index": index, "at": self._at}
        self._matches = list(matches)
        if matches:
            described["matches"] = self._matches
            self._heading = (
                f"The first games that match: {', '.join(map(str, matches))}\n\n{self._heading}"
            )
            makers["matches"] = lambda: pd.DataFrame({"index": self._matches})
        for option in ("games", "precision", "confidence"):
            del described[option]
        super().__init__(described, makers, [*cell.lineup.notes, *placeholder_notes(request)])
        self._changes = request.changed_rules()
        self._saved_as: Path | None = None

    @property
    def winners(self) -> list[str]:
        """The winner, or the partners that won; nobody after a draw or an unfinished game."""
        return self._with_standing(WON)

    @property
    def ending(self) -> str:
        """How the game ended, as in the table `endings`."""
        return self._ending

    @property
    def length(self) -> int:
        """In turns or clashes."""
        return self._length

    @property
    def indices(self) -> list[int]:
        """Of the first games that match `where`. This is the first of them."""
        return list(self._matches)

    @property
    def saved_as(self) -> Path | None:
        """The file that `save_at` wrote."""
        return self._saved_as

    def to_text(self, show: str = "table") -> str:
        """The story or another table, as the command line prints it."""
        if show != "table":
            return f"{self._heading}\n\n{_as_text(self._table(show))}"
        lines = self._story(self._events())
        for name in self._position if self._at is not None else ():
            if name.startswith("by_") and self._table(name)[name.removeprefix("by_")].notna().any():
                title = f"Leaders {name.replace('_', ' ')} after {self._units[0]} {self._at}"
                lines += ["", title, _as_text(self._table(name).head(_LEADERS))]
        return "\n".join(lines)

    def _story(self, events: Rows) -> list[str]:
        lines, turn = [self._heading, ""], 0
        unit = getattr(self._narrator, "unit", self._units[0])
        for event in events:
            if event["turn"] != turn and event["event"] != "result":
                turn = event["turn"]
                if unit:
                    lines.append(f"{unit.capitalize()} {turn}")
            text = screen.printable(event["text"])
            lines.append(("\n" if event["event"] == "result" else "  ") + text)
        return lines

    def _page(self) -> str:
        from dicesim.views.pages.replay_page import page_of  # jinja2 is slow to import

        narrator, camera = self._narrator, self._camera
        unit = getattr(narrator, "unit", self._units[0]) or "move"
        frames = camera.frames()
        told = (narrator.names, unit, narrator.events, narrator.scene(), frames)
        notes = [capitalised(without_flags(note)) for note in self._notes]
        heading = [*self._title.split(": ", 1), *self._subtitles]
        result = joined(self._verdict(), self._reason(frames[-1].scores if frames else ()))
        return page_of(heading, *told, camera.score_name, list(filter(None, notes)), result)

    def _reason(self, scores: Sequence[float]) -> str:
        if self._narrator.reason and not self._with_standing(STILL_IN):
            return self._narrator.reason
        last = ", ".join(f"{n} {s:g}" for n, s in zip(self._narrator.names, scores, strict=False))
        ending = f"Ending: {self._ending}." if self._has_endings else ""
        return joined(ending, last and f"{self._camera.score_name}: {last}.")

    def _resuming(self) -> str:
        """The command that plays on from the saved file."""
        game, rule = self._request["game"], self._narrator.resume_rule
        others = [change for change in self._changes if not change.startswith(f"{rule}=")]
        changes = [*others, setting(rule, str(self._saved_as))]
        settings = (f"--set {shlex.quote(change)}" for change in changes)
        return " ".join([f"dicesim simulate {game}", *settings])

    def _save(self, turn: Count, out: FilePath | None) -> None:
        at = self._turn(turn, "save_at")
        content = self._narrator.saved(at).encode("utf-8-sig")  # The mark is for Excel.
        path = Path(out or f"{self._request['game']}-{self._request['index']}-at-{at}.csv")
        if out is None and path.is_file() and path.read_bytes() != content:
            raise InputError(f"{path} holds another game. Name a file with --out.")
        guard.write(path, outputs.SAVED_GAME, content)
        self._saved_as = path if guard.was_written(path) else None

    def _turn(self, turn: Count, option: str) -> int:
        return parse_count(turn, f"{option}, in this game,", 0, self._last_turn)

    def _events(self) -> Rows:
        last = self._last_turn if self._at is None else self._at
        return [event for event in self._narrator.events if event["turn"] <= last]

    def _with_standing(self, standing: int) -> list[str]:
        return [name for name, mine in self._standings.items() if mine == standing]

    def _verdict(self) -> str:
        after = f"after {self._length:,} {self._units[self._length != 1]}"
        won, drew, left = (" and ".join(self._with_standing(s)) for s in (WON, DREW, STILL_IN))
        if won:
            return f"{won} {'win' if self.winners[1:] else 'wins'} {after}."
        if drew:
            return f"{drew} draw {after}."
        return f"Unfinished {after}, with {left} still in." if left else f"Nobody wins {after}."


def _as_text(table: pd.DataFrame) -> str:
    return screen.aligned(blocks.plain(table))


def _heading(request: Request, cell: Cell, index: int) -> str:
    names = numbered(cell.names)
    players = [
        f"{name} played by {bot.name}" for name, bot in zip(names, request.bots, strict=False)
    ]
    who = ", ".join(names if request.is_named_after_bots else players) or f"{len(names):,} entrants"
    title = f"{request.game.title}, game {index} of seed {request.seed}: {who}"
    teams = "; ".join(" and ".join(names[k] for k in team) for team in cell.lineup.teams)
    more = (teams and f"Teams: {teams}.", changes_in_words(request.changed_rules()))
    return "\n".join(filter(None, [title, *more, caveat_on(request.placeholders)]))
