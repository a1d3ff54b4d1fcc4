import shutil
from pathlib import Path

import pytest

from tests.browser import chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def duel(write):
    return shutil.copy(Path(__file__).parent.parent / "studies/balance/duel.py", "duel.py")
