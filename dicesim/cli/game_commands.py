"""The commands for a game of one's own."""

import shlex
from typing import Annotated

import typer

import dicesim
from dicesim.cli import flags as o
from dicesim.cli import output


def new(name: Annotated[str, typer.Argument(help="The game, and its new folder.")]) -> None:
    """Start a game of your own, with cards, an experiment and a test."""
    file = dicesim.new(name)
    lines = [
        f"Wrote {file}, with its cards, an experiment and a test. Try:",
        f"  cd {shlex.quote(str(file.parent))}",
        f"  dicesim simulate {file.name} --bots greedy,random --set cards.dragon.points=20",
        f"  dicesim replay {file.name}",
        f"  dicesim verify {file.name}",
        "  dicesim run balance.toml",
    ]
    output.emit("\n".join(lines), for_people=True)


def verify(
    game: o.Game,
    cases: o.Cases = "40",
    rules: o.Rules = None,
    set: o.Set = None,
    seed: o.Seed = "0",
    format: o.Format = None,
    out: o.TableOut = None,
) -> None:
    """Try a game under all its rules, and show the smallest case that fails.

    Exit status: 0 passed, 1 failed.
    """
    outlet = output.Outlet(format, out)
    verification = dicesim.verify(game, cases=cases, seed=seed, rules=rules, set=set)
    outlet.send(verification)
    raise typer.Exit(0 if verification.passed else 1)


ALL = (new, verify)
