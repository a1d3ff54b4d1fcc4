"""Settings for every test, the docstring examples included."""

import os
from pathlib import Path

from hypothesis import settings

os.environ["MPLBACKEND"] = "agg"
os.environ.setdefault("DICESIM_CACHE_DIR", str(Path(__file__).parent / ".pytest_cache" / "dicesim"))

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")
