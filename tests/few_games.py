"""Cuts the games of the manual's examples and of the notebooks, which only have to run."""

from dicesim.studies.plan import request
from dicesim.studies.run import inquiry

CUT = 25


def play_few_games(setattr=setattr):
    """No cell plays more than a small share of its game's usual number."""
    effort, allowance = request._effort, inquiry.Inquiry.allowance.fget

    def less(games, precision, confidence, usual):
        count, aim = effort(games, precision, confidence, usual)
        return count and min(count, max(usual // CUT, 20)), aim

    setattr(request, "_effort", less)
    setattr(inquiry.Inquiry, "allowance", property(lambda study: allowance(study) / CUT))
