"""A control is moved in a real JupyterLab, in a real browser."""

import contextlib
import json
import os
import secrets
import subprocess
import sys
import time
import tomllib
from pathlib import Path

import nbformat
import pytest

import dicesim
from tests.browser import DESKTOP, chromium

CELL = 'import dicesim\ndicesim.explore("dice-wars", entrants="sustain,aggro", games=3000)'
SLOW = 240_000  # milliseconds, since the game may have to be compiled


@contextlib.contextmanager
def jupyterlab(folder):
    """It listens on a free port of 127.0.0.1, and looks for no news or updates."""
    token, home = secrets.token_hex(), folder / ".jupyter"
    names = ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"),
        *("--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    settings = {**os.environ, "JUPYTER_TOKEN": token, **dict.fromkeys(names, str(home))}
    with (folder / "server.log").open("w") as log:
        command = [sys.executable, "-m", "jupyterlab", *options]
        server = subprocess.Popen(command, cwd=folder, env=settings, stdout=log, stderr=log)
    try:
        while not (found := [f for f in home.glob("jpserver-*.json") if f.stat().st_size]):
            assert server.poll() is None, (folder / "server.log").read_text()
            time.sleep(0.1)
        port = json.loads(found[0].read_text())["port"]
        yield f"http://127.0.0.1:{port}/lab/tree/live.ipynb?token={token}"
    finally:
        server.terminate()
        server.wait()


@pytest.mark.slow
def test_moving_a_control_changes_the_table_and_the_button_saves_the_rules(tmp_path):
    def rate(bonus):
        rules = {"powers.sustain.bonus": bonus}
        found = dicesim.matchups("dice-wars", entrants="sustain,aggro", games=3000, rules=rules)
        return f"{found.overall['win_rate'][0]:.1%}"

    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(CELL)], metadata=kernel)
    nbformat.write(notebook, tmp_path / "live.ipynb")
    usual, weaker = rate(0), rate(-2)
    with chromium() as browser, jupyterlab(tmp_path) as address:
        page = browser.new_page(viewport=DESKTOP)
        page.set_default_timeout(SLOW)
        page.goto(address)
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"
        )
        page.locator(".jp-Cell .cm-content").first.click()
        page.keyboard.press("Shift+Enter")
        row = page.locator(".jp-OutputArea tr", has_text="sustain")
        page.get_by_text("Done.").wait_for()
        assert [text.split()[0] for text in row.locator("td").all_inner_texts()[1:3]] == [usual] * 2

        rule = page.locator(".widget-hbox", has_text="powers.sustain.bonus").last
        for _ in range(2):
            rule.locator(".noUi-handle").press("ArrowLeft")
        row.locator("td:nth-child(3)", has_text=weaker).wait_for()
        assert row.locator("td").nth(1).inner_text().startswith(usual)

        page.get_by_role("button", name="Save the rules").click()
        page.get_by_text("Saved.").wait_for()
    saved = tomllib.loads(Path(tmp_path / "dice-wars-rules.toml").read_text())
    assert (saved, usual != weaker) == ({"powers.sustain.bonus": -2}, True)
