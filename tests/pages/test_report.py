"""The report, on a game in which the truth is planted, and as a browser shows it."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest

import dicesim
from dicesim.engine.play.tally import WHOLE_WIN
from dicesim.studies.results.claims import Balance
from tests.browser import DESKTOP, MARKUP, PHONE, opened
from tests.studies.balance.duel import GAME, share

ROOT = Path(__file__).parent.parent.parent
SURE = {"confidence": 0.9999, "rivals": "random,swordsman"}
PAIR = {"entrants": "rock,paper", "rivals": "random"}
UNFAIR = {"rock": 5, "first": 1}


def holds(size, truth):
    low, high = map(float, re.search(r"\((\S+) to (\S+)\)", size).groups())
    return low - 0.05 <= 100 * truth <= high + 0.05


def test_findings_come_worst_first_with_size_interval_and_survival(write):
    rows = dicesim.report(GAME, rules=UNFAIR, **SURE).table.set_index("finding")
    assert rows.index[0] == "rock is too strong"
    assert holds(rows["size"].iloc[0], (share(6) + share(4)) / 2)
    assert rows["verdict"].iloc[0] == "survives other bots"
    assert "if the rules are read as upside_down=true" in rows["details"].iloc[0]
    edge = (2 * share(6) + 2 * share(-4) + 8 * share(1)) / 12 - 0.5  # over six pairs, mirrors too
    assert holds(rows["size"]["The first seat has an advantage"], edge)
    order = list(rows.index)
    assert order.index("paper is too weak") < order.index("junk is dead")
    assert rows["verdict"]["junk is dead"] == "survives other bots"
    assert "applause is dead" not in order


def test_a_finding_that_other_bots_overturn_is_marked(write):
    rows = dicesim.report(GAME, bots="swordsman", rivals="greedy").table.set_index("finding")
    assert rows["verdict"].get("trinket is dead") == "depends on the bots"


def test_a_fair_game_has_no_finding_and_says_how_much_could_hide(write):
    page = dicesim.report(GAME, set="only_swords=true", **SURE)
    assert (len(page.table), "It is balanced" in str(page)) == (0, True)


def test_too_few_games_are_no_all_clear(write):
    said = str(dicesim.report(GAME, set="only_swords=true", games=10, **SURE))
    assert ("Too few games" in said, "is balanced:" in said, "nothing wrong" in said) == (
        True,
        False,
        False,
    )


def test_among_240_equal_entrants_chance_is_seldom_a_finding():
    """A win rate of 4 in 500 is far out for Wilson's interval, but not for the binomial."""
    world = dicesim.simulate("dice-world-war", games=500)._answer
    (labels,), (tally,) = world.points[0].labels, world.tallies
    dice, alarms = np.random.default_rng(0), 0
    for _ in range(40):
        tally.shares[:] = WHOLE_WIN * dice.multinomial(500, [1 / 240] * 240)
        alarms += bool(Balance(world.kind, "table", [labels], [tally]).claims(0.95))
    assert alarms <= 6  # At 5%, more would come once in 300 such tests.


@pytest.mark.parametrize(
    ("options", "finding", "words"),
    [
        ({"seating": "fixed", "set": "first=5"}, "rock is too strong", "worth of its seat"),
        ({"bots": "greedy,idle", "set": "sword=8"}, "rock is too strong", "The bots differ"),
    ],
)
def test_a_rate_that_may_be_owed_to_a_seat_or_a_bot_says_so(write, options, finding, words):
    table = dicesim.report(GAME, kind="simulate", games=2000, **PAIR, **options).table
    rates = table[~table["finding"].str.contains("dead")]
    assert (rates["finding"].tolist(), words in rates["size"].iloc[0]) == ([finding], True)


def test_a_team_is_one_finding(write):
    options = {"entrants": "aggro,none,aggro,none", "set": "teams=[[1,3],[2,4]]", "games": 2000}
    findings = dicesim.report("dice-wars", rivals="none", challengers="none", **options).table
    assert [f for f in findings["finding"] if "too" in f] == [
        "The team of aggro (1) and aggro (2) is too strong"
    ]


def test_a_cooperative_game_and_a_fight_have_their_odds_in_place_of_findings(write):
    together = dicesim.report(GAME, set="together=true", kind="simulate", games=200, **PAIR)
    fight = dicesim.report(ROOT / "examples/siege.py", entrants="3,2", games=200, rivals="none")
    assert ("All win or lose together" in str(together), "Its outcomes" in str(fight)) == (
        True,
        True,
    )


def test_a_new_entrant_that_is_too_strong_is_a_new_finding(write, duel):
    for folder, entrants in (("old", "paper,scissors"), ("new", "scissors,rock")):
        write(
            "all.toml", f'game = "{duel}"\ngames = 2000\nentrants = "{entrants}"\nset = ["rock=7"]'
        )
        dicesim.run("all.toml", out=folder)
    assert dicesim.report("old", "new").table.values[0, ::2].tolist() == [
        "rock is too strong",
        "new",
        "all",
    ]


def test_results_that_are_not_judged_get_no_all_clear(write):
    said = str(dicesim.report(ROOT / "results" / "wars-skill"))
    assert ("not judged" in said, "is balanced:" in said) == (True, False)


def test_unfinished_games_are_a_finding(write):
    options = {"entrants": "tempo,tempo", "set": "max_turns=2", "games": 400, "rivals": "random"}
    row = dicesim.report("dice-wars", **options).table.iloc[0]
    assert (row["finding"], row["verdict"]) == ("Games do not finish", "survives other bots")


