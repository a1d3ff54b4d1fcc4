"""The games in the box. Each is a folder here whose package has a `GAME`.

Private: only the names in ``dicesim.__all__`` are kept from release to release.
"""

import importlib
import pkgutil

from dicesim.engine.contract import Game
from dicesim.engine.names import look_up


def game_names() -> list[str]:
    packages = pkgutil.iter_modules(__path__)
    return sorted(package.name.replace("_", "-") for package in packages if package.ispkg)


def find_game(game: str | Game) -> Game:
    if isinstance(game, Game):
        return game
    (name,) = look_up("game", [str(game)], {n: n for n in game_names()}, "See: dicesim games")
    found: Game = importlib.import_module(f"{__name__}.{name.replace('-', '_')}").GAME
    return found
