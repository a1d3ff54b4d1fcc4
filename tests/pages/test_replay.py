"""A replay's page steps through the game that the text tells."""

from pathlib import Path

import pytest

import dicesim
from tests.browser import DESKTOP, MARKUP, PHONE, opened
from tests.studies.balance.duel import GAME

PIG = Path(__file__).parent.parent.parent / "examples" / "pig.py"


def colours(page):
    return page.locator("#scene g:first-child path").evaluate_all(
        "(paths) => new Set(paths.map((path) => path.getAttribute('fill'))).size"
    )


def legend(page):
    entries = page.locator("#legend > span").all_inner_texts()
    return {name: int(score) for name, _, score in (e.rpartition(" ") for e in entries)}


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_empires_spread_with_the_dice_and_both_leaderboards(browser, write, size):
    told = dicesim.replay("dice-world-war", index=2, at=200, html="war.html")
    roll = told.table.query("event == 'roll'").iloc[-1]
    with opened(browser, "war.html", size) as page:
        assert colours(page) == 240
        page.fill("#step", "199")
        page.click("#next")
        assert (page.inner_text("#when"), colours(page)) == ("Clash 200 of 239", 40)
        dice = " ".join(page.locator(".die").all_inner_texts())
        assert dice == f"{roll['attacker_dice']} {roll['defender_dice']}"
        for number, table in enumerate([told.by_population, told.by_area]):
            shown = page.locator("#boards table").nth(number).locator("td.text").all_inner_texts()
            assert shown == table["nation"].head(8).tolist()
        page.keyboard.press("End")
        assert (colours(page), told.winners[0] in page.inner_text("#boards")) == (1, True)
        page.keyboard.press("Home")
        assert colours(page) == 240


def test_the_hex_map_has_the_pieces_and_flags_of_the_position(browser, write):
    told = dicesim.replay("empire-of-dice", set="max_rounds=4", at=4, html="empire.html")
    with opened(browser, "empire.html", PHONE) as page:
        assert "placeholders" in page.inner_text("header")
        assert page.locator("#scene rect").count() == 0
        page.click("#last")
        tips = page.locator("#scene title").all_text_contents()
        for tile in told.tiles.itertuples():
            (tip,) = (tip for tip in tips if tip.startswith(f"{tile.tile}: {tile.terrain}"))
            assert (f"flag of {tile.flag}" in tip) == bool(tile.flag)
            assert (f"{tile.unit} {tile.divisions} of {tile.owner}" in tip) == bool(tile.unit)
        assert page.locator("#scene rect").count() == (told.tiles["divisions"] > 0).sum() > 0


@pytest.mark.parametrize(
    ("game", "options", "first", "is_a_win"),
    [
        ("dice-wars", {"entrants": "tempo,aggro"}, 12, lambda won, lost: won > lost),
        ("dice-throne", {"entrants": "monk,paladin", "set": "health=9"}, 9, None),
        ("dice-forge", {"bots": "random,idle", "set": "rounds=2"}, None, lambda w, lost: w > lost),
        (PIG, {"bots": "hold:20,hold:25"}, 0, lambda won, lost: won >= 100 > lost),
    ],
    ids=["wars", "throne", "forge", "pig"],
)
def test_a_log_stands_beside_a_chart_of_the_score(browser, write, game, options, first, is_a_win):
    told = dicesim.replay(game, html="game.html", **options)
    with opened(browser, "game.html") as page:
        assert page.locator("#log p").all_text_contents() == told.table["text"].tolist()
        assert first is None or set(legend(page).values()) == {first}
        ahead = page.locator("#log .ahead").count()
        page.click("#play")
        page.locator("#back:enabled").wait_for()
        page.click("#play")
        assert page.locator("#log .ahead").count() < ahead
        page.locator("#log p").last.click()
        scores = legend(page)
        won, (lost,) = scores.pop(told.winners[0]), scores.values()
        assert is_a_win(won, lost) if is_a_win else won > lost == 0
        assert page.locator("#log .ahead").count() == 0


def test_the_page_changes_nothing_of_the_game(write):
    assert str(dicesim.replay(GAME, entrants="rock,paper", html="duel.html")) == str(
        dicesim.replay(GAME, entrants="rock,paper")
    )


def test_a_name_stays_text(browser, cli, write):
    write("w.csv", f"name,population,lat,lon,neighbours\n{MARKUP},5,0,0,B\nB,1,1,1,\n")
    assert cli("replay dice-world-war --set world=w.csv --html war.html").status == 0
    with opened(browser, "war.html") as page:
        assert MARKUP in page.inner_text("#boards")
        page.click("#next")
        assert MARKUP in page.inner_text("#dice")
        assert (MARKUP in page.inner_text("#log"), page.locator("img").count()) == (True, 0)


def test_a_page_is_named_as_one(cli):
    ran = cli("replay dice-wars --html game.txt")
    assert (ran.status, "must end in .html" in ran.err) == (2, True)


def test_the_result_and_its_reason_stand_by_the_controls_and_the_line_stays_in_view(browser, write):
    rules = {"treasury_goal": 60, "territory_goal": 30}
    told = dicesim.replay("empire-of-dice", bots="hoarder,greedy", rules=rules, html="empire.html")
    with opened(browser, "empire.html", PHONE) as page:
        assert "treasury_goal=60" in page.inner_text("header")
        page.fill("#step", "2")
        assert page.inner_text("#line").startswith(page.locator("#log .now").first.inner_text())
        assert page.locator("#line").bounding_box()["y"] < PHONE["height"] - 60
        assert page.locator("#result").is_hidden()
        page.click("#last")
        assert page.inner_text("#controls #result").startswith(f"{told.winners[0]} wins")
        assert page.inner_text("#result").endswith("resources; 60 win.")


def test_the_heading_names_the_teams():
    told = dicesim.replay("dice-wars", set="teams=[[1,3],[2,4]]")
    assert str(told).splitlines()[1] == "Teams: control and sustain; tempo and aggro."
