"""`learned` finds the right answers of tiny games, and says how sure it is."""

import dataclasses
import functools
import json
import shutil
import signal
import threading
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import dicesim
from dicesim import kit
from dicesim.bots.learned import school, trainer
from dicesim.bots.learned.pilot import Pilot, Seen
from dicesim.engine.backend import bot_calls
from dicesim.engine.backend.compiling import cache
from tests.bots import toys
from tests.bots.toys import BET, GAME, GUESS, HANDS, KEEP, RACE, RELAY, TOSS_UP
from tests.margins import assert_rates_agree
from tests.processes import python

GAMES = 40_000
# Keep a 5 or 6 of the first roll and a 4 or more of the second.
BEST_KEPT_DIE = 14 / 3
QUICK = "learned:0.02"


def on(toy, players=1, **rules):
    return {"players": players, "set": {"toy": toy, **rules}}


@functools.cache
def fewest_turns(left):
    """Of the relay, where a die is never worse than creeping."""
    return (
        1 + sum(fewest_turns(left - face) for face in range(1, 7)) / Fraction(6) if left > 0 else 0
    )


@pytest.fixture
def forget(tmp_path, monkeypatch):
    """Leaves no panel in memory or on disk, but keeps the kernels."""
    folders = iter(range(100))

    def forget(*, disk=True):
        if disk:
            folder = tmp_path / f"cache-{next(folders)}"
            monkeypatch.setattr(school, "_file_of", lambda stage: folder / f"{stage.key}.npz")
            forget.folder = folder
        school.panel_after.cache_clear()
        bot_calls._made.cache_clear()

    forget()
    return forget


def test_it_is_the_default_and_finds_the_best_policy():
    result = dicesim.simulate(GAME, games=GAMES, **on(KEEP))
    assert result.table["bot"][0] == "learned"
    # The next best policy scores 4.625, and one game's deviation is under 1.4.
    assert result.table["mean_score"][0] == pytest.approx(BEST_KEPT_DIE, abs=4.5 * 1.4 / GAMES**0.5)
    assert not result.notes


@pytest.mark.parametrize("bot", ["learned", "search:20"])
def test_it_cannot_see_a_hidden_die(bot):
    table = dicesim.simulate(GAME, games=GAMES, bots=bot, **on(GUESS)).table
    assert_rates_agree(table["win_rate"], 0.5, GAMES)


def test_no_seat_has_an_edge_in_rock_paper_scissors():
    seats = dicesim.simulate(GAME, games=GAMES, bots=QUICK, **on(HANDS, 2)).seats
    assert_rates_agree(seats["win_rate"], 0.5, GAMES)


def test_no_seat_has_an_edge_where_any_of_four_may_begin():
    seats = dicesim.simulate(GAME, games=GAMES, bots=QUICK, **on(RACE, 4)).seats
    assert_rates_agree(seats["win_rate"], 0.25, GAMES)


@pytest.mark.parametrize("players", [1, 3])
@pytest.mark.parametrize("bot", ["learned", "search:200:playouts=random", "search:50"])
def test_with_no_rival_and_no_score_it_wins_as_soon_as_it_can(bot, players):
    table = dicesim.simulate(GAME, games=2_000, bots=bot, **on(RELAY, players)).table
    # Random play takes 5.9 turns.
    assert table["mean_length"][0] == pytest.approx(float(fewest_turns(12)), abs=0.15)


def test_search_plays_a_solo_game_for_its_score():
    table = dicesim.simulate(GAME, games=4_000, bots="search:400:playouts=picky", **on(KEEP)).table
    assert table["mean_score"][0] > 4.5  # picky alone scores 3.99


