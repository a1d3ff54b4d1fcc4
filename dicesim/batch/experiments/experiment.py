"""Reads an experiment's file into a study that is ready to play."""

import dataclasses
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dicesim.batch.experiments.discovery import Paths, files_under, name_clashes
from dicesim.batch.experiments.own_paths import with_own_paths
from dicesim.batch.gate.findings_gate import USUAL_TOLERANCE, targets_of
from dicesim.batch.gate.tolerances import Tolerances
from dicesim.bots.choosing import file_in
from dicesim.engine.game.contract import Machine
from dicesim.engine.game.names import is_file, look_up
from dicesim.engine.rules.resolve import Changes, beside
from dicesim.errors import InputError, quoted, unknown
from dicesim.files.toml import dotted, read_toml
from dicesim.games import find_game
from dicesim.studies.plan import options
from dicesim.studies.plan.grid import grid_from
from dicesim.studies.plan.study import Study
from dicesim.studies.registry import STUDIES
from dicesim.studies.results.game_tables import table_names
from dicesim.studies.results.targets import Target, targets_from
from dicesim.studies.run.inquiry import Inquiry
from dicesim.studies.run.playing import Means

_OPTIONS = (
    "entrants",
    "players",
    "bots",
    "games",
    "precision",
    "confidence",
    "seed",
    "seating",
    "repeat",
)
_TYPES: dict[str, tuple[type | tuple[type, ...], str]] = {
    **dict.fromkeys(("title", "game", "study", "kind", "rules_file", "out"), (str, "text")),
    **dict.fromkeys(("show", "plot", "keep_games", "scheduler"), (str, "text")),
    **dict.fromkeys(("attacker", "defender"), ((str, int, float), "text or a number")),
    **dict.fromkeys((*_OPTIONS, "threads"), ((str, int, float, list), "a value or a list")),
    **dict.fromkeys(("only", "rivals", "target", "change"), ((str, list, dict), "text or a list")),
    "exact": (bool, "true or false"),
    "rules": (dict, "a table, [rules]. For a file, write rules_file"),
    "set": ((dict, list), "a table, or a list of KEY=VALUE"),
    "vary": (dict, "a table, [vary]"),
    "tolerance": ((str, int, float, dict), "a number, or a table by column"),
    "expect": ((list, dict), "a list of tables, each under [[expect]]"),
}
# A file in a folder that has none of these is a rules file or a deck.
_TELLTALES = {"title", "game", "kind", "games", "entrants", "vary", "tolerance", "expect"}


@dataclass(frozen=True)
class Trial:
    """What `check` tries on top of the files."""

    changes: Sequence[Changes] = ()
    options: Mapping[str, Any] = dataclasses.field(default_factory=dict)


@dataclass(frozen=True)
class Experiment:
    file: str
    title: str
    study: Study
    tolerances: Tolerances
    targets: Sequence[Target]
    data_files: Mapping[str, str]  # a hash of each
    means: Means
    show: str
    plot: str | None
    keep_games: str | None
    is_a_trial: bool  # whether it differs from its file
    inquiry: Inquiry | None = None  # a study of balance, of which `study` is the table as it stands
    drift: float = USUAL_TOLERANCE  # that `check` accepts in its main figure

    @property
    def name(self) -> str:
        return Path(self.file).stem

    def means_under(self, given: Means) -> Means:
        """The command's options win over the file's."""
        threads = self.means.threads if given.threads is None else given.threads
        scheduler = given.scheduler or (self.means.scheduler if given.threads is None else None)
        return Means(threads, scheduler, given.progress)


def read_experiments(
    paths: Iterable[Paths], trial: Trial | None = None, stored: Collection[str] = ()
) -> list[Experiment]:
    """Every file is checked, and every one that is at fault is named.

    A file whose name is among the `stored` results is an experiment, whatever is left in it.
    """
    trial = trial or Trial()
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
            experiments.append(_experiment(file, document, trial))
        except InputError as error:
            faults.append(str(error) if str(error).startswith(f"{file}:") else f"{file}: {error}")
    faults += name_clashes(documents)
    if faults:
        raise InputError("\n".join(faults))
    if not experiments:
        raise InputError("no experiment was found. One is a .toml file that names a game.")
    for changes in trial.changes:
        if not any(_reaches(changes, experiment.study.game) for experiment in experiments):
            Study("simulate", experiments[0].study.game, {"layers": [changes]})  # names the key
    return experiments


def _reaches(changes: Changes, game: Machine) -> bool:
    return all(key.partition(".")[0].strip() in game.rules.model_fields for key in changes.values)


