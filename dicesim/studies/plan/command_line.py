"""Spells out the command, or the call, that does a thing again, such as replay one game."""

import os
import shlex
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from dicesim.engine.game.definition import Bot
from dicesim.engine.rules.resolve import Changes, beside, leaves_of, names_a_file
from dicesim.studies.plan.request import Request
from dicesim.verbs.declaring import options_of
from dicesim.views.text.settings import setting


def replay_command(request: Request, places: Sequence[int], seed: int, index: int) -> str:
    """Of the table at which the entrants at these places play."""
    game = request.game
    given: dict[str, Any] = {"index": index}
    entrants, usual = [request.entrants[k] for k in places], game.default_entrants(request.rules)
    if game.all_alike and len(entrants) != len(usual):
        given["players"] = len(entrants)
    elif not game.all_alike and entrants != list(usual):
        given["entrants"] = listed_names(entrants)
    bots = [request.bots[k].given_as for k in places if request.bots]
    if bots:
        given["bots"] = listed_names(bots[:1] if len(set(bots)) == 1 else bots)
    if seed:
        given["seed"] = seed
    if request.seating == "fixed":
        given["seating"] = "fixed"
    return command_for("replay", game.given_as, given, request.layers)


def command_for(
    verb: str,
    game: str | None,
    given: Mapping[str, Any],
    layers: Sequence[Changes],
    *arguments: str,
    **last: str | list[str],
) -> str:
    """It needs no rules file. A game that has neither a name nor a file gets a call in Python."""
    changes = [setting(*change) for change in changed_values(layers)]
    if not game:
        keywords = {**given, **({"set": changes} if changes else {}), **last}
        words = ["GAME", *map(repr, arguments), *(f"{k}={v!r}" for k, v in keywords.items())]
        return f"dicesim.{verb}({', '.join(words)})"
    lists = {"set": changes} | {k: [v] if isinstance(v, str) else v for k, v in last.items()}
    pairs = [*given.items(), *((key, value) for key, own in lists.items() for value in own)]
    flags = (word for key, value in pairs for word in (f"--{key}", str(value)))
    return shlex.join(["dicesim", verb, game, *arguments, *flags])


def options_given(options: Any, apart: Collection[str]) -> dict[str, Any]:
    """Those that are not at their defaults, as they would be typed."""

    def typed(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return listed_names(list(map(typed, value)))
        return getattr(value, "__name__", value.name if isinstance(value, Bot) else value)

    given = {
        each.name: (vars(options)[each.name], each.default) for each in options_of(type(options))
    }
    return {
        name: typed(value)
        for name, (value, default) in given.items()
        if name not in apart and str(value) != str(default)
    }


def listed_names(names: Sequence[object]) -> str:
    return ",".join(f'"{name}"' if "," in name else name for name in map(str, names))


def changed_values(layers: Sequence[Changes]) -> Iterator[tuple[str, Any]]:
    """By dotted key, in the order given. A file is named as from the working folder."""
    for layer in layers:
        for path, value in leaves_of(layer.values):
            file = beside(layer.file, value) if layer.file and isinstance(value, str) else ""
            plain = value.tolist() if hasattr(value, "tolist") else value
            plain = os.fspath(plain) if isinstance(plain, os.PathLike) else plain
            yield ".".join(path), file if names_a_file(file) else plain
