"""The edits that might mend one card, and the study that tells what each does to it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from dicesim.studies.impact.banning import Impact
from dicesim.studies.plan.knobs import Knob
from dicesim.studies.plan.request import Setup
from dicesim.studies.price.items import feature_named_in
from dicesim.verbs.balancing import ImpactOptions

_MOST_EDITS = 4


class ImpactUnder(Impact):
    """Of changed rules, with learned bots that were trained under the usual ones."""

    def __init__(self, options: ImpactOptions, changes: Mapping[str, Any], *, adapts: bool) -> None:
        self._changes, self._adapts = changes, adapts
        super().__init__(options)

    def adjusted(self, setup: Setup) -> Setup:
        return setup.taught_here(adapts=self._adapts).changed(self._changes)


def edits_of(feature: str, features: Sequence[str], knobs: Sequence[Knob]) -> list[dict[str, Any]]:
    """What makes the card like the others in its table, or else its numbers halved and doubled."""
    own = [knob for knob in knobs if feature_named_in(knob.key, features) == [feature]]
    edits = [{knob.key: new} for knob in own for new in _like_its_peers(knob, knobs)]
    for knob in () if edits else own:
        if type(knob.value) is int and knob.value > 0:
            edits += [{knob.key: knob.value // 2}, {knob.key: knob.value * 2}]
    return edits[:_MOST_EDITS]


def _like_its_peers(knob: Knob, knobs: Sequence[Knob]) -> Iterator[Any]:
    def column(each: Knob) -> tuple[str, str]:
        return each.key.partition(".")[0], each.key.rpartition(".")[2]

    peers = [
        k.value for k in knobs if k.is_in_table and k is not knob and column(k) == column(knob)
    ]
    if not knob.is_in_table or not peers or knob.value in peers or None in (knob.value, *peers):
        return
    if type(knob.value) in (int, float):
        if not min(peers) <= knob.value <= max(peers):
            yield min(max(knob.value, min(peers)), max(peers))
    elif knob.others:
        yield Counter(peers).most_common(1)[0][0]
