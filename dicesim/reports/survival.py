"""Does a concern survive other bots, and other readings of the rules?"""

from collections.abc import Mapping

from dicesim.reports.concerns import DEAD, FEW_UNFINISHED, UNFINISHED, Concern, begun
from dicesim.stats import intervals
from dicesim.studies.figures.game_tables import unfinished_rate
from dicesim.studies.figures.rows import Level
from dicesim.studies.impact.reading import SELDOM
from dicesim.studies.results.answer import Answer
from dicesim.studies.results.claims import FLIPS, HOLDS, UNSURE, Balance
from dicesim.views.pages.report_page import Card
from dicesim.views.text.for_readers import bot_in_words
from dicesim.views.text.words import listed

Trial = tuple[str, str]  # its name, and its bot if it tries one
Verdicts = Mapping[Trial, str]

_BY_CHANCE = ("random", "sloppy")  # They use any card now and then.
_BADGES = {
    HOLDS: ("survives other bots", "firm"),
    FLIPS: ("depends on the bots", "shaky"),
    UNSURE: ("unsure with other bots", "plain"),
    None: ("not tried with other bots", "plain"),
}
_WORDS = {FLIPS: "It does not hold with", HOLDS: "It holds with", UNSURE: "Too close to call with"}


def from_tables(concern: Concern, robustness: Answer | None) -> Verdicts:
    rows = robustness.tables["trials"] if robustness and concern.claim else ()
    code = concern.claim and concern.claim.code
    return {(row["trial"], row["bot"]): row["verdict"] for row in rows if row["claim"] == code}


def from_games(concern: Concern, trials: Mapping[Trial, Balance], confidence: float) -> Verdicts:
    """For the concerns of which `robustness` does not tell."""
    level, verdicts = intervals.jointly(confidence, max(1, len(trials))), {}
    for (name, bot), played in trials.items():
        if concern.kind == UNFINISHED:
            rate = unfinished_rate(played.labels, played.tallies, Level(level))
            verdicts[name, bot] = _verdict(rate.low > FEW_UNFINISHED, rate.high < FEW_UNFINISHED)
        elif concern.kind == DEAD and bot and bot.partition(":")[0] not in _BY_CHANCE:
            uses = [
                row.main[1].estimate
                for row in played.rows("features", Level(level))
                if any(
                    row.keys["feature"] == feature
                    and (row.keys["entrant"] == entrant or played.subjects == "seats")
                    for entrant, feature in concern.cards
                )
            ]
            is_dead = bool(uses) and all(each.high < SELDOM for each in uses)
            is_used = any(each.low > SELDOM for each in uses)
            verdicts[name, bot] = _verdict(is_dead, is_used and not concern.is_forced)
    return verdicts


def _verdict(holds: bool, flips: bool) -> str:
    return HOLDS if holds else FLIPS if flips else UNSURE


def shifts_in(robustness: Answer | None) -> dict[str, float]:
    """By the code of each claim that is unsafe: how far better play would move it."""
    rows = robustness.tables["table"] if robustness else ()
    return {row["claim"]: row["better_play"] for row in rows if row.get("better_play") is not None}


def card_of(
    concern: Concern,
    verdicts: Verdicts,
    *,
    has_bots: bool,
    source: str = "",
    shifts: Mapping[str, float],
) -> Card:
    shift = shifts.get(concern.claim.code) if concern.claim else None
    bots = {bot: verdict for (_, bot), verdict in verdicts.items() if bot}
    overall = next((v for v in (FLIPS, UNSURE, HOLDS) if v in bots.values()), None)
    details = [
        f"{words} {names}."
        for verdict, words in _WORDS.items()
        if (names := listed(bot_in_words(name) for name in bots if bots[name] == verdict))
    ]
    readings = {name: verdict for (name, bot), verdict in verdicts.items() if not bot}
    if flips := listed(name for name in readings if readings[name] == FLIPS):
        details.append(f"It does not hold if the rules are read as {flips}.")
    elif readings and set(readings.values()) == {HOLDS}:
        details.append("It holds under every other reading of the rules that was tried.")
    badge, tone = _BADGES[overall] if has_bots else ("", "")
    if overall == UNSURE and (held := list(bots.values()).count(HOLDS)):
        badge = f"survives {held} of {len(bots)} other bots, the rest unsure"
    if overall is None and concern.kind == DEAD:
        badge = "not tried with another sensible bot"
    if shift is not None:
        badge, tone = "unsafe under better play", "shaky"
        details.insert(
            0,
            "The entrants gain so unequally from better play that this would move by about "
            f"{100 * shift:+.0f} points.",
        )
    return Card(begun(concern.headline), concern.size, badge, tone, details, source)
