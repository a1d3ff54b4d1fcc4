"""The things that have a price: the rules that hold it, and the features that it pays for."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from dicesim.engine.game import loading
from dicesim.engine.game.moves import MAX_SHUNNED
from dicesim.engine.rules.data_tables import bounds_of
from dicesim.errors import InputError
from dicesim.studies.plan.knobs import Knob, picked
from dicesim.studies.run.balance_study import BalanceStudy

_PRICE_WORDS = {"cost", "costs", "price", "prices"}
_STEPS_IN_A_DECIMAL = 10


class Item(NamedTuple):
    name: str
    parts: Mapping[str, float]  # of its price, by key: one for each currency
    features: tuple[str, ...]
    owners: tuple[str, ...]  # the entrants who can take it, as they were typed
    step: float
    floor: float  # its lowest price

    @property
    def price(self) -> float:
        return sum(self.parts.values())

    @property
    def lowest_step(self) -> int:
        return math.ceil(round((self.floor - self.price) / self.step, 6))

    def price_at(self, steps: float) -> float:
        return self.price + steps * self.step

    def at(self, steps: int) -> "Item":
        """With a price that is so many steps higher, in the same mix of currencies."""
        total, first = self.price_at(steps), next(iter(self.parts))
        shares = {
            key: total * (part / self.price if self.price else key == first)
            for key, part in self.parts.items()
        }
        if isinstance(self.step, float):
            return self._replace(parts={key: round(share, 9) for key, share in shares.items()})
        parts = {key: math.floor(round(share, 9)) for key, share in shares.items()}
        by_remainder = sorted(parts, key=lambda key: parts[key] - shares[key])
        for key in by_remainder[: round(total) - sum(parts.values())]:
            parts[key] += 1
        return self._replace(parts=parts)


def items_of(study: BalanceStudy[Any], patterns: Sequence[str] | None) -> list[Item]:
    """A pattern picks among the game's prices or, if it fits none, among all of its numbers."""
    knobs = {knob.key: knob for knob in study.knobs() if type(knob.value) in (int, float)}
    features = _features_by_entrant(study)
    declared = {name: _declared(study, name, knobs, own) for name, own in features.items()}
    usual = list(dict.fromkeys(key for own in declared.values() for key in own))
    keys = set() if patterns else set(usual)
    for pattern in patterns or ():
        try:
            keys |= picked(usual, [pattern], "price", "of")
        except InputError:
            keys |= picked(list(knobs), [pattern], "rule", "of")
    groups: dict[tuple[tuple[str, ...], tuple[str, ...]], list[Knob]] = {}
    for key in filter(keys.__contains__, knobs):
        paid_for = {
            name: declared[name].get(key) or ([] if key in usual else feature_named_in(key, own))
            for name, own in features.items()
        }
        owners = tuple(n for n, own in paid_for.items() if own and {*own} <= {*features[n]})
        if owners and len(paid_for[owners[0]]) <= MAX_SHUNNED:
            groups.setdefault((tuple(paid_for[owners[0]]), owners), []).append(knobs[key])
    if patterns and not groups:
        raise InputError(
            f"of: {min(keys)} is the price of no feature. Its key must hold a feature's name, "
            "or else the Game must have prices."
        )
    return [_item(*group, own, len(features)) for group, own in groups.items()]


def _features_by_entrant(study: BalanceStudy[Any]) -> dict[str, list[str]]:
    """As each of them calls them."""
    labels, typed = study.base.labels, study.request.entrants
    seats = [(each, 1) for each in labels] if study.kind.is_paired else []
    seats = seats or [(labels[0], place) for place in range(len(typed))]
    return {
        name: list(filter(None, (each.own_name(place, f) for f in each.features)))
        for name, (each, place) in zip(typed, seats, strict=False)
    }


def _declared(
    study: BalanceStudy[Any], entrant: str, knobs: Mapping[str, Knob], features: Collection[str]
) -> Mapping[str, Sequence[str]]:
    if study.game.prices:
        with study.layout.files.in_use(), loading.explained():
            return study.game.prices(study.request.rules, entrant)
    return {
        key: feature_named_in(key, features)
        for key, knob in knobs.items()
        if _PRICE_WORDS & ({key.rpartition(".")[2]} if knob.is_in_table else {*_words(key).split()})
    }


def _words(text: str) -> str:
    return " " + " ".join(re.findall(r"[^\W_]+", text.casefold())) + " "


def feature_named_in(key: str, features: Collection[str]) -> list[str]:
    """The feature whose row the key is in, or else the longest whose name it holds. Or none."""
    row = "." + key.rpartition(".")[0]
    named = [name for name in features if row.endswith(f".{name}")]
    named = named or [name for name in features if _words(name) in _words(key)]
    return sorted(named, key=len)[-1:]


def _item(
    features: tuple[str, ...], owners: tuple[str, ...], knobs: Sequence[Knob], entrants: int
) -> Item:
    parts = {knob.key: knob.value for knob in knobs}
    price = sum(parts.values())
    is_decimal = any(knob.field and knob.field.annotation is float for knob in knobs)
    floors = [bounds_of(knob.field)[0] if knob.field else None for knob in knobs]
    floor = sum(min(0, price) if low is None else low for low in floors)
    name = features[0] if len(features) == 1 else " or ".join(features)
    name = f"{', '.join(owners)}: {name}" if len(owners) < entrants else name
    step = (abs(price) or 1) / _STEPS_IN_A_DECIMAL if is_decimal else 1
    return Item(name, parts, features, owners, step, max(floor, min(0, price)))
