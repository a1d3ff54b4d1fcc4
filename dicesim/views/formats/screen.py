"""Sets blocks of cells as text for a terminal, or as Markdown."""

import html
import re
import textwrap
from collections.abc import Sequence
from typing import Any

from rich.cells import cell_len

from dicesim.views.tables.blocks import Block
from dicesim.views.text.caption import Caption

_WIDTH = 100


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
    lines = [list(map(printable, line)) for line in (block.header, *block.rows) if block.header]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]

    def padded(cell: str, width: int, is_text: bool) -> str:
        gap = " " * (width - cell_len(cell))
        return cell + gap if is_text else gap + cell

    return "\n".join("  ".join(map(padded, line, widths, block.is_text)).rstrip() for line in lines)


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
