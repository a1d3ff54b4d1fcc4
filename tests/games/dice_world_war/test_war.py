"""Whole wars, against exact solutions, the C yardstick and the rules read step by step."""

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import dicesim
from benchmarks import yardstick
from dicesim.games.dice_world_war import atlas
from dicesim.games.dice_world_war.world import read_world
from tests.games.conformance import assert_all_builds_agree, rules_for
from tests.games.dice_world_war import oracle
from tests.margins import assert_rates_agree

GAMES = 1_000_000
HEADER = "name,population,lat,lon,neighbours\n"
# Two land masses and two islands. East and West are equally far from Middle.
SEVEN = f"""{HEADER}\
Middle,5000000,0,0,
East,90000000,0,10,Far|Farther
West,400000000,0,-10,Shore
Far,0,5,14,Farther
Farther,30000000,-3,17,
Shore,1000000,20,-12,
Rock,700,-40,170,
"""


def war(**options):
    return dicesim.simulate("dice-world-war", **options)


@pytest.mark.parametrize(
    ("mode", "known"),
    [
        ("balanced", [0.266859, 0.208218, 0.222359, 0.302565]),
        ("classic", [0.340448, 0.184094, 0.268687, 0.206772]),
        ("dice-only", [0.215278, 0.215278, 0.215278, 0.354167]),
    ],
)
def test_the_four_country_world(four_countries, mode, known):
    assert oracle.solve(read_world(four_countries), mode=mode) == pytest.approx(known, abs=5e-7)
    table = war(rules={"world": four_countries, "mode": mode}, games=4 * GAMES).table
    assert_rates_agree(table["win_rate"], known, 4 * GAMES)


@pytest.mark.parametrize(
    "rules",
    [
        {},
        {"sea_rivals": 1},
        {"sea_rivals": 50},
        {"defender": "by-borders"},
        {"mode": "classic", "whole_units": True, "dice": 4},
        {"mode": "custom", "power_exponent": 1.5, "die_sides": 12, "dice": 2},
    ],
    ids=str,
)
def test_every_option_on_a_world_that_is_solved_exactly(write, rules):
    file = write("seven.csv", SEVEN)
    table = war(rules={"world": file, **rules}, games=2 * GAMES).table
    assert_rates_agree(table["win_rate"], oracle.solve(read_world(file), **rules), 2 * GAMES)


def test_the_real_world_matches_the_c_yardstick(c_program):
    games = 200_000
    theirs = yardstick.run(c_program("world_war"), "wars", games, given=yardstick.real_world())
    assert_rates_agree(war(games=games).table["win_rate"], theirs["wins"], games, games)


@pytest.mark.parametrize("sea_rivals", [1, 3])
def test_every_clash_of_a_real_war_follows_the_rules(sea_rivals):
    world, distances = read_world(None), atlas.metres().tolist()
    numbers = {country.name: number for number, country in enumerate(world)}
    rulers = list(range(len(world)))
    told = dicesim.replay("dice-world-war", rules={"sea_rivals": sea_rivals})
    for row in told.table.query("event in ('roll', 'conquest')").itertuples():
        sides = [numbers[row.attacker], numbers[row.defender]]
        if row.event == "roll":
            dice = np.array([row.attacker_dice.split(), row.defender_dice.split()], int)
            points = [np.maximum(dice[k] - dice[1 - k], 0).sum() for k in (0, 1)]
            people = [
                sum(c.population for c, r in zip(world, rulers, strict=True) if r == side)
                for side in sides
            ]
            totals = [int(n) * oracle.power(p) for n, p in zip(points, people, strict=True)]
            assert dice.shape == (2, 3)
            assert ("A tie" in row.text) == (totals[0] == totals[1])
            continue
        assert sides[1] in oracle.rivals(world, distances, rulers, sides[0], sea_rivals)
        winner, loser = sides if totals[0] > totals[1] else sides[::-1]
        assert numbers[row.winner] == winner
        rulers = [winner if ruler == loser else ruler for ruler in rulers]
    assert (told.length, {world[ruler].name for ruler in rulers}) == (239, set(told.winners))


