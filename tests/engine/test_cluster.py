"""`--scheduler`, against a real scheduler and real workers on 127.0.0.1."""

import shutil
import socket
import sys
from contextlib import closing
from pathlib import Path

import pytest

import dicesim
from benchmarks.local_cluster import LocalCluster
from dicesim.engine.play import cluster as crew
from dicesim.engine.play.tally import Tally
from tests.bots import toys
from tests.kit.race import race

pytestmark = pytest.mark.slow

DUEL = "dice-wars --entrants sustain,aggro --games 3001"


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with closing(LocalCluster(tmp_path_factory.mktemp("shared"))) as cluster:
        cluster.add_workers(2)
        yield cluster


@pytest.fixture
def own(tmp_path_factory):
    with closing(LocalCluster(tmp_path_factory.mktemp("own"))) as cluster:
        yield cluster


@pytest.fixture
def midway(monkeypatch):
    """Does something once a run has tallied 20,000 games."""

    def arrange(action):
        plus, waiting = Tally.plus, [action]

        def watching(tally, other):
            if tally.games > 20_000 and waiting:
                waiting.pop()()
            return plus(tally, other)

        monkeypatch.setattr(Tally, "plus", watching)
        return waiting

    return arrange


@pytest.mark.parametrize(
    "study",
    [
        f"simulate {DUEL} --bots greedy,random --show counters",
        "simulate dice-wars --precision 0.02",
        f"matchups {DUEL}",
        "combat dice-world-war Peru China --games 1000003",
        f"sweep {DUEL} --vary max_units=2,3",
        f"compare {DUEL} --change max_units=2 --show summary",
        "compare dice-world-war --set world=four.csv --change mode=classic --games 5000",
        "simulate dice-world-war --games 2000",
    ],
)
def test_the_table_equals_the_local_one_to_the_byte_with_no_shared_files(
    cli, four_countries, shared, study
):
    remote = cli(f"{study} --format csv --scheduler {shared.address}")
    assert (remote.status, remote.out) == (0, cli(f"{study} --format csv").out)


def test_a_learned_bot_is_trained_here_and_plays_there(shared):
    options = {"bots": "learned:0.02,search:8", "games": 200, "set": {"toy": toys.RACE}}
    remote = dicesim.simulate(toys.GAME, scheduler=shared.address, **options)
    assert remote.to_json() == dicesim.simulate(toys.GAME, **options).to_json()


def test_kept_games_and_stored_results_are_the_same_too(cli, write, shared):
    options = {"games": 500, "keep_games": True}
    remote = dicesim.simulate(
        "dice-wars", scheduler=shared.address.removeprefix("tcp://"), **options
    )
    assert remote.games.equals(dicesim.simulate("dice-wars", **options).games)
    write("duels.toml", 'game = "dice-wars"\ngames = 500')
    assert cli(f"run duels.toml --scheduler {shared.address}").status == 0
    dicesim.run("duels.toml", out="local")
    assert Path("results/duels/run.json").read_bytes() == Path("local/duels/run.json").read_bytes()
    assert "The same games" in cli(f"check duels.toml --scheduler {shared.address}").out


def test_a_worker_killed_midway_changes_nothing(own, midway):
    options = {"entrants": "sustain,aggro", "games": 150_000}
    local, workers = dicesim.simulate("dice-wars", **options), own.add_workers(2)
    waiting = midway(workers[0].kill)
    remote = dicesim.simulate("dice-wars", scheduler=own.address, **options)
    assert not waiting
    assert (remote.to_csv(), remote.digest) == (local.to_csv(), local.digest)


@pytest.mark.parametrize("joins_late", [False, True])
def test_a_worker_with_other_game_code_is_refused(own, tmp_path, midway, joins_late):
    shutil.copytree(Path(dicesim.__file__).parent, tmp_path / "dicesim")
    field = tmp_path / "dicesim/games/dice_wars/field.py"
    field.write_text(
        field.read_text().replace("strength >= target.shield", "strength > target.shield")
    )
    own.add_workers(1)
    if joins_late:
        midway(lambda: own.add_workers(1, tmp_path))
    else:
        own.add_workers(1, tmp_path)
    with pytest.raises(dicesim.InputError, match=r"the worker at tcp://127.* has other game code"):
        dicesim.simulate("dice-wars", games=10**7 if joins_late else 1, scheduler=own.address)


def test_a_scheduler_that_goes_away_is_named(own, midway):
    own.add_workers(1)
    midway(own.scheduler.kill)
    with pytest.raises(dicesim.InputError, match="has gone away"):
        dicesim.simulate("dice-wars", games=10**7, scheduler=own.address)


def test_a_scheduler_without_workers_says_how_to_start_one(own, monkeypatch):
    monkeypatch.setattr(crew, "_FIRST_WORKER_SECONDS", 0)
    with pytest.raises(dicesim.InputError, match=f"dask worker {own.address}"):
        dicesim.simulate("dice-wars", scheduler=own.address)


@pytest.mark.parametrize("listens", [False, True])
def test_an_address_that_does_not_answer_gives_a_clear_error(cli, listens):
    with socket.socket() as mute:
        mute.bind(("127.0.0.1", 0))
        if listens:
            mute.listen()
        ran = cli(f"simulate dice-wars --scheduler 127.0.0.1:{mute.getsockname()[1]}")
    assert (ran.status, ran.err.count("\n")) == (2, 1)
    assert "no Dask scheduler answered" in ran.err


def test_what_is_no_address_or_a_missing_extra_gets_one_line(cli, monkeypatch):
    assert "is not an address such as" in cli("simulate dice-wars --scheduler 8786").err
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "pip install distributed" in cli("simulate dice-wars --scheduler 8786").err


def test_a_designers_own_code_travels_to_workers_that_lack_it(shared, cli, write):
    write("pace.py", "STRIDES = [1, 2]\ndef stride(seat):\n    return STRIDES[seat]\n")
    write("race.py", "import pace\n" + race("steps = 1", "steps = pace.stride(state.active)"))
    write("stuck.py", race("steps = 1", "steps = state.place[2]"))
    write("bots.py", "def last(state, rules, moves, luck):\n    return max(moves)\n")
    for name in ("siege.py", "pig.py"):
        shutil.copy(Path(__file__).parents[2] / "examples" / name, ".")
    for study in (
        "simulate race.py --bots search:5,bots.py:last --games 301",
        "compare race.py --bots runner --change goal=5",
        "simulate pig.py --bots sloppy:0.5 --games 301",
        "combat siege.py 3 2 --games 3001",
        "simulate pig.py --games 301",  # It has a function and a field that are both `points`.
        f"simulate {DUEL} --bots bots.py:last,greedy",
    ):
        here, there = (cli(f"{study} {how}") for how in ("", f"--scheduler {shared.address}"))
        assert (there.status, there.out) == (0, here.out), there.err
    assert (
        "stuck.py, line 34: index 2"
        in cli(f"simulate stuck.py --bots random --scheduler {shared.address}").err
    )


def test_a_game_that_belongs_to_no_file_plays_on_a_cluster(shared):
    cell = {"__name__": "__main__"}
    exec(race(), cell)
    here, there = (
        dicesim.simulate(cell["GAME"], bots="random", scheduler=s) for s in (None, shared.address)
    )
    assert here.digest == there.digest
