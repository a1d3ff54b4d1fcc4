"""For a game that reads its own files, packs its own rules or tells its own story."""

from dicesim.engine.backend.decorators import subroutine
from dicesim.engine.backend.stack_records import Template, fresh
from dicesim.engine.game.fight_definition import FIGHT_OUTCOMES, UNDECIDED, Bout, Combat, who_stands
from dicesim.engine.game.lineup import Lineup
from dicesim.engine.game.names import is_file, look_up
from dicesim.engine.kernel.python_proxies import plain
from dicesim.engine.kernel.tasks import Task, push, seat_on_top, top
from dicesim.engine.replay.narration import Narrator, Rows, event
from dicesim.engine.replay.scenes import Board, Frame, Place, Scene, Spot
from dicesim.engine.rules.model import DataFile, idle_notes
from dicesim.engine.rules.packing import pack
from dicesim.engine.rules.resolve import rules_with
from dicesim.errors import InputError, Problems, quoted, unknown
from dicesim.files.columns import Column
from dicesim.files.grids import read_cells
from dicesim.files.numbers import looks_like_count, parse_count
from dicesim.files.tables import Row, read_table
from dicesim.files.text import file_and_sheet, read_bytes
from dicesim.files.toml import read_toml
from dicesim.files.writing import csv_text

__all__ = [
    "FIGHT_OUTCOMES",
    "UNDECIDED",
    "Board",
    "Bout",
    "Column",
    "Combat",
    "DataFile",
    "Frame",
    "InputError",
    "Lineup",
    "Narrator",
    "Place",
    "Problems",
    "Row",
    "Rows",
    "Scene",
    "Spot",
    "Task",
    "Template",
    "csv_text",
    "event",
    "file_and_sheet",
    "fresh",
    "idle_notes",
    "is_file",
    "look_up",
    "looks_like_count",
    "pack",
    "parse_count",
    "plain",
    "push",
    "quoted",
    "read_bytes",
    "read_cells",
    "read_table",
    "read_toml",
    "rules_with",
    "seat_on_top",
    "subroutine",
    "top",
    "unknown",
    "who_stands",
]
