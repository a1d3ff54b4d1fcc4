"""Distances and land masses, and a world's packed form."""

from typing import Any

import numpy as np

from dicesim.games.dice_world_war import atlas
from dicesim.games.dice_world_war.state import (
    COUNTRY_SPAN,
    NO_COUNTRY,
    NO_LAND_MASS,
    NO_LINK,
    Packed,
)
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


class Geography:
    """A world's borders and distances as the kernels read them, whatever the rules."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._across, self._next_link = [NO_COUNTRY] * (NO_LINK + 1), [NO_LINK] * (NO_LINK + 1)
        self._last_links = [self._link(number) for number in range(len(world))]
        self._masses = land_masses(world)
        surveyor = Surveyor(world)
        lengths = [np.min([surveyor.millimetres_from(c) for c in m], axis=0) for m in self._masses]
        # Sorting by this sends equal distances to the country listed first.
        self._nearest = np.sort(np.array(lengths) * COUNTRY_SPAN + np.arange(len(world))).ravel()

    def _link(self, number: int) -> int:
        last = number
        for neighbour in self._world[number].neighbours:
            self._next_link[last] = len(self._across)
            last = len(self._across)
            self._across.append(neighbour)
            self._next_link.append(NO_LINK)
        return last

    def pack_into(self, packed: Packed) -> None:
        packed.country_count, packed.links = len(self._world), len(self._across)
        packed.land_masses = len(self._masses)
        countries, empires = (
            np.asarray(row)[: len(self._world)] for row in (packed.countries, packed.empires)
        )
        countries["ruler"] = [country.ruler for country in self._world]
        empires["ruler"] = empires["slot"] = range(len(self._world))
        empires["countries"], empires["last_link"] = 1, self._last_links
        empires["links"] = [len(country.neighbours) for country in self._world]
        masses = np.full(len(self._world), NO_LAND_MASS)
        masses[[mass[0] for mass in self._masses]] = range(len(self._masses))
        empires["land_mass"] = masses
        np.asarray(packed.across)[: packed.links] = self._across
        np.asarray(packed.next_link)[: packed.links] = self._next_link
        np.asarray(packed.nearest)[: len(self._nearest)] = self._nearest
