"""The verbs that ask who wins, and what a change does."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from dicesim.verbs import shared
from dicesim.verbs.declaring import Form, option, option_model, verb
from dicesim.verbs.shared import Count, FilePath, SetOption

if TYPE_CHECKING:
    from dicesim.games import GameOption
    from dicesim.studies.odds import Odds
    from dicesim.studies.replay.replay_result import Replay
    from dicesim.studies.results.result import Result


@option_model
class TallyOptions(shared.Asking, shared.Keeping, shared.Debugging):
    """Of the questions whose games can be kept and watched."""


@option_model
class MatchupsOptions(shared.Crowd, shared.Entrants, shared.Seating, TallyOptions):
    pass


@option_model
class SimulateOptions(shared.Players, shared.Entrants, shared.Seating, TallyOptions):
    pass


@verb(SimulateOptions, "dicesim.studies.sweep:Simulate")
def simulate(options: SimulateOptions) -> Result:
    """Play one line-up: who wins how often.

    >>> result = simulate("dice-wars", entrants=["control", "aggro"], games=1000)
    >>> result.table[["entrant", "games"]].values.tolist()
    [['control', 1000], ['aggro', 1000]]
    """


@verb(MatchupsOptions, "dicesim.studies.sweep:Matchups")
def matchups(options: MatchupsOptions) -> Result:
    """Play every pair of entrants: who beats whom.

    Mirror matches are played too. Each pair is played once, and listed both ways.

    >>> result = matchups("dice-wars", entrants=["tempo", "aggro"], games=1000)
    >>> result.table["opponent"].tolist()
    ['tempo', 'aggro', 'tempo', 'aggro']
    """


@option_model
class CombatOptions(shared.Fighting, TallyOptions):
    attacker: Count = option("A unit, a hero, a country or a population.", kw_only=False)
    defender: Count = option("Written in the same way.", kw_only=False)


@verb(CombatOptions, "dicesim.studies.sweep:Combat")
def combat(options: CombatOptions) -> Result:
    """Give the odds of one fight.

    Each game's page says how a side is written, and whether it may be "all".

    >>> odds = combat("dice-world-war", 10_000, 1_406_585_000, exact=True)
    >>> odds.table["probability"].round(3).tolist()
    [0.324, 0.676]
    """


@option_model
class OddsOptions(shared.OfAGame):
    entrant: FilePath = option("A hero, or a hero's file.", kw_only=False)
    dice: Iterable[Count] | str | None = option(
        "Start from these, and keep the best of them.", "1,2,3,6,6", default=None
    )


@verb(OddsOptions, "dicesim.studies.odds:odds_of")
def odds(options: OddsOptions) -> Odds:
    """Give the exact chances of what an entrant can roll.

    >>> odds("dice-throne", "barbarian").table["in_1"].iloc[0].item()
    0.5
    """


@option_model
class ReplayOptions(
    shared.Entrants, shared.Players, shared.Seating, shared.Asking, shared.Debugging
):
    index: Count = option("Which game, counting from 0.", "K", default=0)
    where: str | None = option(
        "Tell the first game from there on that matches: \"winner == 'aggro' and length < 18\".",
        "FILTER",
        default=None,
    )
    at: Count | None = option("Stop after this turn or clash.", "N", default=None)
    save_at: Count | None = option("Save the war after this clash, as a world.", "N", default=None)
    out: FilePath | None = option("The file for the saved war.", "FILE", default=None)
    html: FilePath | None = option("Write a page that steps through it.", "FILE", default=None)


@verb(ReplayOptions, "dicesim.studies.replay.replaying:replay_of")
def replay(options: ReplayOptions) -> Replay:
    """Tell one game of a simulate call, move by move.

    It takes all the options of `simulate`, so that a call can be copied.

    >>> replay("dice-world-war", entrants=["France", "Spain", "Japan"], index=5).length
    2
    """


@option_model
class SweepOptions(shared.AnyTable, shared.Fighting, TallyOptions):
    vary: SetOption = option(
        "A rule, players, bots or a side. Also KEY=LOW:HIGH:STEP. May be repeated.",
        "KEY=A,B,C",
        Form.REPEATED,
    )


@verb(SweepOptions, "dicesim.studies.sweep:Sweep")
def sweep(options: SweepOptions) -> Result:
    """Play a grid of rules on the same dice.

    Every table has a leading column for each varied key.

    >>> result = sweep("dice-wars", vary={"max_units": [2, 3]}, entrants="tempo,aggro", games=100)
    >>> result.overall[["max_units", "entrant"]].values.tolist()
    [[2, 'tempo'], [2, 'aggro'], [3, 'tempo'], [3, 'aggro']]
    """


@option_model
class CompareOptions(shared.AnyTable, shared.Fighting, TallyOptions):
    change: Mapping[str, Any] | GameOption | Iterable[GameOption] = option(
        "A rule or bots; a rules file; or another version of the game. May be repeated.",
        "KEY=VALUE",
        Form.REPEATED,
    )


@verb(CompareOptions, "dicesim.studies.compare:Compare")
def compare(options: CompareOptions) -> Result:
    """Show what a change does, on the same dice.

    Every table has the columns `before`, `after`, `difference`, `low` and `high`.

    >>> result = compare("dice-wars", change={"powers.aggro.bonus": -3}, games=2000)
    >>> bool(result.overall.set_index("entrant")["high"]["aggro"] < 0)
    True
    """
