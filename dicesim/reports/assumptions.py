"""The rules in force that a reader might not expect: the changed ones, and the open points."""

from collections.abc import Iterator
from typing import Any

from pydantic.fields import FieldInfo

from dicesim.engine.game.contract import Machine
from dicesim.engine.rules.model import Rules, help_of, is_assumed, is_model
from dicesim.files.toml import dotted
from dicesim.studies.results.answer import Answer
from dicesim.views.pages.report_page import MOST_ROWS
from dicesim.views.tables.blocks import Block
from dicesim.views.text.settings import as_typed
from dicesim.views.text.words import capitalised


def assumptions_of(found: Answer, game: Machine | None) -> list[Block]:
    """Without the game, only the values are known."""
    values = dict(dotted(found.request["rules"]))
    fields = dict(_fields(game.rules, "")) if game else {}
    helps = {key: field.description or "" for key, field in fields.items()}
    changes = (change.partition("=") for change in found.about.changes)
    changed = [
        [key, value, help_of(fields[key]) if key in fields else ""] for key, _, value in changes
    ]
    are_open = [key for key, field in fields.items() if is_assumed(field)]
    are_open += list(game.readings if game else ())

    def rows(keys: list[str]) -> list[list[str]]:
        return [
            [
                key,
                "varied" if key in found.varied else as_typed(values[key]),
                capitalised(helps.get(key, "")),
            ]
            for key in keys
            if key in values
        ]

    parts = {
        "Rules that differ from the defaults": changed,
        "Where the rule book is silent, this was assumed": rows(are_open),
        "Every rule": rows(list(values)[:MOST_ROWS]),
    }
    header = ["rule", "value", "meaning"]
    return [Block(title, header, own, [True] * 3) for title, own in parts.items() if own]


def _fields(model: type[Rules], prefix: str) -> Iterator[tuple[str, FieldInfo]]:
    for name, field in model.model_fields.items():
        model_or_type: Any = field.annotation
        if is_model(model_or_type):
            yield from _fields(model_or_type, f"{prefix}{name}.")
        else:
            yield prefix + name, field
