"""What is to be played: as it was given, and once it is checked."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from dicesim.bots.players import Player
from dicesim.engine.game.contract import Machine
from dicesim.engine.play.tally import MAX_GAMES
from dicesim.engine.rules.data_tables import table_of
from dicesim.engine.rules.model import Rules
from dicesim.engine.rules.resolve import Changes, resolve, table_files
from dicesim.errors import InputError
from dicesim.files.numbers import parse_count
from dicesim.games import find_game
from dicesim.stats.stopping import most_games_for
from dicesim.studies.plan.option_values import changes_from, fraction_from
from dicesim.verbs import shared
from dicesim.verbs.declaring import option_model
from dicesim.views.text.settings import changed_rules, setting

if TYPE_CHECKING:
    from dicesim.studies.kinds.kind import Kind

MAX_SEED = 2**64 - 1


class Teaching(NamedTuple):
    """In a study of several sets of rules, a bot that learns is trained under one of them."""

    layers: tuple[Changes, ...]  # of those rules
    adapts: bool  # whether it then gets the same short further training under each


@option_model
class Setup(shared.AnyTable, shared.Fighting, shared.Effort):
    """All the options that decide which games are played."""

    game: Machine
    layers: tuple[Changes, ...] = ()  # of changes to the rules. Later ones win.
    teaching: Teaching | None = None

    @classmethod
    def of(cls, options: shared.OfAGame) -> "Setup":
        """Those that a verb does not take keep their defaults."""
        names = {field.name for field in dataclasses.fields(cls)} - {"game"}
        given = {name: value for name, value in vars(options).items() if name in names}
        game = find_game(options.game)
        return cls(game=game, layers=tuple(changes_from(options.rules, options.set)), **given)

    def changed(self, rules: Mapping[str, Any], file: str | None = None) -> "Setup":
        return dataclasses.replace(self, layers=(*self.layers, Changes(rules, file)))

    def taught_here(self, *, adapts: bool) -> "Setup":
        return dataclasses.replace(self, teaching=Teaching(self.layers, adapts))

    def resolved_rules(self) -> Rules:
        return rules_of(self.game, self.layers)

    def effort(self, usual: int) -> tuple[int | None, float | None]:
        """The games for each cell, or else the precision."""
        if self.precision is None:
            games = usual if self.games is None else self.games
            return parse_count(games, "games", 1, MAX_GAMES), None
        if self.games is not None:
            raise InputError("give either games or precision, not both.")
        aim = fraction_from(self.precision, "precision", 1e-6, 0.5)
        if most_games_for(aim, self.level) > MAX_GAMES:
            raise InputError(f"a precision of {aim:g} could take more than {MAX_GAMES:,} games.")
        return None, aim

    @property
    def level(self) -> float:
        return fraction_from(self.confidence, "confidence", 0.5, 0.999999)

    @property
    def names_its_games(self) -> bool:
        return self.games is not None or self.precision is not None


def rules_of(game: Machine, layers: Sequence[Changes] = ()) -> Rules:
    see = f"See: dicesim rules {game.given_as}" if game.given_as else ""
    return resolve(game.rules, layers, see)


@dataclass(frozen=True, kw_only=True)
class Request:
    kind: "Kind"
    game: Machine
    rules: Rules
    layers: tuple[Changes, ...]  # from which the rules were made
    entrants: tuple[str, ...]  # as they were typed; of a fight, the attacker and the defender
    bots: tuple[Player, ...] = ()
    teaching: Teaching | None = None
    games: int | None  # for each cell; None with a precision, and for exact odds
    precision: float | None
    confidence: float
    seed: int
    seating: str
    exact: bool = False
    repeat: int | None = None  # the exchanges of a fight, in a game that counts them
    players: int = 2  # of matchups: an entrant, and the copies of its opponent
    unseated: int = 0  # of the usual entrants, those for whom the table has no seat

    @property
    def placeholders(self) -> list[str]:
        """The tables of made-up figures for which no file has been given."""
        own = table_files(self.game.rules, self.layers)
        tables = {name: table_of(field) for name, field in self.game.rules.model_fields.items()}
        return [name for name, t in tables.items() if t and t.placeholder and name not in own]

    def changed_rules(self) -> list[str]:
        """As KEY=VALUE. Of a table from another file: that file, and what differs from it."""
        files = table_files(self.game.rules, self.layers)
        usual = resolve(self.game.rules, [Changes(files)]).model_dump(mode="json")
        changes = changed_rules(self.rules.model_dump(mode="json"), usual)
        return [*(setting(*pair) for pair in files.items()), *changes]

    @property
    def is_named_after_bots(self) -> bool:
        return self.game.all_alike and bool(self.bots)

    @property
    def bots_as_typed(self) -> str:
        names = [bot.name for bot in self.bots]
        return ",".join(names[:1] if len(set(names)) == 1 else names)

    @property
    def training(self) -> dict[str, str]:
        """Of learned bots, in a study of several sets of rules: whether they adapt to each."""
        panels = [bot for bot in self.bots if bot.has_a_panel]
        if not self.teaching or not panels:
            return {}
        adapts = self.teaching.adapts and all(bot.training for bot in panels)
        return {"training": "further" if adapts else "once"}

    def described(self) -> dict[str, Any]:
        """All that decides the result, as plain data."""
        return {
            "kind": self.kind.name,
            "game": self.game.name,
            "version": self.game.version,
            **self.kind.described(self),
            **self.training,
            "games": self.games,
            "precision": self.precision,
            "confidence": self.confidence,
            "seed": self.seed,
            "rules": self.rules.model_dump(mode="json"),
        }