def test_a_change_that_flips_the_best_strategy_has_the_right_sign():
    """A bot that went on staying out would lose 1. One that bets gains 3."""
    result = dicesim.compare(GAME, change={"safe": 2, "prize": 12}, games=GAMES, **on(BET))
    scores = result.scores.set_index("score")
    assert (scores["before"][3], scores["after"].get(2, 0)) == (1, 0)
    assert_rates_agree(scores["after"][12], 0.5, GAMES)
    assert "the same further training" in str(result)


def test_once_a_change_puts_the_win_in_doubt_it_comes_before_the_score():
    options = {"vary": {"deadly": [False, True]}, "games": 4_000, **on(BET, prize=8)}
    table = dicesim.sweep(GAME, **options).table
    assert table["win_rate"].tolist() == [1, 1]
    assert table["mean_score"].tolist() == pytest.approx([4, 3], abs=4.5 * 4 / 4_000**0.5)


def test_a_fault_that_only_good_play_reaches_has_its_line(write, capsys):
    """At random, thirty long steps in a row come once in a billion games."""
    streak = (
        "    state.secret = state.secret + 1 if move == GO else 0\n    assert state.secret < 30\n"
    )
    text = Path(toys.__file__).read_text().replace("1, 30)", "1, 150)")
    start = "def apply(state, rules, move, chance):\n"
    write("toys.py", text.replace(start, start + streak))
    with pytest.raises(dicesim.InputError, match=r"toys\.py, line \d+: an assert fails"):
        dicesim.simulate("toys.py", threads=2, **on(RELAY, goal=150))
    print("heard")
    assert capsys.readouterr().out == "heard\n"


def test_a_sweep_adapts_to_each_point():
    table = dicesim.sweep(GAME, vary={"prize": [2, 12]}, games=GAMES, **on(BET)).table
    assert table["mean_score"].tolist() == pytest.approx([3, 6], abs=4.5 * 6 / GAMES**0.5)


def test_a_rule_that_nothing_reads_alters_no_game():
    result = dicesim.compare(GAME, change="unused=1", games=2_000, bots=QUICK, **on(RACE, 2))
    assert "unused altered no game." in result.notes


def test_a_study_that_does_not_adapt_says_so():
    found = dicesim.sensitivity(GAME, only="prize", games=400, **on(BET))
    assert "not trained again for the changed rules" in str(found)


def test_tune_confirms_with_bots_that_have_adapted():
    """Only for a bot that has learned to bet does a prize of 12 give a mean of 6."""
    options = {"vary": "prize=2,12", "target": "mean_score=5.5:6.5", "games": 4_000}
    found = dicesim.tune(GAME, **options, **on(BET))
    assert (found.table["prize"][0], found.table["verdict"][0]) == (12, "meets")


def test_impact_trains_on_under_each_ban():
    """Without the die, the seat creeps 12 turns to the goal and nearly always loses."""
    found = dicesim.impact(GAME, only="option 1", games=2_000, bots=QUICK, **on(RACE, 2))
    assert_rates_agree(found.table["loss"], 0.5, 2_000)
    assert "the same further training" in str(found)


def test_a_habit_of_the_members_widens_its_interval():
    """Each member settles on one of eight equal options, so each is used in 1/8 of all games."""
    result = dicesim.simulate(GAME, games=GAMES, **on(TOSS_UP))
    used = result.features.query("mean > 0")
    assert (used["high"] - used["low"] > 0.5).all()
    assert (used["low"] <= 1 / toys.OPTIONS).all()
    assert "are widened for: the use of features." in result.notes[0]


def test_a_stored_result_keeps_its_members(write):
    shutil.copy(toys.__file__, "toys.py")
    write("toss.toml", f'game = "toys.py"\nplayers = 1\ngames = 4000\n[rules]\ntoy = {TOSS_UP}')
    first, again = (dicesim.run("toss.toml")["toss"] for _ in range(2))
    for other in (again, dicesim.load("results/toss")):
        assert other.features.equals(first.features)
    assert dicesim.check("toss.toml").passed


