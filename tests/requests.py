"""A checked request, for tests that look at its cells."""

from dicesim.games import find_game
from dicesim.studies.kinds import kind_named
from dicesim.studies.plan.option_values import changes_from
from dicesim.studies.plan.request import Setup


def request_for(kind, game, rules=None, set=None, **options):
    setup = Setup(game=find_game(game), layers=tuple(changes_from(rules, set)), **options)
    return kind_named(kind).request(setup)


def cells_of(request):
    return request.kind.cells(request)
