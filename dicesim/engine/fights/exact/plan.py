"""Where a fight has been given checkpoints, and where it could be given none."""

from typing import Any, NamedTuple

from dicesim.engine.fights.exact.path import MAX_REGIONS, MAX_SITES, START
from dicesim.engine.fights.exact.places import Field
from dicesim.engine.fights.exact.saving import MAX_SCRATCH
from dicesim.engine.game.source_lines import SourceLine


class Site(NamedTuple):
    line: SourceLine
    variables: list[str]
    fields: list[Field]
    example: Field | None  # a pool of which only some totals tell states apart


class Plan(NamedTuple):
    """What was made of a fight, for its run and for advice if that is too large."""

    sites: list[Site]  # from site 1 on
    ordered: dict[int, tuple[SourceLine, Field]]  # pools whose order is read, by the site before
    unmerged: dict[int, SourceLine]  # rolls that could be given no checkpoint, likewise

    @classmethod
    def without_sites(cls, fight: Any) -> "Plan":
        return cls([], {}, {START: SourceLine.of_function(fight)} if fight else {})

    def has_room(self, fields: list[Field], sites: int) -> bool:
        regions = sites * len(fields) + sum(len(site.fields) for site in self.sites)
        is_small = sum(field.region[1] for field in fields) <= MAX_SCRATCH
        return is_small and len(self.sites) + sites < MAX_SITES and regions <= MAX_REGIONS
