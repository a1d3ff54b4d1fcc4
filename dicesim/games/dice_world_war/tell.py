"""The story of a war, and how the world stood after any of its clashes."""

import dataclasses
from collections.abc import Sequence
from typing import Any

from dicesim.games.dice_world_war import replay_map
from dicesim.games.dice_world_war.state import Empire, Odds, State
from dicesim.games.dice_world_war.world import World, nations_of, world_file
from dicesim.kit.custom import Frame, InputError, Lineup, Narrator, Rows, Scene, event


class Chronicle(Narrator):
    resume_rule = "world"

    def __init__(self, lineup: Lineup, names: Sequence[str]) -> None:
        super().__init__(lineup, names)
        self.world: World = lineup.details
        self.conquests: list[tuple[int, int]] = []  # winner and loser
        self.sides: dict[str, str] = {}  # of the clash under way
        self.pairs: list[tuple[int, int]] = []  # of the roll under way

    def position(self, turn: int) -> dict[str, Rows]:
        world = self._after(turn)
        rulers = [{"country": c.name, "ruler": world[c.ruler].name} for c in world]
        nations: dict[int, dict[str, Any]] = {
            n: {"nation": world[n].name, "countries": 0, "population": 0, "area": 0.0}
            for n in nations_of(world)
        }
        for country in world:
            nation = nations[country.ruler]
            nation["countries"] += 1
            nation["population"] += country.population
            nation["area"] += float("nan") if country.area is None else country.area

        def ranked(by: str) -> Rows:
            known = [nation for nation in nations.values() if nation[by] == nation[by]]
            unknown = [nation for nation in nations.values() if nation[by] != nation[by]]
            rows = sorted(known, key=lambda nation: -nation[by]) + unknown
            return [{**row, "area": round(row["area"], 3)} for row in rows]

        return {"by_population": ranked("population"), "by_area": ranked("area"), "rulers": rulers}

    def saved(self, turn: int) -> str:
        if turn == len(self.conquests):
            raise InputError(f"the war is over after clash {turn}. Save it at an earlier one.")
        return world_file(self._after(turn))

    def scene(self) -> Scene:
        return replay_map.scene_of(self.world)

    def frames(self) -> list[Frame]:
        return replay_map.frames_of(self.world, self.lineup.entrants, self.conquests, self.events)

    def _after(self, clashes: int) -> World:
        heirs = list(range(len(self.world)))
        for winner, loser in reversed(self.conquests[:clashes]):
            heirs[loser] = heirs[winner]
        return tuple(dataclasses.replace(c, ruler=heirs[c.ruler]) for c in self.world)


def _described(log: Chronicle, empire: Empire) -> str:
    lands = f", {empire.countries} countries" if empire.countries > 1 else ""
    return f"{log.world[empire.ruler].name} ({empire.might.population:,} people{lands})"


@event
def clash(log: Chronicle, state: State, attacker: int, defender: int, by_sea: bool) -> None:
    log.turn = state.clashes
    first, second = state.empires[attacker], state.empires[defender]
    log.sides = {"attacker": log.world[first.ruler].name, "defender": log.world[second.ruler].name}
    way = "by sea" if by_sea else "by land"
    text = f"{_described(log, first)} attacks {_described(log, second)} {way}."
    log.say("clash", text, **log.sides)


@event
def dice(log: Chronicle, counts: bool, attacker: int, defender: int) -> None:
    if counts:
        log.pairs.append((attacker, defender))


@event
def roll(log: Chronicle, odds: Odds, mine: int, theirs: int, is_tie: bool) -> None:
    attack, defence = odds.attack, odds.defence
    first, second = (" ".join(map(str, side)) for side in zip(*log.pairs, strict=True))
    log.pairs = []
    text = (
        f"{first} against {second}: {mine} x power {attack:.4f} = {mine * attack:.4f} "
        f"against {theirs} x power {defence:.4f} = {theirs * defence:.4f}."
    )
    log.say(
        "roll",
        text + (" A tie." if is_tie else ""),
        **log.sides,
        attacker_dice=first,
        defender_dice=second,
        attacker_points=mine,
        defender_points=theirs,
        attacker_power=attack,
        defender_power=defence,
    )


@event
def conquest(log: Chronicle, winner: Empire, loser: Empire) -> None:
    log.conquests.append((winner.ruler, loser.ruler))
    name = log.world[winner.ruler].name
    text = f"{name} takes {log.world[loser.ruler].name}."
    log.say("conquest", text, **log.sides, winner=name)