def test_the_command_on_the_page_makes_the_same_page(cli, write, duel):
    write("house.toml", "rock = 3")
    assert cli(f"report {duel} --rules house.toml --games 2k --seed 4 --rivals random").status == 0
    page = Path("report.html").read_text("utf-8")
    command = shlex.split(re.search('id="command">(.*?)<', page)[1])
    Path("house.toml").unlink()
    Path("report.html").unlink()
    assert cli("", *command[1:]).status == 0
    assert Path("report.html").read_text("utf-8") == page


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_a_report_opens_offline_and_its_tables_sort(browser, write, size):
    dicesim.report(GAME, rules=UNFAIR, games=2000, rivals="random")
    with opened(browser, "report.html", size) as page:
        headings = page.locator("h2").all_inner_texts()
        assert headings[:3] == ["What to change", "Findings", "Who beats whom?"]
        assert "rock is too strong" in page.inner_text("#verdict")
        assert "whether the cards shine" in page.inner_text("main").lower()
        assert "picks any legal move" in page.inner_text("#bots")
        for natural, shown in page.evaluate(
            "[...document.images].map((i) => [i.naturalWidth, i.width])"
        ):
            assert 9 * 190 / 72 * shown / natural > 10  # pixels, of a phone's letters
        page.locator(".scroll").first.evaluate("(box) => box.scrollTo(999, 0)")
        assert page.locator("td").first.bounding_box()["x"] >= 0
        table = page.locator("table").first
        column = table.locator("th").all_inner_texts().index("wins") + 1

        def wins():
            cells = table.locator(f"td:nth-child({column})").all_inner_texts()
            return [int(cell.replace(",", "")) for cell in cells]

        before = wins()
        assert before != sorted(before, reverse=True)
        assert max(before) > 999 > min(before)  # so that sorting as text would go wrong
        for is_falling in (True, False):
            table.get_by_role("button", name="wins").click()
            assert wins() == sorted(before, reverse=is_falling)
        assert page.pdf().startswith(b"%PDF")


def test_a_name_stays_text(browser, write):
    write("w.csv", f"name,population,lat,lon,neighbours\n{MARKUP},1000000000,0,0,B\nB,1,1,1,\n")
    write(
        "war.toml",
        f'title = "{MARKUP}"\ngame = "dice-world-war"\ngames = 500\nset = ["world=w.csv"]',
    )
    dicesim.run("war.toml")
    dicesim.report("results")
    with opened(browser, "report.html") as page:
        assert MARKUP.lower() in page.inner_text("#findings").lower()
        assert MARKUP in page.inner_text("section h2")
        assert page.locator("script").count() == 1


def test_two_folders_give_before_and_after(browser, write, duel):
    for folder, rules in (("old", "rock = 4"), ("new", "first = 3")):
        write("all.toml", f'game = "{duel}"\ngames = 20000\n[rules]\n{rules}')
        dicesim.run("all.toml", out=folder)
    rows = dicesim.report("old", "new").table.set_index("finding")
    assert rows["verdict"].iloc[0] == "new"
    assert (rows.index[0], rows["verdict"]["rock is too strong"]) == (
        "The first seat has an advantage",
        "better",
    )
    with opened(browser, "report.html", PHONE) as page:
        assert "The rule rock went from 4 to 0." in page.inner_text("#verdict")
        assert page.locator("img").count() == 2


def test_every_stored_result_has_its_chapter_in_a_readers_words(browser, write):
    file = dicesim.report(ROOT / "results").path
    text = file.read_text("utf-8")
    chapters = dict(re.findall('</h2><p class="soft">(.*?)</p>(.*?)</section>', text, re.S))
    assert sorted(chapters) == sorted(each.parent.name for each in ROOT.glob("results/*/run.json"))
    assert ("partly placeholders" in text, "careless" in text) == (True, True)
    told = " ".join(re.findall("<(?:p|li|td|summary)\\b[^>]*>([^<]*)", text))
    assert re.findall(r" --[a-z]+|win_rate|±\?|\?%|counter=", told) == []
    assert re.findall("<summary>(?:Table)?<", text) == []
    for name in ("empire-maps", "forge-seats", "seat-advantage", "throne-first-player"):
        assert "seat " in re.search("<li>(.*?)<", chapters[name])[1]
        assert re.findall("<details open><summary>([^<]*)", chapters[name]) == ["By seat"]
    with opened(browser, file) as page:
        assert page.pdf().count(b"/Type /Page\n") in range(len(chapters), 50)


def test_a_stored_robustness_lends_its_verdict_only_to_the_same_table(write, duel):
    head = f'game = "../{duel}"\ngames = 4000\nentrants = "rock,paper"\n'
    write("e/same.toml", head + "rules.rock = 5")
    write("e/other.toml", head + "rules.rock = 6")
    write("e/why.toml", head + 'rules.rock = 5\nstudy = "robustness"\nrivals = "random"')
    dicesim.run("e")
    verdicts = dict(dicesim.report("results").table[["result", "verdict"]].values)
    assert verdicts == {"other": "not tried with other bots", "same": "survives other bots"}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("dice-wars --out report.pdf", "must end in .html"),
        ("empty", "holds no result"),
        ("empty --games 5", "games does not apply"),
        ("empty absent", "absent: no such folder"),
        ("dice-war", 'Did you mean "dice-wars"'),
        ("dice-wars --rivals gredy", 'Did you mean "greedy"'),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(cli, words, cause):
    Path("empty").mkdir()
    ran = cli(f"report {words}")
    assert (ran.status, cause in ran.err, list(Path().glob("report.*"))) == (2, True, []), ran.err
