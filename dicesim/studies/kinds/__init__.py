"""The three kinds of study: one table, every pair, and one fight."""

from dicesim.studies.kinds.combat import COMBAT
from dicesim.studies.kinds.kind import Kind
from dicesim.studies.kinds.matchups import MATCHUPS
from dicesim.studies.kinds.simulate import SIMULATE
from dicesim.studies.plan.option_values import one_of

__all__ = ["COMBAT", "MATCHUPS", "SIMULATE", "Kind", "kind_named"]

_KINDS = {kind.name: kind for kind in (SIMULATE, MATCHUPS, COMBAT)}


def kind_named(name: str) -> Kind:
    return _KINDS[one_of("kind", name, _KINDS)]
