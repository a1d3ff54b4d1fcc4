"""A panel as plain arrays: what is trained, cached and saved, and its record for the kernels."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from dicesim.bots.learned import network as net
from dicesim.bots.learned.encoding import words_read_by
from dicesim.engine.backend.raw_reads import BLOCK
from dicesim.engine.kernel.records import allocate


@dataclass(frozen=True, eq=False)
class Panel:
    settings: Any  # a `Settings` record
    seats: int
    inputs: Any  # `Input` records
    members: Any  # `Member` records
    weights: Any  # by member, row and lane
    games: int = 0  # that each member has learned from, on average
    stages: int = 0
    effort: int = 0  # of the last stage that each was trained for
    is_learned_out: bool = False  # whether more games would show it nothing new

    def packed(self, only: int | None = None) -> Any:
        """The record that kernels read: of all the members, or of one."""
        chosen = slice(None) if only is None else slice(only, only + 1)
        whole, weights = allocate(net.PANEL), self.weights[chosen]
        record = np.asarray(whole)
        record["settings"] = self.settings
        record["members"], record["row_count"] = weights.shape[:2]
        record["each"][: len(weights)] = self.members[chosen]
        record["weights"][: weights[..., 0].size] = weights.reshape(-1, weights.shape[-1])
        record["leaks"] = net.LEAK
        record["leaks"][: net.LINEAR_LANES] = 1
        self._fill_in(record["inputs"])
        return whole

    def _fill_in(self, inputs: Any) -> None:
        watching = [(w, k) for k, given in enumerate(self.inputs) for w in words_read_by(given)]
        words, watchers = np.array(sorted(watching), np.int64).reshape(-1, 2).T
        inputs["seats"], inputs["input_count"] = self.seats, len(self.inputs)
        inputs["blocks"] = words.max(initial=0) * 8 // BLOCK + 1
        inputs["each"][: len(self.inputs)] = self.inputs
        inputs["watchers"][: len(watchers)] = watchers
        inputs["starts"] = np.searchsorted(words, np.arange(len(inputs["starts"])))
        np.bitwise_or.at(inputs["watched"], words // 64, np.int64(1) << words % 64)
