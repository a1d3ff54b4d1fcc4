"""Games in ordinary Python, with kinds of moves, named faces and secret piles."""

import itertools
import re
from collections import Counter
from pathlib import Path

import pytest

import dicesim
from dicesim import kit
from dicesim.engine.game.assembly import assemble
from dicesim.engine.game.loading import run_file
from dicesim.engine.kernel.python_proxies import as_data
from dicesim.engine.kernel.records import allocate, dtype_of
from dicesim.studies.verify.positions import copy_of, stream
from tests.kit import market
from tests.kit.race import line_of

MARKET = Path(market.__file__)
TEXT = MARKET.read_text("utf-8")


@pytest.fixture
def edited(write):
    def edited(*changes):
        text = TEXT
        for old, new in zip(changes[::2], changes[1::2], strict=True):
            assert old in text
            text = text.replace(old, new)
        write("market.csv", MARKET.with_suffix(".csv").read_text("utf-8"))
        return write("market.py", text)

    return edited


def test_it_plays_the_same_compiled_and_plain():
    options = {"bots": "eager:2,random", "games": 60}
    assert (
        dicesim.simulate(MARKET, **options).digest
        == dicesim.simulate(MARKET, debug=True, **options).digest
    )


def test_a_choice_of_the_rules_is_read_as_they_are_played():
    """With a coin, a player buys a lamp in both turns. One that is kept scores double."""
    only_lamps = {"cards.cake": "none", "cards.loom": "none"}
    scores = [
        dicesim.simulate(MARKET, bots="eager", games=4_000, rules=only_lamps | more).table
        for more in ({}, {"cards.lamp.kind": "spend"})
    ]
    has_a_coin = 1 - (1 / 3) ** 3
    assert scores[0]["mean_score"].mean() == pytest.approx(4 * has_a_coin, abs=0.04)
    assert scores[1]["mean_score"].mean() == pytest.approx(2 * has_a_coin, abs=0.02)


def test_a_replay_names_moves_and_faces_unasked():
    story = "\n".join(str(dicesim.replay(MARKET, bots="random", index=k)) for k in range(5))
    assert re.search(r": buy, place \d, card (Lamp|Cake|Loom) ", story)
    assert re.search(r": reroll, dice (coin |skull )+\(rolls (coin|skull)", story)
    assert "step = buy" in story
    assert ": move " not in story


@pytest.mark.parametrize(
    ("slip", "at", "move"),
    [(1, "hand.pop(place)", r"buy, place (9|1\d)"), (2, "def eager", "buy, place 7")],
)
def test_an_error_names_the_move(slip, at, move):
    with pytest.raises(dicesim.InputError, match=f"\nThe move: {move}") as raised:
        dicesim.simulate(MARKET, bots="eager", games=50, rules={"slip": slip})
    assert f"line {line_of(TEXT, at)}: " in str(raised.value)


@pytest.mark.parametrize("dice", [(), (4,), (2, 2, 2), (1, 2, 1, 3, 1, 2), (1, 2, 3, 4, 5)])
@pytest.mark.parametrize("at_least", [0, 1])
def test_each_distinct_keep_is_offered_once(dice, at_least):
    moves = kit.custom.plain(allocate(dtype_of(kit.Moves)))
    kit.offer_rerolls(moves, market.Reroll, dice, at_least)
    kept = [sorted(d for k, d in enumerate(dice) if not move.dice >> k & 1) for move in moves]
    sizes = range(len(dice) + 1 - at_least)
    keeps = {keep for size in sizes for keep in itertools.combinations(sorted(dice), size)}
    assert sorted(map(tuple, kept)) == sorted(keeps)


