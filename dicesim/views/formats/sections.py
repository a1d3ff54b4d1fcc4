"""A report of short sections, set as text for a terminal or as Markdown."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from dicesim.views.formats.screen import aligned, markdown_table, markdown_text, printable
from dicesim.views.tables.blocks import Block


@dataclass(frozen=True)
class Section:
    heading: str
    lines: Sequence[str] = ()
    block: Block | None = None
    advice: Sequence[str] = ()
    command: str = ""


def as_text(sections: Iterable[Section]) -> str:
    parts = []
    for section in sections:
        body = [printable(line) for line in section.lines]
        if section.block:
            body += ["", aligned(section.block), section.block.remark, ""]
        body += section.advice
        if section.command:
            body.append(f"  {printable(section.command)}")
        indented = textwrap.indent("\n".join(body), "  ")
        parts.append(f"{printable(section.heading)}\n{indented}".rstrip())
    return "\n\n".join(parts)


def as_markdown(title: str, sections: Iterable[Section]) -> str:
    parts = [f"## {markdown_text(title)}"]
    for section in sections:
        parts.append(f"### {markdown_text(section.heading)}")
        parts.append("\n".join(f"- {markdown_text(line)}" for line in section.lines))
        if section.block:
            parts += [markdown_table(section.block), markdown_text(section.block.remark)]
        parts += map(markdown_text, section.advice)
        if section.command:
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", section.command))])
            parts.append(f"{fence}\n{printable(section.command)}\n{fence}")
    return "\n\n".join(filter(None, parts)) + "\n"
