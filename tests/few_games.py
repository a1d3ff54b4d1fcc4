"""Cuts the games of the manual's examples and of the notebooks, which only have to run."""

from dicesim.bots.learned import school
from dicesim.studies.plan.request import Setup
from dicesim.studies.run.balance_study import BalanceStudy

CUT = 25
_EFFORT = school.USUAL_EFFORT // 256


def play_few_games(setattr=setattr):
    """No cell plays more than a small share of its game's usual number, and training is short."""
    effort, allowance = Setup.effort, BalanceStudy.allowance.fget

    def less(setup, usual):
        count, aim = effort(setup, usual)
        return count and min(count, max(usual // CUT, 20)), aim

    setattr(Setup, "effort", less)
    setattr(school, "USUAL_EFFORT", _EFFORT)
    setattr(BalanceStudy, "allowance", property(lambda study: allowance(study) / CUT))
