"""What does a change of the rules do?"""

import dataclasses
import functools
import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from dicesim.engine.game.contract import Machine
from dicesim.engine.game.definition import Game
from dicesim.engine.game.loading import is_code_file
from dicesim.engine.play.pairs import PairedCell, PairedTally
from dicesim.engine.play.runner import Crew
from dicesim.engine.rules.resolve import Changes
from dicesim.errors import InputError
from dicesim.files.guard import guarding
from dicesim.files.toml import parse_value
from dicesim.games import GameOption, find_game
from dicesim.studies.plan import options
from dicesim.studies.plan.cells import Labels
from dicesim.studies.plan.options import Bots, Count, FilePath, Names, RulesOption, SetOption
from dicesim.studies.plan.study import Study
from dicesim.studies.results.differences import Differences
from dicesim.studies.results.game_tables import table_names
from dicesim.studies.results.result import Makers, Result
from dicesim.studies.results.showing import caption_of
from dicesim.studies.results.tallied import Tallied, are_alike, idle_note, unfinished_notes
from dicesim.studies.run import game_log
from dicesim.studies.run.driver import take_means, warn_of
from dicesim.studies.run.playing import Playing
from dicesim.views.text.caption import Caption
from dicesim.views.text.settings import differing

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ChangeOption = Mapping[str, Any] | GameOption | Iterable[GameOption]

_FIRST_PROBE, _PROBE_GROWTH = 32, 8


def compare(
    game: GameOption,
    *,
    change: ChangeOption,
    kind: str | None = None,
    entrants: Names | None = None,
    players: Count | None = None,
    bots: Bots | None = None,
    exact: bool = False,
    repeat: Count | None = None,
    games: Count | None = None,
    precision: float | str | None = None,
    confidence: float | str = 0.95,
    seed: Count = 0,
    rules: RulesOption | None = None,
    set: SetOption | None = None,
    seating: str = "rotate",
    keep_games: bool | FilePath = False,
    threads: Count | None = None,
    scheduler: str | None = None,
    progress: bool | None = None,
    debug: bool = False,
) -> Result:
    """Play each game before and after a change, on the same dice, and give the differences.

    Every table has the columns `before`, `after`, `difference`, `low` and `high`. The other
    options are those of `sweep`; `precision` is that of the differences.

    Args:
        game: A name from `list_games`, the path of a Python file, or a `Game`.
        change: What changes on top of `rules` and `set`: a dict, `"KEY=VALUE"`, a rules file,
            another version of the game, or a list of the last three.
            The key `bots` changes the bots.

    >>> result = compare("dice-wars", change={"powers.aggro.bonus": -3}, games=2000)
    >>> bool(result.overall.set_index("entrant")["high"]["aggro"] < 0)
    True
    """
    return _run_comparison(dict(locals()))


def _run_comparison(given: dict[str, Any]) -> Result:
    means, keep_games = take_means(given), given.pop("keep_games")
    with guarding():
        game_log.claim(keep_games)
        comparison = _Comparison(given)
        told = warn_of(comparison.notes)
        with means.crew() as crew:
            games = comparison.play(crew, means.progress, keep_games)
            comparison.note_idle_keys(crew)
    warn_of(note for note in comparison.notes if note not in told)
    return comparison.result(games)


def _changes_from(change: ChangeOption) -> tuple[list[Changes], Machine | None]:
    """The changes to the rules, and the other version of the game if there is one."""
    if isinstance(change, Mapping):
        return [Changes(change)], None
    layers, games = [], []
    for given in options.one_or_many(change):
        item = str(given)
        is_a_path = os.path.isfile(item) or "=" not in item
        if isinstance(given, Game) or callable(given) or (is_a_path and is_code_file(item)):
            games.append(find_game(given))
        elif os.path.isfile(item) or (is_a_path and item.lower().endswith(".toml")):
            layers += options.changes_from(item, None)
        else:
            key, text = options.split_setting(item, "--change")
            layers.append(Changes({key: parse_value(text)}))
    if len(games) > 1:
        raise InputError("a comparison takes one other version of the game, not several.")
    return layers, games[0] if games else None


def _twinned(before: Study, after: Study) -> tuple[list[Labels], list[Labels]]:
    """The labels of both, once it is sure that every row of the one has its twin in the other."""
    olds, news = (list(study.tallied.points[0].labels) for study in (before, after))
    if before.requests[0].is_named_after_bots and len(olds) == len(news):
        for k, (old, new) in enumerate(zip(olds, news, strict=True)):
            if len(old.entrants) == len(new.entrants):
                pairs = zip(old.entrants, new.entrants, strict=True)
                names = [a if a == b else f"{a} -> {b}" for a, b in pairs]
                olds[k], news[k] = (dataclasses.replace(x, entrants=names) for x in (old, new))
    if [cell.entrants for cell in olds] != [cell.entrants for cell in news]:
        raise InputError(
            "the change alters who plays, so no game has a twin. "
            "Name the entrants that both have, in one order, with --entrants."
        )
    for name in ("endings", "scores"):
        if _shape_of(before, name) != _shape_of(after, name):
            raise InputError(f"the two versions of the game must have the same {name}.")
    return olds, news


def _shape_of(study: Study, table: str) -> Any:
    point = study.tallied.points[0]
    if table == "scores":
        return getattr(point.tallies[0], "scores", np.empty(0)).size > 0
    return getattr(point.labels[0], table)


