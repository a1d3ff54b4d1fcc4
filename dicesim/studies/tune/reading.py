"""How the answer of `tune` is read, by people and by the gate."""

import dataclasses
import math

from dicesim.stats.verdicts import FAIL, PASS, UNDECIDED, Judged, judge_target
from dicesim.studies.exploit.safety import GAINS, UNSAFE
from dicesim.studies.results.answer import Answer
from dicesim.studies.results.findings import estimate_in
from dicesim.studies.results.view import IS_RATE, OwnTarget, Shape, View
from dicesim.views.tables import study_blocks
from dicesim.views.tables.table import AMOUNT, Measure

WORDS = {PASS: "meets", UNDECIDED: "undecided", FAIL: "misses"}

_FIGURE = "{figure} is {size:{unit}}."
_OF_TARGETS = Shape(
    ("edit", "figure"), {"value": Measure(AMOUNT, "", is_by_row=True)}, ("column", "subject")
)


def _of_the_best_edit(answer: Answer) -> list[OwnTarget]:
    """It fails only if every edit that was tried has missed."""
    finalists = [row["edit"] for row in answer.tables["table"]]
    others = (row for row in answer.tables["tried"] if row["edit"] not in finalists)
    is_open = any(row["verdict"] != WORDS[FAIL] for row in others)
    games, targets = answer.request["games"] or 0, []
    for row in (row for row in answer.tables["targets"] if row["edit"] == finalists[0]):
        least, most = row["allowed_low"], row["allowed_high"]
        allowed = (-math.inf if least is None else least, math.inf if most is None else most)
        judged = judge_target(estimate_in(row, "value"), games, allowed)
        if judged.verdict == FAIL and is_open:
            judged = Judged(UNDECIDED, judged.estimate, 2 * games)
        keys = {"entrant": row["subject"], "edit": row["edit"]}
        name = tuple((key, value) for key, value in keys.items() if value)
        targets.append(OwnTarget(name, row["column"], row[IS_RATE], judged, allowed))
    return targets


VIEW = View(
    question="what is the smallest change that meets the target?",
    tables={
        "table": _OF_TARGETS,
        "targets": dataclasses.replace(_OF_TARGETS, title="Every figure of those edits"),
        "tried": Shape(["edit"], {"excess": Measure(AMOUNT)}, title="Every edit that was tried"),
        "gains": GAINS,
    },
    sentences={
        "no change.meets": "The rules meet the target as they stand: at worst, " + _FIGURE,
        "no change.undecided": "Nothing was shown to meet the target, but the rules as they stand "
        "may: at worst, " + _FIGURE,
        "edit.meets": "The smallest edit that was shown to meet the target is {subject[0]}: "
        "at worst, " + _FIGURE,
        "edit.undecided": "Nothing was shown to meet the target, but {subject[0]} may: "
        "at worst, " + _FIGURE,
        "edit.misses": "No edit that was tried meets the target. The nearest is {subject[0]}: "
        + _FIGURE,
        "nearest": "Nothing was shown to meet the target. The nearest of the {finalists} that "
        "were played in full is {subject[0]}: " + _FIGURE,
        UNSAFE: "That is unsafe: the entrants gain so unequally from better play that "
        "{subject[0]} would move by {size:+points}. See: dicesim exploit",
        "few games": "More games can decide it: raise {option}.",
        "not ruled out": "{edits:count.other edit} had too few games to rule out: "
        "raise {option}, or vary less.",
        "smaller": "Smaller, but not decided by these games: {subject:listed}.",
        "as it stands": "As the rules stand, " + _FIGURE,
        "method": "{tried:,} of {edits:,} edits were {how}, "
        "and the best confirmed on a fresh seed.",
        "method.exact": "{tried:,} of {edits:,} edits were {how}.",
    },
    plot="study_plots:tune",
    each="edit",
    remark="Each edit shows its worst figure, on a fresh seed. The intervals hold all at once.",
    main_blocks=study_blocks.of_edits,
    guarded=["targets"],
    asked=("entrants", "vary", "target"),
    holds_at_once="targets",
    own_targets=_of_the_best_edit,
)