def test_any_threads_and_chunks_give_the_same_bytes_and_games(write, forget):
    digests = set()
    for threads in (1, 2, 3):
        forget()
        options = {"threads": threads, "games": 1_000, **on(RACE, 3)}
        digests.add(dicesim.train(GAME, bot=QUICK, out=f"{threads}.npz", **options).digest)
    assert len(digests) == len({Path(f"{threads}.npz").read_bytes() for threads in (1, 2, 3)}) == 1


@pytest.mark.slow
def test_a_processor_without_wide_vectors_trains_to_the_same_bytes(write):
    words = f"-m dicesim train {toys.__file__} --bot {QUICK} --players 2 --set toy={RACE} --games 8"
    python(*words.split(), "--out", "plain.npz", NUMBA_CPU_NAME="generic", DICESIM_CACHE_DIR="own")
    dicesim.train(GAME, bot=QUICK, out="here.npz", games=8, **on(RACE, 2))
    assert Path("plain.npz").read_bytes() == Path("here.npz").read_bytes()


def test_a_replay_tells_the_game_that_was_played():
    options = {"bots": QUICK, **on(RACE, 2)}
    games = dicesim.simulate(GAME, games=8, keep_games=True, **options).games
    lengths = games["length"].tolist()
    assert [dicesim.replay(GAME, index=k, **options).length for k in range(8)] == lengths


def test_it_is_trained_once_and_again_if_its_file_is_damaged(forget, capsys):
    def trains(**rules):
        forget(disk=False)
        digest = dicesim.simulate(GAME, games=500, **on(BET, **rules)).digest
        return "Training the learned bot" in capsys.readouterr().err, digest

    _, digest = trains()
    assert trains() == (False, digest)
    assert trains(prize=12)[0]
    for file in forget.folder.glob("*.npz"):
        file.write_bytes(file.read_bytes()[:-200])
    assert trains() == (True, digest)


def test_the_cache_is_beside_the_kernels():
    dicesim.simulate(GAME, games=4, **on(BET))
    assert list((cache.root() / "bots").glob("*.npz"))


def test_ctrl_c_stops_the_training(forget, monkeypatch):
    slices, play = [], trainer.Lesson.play

    def interrupted(lesson, work, panel, until):
        if not work["course"]["is_a_pilot"]:
            slices.append(until)
            if len(slices) == 1:
                signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        play(lesson, work, panel, until)

    monkeypatch.setattr(trainer.Lesson, "play", interrupted)
    monkeypatch.setattr(school, "FIRST_STAGE", 1)
    with pytest.raises(KeyboardInterrupt):
        dicesim.simulate(GAME, threads=1, **on(RACE, 4))
    assert len(slices) < 20  # of 1,200
    assert not list(forget.folder.glob("*.npz"))


def test_it_shows_a_progress_bar(forget, monkeypatch):
    advanced = []
    monkeypatch.setattr("tqdm.tqdm.update", lambda bar, steps: advanced.append((bar.desc, steps)))
    dicesim.simulate(GAME, games=4, bots="learned:0.004", progress=True, **on(BET))
    effort = sum(steps for title, steps in advanced if title == "Training")
    assert effort == 4 * 0.004 * school.USUAL_EFFORT


def test_train_gives_the_curve_and_stops_early_on_a_toy(cli):
    ran = cli(f"train {toys.__file__} --players 1 --games 20k --format json --plot curve.png")
    found = json.loads(ran.out)
    assert list(found["table"][0])[:5] == ["stage", "games", "strength", "low", "high"]
    assert len(found["table"]) < 5
    assert found["table"][-1]["strength"] == pytest.approx(BEST_KEPT_DIE, abs=0.045)
    assert "stopped early" in found["findings"][-1]


