"""The plots and the tables that one result adds to a report."""

import dataclasses
import functools

from dicesim.batch.store.stored import shown
from dicesim.studies.results.findings import Found
from dicesim.studies.results.game_tables import table_names
from dicesim.studies.results.result import Result
from dicesim.studies.results.rows import Level, described
from dicesim.studies.results.tallied import Tallied
from dicesim.views.pages.rendering import Picture, picture_of
from dicesim.views.pages.report_page import MOST_ROWS, Part
from dicesim.views.tables import blocks, study_blocks
from dicesim.views.tables.blocks import Block
from dicesim.views.text.words import capitalised, in_words

_DRAWN = ("overall", "seats", "lengths")
_OF_A_SWEEP = ("table", "overall", "summary", "seats", "endings")


def picture(result: Result, show: str = "table") -> Picture:
    return picture_of(functools.partial(result.plot, show=show))


def plots_of(found: Tallied, result: Result) -> list[Picture]:
    is_one_table = found.kind != "combat" and "vary" not in found.request
    more = (name for name in _DRAWN if is_one_table and name in table_names(found.kind))
    return [
        picture(result, n) for n in ("table", *more) if len(result._table(n)) > 1 or n == "table"
    ]


def tables_of(found: Tallied, result: Result) -> list[Block]:
    names = [n for n in table_names(found.kind) if n in _OF_A_SWEEP or "vary" not in found.request]
    every = [
        block
        for name in names
        if not result._table(name).empty
        for block in blocks.of(name, result._table(name), result._caption, MOST_ROWS)
    ]
    first = dataclasses.replace(every[0], title=capitalised(result._caption.question))
    return [
        first,
        *(dataclasses.replace(b, title=b.title or "Summary, continued") for b in every[1:]),
    ]


def part_of(found: Tallied | Found, *, headed: bool = False) -> Part:
    result = shown(found)
    caption = result._caption
    heading = capitalised(caption.question) * headed
    if isinstance(found, Tallied):
        plots, tables = plots_of(found, result), tables_of(found, result)
        return Part(heading, caption.footnote, _extremes(found), plots, tables)
    others = (name for name, rows in found.tables.items() if rows and name != "table")
    tables = [
        study_blocks.blocks_of(found.study, name, result._table, caption, MOST_ROWS)[0]
        for name in ("table", *others)
    ]
    return Part(heading, caption.footnote, found.findings, [picture(result)], tables)


def _extremes(found: Tallied) -> list[str]:
    """Of a sweep. A point that is picked for being the most even looks more even than it is."""
    if found.kind == "combat" or len(found.points) < 2:
        return []
    level = Level(found.request["confidence"])
    summaries = ((point, found.rows("summary", point, level)[0].figures) for point in found.points)
    spreads = sorted(
        (
            (figures["spread"].estimate, described(p.keys.items()))
            for p, figures in summaries
            if "spread" in figures
        ),
    )
    return [
        f"In these games it is {word} even at {name}: the entrant farthest from fair is "
        f"{in_words(spread, 'points')} off."
        for word, (spread, name) in zip(("most", "least"), spreads[:1] + spreads[-1:], strict=False)
        if spreads[0][0].high < spreads[-1][0].low
    ]
