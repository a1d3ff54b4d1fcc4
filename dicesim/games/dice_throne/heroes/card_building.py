"""Builds a hero's cards: those of its deck, its ways to spend tokens, and its passives."""

from typing import Any

from dicesim.games.dice_throne import state as dt
from dicesim.games.dice_throne import tokens
from dicesim.games.dice_throne.heroes import schema
from dicesim.games.dice_throne.heroes.programs import Programs, Scope
from dicesim.games.dice_throne.heroes.reading import Reader
from dicesim.kit.bits import has
from dicesim.kit.custom import InputError

_TIMINGS = {
    "main": "main",
    "instant": "instant",
    "roll": "in_roll_phase",
    "mod": "mods",
    "commit": "at_commit",
    "after": "after_hit",
    "never": "",
}
DICE_OPS = (dt.SET_DIE, dt.REROLL, dt.ATTEMPT)


class Cards:
    def __init__(self, hero: dt.Hero, programs: Programs, reader: Reader) -> None:
        self._hero, self._programs, self._reader = hero, programs, reader
        self.names: list[str] = []

    def new_card(self, name: str, *sets: str) -> tuple[dt.Card, int]:
        if len(self.names) == dt.MAX_CARDS:
            raise InputError(
                f"the hero has more than the limit of {dt.MAX_CARDS} cards and passives."
            )
        card, bit = self._hero.cards[len(self.names)], 1 << len(self.names)
        card.token = card.only_if = card.ability = dt.NONE
        self.names.append(name)
        self.mark(bit, *sets)
        return card, bit

    def mark(self, bit: int, *sets: str) -> None:
        for name in filter(None, sets):
            setattr(self._hero, name, getattr(self._hero, name) | bit)

    def deck_card(self, name: str, given: schema.DeckCard, with_promo: bool) -> None:
        _, bit = self.playable(name, given)
        if with_promo or not given.promo:
            self.mark(bit, "deck")

    def spending(self, name: str, given: schema.Spending) -> None:
        token = given.token
        if has(tokens.NEGATIVE, token) and (name, token) != ("blind", tokens.BLIND):
            raise InputError("a negative token cannot be spent.")
        card, bit = self.playable(name, given)
        card.token = token
        self._hero.by_token[token] |= bit
        if token == tokens.CHI and given.timing == "mod":
            self.mark(bit, "adds_chi")
        if token == tokens.BLIND:
            self._hero.blind_roll = len(self.names) - 1

    def playable(
        self, name: str, given: schema.Playable, scope: Scope | None = None
    ) -> tuple[dt.Card, int]:
        timing = given.timing
        card, bit = self.new_card(name, _TIMINGS[timing])
        card.cost = given.cost
        rival = dt.TARGET if timing in ("mod", "commit", "after") else dt.FOE
        if given.only_if is not None:
            condition = self._reader.condition(state=given.only_if)
            card.only_if = self._programs.test(condition)
            rival = dt.ATTACKER if condition.attacked else rival
            self.mark(bit, "conditional")
        is_a_mod = timing == "mod"
        usual = Scope(self._reader, rival, is_a_mod, is_a_mod=is_a_mod, may_cancel=name == "blind")
        program = self._programs.add(given.rest, scope or usual)
        card.start, card.end = program.start, program.stop
        self._note_needs(bit, [self._programs.ops[k] for k in program], timing)
        return card, bit

    def _note_needs(self, bit: int, ops: list[Any], timing: str) -> None:
        """So that a card is offered only where it could do something."""
        codes = {op.code for op in ops} - {dt.JUMP, dt.IF, dt.PICK_PLAYER}
        if codes & {*DICE_OPS} and (dt.ROLL in codes or timing not in ("roll", "instant")):
            raise InputError(
                "a card that changes dice has the timing roll or instant, and no roll."
            )
        for op in (op for op in ops if op.code in DICE_OPS):
            self.mark(bit, "changes_dice")
            if op.code == dt.ATTEMPT:
                self._hero.needs_attempt_at[op.subject] |= bit
            else:
                self._hero.needs_dice_of[op.whose] |= bit
        if codes - {dt.ROLL} and codes <= {dt.PREVENT, dt.HALVE, dt.AVOID, dt.ROLL}:
            self.mark(bit, "guards_anyone" if ops[-1].who == dt.CHOSEN else "guards_self")
        if codes and codes <= {dt.REMOVE, dt.TRANSFER}:
            is_own = ops[-1].code == dt.REMOVE and ops[-1].subject == dt.ONE_OWN
            self.mark(bit, "needs_own_token" if is_own else "needs_a_token")
