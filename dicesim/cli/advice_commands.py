"""The commands that go on from who wins to why, and to what to change."""

import dicesim
from dicesim.cli import flags as o
from dicesim.cli import output


def sensitivity(
    game: o.Game,
    only: o.OnlyRules = None,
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
    budget: o.Budget = None,
    threads: o.Threads = None,
    scheduler: o.Scheduler = None,
    confidence: o.Confidence = "0.95",
    show: o.ShowMore = "table",
    format: o.Format = None,
    out: o.TableOut = None,
    plot: o.Plot = None,
) -> None:
    """Nudge every rule: which ones matter."""
    output.run_and_print(dicesim.sensitivity, "sensitivity", dict(locals()))


def impact(
    game: o.Game,
    only: o.OnlyFeatures = None,
    kind: o.Kind = None,
    entrants: o.Entrants = None,
    players: o.Players = None,
    bots: o.Bots = None,
    rules: o.Rules = None,
    set: o.Set = None,
    seating: o.Seating = "rotate",
    seed: o.Seed = "0",
    games: o.Games = None,
    precision: o.Precision = None,
    budget: o.Budget = None,
    threads: o.Threads = None,
    scheduler: o.Scheduler = None,
    confidence: o.Confidence = "0.95",
    show: o.ShowMore = "table",
    format: o.Format = None,
    out: o.TableOut = None,
    plot: o.Plot = None,
) -> None:
    """Ban each card or unit: what is too strong, or dead."""
    output.run_and_print(dicesim.impact, "impact", dict(locals()))


def tune(
    game: o.Game,
    vary: o.Ranges,
    target: o.Target = None,
    out: o.RulesOut = None,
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
    budget: o.Budget = None,
    threads: o.Threads = None,
    scheduler: o.Scheduler = None,
    confidence: o.Confidence = "0.95",
    show: o.ShowMore = "table",
    format: o.Format = None,
    plot: o.Plot = None,
) -> None:
    """Find the smallest change that makes it fair."""
    output.run_and_print(dicesim.tune, "tune", dict(locals()))


def metagame(
    game: o.Game,
    entrants: o.Entrants = None,
    bots: o.Bots = None,
    rules: o.Rules = None,
    set: o.Set = None,
    seed: o.Seed = "0",
    games: o.Games = None,
    precision: o.Precision = None,
    budget: o.Budget = None,
    threads: o.Threads = None,
    scheduler: o.Scheduler = None,
    confidence: o.Confidence = "0.95",
    show: o.ShowMore = "table",
    format: o.Format = None,
    out: o.TableOut = None,
    plot: o.Plot = None,
) -> None:
    """Give the Nash mix, tiers and cycles of the matchups."""
    output.run_and_print(dicesim.metagame, "metagame", dict(locals()))


def skill(
    game: o.Game,
    kind: o.Kind = None,
    entrants: o.Entrants = None,
    players: o.Players = None,
    bots: o.Ladder = None,
    rules: o.Rules = None,
    set: o.Set = None,
    seed: o.Seed = "0",
    games: o.Games = None,
    precision: o.Precision = None,
    budget: o.Budget = None,
    threads: o.Threads = None,
    scheduler: o.Scheduler = None,
    confidence: o.Confidence = "0.95",
    show: o.ShowMore = "table",
    format: o.Format = None,
    out: o.TableOut = None,
    plot: o.Plot = None,
) -> None:
    """Play a ladder of bots: luck or skill, and how tense."""
    output.run_and_print(dicesim.skill, "skill", dict(locals()))


def robustness(
    game: o.Game,
    rivals: o.Rivals = None,
    change: o.Readings = None,
    kind: o.Kind = None,
    entrants: o.Entrants = None,
    players: o.Players = None,
    bots: o.Bots = None,
    rules: o.Rules = None,
    set: o.Set = None,
    seating: o.Seating = "rotate",
    seed: o.Seed = "0",
    games: o.Games = None,
    precision: o.Precision = None,
    budget: o.Budget = None,
    threads: o.Threads = None,
    scheduler: o.Scheduler = None,
    confidence: o.Confidence = "0.95",
    show: o.ShowMore = "table",
    format: o.Format = None,
    out: o.TableOut = None,
    plot: o.Plot = None,
) -> None:
    """Try the findings under other bots and readings."""
    output.run_and_print(dicesim.robustness, "robustness", dict(locals()))


ALL = (sensitivity, impact, tune, metagame, skill, robustness)
