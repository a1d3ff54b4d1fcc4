"""The sentences, the plots and the tables that one result adds to a report."""

import dataclasses
import functools
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from dicesim.reports import leads
from dicesim.studies.results.answer import Answer
from dicesim.studies.results.result import result_of
from dicesim.views.pages.rendering import Picture, pictures_of
from dicesim.views.pages.report_page import MOST_ROWS, Part
from dicesim.views.tables import blocks
from dicesim.views.tables.blocks import Block
from dicesim.views.text.for_readers import without_flags
from dicesim.views.text.words import capitalised

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_DRAWN = ("overall", "seats", "lengths")
_OF_A_SWEEP = ("table", "overall", "summary", "seats", "endings")


def drawing(found: Answer, show: str) -> Callable[[], "Axes"]:
    return functools.partial(result_of(found).plot, show=show)


def for_readers(texts: Iterable[str]) -> list[str]:
    return list(filter(None, dict.fromkeys(map(without_flags, texts))))


def _plots_of(found: Answer, lead: str) -> list[Picture]:
    is_one_table = found.is_tallied and not found.varied
    more = [name for name in _DRAWN if is_one_table and name in found.table_names]
    more = [name for name in more if name != lead and len(found.table(name).frame) > 1]
    return [picture for name in (lead, *more) for picture in pictures_of(drawing(found, name))]


def _tables_of(found: Answer, lead: str) -> list[Block]:
    result, title = result_of(found), capitalised(found.caption.question)
    names = [name for name in found.table_names if name in _OF_A_SWEEP or not found.varied]
    first = result._blocks(lead, MOST_ROWS)
    if found.is_tallied:
        first = blocks.of(table := leads.table_of(found, lead), found.caption, MOST_ROWS)
        lead = table.name
    filled = (name for name in names if name != lead and not result._table(name).empty)
    titled = []
    for own in (first, *(result._blocks(name, MOST_ROWS) for name in filled)):
        heading = own[0].title or title
        titled += [
            dataclasses.replace(
                block,
                title=f"{heading}, continued" if number else heading,
                rows=[list(map(without_flags, row)) for row in block.rows],
            )
            for number, block in enumerate(own)
        ]
    return titled


def part_of(found: Answer, show: str = "table", heading: str = "") -> Part:
    """Its first sentence, its first plot and its open table are of the same figures."""
    lead = leads.lead_of(found, show)
    sentences = found.sentences if found.view.sentences else leads.sentences_of(found, lead)
    plots, tables = _plots_of(found, lead), _tables_of(found, lead)
    return Part(heading, found.caption.footnote, for_readers(sentences), plots, tables)
