"""Every verb, with its options and its help. It is quick to import, so that `--help` is quick."""

from dicesim.verbs import playing, balancing, storing, designing  # noqa: I001, in --help's order
from dicesim.verbs.declaring import VERBS

__all__ = ["VERBS", "balancing", "designing", "playing", "storing"]
