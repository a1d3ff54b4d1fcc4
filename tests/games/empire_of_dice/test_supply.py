"""Supply and distances, against a plain search."""

import random

import pytest

from dicesim.games.empire_of_dice import hidden
from dicesim.games.empire_of_dice import state as ed
from dicesim.studies.verify.positions import stream
from tests.games.empire_of_dice.position import Position


def beside(place, columns, rows, wrap):
    column, row = place
    slant = (0, 1) if row % 2 else (-1, 0)
    near = [(column - 1, row), (column + 1, row)]
    near += [(column + step, row + down) for step in slant for down in (-1, 1)]
    return [
        (c % columns, r % rows) for c, r in near if wrap or (0 <= c < columns and 0 <= r < rows)
    ]


def searched(start, passes, size):
    steps = {start: 0}
    for place in (queue := [start]):
        for other in beside(place, *size) if place == start or passes(place) else ():
            if other not in steps:
                steps[other] = steps[place] + 1
                queue.append(other)
    return steps


@pytest.mark.parametrize("wrap", [False, True])
@pytest.mark.parametrize("seed", range(40))
def test_supply_and_distances_agree_with_a_plain_search(seed, wrap):
    dice = random.Random(seed)
    columns = dice.choice([2, 3, 6, 9, 16, 32])
    rows = dice.choice([n for n in range(2, 33) if n * columns <= 192 and not (wrap and n % 2)])
    places = [(column, row) for row in range(rows) for column in range(columns)]
    ground = {place: dice.choice("VVVVFF-") for place in places}
    home, away = dice.sample(places, 2)
    ground[home] = ground[away] = "P"
    text = " ".join("".join(ground[c, r] for c in range(columns)) for r in range(rows))
    names = dict(zip(places, Position(text, "? ?").tiles, strict=True))
    game = Position(text, f"{names[home]} {names[away]}", wrap=wrap)
    land = [place for place in places if ground[place] != "-"]
    roads = {place for place in land if ground[place] == "F" and dice.random() < 0.3}
    rivals = {place for place in land if place != home and dice.random() < 0.15} | {away}
    for place in roads:
        game.road(names[place])
    game.flag(1, " ".join(names[place] for place in rivals))

    size = (columns, rows, wrap)
    reached = searched(home, lambda p: (ground[p] in "PV" or p in roads) and p not in rivals, size)
    assert game.among(game.state.supplied) == {names[p] for p in reached if p in land}
    steps, apart = searched(home, lambda _: True, size), game.rules.apart[places.index(home)]
    assert [apart[k] for k in range(len(places))] == [steps[place] for place in places]


def test_a_redeal_turns_only_unseen_tiles_and_keeps_roads_on_rough_ground():
    dealt = set()
    for seed in range(30):
        game = Position("PVFVMP ------", "A1 F1", pioneer=True).road("E1")
        hidden.redeal(game.state, game.rules, 0, stream(seed))
        dealt.add("".join("PVFMCD"[game[f"{column}1"].terrain] for column in "ABCDEF"))
        assert game["A2"].terrain == ed.NONE
    assert dealt == {"PVFVMP", "PVVFMP", "PVMVFP", "PVVMFP"}
