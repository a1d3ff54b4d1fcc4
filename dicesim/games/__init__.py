"""Finds a game: in the box, where each is a folder here with a `GAME`; installed; or in a file.

Private, apart from the names in each game's own ``__all__``.
"""

import functools
import importlib
import os
import pkgutil
import types
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from typing import Any

from dicesim.engine.game import loading
from dicesim.engine.game.assembly import assemble, name_of
from dicesim.engine.game.contract import Machine
from dicesim.engine.game.definition import Game
from dicesim.engine.game.names import look_up
from dicesim.errors import InputError, quoted

ENTRY_POINTS = "dicesim.games"

# A name, the path of a Python file, a `Game`, or a `fight` function.
GameOption = str | os.PathLike[str] | Game | Callable[..., int]


def names_in_the_box() -> list[str]:
    packages = pkgutil.iter_modules(__path__)
    return sorted(package.name.replace("_", "-") for package in packages if package.ispkg)


def game_names() -> list[str]:
    return list(dict.fromkeys([*names_in_the_box(), *sorted(_plug_ins())]))


def find_game(game: GameOption | Machine) -> Machine:
    if isinstance(game, Machine):
        return game
    if loading.is_code_file(game):
        return _from_file(str(game))
    if isinstance(game, types.ModuleType | Game | types.FunctionType):
        return assemble(_game_in(game, "it"))
    name = str(game)
    if name not in names_in_the_box():
        names = game_names()
        (name,) = look_up("game", [name], dict(zip(names, names, strict=True)), _advice(name))
    return _in_the_box(name) if name in names_in_the_box() else _plug_in(name)


@functools.cache
def _in_the_box(name: str) -> Machine:
    return assemble(importlib.import_module(f"{__name__}.{name.replace('-', '_')}").GAME, name)


def _plug_ins() -> dict[str, metadata.EntryPoint]:
    return {entry.name: entry for entry in metadata.entry_points(group=ENTRY_POINTS)}


def _plug_in(name: str) -> Machine:
    try:
        return assemble(_game_in(_plug_ins()[name].load(), "it"), name)
    except Exception as error:
        raise InputError(f"the plug-in {quoted(name)} cannot be loaded: {error}") from error


def _from_file(path: str) -> Machine:
    game = _game_in(loading.run_file(path), path, Path(path).stem)
    try:
        return assemble(game, path)
    except InputError as error:
        raise InputError(str(error) if ", line " in str(error) else f"{path}: {error}") from None


def _game_in(found: Any, where: str, name: str = "") -> Game:
    if isinstance(found, types.ModuleType):
        scope = vars(found)
        games = [value for value in scope.values() if isinstance(value, Game)]
        name = name or found.__name__.rpartition(".")[2]
        found = scope.get("GAME") or (games[0] if len(games) == 1 else scope.get("fight"))
    if isinstance(found, types.FunctionType):
        kept = "".join(c if c.isalnum() else "-" for c in name or name_of(found))
        return Game(name=kept.strip("-")[:60] or "fight", fight=found)
    if not isinstance(found, Game):
        raise InputError(
            f"{where} defines no game. It needs GAME = Game(...), or a function named fight. "
            "To start one: dicesim new NAME"
        )
    return found


def _advice(name: str) -> str:
    files = (f"{name}.py", os.path.join(name, f"{os.path.basename(name.rstrip('/'))}.py"))
    near = next(filter(os.path.isfile, files), None)
    return f"A game's file is named in full: {near}" if near else "See: dicesim games"
