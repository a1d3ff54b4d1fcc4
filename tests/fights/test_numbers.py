"""A fight that returns numbers, in each study that takes one."""

import math
from typing import NamedTuple

import matplotlib.pyplot as plt
import pytest

import dicesim
from dicesim import kit
from tests.fights.solving import plain_odds
from tests.margins import assert_rates_agree

GAMES = 50_000
VOLLEY = """
from dicesim import kit

def fight(attacker, defender, chance, bonus=0):
    hits = 0
    for _ in range(attacker):
        hits += kit.roll(chance, 6) + bonus >= defender
    if kit.roll(chance, 4) == 1:
        return kit.AGAIN
    if hits:
        return {"hits": hits, "lead": 2 * hits - attacker, "any": True}
    return {"any": False, "lead": -attacker, "hits": 0}
"""
BINOMIAL = [math.comb(6, hits) / 64 for hits in range(7)]


@pytest.fixture
def volley(write):
    yield write("volley.py", VOLLEY)
    plt.close("all")


def of(table, measure):
    return table[table["measure"] == measure]


def test_exact_odds_give_the_distribution_and_mean_of_each_number(volley):
    result = dicesim.combat(volley, 6, 4, exact=True)
    assert of(result.distribution, "hits")["probability"].tolist() == pytest.approx(BINOMIAL)
    assert of(result.distribution, "lead")["amount"].tolist() == list(range(-6, 7, 2))
    assert result.table["mean"].tolist() == pytest.approx([3, 0, 63 / 64])
    assert result.summary["mean_hits"][0] == 3
    assert [bar.get_height() for bar in result.plot().containers[0]] == pytest.approx(BINOMIAL)


def test_rolled_numbers_agree_with_their_odds(volley):
    result = dicesim.combat(volley, 6, 4, games=GAMES, confidence=0.99999, keep_games=True)
    assert_rates_agree(of(result.distribution, "hits")["probability"], BINOMIAL, GAMES)
    assert (result.table["low"] < [3, 0, 63 / 64]).all()
    assert (result.table["high"] > [3, 0, 63 / 64]).all()
    assert (result.games["lead"] == 2 * result.games["hits"] - 6).all()
    ways = ({"threads": 1}, {"threads": 3}, {"debug": True})
    assert len({dicesim.combat(volley, 6, 4, games=200, **way).digest for way in ways}) == 1


def test_a_sweep_has_a_mean_and_a_distribution_for_each_point(volley):
    result = dicesim.sweep(volley, entrants=[6, 4], vary={"bonus": [-1, 0, 1]}, exact=True)
    assert of(result.table, "hits")["mean"].tolist() == pytest.approx([2, 3, 4])
    assert not result.notes
    assert len(result.plot(show="distribution").lines) == 9


def test_a_comparison_pairs_the_numbers(volley):
    options = {"entrants": [6, 4], "change": {"bonus": 1}, "confidence": 0.99999}
    result = dicesim.compare(volley, games=GAMES, **options)
    (hits,) = of(result.table, "hits").itertuples()
    assert hits.low < 1 < hits.high
    # Twins differ only by the dice that show 3, so by a binomial of 6 and 1/6.
    assert hits.high - hits.low == pytest.approx(2 * 4.417 * math.sqrt(5 / 6 / GAMES), rel=0.05)
    assert_rates_agree(of(result.distribution, "hits")["before"], BINOMIAL, GAMES)
    assert len(result.plot(show="distribution").lines) == 6


@pytest.mark.parametrize("effort", ["exact = true", "games = 20000"])
def test_an_experiment_stores_and_guards_the_numbers(effort, volley, cli, write):
    text = f'game = "volley.py"\nattacker = 6\ndefender = 4\n{effort}\n'
    target = '[[expect]]\nmeasure = "lead"\nmean = [-0.5, 0.5]\n'
    assert cli("run", write("own.toml", text + target)).status == 0
    options = {"exact": True} if "exact" in effort else {"games": 20_000}
    fresh = dicesim.combat(volley, 6, 4, **options)
    assert dicesim.load("results/own").distribution.equals(fresh.distribution)
    assert cli("check own.toml").status == 0
    assert cli("check", write("own.toml", f"{text}[rules]\nbonus = 1\n")).status == 1


class End(NamedTuple):
    winner: int
    left: int


def ended(lead):
    return End(kit.ATTACKER if lead > 0 else kit.DEFENDER, abs(lead))


def duel(attacker, defender, chance):
    lead = kit.roll(chance, 3) - kit.roll(chance, 2)
    return ended(lead) if lead else kit.AGAIN


def test_a_named_tuple_may_hold_an_outcome_too():
    result = dicesim.combat(duel, 1, 1, games=GAMES)
    assert_rates_agree(result.table["probability"], [3 / 4, 1 / 4, 0, 0], GAMES)
    assert_rates_agree(result.distribution["probability"], [3 / 4, 1 / 4], GAMES)
    assert plain_odds(duel) == pytest.approx({1: 3 / 4, 2: 1 / 4})


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return die * 200_000", "outside the limits of -1,000,000 and 1,000,000"),
        ("return die / 2", "must return whole numbers"),
        ("return {'half': die / 2}", "must return whole numbers"),
        ("return die > 3", "must return ATTACKER"),
        ("return die, die", "name the numbers"),
        ("return {'two words': die}", "in one word"),
        ("return {'a': die} if die > 3 else {'b': die}", "each return of this fight must give"),
        ("return {'a': die} if die < 6 else 0", "must give a, or AGAIN|must return ATTACKER"),
        ("if die < 6: return {'a': die}", "on every path"),
        ("return {" + "".join(f"'n{k}': die, " for k in range(9)) + "}", "from 1 to 8"),
    ],
)
def test_a_wrong_return_is_refused_with_its_line(body, message, write):
    head = "from dicesim import kit\ndef fight(attacker, defender, chance):\n"
    file = write("wrong.py", f"{head}    die = kit.roll(chance, 6)\n    {body}\n")
    with pytest.raises(dicesim.InputError, match=rf"wrong.py, line \d: .*({message})"):
        dicesim.combat(file, 1, 1, games=200, debug=True)
