"""One attack, through `combat`."""

import pytest

import dicesim

OVERFLOW, SURVIVES = {"shield_overflow": True}, {"weaker_attacker": "survives"}
CASES = {
    "the higher number wins": ("follower4", "follower3", {}, "attacker"),
    "a weaker attacker is destroyed": ("hero2", "hero3", {}, "defender"),
    "equal numbers destroy both": ("hero3", "hero3", {}, "both"),
    "an attacker adds its Power": ("follower2+power2", "hero3", {}, "attacker"),
    "a defender does not add its Power": ("hero4", "hero3+power6", {}, "attacker"),
    "an attacker's Shield does not save it": ("hero2+shield6", "hero3", {}, "defender"),
    "a Hero destroys a stronger bare Follower": ("hero1", "follower6", {}, "attacker"),
    "a Hero survives an equal Follower": ("hero3", "follower3+power1", {}, "attacker"),
    "a Follower may destroy a Hero": ("follower5", "hero4", {}, "attacker"),
    "a Shield breaks and saves a Follower": ("hero4+power2", "follower5+shield3", {}, "shield"),
    "equal strength breaks a Shield": ("follower3", "hero6+shield3", {}, "shield"),
    "less strength does nothing": ("hero2", "follower1+shield3", {}, "neither"),
    "a weaker attacker may survive": ("hero2", "hero3", SURVIVES, "neither"),
    "equals fall even so": ("hero3", "hero3", SURVIVES, "both"),
    "overflow destroys": ("follower6", "hero2+shield3", OVERFLOW, "attacker"),
    "overflow ties": ("follower6", "hero3+shield3", OVERFLOW, "both"),
    "overflow loses": ("follower6", "hero4+shield3", OVERFLOW, "defender"),
    "overflow lets a Hero through": ("hero4", "follower6+shield3", OVERFLOW, "attacker"),
    "nothing is left to overflow": ("hero3", "follower1+shield3", OVERFLOW, "shield"),
    "a whole Shield stops overflow": ("hero2", "follower1+shield3", OVERFLOW, "neither"),
    "weak overflow survives": ("follower4", "hero4+shield3", OVERFLOW | SURVIVES, "shield"),
}


@pytest.mark.parametrize("way", [{"exact": True}, {"games": 1_500}])
@pytest.mark.parametrize(("attacker", "defender", "rules", "outcome"), CASES.values(), ids=CASES)
def test_attack(attacker, defender, rules, outcome, way):
    table = dicesim.combat("dice-wars", attacker, defender, rules=rules, **way).table
    outcomes = ("attacker", "defender", "both", "neither", "shield")
    assert table[["outcome", "probability"]].values.tolist() == [
        [o, o == outcome] for o in outcomes
    ]


@pytest.mark.parametrize(
    ("unit", "cause"),
    [
        ("dragon4", "is not a unit"),
        ("power2", "is not a unit"),
        ("hero4+hero2", "is not a unit"),
        ("", "a name is missing"),
        ("hero4+power1+power2", "at most one Power"),
        ("hero0", "from 1 to 20"),
    ],
)
def test_a_unit_that_cannot_be_is_refused(unit, cause):
    with pytest.raises(dicesim.InputError, match=cause):
        dicesim.combat("dice-wars", unit, "hero1")
