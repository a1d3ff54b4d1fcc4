"""`simulate`: its tables, its options and its promises about seeds."""

import json
import warnings

import pandas as pd
import pytest

import dicesim

COLUMNS = [
    "entrant",
    "bot",
    "games",
    "wins",
    "draws",
    "unfinished",
    "win_rate",
    "low",
    "high",
    "mean_length",
]


def duel(**options):
    return dicesim.simulate("dice-wars", **{"entrants": "control,aggro", **options})


def test_rows_come_in_the_order_given_with_the_fixed_columns():
    table = duel(entrants="AGGRO,control,Tempo", games=600).table
    assert list(table.columns) == COLUMNS
    assert table["entrant"].tolist() == ["aggro", "control", "tempo"]
    assert set(table["bot"]) == {"greedy"}
    assert ((table["low"] < table["win_rate"]) & (table["win_rate"] < table["high"])).all()


def test_the_order_of_the_entrants_changes_no_game():
    first, second = (duel(entrants=e, games=600) for e in ("aggro,none,tempo", "tempo,aggro,none"))
    assert first.table["wins"].tolist() == second.table["wins"][[1, 2, 0]].tolist()
    assert first.digest == second.digest


def test_every_table_agrees_with_the_games_one_by_one():
    result = duel(bots="random", games=3_000, rules={"max_turns": 35}, keep_games=True)
    games, summary = result.games, result.summary.iloc[0]
    split = games["winner"].isna().sum() / 2
    rates = (games["winner"].value_counts()[["control", "aggro"]] + split) / 3_000
    first = ((games["winner"] == games["seating"].str.partition(",")[0]).sum() + split) / 3_000
    assert result.table["win_rate"].tolist() == pytest.approx(rates.tolist())
    assert result.seats["win_rate"].tolist() == pytest.approx([first, 1 - first])
    for table, key in ((result.lengths, "length"), (result.endings, "ending")):
        assert table.set_index(key)["games"].to_dict() == games[key].value_counts().to_dict()
    assert summary["spread"] == pytest.approx(abs(rates["aggro"] - 0.5))
    assert summary["first_seat_edge"] == pytest.approx(first - 0.5)
    assert summary["draw_rate"] == (games["ending"] == "draw").mean()
    assert summary["unfinished_rate"] == (games["ending"] == "unfinished").mean()
    assert summary["mean_length"] == pytest.approx(games["length"].mean())


def test_counters_agree_with_the_games_as_told():
    counters = duel(games=6).counters.set_index(["entrant", "counter"])["mean"] * 6
    told = pd.concat(
        dicesim.replay("dice-wars", entrants="control,aggro", index=k).table for k in range(6)
    )
    for name, other in (("control", "aggro"), ("aggro", "control")):
        events = told[told["player"] == name]["event"].value_counts()
        assert counters[name, "attacks"] == pytest.approx(events["attack"])
        assert counters[name, "power_uses"] == pytest.approx(events["power"])
        assert counters[name, "units_lost"] == counters[other, "units_destroyed"]


def opening_deals(games, **options):
    """Each game's deal and first rolls, which two games share only if their streams do."""
    replays = (dicesim.replay("dice-wars", index=index, at=1, **options) for index in range(games))
    dealt = (told.table.query("event in ('deal', 'roll')")["text"] for told in replays)
    return {tuple(text.split(" and ", 1)[1] for text in texts) for texts in dealt}


def test_seeds_and_cells_have_no_game_in_common():
    runs = [("control,aggro", 1), ("control,aggro", 2), ("control,tempo", 1), ("aggro,aggro", 1)]
    short = {"rules": {"max_turns": 1}}
    deals = [opening_deals(40, entrants=entrants, seed=seed, **short) for entrants, seed in runs]
    assert len(set.union(*deals)) == 4 * 40


