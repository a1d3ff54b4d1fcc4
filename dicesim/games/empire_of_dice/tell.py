"""The story of a game, with the map after every round."""

from collections.abc import Iterable, Sequence
from typing import Any

from dicesim.games.empire_of_dice import actions as do
from dicesim.games.empire_of_dice import chart, replay_map
from dicesim.games.empire_of_dice import state as ed
from dicesim.games.empire_of_dice.lineup import Details
from dicesim.games.empire_of_dice.rules import RESOURCES
from dicesim.games.empire_of_dice.state import NONE, Packed, State, Tile, Unit
from dicesim.kit import WON, Outcome
from dicesim.kit.custom import Frame, Lineup, Narrator, Rows, Scene, event

_ACTIONS = {
    do.CHOOSE: "choose",
    do.RAISE: "raise the bid",
    do.PICK: "pick a unit",
    do.FIRE: "fire",
    do.SHELL: "shell",
    do.ROAD: "build a road",
    do.MEND: "mend",
    do.REPAIR: "repair",
    do.ATTACK: "attack",
    do.LEVEL: "raise the Worker",
    do.BANK: "go to the bank",
    do.OFFER: "make an offer",
    do.GIVE: "offer a resource",
    do.ASK: "ask for a resource",
    do.TRUCE: "offer a truce",
    do.AGREE: "agree",
}
_PASSES = {
    ed.BIDDING: "seal the bid",
    ed.MARCHING: "move no more",
    ed.ORDERING: "stay put",
    ed.BUILDING: "end the turn",
}


class Annals(Narrator):
    def __init__(self, lineup: Lineup, names: Sequence[str]) -> None:
        super().__init__(lineup, names)
        self.details: Details = lineup.details
        self.place, self.kinds = self.details.shape.name_of, list(self.details.rules.units)
        self.positions: dict[int, dict[str, Rows]] = {}
        self.dice: list[int] = []
        self.shown: dict[int, str] = {}  # by tile: how it stood in the last frame
        self.terrains: list[int] = []

    def name_of(self, state: State, rules: Packed, move: int) -> str:
        action, subject, detail = do.parts_of(move)
        if action == do.BUY:
            return f"build {self.kinds[detail]}"
        if action == do.GO:
            flag = state.tiles[subject].flag
            ground = (
                "own" if flag == state.active else "neutral" if flag == ed.NONE else "a rival's"
            )
            return f"move onto {ground} ground"
        if action == do.SWAP:
            return f"bank {RESOURCES[detail].title()} for {RESOURCES[subject].title()}"
        if action == do.CHOOSE and state.phase == ed.SPLITTING:
            return f"take mostly {'Gold' if 2 * subject > rules.capital_yield else 'Food'}"
        if action == do.CHOOSE and state.phase == ed.PLACING:
            return f"take place {subject + 1}"
        return _PASSES.get(state.phase, "decline") if action == do.PASS else _ACTIONS[action]

    def position(self, turn: int) -> dict[str, Rows]:
        return self.positions[turn]

    def scene(self) -> Scene:
        return replay_map.scene_of(self.details, self.terrains)

    def frame(self, state: State, rules: Packed) -> Frame:
        tiles = [
            state.tiles[k] for k in range(self.details.shape.columns * self.details.shape.rows)
        ]
        self.terrains = [tile.terrain for tile in tiles]
        capitals = {state.players[seat].capital for seat in range(state.seats)}
        now = {k: f"{k in capitals}{_marks(tile)}" for k, tile in enumerate(tiles)}
        changed, self.shown = [k for k in now if now[k] != self.shown.get(k)], now
        return replay_map.frame_of(state, self.details, self.names, changed)

    def named(self, unit: Unit) -> str:
        return f"{self.kinds[unit.kind]} {unit.strength}"


def _marks(tile: Tile) -> tuple[int, ...]:
    unit = tile.fighter
    piece = (unit.strength, unit.kind, unit.owner) if unit.strength else ()
    return tile.terrain, tile.flag, tile.has_road, tile.is_shelled, tile.worker.strength, *piece


def _goods(amounts: Iterable[int]) -> str:
    named = zip(amounts, RESOURCES, strict=True)
    return (
        ", ".join(f"{amount} {name.title()}" for amount, name in named if amount > 0) or "nothing"
    )


@event
def dealt(log: Annals, state: State) -> None:
    if state.failed_foundings:
        log.say("deal", "No site is left for the next Capital, so the founding starts again.")


@event
def move(log: Annals, state: State, rules: Packed, made: int) -> None:
    action, subject, detail = do.parts_of(made)
    is_an_order = state.phase == ed.ORDERING and action != do.PASS
    text = (_order if is_an_order else _other)(log, state, rules, action, subject, detail)
    if text:
        log.say("move", f"{log.names[state.asked]} {text}", seat=state.asked + 1, move=made)


def _order(log: Annals, state: State, rules: Packed, action: int, tile: int, start: int) -> str:
    here = state.tiles[state.march.tile]
    unit = f"{log.named(here.worker if state.march.is_worker else here.fighter)}"
    unit, to = f"{unit} from {log.place(state.march.tile)}", log.place(tile)
    target = f"{log.named(state.tiles[tile].fighter)} on {to}"
    if action == do.ATTACK:
        way = f" by way of {log.place(start)}" if start != state.march.tile else ""
        return f"attacks {target} with {unit}{way}"
    if action == do.GO:
        return f"moves {unit} to {to}"
    return f"fires at {target} with {unit}" if action == do.FIRE else f"shells {to} with {unit}"


