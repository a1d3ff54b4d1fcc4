"""A war on a replay's page: the map, and after each clash its empires, dice and leaders."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from dicesim.games.dice_world_war import atlas
from dicesim.games.dice_world_war.projection import projected
from dicesim.games.dice_world_war.world import Country, World
from dicesim.kit.custom import Board, Frame, Place, Rows, Scene, Spot

_SCALE = 1_000  # so that whole numbers are fine enough
_SMALL_KM2 = 10_000  # a country below this gets a dot
_LEADERS, _MOST_NAMED = 8, 30
_LEAST_WIDTH = 100


def scene_of(world: World) -> Scene:
    middles = _on_the_page(np.array([(country.lon, country.lat) for country in world]))
    rings = [list(map(_on_the_page, atlas.outlines().get(c.outline, ()))) for c in world]
    is_whole = len(world) > len(atlas.outlines()) / 4  # Else far islands do not set the frame.
    shown = [ring for own in rings for ring in (own if is_whole else own[:1])]
    points = np.vstack([middles, *shown])
    low, (width, height) = points.min(axis=0), np.ptp(points, axis=0)
    size = np.array(
        [max(width, 1.3 * height, _LEAST_WIDTH), max(height, width / 2.3, _LEAST_WIDTH)]
    )
    size = size * (1.02 if is_whole else 1.2)
    corner = low + (np.array([width, height]) - size) / 2
    dot, disc = size[0] / 260, size[0] * np.clip(0.12 / np.sqrt(len(world)), 0.004, 0.025)
    shapes = [
        _place(country, middle, own, dot if own else disc)
        for country, middle, own in zip(world, middles, rings, strict=True)
    ]
    key = "Each empire has a colour. The one that has just been taken is outlined."
    return Scene([*corner.tolist(), *size.tolist()], shapes, key)


def _on_the_page(lon_lat: Any) -> Any:
    return projected(lon_lat) * (_SCALE, -_SCALE)


def _place(country: Country, middle: Any, rings: Sequence[Any], radius: float) -> Place:
    (x, y), radius = middle.tolist(), round(float(radius), 1)
    path = "".join(f"M{' '.join(map(str, np.rint(r).astype(int).ravel()))}Z" for r in rings)
    if rings and (country.area or 0) >= _SMALL_KM2:
        return Place(path, x, y, float(np.ptp(rings[0], axis=0).max()))
    arcs = (f"a{radius} {radius} 0 1 0 {sign * 2 * radius} 0" for sign in (1, -1))
    return Place(f"M{x - radius:.1f} {y:.1f}{''.join(arcs)}", x, y, 0 if rings else 3 * radius)


def frames_of(
    world: World, names: Sequence[str], conquests: Sequence[tuple[int, int]], events: Rows
) -> list[Frame]:
    seats = {name: seat for seat, name in enumerate(names)}
    empires: dict[int, list[int]] = {}  # the countries of each ruler
    for number, country in enumerate(world):
        empires.setdefault(country.ruler, []).append(number)
    people = {ruler: sum(world[k].population for k in own) for ruler, own in empires.items()}
    areas = {ruler: sum(world[k].area or 0 for k in own) for ruler, own in empires.items()}

    def spots(ruler: int, countries: Sequence[int]) -> dict[int, Spot]:
        name = world[ruler].name
        found = {}
        for number in countries:
            country = world[number]
            tip = country.name if number == ruler else f"{country.name}, ruled by {name}"
            is_named = len(world) <= _MOST_NAMED and not country.outline
            found[number] = Spot(seats[name], tip, below=country.name if is_named else "")
        return found

    def board(title: str, unit: str, amounts: Mapping[int, float]) -> Board:
        leaders = sorted(amounts, key=lambda ruler: -amounts[ruler])[:_LEADERS]
        rows = [[seats[world[r].name], len(empires[r]), f"{amounts[r]:,.0f}"] for r in leaders]
        return [title, "countries", unit], rows

    def boards() -> list[Board]:
        by_area = [board("By area", "km²", areas)] if any(areas.values()) else []
        return [board("By population", "people", people), *by_area]

    everyone = {k: spot for ruler, own in empires.items() for k, spot in spots(ruler, own).items()}
    frames, waiting, dice = [Frame(0, everyone, boards=boards())], iter(conquests), []
    for told, event in enumerate(events, start=1):
        if event["event"] == "roll":
            sides = ("attacker", "defender")
            dice = [(seats[event[s]], list(map(int, event[f"{s}_dice"].split()))) for s in sides]
        elif event["event"] == "conquest":
            winner, loser = next(waiting)
            taken = empires.pop(loser)
            empires[winner] += taken
            people[winner] += people.pop(loser)
            areas[winner] += areas.pop(loser)
            frames.append(Frame(told, spots(winner, taken), taken, dice, boards()))
    return frames