def test_skill_measures_a_solo_race_by_its_length():
    found = dicesim.skill(GAME, games=200, **on(RELAY))
    first = found.table.iloc[0]
    assert (first["bot"], first["measure"], first["verdict"]) == ("learned", "length", "better")
    assert first["mean"] == pytest.approx(float(fewest_turns(12)), abs=0.1)
    assert "turns sooner" in found.findings[0]
    assert (found.drama.empty, found.findings[-1][:18]) == (True, "Every game was won")


def test_skill_measures_a_solo_game_by_its_score():
    first = dicesim.skill(GAME, bots="random,learned", games=GAMES, **on(KEEP)).table.iloc[0]
    assert (first["measure"], first["verdict"]) == ("score", "better")
    assert first["edge"] == pytest.approx(BEST_KEPT_DIE - 3.5, abs=0.05)


@pytest.fixture
def saved(write):
    dicesim.train(GAME, out="toy.npz", games=8, **on(KEEP))
    return "toy.npz"


def test_a_field_that_names_a_seat_is_read_from_the_mover():
    """The piece in the middle is held by the mover, or passed to any other seat."""
    generator = np.random.default_rng(0)
    movers, others = generator.integers(4, size=(2, 600))
    is_taken = others == movers
    samples = np.zeros(600, [(name, int) for name in ("mover", "opener", *Seen._fields[:-1])])
    samples["mover"] = movers

    def ways(before, after):
        seen = Seen(before, before, after, after, np.concatenate([before, after]))
        return Pilot(samples, 4).first_seats_in(seen)

    assert ways(np.where(is_taken, -1, movers), others) == [0]
    assert ways(others, (others + 1) % 4 * (others < 2)) == [None]  # a phase
    assert ways(others, others) == [None, 0]  # It never changes: a role, or a number.


def test_a_saved_bot_plays_as_it_did(saved):
    digests = {
        dicesim.simulate(GAME, bots=b, games=500, **on(KEEP)).digest for b in (saved, "learned")
    }
    assert len(digests) == 1
    with np.load(saved, allow_pickle=False) as arrays:
        assert arrays["weights"].shape[0] == 4
    notes = dicesim.simulate(GAME, bots=saved, games=8, **on(BET)).notes
    assert "toy.npz has learned other rules, entrants or seating." in notes


def test_a_bot_saved_in_format_1_still_plays_best():
    """That file is never written again."""
    file = Path(__file__).with_name("format-1.npz")
    table = dicesim.simulate(GAME, bots=file, games=GAMES, **on(KEEP)).table
    assert table["mean_score"][0] == pytest.approx(BEST_KEPT_DIE, abs=0.032)


class Wider(toys.State):
    more: int


class Huge(kit.Record):
    board: kit.Array[int] = kit.array(100_000)


@pytest.mark.parametrize(
    ("changes", "players", "cause"),
    [
        ({"name": "other"}, 1, 'has learned "toys", not other'),
        ({"state": Wider}, 1, "the State of toys, or its observe, has changed"),
        ({}, 2, "has learned games for 1, not for 2"),
    ],
)
def test_a_saved_bot_that_does_not_fit_is_refused_by_name(saved, changes, players, cause):
    with pytest.raises(dicesim.InputError, match=f"^toy.npz: .*{cause}"):
        dicesim.simulate(dataclasses.replace(GAME, **changes), bots=saved, players=players)


@pytest.mark.parametrize(
    ("name", "field", "value"),
    [
        ("inputs", "first_row", 60_000),
        ("inputs", "offset", 60_000),
        ("inputs", "guard", -9),
        ("inputs", "step", 0),
        ("inputs", "kind", 9),
        ("weights", ..., np.nan),
        ("dicesim_bot_format", ..., 2),
    ],
)
def test_a_saved_bot_with_impossible_numbers_is_refused(saved, name, field, value):
    with np.load(saved) as file:
        arrays = dict(file)
    arrays[name][field] = value
    np.savez("bad.npz", **arrays)
    with pytest.raises(dicesim.InputError, match=r"^bad\.npz: "):
        dicesim.simulate(GAME, bots="bad.npz", players=1)


