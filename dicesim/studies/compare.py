"""What does a change of the rules do?"""

import dataclasses
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from dicesim.engine.game.contract import Machine
from dicesim.engine.game.definition import Game
from dicesim.engine.game.loading import is_code_file
from dicesim.engine.play.pairs import PairedCell, PairedTally
from dicesim.engine.rules.resolve import Changes, beside
from dicesim.errors import InputError
from dicesim.files.toml import parse_value
from dicesim.games import find_game
from dicesim.studies.kinds import SIMULATE
from dicesim.studies.kinds.combat import SIDES
from dicesim.studies.plan import option_values
from dicesim.studies.plan.cells import Labels
from dicesim.studies.results.differences import Differences
from dicesim.studies.results.notes import (
    are_alike,
    disputed_tables,
    idle_note,
    panel_notes,
    unfinished_notes,
)
from dicesim.studies.results.view import OF_TALLIES, Shape, View
from dicesim.studies.run import game_log
from dicesim.studies.run.layout import Layout
from dicesim.studies.run.ledger import Chunk, Ledger
from dicesim.studies.run.question import Question
from dicesim.studies.run.stages import Playing
from dicesim.verbs.playing import CompareOptions
from dicesim.views.tables.table import AMOUNT, CHANGE, Measure
from dicesim.views.text.settings import differing

_FIRST_PROBE, _PROBE_GROWTH = 32, 8
_MEASURES = {
    **dict.fromkeys(("before", "after"), Measure(AMOUNT, is_by_row=True)),
    "difference": Measure(CHANGE, "", is_by_row=True),
}
_KEYS = {
    "table": ("entrant", "opponent", "outcome", "measure"),
    "overall": ["entrant"],
    "summary": ["figure"],
    "seats": ["seat"],
    "lengths": ["length"],
    "scores": ("entrant", "score"),
    "endings": ["ending"],
    "counters": ("entrant", "counter"),
    "features": ("entrant", "feature"),
    "distribution": ("measure", "amount"),
}


def _changes_from(change: Any, file: str | None) -> tuple[list[Changes], Machine | None]:
    """The changes to the rules, and the other version of the game if there is one."""
    if isinstance(change, Mapping):
        return [Changes(change, file)], None
    layers, games = [], []
    for given in option_values.one_or_many(change):
        given = (
            beside(file, given) if file and isinstance(given, str) and "=" not in given else given
        )
        item = str(given)
        is_a_path = os.path.isfile(item) or "=" not in item
        if isinstance(given, Game) or callable(given) or (is_a_path and is_code_file(item)):
            games.append(find_game(given))
        elif os.path.isfile(item) or (is_a_path and item.lower().endswith(".toml")):
            layers += option_values.changes_from(item, None)
        else:
            key, text = option_values.split_setting(item, "--change")
            layers.append(Changes({key: parse_value(text)}, file))
    if len(games) > 1:
        raise InputError("a comparison takes one other version of the game, not several.")
    return layers, games[0] if games else None


def _twinned(before: Layout, after: Layout) -> tuple[list[Labels], list[Labels]]:
    """The labels of both, once it is sure that every row of the one has its twin in the other."""
    olds, news = (list(study.answer.points[0].labels) for study in (before, after))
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
    for name in ("endings", "scores", "numbers"):
        if _shape_of(before, name) != _shape_of(after, name):
            raise InputError(f"the two versions of the game must have the same {name}.")
    return olds, news


def _shape_of(study: Layout, table: str) -> Any:
    point = study.answer.points[0]
    if table == "scores":
        return getattr(point.tallies[0], "scores", np.empty(0)).size > 0
    return list(getattr(point.labels[0], table))


