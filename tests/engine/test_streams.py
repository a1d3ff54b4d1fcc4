import itertools

import numpy as np
import pytest
from scipy import stats

from dicesim.engine.backend.int64 import signed
from dicesim.engine.kernel import streams
from dicesim.engine.kernel.python_proxies import plain
from dicesim.engine.kernel.records import new

LEAST_P = 1e-5


def opened(index=0, seed=0, entrants=("a", "b"), purpose="chance"):
    stream = plain(new(streams.Stream))
    streams.open_stream(stream, streams.key_for(seed, entrants, purpose), index)
    return stream


def draws(stream, count=20):
    return [streams.bits(stream) for _ in range(count)]


def test_the_generator_is_splitmix64():
    golden = signed(0x9E3779B97F4A7C15)
    stream = plain(new(streams.Stream))
    streams.open_at(stream, signed(1234567 + golden), 0)
    stream.increment = golden
    published = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    assert draws(stream, 3) == [signed(word) for word in published]


def test_seeds_cells_purposes_and_games_share_no_draw():
    keys = itertools.product(range(100), (1, 2), ("ab", "ac", "aa"), ("chance", "bots"))
    words = [word for key in keys for word in draws(opened(*key))]
    assert len(set(words)) == len(words)


def test_no_game_is_a_shifted_copy_of_another():
    increments = [opened(index).increment for index in range(1_000)]
    assert len(set(increments)) == len(increments)


def test_a_moment_has_the_same_dice_however_many_came_before():
    early, late = opened(), opened()
    before = draws(late)
    streams.rekey(early, 3)
    streams.rekey(late, 3)
    after = draws(early)
    assert after == draws(late)
    assert not set(after) & set(before)


def test_first_bits_are_those_of_the_opened_streams():
    row = [0] * 5
    streams.fill_with_first_bits(row, streams.key_for(0, ("a", "b"), "chance"), 10**11)
    assert row == [streams.bits(opened(10**11 + game)) for game in range(5)]


def test_a_die_is_uniform_across_neighbouring_games():
    faces = [streams.roll(opened(index), 6) - 1 for index in range(10_800)]
    pairs = np.bincount([6 * a + b for a, b in zip(faces[::2], faces[1::2], strict=True)])
    assert len(pairs) == 36
    assert stats.chisquare(pairs).pvalue > LEAST_P


@pytest.mark.parametrize(("sides", "dice"), [(6, 3), (10, 3), (32, 2), (100, 1)])
def test_dice_from_half_a_word_are_uniform_to_one_part_in_ten_million(sides, dice):
    def outcome(fraction):
        number = 0
        for _ in range(dice):
            face, fraction = streams.roll_from(fraction, sides)
            number = number * sides + face - 1
        return number

    outcomes = sides**dice
    assert outcomes <= streams.OUTCOMES_PER_HALF
    # Outcome k should start at the first fraction at or above k / outcomes.
    starts = [-(-k * 2**32 // outcomes) for k in range(outcomes + 1)]
    for k in range(outcomes):
        assert outcome(starts[k]) == outcome(starts[k + 1] - 1) == k
    assert np.abs(np.diff(starts) / 2**32 - 1 / outcomes).sum() / 2 < 1e-7
