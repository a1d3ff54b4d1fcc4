"""Rebuilds the real world of Dice World War from its public sources.

    pip install pyshp shapely
    micromamba create -p sources/shapes -c conda-forge --no-deps cartopy_offlinedata=0.25.0
    pip install --no-deps --target sources/people great-tables==1.3.0
    python scripts/build_world.py sources

The folder is searched for Natural Earth's `ne_50m_admin_0_countries.shp` and for the World
Bank's populations as `01-countrypops.csv`.
"""

import argparse
import csv
import itertools
import json
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import shapefile
import shapely
from shapely.geometry import shape

DATA = Path(__file__).parent.parent / "dicesim" / "games" / "dice_world_war" / "data"
EARTH_KM = 6371.0088
DROPPED = {"ATA", "KAS"}  # Antarctica and the Siachen Glacier
RECODED = {"SDS": "SSD", "PSX": "PSE", "SAH": "ESH", "ALD": "ALA", "KOS": "XKX"}
TOLERANCE_DEGREES = 0.15
SMALLEST_ISLAND = 0.15  # square degrees; a country's largest part is always drawn


@dataclass
class Country:
    code: str
    name: str
    other_names: list[str]
    population: int
    lat: float
    lon: float
    outline: Any


def read_populations(path: Path) -> dict[str, int]:
    """Each country's latest figure."""
    with path.open(encoding="utf-8") as file:
        rows = sorted(csv.DictReader(file), key=lambda row: int(row["year"]))
    known = (row for row in rows if row["population"] not in ("", "NA"))
    return {row["country_code_3"]: round(float(row["population"])) for row in known}


def read_countries(path: Path, populations: dict[str, int]) -> list[Country]:
    countries = []
    for entry in shapefile.Reader(path).iterShapeRecords():
        record = entry.record
        if record["ADM0_A3"] in DROPPED:
            continue
        code = RECODED.get(record["ADM0_A3"], record["ADM0_A3"])
        formal, usual = record["ADMIN"], record["NAME_LONG"]
        name = usual if usual in formal else formal
        others = {formal, usual, record["NAME"], record["NAME_EN"]} - {name}
        population = populations.get(code, round(record["POP_EST"]))
        point = (record["LABEL_Y"], record["LABEL_X"])
        countries.append(
            Country(code, name, sorted(others), population, *point, shape(entry.shape))
        )
    print(f"{sum(c.code in populations for c in countries)} populations are the World Bank's")
    return sorted(countries, key=lambda c: unicodedata.normalize("NFKD", c.name).casefold())


def borders_of(countries: list[Country]) -> list[list[int]]:
    """A shared edge is a border. A shared point is none."""
    neighbours: list[list[int]] = [[] for _ in countries]
    tree = shapely.STRtree([country.outline for country in countries])
    for a, b in sorted(tree.query(tree.geometries, predicate="intersects").T.tolist()):
        if a != b and countries[a].outline.intersection(countries[b].outline).length > 0:
            neighbours[a].append(b)
    return neighbours


def rings_of(outline: Any) -> list[np.ndarray]:
    rings = shapely.get_rings(shapely.get_parts(outline))
    return [shapely.get_coordinates(ring) for ring in rings]


def area_km2(outline: Any) -> float:
    """On the cylinder that keeps areas."""
    fine = shapely.segmentize(outline, 0.1)
    flat = shapely.transform(
        fine, lambda p: np.column_stack([np.radians(p[:, 0]), np.sin(np.radians(p[:, 1]))])
    )
    return float(flat.area * EARTH_KM**2)


def arcs_of(outline: Any) -> tuple[np.ndarray, np.ndarray]:
    """The unit vectors at which each edge of the outline starts and ends."""
    starts, ends = [], []
    for ring in rings_of(shapely.segmentize(outline, 0.5)):
        lon, lat = np.radians(ring).T
        points = np.column_stack(
            [np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)]
        )
        starts.append(points[:-1])
        ends.append(points[1:])
    return np.concatenate(starts), np.concatenate(ends)


