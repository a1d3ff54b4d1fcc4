"""Fills in what a designer's `Game` leaves out, to make the machine that the engine runs."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

from dicesim.engine.backend.compiling.reach import is_designers, reached_from, used_by
from dicesim.engine.fights.from_function import combat_from
from dicesim.engine.game.contract import MAX_FEATURES, Machine
from dicesim.engine.game.definition import Bot, Game, Span, seats_of
from dicesim.engine.game.fight_definition import Combat
from dicesim.engine.game.lineup import Lineup
from dicesim.engine.game.move_kinds import SEAT, MoveKind, given_named_moves
from dicesim.engine.game.moves import MAX_SEATS
from dicesim.engine.game.names import look_up
from dicesim.engine.game.secrets import redeal_for
from dicesim.engine.kernel.streams import next_turn
from dicesim.engine.replay import default_narrator
from dicesim.engine.replay.narration import tell
from dicesim.engine.rules.data_tables import table_of
from dicesim.engine.rules.model import Rules
from dicesim.engine.rules.packing import layout_of, packed_from
from dicesim.errors import InputError

MAX_LENGTH = 1_000_000
MAX_SCORES = 100_000


def assemble(game: Game, given_as: str = "") -> Machine:
    rules, combat = game.rules, game.fight
    if combat is not None and not isinstance(combat, Combat):
        rules, combat = combat_from(combat, rules)
    if game.line_up is None:
        layout_of(rules)
    seats = seats_of(game)
    reached = reached_from(game.setup, game.apply)
    has_turns, entrants = next_turn in reached, _entrants_of(game, seats)
    narrator = functools.partial(
        default_narrator.Story, game.move_names, has_turns, tell in reached
    )
    filled_in: dict[str, Any] = {
        "title": game.title or game.name.replace("-", " ").replace("_", " ").title(),
        "rules": rules,
        "seats": seats,
        "bots": tuple(map(as_bot, game.bots)),
        "playouts": getattr(game.playouts, "name", None) or name_of(game.playouts),
        "length_unit": game.length_unit or (("turn", "turns") if has_turns else ("move", "moves")),
        "line_up": game.line_up or functools.partial(_line_up, game, entrants),
        "readings": game.readings or {},
        "narrator": game.narrator or narrator,
        **{name: tuple(getattr(game, name)) for name in ("endings", "counters", "row_counters")},
        **{name: bool(getattr(game, name)) for name in ("checked", "zeroed")},
    }
    return Machine(
        **vars(game) | filled_in | _made_parts(game, rules),
        given_as=given_as,
        combat=combat,
        default_entrants=entrants,
        packs_itself=game.line_up is not None,
        is_seated=game.to_move is not None or (game.line_up is None and seats[-1] <= MAX_SEATS),
    )


def _made_parts(game: Game, rules: type[Rules]) -> dict[str, Any]:
    state: Any = game.state
    if game.apply is None:
        return {}
    made = {"redeal": redeal_for(state, tuple(rules.model_fields), game.redeal)}
    if made["redeal"] is not game.redeal and not game.secrets:
        raise InputError("the state has secret piles, so leave secrets=False out.")
    own = filter(is_designers, reached_from(game.legal, game.apply))
    kinds = [value for each in own for value in used_by(each) if isinstance(value, MoveKind)]
    for kind in kinds:
        for argument, shown_as in kind.shown_as.items():
            if isinstance(shown_as, str) and shown_as != SEAT:
                _listed(game, f"{argument}, of the move {kind.title},", shown_as)
    if kinds:
        made["apply"] = given_named_moves(game.apply, "state, rules, move, chance")
        if game.feature_of:
            made["feature_of"] = given_named_moves(game.feature_of, "state, rules, move")
    return made


def check_lineup(game: Machine, lineup: Any, entrants: int) -> None:
    """What the loop takes on trust."""
    if not isinstance(lineup, Lineup) or not hasattr(lineup.packed, "dtype"):
        raise InputError("line_up must return a Lineup, whose record is made with new or pack.")
    if {len(lineup.entrants), len(lineup.numbers) or entrants} != {entrants} or not lineup.lengths:
        raise InputError("line_up must give each entrant its name, and the game its lengths.")
    has_room = MAX_FEATURES if game.feature_of else 0
    if len(lineup.features) > has_room:
        raise InputError(f"a game may have {MAX_FEATURES} features, if it has a feature_of.")
    if not set(lineup.features).isdisjoint(game.counters):
        raise InputError("a feature and a counter cannot have the same name.")


def alike(seats: int) -> list[str]:
    """The entrants of a game in which all start alike. No bot's name decides their dice."""
    return [f"player {number}" for number in range(1, seats + 1)]


def as_bot(given: Bot | Callable[..., int]) -> Bot:
    return given if isinstance(given, Bot) else Bot(name_of(given), given)


def name_of(function: Any) -> str:
    return str(getattr(function, "__name__", function)).strip("<>")


def _entrants_of(game: Game, seats: range) -> Callable[[Any], Sequence[str]]:
    given = game.entrants
    if given is None:
        return lambda rules: alike(2 if 2 in seats else seats[0])
    return given if callable(given) else _listed(game, "entrants", given)


def _listed(game: Game, what: str, given: Sequence[str] | str) -> Callable[[Any], Sequence[str]]:
    if not isinstance(given, str):
        return lambda rules: given
    if given not in game.rules.model_fields or not table_of(game.rules.model_fields[given]):
        raise InputError(f"{what} must be a list of names, or the name of a table in the rules.")
    return lambda rules: list(getattr(rules, given))


def _line_up(
    game: Game, entrants: Callable[[Any], Sequence[str]], rules: Rules, names: Sequence[str]
) -> Lineup:
    numbers = [0] * len(names)
    if game.entrants is not None:
        known = list(entrants(rules))
        numbers = look_up("entrant", names, {name: k for k, name in enumerate(known)})
        names = [known[number] for number in numbers]
    lengths = range(min(game.max_moves, MAX_LENGTH) + 1) if game.lengths is None else game.lengths
    features = tuple(_listed(game, "features", game.features)(rules))
    return Lineup(
        features=features,
        entrants=tuple(names),
        packed=packed_from(rules),
        lengths=_span("lengths", lengths, rules, MAX_LENGTH + 1),
        scores=_span("scores", game.scores, rules, MAX_SCORES),
        numbers=tuple(numbers),
    )


def _span(name: str, given: Span, rules: Rules, most: int) -> range:
    span = given(rules) if callable(given) else given
    if not isinstance(span, range) or span.step != 1:
        raise InputError(f"the game's {name} must be a range, such as range(0, 101).")
    if name == "lengths" and (not span or span.start < 0):
        raise InputError("the game's lengths must be a range of numbers from 0 up.")
    if (span.stop if name == "lengths" else len(span)) > most:
        raise InputError(f"the game's {name} reach past the limit of {most:,} values.")
    return span