def _experiment(file: str, document: dict[str, Any], trial: Trial) -> Experiment:
    for key, value in document.items():
        if key == "budget":
            raise InputError("a budget gives other games on another machine. Write games instead.")
        if key not in _TYPES:
            raise InputError(f"{unknown('key', key, _TYPES)} A rule goes under [rules].")
        if not isinstance(value, _TYPES[key][0]):
            raise InputError(f"{key} must be {_TYPES[key][1]}, not {quoted(value)}.")
    if "game" not in document:
        raise InputError('the game is missing. Write it as: game = "NAME"')
    game = find_game(_code_beside(file, document["game"]))
    changes = [layer for layer in trial.changes if _reaches(layer, game)]
    given = {key: document[key] for key in (*_OPTIONS, "exact") if key in document}
    given |= {"precision": None} if "games" in trial.options else {}
    given |= {**trial.options, "layers": [*_layers(file, document, game), *changes]}
    given["entrants"] = _entrants(file, document)
    given["bots"] = _bots(file, document.get("bots"))
    kind = document.get("kind", "combat" if "attacker" in document else None)
    name = document.get("study", kind if str(kind).casefold() in STUDIES else None)
    if name is not None:
        given["kind"] = None if kind == name else kind
        experiment = _of_balance(
            file, document, look_up("study", [name], STUDIES)[0], given | {"game": game}
        )
        return dataclasses.replace(experiment, is_a_trial=bool(changes or trial.options))
    for key in sorted(document.keys() & {"only", "rivals", "target", "change", "out"}):
        raise InputError(f'{key} belongs to a study, such as: study = "tune"')
    grid = grid_from(document["vary"]) if document.get("vary") else None
    if grid and "bots" in grid and "bots" not in game.rules.model_fields:
        grid["bots"] = [_bots(file, bots) for bots in grid["bots"]]
    if grid and "entrants" in grid and "entrants" not in game.rules.model_fields:
        grid["entrants"] = [_entrants(file, {"entrants": names}) for names in grid["entrants"]]
    for key in (key for layer in changes for key in layer.values if key in (grid or {})):
        raise InputError(f"{key} is varied here, so --set cannot change it.")
    study = Study(kind, game, given, grid, file)
    data_files = with_own_paths(study, Path(file).parent)
    paths = {key: beside(file, document[key]) for key in ("plot", "keep_games") if key in document}
    return Experiment(
        file=file,
        title=document.get("title", ""),
        study=study,
        tolerances=Tolerances(document.get("tolerance", {}), study.tallied),
        targets=targets_from(document.get("expect", []), study.tallied),
        data_files=data_files,
        means=Means(document.get("threads"), document.get("scheduler")),
        show=options.one_of("table", document.get("show", "table"), table_names(study.kind)),
        plot=paths.get("plot"),
        keep_games=paths.get("keep_games"),
        is_a_trial=bool(changes or trial.options),
    )


def _of_balance(
    file: str, document: Mapping[str, Any], study: type[Inquiry], given: dict[str, Any]
) -> Experiment:
    own = {key: document[key] for key in ("only", "target", "change", "vary") if key in document}
    own |= {"out": beside(file, document["out"])} if "out" in document else {}
    own |= {"rivals": _bots(file, document["rivals"])} if "rivals" in document else {}
    for key in sorted(own.keys() - {*study.own_options} | document.keys() & {"keep_games"}):
        raise InputError(f"{study.name} takes no {key}.")
    expect = document.get("expect", [])
    if "target" in study.own_options:  # There they are what is aimed at.
        lists = (
            [aims] if isinstance(aims, str | dict) else aims
            for aims in (own.get("target", []), expect)
        )
        own["target"], expect = [aim for aims in lists for aim in aims], []
    inquiry = study(given | own)
    return Experiment(
        file=file,
        title=document.get("title", ""),
        study=inquiry.study,
        tolerances=Tolerances({}),
        targets=targets_of(study.name, expect),
        data_files=with_own_paths(inquiry.study, Path(file).parent),
        means=Means(document.get("threads"), document.get("scheduler")),
        show=study.table_named(document.get("show", "table")),
        plot=beside(file, document["plot"]) if "plot" in document else None,
        keep_games=None,
        is_a_trial=False,
        inquiry=inquiry,
        drift=options.fraction_from(document.get("tolerance", USUAL_TOLERANCE), "tolerance", 0, 1),
    )


def _layers(file: str, document: Mapping[str, Any], game: Machine) -> list[Changes]:
    layers = []
    if "rules_file" in document:
        layers += options.changes_from(beside(file, document["rules_file"]), None)
    own = options.changes_from(document.get("rules"), document.get("set"))
    misplaced = [key for key in document.get("rules", ()) if key in _TELLTALES | {"seed", "bots"}]
    for key in (k for k in misplaced if k not in game.rules.model_fields):
        raise InputError(f"{key} is no rule. Move it above the line [rules].")
    return layers + [Changes(layer.values, file) for layer in own]


def _code_beside(file: str, name: str) -> str:
    """A game's file, or a bot's as in bots.py:careful, as seen from the working folder."""
    code = file_in(name)
    return beside(file, code) + name.removeprefix(code) if code else name


def _bots(file: str, given: Any) -> list[str] | None:
    names = options.names_from(given, "bots")
    return names and [_code_beside(file, name) for name in names]


def _entrants(file: str, document: Mapping[str, Any]) -> list[str] | None:
    sides = [document[side] for side in ("attacker", "defender") if side in document]
    if sides and (len(sides) == 1 or "entrants" in document):
        raise InputError("name both the attacker and the defender, or else the entrants.")
    names = options.names_from(sides or document.get("entrants"), "entrants")
    return names and [
        beside(file, name) if is_file(name) else _code_beside(file, name) for name in names
    ]