@pytest.mark.parametrize(
    "arguments", [(2**39 - 1,), (-(2**19), 7), (-1, 0, 4_095), (511, -512, 0, 1)]
)
def test_a_move_keeps_its_arguments_and_refuses_what_does_not_fit(arguments):
    names = "abcd"[: len(arguments)]
    kind = kit.move("aim", *names)
    assert tuple(getattr(kind(*arguments), name) for name in names) == arguments
    with pytest.raises(ValueError, match="too large"):
        kind(*(2 * number + 2 * (number > 0) for number in arguments))


def test_the_redeal_that_is_made_keeps_what_a_seat_sees_and_deals_the_rest_evenly():
    game, state = assemble(market.GAME), kit.custom.plain(kit.new(market.State))
    state.deck.extend((0, 1))
    state.players[0].hand.extend((7, 8))
    state.players[1].hand.append(2)
    for player in state.players:
        player.dice.append("skull")
    seen, deals = Counter(), 1_800
    for index in range(deals):
        other = copy_of(state)
        game.redeal(other, None, 0, stream(index))
        assert as_data(other.players[0]) == as_data(state.players[0])
        seen[*other.deck, *other.players[1].hand, *other.players[1].dice] += 1
    chances = {"coin": 2 / 3 / 6, "skull": 1 / 3 / 6}
    assert set(seen) == {(*p, face) for p in itertools.permutations(range(3)) for face in chances}
    for deal, count in seen.items():
        expected = deals * chances[deal[-1]]
        assert abs(count - expected) < 4 * expected**0.5


def test_it_passes_verify():
    verification = dicesim.verify(MARKET, cases=1)
    assert verification.passed, verification


def test_every_slip_is_told_at_once_before_anything_compiles(cli, edited):
    slips = {
        'card.kind == "keep"': ('card.kind == "kepe"', 'choice "kepe". Did you mean "keep"?'),
        'count("coin")': ('count("coins")', 'choice "coins". Did you mean "coin"?'),
        'state.step = "buy"': ('state.step = "sell"', 'unknown choice "sell"'),
        "moves, Pass())": ("moves, Pass)", "Write Pass()."),
        "case Buy(place):": ("case Buy(plaice=place):", "has the arguments (place, card)"),
        "<= state.me.coins": ("<= state.me.coins()", "coins is a property"),
        "= player.points": ("= player.coin", 'Did you mean "coins"?'),
    }
    game = edited(*(text for old, (new, _) in slips.items() for text in (old, new)))
    ran = cli("simulate --bots random", game)
    for new, cause in slips.values():
        line = line_of(Path(game).read_text(), new)
        assert re.search(f"market.py, line {line}: .*{re.escape(cause)}", ran.err), ran.err
    assert "Compiling" not in ran.err


def test_a_misspelt_choice_is_an_error_in_plain_python_too(edited):
    with pytest.raises(dicesim.InputError, match='unknown choice "rol"'):
        dicesim.simulate(edited('== "roll"', '== "rol"'), bots="random", debug=True)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (', dealt_from="deck"', "", "say where its items come from"),
        ('dealt_from="deck"', 'dealt_from="dekc"', 'Did you mean "deck"?'),
        ('12, seen_by="nobody"', '12, seen_by="owner"', "it has no owner"),
        ("rolled=FACES", 'rolled="sides"', 'unknown rule "sides"'),
        ("scores=range(20)", "secrets=False", "leave secrets=False out"),
        ('card="cards"', 'card="crads"', "the name of a table"),
        ('"buy", "place"', '"buy", "a place"', "each a name like"),
    ],
)
def test_a_wrong_declaration_names_its_cause(edited, old, new, cause):
    with pytest.raises(dicesim.InputError, match=re.escape(cause)):
        dicesim.rules(edited(old, new))


def test_two_versions_of_a_class_each_keep_their_own_methods(edited):
    states = [
        kit.custom.plain(kit.new(run_file(edited("turn % 2]", f"turn % 2 - {k}]")).State))
        for k in (0, 1)
    ]
    for state in states:
        state.turn, state.players[1].points = 1, 5
    assert [state.me.points for state in states] == [5, 0]
