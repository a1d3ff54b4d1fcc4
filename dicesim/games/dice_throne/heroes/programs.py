"""Compiles a table of effects to a run of ops."""

import dataclasses
import functools
import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from dicesim.games.dice_throne import rolls, tokens
from dicesim.games.dice_throne import state as dt
from dicesim.games.dice_throne.heroes import schema
from dicesim.games.dice_throne.heroes.files import Table
from dicesim.games.dice_throne.heroes.reading import Amount, Condition, Reader, inside
from dicesim.kit.bits import has
from dicesim.kit.custom import InputError, unknown

Rolls = list[tuple[tuple[int, ...], float]]

_DAMAGE = {"damage": dt.NORMAL, "undefendable": dt.UNDEFENDABLE, "pure": dt.PURE}
_FOR_SELF = {"heal": dt.HEAL, "cp": dt.GAIN_CP, "draw": dt.DRAW, "prevent": dt.PREVENT}
_AGAINST = {"lose-cp": dt.LOSE_CP, "steal-cp": dt.STEAL_CP, "discard": dt.DISCARD}
_OF_AN_ATTACK = {"add": dt.ADD, "recoil": dt.RECOIL, "collateral": dt.COLLATERAL}
_SWITCHES = {
    "make-undefendable": dt.MAKE_UNDEFENDABLE,
    "reflect-half": dt.REFLECT,
    "cancel": dt.CANCEL,
    "extra-phase": dt.EXTRA_PHASE,
    "transfer": dt.TRANSFER,
}
_MOST_NESTED = 6


@dataclass
class Instruction:
    code: int
    who: int = dt.SELF
    subject: int = 0
    amount: Amount = field(default_factory=Amount)
    end: int = 0
    dice: int = dt.OFFENCE
    chance: float = 1.0
    from_dice: float = 0.0
    whose: int = dt.OWN


@dataclass(frozen=True)
class Scope:
    """Where effects stand. `rolls` are the ways that their dice can lie there, with the chances."""

    reader: Reader
    rival: int  # whom negative effects hit
    attacks: bool = False  # whether damage joins the attack
    dice: int | None = None
    rolls: Rolls = field(default_factory=lambda: [((), 1.0)])
    share: float = 1.0  # of the options of a choice
    friend: int = dt.SELF
    is_a_mod: bool = False
    may_cancel: bool = False
    depth: int = 0

    @property
    def chance(self) -> float:
        return self.share * added_up(chance for _, chance in self.rolls)


def added_up(numbers: Iterable[float]) -> float:
    """From left to right. `sum` rounds otherwise from Python 3.12 on, which tips a bot's ties."""
    return functools.reduce(operator.add, numbers, 0.0)


