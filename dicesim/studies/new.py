"""Where does a game of one's own start?"""

import re
import string
import sys
from importlib import metadata, resources
from pathlib import Path

from dicesim.errors import InputError, quoted
from dicesim.files.writing import explained, replace_together
from dicesim.verbs.designing import NewOptions

# By the name of its template. `$module` is the game's name, as Python would have it.
_FILES = {
    "game.txt": "$module.py",
    "cards.txt": "cards.csv",
    "experiment.txt": "balance.toml",
    "test.txt": "test_$module.py",
}


def new_game(options: NewOptions) -> Path:
    folder = Path(options.name).expanduser()
    if not re.fullmatch(r"[^\W\d_][\w -]{0,39}", folder.name) or folder.name.endswith(" "):
        raise InputError(
            f"{quoted(folder.name)} cannot name a game. Start with a letter, and use up to 40 "
            "letters, digits, - and _, as in: dicesim new goblin-market"
        )
    words = {"name": folder.name, "module": re.sub("[ -]", "_", folder.name.lower())}
    if _is_taken(words["module"]):
        words["module"] += "_game"
    templates = resources.files("dicesim.studies") / "starter"
    texts = {
        _filled(file, words): _filled((templates / template).read_text("utf-8"), words)
        for template, file in _FILES.items()
    }
    with explained(folder):
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise InputError(f"{folder} is there already. Choose another name.")
        folder.parent.mkdir(parents=True, exist_ok=True)
    replace_together(folder, texts, folder.parent)
    return folder / f"{words['module']}.py"


def _filled(template: str, words: dict[str, str]) -> str:
    return string.Template(template).substitute(words)


def _is_taken(module: str) -> bool:
    """A file named random.py would break Python for whatever is run in its folder."""
    return module in sys.stdlib_module_names or module in metadata.packages_distributions()
