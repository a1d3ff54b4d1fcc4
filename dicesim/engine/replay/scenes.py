"""What a game shows on a replay's page: a map, and how it stands from step to step."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Place(NamedTuple):
    """A country or a tile. It is filled in the colour of the seat that holds it."""

    path: str  # its outline, as in SVG
    x: float  # of its middle
    y: float
    size: float  # about its radius. Smaller places are drawn over larger ones
    ground: str = ""  # a colour of its own, with which
    ring: str = ""  # this path shows who holds it instead


class Scene(NamedTuple):
    box: Sequence[float]  # left, top, width and height
    shapes: Sequence[Place]
    key: str = ""  # how to read it
    replaces: Sequence[str] = ()  # the kinds of event that are left out of the log beside it


class Spot(NamedTuple):
    """How a place stands."""

    holder: int | None  # a seat
    tip: str  # shown on pointing at it
    above: str = ""
    piece: str = ""
    owner: int = 0  # of the piece
    below: str = ""


# A header, and rows that each begin with a seat.
Board = tuple[Sequence[str], Sequence[Sequence[object]]]


class Frame(NamedTuple):
    """The game after so many of its events."""

    told: int
    spots: Mapping[int, Spot] = {}  # by place; those that are left out stay as they were
    active: Sequence[int] = ()  # the places to outline
    dice: Sequence[tuple[int, Sequence[int]]] = ()  # each with its seat
    boards: Sequence[Board] = ()
    scores: Sequence[float] = ()  # by seat
