"""`diff`: what moved, and what was changed."""

from pathlib import Path

import pytest

import dicesim
from dicesim.batch.diff import Compared, figures_block
from dicesim.batch.gate.drift import Place, Twins
from dicesim.engine.play.cell import Cell
from dicesim.stats.intervals import Estimate
from dicesim.studies.figures.rows import Figure
from dicesim.views.tables.table import AMOUNT
from tests.conftest import FOUR_COUNTRIES


def test_it_names_the_rule_and_the_bot_and_shows_what_moved_without_playing(
    cli, duels, monkeypatch
):
    old = dicesim.run(duels(), out="old")["duels"]
    new = dicesim.run(duels('bots = "random"\n[rules]\npowers.sustain.bonus = -4'), out="new")[
        "duels"
    ]
    monkeypatch.delattr(Cell, "play")
    found = dicesim.diff("old/duels", "new/duels")
    assert found.changes[["what", "old", "new"]].values.tolist() == [
        ["rule powers.sustain.bonus", "0", "-4"],
        ["bots", "greedy", "random"],
    ]
    rates = found.table.query("table == 'table' and column == 'win_rate'")
    assert rates["difference"].tolist() == (new.table["win_rate"] - old.table["win_rate"]).tolist()
    assert rates["moved"].tolist() == [False, True, True, False]
    assert found.table.query("table == 'counters'")["moved"].any()
    ran = cli("diff old new --markdown diff.md")
    assert (ran.status, ran.out.strip()) == (0, str(found))
    assert "| win_rate of sustain against aggro |" in Path("diff.md").read_text()


def test_it_names_a_data_file_and_the_entrants_that_came_and_went(write, four_countries):
    write("war.toml", 'game = "dice-world-war"\ngames = 99\n[rules]\nworld = "four.csv"')
    dicesim.run("war.toml", out="old")
    write(four_countries, FOUR_COUNTRIES.replace("Dune Isle", "Eyot"))
    dicesim.run("war.toml", out="new")
    told = str(dicesim.diff("old", "new"))
    assert all(text in told for text in ("file four.csv: ", "Added: Eyot", "Removed: Dune Isle"))


def test_folders_are_matched_by_name(cli, duels, write):
    dicesim.run(duels(), out="old")
    dicesim.run(duels(), write("extra.toml", 'game = "dice-wars"\ngames = 1'), out="new")
    assert cli("diff old new").out.split("\n\n") == [
        "duels\n  The same games.",
        "extra\n  Only in new.\n",
    ]


def test_another_seed_moves_nothing(duels):
    dicesim.run(duels(), out="old")
    dicesim.run(duels("seed = 1"), out="new")
    assert not dicesim.diff("old", "new").table["moved"].any()


def test_a_folder_that_is_not_there_is_refused(duels):
    with pytest.raises(dicesim.InputError, match="lost: no such folder"):
        dicesim.diff("lost", duels())


def test_a_negative_mean_that_triples_comes_before_one_that_gains_a_tenth():
    def twins(column, *values):
        old, new = (Figure(Estimate(value, value, value), 0, (), unit=AMOUNT) for value in values)
        return Twins(Place("summary", (), column), 0, old, new)

    moved = [twins("mean_length", 10, 11), twins("mean_net_damage", -1, -3)]
    rows = figures_block(Compared("fight", twins=moved), most=1).rows
    assert [row[0] for row in rows] == ["mean_net_damage"]
