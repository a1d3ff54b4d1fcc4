"""Each study finds the truth that was planted for it."""

import icepool
import numpy as np
import pytest

import dicesim
from dicesim.engine.play.bans import TALLIED
from dicesim.studies.impact.banning import Impact
from dicesim.verbs.balancing import ImpactOptions
from tests.requests import cells_of, request_for
from tests.studies.balance.duel import GAME, share

SURE = {"confidence": 0.99999}  # so that an interval holds the truth whatever the seed
PAIR = {"entrants": "rock,paper"}


def holds(row, truth):
    return row["low"] <= truth <= row["high"]


def test_sensitivity_measures_each_step_and_flags_no_idle_rule():
    found = dicesim.sensitivity(GAME, rules={"rock": 2}, **SURE)
    table = found.table.set_index(["rule", "changed_to"])
    assert found.table["rule"][0] in ("upside_down", "together")
    rock = found.effects.query("rule == 'rock' and changed_to == '3' and entrant == 'rock'")
    assert holds(rock.iloc[0], share(3) - share(2))
    assert holds(rock.iloc[1], 1)  # its score
    assert "seat" in table["moves"]["first", "1"]
    for rule in ("colour", "glossy"):
        assert set(table["moves"][rule]) == {"no game altered"}
    assert "No game was altered by" in found.findings[-1]


def test_sensitivity_does_not_flag_a_rule_that_alters_games_but_no_rate():
    """Both sides gain alike, so games change and no rate does."""
    found = dicesim.sensitivity(GAME, only="sides,axe", set="sword=0", bots="random", **SURE)
    assert not found.table["moves"].str.contains("win|seat").any()
    assert found.table["win_effect"].abs().min() > 0


def test_a_study_to_a_precision_gives_both_entrants_the_first_seat_equally_often():
    found = dicesim.sensitivity(GAME, only="rock", precision=0.05, **PAIR)
    assert found.request["games"] % 2 == 0


def test_sensitivity_of_exact_odds_is_exact():
    sides = {"entrants": "armor,infantry", "exact": True, "repeat": 1000}
    found = dicesim.sensitivity("empire-of-dice", only="units.armor.attack", **sides)
    moved = dicesim.compare("empire-of-dice", change="units.armor.attack=2", **sides).table
    own = found.effects.query("changed_to == '2'")
    assert own["difference"].tolist() == pytest.approx(moved["difference"].tolist())


def test_a_card_made_too_strong_tops_impact_and_a_useless_one_is_zero():
    found = dicesim.impact(GAME, rules={"sword": 8}, **SURE)
    assert found.table["feature"].tolist()[:3] == ["sword"] * 3
    rows = found.table.query("entrant == 'rock'").set_index("feature")
    assert holds(rows.loc["sword"], 0.5 - share(1 - 8))
    assert (holds(rows.loc["trinket"], 0), rows["uses"]["trinket"]) == (True, 1)
    assert rows["verdict"].to_dict() == {
        "sword": "helps",
        "trinket": "no clear effect",
        "axe": "dead",
        "junk": "dead",
        "applause": "not a move",
    }
    assert (np.isnan(rows["loss"]["applause"]), rows["uses"]["applause"]) == (True, 1)


def test_a_ban_that_leaves_no_move_yields_and_is_counted():
    table = dicesim.impact(GAME, set="only_swords=true", games=400, **PAIR).table
    assert table.set_index("feature")["yields"]["sword"].tolist() == [1, 1]
    assert set(table.query("feature == 'axe'")["verdict"]) == {"never on offer"}


def test_a_bot_that_asks_for_a_banned_move_makes_the_most_passive_one():
    row = dicesim.impact(GAME, only="sword", bots="swordsman", **PAIR, **SURE).table.iloc[0]
    assert holds(row, 0.5 - share(-2))


def test_a_ban_binds_the_playouts_of_search():
    """With swords in its playouts the trinket, which costs no turn, would seem the best move."""
    rules = {"sword": 12, "axe": 4, "sides": 2, "first": -2}
    request = request_for(
        "simulate", GAME, bots="search:300,idle", rules=rules, seating="fixed", **PAIR
    )
    tally = cells_of(request)[0].banning(0, [0]).play(range(200)).tally
    sword, axe, *_ = tally.counter_sums[: -len(TALLIED), 0]
    assert (sword, axe) == (0, 200)


def test_in_a_cooperative_game_all_are_banned_and_all_climb_the_ladder():
    def rate(bonus):
        return float((2 @ icepool.d20 + bonus).probability(">", 20))

    options = {"set": "together=true", "kind": "simulate", **PAIR, **SURE}
    assert holds(dicesim.impact(GAME, only="sword", **options).table.iloc[0], rate(4) - rate(2))
    assert holds(
        dicesim.skill(GAME, bots="idle,greedy", **options).table.iloc[0], rate(4) - rate(0)
    )


def test_metagame_gives_thirds_for_rock_paper_scissors():
    found = dicesim.metagame(GAME, set="counter=6", confidence=0.999)
    assert all(
        holds(row, 1 / 3) and row["high"] - row["low"] < 0.1 for _, row in found.table.iterrows()
    )
    assert found.cycles.iloc[0].tolist()[:3] == ["rock", "scissors", "paper"]
    assert (set(found.table["tier"]), len(found.dominated)) == ({1}, 0)