class _Comparison:
    def __init__(self, given: dict[str, Any]) -> None:
        original, kind = find_game(given.pop("game")), given.pop("kind")
        changes, self._other = _changes_from(given.pop("change"))
        self._game = self._other or original
        if not changes and not self._other:
            raise InputError("a comparison needs a change, as in --change KEY=VALUE.")
        layers = options.changes_from(given.pop("rules"), given.pop("set"))
        before = Study(kind, original, given | {"layers": layers})
        before.refuse_many_fights("a comparison")
        self._given_after = given | {"layers": layers}
        for layer in changes:
            values = dict(layer.values)
            if "bots" in values and "bots" not in before.game.rules.model_fields:
                self._given_after["bots"] = values.pop("bots")
            self._given_after["layers"] = [
                *self._given_after["layers"],
                Changes(values, layer.file),
            ]
        after = Study(kind, self._game, self._given_after, files=before.files)
        if before.kind != after.kind:  # One has teams, which cannot be paired.
            before = Study("simulate", original, given | {"layers": layers})
            after = Study("simulate", self._game, self._given_after)
        self._before, self._after = before, after
        labels = _twinned(before, after)
        self.notes = list(dict.fromkeys([*before.tallied.notes, *after.tallied.notes]))
        self._cells = [
            PairedCell(*twins) for twins in zip(before.cells(0), after.cells(0), strict=True)
        ]
        sides = zip(self._cells, before.tallied.tallies, after.tallied.tallies, strict=True)
        self._tallies = [PairedTally(old, new, cell.empty_tally().gaps) for cell, old, new in sides]
        confidence = before.requests[0].confidence
        self._differences = Differences(before.kind, labels, self._tallies, confidence)

    def play(self, crew: Crew, progress: bool | None, keep_games: bool | FilePath) -> Makers:
        request = min(self._before.requests[0], self._after.requests[0], key=lambda r: r.games or 0)
        labels = [*self._before.tallied.points[0].labels, *self._after.tallied.points[0].labels]
        with game_log.keeping(keep_games, request, labels) as rows:

            def listen(job: Any, chunk: range, twins: Any) -> None:
                if rows:
                    before = (job.cell.before, {"variant": "before"}, twins[0])
                    rows.add(chunk, before, (job.cell.after, {"variant": "after"}, twins[1]))

            playing = Playing(
                lambda _: self._cells, [self._tallies], crew, progress, listen, bool(rows)
            )
            playing.finish(request, lambda _: self._differences.widest_margin())
        self.notes += unfinished_notes([side for tally in self._tallies for side in tally[:2]])
        return {"games": rows.table} if rows else {}

    def note_idle_keys(self, crew: Crew) -> None:
        old, new = self._before.tallied.request, self._after.tallied.request
        keys = differing(old["rules"], new["rules"])
        others = ["bots"] if old.get("bots") != new.get("bots") else []
        others += ["the other version of the game"] * bool(self._other)
        if are_alike([t.before for t in self._tallies], [t.after for t in self._tallies]):
            idle = [*keys, *others]
            self.notes += [] if idle else ["the change leaves the rules as they were."]
        elif len(keys) + len(others) > 1:
            idle = [key for key, (was, _) in keys.items() if self._is_idle(key, was, crew)]
        else:
            idle = []
        for key in idle:
            self.notes += idle_note(key, self.notes)

    def _is_idle(self, key: str, was: Any, crew: Crew) -> bool:
        """Whether taking one key back alters no game. The first few games nearly always tell."""
        layers = [*self._given_after["layers"], Changes({key: was})]
        try:
            without = Study(self._after.kind, self._game, self._given_after | {"layers": layers})
        except InputError:  # The other changes need it.
            return False
        whole, games = Study(self._after.kind, self._game, self._given_after), _FIRST_PROBE
        while True:
            games = min(games, self._tallies[0].games)
            without.top_up(games, crew)
            whole.top_up(games, crew)
            if not are_alike(without.tallied.tallies, whole.tallied.tallies):
                return False
            if games == self._tallies[0].games:
                return True
            games *= _PROBE_GROWTH

    def result(self, more: Makers) -> Result:
        before, new = self._before.tallied, self._after.tallied.request
        change = {
            key: now for key, (_, now) in differing(before.request["rules"], new["rules"]).items()
        }
        if before.request.get("bots") != new.get("bots"):
            change["bots"] = self._after.requests[0].bots_as_typed
        if self._other:
            change["game"] = self._other.given_as or f"another {self._other.name}"
        request = before.request | {"games": self._tallies[0].games or None, "change": change}
        caption = caption_of(Tallied(request, before.about, before.points))
        frame = self._differences.frame
        makers: Makers = {name: functools.partial(frame, name) for name in table_names(before.kind)}
        total = sum(3 * tally.before.digest + 5 * tally.after.digest for tally in self._tallies)
        digest = None if request.get("exact") else f"{total % 2**64:016x}"
        drawing = functools.partial(_draw, frame, caption)
        return Result(request, makers | more, self.notes, caption, digest, drawing)


def _draw(frame: Any, caption: Caption, ax: "Axes | None", show: str) -> "Axes":
    from dicesim.views.plots import rate_plots  # matplotlib is slow to import

    table: pd.DataFrame = frame(show)
    return rate_plots.differences(ax, show, table, caption)
