"""Builds a hero's record from its abilities and their upgrades, around its cards."""

import dataclasses
import functools
import hashlib
import json
from typing import Any, NamedTuple

import numpy as np

from dicesim.games.dice_throne import rolls, tokens
from dicesim.games.dice_throne import state as dt
from dicesim.games.dice_throne.heroes import reading, schema
from dicesim.games.dice_throne.heroes.card_building import DICE_OPS, Cards
from dicesim.games.dice_throne.heroes.files import Sheet, Table, key_of, merged
from dicesim.games.dice_throne.heroes.programs import Programs, Scope, added_up
from dicesim.games.dice_throne.heroes.reading import Reader, inside, within
from dicesim.games.dice_throne.heroes.schema import LEVEL_NAMES
from dicesim.games.dice_throne.rules import MAX_CP
from dicesim.kit import new
from dicesim.kit.custom import InputError, quoted

_HOOKS: dict[str, tuple[type[schema.Hook], str]] = {  # each with its set in the hero's record
    "upkeep": (schema.Hook, "on_upkeep"),
    "activation": (schema.Activation, "on_activation"),
    "turn-end": (schema.Hook, "on_turn_end"),
}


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
        file = reading.read_file(content)
        self._hero, self._programs = new(dt.Hero), Programs()
        self._mark = int(hashlib.sha256(repr((content, promo)).encode()).hexdigest()[:15], 16)
        self._variants: list[str] = []
        self._hits_per_cp: dict[int, float] = {}  # by ability
        self._needs: dict[str, list[tuple[str, reading.Condition]]] = {}
        self._reader = Reader.for_faces(file.faces)
        self._cards = Cards(self._hero, self._programs, self._reader)
        for name, card in file.cards.items():
            with within(f"cards.{name}"):
                self._cards.deck_card(name, self._reader.table(schema.DeckCard, card), promo)
        self._abilities: dict[str, schema.Ability] = {}
        for number, (name, ability) in enumerate(file.abilities.items()):
            with within(f"abilities.{name}"):
                self._abilities[name] = self._reader.table(schema.Ability, ability)
                self._upgrades(number, name, self._abilities[name])
        self._deck_size = len(self._cards.names)
        if self._deck_size > dt.MAX_DECK:
            raise InputError(
                f"the deck has more than the limit of {dt.MAX_DECK} cards, upgrades included."
            )
        for name, way in file.spending.items():
            with within(f"spending.{name}"):
                self._cards.spending(name, self._reader.table(schema.Spending, way))
        for number, (name, ability) in enumerate(self._abilities.items()):
            with within(f"abilities.{name}"):
                self._ability(number, name, ability)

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
        hero.pattern_count, hero.hits_per_cp = len(patterns), added_up(self._hits_per_cp.values())
        hero.mark = self._mark
        faces = tuple(self._reader.symbols[symbol] for symbol in self._reader.symbol_of)
        names = (tuple(self._abilities), tuple(self._variants), tuple(self._cards.names))
        return Built(hero, faces, *names, self._deck_size, self._needs)

    def _upgrades(self, number: int, name: str, ability: schema.Ability) -> None:
        for level, upgrade in ability.upgrades.items():
            card, _ = self._cards.new_card(_label(name, level), "upgrades", "deck")
            card.ability, card.level, card.cost = number, level, upgrade.cost
            self._hero.levels[number][level].cost = upgrade.cost

    def _ability(self, number: int, name: str, ability: schema.Ability) -> None:
        home, first = number, 0
        if ability.unlocked_by is not None:
            home, first = self._unlocking(ability.unlocked_by)
        given = ability.rest
        variants, passives = self._level(number, name, given)
        for level in range(first, dt.LEVELS):
            if level in ability.upgrades:
                given = merged(given, ability.upgrades[level].rest)
                with inside(LEVEL_NAMES[level].upper()):
                    variants, passives = self._level(number, _label(name, level), given)
            self._hero.levels[home][level].variants |= variants
            self._hero.levels[home][level].passives |= passives

    def _unlocking(self, text: Any) -> tuple[int, int]:
        """The ability and the level of the upgrade that is named."""
        wanted = key_of(text)
        for number, (name, ability) in enumerate(self._abilities.items()):
            for level in ability.upgrades:
                if wanted == f"{name}-{LEVEL_NAMES[level]}":
                    return number, level
        raise InputError(
            f'unlocked-by must name an upgrade, such as "smack II", not {quoted(text)}.'
        )

    def _level(self, number: int, label: str, level: Table) -> tuple[int, int]:
        """The set of its variants, and of its passives."""
        given = self._reader.value(schema.TABLE, level)
        with inside("passive"):
            is_passive = self._reader.value(schema.SWITCH, given.pop("passive", False))
        if is_passive:
            parts = self._reader.table(schema.Passive, given).rest
            return 0, sum(self._passive(number, label, *part) for part in parts.items())
        if "defence" in given:
            return self._defence(number, label, self._reader.table(schema.Defence, given)), 0
        if "needs" in given:
            return self._offence(number, label, self._reader.table(schema.Offence, given)), 0
        raise InputError("an ability has needs, or defence, or is passive.")

    def _defence(self, number: int, label: str, given: schema.Defence) -> int:
        dice = given.defence
        scope = Scope(self._reader, dt.ATTACKER, dice=dt.DEFENCE, rolls=rolls.of_size(dice))
        variant, bit = self._variant(number, label, given.rest, scope)
        variant.defence_dice = dice
        self._cards.mark(bit, "defences")
        return bit

    def _offence(self, number: int, label: str, given: schema.Offence) -> int:
        variants, taken = 0, set[int]()
        for tier in reversed(range(given.tiers)):
            reader = dataclasses.replace(self._reader, tier=tier, tiers=given.tiers)
            with inside("needs"):
                condition = reader.condition(reader.table(schema.Needs, given.needs))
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
            variant, bit = self._variant(number, label, given.rest, scope)
            variant.is_ultimate = given.ultimate
            self._hits_per_cp[number] = frequency * self._damage_per_cp(variant)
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
            words = " ".join(
                f"{reader.value(schema.NUMBER, n)} {key}" for key, n in given.needs.items()
            )
            if (words, condition) not in self._needs.setdefault(list(self._abilities)[number], []):
                self._needs[list(self._abilities)[number]].append((words, condition))
        return variants

    def _damage_per_cp(self, variant: dt.Variant) -> float:
        return added_up(
            op.chance * op.amount.per_cp * (1 if op.amount.half == dt.WHOLE else 0.5)
            for op in self._programs.ops[variant.start : variant.end]
            if op.code == dt.DAMAGE
        )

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
        model, home = _HOOKS.get(key, (schema.Use, ""))
        with inside(key):
            part, scope, needing = self._reader.table(model, value), None, 0
            if isinstance(part, schema.Activation):
                scope = Scope(self._reader, dt.TARGET, True, dt.OFFENCE, rolls.of_size(rolls.DICE))
                needing = part.needing
            card, bit = self._cards.playable(f"{label}, {key.replace('-', ' ')}", part, scope)
            card.ability, card.needing = number, needing
            self._cards.mark(bit, home)
            if isinstance(part, schema.Use) and self._cp_brought_back(card) >= card.cost:
                raise InputError(
                    "it triggers itself without end. It must cost more CP than it brings back."
                )
            follows_every_ability = isinstance(part, schema.Activation) and not needing
            if follows_every_ability and self._always_goes_again(card.start, card.end):
                raise InputError(
                    "it triggers itself without end: each ability would give another roll."
                )
        return bit

    def _cp_brought_back(self, card: dt.Card) -> float:
        """On average. A card that is drawn can be sold."""
        return added_up(
            op.chance * (op.amount.constant + op.from_dice)
            for op in self._programs.ops[card.start : card.end]
            if op.code in (dt.GAIN_CP, dt.STEAL_CP, dt.DRAW)
        )


def _label(ability: str, level: int) -> str:
    return f"{ability} {LEVEL_NAMES[level].upper()}"
