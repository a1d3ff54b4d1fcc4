"""The controls, the live table and the button that saves the rules, put together."""

import html
import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dicesim.engine.game.names import look_up
from dicesim.errors import InputError
from dicesim.files import guard, outputs
from dicesim.lab.board import board_of
from dicesim.lab.worker import Update, Worker
from dicesim.studies.plan import option_values
from dicesim.studies.plan.command_line import command_for, options_given
from dicesim.studies.plan.knobs import Knob, knobs_of, picked
from dicesim.studies.plan.request import Setup
from dicesim.studies.plan.rules_patch import patch_of
from dicesim.studies.results.result import Result, result_of
from dicesim.studies.run.layout import Layout
from dicesim.verbs.balancing import ExploreOptions
from dicesim.verbs.shared import FilePath
from dicesim.views.text.words import capitalised

if TYPE_CHECKING:
    from types import ModuleType

_MOST_AT_FIRST = 40  # controls; the cells of large tables are added one by one


class Explorer:
    """What `explore` returns. In a notebook it displays itself.

    >>> lab = dicesim.explore("dice-wars", entrants="sustain,aggro", games=1000)
    >>> lab.set("max_units", 2)
    >>> lab.changes, lab.result().request["rules"]["max_units"]
    ({'max_units': 2}, 2)
    """

    __module__ = "dicesim"

    def __init__(
        self, worker: Worker, only: list[str] | None, out: str, given: Mapping[str, Any]
    ) -> None:
        self._given = given
        self._worker, self._latest = worker, Update(worker.usual, None, False)
        self._controls: dict[str, Any] = {}
        self._kit = kit = _controls_module()
        self._changes: dict[str, Any] = {}
        self._row_of: dict[str, Any] = {}
        self._saved: set[Path] = set()
        with worker.usual.files.in_use():
            self._knobs = {knob.key: knob for knob in knobs_of(worker.usual.requests[0])}
        w = kit.widgets
        self._rows = w.VBox(layout={"max_height": "30em", "overflow": "hidden auto"})
        self._board, self._status = w.HTML(), w.HTML()
        self._file = w.Text(out, layout={"width": "14em"})
        save, reset = w.Button(description="Save the rules"), w.Button(description="Reset")
        save.on_click(self._save_clicked)
        reset.on_click(lambda _: self.reset())
        first = picked(list(self._knobs), only, "rule") if only else self._usual_keys()
        for key in (key for key in self._knobs if key in first):
            self._add(key)
        rest = [key for key in self._knobs if key not in first]
        more = w.Combobox(
            options=rest, placeholder="Another rule: type its name", continuous_update=False
        )
        self._more, self._slip = more, w.HTML()
        more.observe(self._asked_for, "value")
        buttons = w.HBox([self._file, save, reset], layout={"flex_flow": "row wrap"})
        left = self._left = w.VBox(
            [more, self._slip, self._rows] if rest else [self._rows], layout={"flex": "0 1 31em"}
        )
        right = w.VBox([self._board, buttons, self._status], layout={"flex": "1 1 26em"})
        right.layout.padding = "0 0 0 1em"
        self._widget = w.HBox([left, right], layout={"flex_flow": "row wrap"})

    @property
    def changes(self) -> dict[str, Any]:
        """The rules whose controls have been moved."""
        return dict(self._changes)

    @property
    def widget(self) -> Any:
        """The whole of it, to put into a layout of your own."""
        return self._widget

    def set(self, key: str, value: Any) -> None:
        """Move a control. A slider grows to take a value past its end."""
        (knob,) = look_up("rule", [key], self._knobs)
        self._worker.study_of(self._changes | {knob.key: value})  # It names what is wrong.
        self._kit.move(self._bring_into_view(knob.key), value)

    def reset(self) -> None:
        """Put every control back."""
        for key in list(self._changes):
            self._kit.move(self._controls[key], self._knobs[key].value)

    def result(self) -> Result:
        """Wait for all the games under the rules as they are set, and give them as a `Result`."""
        self._worker.wait()
        if self._latest.study is None:
            raise InputError(self._latest.error)
        return result_of(self._latest.study.answer, self._latest.study.game)

    def save(self, path: FilePath | None = None) -> Path:
        """Write the changes, with those given to `explore`, as a rules file.

        It replaces only a file that it wrote itself.
        """
        name = self._file.value.strip() if path is None else os.fspath(path)
        file = Path(name).expanduser().resolve()
        if file.is_file() and file not in self._saved:
            raise InputError(f"{name} exists already. Choose another name.")
        request = self._worker.study_of(self._changes).requests[0]
        text = patch_of(request, [f"Changes to {request.game.title}."], name)
        guard.write(name, outputs.RULES_FILE, text)
        self._saved.add(file)
        return Path(name)

    def _repr_mimebundle_(self, **more: Any) -> Any:
        """Where the widget cannot show, as in a stored notebook, this text does."""
        title = self._worker.usual.game.title
        text = f"Live controls for {title}. Run this cell in JupyterLab to use them."
        return self._widget._repr_mimebundle_(**more) | {"text/plain": text}

    def _usual_keys(self) -> "frozenset[str]":
        keys = [key for key, knob in self._knobs.items() if knob.field]
        own = [key for key in keys if not self._knobs[key].is_in_table]
        return frozenset(keys if len(keys) <= _MOST_AT_FIRST else own)

    def _add(self, key: str) -> Any:
        if key not in self._controls:
            knob: Knob = self._knobs[key]
            control = self._controls[key] = self._kit.control_for(knob)
            control.observe(lambda _: self._moved(knob), "value")
            self._row_of[key] = self._kit.row_for(knob, control)
            self._rows.children += (self._row_of[key],)
        return self._controls[key]

    def _bring_into_view(self, key: str) -> Any:
        """Its row goes first, in a new list, since nothing can scroll the old one back."""
        control, row = self._add(key), self._row_of[key]
        others = [other for other in self._rows.children if other is not row]
        self._rows = self._kit.widgets.VBox([row, *others], layout=self._rows.layout)
        self._left.children = (*self._left.children[:-1], self._rows)
        return control

    def _asked_for(self, change: Any) -> None:
        if not change.new.strip():
            return
        try:
            (knob,) = look_up("rule", [change.new], self._knobs)
        except InputError as error:
            self._slip.value = self._kit.literal(html.escape(capitalised(str(error))))
            return
        self._bring_into_view(knob.key)
        self._slip.value = self._more.value = ""

    def _moved(self, knob: Knob) -> None:
        value = self._kit.value_of(self._controls[knob.key])
        self._changes.pop(knob.key, None)
        if value != knob.value and not (knob.value is None and value in ("none", "")):
            self._changes[knob.key] = value
        self._status.value = ""  # What was saved is no longer what is shown.
        self._worker.want(self._changes)

    def _show(self, update: Update) -> None:
        self._latest = update
        if update.study is None:
            self._board.value = self._kit.literal(f"<b>Not played:</b> {html.escape(update.error)}")
        else:
            board = board_of(
                update.usual, update.study, update.differences, is_final=update.is_final
            )
            self._board.value = self._kit.literal(board)

    def _command(self, rules: Path) -> str:
        request = self._worker.usual.requests[0]
        sides = request.entrants if request.kind.is_a_fight else ()
        given = {key: value for key, value in self._given.items() if not sides or key != "entrants"}
        verb, game = request.kind.name, request.game.given_as
        return command_for(verb, game, given, (), *sides, rules=str(rules))

    def _save_clicked(self, _: Any) -> None:
        try:
            path = self.save()
            message = f"Saved. Play it with: {self._command(path)}"
        except InputError as error:
            message = f"Not saved: {error}"
        self._status.value = self._kit.literal(html.escape(message))


def explorer_of(options: ExploreOptions) -> Explorer:
    _controls_module()
    usual = Layout(Setup.of(options).taught_here(adapts=False))
    usual.refuse_many_fights("explore")

    def study_of(changes: Mapping[str, Any]) -> Layout:
        return Layout(usual.setup.changed(changes), usual.kind, files=usual.files)

    worker = Worker(usual, study_of, option_values.threads_from(options.threads))
    name = f"{usual.game.name}-rules.toml" if options.out is None else os.fspath(options.out)
    given = options_given(options, ("game", "rules", "set", "kind", "only", "out", "threads"))
    explorer = Explorer(worker, option_values.names_from(options.only, "only"), name, given)
    for cell in usual.cells(0) if not usual.requests[0].exact else ():
        cell.prepare()  # here, where a compile is announced and a mistake is raised
    worker.show = explorer._show
    worker.want({})
    return explorer


def _controls_module() -> "ModuleType":
    try:
        from dicesim.lab import controls
    except ImportError:
        raise InputError("explore needs ipywidgets. Run: pip install ipywidgets") from None
    return controls