def test_another_file_is_neither_loaded_nor_replaced(write):
    np.savez("mine.npz", weights=np.array([{"a": 1}], object))
    with pytest.raises(dicesim.InputError, match=r"mine\.npz: this is not a bot"):
        dicesim.simulate(GAME, bots="mine.npz")
    with pytest.raises(dicesim.InputError, match=r"mine\.npz: .* not replaced"):
        dicesim.train(GAME, out="mine.npz")


def test_too_large_a_state_is_refused_before_anything_is_compiled():
    """These functions could not be compiled with this state."""
    with pytest.raises(dicesim.InputError, match=r"too large.*observe"):
        dicesim.simulate(dataclasses.replace(GAME, state=Huge))


def test_a_game_that_does_not_say_what_is_secret_is_not_learned():
    silent = dataclasses.replace(GAME, redeal=None)
    with pytest.raises(dicesim.InputError, match="learned cannot play toys until it knows"):
        dicesim.simulate(silent, bots="learned")
    result = dicesim.simulate(silent, games=8, debug=True)
    assert result.table["bot"][0] == "random"
    assert any("secrets=False" in note for note in result.notes)


def test_a_written_bot_takes_several_numbers():
    def played(bot):
        result = dicesim.simulate(GAME, bots=bot, games=GAMES, **on(KEEP))
        return result.table["bot"][0], result.table["mean_score"][0], result.digest

    name, score, digest = played("picky:second=4:first=5")
    assert name == "picky:first=5:second=4"
    assert score == pytest.approx(BEST_KEPT_DIE, abs=0.032)
    assert played("picky:5:second=3.5")[2] == digest != played("picky:5")[2]


@pytest.mark.parametrize(
    ("bot", "cause"),
    [
        ("picky:frist=2", 'Did you mean "first"'),
        ("picky:2:3", "NAME=NUMBER"),
        ("picky:2:first=3", "first is given twice"),
        ("picky:first=2.5", "a whole number"),
        ("learned:0", "from 0.004 to"),
        ("search:5:playouts=search", "a written bot, or a learned one"),
    ],
)
def test_a_slip_in_a_bots_numbers_is_named(bot, cause):
    with pytest.raises(dicesim.InputError, match=cause):
        dicesim.simulate(GAME, bots=bot)


def test_train_tunes_a_written_bot_to_the_best_policy(write):
    found = dicesim.train(GAME, bot="picky:3:second=3", out="best.toml", games=10_000, **on(KEEP))
    after = found.table.set_index("parameter")["after"]
    assert (after["first"], 3 < after["second"] <= 4) == (5, True)
    assert found.gain["verdict"][0] == "better"
    table = dicesim.simulate(GAME, bots="best.toml", games=GAMES, **on(KEEP)).table
    assert table["mean_score"][0] == pytest.approx(BEST_KEPT_DIE, abs=0.032)
    with pytest.raises(dicesim.InputError, match=r'^best\.toml: these numbers are for "toys"'):
        dicesim.simulate("dice-wars", bots="best.toml")


def test_numbers_that_are_best_already_stay():
    found = dicesim.train(GAME, bot="picky:5:second=4", games=500, **on(KEEP))
    assert found.table["after"].tolist() == found.table["before"].tolist()
    assert found.findings[0].startswith("The numbers stay")


@pytest.mark.parametrize("bot", ["learned", "picky"])
def test_training_can_be_stored_and_checked(write, bot):
    shutil.copy(toys.__file__, "toys.py")
    write("own.toml", f'game = "toys.py"\nstudy = "train"\nbot = "{bot}"\nplayers = 1\ngames = 200')
    result = dicesim.run("own.toml")["own"]
    assert str(dicesim.load("results/own")) == str(result)
    assert dicesim.check("own.toml").passed
    assert result.plot().get_title("left").startswith("Toys: how")
