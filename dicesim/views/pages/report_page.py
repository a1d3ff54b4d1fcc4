"""The parts of a report's page."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dicesim.views.pages.rendering import Picture, render
from dicesim.views.tables.blocks import Block

MOST_ROWS = 2_000  # of a table on a page


class Card(NamedTuple):
    """One finding."""

    headline: str
    size: str
    badge: str
    tone: str  # of the badge: "firm", "shaky", "good" or "plain"
    details: Sequence[str] = ()
    source: str = ""  # the name of its chapter


@dataclass(frozen=True)
class Part:
    """What one result adds to a chapter."""

    heading: str
    method: str = ""
    sentences: Sequence[str] = ()
    pictures: Sequence[Picture] = ()
    blocks: Sequence[Block] = ()


@dataclass(frozen=True)
class Chapter:
    name: str  # empty for the only one
    title: str
    parts: Sequence[Part]
    notes: Sequence[str] = ()
    assumptions: Sequence[Block] = ()
    command: str = ""


@dataclass(frozen=True)
class Dossier:
    title: str
    lede: str
    cards: Sequence[Card]
    remarks: Sequence[str]  # under the cards
    chapters: Sequence[Chapter]
    command: str

    def to_html(self) -> str:
        anchors = {chapter.name: f"c{number}" for number, chapter in enumerate(self.chapters)}
        return render("report", **vars(self), anchors=anchors)
