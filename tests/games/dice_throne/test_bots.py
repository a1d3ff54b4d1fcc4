"""`greedy` plays every hero well, and the game keeps to the contract."""

import itertools

import pytest

import dicesim
from dicesim.games.dice_throne.heroes.files import IN_THE_BOX
from dicesim.games.dice_throne.rules import DiceThroneRules
from tests.games.conformance import changes_some_game
from tests.games.dice_throne.position import Position

OWN_TOKENS = {
    "barbarian": "concussion stun",
    "moon-elf": "blind entangle targeted evasive",
    "pyromancer": "burn knockdown stun fire-mastery",
    "monk": "knockdown chi cleanse evasive",
    "paladin": "accuracy blessing crit protect retribution",
    "shadow-thief": "poison shadows sneak-attack",
}


@pytest.fixture(scope="module")
def matrix():
    return dicesim.matchups("dice-throne", games=2_000, rules={"promo_cards": True})


@pytest.fixture(scope="module")
def careless():
    options = {"bots": "sloppy:0.2", "games": 1_000, "rules": {"promo_cards": True}}
    return dicesim.matchups("dice-throne", **options)


@pytest.mark.parametrize("hero", IN_THE_BOX)
def test_greedy_beats_random_with_every_hero(hero):
    table = dicesim.simulate(
        "dice-throne", entrants=[hero] * 2, bots="greedy,random", games=2_000
    ).table
    assert table["low"][0] > 0.95


def test_under_one_in_a_thousand_games_is_unfinished(matrix):
    assert (matrix.table["unfinished"] / matrix.table["games"]).max() < 0.001


@pytest.mark.parametrize("hero", IN_THE_BOX)
def test_every_ability_upgrade_card_and_token_of_a_hero_can_be_used(careless, hero):
    uses = careless.features.query("entrant == @hero").set_index("feature")["mean"]
    wanted = [name for name in uses.index if not name.startswith("tokens.")]
    wanted += [f"tokens.{name}" for name in OWN_TOKENS[hero].split()]
    assert sum(name.startswith("cards.") for name in wanted) == 33
    assert [name for name in wanted if not uses[name]] == []


def test_greedy_has_a_use_for_every_card_but_some_upgrades(matrix):
    unused = matrix.features.query("mean == 0 and feature.str.startswith('cards.')")["feature"]
    assert [name for name in unused if not name.endswith("II")] == []


@pytest.mark.parametrize(
    ("hero", "spent"),
    [
        ("monk", "chi-to-add chi-to-prevent cleanse evasive"),
        ("paladin", "accuracy crit protect retribution tithe,"),
        ("shadow-thief", "sneak-attack"),
    ],
)
def test_greedy_spends_the_tokens_that_it_gets(hero, spent):
    story = "".join(
        str(dicesim.replay("dice-throne", entrants=[hero, "pyromancer"], index=k)) for k in range(8)
    )
    assert [way for way in spent.split() if f"{hero} uses {way}" not in story] == []


def test_it_keeps_the_dice_with_the_best_exact_expectation(write):
    """With one attempt left, against every keep and every way that the others can fall."""
    damage = {"three": 6, "pairs": 9, "run": 14}
    write(
        "own.toml",
        """faces = ["a", "a", "a", "b", "b", "c"]
        abilities.three = { needs = { a = 3 }, undefendable = 6 }
        abilities.pairs = { needs = { b = 2, c = 2 }, undefendable = 9 }
        abilities.run = { needs = { straight = 5 }, undefendable = 14 }""",
    )

    def worth(dice):
        met = {
            "three": sum(d <= 3 for d in dice) >= 3,
            "run": len(set(dice)) == 5 and max(dice) - min(dice) == 4,
        }
        met["pairs"] = dice.count(4) + dice.count(5) >= 2 and dice.count(6) >= 2
        return max([damage[name] for name in met if met[name]], default=0)

    def expected(kept):
        rolls = list(itertools.product(range(1, 7), repeat=5 - len(kept)))
        return sum(worth([*kept, *roll]) for roll in rolls) / len(rolls)

    for shown in ("12346", "23455", "14566", "11456", "23356", "44466", "12466"):
        dice, move = (
            list(map(int, shown)),
            Position("own.toml,monk", shown, attempts=2).roll().greedy(),
        )
        best = max(
            expected(kept) for n in range(6) for kept in set(itertools.combinations(dice, n))
        )
        for again in move.removeprefix("reroll ") if "reroll" in move else "":
            dice.remove(int(again))
        assert expected(dice) == pytest.approx(best)