def test_rows_give_the_clashes_survived_and_the_peak_size_of_the_games_as_told(write):
    options = {"rules": {"world": write("seven.csv", SEVEN)}}
    table = war(games=20, **options).table.set_index("entrant")
    survived, peak = (dict.fromkeys(table.index, 0) for _ in range(2))
    for index in range(20):
        sizes = dict.fromkeys(table.index, 1)
        events = dicesim.replay("dice-world-war", index=index, **options).table
        for row in events.query("event == 'conquest'").itertuples():
            (loser,) = {row.attacker, row.defender} - {row.winner}
            peak[loser] += sizes[loser]
            sizes[row.winner] += sizes.pop(loser)
            for nation in sizes:
                survived[nation] += 1
        peak[row.winner] += 7
    assert (table["mean_clashes_survived"] * 20).to_dict() == pytest.approx(survived)
    assert (table["mean_peak_size"] * 20).to_dict() == pytest.approx(peak)
    assert table["population"]["West"] == 400_000_000


def test_the_summary_sets_each_group_against_its_fair_share():
    result = war(games=5_000)
    table, summary = result.table, result.summary.iloc[0]
    people = table["population"]
    groups = {
        "top_ten": people.rank(ascending=False) <= 10,
        "islands": np.array([not country.neighbours for country in read_world(None)]),
        "pop_under_100k": people < 1e5,
        "pop_100k_to_1m": people.between(1e5, 1e6, "left"),
        "pop_1m_to_10m": people.between(1e6, 1e7, "left"),
        "pop_10m_to_100m": people.between(1e7, 1e8, "left"),
        "pop_over_100m": people >= 1e8,
    }
    for name, members in groups.items():
        assert summary[f"{name}_share"] == pytest.approx(table["win_rate"][members].sum())
        assert summary[f"{name}_share_fair"] == members.mean()
        assert (
            summary[f"{name}_share_low"] < summary[f"{name}_share"] < summary[f"{name}_share_high"]
        )


def test_entrants_keep_part_of_the_world_and_their_order_changes_no_war():
    first, second = (war(entrants=n, games=3_000) for n in ("Peru,JPN,brazil", "Brazil,Peru,Japan"))
    assert first.table["entrant"].tolist() == ["Peru", "Japan", "Brazil"]
    assert first.table["wins"].tolist() == second.table["wins"][[1, 2, 0]].tolist()
    assert first.summary["mean_length"].item() == 2


@st.composite
def worlds(draw):
    size = draw(st.integers(2, 12))
    rows = []
    for number in range(size):
        borders = draw(st.sets(st.integers(0, size - 1), max_size=3)) - {number}
        people, lat, lon = (draw(st.integers(*r)) for r in ((0, 10**12), (-90, 90), (-180, 180)))
        rows.append(f"c{number},{people},{lat},{lon},{'|'.join(f'c{n}' for n in sorted(borders))}")
    return HEADER + "\n".join(rows)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(worlds(), rules_for("dice-world-war"))
def test_plain_python_and_both_builds_play_the_same_wars(write, world, rules):
    assert_all_builds_agree("dice-world-war", rules={**rules, "world": write("own.csv", world)})


@pytest.mark.parametrize("reach", [0, 24])
def test_the_largest_world_stays_within_every_capacity(write, reach):
    rows = (
        f"c{n},{10**12},{n % 90},{n % 179},"
        + "|".join(f"c{(n + k + 1) % 2048}" for k in range(reach))
        for n in range(2048)
    )
    rules = {"world": write("large.csv", HEADER + "\n".join(rows)), "defender": "by-borders"}
    assert_all_builds_agree("dice-world-war", rules=rules, plainly=1)
