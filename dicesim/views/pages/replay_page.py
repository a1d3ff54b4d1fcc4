"""The page on which a reader steps through one game."""

from collections.abc import Mapping, Sequence
from typing import Any

from dicesim.engine.replay.scenes import Frame, Scene
from dicesim.views.formats.screen import printable
from dicesim.views.pages.rendering import render


def page_of(
    heading: Sequence[str],
    names: Sequence[str],
    unit: str,
    events: Sequence[Mapping[str, Any]],
    scene: Scene | None,
    frames: Sequence[Frame],
    score_name: str,
    notes: Sequence[str],
    result: str,
) -> str:
    """A step is a frame or, in a game that has none, a line of the log."""
    kept = [event["event"] not in (scene.replaces if scene else ()) for event in events]
    before = [0]  # for each number of events, the lines among them
    for is_kept in kept:
        before.append(before[-1] + is_kept)
    lines = [
        [event["turn"], printable(event["text"])]
        for event, is_kept in zip(events, kept, strict=True)
        if is_kept
    ]
    spots: dict[int, Any] = {}
    steps = []
    for frame in frames:
        changed = {k: spot for k, spot in frame.spots.items() if spots.get(k) != spot}
        spots |= changed
        told = before[min(frame.told, len(events))]
        steps.append({**frame._asdict(), "told": told, "spots": changed})
    game = {
        "names": list(map(printable, names)),
        "unit": unit.capitalize(),
        "lines": lines,
        "frames": steps,
        "scene": scene and {**scene._asdict(), "shapes": [s._asdict() for s in scene.shapes]},
        "score": score_name,
    }
    return render(
        "replay", title=heading[0], remarks=[*heading[1:], *notes], game=game, result=result
    )
