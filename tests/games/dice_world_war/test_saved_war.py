"""A war saved part-way, and what a replay shows of it."""

from pathlib import Path

import pytest

import dicesim
from dicesim.games.dice_world_war import atlas
from dicesim.games.dice_world_war.world import read_world
from tests.games.dice_world_war import oracle
from tests.games.dice_world_war.test_war import SEVEN
from tests.margins import assert_rates_agree


def test_a_saved_war_goes_on_with_the_exact_chances_of_its_position(write):
    told = dicesim.replay("dice-world-war", rules={"world": write("w.csv", SEVEN)}, save_at=3)
    result = dicesim.simulate("dice-world-war", rules={"world": told.saved_as}, games=10**6)
    people = told.by_population.set_index("nation")["population"]
    assert result.table.set_index("entrant")["population"].to_dict() == people.to_dict()
    assert result.summary["mean_length"].item() == 3
    assert_rates_agree(result.table["win_rate"], oracle.solve(read_world(told.saved_as)), 10**6)


def test_the_real_world_saved_at_the_start_plays_the_same_wars(write):
    dicesim.replay("dice-world-war", save_at=0, out="start.csv")
    assert read_world("start.csv") == read_world(None)
    saved = dicesim.simulate("dice-world-war", rules={"world": "start.csv"}, games=500)
    assert saved.digest == dicesim.simulate("dice-world-war", games=500).digest


def test_a_saved_real_war_keeps_its_rulers_and_its_distances_between_outlines(write):
    told = dicesim.replay("dice-world-war", index=4, save_at=150)
    world = read_world(told.saved_as)
    rulers = [country.ruler for country in world]
    assert [world[ruler].name for ruler in rulers] == told.rulers["ruler"].tolist()
    numbers = {country.name: number for number, country in enumerate(world)}
    onward = dicesim.replay("dice-world-war", rules={"world": told.saved_as, "sea_rivals": 1})
    assert onward.length == 89
    for row in onward.table.query("event == 'conquest'").itertuples():
        attacker, defender, winner = (numbers[n] for n in (row.attacker, row.defender, row.winner))
        assert defender in oracle.rivals(world, atlas.metres(), rulers, attacker, 1)
        rulers = [winner if ruler in (attacker, defender) else ruler for ruler in rulers]


def test_leaderboards_share_out_the_whole_world():
    told, world = dicesim.replay("dice-world-war", at=100), read_world(None)
    for table, column in ((told.by_population, "population"), (told.by_area, "area")):
        assert (len(table), table["countries"].sum()) == (140, 240)
        assert table[column].is_monotonic_decreasing
        assert table[column].sum() == pytest.approx(sum(getattr(c, column) for c in world))


def test_the_command_that_is_printed_plays_on_under_the_same_rules(cli, four_countries):
    saving = cli(
        f"replay dice-world-war --set world={four_countries} --set mode=classic --save-at 1"
    )
    onward = cli(saving.err.partition("from there: dicesim")[2], "--games", 10)
    assert onward.status == 0
    assert "mode=classic, world=dice-world-war-0-at-1.csv" in onward.out


def test_saving_never_overwrites_another_war_unless_the_file_is_named(write):
    saved = dicesim.replay("dice-world-war", save_at=50).saved_as
    first = Path(saved).read_bytes()
    with pytest.raises(dicesim.InputError, match="holds another game"):
        dicesim.replay("dice-world-war", save_at=50, seed=1)
    assert Path(saved).read_bytes() == first


@pytest.mark.parametrize(
    ("game", "turn", "cause"),
    [
        ("dice-world-war", 239, "the war is over"),
        ("dice-world-war", 240, "from 0 to 239"),
        ("dice-wars", 1, "cannot be saved"),
    ],
)
def test_what_cannot_be_saved_is_refused(write, game, turn, cause):
    with pytest.raises(dicesim.InputError, match=cause):
        dicesim.replay(game, save_at=turn)


def test_saving_never_replaces_the_world_that_was_played(four_countries):
    before = Path(four_countries).read_bytes()
    with pytest.raises(dicesim.InputError, match="this run reads that file"):
        dicesim.replay(
            "dice-world-war", set=f"world={four_countries}", save_at=1, out=four_countries
        )
    assert Path(four_countries).read_bytes() == before
