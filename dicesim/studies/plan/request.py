"""A checked request: what to play, and how much of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from dicesim.bots.choosing import BotOption, Player, choose_bots, usual_rivals
from dicesim.engine.game.assembly import alike
from dicesim.engine.game.contract import Machine
from dicesim.engine.play.tally import MAX_GAMES
from dicesim.engine.rules.data_tables import table_of
from dicesim.engine.rules.model import Rules
from dicesim.engine.rules.resolve import Changes, resolve, table_files
from dicesim.errors import InputError
from dicesim.files.numbers import parse_count
from dicesim.games import GameOption, find_game
from dicesim.stats.stopping import most_games_for
from dicesim.studies.plan import options
from dicesim.studies.plan.options import Bots, Count, Names, RulesOption, SetOption
from dicesim.views.text.settings import changed_rules, setting

MAX_SEED = 2**64 - 1
MAX_PAIRED_ENTRANTS = 64
MAX_REPEAT = 10_000
_FEWEST_USUAL_GAMES = 24


@dataclass(frozen=True)
class Request:
    kind: str  # simulate, matchups or combat
    game: Machine
    rules: Rules
    entrants: tuple[str, ...]  # as they were typed; of combat, the attacker and the defender
    bots: tuple[Player, ...]
    games: int | None  # for each cell; None with a precision
    precision: float | None
    confidence: float
    seed: int
    seating: str
    exact: bool = False
    layers: tuple[Changes, ...] = ()  # from which the rules were made
    repeat: int | None = None  # the exchanges of a fight, in a game that counts them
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

    def described(self) -> dict[str, Any]:
        """All that decides the result, as plain data."""
        sides = dict(zip(("attacker", "defender"), self.entrants, strict=False))
        bots = [bot.name for bot in self.bots]
        table = {
            "entrants": bots if self.is_named_after_bots else list(self.entrants),
            "bots": list(bots),
            "seating": self.seating,
        }
        return {
            "kind": self.kind,
            "game": self.game.name,
            "version": self.game.version,
            **({**sides, "exact": self.exact} if self.kind == "combat" else table),
            **({"repeat": self.repeat} if self.repeat else {}),
            "games": self.games,
            "precision": self.precision,
            "confidence": self.confidence,
            "seed": self.seed,
            "rules": self.rules.model_dump(mode="json"),
        }


def rules_of(
    game: Machine,
    rules: RulesOption | None,
    settings: SetOption | None,
    below: Sequence[Changes] = (),
) -> Rules:
    layers = [*below, *options.changes_from(rules, settings)]
    return resolve(
        game.rules, layers, f"See: dicesim rules {game.given_as}" if game.given_as else ""
    )


def make_request(
    kind: str,
    game: GameOption | Machine,
    *,
    entrants: Names | None = None,
    players: Count | None = None,
    bots: Bots | None = None,
    games: Count | None = None,
    precision: float | str | None = None,
    confidence: float | str = 0.95,
    seed: Count = 0,
    rules: RulesOption | None = None,
    set: SetOption | None = None,
    layers: Sequence[Changes] = (),  # below `rules` and `set`
    seating: str = "rotate",
    exact: bool = False,
    repeat: Count | None = None,
) -> Request:
    game = find_game(game)
    layers = (*layers, *options.changes_from(rules, set))
    resolved = rules_of(game, None, None, layers)
    names = options.names_from(entrants, "entrants")
    chosen: list[Player] = []
    unseated = 0
    if kind == "combat":
        if game.combat is None:
            raise InputError(f"combat does not apply to {game.name}: it has no fights.")
        if len(names or ()) != 2:
            raise InputError("combat needs two entrants: the attacker and the defender.")
        if bots is not None or players is not None:
            raise InputError("combat takes neither bots nor players.")
        usual_games = game.combat.default_games
        exact = exact or (not game.combat.has_chance and games is None and precision is None)
    elif exact:
        raise InputError(f"only combat has exact odds, not {kind}.")
    elif game.play is None:
        raise InputError(f"{game.name} is only a fight so far: it has no setup. Try combat.")
    else:
        listed = options.bots_from(bots)
        if game.all_alike:
            names, listed = _alike(game, options.bots_from(entrants), listed, players, kind)
        usual = 0 if names else len(game.default_entrants(resolved))
        names = _table_of(game, resolved, names, players, kind)
        unseated = max(0, usual - len(names))
        chosen = choose_bots(game, listed, len(names))
        cost = max((bot.cost for bot in chosen), default=1)
        usual_games = max(game.default_games // cost, min(game.default_games, _FEWEST_USUAL_GAMES))
    if kind == "combat" and game.combat and game.combat.repeats:
        repeat = parse_count(1 if repeat is None else repeat, "repeat", 1, MAX_REPEAT)
    elif repeat is not None:
        raise InputError(f"{kind} of {game.name} has no exchanges to repeat.")
    level = options.fraction_from(confidence, "confidence", 0.5, 0.999999)
    count, aim = _effort(games, precision, level, usual_games)
    return Request(
        kind=kind,
        game=game,
        rules=resolved,
        entrants=tuple(names or ()),
        bots=tuple(chosen),
        games=None if exact else count,
        precision=None if exact else aim,
        confidence=level,
        seed=parse_count(seed, "seed", 0, MAX_SEED),
        seating=options.one_of("seating", seating, ("rotate", "fixed")),
        exact=bool(exact),
        layers=tuple(layers),
        repeat=repeat,
        unseated=unseated,
    )


def _alike(
    game: Machine,
    entrants: list[BotOption] | None,
    bots: list[BotOption] | None,
    players: Count | None,
    kind: str,
) -> tuple[list[str] | None, list[BotOption] | None]:
    """The entrants and the bots of a game in which all start alike."""
    if entrants and (bots or not game.decisions):
        advice = (
            "--bots, or their number in --players"
            if game.decisions
            else "their number in --players"
        )
        raise InputError(f"all start alike in {game.name}, so it takes no entrants. Give {advice}.")
    bots = bots or entrants
    if kind == "matchups" and game.decisions:
        bots = bots or list(usual_rivals(game))
        if len(bots) < 2:
            raise InputError(
                f"in {game.name}, matchups is between bots: list two or more in --bots."
            )
    if players is not None and kind != "matchups":
        return alike(parse_count(players, "players", game.seats[0], game.seats[-1])), bots
    return alike(len(bots)) if bots and len(bots) > 1 else None, bots


def can_pair(game: Machine) -> bool:
    return game.is_seated and 2 in game.seats and bool(game.decisions or not game.all_alike)


def _table_of(
    game: Machine, rules: Rules, names: list[str] | None, players: Count | None, kind: str
) -> list[str]:
    fewest, most = game.seats[0], game.seats[-1]
    if kind == "matchups":
        if not can_pair(game):
            raise InputError(
                f"matchups does not apply to {game.name}, which has no games between two seats. "
                "Try simulate or combat."
            )
        if players is not None:
            raise InputError("matchups always has two players. For more, use simulate.")
        fewest, most = 2, MAX_PAIRED_ENTRANTS
    if players is not None:
        count = parse_count(players, "players", fewest, most)
        if not game.is_seated or names is None or len(names) not in (1, count):
            copies = f", or name one to fill all {count} seats" if game.is_seated else ""
            raise InputError(
                f"the entrants of {game.name} differ: list them in --entrants{copies}."
            )
        names = names * (count // len(names))
    if names is None:
        names = list(game.default_entrants(rules))
        if kind == "matchups" and len(names) > most:
            raise InputError(
                f"{game.name} has {len(names):,} entrants, but matchups pairs at most {most}. "
                "List some of them in --entrants."
            )
        names = names[:most]
    if not fewest <= len(names) <= most:
        span = f"{fewest}" if fewest == most else f"{fewest} to {most:,}"
        raise InputError(f"{kind} of {game.name} takes {span} entrants, not {len(names):,}.")
    return names


def _effort(
    games: Count | None, precision: float | str | None, confidence: float, usual: int
) -> tuple[int | None, float | None]:
    if precision is None:
        return parse_count(usual if games is None else games, "games", 1, MAX_GAMES), None
    if games is not None:
        raise InputError("give either games or precision, not both.")
    aim = options.fraction_from(precision, "precision", 1e-6, 0.5)
    if most_games_for(aim, confidence) > MAX_GAMES:
        raise InputError(f"a precision of {aim:g} could take more than {MAX_GAMES:,} games.")
    return None, aim
