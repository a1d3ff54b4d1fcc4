"""The commands that ask one question. Each hands its options to the function of its name."""

from typing import Annotated

import typer

import dicesim
from dicesim.cli import flags as o
from dicesim.cli import output
from dicesim.errors import BrokenGame
from dicesim.files.guard import was_written


def games(
    format: o.Format = None,
    out: o.TableOut = None,
) -> None:
    """List the games, with their entrants and bots."""
    outlet = output.Outlet(format, out)
    from dicesim.studies.catalogue import Catalogue

    outlet.send(Catalogue())


def rules(game: o.Game, rules: o.Rules = None, set: o.Set = None) -> None:
    """Print a commented rules file with every default."""
    output.emit(dicesim.rules(game, rules=rules, set=set), for_people=False)


def simulate(
    game: o.Game,
    entrants: o.Entrants = None,
    players: o.Players = None,
    bots: o.Bots = None,
    rules: o.Rules = None,
    set: o.Set = None,
    seating: o.Seating = "rotate",
    seed: o.Seed = "0",
    games: o.Games = None,
    precision: o.Precision = None,
    threads: o.Threads = None,
    scheduler: o.Scheduler = None,
    confidence: o.Confidence = "0.95",
    show: o.Show = "table",
    format: o.Format = None,
    out: o.TableOut = None,
    plot: o.Plot = None,
    keep_games: o.KeepGames = None,
    debug: o.Debug = False,
) -> None:
    """Play one table: who wins how often."""
    output.run_and_print(dicesim.simulate, "simulate", dict(locals()))


def matchups(
    game: o.Game,
    entrants: o.Entrants = None,
    bots: o.Bots = None,
    rules: o.Rules = None,
    set: o.Set = None,
    seating: o.Seating = "rotate",
    seed: o.Seed = "0",
    games: o.Games = None,
    precision: o.Precision = None,
    threads: o.Threads = None,
    scheduler: o.Scheduler = None,
    confidence: o.Confidence = "0.95",
    show: o.Show = "table",
    format: o.Format = None,
    out: o.TableOut = None,
    plot: o.Plot = None,
    keep_games: o.KeepGames = None,
    debug: o.Debug = False,
) -> None:
    """Play every pair of entrants: who beats whom."""
    output.run_and_print(dicesim.matchups, "matchups", dict(locals()))


def combat(
    game: o.Game,
    attacker: Annotated[str, typer.Argument(help="A unit, a hero, a country or a population.")],
    defender: Annotated[str, typer.Argument(help="Written in the same way.")],
    exact: o.Exact = False,
    repeat: o.Repeat = None,
    rules: o.Rules = None,
    set: o.Set = None,
    seed: o.Seed = "0",
    games: o.Games = None,
    precision: o.Precision = None,
    threads: o.Threads = None,
    scheduler: o.Scheduler = None,
    confidence: o.Confidence = "0.95",
    show: o.ShowFight = "table",
    format: o.Format = None,
    out: o.TableOut = None,
    plot: o.Plot = None,
    keep_games: o.KeepGames = None,
    debug: o.Debug = False,
) -> None:
    """Give the odds of one fight."""
    output.run_and_print(dicesim.combat, "combat", dict(locals()))


def odds(
    game: o.Game,
    entrant: Annotated[str, typer.Argument(help="A hero, or a hero's file.")],
    dice: o.Dice = None,
    rules: o.Rules = None,
    set: o.Set = None,
    format: o.Format = None,
    out: o.TableOut = None,
) -> None:
    """Give the exact chances of what an entrant can roll."""
    outlet = output.Outlet(format, out)
    outlet.send(dicesim.odds(game, entrant, dice=dice, rules=rules, set=set))


def replay(
    game: o.Game,
    index: o.Index = "0",
    where: o.Where = None,
    at: o.At = None,
    save_at: o.SaveAt = None,
    out: o.Out = None,
    html: o.Html = None,
    entrants: o.Entrants = None,
    players: o.Players = None,
    bots: o.Bots = None,
    rules: o.Rules = None,
    set: o.Set = None,
    seating: o.Seating = "rotate",
    seed: o.Seed = "0",
    games: o.Games = None,
    precision: o.Precision = None,
    threads: o.Threads = None,
    scheduler: o.Scheduler = None,
    confidence: o.Confidence = "0.95",
    show: o.ShowPosition = "table",
    format: o.Format = None,
    debug: o.Debug = False,
) -> None:
    """Tell one game of a simulate call, move by move."""
    given = {name: value for name, value in locals().items() if name != "show"}
    outlet = output.Outlet.taken_from(given, owns_out=True)
    try:
        told = dicesim.replay(**given)
    except BrokenGame as broken:
        if outlet.format == "table":
            output.emit(broken.__notes__[0], for_people=True)
        raise
    if html is None or format or out or not was_written(html):
        outlet.send(told, show.lower())
    output.remark_on("replay", html)
    if told.saved_as:
        output.remark(f"Saved as {told.saved_as}. To play on from there: {told._resuming()}")


def sweep(
    game: o.Game,
    vary: o.Vary,
    kind: o.Kind = None,
    entrants: o.Entrants = None,
    players: o.Players = None,
    bots: o.Bots = None,
    exact: o.Exact = False,
    repeat: o.Repeat = None,
    rules: o.Rules = None,
    set: o.Set = None,
    seating: o.Seating = "rotate",
    seed: o.Seed = "0",
    games: o.Games = None,
    precision: o.Precision = None,
    threads: o.Threads = None,
    scheduler: o.Scheduler = None,
    confidence: o.Confidence = "0.95",
    show: o.Show = "table",
    format: o.Format = None,
    out: o.TableOut = None,
    plot: o.Plot = None,
    keep_games: o.KeepGames = None,
    debug: o.Debug = False,
) -> None:
    """Play a grid of rules on the same dice."""
    output.run_and_print(dicesim.sweep, kind, dict(locals()))


def compare(
    game: o.Game,
    change: o.Change,
    kind: o.Kind = None,
    entrants: o.Entrants = None,
    players: o.Players = None,
    bots: o.Bots = None,
    exact: o.Exact = False,
    repeat: o.Repeat = None,
    rules: o.Rules = None,
    set: o.Set = None,
    seating: o.Seating = "rotate",
    seed: o.Seed = "0",
    games: o.Games = None,
    precision: o.Precision = None,
    threads: o.Threads = None,
    scheduler: o.Scheduler = None,
    confidence: o.Confidence = "0.95",
    show: o.Show = "table",
    format: o.Format = None,
    out: o.TableOut = None,
    plot: o.Plot = None,
    keep_games: o.KeepGames = None,
    debug: o.Debug = False,
) -> None:
    """Show what a change does, on the same dice."""
    output.run_and_print(dicesim.compare, kind, dict(locals()))


ALL = (games, rules, simulate, matchups, combat, odds, replay, sweep, compare)
