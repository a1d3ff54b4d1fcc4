"""A world of Dice World War, and the file that holds one."""

import dataclasses
import functools
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from dicesim.games.dice_world_war import atlas
from dicesim.games.dice_world_war.rules import MAX_BORDERS, MAX_COUNTRIES, MAX_POPULATION
from dicesim.kit.custom import (
    Column,
    InputError,
    Problems,
    Row,
    csv_text,
    quoted,
    read_bytes,
    read_table,
    unknown,
)

_COLUMNS = (
    Column("name", aliases=("country", "country name", "nation")),
    Column("code", required=False, aliases=("country code",)),
    Column("population", bounds=(0, MAX_POPULATION), whole=True, aliases=("pop",)),
    Column("area", required=False, bounds=(0, 10**15)),
    Column("lat", bounds=(-90, 90), aliases=("latitude",)),
    Column("lon", bounds=(-180, 360), aliases=("longitude", "long", "lng")),
    Column("outline", required=False),
    Column("ruler", required=False),
    Column("neighbours", may_be_empty=True, aliases=("neighbors", "borders")),
)
_DASHES = ("-", "\N{EN DASH}", "\N{EM DASH}")
_LONGEST_NAME = 4  # in parts, as "Korea, South" has two


@dataclass(frozen=True)
class Country:
    name: str
    code: str
    population: int
    area: float | None
    lat: float
    lon: float
    outline: str  # the code of the real country whose shape it has, if any
    ruler: int  # countries are numbered in the order listed
    neighbours: tuple[int, ...]


World = tuple[Country, ...]


def nations_of(world: World) -> list[int]:
    return [number for number, country in enumerate(world) if country.ruler == number]


def names_in(world: World) -> dict[str, int]:
    """All that a country may be called: its name, its code, and a real country's other names."""
    others = [
        (name, number)
        for number, country in enumerate(world)
        for name in atlas.other_names().get(country.outline, ())
    ]
    uses = Counter(name.casefold() for name, _ in others)
    names = {country.name: number for number, country in enumerate(world)}
    codes = [(country.code, number) for number, country in enumerate(world) if country.code]
    for name, number in codes + [pair for pair in others if uses[pair[0].casefold()] == 1]:
        names.setdefault(name, number)
    return names


def only_nations(world: World, nations: Collection[int]) -> World:
    """The part of a world that these nations rule."""
    kept = [number for number, country in enumerate(world) if country.ruler in nations]
    renumbered = {old: new for new, old in enumerate(kept)}
    return tuple(
        dataclasses.replace(
            world[old],
            ruler=renumbered[world[old].ruler],
            neighbours=tuple(renumbered[n] for n in world[old].neighbours if n in renumbered),
        )
        for old in kept
    )


def sketch_of(world: World) -> dict[str, list[Any]]:
    """The world by column, as it is stored with a result for its map."""
    fields = (field.name for field in dataclasses.fields(Country))
    return {field: [getattr(country, field) for country in world] for field in fields}


def world_from(sketch: Mapping[str, Sequence[Any]]) -> World:
    rows = zip(*sketch.values(), strict=True)
    return tuple(Country(**dict(zip(sketch, row, strict=True))) for row in rows)


def world_file(world: World) -> str:
    rows = (
        {
            **dataclasses.asdict(country),
            "ruler": world[country.ruler].name,
            "neighbours": "|".join(world[number].name for number in country.neighbours),
        }
        for country in world
    )
    header = [column.name for column in _COLUMNS]
    return csv_text(header, ([row[name] for name in header] for row in rows))


def read_world(path: str | None) -> World:
    """A designer's world or, with no path, the real one."""
    file = str(atlas.WORLD_FILE) if path is None else path
    return _world_in(file, read_bytes(file))