class Compare(Question[CompareOptions]):
    name = "compare"
    view = View(
        tables={name: Shape(keys, _MEASURES, is_paired=True) for name, keys in _KEYS.items()},
        plot="rate_plots:differences",
        followers=OF_TALLIES.followers,
        guarded=("table", "summary"),
    )

    def __init__(self, options: CompareOptions, file: str | None = None) -> None:
        super().__init__(options, file)
        changes, self._other = _changes_from(options.change, file)
        if not changes and not self._other:
            raise InputError("a comparison needs a change, as in --change KEY=VALUE.")
        if any(key != "bots" for layer in changes for key in layer.values):
            self.setup = self.setup.taught_here(adapts=True)
        before = Layout(self.setup)
        before.refuse_many_fights("a comparison")
        changed = dataclasses.replace(self.setup, game=self._other or self.setup.game)
        for layer in changes:
            rules = dict(layer.values)
            if "bots" in rules and "bots" not in before.game.rules.model_fields:
                changed = dataclasses.replace(changed, bots=rules.pop("bots"))
            changed = changed.changed(rules, layer.file)
        after = Layout(changed, files=before.files)
        if before.kind is not after.kind:  # One has teams, which cannot be paired.
            before = Layout(self.setup, SIMULATE, files=before.files)
            after = Layout(changed, SIMULATE, files=before.files)
        self.layout, self._after, self._labels = before, after, _twinned(before, after)
        old, new = before.answer.request, after.answer.request
        self._rules = differing(old["rules"], new["rules"])
        self.answer = self._own_answer(*before.kind.tables)
        self.answer.notes = list(dict.fromkeys([*before.answer.notes, *after.answer.notes]))
        self.answer.request |= after.requests[0].training
        if before.kind.is_a_fight:  # as the game spells them
            self.answer.request |= zip(SIDES, self._labels[0][0].entrants, strict=True)
        change = self.answer.request["change"] = {key: now for key, (_, now) in self._rules.items()}
        self._others = []  # what else differs
        if old.get("bots") != new.get("bots"):
            change["bots"] = after.requests[0].bots_as_typed
            self._others.append("bots")
        if self._other:
            given_as = self._other.given_as
            if given_as and file and is_code_file(given_as):
                given_as = os.path.relpath(given_as, os.path.dirname(file) or ".")
            change["game"] = given_as or f"another {self._other.name}"
            self._others.append("the other version of the game")

    def play(self, ledger: Ledger) -> None:
        before, after, answer = self.layout, self._after, self.answer
        cells = [PairedCell(*twins) for twins in zip(before.cells(0), after.cells(0), strict=True)]
        sides = zip(cells, before.answer.tallies, after.answer.tallies, strict=True)
        tallies = [PairedTally(old, new, cell.empty_tally().gaps) for cell, old, new in sides]
        request = min(before.requests[0], after.requests[0], key=lambda r: r.games or 0)
        differences = Differences(before.kind, self._labels, tallies, request.confidence)
        labels = [*before.answer.points[0].labels, *after.answer.points[0].labels]
        with game_log.keeping(self.keep_games, request, labels) as log:

            def listen(chunk: Chunk) -> None:
                if log:
                    old = (chunk.task.cell.before, {"variant": "before"}, chunk.kept[0])
                    new = (chunk.task.cell.after, {"variant": "after"}, chunk.kept[1])
                    log.add(chunk.indices, old, new)

            playing = Playing(lambda _: cells, [tallies], ledger, listen, bool(log))
            playing.finish(request, lambda _: differences.widest_margin())
        self._games = log.table if log else None
        answer.request["games"], answer.own_digest = tallies[0].games or None, ledger.digest
        answer.tables = {name: differences.rows(name) for name in answer.tables}
        answer.notes += unfinished_notes([side for tally in tallies for side in tally[:2]])
        both = zip(
            self._labels, ([t.before for t in tallies], [t.after for t in tallies]), strict=True
        )
        answer.notes += panel_notes(*(disputed_tables(before.kind, *side) for side in both))
        for key in self._idle_keys(tallies, Ledger(ledger.crew)):
            answer.notes += idle_note(key, answer.notes)
        if not self._rules and not self._others:
            answer.notes.append("the change leaves the rules as they were.")

    def _idle_keys(self, tallies: list[PairedTally], probing: Ledger) -> list[str]:
        keys = [*self._rules, *self._others]
        if are_alike([tally.before for tally in tallies], [tally.after for tally in tallies]):
            return keys
        games = tallies[0].games
        return [key for key in self._rules if keys[1:] and self._is_idle(key, games, probing)]

    def _is_idle(self, key: str, most: int, probing: Ledger) -> bool:
        """Whether taking one key back alters no game. The first few games nearly always tell."""
        setup, kind, files = self._after.setup, self._after.kind, self._after.files
        try:
            without = Layout(setup.changed({key: self._rules[key][0]}), kind, files=files)
        except InputError:  # The other changes need it.
            return False
        whole, games = Layout(setup, kind, files=files), _FIRST_PROBE
        while True:
            for layout in (without, whole):
                layout.playing(probing).play_all_to(min(games, most))
            is_alike = are_alike(without.answer.tallies, whole.answer.tallies)
            if not is_alike or games >= most:
                return is_alike
            games *= _PROBE_GROWTH