def test_it_changes_dice_for_its_own_ultimate_and_against_anothers():
    game = Position(rolls="56666", attempts=1, health=15).hold(0, "tip-it")
    game.hold(1, "so-wild").roll()
    assert [game.greedy(), game.do("tip-it").greedy(), game.do("5 to 6").greedy()] == [
        "tip-it",
        "5 to 6",
        "rage",
    ]
    assert game.do("rage").greedy() == "so-wild"


def test_it_saves_a_defensive_card_for_a_blow_that_matters():
    small = (
        Position(rolls="11145")
        .hold(1, "not-this-time")
        .give(1, chi=3)
        .roll()
        .do("smack", *["chi-to-prevent"] * 3, "pass", "pass")
    )
    large = Position(rolls="12345").hold(1, "not-this-time").roll().do("reckless", "pass", "pass")
    assert (small.greedy(), large.greedy()) == ("pass", "not-this-time")


def test_it_upgrades_and_sells_an_upgrade_that_is_outdone():
    game = Position().hold(0, "smack II", "smack III", cp=3).main()
    assert [game.greedy(), game.do("smack III").greedy()] == ["smack III", "sell smack II"]


def test_the_game_keeps_to_the_contract():
    verification = dicesim.verify("dice-throne", cases=4, rules={"max_turns": 30})
    assert verification.passed, verification


@pytest.mark.parametrize(
    "option",
    [name for name, field in DiceThroneRules.model_fields.items() if field.default is False],
)
def test_every_option_changes_some_game(option):
    entrants = IN_THE_BOX[:4] if option == "teams" else IN_THE_BOX
    assert changes_some_game(
        "dice-throne", option, most=3_000, entrants=entrants, bots="sloppy:0.1"
    )


def test_dearer_upgrades_do_not_make_a_hero_stronger():
    dear = [
        "smack",
        "sturdy-blow",
        "fortitude",
        "overpower",
        "mighty-blow",
        "reckless",
        "crit-bash",
    ]
    changes = {f"heroes.barbarian.abilities.{name}.II.cost": 15 for name in dear}
    options = {"entrants": "barbarian,monk", "games": 6_000}
    before = dicesim.simulate("dice-throne", **options).table
    after = dicesim.simulate("dice-throne", rules=changes, **options).table
    assert after["low"][0] < before["high"][0]


def test_it_keeps_the_shadows_for_an_attack():
    own_turn = Position("shadow-thief,barbarian").hold(0, "enter-the-shadows", cp=4).main()
    attacked = Position("barbarian,shadow-thief", "12345").hold(1, "enter-the-shadows", cp=4)
    attacked.player(1).variants &= ~attacked.rules.heroes[1].defences
    attacked.roll().do("reckless")
    assert (own_turn.greedy(), "enter-the-shadows" in played_out(attacked)) == ("pass", True)


def played_out(game):
    moves = []
    while game.asked:
        moves.append(game.greedy())
        game.do(moves[-1])
    return moves


def test_it_sets_a_defence_die_to_cancel_an_attack():
    """Two shadows keep all the damage off, and a six is a shadow."""
    game = Position("barbarian,shadow-thief", "12345 6333").hold(1, "six-it", cp=1)
    played_out(game.roll().do("reckless"))
    assert (game.hand(1), game.health[1]) == ([], 50)


def test_it_plays_a_card_that_completes_an_ability():
    game = Position(rolls="14666", attempts=1).hold(0, "six-it", cp=1).roll()
    assert [game.greedy(), game.do("six-it").do(game.greedy()).greedy()] == ["six-it", "crit-bash"]


def test_it_does_not_attack_a_hero_who_will_fall_at_upkeep():
    def target(poison):
        game = Position("barbarian,monk,paladin", "11145").give(1, poison=poison)
        game.state.health[1] = 2
        return game.roll().do("smack").greedy()

    assert (target(1), target(2)) == (1, 2)
