"""The games that pairing and racing save."""

from collections.abc import Iterator

import dicesim
from benchmarks.pig import PIG
from benchmarks.report import Figure
from dicesim.stats.intervals import z_score

PAIRED = [
    ("Dice Wars, powers.aggro.bonus=1", "dice-wars", "powers.aggro.bonus=1", "aggro,tempo"),
    ("Dice Wars, max_units=2", "dice-wars", "max_units=2", "aggro,tempo"),
    ("Dice Throne, health=45", "dice-throne", "health=45", "monk,paladin"),
    ("Dice Forge, extra_action_sun=3", "dice-forge", "extra_action_sun=3", None),
    ("Empire of Dice, bank_rate=4", "empire-of-dice", "bank_rate=4", None),
    ("Pig, head_start=5", PIG, "head_start=5", None),
]
POWERS = ("control", "tempo", "sustain", "aggro")
RACED = [
    ("Pig, 21 head starts", PIG, {"head_start": "0:20"}),
    ("Dice Wars, 625 sets of bonuses", "dice-wars", {f"powers.{p}.bonus": "-2:2" for p in POWERS}),
]


def figures() -> Iterator[Figure]:
    games = 20_000
    for work, game, change, entrants in PAIRED:
        found = dicesim.compare(
            game, change=change, entrants=entrants, kind="simulate", games=games
        )
        row = (found.table if entrants else found.seats).iloc[0]
        apart = (row.before * (1 - row.before) + row.after * (1 - row.after)) / games
        paired = ((row.high - row.low) / 2 / z_score(0.95)) ** 2
        yield Figure(f"Pairing: {work}", apart / paired, "x", 1)
    for work, game, vary in RACED:
        found = dicesim.tune(game, vary=vary, challengers="none")
        raced = found.tried["games"].sum() + len(found.table) * found.request["games"]
        plain = len(found.tried) * found.request["games"]
        yield Figure(
            f"Racing: {work}", plain / raced, "x", 1, ours=f"{raced:,}", theirs=f"{plain:,}"
        )
