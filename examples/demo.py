"""Which deck power beats which, and who wins the world under each population mode.

python examples/demo.py [--games 200000] [--out demo]
"""

import argparse
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd

import dicesim

MODES = ("balanced", "classic", "dice-only")
GROUPS = {
    "top_ten": "the ten most populous",
    "islands": "islands",
    "pop_under_100k": "under 100,000 people",
    "pop_100k_to_1m": "100,000 to 1 million",
    "pop_1m_to_10m": "1 to 10 million",
    "pop_10m_to_100m": "10 to 100 million",
    "pop_over_100m": "100 million or more",
}


def with_margin(rate: float, low: float, high: float, places: int) -> str:
    return f"{rate:.{places}%} ±{100 * max(rate - low, high - rate):.{places}f}"


def rates_of(table: pd.DataFrame, places: int) -> list[str]:
    return [with_margin(*row, places) for row in table[["win_rate", "low", "high"]].to_numpy()]


def deck_powers(games: int, out: Path) -> None:
    result = dicesim.matchups("dice-wars", games=games)
    names = result.overall["entrant"].tolist()
    grid = result.table.assign(rate=rates_of(result.table, 1))
    grid = grid.pivot(index="entrant", columns="opponent", values="rate").loc[names, names]
    grid["all others"] = rates_of(result.overall, 1)
    print("Dice Wars: how often each deck power (row) beats each other (column)")
    print(f"{games:,} games for each pair, greedy bots, seats rotated; ± is the 95% interval\n")
    print(grid.rename_axis(index=None, columns=None).to_string(col_space=13), flush=True)
    result.save_plot(out / "dice-wars.png")


def population_modes(games: int, out: Path) -> None:
    results = {m: dicesim.simulate("dice-world-war", games=games, rules={"mode": m}) for m in MODES}
    leaders, shares = {}, {}
    for mode, result in results.items():
        best = result.table.nlargest(5, "win_rate")
        leaders[mode] = [
            f"{n} {r}" for n, r in zip(best["entrant"], rates_of(best, 2), strict=True)
        ]
        figures = result.summary.iloc[0]
        shares["fair"] = [f"{figures[f'{group}_share_fair']:.1%}" for group in GROUPS]
        shares[mode] = [
            with_margin(*(figures[f"{group}_share{end}"] for end in ("", "_low", "_high")), 1)
            for group in GROUPS
        ]
    print(f"\nDice World War: who wins the world? {games:,} wars in each mode\n")
    print(pd.DataFrame(leaders, index=range(1, 6)).to_string())
    print("\nThe share of all wars won by\n")
    print(pd.DataFrame(shares, index=list(GROUPS.values())).to_string(col_space=12))

    figure, panels = plt.subplots(len(MODES), figsize=(11, 16), layout="constrained")
    for ax, (mode, result) in zip(panels, results.items(), strict=True):
        result.plot(ax=ax).set_title(f"{mode} mode", loc="right")
    figure.savefig(out / "dice-world-war.png", dpi=110, bbox_inches="tight")


def main() -> None:
    parser = argparse.ArgumentParser(description="A first look at Dice Wars and Dice World War.")
    parser.add_argument("--games", type=int, default=200_000, help="for each pair and each mode")
    parser.add_argument("--out", type=Path, default=Path("demo"), help="the folder for the plots")
    options = parser.parse_args()
    plt.switch_backend("agg")
    options.out.mkdir(parents=True, exist_ok=True)
    deck_powers(options.games, options.out)
    population_modes(options.games, options.out)
    print(f"\nPlots: {options.out / 'dice-wars.png'} and {options.out / 'dice-world-war.png'}")


if __name__ == "__main__":
    main()
