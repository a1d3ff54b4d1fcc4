"""How often each sentence is said when it is false, over many seeds."""

import numpy as np
import pytest

import dicesim
from dicesim import kit
from dicesim.stats import intervals, nash
from dicesim.studies.impact.reading import SELDOM, is_dead
from dicesim.studies.results.claims import Balance
from dicesim.views.text.words import in_words
from tests.margins import assert_seldom
from tests.studies.balance.duel import GAME, share

PAIR = {"entrants": "rock,paper", "threads": 1}


def claims_on(seed, games, rules):
    answer = dicesim.simulate(GAME, seed=seed, games=games, rules=rules, **PAIR)._answer
    balance = Balance(answer.kind, "table", answer.points[0].labels, answer.tallies)
    return [claim.text for claim in balance.claims(0.95)]


def test_too_strong_is_seldom_said_of_a_gap_within_the_margin():
    rules = {"rock": 1, "first": 9, "sides": 11}
    gap = (share(1 + 9, 11) + share(1 - 9, 11)) / 2 - 0.5
    assert 0.015 < gap < 0.02
    said = ["rock is too strong" in claims_on(seed, 4_000, rules) for seed in range(300)]
    assert_seldom(said, 0.05)
    assert "rock is too strong" in claims_on(0, 4_000, {"rock": 3})


class Needle(kit.Rules):
    straw: int = kit.rule(0, "All but number 77 win 55%, each on dice of its own", 0, 599)


class Haystack(kit.Record):
    has_won: bool


def search_the_hay(state, rules, seating, chance):
    kit.bits.rekey(chance, rules.straw)
    state.has_won = kit.happens(chance, 0.5 if rules.straw == 77 else 0.55)


def result(state, rules, outcome):
    outcome.standing[0] = kit.WON if state.has_won else kit.LOST


def test_no_edit_is_seldom_said_to_meet_a_target_that_one_of_many_meets():
    parts = {"rules": Needle, "state": Haystack, "setup": search_the_hay, "result": result}
    game = kit.Game(name="hay", seats=1, **parts)
    options = {"vary": "straw=0:299", "target": "win_rate=0.48:0.52", "games": 8_000, "threads": 1}
    firsts = [dicesim.tune(game, seed=seed, **options).findings[0] for seed in range(12)]
    assert_seldom([finding.startswith("No edit") for finding in firsts], 0.05)


def test_the_most_of_all_is_seldom_said_of_one_of_two_equals():
    def is_said(seed, **rules):
        found = dicesim.impact(GAME, only="sword", rules=rules, games=2_000, seed=seed, **PAIR)
        return "the most of all" in found.findings[0]

    assert_seldom([is_said(seed, sword=8) for seed in range(80)], 0.05)
    assert is_said(0, sword=12, rock=9, paper=-9)


def test_moves_most_is_seldom_said_of_one_of_several_equals():
    """A step of rock or of paper, either way, moves the rates alike."""
    options = {"only": "rock,paper", "games": 4_000, "kind": "simulate", **PAIR}
    firsts = [dicesim.sensitivity(GAME, seed=seed, **options).findings[0] for seed in range(60)]
    assert all(finding.startswith("Win rates move") for finding in firsts)
    assert_seldom(["move most" in finding for finding in firsts], 0.05)


@pytest.mark.parametrize("rows", [1, 200])
def test_among_any_number_of_rows_a_living_one_is_seldom_called_dead(rows):
    uses = np.random.default_rng(0).binomial(5_000, SELDOM, (1_000, rows))
    assert_seldom([is_dead(int(least), 5_000, rows, 0.95) for least in uses.min(axis=1)], 0.05)
    assert is_dead(0, 5_000, rows, 0.95)


@pytest.mark.parametrize("fourth", [-0.01, 0, 0.01, -0.2])
def test_the_interval_of_a_nash_share_covers_also_at_the_edge_of_the_mix(fourth):
    """A cycle of three, and a fourth pick that does about as well against their mix, or badly."""
    edges = np.zeros((4, 4))
    edges[[0, 1, 2], [1, 2, 0]] = 0.1, 0.3, 0.2
    edges[3, :3] = np.array([0.1, -0.1, -0.1]) + fourth + 1e-6
    edges -= edges.T
    (truth,), dice, missed = nash.mixes_of(edges[None]), np.random.default_rng(0), []
    for _ in range(100):
        wins = np.triu(dice.binomial(2_000, 0.5 + edges), 1)
        wins += np.triu(2_000 - wins, 1).T
        low, high = nash.bounds_of(wins, 2_000, 0.95)
        missed.append(((truth < low - 1e-9) | (high + 1e-9 < truth)).any())
    assert_seldom(missed, 0.05)
    assert fourth > -0.1 or (high - low).max() < 0.25


def test_a_nash_mix_of_a_cycle_is_in_proportion_to_the_edge_between_the_other_two():
    edges = np.array([[0, 0.1, -0.2], [-0.1, 0, 0.3], [0.2, -0.3, 0]])
    assert nash.mixes_of(edges[None])[0] == pytest.approx(np.array([3, 2, 1]) / 6)


def test_a_figure_has_one_value_in_the_sentence_and_the_table():
    found = dicesim.impact(GAME, games=2_000, set="sword=4", **PAIR)
    row = next(
        r for _, r in found.table.iterrows() if f", {r['entrant']} loses" in found.findings[0]
    )
    loss = intervals.Estimate(row["loss"], row["low"], row["high"])
    assert f"loses {in_words(loss, 'points')}" in found.findings[0]
    found = dicesim.sensitivity(GAME, only="rock", games=2_000, **PAIR)
    shown = {f"{100 * abs(effect):.1f} points" for effect in found.table["win_effect"]}
    assert any(text in found.findings[0] for text in shown)