class Programs:
    """All of one hero's."""

    def __init__(self) -> None:
        self.ops: list[Instruction] = []
        self.tests: list[Condition] = []

    def add(self, effects: Table, scope: Scope) -> range:
        start = len(self.ops)
        picking = (
            self._emit(dt.PICK_PLAYER, scope, subject=dt.OPPONENT)
            if scope.rival == dt.FOE
            else None
        )
        self._block(effects, scope)
        if picking and not any(_hits(op, dt.FOE) for op in self.ops[start:]):
            picking.code, picking.end = dt.JUMP, start + 1
        if len(self.ops) >= dt.MAX_OPS or len(self.tests) > dt.MAX_TESTS:
            raise InputError(
                f"the hero passes the limit of {dt.MAX_OPS} effects, or {dt.MAX_TESTS} conditions."
            )
        return range(start, len(self.ops))

    def test(self, condition: Condition) -> int:
        if condition not in self.tests:
            self.tests.append(condition)
        return self.tests.index(condition)

    def _emit(self, code: int, scope: Scope, **parts: Any) -> Instruction:
        op = Instruction(code, chance=scope.chance, dice=scope.dice or 0, **parts)
        if any(op.amount.by_face):
            _need_dice(scope)
            total = added_up(
                chance * sum(op.amount.by_face[f] for f in faces) for faces, chance in scope.rolls
            )
            op.from_dice = scope.share * total / scope.chance if scope.chance else 0.0
        self.ops.append(op)
        return op

    def _block(self, effects: Any, scope: Scope, **changes: Any) -> None:
        scope = dataclasses.replace(scope, depth=scope.depth + 1, **changes)
        if scope.depth > _MOST_NESTED:
            raise InputError(f"effects are nested more than {_MOST_NESTED} deep.")
        given = scope.reader.value(schema.TABLE, effects)
        kinds = [key for key in _DAMAGE if given.get(key)]
        if len(kinds) > 1:
            raise InputError(f"an attack is of one kind. Set {kinds[0]} or {kinds[1]} to 0.")
        for key, value in sorted(given.items(), key=lambda pair: pair[0] != "first"):
            compile_it = self._compiler_for(key, scope)
            with inside(key):
                compile_it(key, value, scope)

    def _compiler_for(self, key: str, scope: Scope) -> Callable[[str, Any, Scope], None]:
        named = {
            **dict.fromkeys(
                (*_DAMAGE, *_FOR_SELF, *_AGAINST, *_OF_AN_ATTACK, *tokens.NAMES), self._amount
            ),
            **dict.fromkeys(_SWITCHES, self._switch),
            **{f"on-{symbol}": self._on for symbol in scope.reader.symbols},
            "if": self._if,
            "choose": self._choose,
            "roll": self._roll,
            "after": self._after,
            "first": lambda _, value, scope: self._block(value, scope),
            "to-any": self._to_any,
            "spend": self._spend,
            "limit": self._limit,
            "remove": self._remove,
            "set-die": self._set_die,
            "reroll": self._reroll,
            "attempt": self._attempt,
        }
        stem = key.partition("-")[0]
        found = named.get(key) or (named[stem] if stem in ("if", "choose") else None)
        if found is None and stem == "on":
            raise InputError(unknown("symbol", key[3:], scope.reader.symbols))
        if found is None:
            raise InputError(unknown("effect or token", key, named))
        return found

    def _amount(self, key: str, value: Any, scope: Scope) -> None:
        if key == "prevent" and isinstance(value, str):
            self._emit(scope.reader.value(schema.SHARE, value), scope, who=scope.friend)
            return
        amount, subject = scope.reader.amount(value), 0
        if key in _DAMAGE:
            code, who, subject = (
                dt.DAMAGE if scope.attacks else dt.TYPELESS,
                scope.rival,
                _DAMAGE[key],
            )
        elif key in tokens.NAMES:
            code, subject = dt.GIVE, tokens.NAMES.index(key)
            who = scope.rival if has(tokens.NEGATIVE, subject) else scope.friend
        else:
            code = (_FOR_SELF | _AGAINST | _OF_AN_ATTACK)[key]
            who = scope.rival if key in _AGAINST else scope.friend
        if key in (*_OF_AN_ATTACK, "stun") and not scope.attacks:
            raise InputError("this belongs to an offensive ability or a mod, and not to its after.")
        if code == dt.DAMAGE and scope.is_a_mod:
            raise InputError("a mod has the kind of its attack. Use add.")
        if amount != Amount():
            self._emit(code, scope, who=who, subject=subject, amount=amount)

    def _switch(self, key: str, value: Any, scope: Scope) -> None:
        scope.reader.value(schema.SWITCH, value)  # A key that is false never gets here.
        if key == "cancel" and not scope.may_cancel:
            raise InputError("only Blind can cancel an ability. Give that token instead.")
        if key in ("extra-phase", "make-undefendable") and scope.rival != dt.TARGET:
            raise InputError(
                "this belongs to an offensive ability, or to a card for one's own attack."
            )
        self._emit(_SWITCHES[key], scope, who=scope.friend)

    def _on(self, key: str, value: Any, scope: Scope) -> None:
        shows = scope.reader.table(schema.Needs, {key.removeprefix("on-"): 1})
        self._branch(scope.reader.condition(shows), value, None, scope)

    def _if(self, _: str, value: Any, scope: Scope) -> None:
        given = scope.reader.table(schema.Branch, value)
        self._branch(scope.reader.condition(given, given), given.then, given.otherwise, scope)

    def _branch(self, condition: Condition, then: Any, otherwise: Any, scope: Scope) -> None:
        if condition.reads_dice:
            _need_dice(scope)
        met = [roll for roll in scope.rolls if condition.is_met_by(roll[0], scope.reader.symbol_of)]
        test = self._emit(dt.IF, scope, subject=self.test(condition))
        self._block(then, scope, rolls=met)
        jump = self._emit(dt.JUMP, scope, subject=condition.reads_state) if otherwise else None
        test.end = len(self.ops)
        if jump:
            rest = (
                scope.rolls if condition.reads_state else [r for r in scope.rolls if r not in met]
            )
            self._block(otherwise, scope, rolls=rest)
            jump.end = len(self.ops)

    def _choose(self, _: str, value: Any, scope: Scope) -> None:
        options = scope.reader.value(schema.OPTIONS, value)
        choice = self._emit(dt.CHOOSE, scope, subject=len(options))
        for effects in options:
            option = self._emit(dt.OPTION, scope)
            self._block(effects, scope, share=scope.share / len(options))
            option.end = len(self.ops)
        choice.end = len(self.ops)

    def _roll(self, _: str, value: Any, scope: Scope) -> None:
        if scope.dice == dt.SIDE_ROLL:
            raise InputError("a roll cannot hold another roll.")
        given = scope.reader.table(schema.Roll, value)
        terms = Amount(given.rerolls, token=given.reroll_costs)
        self._emit(dt.ROLL, scope, subject=given.dice, amount=terms)
        self._block(
            given.rest,
            scope,
            dice=dt.SIDE_ROLL,
            rolls=rolls.of_size(given.dice),
            share=scope.chance,
        )

    def _after(self, _: str, value: Any, scope: Scope) -> None:
        if not scope.attacks or scope.dice != dt.OFFENCE:
            raise InputError("after belongs to an offensive ability, outside its rolls.")
        op = self._emit(dt.AFTER, scope)
        self._block(value, scope, attacks=False)
        op.end = len(self.ops)

    def _to_any(self, _: str, value: Any, scope: Scope) -> None:
        self._emit(dt.PICK_PLAYER, scope, subject=dt.ANYONE)
        self._block(value, scope, friend=dt.CHOSEN, rival=dt.CHOSEN, attacks=False)

    def _spend(self, _: str, value: Any, scope: Scope) -> None:
        given = scope.reader.table(schema.Spend, value)
        op = self._emit(dt.SPEND, scope, subject=given.what, amount=Amount(given.most))
        start = len(self.ops)
        with inside("each"):
            self._block(given.each, scope)
        for inner in self.ops[start:]:
            if inner.code in (dt.SPEND, dt.AFTER) or (
                _hits(inner, dt.TARGET) and inner.code != dt.DAMAGE
            ):
                raise InputError(
                    "each cannot hold a spend, an after, or any harm to the target but damage."
                )
        op.end = len(self.ops)

    def _limit(self, _: str, value: Any, scope: Scope) -> None:
        for name, amount in scope.reader.table(schema.Limits, value).rest.items():
            with inside(name):
                token, raised = tokens.NAMES.index(name), scope.reader.amount(amount)
            self._emit(dt.RAISE_LIMIT, scope, who=scope.friend, subject=token, amount=raised)

    def _remove(self, _: str, value: Any, scope: Scope) -> None:
        self._emit(dt.REMOVE, scope, subject=scope.reader.value(schema.REMOVAL, value))

    def _set_die(self, _: str, value: Any, scope: Scope) -> None:
        given = scope.reader.table(schema.SetDie, value)
        times = Amount(given.times)
        self._emit(dt.SET_DIE, scope, whose=given.whose, subject=given.to, amount=times)

    def _reroll(self, _: str, value: Any, scope: Scope) -> None:
        given = scope.reader.table(schema.Reroll, value)
        self._emit(dt.REROLL, scope, whose=given.whose, amount=Amount(given.times))

    def _attempt(self, _: str, value: Any, scope: Scope) -> None:
        self._emit(dt.ATTEMPT, scope, subject=scope.reader.value(schema.ATTEMPT, value))


def _need_dice(scope: Scope) -> None:
    if scope.dice is None:
        raise InputError("there are no dice here to count. Put it inside a roll.")


def _hits(op: Instruction, who: int) -> bool:
    return op.code < dt.FIRST_WITHOUT_AMOUNT and op.who == who
