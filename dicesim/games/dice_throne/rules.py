"""What a designer can change in Dice Throne, beside the heroes' own files."""

from typing import Any

from dicesim.kit import Rules, rule

FEWEST_SEATS, MAX_SEATS = 2, 6
MAX_CP, MAX_ATTEMPTS = 30, 5


def _assumed(text: str) -> Any:
    return rule(False, text, assumed=True)


class DiceThroneRules(Rules):
    teams: bool = rule(False, "Whether four play 2v2: the first and third against the others")
    health: int = rule(50, "Of a player in 1v1, and of a team", 1, 200)
    free_for_all_health: int = rule(35, "Of each of three to six players", 1, 200)
    overheal: int = rule(10, "How far healing may go past the starting health", 0, 100)
    starting_cp: int = rule(2, "CP at the start", 0, MAX_CP)
    max_cp: int = rule(15, "The most CP that a player can hold", 1, MAX_CP)
    starting_hand: int = rule(4, "Cards at the start", 0, 12)
    hand_limit: int = rule(6, "Cards that a player may keep at the end of a turn", 0, 12)
    attempts: int = rule(3, "Attempts at an offensive roll", 1, MAX_ATTEMPTS)
    max_turns: int = rule(
        200, "Turns, all players' together, after which a game is unfinished", 1, 2_000
    )
    promo_cards: bool = _assumed("whether each deck has its hero's promo card")
    ffa_health_2017: bool = _assumed("whether 3, 4 and more players have 30, 25 and 20 health")
    after_immediate: bool = _assumed(
        "whether effects marked after come as the ability is committed"
    )
    targeted_next_attack: bool = _assumed("whether Targeted spares the attack that inflicts it")
    blind_stops_ultimate: bool = _assumed("whether Blind can cancel an ultimate")
    crit_base_only: bool = _assumed("whether Crit's threshold leaves the modifiers out")
    retribution_always: bool = _assumed("whether Retribution returns damage that was avoided")
    shadows_attacks_only: bool = _assumed("whether collateral damage gets through Shadows")
    shadows_refresh: bool = _assumed("whether gaining Shadows again starts its time afresh")
    skip_clears_tokens: bool = _assumed(
        "whether a roll lost to Knockdown uses up Blind and Entangle"
    )
    main_rolls_only: bool = _assumed(
        "whether cards change only offensive, targeting and defensive rolls"
    )
    single_response: bool = _assumed(
        "whether each player has one chance to respond, not any number"
    )
    longbow_357: bool = _assumed("whether Longbow I deals 3, 5 and 7")
    exploding_double_arrow: bool = _assumed("whether Exploding Arrow II doubles Arrows, not Feet")
    ignite_base_5: bool = _assumed("whether Ignite II starts from 5")
    steadfast_at_2: bool = _assumed("whether Righteous Combat II already unlocks Steadfast")
    divine_per_sword: bool = _assumed("whether Divine Defense I deals 1 for each Sword")
    tithe_any_prayer: bool = _assumed("whether Tithe II pays for any Prayer that shows")
    dagger_cp_on_card: bool = _assumed("whether Dagger Strike I gives its CP on a Card, not a Bag")
    heroes: dict[str, Any] = rule(
        {},
        "Changes to the heroes' files, by the hero's name and the keys of its file",
        example=".barbarian.abilities.reckless.damage = 13\n.monk.cards.so-wild.cost = 3",
    )


# The readings of the heroes' figures, as changes to their files.
READINGS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "longbow_357": ("moon-elf", "longbow", {"damage": [3, 5, 7]}),
    "exploding_double_arrow": (
        "moon-elf",
        "exploding-arrow",
        {"ii": {"roll": {"damage": {"foot": 1, "arrow": 2}}}},
    ),
    "ignite_base_5": ("pyromancer", "ignite", {"ii": {"damage": {"base": 5}}}),
    "steadfast_at_2": ("paladin", "steadfast", {"unlocked-by": "righteous-combat II"}),
    "divine_per_sword": ("paladin", "divine-defense", {"on-sword": False, "damage": {"sword": 1}}),
    "tithe_any_prayer": (
        "paladin",
        "tithe",
        {"ii": {"activation": {"needing": False, "cp": 0, "on-prayer": {"cp": 1}}}},
    ),
    "dagger_cp_on_card": (
        "shadow-thief",
        "dagger-strike",
        {"on-bag": False, "on-card": {"cp": 1}, "ii": {"on-card": {"cp": 0}}},
    ),
}
