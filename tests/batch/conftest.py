import pytest

DUELS = """\
title = "Duels"
game = "dice-wars"
kind = "matchups"
entrants = ["sustain", "aggro"]
games = 4_000
tolerance = 0.06
"""


@pytest.fixture
def duels(write):
    """Writes the experiment, with text replaced and lines added."""

    def duels(more="", *replacements):
        text = DUELS
        for old, new in replacements:
            assert old in text
            text = text.replace(old, new)
        return write("experiments/duels.toml", f"{text}{more}\n")

    return duels


@pytest.fixture
def contents(tmp_path):
    """The bytes of every file in a folder, checkpoints apart unless asked for."""

    def contents(folder="results", hidden=False):
        files = (file for file in (tmp_path / folder).rglob("*") if file.is_file())
        names = {file.relative_to(tmp_path / folder).as_posix(): file for file in files}
        return {n: file.read_bytes() for n, file in names.items() if hidden or n[0] != "."}

    return contents
