"""The plots and the tables that one result adds to a report."""

import dataclasses
import functools

from dicesim.studies.figures.rows import Level, described
from dicesim.studies.results.answer import Answer
from dicesim.studies.results.result import Result, result_of
from dicesim.views.pages.rendering import Picture, picture_of
from dicesim.views.pages.report_page import MOST_ROWS, Part
from dicesim.views.tables.blocks import Block
from dicesim.views.text.words import capitalised, in_words

_DRAWN = ("overall", "seats", "lengths")
_OF_A_SWEEP = ("table", "overall", "summary", "seats", "endings")


def picture(result: Result, show: str = "table") -> Picture:
    return picture_of(functools.partial(result.plot, show=show))


def plots_of(found: Answer, result: Result) -> list[Picture]:
    is_one_table = found.is_tallied and not found.varied
    more = [name for name in _DRAWN if is_one_table and name in found.table_names]
    return [picture(result), *(picture(result, n) for n in more if len(result._table(n)) > 1)]


def tables_of(found: Answer, result: Result) -> list[Block]:
    names = [name for name in found.table_names if name in _OF_A_SWEEP or not found.varied]
    filled = [name for name in names if name == "table" or not result._table(name).empty]
    first, *rest = (block for name in filled for block in result._blocks(name, MOST_ROWS))
    if found.findings:
        return [first, *rest]
    return [
        dataclasses.replace(first, title=capitalised(found.caption.question)),
        *(dataclasses.replace(block, title=block.title or "Summary, continued") for block in rest),
    ]


def part_of(found: Answer, *, headed: bool = False) -> Part:
    result, caption = result_of(found), found.caption
    heading = capitalised(caption.question) if headed else ""
    sentences = found.sentences or _extremes(found)
    return Part(
        heading, caption.footnote, sentences, plots_of(found, result), tables_of(found, result)
    )


def _extremes(found: Answer) -> list[str]:
    """Of a sweep. A point that is picked for being the most even looks more even than it is."""
    if found.kind.is_a_fight or len(found.points) < 2:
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
