"""The real world's data, and the checks on a designer's own."""

import pytest

import dicesim
from dicesim.games.dice_world_war import atlas
from dicesim.games.dice_world_war.geography import Surveyor, land_masses
from dicesim.games.dice_world_war.world import read_world

WORLD = read_world(None)
NUMBERS = {country.code: number for number, country in enumerate(WORLD)}
HEADER = "name,population,lat,lon,neighbours,ruler\n"


def test_the_real_world_has_the_known_totals():
    assert len(WORLD) == 240
    assert round(sum(country.population for country in WORLD), -6) == 8_222_000_000
    assert sum(country.population == 0 for country in WORLD) == 2
    assert sum(len(country.neighbours) for country in WORLD) == 2 * 324
    assert sum(not country.neighbours for country in WORLD) == 75
    masses = land_masses(WORLD)
    assert (len(masses), max(map(len, masses))) == (80, 157)
    assert all(atlas.outlines()[country.outline] for country in WORLD)
    assert {"FRA", "NOR", "SSD", "PSE", "ESH", "ALA", "XKX"} <= set(NUMBERS)


@pytest.mark.parametrize(
    ("first", "second", "km"),
    [("GBR", "FRA", 37), ("ESP", "MAR", 17), ("RUS", "USA", 85), ("BWA", "ZMB", 0)],
)
def test_distances_run_from_outline_to_outline(first, second, km):
    millimetres = Surveyor(WORLD).millimetres_from(NUMBERS[first])[NUMBERS[second]]
    assert millimetres / 1e6 == pytest.approx(km, abs=1)
    assert NUMBERS[second] not in WORLD[NUMBERS[first]].neighbours


def test_france_is_the_land_bridge_to_the_americas():
    assert NUMBERS["BRA"] in WORLD[NUMBERS["FRA"]].neighbours


def test_a_border_listed_on_one_side_counts_for_both(four_countries):
    assert [c.neighbours for c in read_world(four_countries)] == [(1, 2), (0, 2), (0, 1), ()]


def test_own_countries_are_great_circles_apart(write):
    world = read_world(write("own.csv", f"{HEADER}A,1,0,179,\nB,1,0,-179,\nPole,1,90,0,"))
    degree = 111.195
    kilometres = Surveyor(world).millimetres_from(0) / 1e6
    assert kilometres.tolist() == pytest.approx([0, 2 * degree, 90 * degree], rel=1e-5)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("Avalon,1,0,0,Brel\nBrill,1,0,0,", 'row 2, neighbours: unknown country "Brel". Did you'),
        ("A,1,0,0,\na,1,0,0,", 'row 3: duplicate name "a", as in row 2'),
        ("A,1,0,0,\nB,-5,0,0,", 'row 3: population "-5" is negative'),
        ("A,1,0,0,\nB,many,0,0,", 'row 3: population "many" is not a number'),
        ("A,1,0,0,\nB,100.000,0,0,", 'row 3: population "100.000" could be 100 or 100000'),
        ("A,1,0,0,\nB,,0,0,", "row 3: population is empty"),
        ("A,1,0,0,\nB,1,91,0,", 'row 3: lat "91" is outside the range -90 to 90'),
        ("A,1,0,0,A\nB,1,0,0,", "its own neighbour"),
        ("A,1,0,0,", "at least two nations"),
        ("A,1,0,0,,B\nB,1,0,0,,C\nC,1,0,0,\nD,1,0,0,", '"B" is itself ruled by "C"'),
        ("\n".join(f"c{n},1,0,0," for n in range(2049)), "more than the limit of 2,048 countries"),
        (
            "\n".join(f"c{n},1,0,0,{'|'.join(f'c{k}' for k in range(n))}" for n in range(320)),
            "more than the limit of 50,000 borders",
        ),
    ],
    ids=lambda text: text[:30],
)
def test_a_world_that_cannot_be_played_exits_2_and_names_the_cause(cli, write, rows, cause):
    ran = cli("simulate dice-world-war --set", f"world={write('own.csv', HEADER + rows)}")
    assert (ran.status, ran.out) == (2, "")
    assert ran.err.startswith("Error: own.csv")
    assert cause in ran.err


def test_a_fallen_country_cannot_enter_or_fight(write):
    rules = {"world": write("own.csv", f"{HEADER}A,1,0,0,,B\nB,1,0,0,\nC,1,0,0,")}
    with pytest.raises(dicesim.InputError, match='"A" has fallen, and "B" rules it'):
        dicesim.combat("dice-world-war", "A", "C", rules=rules)


@pytest.mark.parametrize("name", ["Ivory Coast", "cote d'ivoire", "CIV"])
def test_a_real_country_is_found_by_any_of_its_names(name):
    table = dicesim.simulate("dice-world-war", entrants=[name, "Peru"], games=1).table
    assert table["entrant"][0] == WORLD[NUMBERS["CIV"]].name


def test_a_world_is_read_as_an_atlas_would_list_it(write):
    rows = '"Korea, South",1,0,0,"Brill, Corra"\nBrill,1,0,0,-\nCorra,1,0,0,"Korea, South; Brill"'
    world = read_world(write("own.csv", f"Country Name,Population,Lat,Lon,Neighbours\n{rows}"))
    assert [country.neighbours for country in world] == [(1, 2), (0, 2), (0, 1)]
