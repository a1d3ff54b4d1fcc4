"""Settings for every test, the docstring examples included."""

import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ["MPLBACKEND"] = "agg"
os.environ.setdefault("DICESIM_CACHE_DIR", str(Path(__file__).parent / ".pytest_cache" / "dicesim"))

gc.set_threshold(100_000, 20, 100)  # numba leaves millions of objects for a collection to search.

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in getattr(item, "fixturenames", ()):
            item.add_marker("slow")


@pytest.fixture(autouse=True)
def _around_an_example(request):
    """A docstring's example has an empty folder, and the names that `dicesim.kit` describes."""
    if not isinstance(request.node, pytest.DoctestItem):
        yield
        return
    from tests.examples import surroundings

    with surroundings(request.getfixturevalue("tmp_path")) as names:
        request.node.dtest.globs.update(names)
        yield
