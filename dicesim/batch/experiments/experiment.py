"""Reads an experiment's file into a question that is ready to play."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dicesim.batch.experiments import schema
from dicesim.batch.experiments.discovery import files_under, name_clashes
from dicesim.batch.experiments.own_paths import with_own_paths
from dicesim.batch.experiments.tolerances import Tolerances, tolerances_for
from dicesim.batch.store.stored import Stored
from dicesim.bots.choosing import file_in
from dicesim.engine.game.contract import Machine
from dicesim.engine.game.names import is_file, look_up
from dicesim.engine.rules.resolve import Changes, beside
from dicesim.errors import InputError
from dicesim.files.toml import dotted, read_toml
from dicesim.games import find_game
from dicesim.studies.kinds import COMBAT, kind_named
from dicesim.studies.plan.grid import grid_from
from dicesim.studies.plan.option_values import Layers, changes_from, names_from, one_or_many
from dicesim.studies.plan.request import rules_of
from dicesim.studies.results.targets import Target, targets_from
from dicesim.studies.run.question import Question
from dicesim.verbs import VERBS
from dicesim.verbs.declaring import Form, Verb
from dicesim.verbs.shared import Running
from dicesim.verbs.storing import Paths, Trying

# A file in a folder that has none of these is a rules file or a deck.
_TELLTALES = {"title", "game", "kind", "games", "entrants", "vary", "tolerance", "expect"}
_KINDS = ("simulate", "matchups", "combat")  # In a file, these are the kinds of a sweep.


@dataclass(frozen=True)
class Experiment:
    file: str
    title: str
    question: Question[Any]
    tolerances: Tolerances
    targets: Sequence[Target]
    data_files: Mapping[str, str] = field(default_factory=dict)  # a hash of each
    show: str = "table"
    plot: str | None = None
    is_a_trial: bool = False  # whether it differs from its file

    @property
    def name(self) -> str:
        return Path(self.file).stem

    @property
    def stored(self) -> Stored:
        return Stored(self.question.answer, self.title, self.data_files, show=self.show)

    @property
    def drawn(self) -> str:
        """The table whose plot it saves."""
        return "table" if self.question.answer.is_tallied else self.show

    def running(self, given: Running) -> Running:
        """The command's options win over the file's."""
        own = self.question.options
        threads = own.threads if given.threads is None else given.threads
        scheduler = given.scheduler or (own.scheduler if given.threads is None else None)
        return Running(threads=threads, scheduler=scheduler, progress=given.progress)


def read_experiments(
    paths: Paths, trying: Trying | None = None, stored: Collection[str] = ()
) -> list[Experiment]:
    """Every file is checked, and every one that is at fault is named.

    A file whose name is among the `stored` results is an experiment, whatever is left in it.
    """
    trying = trying or Trying()
    layers = changes_from(None, trying.set)
    tried = [Changes({key: value}) for layer in layers for key, value in dotted(layer.values)]
    files, faults = files_under(paths), []
    documents: dict[str, dict[str, Any]] = {}
    for file, is_named in files.items():
        try:
            document = read_toml(file)
            keys = {key.casefold() for key in document}
            keys |= {"game" for key, _ in dotted(document) if key.endswith(".game")}
            if is_named or keys & _TELLTALES or Path(file).stem in stored:
                documents[file] = document
        except InputError as error:
            faults.append(str(error))
    experiments = []
    for file, document in documents.items():
        try:
            experiments.append(_experiment(file, document, trying, tried))
        except InputError as error:
            faults.append(str(error) if str(error).startswith(f"{file}:") else f"{file}: {error}")
    faults += name_clashes(documents)
    if faults:
        raise InputError("\n".join(faults))
    if not experiments:
        raise InputError("no experiment was found. One is a .toml file that names a game.")
    games = [experiment.question.layout.game for experiment in experiments]
    if slips := [change for change in tried if not any(_reaches(change, game) for game in games)]:
        rules_of(games[0], slips)  # It names the key.
    return experiments


def _reaches(changes: Changes, game: Machine) -> bool:
    return all(key.partition(".")[0].strip() in game.rules.model_fields for key in changes.values)


def _experiment(
    file: str, written: dict[str, Any], trying: Trying, tried: Sequence[Changes]
) -> Experiment:
    verb, written = _verb_of(written)
    others = {
        key: name
        for name, each in _studies().items()
        for key in schema.options_in_files(each.model)
    }
    document = schema.checked(written, verb, others)
    game, own = find_game(_file_beside(file, document.game)), schema.options_in_files(verb.model)
    tried = [change for change in tried if _reaches(change, game)]
    given = {key: _beside(file, own[key].form, v, key) for key, v in written.items() if key in own}
    given |= {"game": game, "rules": _layers(file, written, game, tried), "set": None}
    given |= _sides(file, document, written)
    given |= {key: value for key in ("seed", "games") if (value := vars(trying)[key]) is not None}
    if trying.games is not None:
        given["precision"] = None
    if "vary" in given:
        given["vary"] = _grid(file, given["vary"], game, tried, is_a_sweep=verb.name == "sweep")
    expect = document.expect
    if "target" in own:  # There they are what is aimed at.
        lists = (given.get("target", []), expect)
        aims = ([aims] if isinstance(aims, Mapping) else one_or_many(aims) for aims in lists)
        given["target"], expect = [aim for each in aims for aim in each], []
    options = {key: value for key, value in given.items() if key in own}
    question: Question[Any] = verb.work(verb.model(**schema.absent(verb.model) | options), file)
    for key in sorted((written | given).keys() - own.keys() - schema.Document.model_fields.keys()):
        if (written | given)[key] != vars(question.setup).get(key):
            raise InputError(f"{verb.name} takes no {key}.")
    data_files = with_own_paths(question.answer, question.layout.files, Path(file).parent)
    return Experiment(
        file=file,
        title=document.title,
        question=question,
        tolerances=tolerances_for(document.tolerance, question.answer),
        targets=targets_from(expect, question.answer),
        data_files=data_files,
        show=question.table_named(document.show),
        plot=document.plot and beside(file, document.plot),
        is_a_trial=bool(tried) or (trying.seed, trying.games) != (None, None),
    )


def _studies() -> dict[str, Verb]:
    """The verbs that an experiment may name."""
    return {name: verb for name, verb in VERBS.items() if verb.is_a_question and name not in _KINDS}


def _verb_of(written: dict[str, Any]) -> tuple[Verb, dict[str, Any]]:
    """`kind` may name the study, and `study` the kind. With neither, it is a sweep."""
    rest, kind = dict(written), str(written.get("kind")).casefold()
    name = str(written.get("study", kind if kind in _studies() else "sweep"))
    if name.casefold() in _KINDS:
        return VERBS["sweep"], rest | {"kind": kind_named(name).name}
    if kind == name.casefold():
        del rest["kind"]
    return look_up("study", [name], _studies())[0], rest


def _beside(file: str, form: Form, value: Any, key: str) -> Any:
    """With its paths as seen from the working folder."""
    if form is Form.FILE:
        return beside(file, value)
    if form is not Form.NAMES:
        return value
    names = names_from(value, key) or []
    return [_file_beside(file, name) for name in names]


def _sides(file: str, document: schema.Document, written: Mapping[str, Any]) -> dict[str, Any]:
    sides = [side for side in (document.attacker, document.defender) if side is not None]
    if not sides:
        return {}
    if len(sides) == 1 or "entrants" in written:
        raise InputError("name both the attacker and the defender, or else the entrants.")
    entrants = _beside(file, Form.NAMES, sides, "entrants")
    return {"entrants": entrants, "kind": written.get("kind", COMBAT.name)}


def _grid(
    file: str, vary: Any, game: Machine, tried: Sequence[Changes], *, is_a_sweep: bool
) -> Any:
    if not vary or not is_a_sweep:
        return vary or None
    grid = grid_from(vary)
    for key in grid.keys() & {"bots", "entrants"} - game.rules.model_fields.keys():
        grid[key] = [_beside(file, Form.NAMES, names, key) for names in grid[key]]
    if varied := [key for change in tried for key in change.values if key in grid]:
        raise InputError(f"{varied[0]} is varied here, so --set cannot change it.")
    return grid


def _layers(
    file: str, written: Mapping[str, Any], game: Machine, tried: Sequence[Changes]
) -> Layers:
    keys = written.get("rules", {}).keys() - game.rules.model_fields.keys()
    if misplaced := sorted(keys & {*_TELLTALES, "seed", "bots"}):
        raise InputError(f"{misplaced[0]} is no rule. Move it above the line [rules].")
    rules_file = written.get("rules_file")
    below = changes_from(rules_file and beside(file, rules_file), None)
    own = changes_from(written.get("rules"), written.get("set"))
    return Layers([*below, *(Changes(layer.values, file) for layer in own), *tried])


def _file_beside(file: str, name: str) -> str:
    """A name that may hold a file, as bots.py:careful does, as seen from the working folder."""
    if inner := file_in(name):
        return name.replace(inner, beside(file, inner), 1)
    return beside(file, name) if is_file(name) else name
