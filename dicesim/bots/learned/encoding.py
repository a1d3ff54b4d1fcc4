"""Chooses the inputs for a game's fields, from what a pilot has shown of them."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from dicesim.bots.learned import inputs
from dicesim.bots.learned.fields import Field, Numbers, fields_of
from dicesim.bots.learned.inputs import BAG, BITS, COPIES, LARGEST, NONE, NUMBER, SEAT
from dicesim.bots.learned.network import FIRST_INPUT, MAX_ROWS
from dicesim.bots.learned.pilot import Pilot, Seen, is_a_bit_set, is_rerolled
from dicesim.engine.kernel.records import Layout, dtype_of

INPUT = dtype_of(inputs.Input)

_ONE_HOT_UP_TO = 16  # values
_BUCKETS, _COARSE_BUCKETS = 8, 6
_SHORT = 8  # The places of a longer pile, or of a longer secret row, are not told apart.
_NO_USUAL = -(2**62)
# Where a game has too many inputs, the last of these go first.
_NEEDED, _HELPFUL, _NEVER_SEEN_TO_CHANGE = range(3)


class _Scale(NamedTuple):
    """How values become rows. These are fields of an `Input`."""

    kind: int
    row_count: int
    least: int = 0
    step: int = 1
    usual: int = _NO_USUAL
    slope: float = 0.0


class _Choice(NamedTuple):
    need: int
    field: Field
    scale: _Scale
    seat_axis: int | None
    is_shared: bool  # whether all the places of its rows have the same weights


def inputs_for(position: Layout, pilot: Pilot, most_seats: int) -> tuple[Any, bool]:
    """The inputs, or None if there would be too many; and whether any holds a secret.

    With no `most_seats`, the position is already as the mover sees it.
    """
    fields, choices, sees_secrets = fields_of(position), list[_Choice](), False
    by_seat = pilot.rows_by_seat(fields, most_seats) if most_seats else {}
    for whole in fields:
        axis = next((k for k, each in enumerate(whole.axes) if each.row in by_seat), None)
        room, is_sure = by_seat[whole.axes[axis].row] if axis is not None else (0, True)
        field = (
            whole if axis is None or whole.axes[axis].length == room else whole.split(axis, room)
        )
        seen = pilot.seen(field)
        may_be_a_seat = most_seats and field.kind.kind == "i"
        for first_seat in pilot.first_seats_in(seen) if may_be_a_seat else [None]:
            for seat_axis in [axis] if is_sure else [axis, None]:  # In doubt, it gets both.
                choices += _choices(field, seen, seat_axis, first_seat, pilot.seats)
        sees_secrets |= _is_secret(field, seen, axis)
    for need in (_NEVER_SEEN_TO_CHANGE, _HELPFUL, _NEEDED):
        listed = _laid_out([choice for choice in choices if choice.need <= need], pilot.seats)
        if fits(listed, pilot.seats):
            return listed, sees_secrets
    return None, sees_secrets


def row_count_of(listed: Any, seats: int) -> int:
    """Of a network with these inputs."""
    ends = listed["first_row"] + listed["row_count"] * np.where(listed["owner"] == NONE, 1, seats)
    return int(ends.max(initial=FIRST_INPUT))


def fits(listed: Any, seats: int) -> bool:
    return (
        len(listed) <= inputs.MAX_INPUTS
        and row_count_of(listed, seats) <= MAX_ROWS
        and sum(len(words_read_by(given)) for given in listed) <= inputs.MAX_WATCHERS
    )


def words_read_by(given: Any) -> list[int]:
    size = (given["width"] or 8) * (given["slot"] if given["kind"] == BAG else 1)
    own = range(given["offset"] // 8, (given["offset"] + size + 7) // 8)
    return sorted({*own, *([int(given["guard"]) // 8] if given["guard"] != NONE else [])})


def _has_no_places(field: Field, seen: Seen, seat_axis: int | None) -> bool:
    """Whether only its content counts, as with a deck."""
    long = [axis for k, axis in enumerate(field.axes) if k != seat_axis and axis.length > _SHORT]
    is_dealt = bool((seen.before != seen.dealt).any())
    is_shuffled = is_dealt and any(axis.is_a_pile for axis in field.axes)
    return (
        is_shuffled or is_rerolled(field, seen) or any(axis.is_a_pile or is_dealt for axis in long)
    )


def _is_secret(field: Field, seen: Seen, seat_axis: int | None) -> bool:
    """Whether its inputs change when the secrets are dealt again."""
    if _has_no_places(field, seen, seat_axis):
        return bool((np.sort(seen.before) != np.sort(seen.dealt)).any())
    return bool((seen.before != seen.dealt).any())


def _choices(
    field: Field, seen: Seen, seat_axis: int | None, first_seat: int | None, seats: int
) -> Iterator[_Choice]:
    values = seen.live if len(seen.live) else np.zeros(1, np.int64)
    is_constant = values.min() == values.max()
    is_bits = field.kind.kind == "i" and is_a_bit_set(seen)
    if first_seat is not None:
        scales = [_Scale(SEAT, seats + 1, first_seat)]
    elif is_bits:
        bits = 64 if values.min() < 0 else min(64, int(values.max()).bit_length() + 8)
        scales = [_Scale(BITS, bits, usual=0)]
    else:
        scales = _scales_of_a_number(values, field)
    places = [k for k in range(len(field.axes)) if k != seat_axis]
    is_pooled = bool(places) and not is_constant and field.kind.kind != "b" and field.is_a_row
    if is_pooled and _can_be_a_bag(field, values, seat_axis) and scales[0].kind == NUMBER:
        yield _Choice(_NEEDED, field, _scale_of_a_bag(values, seen), seat_axis, is_shared=False)
    elif (
        places
        and not is_constant
        and (not field.is_a_row or _has_no_places(field, seen, seat_axis))
    ):
        yield _Choice(_NEEDED, field, scales[0], seat_axis, is_shared=True)
    if not _has_no_places(field, seen, seat_axis):
        is_also_shared = bool(places) and not field.is_a_row
        for number, scale in enumerate(scales):
            need = _HELPFUL if number or is_also_shared else _NEEDED
            yield _Choice(
                _NEVER_SEEN_TO_CHANGE if is_constant else need, field, scale, seat_axis, False
            )


def _scales_of_a_number(values: Numbers, field: Field) -> list[_Scale]:
    """Good play reaches further than random play, so there are rows beyond what was seen."""
    values = np.clip(values, -LARGEST, LARGEST)
    kinds, counts = np.unique(values, return_counts=True)
    usual, low, high = int(kinds[counts.argmax()]), int(kinds[0]), int(kinds[-1])
    if field.kind.kind == "b":
        return [_Scale(NUMBER, 3, usual=usual)]
    span = high - low
    slope = 1 / max(span, 4) if span != 1 else 0.0
    low, high = (min(low, 0) if low >= 0 and low <= span + 4 else low - span - 2), high + span + 4

    def scale(step: int, slope: float) -> _Scale:
        below, above = -((low - usual) // step), -((usual - high) // step)
        return _Scale(NUMBER, below + above + 2, usual - below * step, step, usual, slope)

    is_small = span < _ONE_HOT_UP_TO and field.kind.kind == "i"
    fine = scale(1 if is_small else max(1, span // _BUCKETS), slope)
    return [fine, scale(span // _COARSE_BUCKETS, 0.0)] if span >= 3 * _COARSE_BUCKETS else [fine]


def _can_be_a_bag(field: Field, values: Numbers, seat_axis: int | None) -> bool:
    *outer, last = field.axes
    is_plain = field.kind.kind == "i" and seat_axis != len(outer)
    has_own_length = last.is_a_pile or not any(axis.is_a_pile for axis in outer)
    return (
        is_plain and has_own_length and int(values.max()) - int(values.min()) < inputs.MAX_ITEMS - 8
    )


def _scale_of_a_bag(values: Numbers, seen: Seen) -> _Scale:
    least = int(values.min()) - 1
    items = len(values) * seen.before.shape[-1] // (2 * seen.before.size)  # on average
    amount = math.sqrt(_SHORT / max(items, _SHORT))
    return _Scale(BAG, (int(values.max()) - least + 5) * COPIES, least, slope=amount)


def _laid_out(choices: Sequence[_Choice], seats: int) -> Any:
    listed, row = [], FIRST_INPUT
    for _, field, scale, seat_axis, is_shared in choices:
        is_a_bag, firsts = scale.kind == BAG, dict[tuple[int, ...], int]()
        shape = field.offsets.shape
        for place in np.ndindex(shape[:-1] if is_a_bag else shape):
            owner = NONE if seat_axis is None else place[seat_axis]
            if owner >= seats:
                continue
            name = () if is_shared else tuple(n for k, n in enumerate(place) if k != seat_axis)
            if name not in firsts:
                firsts[name] = row
                row += scale.row_count * (1 if owner == NONE else seats)
            at = (*place, 0) if is_a_bag else place
            slot = shape[-1] if is_a_bag else field.slots[at]
            where = (field.offsets[at], field.width, field.guards[at], slot, owner, firsts[name])
            listed.append((scale.kind, *where, *scale[1:]))
    return np.array(listed, INPUT)
