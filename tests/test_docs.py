"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WITH_EXAMPLES = [
    page for page in PAGES if re.search("```(console|python)", page.read_text("utf-8"))
]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_examples_run(page, cli, write):
    for line in re.findall(r"^\$ dicesim (.*)", "".join(blocks(page, "console")), re.M):
        command, _, file = line.partition(" > ")
        ran = cli("", *shlex.split(command))
        assert ran.status == 0, f"{line}: {ran.err}"
        if file:
            write(file, ran.out)
    names = {}
    for code in blocks(page, "python"):
        exec(code, names)


def test_the_example_deck_and_world_can_be_played(cli, write):
    deck, world = (ROOT / "docs" / f"{name}.md" for name in ("dice-wars", "dice-world-war"))
    write("swarm.csv", *blocks(deck, "csv"))
    write("house.toml", *blocks(deck, "toml"))
    write("map.csv", *blocks(world, "csv"))
    duel = "simulate dice-wars --games 100 --format csv --entrants"
    assert (
        cli(f"{duel} swarm.csv,aggro").out
        == cli(f"{duel} swarm,aggro --rules house.toml").out
        != ""
    )
    assert "Dune Isle" in cli("simulate dice-world-war --games 100 --set world=map.csv").out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.M)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
