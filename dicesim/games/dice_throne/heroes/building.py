"""Builds a hero's record from its abilities and their upgrades, around its cards."""

import contextlib
import dataclasses
import functools
import json
from typing import Any, NamedTuple

import numpy as np

from dicesim.games.dice_throne import rolls, tokens
from dicesim.games.dice_throne import state as dt
from dicesim.games.dice_throne.heroes import reading
from dicesim.games.dice_throne.heroes.card_building import DICE_OPS, Cards
from dicesim.games.dice_throne.heroes.files import Sheet, Table, key_of, merged
from dicesim.games.dice_throne.heroes.programs import Programs, Scope, added_up
from dicesim.games.dice_throne.heroes.reading import Reader, inside, within
from dicesim.games.dice_throne.rules import MAX_CP
from dicesim.kit import new
from dicesim.kit.custom import InputError, quoted

LEVEL_NAMES = ("i", "ii", "iii")
_HOOKS = {"upkeep": "on_upkeep", "activation": "on_activation", "turn-end": "on_turn_end"}


class Built(NamedTuple):
    record: dt.Hero
    symbols: tuple[str, ...]  # by face
    abilities: tuple[str, ...]
    variants: tuple[str, ...]
    cards: tuple[str, ...]  # those of the deck first
    deck_size: int  # with the promo card
    needs: dict[str, list[tuple[str, reading.Condition]]]  # by offensive ability and tier


def build(sheet: Sheet, promo: bool) -> Built:
    try:
        return _built(json.dumps(sheet.content, default=str), promo)
    except InputError as error:
        raise InputError(f"{sheet.source}: {error}") from None


@functools.lru_cache(maxsize=64)
def _built(content: str, promo: bool) -> Built:
    return _Builder(json.loads(content), promo).built()


