"""What a designer can change in Empire of Dice, and the capacities that bound it."""

import typing
from typing import Literal, Self

import pydantic

from dicesim.kit import Rules, rule, table
from dicesim.kit.custom import DataFile, InputError, look_up

MAX_SEATS = 6
MAX_TILES, MAX_SIDE = 192, 32  # With the limits below, no decision has over 512 moves.
MAX_KINDS, MAX_EACH, MAX_REACH = 8, 6, 5
MAX_TERRAINS = 16
MAX_DIVISIONS = 24
MAX_ROUNDS = 500
MAX_TRUCE = 20
MAX_PRICE = 50

Resource = Literal["food", "wood", "iron", "stone", "oil", "gold"]
Role = Literal["melee", "ranged", "worker"]
RESOURCES, ROLES = typing.get_args(Resource), typing.get_args(Role)


class Price(Rules):
    food: int = rule(0, "", 0, MAX_PRICE)
    wood: int = rule(0, "", 0, MAX_PRICE)
    iron: int = rule(0, "", 0, MAX_PRICE)
    stone: int = rule(0, "", 0, MAX_PRICE)
    oil: int = rule(0, "", 0, MAX_PRICE)
    gold: int = rule(0, "", 0, MAX_PRICE)

    @property
    def amounts(self) -> list[int]:
        return [getattr(self, resource) for resource in RESOURCES]


class RoadPrice(Price):
    wood: int = rule(1, "", 0, MAX_PRICE)
    stone: int = rule(1, "", 0, MAX_PRICE)


class TerrainRow(Rules):
    ground: Literal["open", "rough"]
    resource: Literal[Resource, "nothing"]


class UnitRow(Price):
    role: Role
    divisions: int = rule(..., "Of a worker, its highest level", 1, MAX_DIVISIONS)
    attack: int = rule(0, "", 0, 6)
    defence: int = rule(0, "", 0, 6)
    range: int = rule(1, "Of a ranged unit", 1, MAX_REACH)
    steps: int = rule(..., "", 0, MAX_REACH)
    step_cost: int = rule(0, "", 0, MAX_PRICE)
    step_resource: Resource = "food"
    moves_on: bool = rule(False, "Whether a melee unit may use its steps after a fight")
    shells: bool = rule(False, "Whether a ranged unit may shell a tile")

    @pydantic.model_validator(mode="after")
    def _has_what_its_role_can_use(self) -> Self:
        missing = sorted({"attack", "defence"} - self.model_fields_set)
        if missing and self.role != "worker":
            raise ValueError(f"a unit that fights needs its {missing[0]}, if only 0.")
        unused = {
            "moves_on": self.moves_on and self.role != "melee",
            "shells": self.shells and self.role != "ranged",
            "range": self.range > 1 and self.role != "ranged",
            "attack": self.attack and self.role == "worker",
            "defence": self.defence and self.role == "worker",
        }
        for column, is_unused in unused.items():
            if is_unused:
                raise ValueError(f"a unit with the role {self.role} has no use for {column}.")
        return self


class EmpireRules(Rules):
    map: DataFile = rule(None, "A map of your own; unset, one is dealt", example=' = "map.csv"')
    tiles_per_player: int = rule(18, "In a dealt map", 6, MAX_TILES // MAX_SEATS)
    wrap: bool = rule(False, "Whether left joins right, and top joins bottom")
    pioneer: bool = rule(False, "Whether tiles lie face down until a player comes beside them")
    starting_resources: int = rule(24, "Taken in any mix", 0, 200)
    capital_terrain: str = rule("Plains", "On which a Capital is founded")
    first_unit: str = rule("Infantry", "With which a Capital is founded")
    capital_distance: int = rule(
        3, "the fewest steps between Capitals. 2 is the other reading", 1, 12, assumed=True
    )
    capital_yield: int = rule(6, "Gold and Food from a Capital in each turn", 0, 100)
    max_each: int = rule(3, "The most units of one kind that a player owns", 1, MAX_EACH)
    bank_rate: int = rule(3, "Of one resource, for one of another", 2, 20)
    road_price: RoadPrice = RoadPrice()
    level_gold: int = rule(2, "A placeholder: for a worker's next level", 0, MAX_PRICE)
    mend_gold: int = rule(1, "A placeholder: for one division", 0, MAX_PRICE)
    repair_gold: int = rule(2, "A placeholder: for a shelled tile", 0, MAX_PRICE)
    territory_goal: int = rule(18, "Flags that win, the Capital's included", 2, MAX_TILES + 1)
    treasury_goal: int = rule(100, "Resources in all that win", 1, 5_000)
    round_limit: int | None = rule(
        None, "Rounds after which the highest score wins", 1, MAX_ROUNDS, " = 10"
    )
    max_rounds: int = rule(100, "After which a game with no limit is unfinished", 1, MAX_ROUNDS)
    peace: bool = rule(True, "Whether peace is voted on when a round ends")
    capital_tile_pays: bool = rule(
        False, "whether the Capital's tile also pays 1 of its resource", assumed=True
    )
    fallen_cannot_win: bool = rule(
        False, "whether a player whose Capital bears a rival's flag cannot win", assumed=True
    )
    terrain: dict[str, TerrainRow] = table(
        "data/terrain.csv", "Partly placeholders", most=MAX_TERRAINS, placeholder=True
    )
    units: dict[str, UnitRow] = table(
        "data/units.csv", "Partly placeholders", most=MAX_KINDS, placeholder=True
    )

    @pydantic.model_validator(mode="after")
    def _names_only_what_there_is(self) -> Self:
        self.number_of("capital_terrain", self.terrain)
        if list(self.units.values())[self.number_of("first_unit", self.units)].role == "worker":
            raise ValueError("first_unit must be a unit that fights.")
        return self

    def number_of(self, key: str, rows: dict[str, typing.Any]) -> int:
        """The position of the row that a rule names."""
        try:
            return look_up("row", [getattr(self, key)], {n: k for k, n in enumerate(rows)})[0]
        except InputError as error:
            raise InputError(f"{key}: {error} Name another with --set {key}=NAME.") from None
