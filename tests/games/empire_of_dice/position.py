"""A position of Empire of Dice that a test sets up and plays in plain Python, in its own words."""

import functools
import tempfile
from pathlib import Path

from dicesim.engine.game.moves import Moves
from dicesim.engine.game.outcome import outcome_dtype, reset
from dicesim.engine.kernel.python_proxies import plain
from dicesim.engine.kernel.records import allocate, new
from dicesim.engine.rules.resolve import Changes
from dicesim.games import find_game
from dicesim.games.empire_of_dice import actions as do
from dicesim.games.empire_of_dice import economy, marching, moves, play, rounds, supply
from dicesim.games.empire_of_dice import state as ed
from dicesim.games.empire_of_dice.bots import choice, outlook, tastes
from dicesim.games.empire_of_dice.rules import RESOURCES
from dicesim.studies.plan.request import rules_of
from dicesim.studies.verify.positions import stream

GAME = find_game("empire-of-dice")
OPEN = "PVVVVP VVVVVV VVVVVV PVVVVP"
ACTIONS = {getattr(do, name): name.lower() for name in dir(do) if name.isupper()}
# Dice that always or never hit, so that no test depends on a roll
SURE = {"units.infantry.attack": 6, "units.armor.attack": 6, "units.bombard.attack": 6}
HARMLESS = {"units.infantry.defence": 0, "units.armor.defence": 0, "units.auxiliary.defence": 0}


@functools.cache
def _set_up(rows, seats, changes):
    """No kernel changes the rules, so positions share them."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "map.txt").write_text("\n".join(rows.split()))
        own = {"map": f"{folder}/map.txt", "capital_distance": 1} if rows else {}
        model = rules_of(GAME, [Changes(own | dict(changes))])
        lineup = GAME.line_up(model, seats)
    return model, lineup.details.shape, plain(lineup.packed, frozen=True)


class Position:
    """In round 1, at the first seat's moves. Each seat has an empty Capital and nothing else."""

    def __init__(self, rows=OPEN, capitals="A1 F4", *, seed=0, **changes):
        self.model, self.shape, self.rules = _set_up(
            rows, tuple(capitals.split()), tuple(changes.items())
        )
        self.kinds, self.state = [name.lower() for name in self.model.units], plain(new(ed.State))
        self.chance, self.seats = stream(seed), range(len(capitals.split()))
        self.tiles = {self.shape.name_of(k): k for k in range(len(self.rules.places))}
        play.setup(self.state, self.rules, self.seats, self.chance)
        if "?" in capitals:  # They are yet to be founded.
            return
        for seat, tile in enumerate(capitals.split()):
            self.state.players[seat].capital = self.tiles[tile]
            self.flag(seat, tile)
        rounds.begin_round(self.state, self.chance)
        self.state.phase, self.state.turns_taken = ed.MARCHING, 1

    def __getitem__(self, name):
        return self.state.tiles[self.tiles[name]]

    def flag(self, seat, names):
        for name in names.split():
            marching.plant(self.state, self.rules, seat, self.tiles[name])
            marching.reveal(self.state, self.rules, seat, self.tiles[name])
        supply.resupply(self.state, self.rules)
        return self

    def put(self, seat, kind, name, strength=None, *, flag=True):
        self.flag(seat, name if flag else "")
        economy.raise_unit(self.state, self.rules, seat, self.kinds.index(kind), self.tiles[name])
        unit = marching.unit_at(self.state, self.tiles[name], kind == "worker")
        unit.strength, unit.is_done = strength or unit.strength, False
        return self

    def road(self, name):
        self[name].has_road = True
        ed.include(self.state.easy, self.rules, self.tiles[name])
        return self.flag(0, "")

    def give(self, seat=0, **goods):
        for good, name in enumerate(RESOURCES):
            self.state.players[seat].goods[good] = goods.get(name, 0)
        return self

    def rich(self):
        return self.give(**dict.fromkeys(RESOURCES, 12))

    def goods(self, seat=0):
        held = zip(RESOURCES, self.state.players[seat].goods, strict=True)
        return {name: amount for name, amount in held if amount}

    def unit(self, name):
        unit = self[name].fighter
        return (unit.owner, self.kinds[unit.kind], unit.strength) if unit.strength else None

    def flags(self, seat=0):
        return {name for name in self.tiles if self[name].flag == seat}

    def among(self, tiles):
        return {name for name, k in self.tiles.items() if ed.holds(tiles, self.rules, k)}

    def turn(self, seat=0):
        """Begin a seat's turn."""
        self.state.turns_taken = list(self.state.order).index(seat)
        rounds.next_player(self.state, self.rules, self.chance)
        return self

    def end_round(self):
        self.state.turns_taken = len(self.seats)
        rounds.next_player(self.state, self.rules, self.chance)
        return self

    def offered(self):
        offers = plain(new(Moves))
        moves.legal(self.state, self.rules, offers)
        return offers

    def choices(self, start=""):
        words = {self._words(move): move for move in self.offered()}
        return {text: move for text, move in words.items() if text.startswith(start)}

    def can(self, action):
        """What the action may be done to."""
        return {text.removeprefix(action).strip() for text in self.choices(action)}

    def do(self, *words):
        for word in words:
            play.apply(self.state, self.rules, self.choices()[word], self.chance)
        return self

    def bot(self, name="greedy"):
        own = (
            plain(tastes.tastes_of(name, self.model, **tastes.NUMBERS)),
            plain(new(outlook.Outlook)),
        )
        return self._words(choice.choose(self.state, self.rules, self.offered(), stream(1), *own))

    def outcome(self):
        """How it ended, and each seat's standing."""
        outcome = plain(allocate(outcome_dtype(6, len(ed.COUNTERS))))
        reset(outcome, len(self.seats), 0)
        assert self.state.phase == ed.OVER
        rounds.result(self.state, self.rules, outcome)
        return ed.ENDINGS[outcome.ending], [outcome.standing[seat] for seat in self.seats]

    def _words(self, move):
        action, subject, detail = do.parts_of(move)
        tile = self.shape.name_of(subject)
        if action == do.CHOOSE:
            return tile if self.state.phase == ed.FOUNDING else str(subject)
        rest = {
            do.PICK: lambda: f"worker {tile}" if detail else tile,
            do.ATTACK: lambda: f"{tile} from {self.shape.name_of(detail)}",
            do.BUY: lambda: f"{self.kinds[detail]} {tile}",
            do.SWAP: lambda: f"{RESOURCES[detail]} for {RESOURCES[subject]}",
            do.OFFER: lambda: str(subject),
            **dict.fromkeys((do.GIVE, do.ASK), lambda: RESOURCES[subject]),
            **dict.fromkeys(range(do.GO, do.REPAIR + 1), lambda: tile),
        }
        return f"{ACTIONS[action]} {rest.get(action, str)()}".strip()
