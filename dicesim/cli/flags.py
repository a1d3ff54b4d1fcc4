"""The command line's options. Each is passed on as text, and checked where Python's are."""

from typing import Annotated, Any

import typer


def _option(flag: str, value: str, text: str) -> Any:
    return typer.Option(flag, metavar=value, help=text, show_default=False)


Text = str | None

Game = Annotated[
    str, typer.Argument(metavar="GAME", help="A name from: dicesim games. Or a .py file.")
]
Entrants = Annotated[
    Text, _option("--entrants", "A,B", "Who plays. Default: all that are in the box.")
]
Players = Annotated[
    Text, _option("--players", "N", "How many play, if all start alike or are one entrant.")
]
Bots = Annotated[
    Text,
    _option("--bots", "X[,Y]", "One for all, or one each: greedy, search:500, FILE.py:FUNCTION."),
]
Rules = Annotated[Text, _option("--rules", "FILE", "A TOML file of changed rules.")]
Set = Annotated[
    list[str] | None,
    _option("--set", "KEY=VALUE", "Change a rule. May be repeated; wins over --rules."),
]
Seating = Annotated[
    str, _option("--seating", "rotate|fixed", "Every seat in turn (default), or as listed.")
]
Seed = Annotated[str, _option("--seed", "S", "The same seed, the same games. Default: 0.")]

Games = Annotated[Text, _option("--games", "N", "Games for each cell: 1e6, 1_000_000 or 1M.")]
Precision = Annotated[
    Text,
    _option("--precision", "P", "Or: play until every rate is within P, as 0.001."),
]
Threads = Annotated[Text, _option("--threads", "T", "Default: every core.")]

Scheduler = Annotated[
    Text, _option("--scheduler", "ADDRESS", "Play on a Dask cluster: tcp://host:8786.")
]

Confidence = Annotated[str, _option("--confidence", "C", "Of the intervals. Default: 0.95.")]
Show = Annotated[
    str,
    _option(
        "--show",
        "NAME",
        "Another table: summary, overall, seats, lengths, scores, endings, counters, features.",
    ),
]
Format = Annotated[Text, _option("--format", "table|csv|json|xlsx", "Default: table.")]
TableOut = Annotated[Text, _option("--out", "FILE", "Write the table there, as its ending says.")]
PageOut = Annotated[str, _option("--out", "FILE", "The page. Default: report.html.")]
Html = Annotated[Text, _option("--html", "FILE", "Also write a page on which to step through it.")]
Plot = Annotated[Text, _option("--plot", "FILE", "Save a plot: .png, .svg or .pdf.")]
KeepGames = Annotated[
    Text, _option("--keep-games", "FILE", "Write a row for each game, as Parquet.")
]

Debug = Annotated[
    bool, typer.Option("--debug", help="Play as plain Python, where print and a debugger work.")
]
Exact = Annotated[bool, typer.Option("--exact", help="Work the odds out instead.")]
Repeat = Annotated[Text, _option("--repeat", "N", "A fight of up to N exchanges. Default: 1.")]
ShowFight = Annotated[str, _option("--show", "NAME", "Another table: summary or distribution.")]
Dice = Annotated[Text, _option("--dice", "1,2,3,6,6", "Start from these, with the best keep.")]
Index = Annotated[str, _option("--index", "K", "Which game, counting from 0.")]
Where = Annotated[
    Text, _option("--where", "FILTER", "Find games, as: \"winner == 'aggro' and length < 12\".")
]
At = Annotated[Text, _option("--at", "N", "Stop after this turn or clash.")]
SaveAt = Annotated[
    Text, _option("--save-at", "N", "Save the war after this clash, as a world file.")
]
Out = Annotated[Text, _option("--out", "FILE", "The file for --save-at, or a workbook.")]
ShowPosition = Annotated[
    str,
    _option(
        "--show",
        "NAME",
        "A table of the position: by_population, by_area, rulers, tiles or players.",
    ),
]

Vary = Annotated[
    list[str],
    _option(
        "--vary",
        "KEY=A,B,C",
        "Also KEY=LOW:HIGH:STEP. A rule, players, bots or a side. May be repeated.",
    ),
]
Change = Annotated[
    list[str], _option("--change", "KEY=VALUE", "Or a rules file, or a game file. May be repeated.")
]
Kind = Annotated[
    Text,
    _option(
        "--kind",
        "KIND",
        "simulate, matchups or combat. Default: matchups if the entrants can pair.",
    ),
]

Budget = Annotated[Text, _option("--budget", "TIME", "Or: as many games as fit, as 30s or 10m.")]
ShowMore = Annotated[str, _option("--show", "NAME", "Another of the study's tables.")]
OnlyRules = Annotated[Text, _option("--only", "A,B", "These rules, as powers or 'feats.*.points'.")]
OnlyFeatures = Annotated[Text, _option("--only", "A,B", "These features, as cards or 'faces.*G'.")]
Ranges = Annotated[
    list[str],
    _option("--vary", "KEY=LOW:HIGH", "Also KEY=LOW:HIGH:STEP or KEY=A,B,C. May be repeated."),
]
Target = Annotated[
    list[str] | None,
    _option(
        "--target", "COLUMN=LOW:HIGH", "As mean_length=20:30. Default: all within 2 points of fair."
    ),
]
RulesOut = Annotated[
    Text, _option("--out", "FILE", "A rules file for the best edit, or a workbook.")
]
Ladder = Annotated[
    Text, _option("--bots", "X,Y", "The ladder, weakest first. Default: up to search:400.")
]
Rivals = Annotated[
    Text, _option("--rivals", "X,Y", "The other bots to try, or none. Default: all.")
]
Readings = Annotated[
    list[str] | None, _option("--change", "KEY=VALUE", "One more reading to try. May be repeated.")
]

Cases = Annotated[str, _option("--cases", "N", "Tables and rules to draw. Default: 40.")]

Experiments = Annotated[
    list[str], typer.Argument(metavar="EXPERIMENT...", help="Files, or folders of them.")
]
Results = Annotated[str, _option("--out", "FOLDER", "Where results are stored. Default: results.")]
Against = Annotated[str, _option("--against", "FOLDER", "The stored results. Default: results.")]
UntilSure = Annotated[bool, typer.Option("--until-sure", help="Add games to undecided cells.")]
MaxGames = Annotated[
    Text, _option("--max-games", "N", "The cap of --until-sure. Default: 16 times the games.")
]
TrySet = Annotated[
    list[str] | None, _option("--set", "KEY=VALUE", "Try a change. May be repeated.")
]
TrySeed = Annotated[Text, _option("--seed", "S", "Try another seed.")]
TryGames = Annotated[Text, _option("--games", "N", "Try another number of games.")]
Junit = Annotated[Text, _option("--junit", "FILE", "Also write the report as JUnit XML.")]
Markdown = Annotated[Text, _option("--markdown", "FILE", "Also write the report as Markdown.")]
