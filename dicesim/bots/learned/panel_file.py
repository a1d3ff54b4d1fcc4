"""A panel as a .npz file: plain arrays, with no pickle."""

import hashlib
import io
import zipfile
from typing import Any, NamedTuple

import numpy as np

from dicesim.bots.learned import encoding, inputs, policy
from dicesim.bots.learned import network as net
from dicesim.bots.learned.fields import fields_of
from dicesim.bots.learned.lesson import Lesson
from dicesim.bots.learned.panel import Panel
from dicesim.engine.backend.lanes import LANES
from dicesim.engine.game.contract import Play
from dicesim.engine.game.moves import MAX_SEATS
from dicesim.engine.kernel.records import dtype_of
from dicesim.errors import InputError, quoted
from dicesim.files.outputs import PANEL_MARK

FORMAT = 1
MAX_FILE_BYTES = 30_000_000

_KINDS = {
    "settings": dtype_of(net.Settings),
    "inputs": encoding.INPUT,
    "members": dtype_of(net.Member),
    "weights": np.dtype(np.float32),
}
_COUNTS = ("seats", "games", "stages", "effort")
_WIDTHS = (inputs.FRACTION, 1, 2, 4, 8)
_LARGEST_STEP = 2**45


class Saved(NamedTuple):
    panel: Panel
    game: str
    layout: str  # a hash of the fields that it reads
    material: str  # of its lesson


def bytes_of_file(panel: Panel, lesson: Lesson) -> bytes:
    """The same for the same panel, since the archive has no dates."""
    arrays = {name: np.asarray(value) for name, value in vars(panel).items()}
    for name, kind in _KINDS.items():
        arrays[name] = _without_padding(arrays[name], kind)
    about = {"game": lesson.title, "layout": _layout_of(lesson.game), "material": lesson.material}
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, values in {PANEL_MARK: FORMAT, **about, **arrays}.items():
            entry = zipfile.ZipInfo(f"{name}.npy")
            entry.compress_type = zipfile.ZIP_DEFLATED
            with archive.open(entry, "w") as stream:
                np.save(stream, np.asarray(values), allow_pickle=False)
    return file.getvalue()


def _without_padding(values: Any, kind: Any) -> Any:
    return values.astype([(name, kind[name]) for name in kind.names]) if kind.names else values


def saved_in(content: bytes, file: str) -> Saved:
    try:
        with np.load(io.BytesIO(content), allow_pickle=False) as archive:
            if sum(entry.file_size for entry in archive.zip.infolist()) > MAX_FILE_BYTES:
                raise ValueError
            if (version := int(archive[PANEL_MARK])) > FORMAT:
                raise InputError(f"{file}: a later dicesim saved this, in format {version}.")
            arrays = {name: archive[name].astype(kind) for name, kind in _KINDS.items()}
            counts: dict[str, Any] = {name: int(archive[name]) for name in _COUNTS}
            counts["is_learned_out"] = bool(archive["is_learned_out"])
            about = [str(archive[name]) for name in Saved._fields[1:]]
        panel = Panel(**arrays, **counts)
        if _is_sound(panel):
            return Saved(panel, *about)
    except InputError:
        raise
    except Exception:  # NumPy, zipfile and zlib raise a dozen kinds for a damaged file
        pass
    raise InputError(f"{file}: this is not a bot that dicesim train has saved, or it is damaged.")


def refuse_a_misfit(saved: Saved, file: str, title: str, game: Play) -> None:
    if saved.game != title:
        raise InputError(f"{file}: this bot has learned {quoted(saved.game)}, not {title}.")
    if saved.layout != _layout_of(game) or not _reads_within(saved.panel, game):
        raise InputError(
            f"{file}: the State of {title}, or its observe, has changed since this bot was saved. "
            "Train it again."
        )


def _layout_of(game: Play) -> str:
    fields = [
        (field.path, field.kind.kind, field.width, field.offsets.tolist())
        for field in fields_of(policy.position_of(game))
    ]
    return hashlib.sha256(repr(fields).encode()).hexdigest()


def _is_sound(panel: Panel) -> bool:
    """Whether its inputs stay within its weights, which the kernels take on trust."""
    given, members, (count, rows, lanes) = panel.inputs, panel.members, panel.weights.shape
    kind, row_count, copies = given["kind"], given["row_count"], inputs.COPIES
    small = ("offset", "first_row", "row_count")
    fewest_rows = np.choose(kind, [2, 1, panel.seats + 1, copies])
    conditions = [
        panel.settings.shape == () and given.ndim == 1 and members.shape == (count,),
        count == net.MEMBERS and lanes == LANES and 1 <= panel.seats <= MAX_SEATS,
        net.WIN <= panel.settings["aim"] <= net.SPEED,
        *((given[name] >= 0) & (given[name] <= inputs.MAX_BYTES) for name in small),
        (given["slot"] >= inputs.NONE) & (given["slot"] <= inputs.MAX_BYTES),
        (given["owner"] >= inputs.NONE) & (given["owner"] < panel.seats),
        (given["step"] >= 1) & (given["step"] <= _LARGEST_STEP),
        (given["least"] >= -(2**62)) & (given["least"] <= 2**62),
        np.isin(given["width"], _WIDTHS) & (row_count >= fewest_rows),
        (kind != inputs.BAG) | (row_count <= copies * inputs.MAX_ITEMS) & (given["width"] > 0),
        encoding.row_count_of(given, panel.seats) <= rows <= net.MAX_ROWS,
        members["unit"] > 0,
        *map(np.isfinite, (panel.weights, given["slope"], members["win_worth"])),
    ]
    return all(map(np.all, conditions)) and encoding.fits(given, panel.seats)


def _reads_within(panel: Panel, game: Play) -> bool:
    words = -(-policy.position_of(game).itemsize // 8)
    read = (word for given in panel.inputs for word in encoding.words_read_by(given))
    return all(0 <= word < words for word in read)
