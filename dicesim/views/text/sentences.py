"""Puts a finding into words, by its study's template."""

import string
from collections.abc import Mapping
from typing import Any

from dicesim.stats.intervals import Estimate
from dicesim.views.text.words import counted, in_words, listed


class _Wording(string.Formatter):
    """Beside Python's own formats, a template may have:

    {size:points}, {size:+points}, {size:%} or {size:turns}, for an estimate in that unit.
    {names:listed}, for "a, b and c"; {names:listed.TEMPLATE}, to word each item; and
    {groups:groups}, for several such lists. {rows:items.TEMPLATE} puts semicolons between items.
    {number:count.edit} or {number:count.die.dice}, for "1 edit" and "2 edits".
    """

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, Estimate):
            return in_words(value, format_spec.removeprefix("+"), signed=format_spec[:1] == "+")
        if format_spec == "points":
            return f"{100 * value:z.1f} points"
        way, _, more = format_spec.partition(".")
        if way == "listed":
            return listed(more.format(*item) if more else item for item in value)
        if way == "items":
            return "; ".join(more.format(*item) for item in value)
        if way == "groups":
            return "; ".join(map(listed, value))
        if way == "count":
            return counted(value, *more.split("."))
        return format(value, format_spec)


def sentence_of(template: str, fields: Mapping[str, Any]) -> str:
    return _Wording().vformat(template, (), fields)
