"""The verbs that go on from who wins to why, and to what to change."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from dicesim.verbs import shared
from dicesim.verbs.declaring import Form, option, option_model, verb
from dicesim.verbs.shared import FilePath, Names, SetOption

if TYPE_CHECKING:
    from dicesim.games import GameOption
    from dicesim.lab.explorer import Explorer
    from dicesim.reports.page import Page
    from dicesim.studies.results.result import Findings
    from dicesim.verbs.shared import Bots

TargetOption = str | Mapping[str, Any] | Iterable[str | Mapping[str, Any]]


@option_model
class SensitivityOptions(shared.AnyTable, shared.Fighting, shared.Budgeted):
    only: Names | None = option("These rules, as powers or 'feats.*.points'.", "A,B", default=None)


@verb(SensitivityOptions, "dicesim.studies.sensitivity:Sensitivity")
def sensitivity(options: SensitivityOptions) -> Findings:
    """Nudge every rule: which ones matter.

    Each number goes down and up by a step, and each option is flipped, all on the same dice.

    >>> found = sensitivity("dice-wars", only="max_units", entrants="tempo,aggro", games=2000)
    >>> sorted(found.table["changed_to"])
    ['2', '4']
    """


@option_model
class ImpactOptions(shared.AnyTable, shared.Budgeted):
    only: Names | None = option("These features, as cards or 'faces.*G'.", "A,B", default=None)


@verb(ImpactOptions, "dicesim.studies.impact.banning:Impact")
def impact(options: ImpactOptions) -> Findings:
    """Ban each card or unit: what is too strong, or dead.

    >>> found = impact("dice-wars", only="attack", entrants="tempo,aggro", games=1000)
    >>> found.table["verdict"].tolist()
    ['helps', 'helps']
    """


@option_model
class PriceOptions(shared.AnyTable, shared.Budgeted):
    of: Names | None = option(
        "The rules that hold the prices, as 'cards.*.cost'. Default: every price.",
        "A,B",
        default=None,
    )
    out: FilePath | None = option(
        "A rules file for the new prices, once they are confirmed.", "FILE", Form.FILE, default=None
    )


@verb(PriceOptions, "dicesim.studies.price.pricing:Price")
def price(options: PriceOptions) -> Findings:
    """Find what each card should cost.

    At its fair price, taking a card neither gains nor loses against the best other move.

    >>> found = price("dice-forge", of="feats.Gorgon.sun", set="feats.Gorgon.sun=1", games=1000)
    >>> found.table["verdict"].tolist()
    ['too cheap']
    """


@option_model
class ExploitOptions(shared.AnyTable, shared.Budgeted):
    challengers: Bots | None = option(
        "Of learned, numbers, bans and search, or other bots. Default: those four.",
        "X,Y",
        Form.NAMES,
        default=None,
    )


@verb(ExploitOptions, "dicesim.studies.exploit.exploiting:Exploit")
def exploit(options: ExploitOptions) -> Findings:
    """Look for better play: how much each entrant could gain, and how.

    `games` confirm each entrant's best challenger, on fresh seeds. The search grows with them.

    >>> lazy = {"entrants": "tempo,aggro", "bots": "idle", "games": 200}
    >>> found = exploit("dice-wars", challengers="greedy", **lazy)
    >>> found.table["verdict"].tolist()
    ['found', 'found']
    """


@option_model
class Challengers:
    challengers: Bots | None = option(
        "Those of exploit to try, or none. Default: learned, numbers and bans.",
        "X,Y",
        Form.NAMES,
        default=None,
    )


@option_model
class TuneOptions(Challengers, shared.AnyTable, shared.Fighting, shared.Budgeted):
    vary: SetOption = option(
        "The values that a rule may take, as in sweep. May be repeated.",
        "KEY=LOW:HIGH",
        Form.REPEATED,
    )
    target: TargetOption | None = option(
        "Such as mean_length=20:30. May be repeated. Default: all within 2 points of fair.",
        "COLUMN=LOW:HIGH",
        Form.REPEATED,
        default=None,
    )
    out: FilePath | None = option(
        "A rules file for the best edit.", "FILE", Form.FILE, default=None
    )


@verb(TuneOptions, "dicesim.studies.tune.tuning:Tune")
def tune(options: TuneOptions) -> Findings:
    """Find the smallest change that makes it fair.

    The best edits are confirmed on a fresh seed. A target may also be a dict, as `[[expect]]` is.

    >>> found = tune("dice-wars", vary="max_units=1:4", target="mean_length=0:1", games=400)
    >>> found.findings[0].startswith("No edit that was tried meets")
    True
    """


@option_model
class MetagameOptions(shared.Crowd, shared.Entrants, shared.Budgeted):
    pass


@verb(MetagameOptions, "dicesim.studies.metagame.picks:Metagame")
def metagame(options: MetagameOptions) -> Findings:
    """Give the Nash mix, tiers and cycles of the matchups.

    >>> metagame("dice-wars", games=2000).table["share"].sum().round(6).item()
    1.0
    """


@option_model
class SkillOptions(shared.AnyKind, shared.Entrants, shared.Players, shared.Budgeted):
    bots: Bots | None = option(
        "The ladder, weakest first. Default: from random up to search.",
        "X,Y",
        Form.NAMES,
        default=None,
    )


@verb(SkillOptions, "dicesim.studies.skill.ladder:Skill")
def skill(options: SkillOptions) -> Findings:
    """Play a ladder of bots: luck or skill, and how tense.

    `games` is for the slowest rung. Quicker ones play more.

    >>> found = skill("dice-wars", bots="random,greedy", entrants="aggro,aggro", games=100)
    >>> found.table["verdict"].tolist()
    ['better']
    """


@option_model
class RunawayOptions(shared.AnyTable, shared.Budgeted):
    pass


@verb(RunawayOptions, "dicesim.studies.runaway:Runaway")
def runaway(options: RunawayOptions) -> Findings:
    """See how often an early leader goes on to win.

    >>> runaway("dice-wars", entrants="aggro,tempo", games=200).table["after"].tolist()
    ['a quarter', 'a half', 'three quarters']
    """


@option_model
class PlaytestsOptions(shared.Entrants, shared.Players, shared.Seating, shared.Budgeted):
    file: FilePath = option(
        "A CSV file or workbook with a row for each game.", "FILE", Form.FILE, kw_only=False
    )
    rivals: Bots | None = option(
        "The other bots to fit to it, or none. Default: all but search.",
        "X,Y",
        Form.NAMES,
        default=None,
    )
    within: float | str = option(
        "How near a rate must be to agree. A mean may be off by twice that share.", "W", default=0.1
    )


@verb(PlaytestsOptions, "dicesim.studies.playtests.agreement:Playtests")
def playtests(options: PlaytestsOptions) -> Findings:
    """Compare a log of real games with the simulation.

    >>> _ = Path("log.csv").write_text("length\\n3\\n2\\n4\\n3\\n3")
    >>> playtests("dice-wars", "log.csv", rivals="none", games=2000).table["verdict"].tolist()
    ['differs']
    """


@option_model
class Rivals(Challengers):
    rivals: Bots | None = option(
        "The other bots to try, or none. Default: all.", "X,Y", Form.NAMES, default=None
    )


@option_model
class RobustnessOptions(Rivals, shared.AnyTable, shared.Budgeted):
    change: SetOption | None = option(
        "One more reading to try. May be repeated.", "KEY=VALUE", Form.REPEATED, default=None
    )


@verb(RobustnessOptions, "dicesim.studies.robustness:Robustness")
def robustness(options: RobustnessOptions) -> Findings:
    """Try the findings under other bots and readings.

    >>> others = {"rivals": "random", "challengers": "none"}
    >>> found = robustness("dice-wars", entrants="sustain,aggro", games=5000, **others)
    >>> found.table["flips_under"][0].split(", ")[0]
    'bots=random'
    """


@option_model
class ReportOptions(Rivals, shared.AnyTable, shared.Asking):
    game: GameOption = option("A game, or stored results.", "GAME|FOLDER", kw_only=False)
    after: FilePath | None = option(
        "Later results, for before and after.", "[AFTER]", default=None, kw_only=False
    )
    out: FilePath = option("The page.", "FILE", default="report.html")


@verb(ReportOptions, "dicesim.reports.page:report_on")
def report(options: ReportOptions) -> Page:
    """Write one page to share: the verdict, what to change, and why.

    A game is played, and put through the studies of balance, which grow with `games`.

    >>> others = {"rivals": "random", "challengers": "none"}
    >>> report("dice-wars", entrants="none,aggro", games=2000, **others).table["finding"][0]
    'aggro is too strong'
    """


@option_model
class ExploreOptions(shared.AnyTable, shared.OfAGame, shared.Games, shared.Threads):
    only: Names | None = option("The rules to show at first.", default=None)
    out: FilePath | None = option("The name that is offered for the rules file.", default=None)


@verb(ExploreOptions, "dicesim.lab.explorer:explorer_of")
def explore(options: ExploreOptions) -> Explorer:
    """Show a control for each rule in JupyterLab, and a table that follows them.

    >>> explore("dice-wars", only="powers", games=1000).result().table.shape[0]
    16
    """
