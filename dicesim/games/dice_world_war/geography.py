"""Distances and land masses, and a world's packed form."""

from typing import Any

import numpy as np

from dicesim.engine.plain import plain
from dicesim.games.dice_world_war import atlas
from dicesim.games.dice_world_war.clash import muster
from dicesim.games.dice_world_war.state import COUNTRY_SPAN, END_OF_LIST, NO_LAND_MASS, Packed
from dicesim.games.dice_world_war.world import World

_EARTH_MM = 6_371_008_800


class Surveyor:
    def __init__(self, world: World) -> None:
        lat, lon = np.radians([(country.lat, country.lon) for country in world]).T
        self._points = np.array([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])
        real = {code: row for row, code in enumerate(atlas.other_names())}
        self._outlines = np.array([real.get(country.outline, -1) for country in world])

    def millimetres_from(self, country: int) -> np.ndarray[Any, Any]:
        """To every country, in whole numbers so that distances equal on paper are equal.

        They run between outlines where both countries have one, and else between points.
        """
        point = self._points[:, country, None]
        apart, together = (np.linalg.norm(self._points + s * point, axis=0) for s in (-1, 1))
        lengths = np.rint(2 * _EARTH_MM * np.arctan2(apart, together)).astype(np.int64)
        if self._outlines[country] < 0:
            return np.asarray(lengths)
        metres = atlas.metres()[self._outlines[country], self._outlines].astype(np.int64)
        return np.asarray(np.where(self._outlines < 0, lengths, metres * 1000))


def land_masses(world: World) -> list[list[int]]:
    masses = []
    unplaced = set(range(len(world)))
    for start in range(len(world)):
        if start in unplaced:
            unplaced.remove(start)
            mass = [start]
            for country in mass:  # grows as it is read
                joined = [other for other in world[country].neighbours if other in unplaced]
                unplaced.difference_update(joined)
                mass += joined
            masses.append(mass)
    return masses


def pack_world(packed: Packed, world: World) -> None:
    size = packed.size = len(world)
    countries: Any = packed.countries
    for number, country in enumerate(world):
        muster(plain(countries[number].might), plain(packed.clash), country.population)
    countries["ruler"][:size] = [country.ruler for country in world]
    countries["land_mass"][:size] = NO_LAND_MASS
    _pack_borders(packed, world)

    masses, surveyor = land_masses(world), Surveyor(world)
    packed.land_masses = len(masses)
    nearest: Any = packed.nearest
    for number, mass in enumerate(masses):
        countries["land_mass"][mass[0]] = number
        lengths = np.min([surveyor.millimetres_from(country) for country in mass], axis=0)
        # Sorting by this sends equal distances to the country listed first.
        entries = lengths * COUNTRY_SPAN + np.arange(size)
        nearest[number * size : (number + 1) * size] = np.sort(entries)


def _pack_borders(packed: Packed, world: World) -> None:
    across = list(range(len(world)))
    next_link = [END_OF_LIST] * len(world)
    for number, country in enumerate(world):
        last = number
        for neighbour in country.neighbours:
            next_link[last] = len(across)
            last = len(across)
            across.append(neighbour)
            next_link.append(END_OF_LIST)
        packed.countries[number].last_link = last
    packed.links = len(across)
    np.asarray(packed.across)[: len(across)] = across
    np.asarray(packed.next_link)[: len(across)] = next_link
