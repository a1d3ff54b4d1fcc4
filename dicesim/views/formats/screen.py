"""Sets blocks of cells as text for a terminal, or as Markdown."""

import html
import io
import re
import textwrap
from collections.abc import Sequence
from typing import Any

from dicesim.views.tables.blocks import Block
from dicesim.views.text.caption import Caption

_WIDTH, _NEVER_WRAPPED = 100, 100_000


def text_of(caption: Caption, blocks: Sequence[Block]) -> str:
    lines = (
        f"{caption.title}: {caption.question}",
        caption.method,
        caption.changes,
        caption.caveat,
    )
    heading = [printable(line) for line in lines]
    parts = [
        heading,
        *([block.title, *bulleted(block), aligned(block), block.remark] for block in blocks),
    ]
    return "\n\n".join("\n".join(filter(None, lines)) for lines in parts)


def bulleted(block: Block) -> list[str]:
    style: dict[str, Any] = {"break_on_hyphens": False, "break_long_words": False}
    return [
        textwrap.fill(printable(s), _WIDTH, initial_indent="- ", subsequent_indent="  ", **style)
        for s in block.sentences
    ]


def aligned(block: Block) -> str:
    from rich import console, table, text  # slow to import

    grid = table.Table.grid(padding=(0, 2))
    for is_text in block.is_text:
        grid.add_column(justify="left" if is_text else "right", no_wrap=True)
    for line in (block.header, *block.rows):
        grid.add_row(*(text.Text(printable(cell)) for cell in line))
    screen = console.Console(file=io.StringIO(), width=_NEVER_WRAPPED, force_jupyter=False)
    lines = screen.render_lines(grid, pad=False) if block.header else []
    return "\n".join("".join(piece.text for piece in line).rstrip() for line in lines)


def printable(text: str) -> str:
    """Without the control characters that a terminal would obey and XML cannot hold."""
    return re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)


def markdown_text(text: str) -> str:
    """Text that is no markup, link, mention or formula."""
    escaped = re.sub(r"[\\`*\[\]|~$#!]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable(text))
    # A zero-width space keeps a name from calling a person or becoming a link.
    return re.sub(r"@|:(?=\S)|(?<=www)\.", r"\g<0>&#8203;", html.escape(escaped, quote=False))


def markdown_table(block: Block) -> str:
    rule = ["---" if is_text else "---:" for is_text in block.is_text]
    header, *rows = ([markdown_text(cell) for cell in row] for row in (block.header, *block.rows))
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