def test_metagame_splits_tiers_and_finds_the_dominated_only_where_the_data_do():
    found = dicesim.metagame(GAME, set="paper=4", **SURE)
    assert found.table[["entrant", "tier", "share"]].iloc[0].tolist() == ["paper", 1, 1]
    assert found.table["tier"].tolist() == [1, 2, 2]
    assert found.dominated[["entrant", "by"]].values.tolist() == [
        ["rock", "paper"],
        ["scissors", "paper"],
    ]
    assert "do not settle the mix" in dicesim.metagame(GAME, confidence=0.9999).findings[0]


def test_a_game_of_pure_luck_shows_no_skill():
    found = dicesim.skill(GAME, rules={"sword": 0, "axe": 0}, **SURE)
    assert set(found.table["verdict"]) == {"no clear edge"}
    assert (len(found.table), found.findings[0].startswith("No skill shows")) == (5, True)


def test_the_edge_of_a_rung_is_that_of_its_better_moves_whichever_entrant_is_strong():
    found = dicesim.skill(GAME, bots="idle,greedy", rules={"sword": 5, "rock": 6}, **PAIR, **SURE)
    assert holds(found.table.iloc[0], (share(5 + 6) + share(5 - 6)) / 2 - 0.5)


def test_a_game_is_decided_at_once_if_its_dice_are_rolled_first():
    drama = dicesim.skill(GAME, bots="idle,greedy", set="early=true", games=400).drama
    assert drama["value"].tolist() == [0, 0, 0]


def test_leads_and_comebacks_follow_from_the_first_die():
    """It is the only news before the end. Noise in the playouts can only lower a threshold."""
    rolls = range(1, 21)

    def upsets(chance):
        return 2 * sum(20 - roll for roll in rolls if (roll - 0.5) / 20 >= chance) / 380

    found = dicesim.skill(GAME, bots="idle,swordsman", set="only_swords=true", games=2e6, **SURE)
    drama = found.drama.set_index("figure")
    for figure, threshold in (("lead_changes", 2 / 3), ("comeback_rate", 3 / 4)):
        assert drama["high"][figure] > upsets(threshold)
        assert drama["low"][figure] < upsets(threshold - 0.125)
    halfway = sum((roll - 1) * (roll - 0.5) / 20 for roll in rolls) / 190
    assert holds(found.chances.iloc[0], 0.5)
    assert holds(found.chances.iloc[-1], halfway)


def test_robustness_marks_what_holds_what_flips_and_what_is_unsure():
    options = {"rules": {"rock": 4}, "rivals": "random", "change": "rock=0", **PAIR, **SURE}
    found = dicesim.robustness(GAME, **options)
    verdicts = found.trials.query("finding == 'rock is too strong'").set_index("trial")["verdict"]
    assert verdicts.to_dict() == {
        "bots=random": "holds",
        "upside_down=true": "flips",
        "glossy=true": "holds",
        "rock=0": "flips",
    }
    few = dicesim.robustness(GAME, **options | {"games": 2_000}).trials
    assert few.query("trial == 'rock=0'")["verdict"].tolist()[0] == "unsure"
    assert holds(found.table.iloc[0], share(4) - 0.5)
    assert "That rock is too strong flips under upside_down=true and rock=0." in found.findings


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("impact dice-world-war", "nobody makes a decision"),
        ("skill dice-world-war", "all luck"),
        ("metagame dice-world-war", "no games between two seats"),
        ("robustness dice-wars --kind combat --entrants hero1,hero2", "no fair share"),
        ("impact dice-wars --only rerol", 'Did you mean "reroll"'),
        ("sensitivity dice-wars --only max_unit", 'Did you mean "max_units"'),
        ("sensitivity dice-wars --budget soon", "30s or 10m"),
        ("sensitivity dice-wars --budget 1m --games 5", "not both"),
        ("skill dice-wars --bots greedy", "two or more"),
        ("metagame dice-wars --show seats", "unknown table"),
    ],
)
def test_a_study_that_cannot_apply_says_why(cli, words, cause):
    ran = cli(words)
    assert (ran.status, cause in ran.err) == (2, True), ran.err


def test_a_budget_gives_a_number_of_games_that_gives_the_same_again():
    found = dicesim.sensitivity(GAME, only="rock", budget="1s")
    again = dicesim.sensitivity(GAME, only="rock", games=found.request["games"], threads=1)
    assert (again.digest, again.to_csv()) == (found.digest, found.to_csv())


def test_among_many_entrants_fair_is_a_share_of_the_fair_rate():
    """Two points would pass a country that never wins: its fair share is 0.4%."""
    found = dicesim.tune("dice-world-war", vary="sea_rivals=3:4", games=2000)
    row = found.table.iloc[0]
    assert (row["allowed_low"], row["allowed_high"]) == pytest.approx((0.8 / 240, 1.2 / 240))
    assert row["verdict"] != "meets"


def test_a_ban_passes_over_a_partner_whose_feature_of_that_number_is_another():
    given = {"entrants": "barbarian,monk,paladin,pyromancer", "set": "teams=true", "games": 12}
    study = Impact(ImpactOptions("dice-throne", **given))
    banned = {
        ban.feature: [k for k, own in enumerate(study._cells_under(ban)[0].bans) if own >= 0]
        for ban in study._bans
        if ban.entrant == "barbarian"
    }
    own, common = (next(v for k, v in banned.items() if n in k) for n in ("smack", "get-that"))
    assert (own, common) == ([0], [0, 2])