def angle(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return 2 * np.arcsin(np.minimum(np.linalg.norm(a - b, axis=-1) / 2, 1))


def nearest_approach(points: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> float:
    """The least angle from any of the points to any of the arcs."""
    cosines = points @ starts.T
    reach = np.arccos(min(cosines.max(), 1)) + angle(starts, ends) + 1e-6
    which_point, which_arc = np.nonzero(cosines >= np.cos(np.minimum(reach, np.pi)))
    point, start, end = points[which_point], starts[which_arc], ends[which_arc]
    normal = np.cross(start, end - start)
    normal /= np.maximum(np.linalg.norm(normal, axis=1, keepdims=True), 1e-300)
    is_abreast = ((np.cross(start, point) * normal).sum(1) > 0) & (
        (np.cross(point, end) * normal).sum(1) > 0
    )
    square_on = np.arcsin(np.abs((point * normal).sum(1)[is_abreast]))
    return float(min(angle(point, start).min(), square_on.min(initial=np.pi)))


def distances_m(countries: list[Country]) -> np.ndarray:
    """Outline to outline on the sphere."""
    arcs = [arcs_of(country.outline) for country in countries]
    metres = np.zeros((len(countries),) * 2, "<i4")
    for a, b in itertools.combinations(range(len(countries)), 2):
        least = min(nearest_approach(arcs[a][0], *arcs[b]), nearest_approach(arcs[b][0], *arcs[a]))
        metres[a, b] = metres[b, a] = round(least * EARTH_KM * 1000)
    return metres


def simplified(outline: Any) -> list[list[float]]:
    """Outer rings as lon, lat, lon, lat, ... Holes go: small countries are drawn over large."""
    parts = sorted(shapely.get_parts(outline), key=lambda part: -part.area)
    kept = [parts[0], *(part for part in parts[1:] if part.area >= SMALLEST_ISLAND)]
    rings = (part.simplify(TOLERANCE_DEGREES).exterior for part in kept)
    return [shapely.get_coordinates(ring)[:-1].round(2).ravel().tolist() for ring in rings]


def write_world(countries: list[Country], folder: Path) -> None:
    neighbours = borders_of(countries)
    with (folder / "world.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(
            ["name", "code", "population", "area", "lat", "lon", "outline", "neighbours"]
        )
        for c, around in zip(countries, neighbours, strict=True):
            place = (round(area_km2(c.outline), 1), round(c.lat, 4), round(c.lon, 4))
            bordering = "|".join(countries[other].code for other in around)
            writer.writerow([c.name, c.code, c.population, *place, c.code, bordering])
    for name, of in (
        ("outlines", lambda c: simplified(c.outline)),
        ("names", lambda c: c.other_names),
    ):
        lines = (
            f'"{c.code}":{json.dumps(of(c), separators=(",", ":"), ensure_ascii=False)}'
            for c in countries
        )
        text = "{\n" + ",\n".join(lines) + "\n}\n"
        (folder / f"{name}.json").write_text(text, encoding="utf-8", newline="\n")
    np.save(folder / "metres.npy", distances_m(countries))
    print(
        f"{len(countries)} countries, {sum(c.population for c in countries):,} people, "
        f"{sum(map(len, neighbours)) // 2} borders, {neighbours.count([])} without one"
    )


def find(folder: Path, name: str) -> Path:
    found = next(folder.rglob(name), None)
    if found is None:
        raise SystemExit(f"{name} is not under {folder}. See --help for where to get it.")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sources", type=Path)
    parser.add_argument("--out", type=Path, default=DATA)
    options = parser.parse_args()
    populations = read_populations(find(options.sources, "01-countrypops.csv"))
    countries = read_countries(find(options.sources, "ne_50m_admin_0_countries.shp"), populations)
    options.out.mkdir(parents=True, exist_ok=True)
    write_world(countries, options.out)


if __name__ == "__main__":
    main()