class _Builder:
    def __init__(self, content: Table, promo: bool) -> None:
        reading.only(content, "key", ("faces", "abilities", "cards", "spending"))
        self._hero, self._programs = new(dt.Hero), Programs()
        self._variants: list[str] = []
        self._needs: dict[str, list[tuple[str, reading.Condition]]] = {}
        with within("faces"):
            self._reader = _reader_for(content.get("faces"))
        self._cards, parts = Cards(self._hero, self._programs, self._reader), {}
        for part in ("abilities", "cards", "spending"):
            with within(part):
                parts[part] = reading.table(content.get(part, {}))
        self._abilities = parts["abilities"]
        if not 1 <= len(self._abilities) <= dt.MAX_ABILITIES:
            raise InputError(
                f"a hero has 1 to {dt.MAX_ABILITIES} abilities, not {len(self._abilities)}."
            )
        for name, card in parts["cards"].items():
            with within(f"cards.{name}"):
                self._cards.deck_card(name, reading.table(card), promo)
        self._each_ability(self._upgrades)
        self._deck_size = len(self._cards.names)
        if self._deck_size > dt.MAX_DECK:
            raise InputError(
                f"the deck has more than the limit of {dt.MAX_DECK} cards, upgrades included."
            )
        if "blind" not in parts["spending"]:
            raise InputError(
                "spending.blind is what Blind does to this hero, and cannot be left out."
            )
        for name, way in parts["spending"].items():
            with within(f"spending.{name}"):
                self._cards.spending(name, reading.table(way))
        self._each_ability(self._ability)

    def built(self) -> Built:
        hero = self._hero
        hero.ability_count = len(self._abilities)
        for face, symbol in enumerate(self._reader.symbol_of):
            hero.symbol_of[face] = symbol
        for cp in range(MAX_CP + 1):
            hero.up_to_cp[cp] = sum(
                1 << k for k in range(len(self._cards.names)) if hero.cards[k].cost <= cp
            )
        for number, op in enumerate(self._programs.ops):
            parts = {**vars(op), **vars(op.amount)}
            for name in parts.keys() - {"amount"}:
                setattr(hero.ops[number], name, parts[name])
            hero.cp_scales |= op.code == dt.DAMAGE and op.amount.per_cp > 0
        for number, condition in enumerate(self._programs.tests):
            packed = sum(least << 4 * symbol for symbol, least in enumerate(condition.symbols))
            for name in (*vars(condition), "reads_dice", "reads_state"):
                setattr(
                    hero.tests[number],
                    name,
                    packed if name == "symbols" else getattr(condition, name),
                )
        patterns, which = np.unique(np.asarray(hero.met), return_inverse=True)
        np.asarray(hero.patterns)[: len(patterns)], np.asarray(hero.pattern_of)[:] = patterns, which
        hero.pattern_count = len(patterns)
        faces = tuple(self._reader.symbols[symbol] for symbol in self._reader.symbol_of)
        names = (tuple(self._abilities), tuple(self._variants), tuple(self._cards.names))
        return Built(hero, faces, *names, self._deck_size, self._needs)

    def _each_ability(self, step: Any) -> None:
        for number, (name, ability) in enumerate(self._abilities.items()):
            with within(f"abilities.{name}"):
                step(number, name, reading.table(ability))

    def _upgrades(self, number: int, name: str, given: Table) -> None:
        for level in (level for level in (1, 2) if LEVEL_NAMES[level] in given):
            with inside(LEVEL_NAMES[level].upper()):
                if "unlocked-by" in given or "cost" not in reading.table(given[LEVEL_NAMES[level]]):
                    raise InputError(
                        "an upgrade needs its cost, and an ability that is there from the start."
                    )
                card, _ = self._cards.new_card(
                    f"{name} {LEVEL_NAMES[level].upper()}", "upgrades", "deck"
                )
                card.ability, card.level = number, level
                card.cost = self._reader.at(given[LEVEL_NAMES[level]], "cost", high=MAX_CP)
                self._hero.levels[number][level].cost = card.cost

    def _ability(self, number: int, name: str, given: Table) -> None:
        home, first = (
            self._unlocking(given.pop("unlocked-by")) if "unlocked-by" in given else (number, 0)
        )
        changes: list[Any] = [{}, *(given.pop(level, None) for level in LEVEL_NAMES[1:])]
        variants = passives = 0
        for level, change in enumerate(changes):
            if change is not None:
                given = merged(
                    given, {key: value for key, value in change.items() if key != "cost"}
                )
                label = f"{name} {LEVEL_NAMES[level].upper()}" if level else name
                with inside(LEVEL_NAMES[level].upper()) if level else contextlib.nullcontext():
                    variants, passives = self._level(number, label, reading.table(given))
            if level >= first:
                self._hero.levels[home][level].variants |= variants
                self._hero.levels[home][level].passives |= passives

    def _unlocking(self, text: Any) -> tuple[int, int]:
        name, _, level = key_of(text).rpartition("-")
        upgraded = self._abilities.get(name)
        if (
            level not in LEVEL_NAMES[1:]
            or not isinstance(upgraded, dict)
            or not upgraded.get(level)
        ):
            raise InputError(
                f'unlocked-by must name an upgrade, such as "smack II", not {quoted(text)}.'
            )
        return list(self._abilities).index(name), LEVEL_NAMES.index(level)

    def _level(self, number: int, label: str, given: Table) -> tuple[int, int]:
        """The set of its variants, and of its passives."""
        if reading.switch(given, "passive"):
            return 0, sum(self._passive(number, label, *entry) for entry in given.items())
        if "defence" in given:
            dice = self._reader.at(given, "defence", 1, 1, rolls.DICE)
            del given["defence"]
            scope = Scope(self._reader, dt.ATTACKER, dice=dt.DEFENCE, rolls=rolls.of_size(dice))
            variant, bit = self._variant(number, label, given, scope)
            variant.defence_dice, variant.frequency = dice, 1.0
            variant.poor_faces = self._programs.poor_faces(
                range(variant.start, variant.end), self._reader
            )
            self._cards.mark(bit, "defences")
            return bit, 0
        if "needs" not in given:
            raise InputError("an ability has needs, or defence, or is passive.")
        return self._offence(number, label, given), 0

    def _offence(self, number: int, label: str, given: Table) -> int:
        is_ultimate, variants, taken = reading.switch(given, "ultimate"), 0, set[int]()
        with inside("needs"):
            needs = reading.table(given.pop("needs"))
        tiers = max((len(value) for value in needs.values() if isinstance(value, list)), default=1)
        for tier in reversed(range(max(1, tiers))):
            reader = dataclasses.replace(self._reader, tier=tier, tiers=max(1, tiers))
            with inside("needs"):
                condition = reader.condition(needs, ())
                every = enumerate(rolls.of_size(rolls.DICE))
                met = {
                    k: roll for k, roll in every if condition.is_met_by(roll[0], reader.symbol_of)
                }
                if not met:
                    raise InputError("five dice cannot meet this.")
            best = [roll for k, roll in met.items() if k not in taken]
            if not best:
                raise InputError("needs must list its tiers from the easiest to the hardest.")
            frequency = added_up(chance for _, chance in best)
            scope = Scope(
                reader, dt.TARGET, True, dt.OFFENCE, [(faces, p / frequency) for faces, p in best]
            )
            variant, bit = self._variant(number, label, given, scope)
            variant.is_ultimate, variant.frequency = is_ultimate, frequency
            variant.symbols = sum(
                1 << symbol for symbol, least in enumerate(condition.symbols) if least
            )
            if len(met) == rolls.ROLL_COUNT and self._always_goes_again(variant.start, variant.end):
                raise InputError(
                    "it triggers itself without end: any roll meets it, and it gives another."
                )
            for roll in met.keys() - taken:
                self._hero.met[roll] |= bit
            variants, taken = variants | bit, taken | met.keys()
            words = " ".join(f"{reader.number(value)} {key}" for key, value in needs.items())
            if (words, condition) not in self._needs.setdefault(list(self._abilities)[number], []):
                self._needs[list(self._abilities)[number]].append((words, condition))
        return variants

    def _always_goes_again(self, start: int, end: int) -> bool:
        again = (op for op in self._programs.ops[start:end] if op.chance > 0.999)
        return any(
            op.code == dt.EXTRA_PHASE or (op.code, op.subject) == (dt.GIVE, tokens.STUN)
            for op in again
        )

    def _variant(
        self, number: int, label: str, effects: Table, scope: Scope
    ) -> tuple[dt.Variant, int]:
        if len(self._variants) == dt.MAX_VARIANTS:
            raise InputError(
                f"the hero has more than the limit of {dt.MAX_VARIANTS} levels and tiers."
            )
        program, variant = (
            self._programs.add(effects, scope),
            self._hero.variants[len(self._variants)],
        )
        ops = [self._programs.ops[k] for k in program]
        if any(op.code in DICE_OPS for op in ops):
            raise InputError("only a card or a passive can change dice.")
        if sum(op.who == dt.TARGET or op.code == dt.AFTER for op in ops) > dt.MAX_WAITING // 2:
            raise InputError(
                f"it has more than the limit of {dt.MAX_WAITING // 2} effects on its target."
            )
        variant.ability, variant.start, variant.end = number, program.start, program.stop
        self._variants.append(label)
        return variant, 1 << len(self._variants) - 1

    def _passive(self, number: int, label: str, key: str, value: Any) -> int:
        reading.only(
            {} if key.startswith("use") else {key: 0}, "part of a passive", (*_HOOKS, "use")
        )
        with inside(key):
            given = reading.table(value)
            if key in _HOOKS and given.keys() & {"cost", "only-if", "timing"}:
                raise InputError(
                    "this happens by itself, with no cost or timing. For a condition, use if."
                )
            needing = given.pop("needing", None) if key == "activation" else None
            every = rolls.of_size(rolls.DICE)
            scope = (
                Scope(self._reader, dt.TARGET, True, dt.OFFENCE, every)
                if key == "activation"
                else None
            )
            timing = "never" if key in _HOOKS else given.get("timing", "instant")
            card, bit = self._cards.playable(
                f"{label}, {key.replace('-', ' ')}", given | {"timing": timing}, scope
            )
            card.ability = number
            card.needing = (
                1 << reading.word(needing, "symbol", self._reader.symbols) if needing else 0
            )
            self._cards.mark(bit, _HOOKS.get(key, ""))
            ops = self._programs.ops[card.start : card.end]
            # A card that is drawn can be sold.
            back = added_up(
                op.chance * (op.amount.constant + op.from_dice)
                for op in ops
                if op.code in (dt.GAIN_CP, dt.STEAL_CP, dt.DRAW)
            )
            if key not in _HOOKS and back >= card.cost:
                raise InputError(
                    "it triggers itself without end. It must cost more CP than it brings back."
                )
            if (
                key == "activation"
                and not needing
                and self._always_goes_again(card.start, card.end)
            ):
                raise InputError(
                    "it triggers itself without end: each ability would give another roll."
                )
        return bit


def _reader_for(faces: Any) -> Reader:
    if (
        not isinstance(faces, list)
        or len(faces) != rolls.FACES
        or not all(isinstance(f, str) and f for f in faces)
    ):
        raise InputError("a hero lists the symbols on the six faces of its dice, from 1 to 6.")
    symbols = tuple(dict.fromkeys(map(key_of, faces)))
    for symbol in (symbol for symbol in symbols if symbol in reading.RESERVED):
        raise InputError(
            f"{quoted(symbol)} means something else in a hero's file. Rename that symbol."
        )
    return Reader(symbols, tuple(symbols.index(key_of(face)) for face in faces))