def test_the_dice_do_not_depend_on_the_bots_or_the_rules():
    def first_rolls(**options):
        events = dicesim.replay("dice-wars", entrants="control,aggro", **options).table
        return events.query("event == 'roll'")["text"].tolist()[:10]

    assert first_rolls(bots="random") == first_rolls(rules={"hand_size": 5, "rerolls": 3})


@pytest.mark.parametrize("games", [1e3, "1e3", "1_000", "1k", "1,000", "0.001M"])
def test_counts_are_written_in_many_ways(games):
    assert duel(games=games).request["games"] == 1_000


def test_a_precision_plays_whole_rotations_until_every_interval_is_within_it():
    first, second = (dicesim.simulate("dice-wars", precision=0.01, threads=n) for n in (1, 3))
    table, games = first.table, first.request["games"]
    widest = pd.concat([table["high"] - table["win_rate"], table["win_rate"] - table["low"]]).max()
    assert 0.01 / 1.2 < widest <= 0.01
    assert games % 12 == 0
    assert first.digest == second.digest == dicesim.simulate("dice-wars", games=games).digest


def test_a_precision_stops_early_for_rare_wins():
    assert dicesim.simulate("dice-world-war", precision=0.002).request["games"] < 20_000


def test_more_confidence_widens_the_intervals():
    usual, sure = (duel(games=1_000, confidence=c).table for c in (0.95, "99%"))
    ratio = (sure["high"] - sure["low"]) / (usual["high"] - usual["low"])
    assert ratio.tolist() == pytest.approx([2.576 / 1.960] * 2, rel=0.01)


def test_random_play_is_warned_of_and_sensible_play_is_not():
    with pytest.warns(dicesim.ResultWarning, match="random play"):
        assert "random play" in duel(bots="greedy,random", games=10).notes[0]
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert duel(games=10).notes == ()


def test_games_streamed_to_parquet_are_those_kept_in_memory(tmp_path):
    options = {"games": 450_000, "bots": "idle", "rules": {"max_turns": 1}}
    duel(keep_games=tmp_path / "games.parquet", **options)
    stored = pd.read_parquet(tmp_path / "games.parquet")
    pd.testing.assert_frame_equal(stored, duel(keep_games=True, **options).games)


def test_the_request_in_json_gives_the_same_result_again():
    first = duel(games=200, seed=9, seating="fixed", set="powers.aggro.bonus=1")
    request = json.loads(first.to_json())["request"]
    options = {
        key: request[key] for key in ("entrants", "bots", "games", "seed", "seating", "rules")
    }
    assert dicesim.simulate(request["game"], **options).digest == first.digest


def test_bad_input_is_a_value_error_and_a_missing_table_says_how_to_get_it():
    with pytest.raises(ValueError, match='Did you mean "aggro"'):
        duel(entrants="agro,tempo")
    with pytest.raises(AttributeError, match="keep_games=True"):
        _ = duel(games=1).games
    with pytest.raises(dicesim.InputError, match="holds at most 20,000,000"):
        duel(games=1e9, keep_games=True)


def test_uneven_teams_give_no_seat_an_edge_that_it_does_not_have():
    result = duel(entrants="none", players=4, rules={"teams": [[1, 2, 3]]}, games=4_000)
    seats = result.seats["win_rate"]
    assert seats.min() > 0.7
    assert result.summary["first_seat_edge"].item() == pytest.approx(seats[0] - seats.mean())


@pytest.mark.parametrize(("entrants", "is_tied"), [("sustain,none", True), ("none,none", False)])
def test_with_fixed_seats_an_edge_is_not_passed_off_as_the_seats(entrants, is_tied):
    result = duel(entrants=entrants, seating="fixed", games=10)
    for show in ("summary", "seats"):
        assert ("includes who sits there" in result.to_text(show)) == is_tied


def test_many_unfinished_games_are_warned_of():
    with pytest.warns(dicesim.ResultWarning, match="100% of the games are unfinished"):
        duel(games=10, rules={"max_turns": 2})
