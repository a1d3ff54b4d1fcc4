"""The parts of a report's page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dicesim.views.pages.rendering import Picture, render
from dicesim.views.tables.blocks import Block
from dicesim.views.text.for_readers import bots_explained

MOST_ROWS = 2_000  # of a table on a page
_PRINTED_ROWS = 16  # and on paper


class Advice(NamedTuple):
    """One edit of the rules."""

    change: str
    problem: str  # that it mends
    meaning: str  # of its rules
    effect: str
    side_effects: str
    command: str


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


@dataclass(frozen=True, kw_only=True)
class Dossier:
    title: str
    lede: str
    verdict: Sequence[str]
    advice: Sequence[Advice] = ()
    on_the_advice: Sequence[str] = ()
    cards: Sequence[Card]
    remarks: Sequence[str]  # under the cards
    chapters: Sequence[Chapter]
    command: str

    def to_html(self) -> str:
        anchors = {chapter.name: f"c{number}" for number, chapter in enumerate(self.chapters)}
        bots = bots_explained(self._texts())
        return render("report", **vars(self), anchors=anchors, bots=bots, printed=_PRINTED_ROWS)

    def _texts(self) -> Iterator[str]:
        """Those that may name a bot."""
        yield self.lede
        yield from (detail for card in self.cards for detail in card.details)
        for chapter in self.chapters:
            yield from chapter.notes
            for part in chapter.parts:
                yield from (part.method, *part.sentences)
                yield from (cell for block in part.blocks for row in block.rows for cell in row)
