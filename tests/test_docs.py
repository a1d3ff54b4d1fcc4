"""The manual's examples run, and its links lead somewhere."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import dicesim
from scripts import api_reference
from tests.few_games import play_few_games

ROOT = Path(__file__).parent.parent
MANUAL = sorted((ROOT / "docs").glob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md", *MANUAL]
WITH_EXAMPLES = [
    page for page in PAGES if re.search("```(console|python)", page.read_text("utf-8"))
]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def anchor_of(heading):
    """As GitHub makes it."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_examples_run(page, cli, write, monkeypatch):
    if page.name != "gate.md":  # Its verdict needs all its games.
        play_few_games(monkeypatch.setattr)
    shutil.copytree(ROOT / "examples", "examples")
    write("experiments/reach.toml", *blocks(ROOT / "docs" / "experiments.md", "toml"))
    write("tinker.toml", *blocks(ROOT / "docs" / "add-a-hero.md", "toml"))
    for line in re.findall(r"^\$ dicesim (.*)", "".join(blocks(page, "console")), re.M):
        command, _, file = line.partition(" > ")
        ran = cli("", *shlex.split(command))
        assert ran.status == 0, f"{line}: {ran.err}"
        if file:
            write(file, ran.out)
    names = {"__name__": "__main__"}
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
            text = file.read_text("utf-8")
            headings = map(anchor_of, re.findall(r"^#+ (.*)", text, re.M))
            assert anchor in headings or f'<a id="{anchor}">' in text, f"{target}#{anchor}"


def test_the_example_tolerances_are_valid(cli, write):
    (tolerances,) = blocks(ROOT / "docs" / "gate.md", "toml")
    assert cli("run", write("own.toml", f'game = "dice-wars"\ngames = 1\n{tolerances}')).status == 0


@pytest.mark.parametrize("name", ["balance.md", "what-if.md"])
def test_the_example_studies_are_valid_experiments(name, cli, write, monkeypatch):
    play_few_games(monkeypatch.setattr)
    (experiment,) = blocks(ROOT / "docs" / name, "toml")
    ran = cli("run", write("own.toml", experiment))
    assert (ran.status, "is missed" in ran.err) == (0, False), ran.err


@pytest.mark.skipif(os.name != "posix", reason="the job's steps are for a POSIX shell")
def test_the_github_job_shows_what_moved_against_the_base_branch(write, tmp_path):
    (job,) = blocks(ROOT / "docs" / "gate.md", "yaml")
    after_installing = yaml.safe_load(job)["jobs"]["balance"]["steps"][3:]
    steps = [step["run"] for step in after_installing if "run" in step]
    (upload,) = [step["with"]["path"] for step in after_installing if "uses" in step]
    experiment = (
        'game = "dice-wars"\nentrants = "sustain,aggro"\ngames = 2000\n[rules]\nmax_units = {}'
    )
    git = "git -c user.name=test -c user.email=test@example.invalid"
    write("experiments/duel.toml", experiment.format(3))
    write("changed.txt", experiment.format(1))
    script = [
        f"dicesim run experiments; git init -q; git add .; {git} commit -qm base",
        "git update-ref refs/remotes/origin/main HEAD",
        "cp changed.txt experiments/duel.toml; dicesim run experiments",
        *steps,
    ]
    settings = {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "RUNNER_TEMP": str(tmp_path / "temp"),
        "GITHUB_BASE_REF": "main",
        "GITHUB_STEP_SUMMARY": "summary.md",
    }
    subprocess.run(["sh", "-ec", "\n".join(script)], env={**os.environ, **settings}, check=True)
    summary = Path("summary.md").read_text()
    assert "<testsuite" in Path(upload).read_text()
    assert "PASS duel" in summary
    assert "rule max_units: 3 -&gt; 1" in summary


def test_the_api_reference_is_current():
    is_current = api_reference.PAGE.read_text("utf-8") == api_reference.page()
    assert is_current, "Run: python scripts/api_reference.py"


def test_the_page_of_the_kit_has_its_main_names_and_every_constant():
    page = (ROOT / "docs" / "kit.md").read_text("utf-8")
    names = [*dicesim.kit.__all__]
    for module in api_reference.public_names():  # A constant has no docstring to explain it.
        names += api_reference.constants(module)
    assert [name for name in names if not re.search(rf"`[^`\n]*\b{name}\b", page)] == []


def test_the_page_on_python_has_every_public_name():
    page = (ROOT / "docs" / "python.md").read_text("utf-8")
    assert [name for name in dicesim.__all__ if f"`{name}`" not in page] == []


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in MANUAL if f"(docs/{page.name})" not in readme] == []