def _other(log: Annals, state: State, rules: Packed, action: int, subject: int, detail: int) -> str:
    me, phase, offer = state.players[state.asked], state.phase, state.offer
    if phase == ed.FOUNDING:
        return f"takes {_goods(me.goods)}, and founds on {log.place(subject)}"
    if phase == ed.PLACING:
        return f"picks place {subject + 1} in the order"
    if phase == ed.SPLITTING:
        return f"takes {subject} Gold and {rules.capital_yield - subject} Food from the Capital"
    if phase == ed.DRAFTING and action == do.AGREE:
        rounds = "rounds" if offer.truce > 1 else "round"
        truce = f", with a truce of {offer.truce} {rounds}" if offer.truce else ""
        asked = _goods(-amount for amount in offer.gives)
        terms = f"{_goods(offer.gives)} for {asked}{truce}"
        return f"offers {log.names[offer.to]} {terms.removeprefix('nothing for nothing, with ')}"
    if phase == ed.ANSWERING:
        return "accepts" if action == do.AGREE else "declines"
    if phase == ed.VOTING:
        return f"votes {'for' if action == do.AGREE else 'against'} peace"
    if action == do.SWAP:
        given, taken = RESOURCES[detail].title(), RESOURCES[subject].title()
        return f"gives the bank {rules.bank_rate} {given} for 1 {taken}"
    if action == do.BUY:
        return f"builds {log.kinds[detail]} on {log.place(subject)}"
    if action == do.LEVEL:
        return f"raises the Capital's worker to level {state.tiles[me.capital].worker.strength + 1}"
    works = {do.ROAD: "builds a road on", do.MEND: "mends a division on", do.REPAIR: "repairs"}
    return f"{works[action]} {log.place(subject)}" if action in works else ""


@event
def bids(log: Annals, state: State) -> None:
    made = [f"{name} {me.bid}" for name, me in zip(log.names, state.players, strict=False)]
    log.say("bids", f"Bids: {', '.join(made)}")


@event
def produces(log: Annals, state: State, from_tiles: int, from_workers: int) -> None:
    goods = _goods(state.players[state.active].goods)
    gains = f"{from_tiles} from tiles and {from_workers} from workers"
    log.say("turn", f"{log.names[state.active]} begins a turn with {gains}, and holds {goods}")


@event
def dice(log: Annals, number: int, how_many: int) -> None:
    log.dice += [6 - number // 6**k % 6 for k in range(how_many)]


@event
def hits(log: Annals, found: int, need: int) -> None:
    shown, log.dice = " ".join(map(str, sorted(log.dice))), []
    log.say("roll", f"  {shown}: {found} at or under {need}")


@event
def losses(log: Annals, unit: Unit, left: int) -> None:
    if left < unit.strength:
        fate = f"has {left} left" if left else "is destroyed"
        log.say("losses", f"  the {log.kinds[unit.kind]} of {log.names[unit.owner]} {fate}")


@event
def flag(log: Annals, seat: int, tile: int, before: int) -> None:
    whose = "" if before == NONE else f" from {log.names[before]}"
    log.say("flag", f"  {log.names[seat]} takes {log.place(tile)}{whose}", seat=seat + 1)


@event
def kidnap(log: Annals, seat: int, worker: Unit, is_kept: bool) -> None:
    fate = "is kidnapped" if is_kept else "is removed"
    log.say("kidnap", f"  its {log.named(worker)} {fate}", seat=seat + 1)


@event
def round_over(log: Annals, state: State) -> None:
    players: list[dict[str, Any]] = chart.player_rows(state, log.names)
    tiles = chart.tile_rows(state, log.details, log.names)
    log.positions[state.this_round] = {"tiles": tiles, "players": players}
    if state.this_round == 0:
        log.say("map", chart.KEY)
    for line in chart.drawn(state, log.details):
        log.say("map", line)
    for seat, row in enumerate(players, start=1):
        counts = ", ".join(f"{name} {row[name]}" for name in ("flags", "units", "resources"))
        log.say("standing", f"Seat {seat}, {row['player']}: {counts}", seat=seat)


@event
def ending(log: Annals, state: State, rules: Packed, outcome: Outcome) -> None:
    scores = ", ".join(f"{n} {score}" for n, score in zip(log.names, outcome.score, strict=False))
    how = (
        "" if state.ending == ed.UNFINISHED else f"It ends by {ed.ENDINGS[state.ending].title()}. "
    )
    log.say("ending", f"{how}Scores: {scores}")
    for seat in range(state.seats):
        if outcome.standing[seat] == WON and state.ending < ed.SCORE:
            me = state.players[seat]
            deeds = {
                ed.TERRITORY: f"holds {me.flag_count} flags; {rules.territory_goal} win",
                ed.CONQUEST: "holds a rival's Capital",
                ed.TREASURY: f"holds {ed.wealth(me)} resources; {rules.treasury_goal} win",
            }
            own = next((way for way in deeds if outcome.counters[way][seat]), state.ending)
            log.reason = f"{log.names[seat]} {deeds[own]}."