@functools.lru_cache(maxsize=8)
def _world_in(file: str, content: bytes) -> World:
    problems = Problems()
    rows = read_table(
        file, _COLUMNS, MAX_COUNTRIES, "countries", content, sheet="world", problems=problems
    )
    numbers = _numbers_of(rows, problems)
    neighbours = _borders(rows, numbers, file, problems)
    rulers = _rulers(rows, numbers, problems)
    for row in rows:
        if _outline(row) and _outline(row) not in atlas.other_names():
            problems.add(row.place, unknown("outline", _outline(row), atlas.other_names()))
    problems.raise_any()
    world = tuple(
        Country(
            name=row.text["name"],
            code=_text(row, "code"),
            population=int(row.numbers["population"]),
            area=row.numbers.get("area"),
            lat=row.numbers["lat"],
            lon=row.numbers["lon"],
            outline=_outline(row),
            ruler=ruler,
            neighbours=tuple(sorted(around)),
        )
        for row, ruler, around in zip(rows, rulers, neighbours, strict=True)
    )
    if len(nations_of(world)) < 2:
        raise InputError(f"{file}: a war needs at least two nations, and this world has one.")
    return world


def _text(row: Row, column: str) -> str:
    return "" if column != "name" and row.text[column] in _DASHES else row.text[column]


def _outline(row: Row) -> str:
    return _text(row, "outline").upper()


def _numbers_of(rows: Sequence[Row], problems: Problems) -> dict[str, int]:
    numbers: dict[str, int] = {}
    for column in ("name", "code"):
        for number, row in enumerate(rows):
            text = _text(row, column)
            first = numbers.setdefault(text.casefold(), number) if text else number
            if first != number:
                where = rows[first].place.rpartition(", ")[2]
                problems.add(row.place, f"duplicate {column} {quoted(text)}, as in {where}.")
            if "|" in text:
                problems.add(row.place, f'{quoted(text)} holds "|", which parts neighbours.')
    return numbers


def _note_unknown(name: str, place: str, rows: Sequence[Row], problems: Problems) -> None:
    names = () if problems.is_full else (row.text["name"] for row in rows)  # Suggesting is slow.
    problems.add(place, unknown("country", name, names))


def _rulers(rows: Sequence[Row], numbers: dict[str, int], problems: Problems) -> list[int]:
    rulers = [numbers.get(_text(row, "ruler").casefold(), k) for k, row in enumerate(rows)]
    for row, ruler in zip(rows, rulers, strict=True):
        if _text(row, "ruler") and _text(row, "ruler").casefold() not in numbers:
            _note_unknown(row.text["ruler"], f"{row.place}, ruler", rows, problems)
        elif rulers[ruler] != ruler:
            holder, above = (quoted(rows[k].text["name"]) for k in (ruler, rulers[ruler]))
            problems.add(
                row.place,
                f"the ruler {holder} is itself ruled by {above}. "
                "Name the nation that holds the country now.",
            )
    return rulers


def _names_listed(text: str, numbers: dict[str, int]) -> Iterator[str]:
    """Parted by |, a semicolon or a comma. A country's own name may hold the last two."""
    for group in text.split("|"):
        parts = re.split("(?<=[,;])", group)
        while parts:
            runs = ("".join(parts[:k]).strip(" ,;") for k in range(_LONGEST_NAME, 0, -1))
            found = (k for k, run in enumerate(runs) if run.casefold() in numbers)
            length = _LONGEST_NAME - next(found, _LONGEST_NAME - 1)
            yield "".join(parts[:length]).strip(" ,;")
            del parts[:length]


def _borders(
    rows: Sequence[Row], numbers: dict[str, int], file: str, problems: Problems
) -> list[set[int]]:
    neighbours: list[set[int]] = [set() for _ in rows]
    borders = 0
    for number, row in enumerate(rows):
        for name in filter(None, _names_listed(_text(row, "neighbours"), numbers)):
            other = numbers.get(name.casefold())
            if other is None:
                _note_unknown(name, f"{row.place}, neighbours", rows, problems)
            elif other == number:
                problems.add(row.place, f"{quoted(name)} is listed as its own neighbour.")
            else:
                borders += other not in neighbours[number]
                neighbours[number].add(other)
                neighbours[other].add(number)
        if borders > MAX_BORDERS:
            raise InputError(f"{file}: more than the limit of {MAX_BORDERS:,} borders.")
    return neighbours
