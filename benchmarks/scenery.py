"""How much of the scenery far from an edit moves, and how long an edited track takes to build."""

from collections.abc import Callable
from time import process_time
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from game.editor.model import edits
from game.editor.model.draft import Draft, UndoHistory
from game.editor.model.road_path import RoadPath
from game.editor.model.strokes import stroked
from game.editor.model.stunt_room import with_room_for_its_stunt
from game.view.rendering.quality import HIGH
from models.catalogue import find_road
from models.formats.files import Source
from models.geometry import curves
from models.geometry.mesh import Array
from models.scenery.kit.nature import far_pine
from models.scenery.kit.palette import WHITE
from models.scenery.scattering import distant_woods
from models.scenery.themes import THEMES
from models.tracks.circuit import Circuit
from models.tracks.landscape import original_landscape
from models.tracks.schema import Landmark, TrackFile, track_text

FAR = 150.0  # m from an edit
SAME_PLACE = 0.5  # m that a thing may move, across the map or in height
SAME_ROAD = 1.0  # m that the road may move and not be part of the edit
SECTORS = 3

Edit = Callable[[Draft], Draft]


def _middle(draft: Draft) -> Draft:
    return draft.selecting("points", [len(draft.places) // 2])


def _redrawn(draft: Draft) -> Draft:
    road = RoadPath(draft)
    along = 0.3 * road.length + np.linspace(0.0, 300.0, 30)
    left = road.direction(along[15])[::-1] * (-1, 1)
    return stroked(draft, road.at(along)[:, :2] + np.outer(np.sin(np.linspace(0, np.pi, 30)), -80.0 * left), 15.0).draft


def _extended(draft: Draft) -> Draft:
    road = RoadPath(draft)
    onward = complex(*road.direction(road.length)) * np.exp(0.5j * np.sin(np.linspace(0.0, 9.0, 120)))
    stroke = complex(*draft.places[-1, :2]) + 10.0 * np.cumsum(onward)
    return stroked(draft, np.column_stack([stroke.real, stroke.imag]), 15.0).draft


def _with_points(draft: Draft) -> Draft:
    road = RoadPath(draft)
    index = int(np.argmax(road.spans[1:, 0] - road.spans[:-1, 1]))  # the longest straight
    for share, sideways in ((0.6, 20.0), (0.4, -20.0)):
        along = float(np.interp(share, (0, 1), (road.spans[index, 1], road.spans[index + 1, 0])))
        east, north = road.direction(along)
        draft = edits.with_point(draft, index + 1, *(road.at(along) + sideways * np.array([-north, east, 0.0])))
    return draft


def _with_a_landmark(draft: Draft) -> Draft:
    x, y, _ = draft.places[0]
    return edits.added(draft, "landmarks", Landmark("grandstand", float(x) + 30.0, float(y) + 30.0))


def _moved(draft: Draft) -> Draft:
    return edits.moved(_middle(draft), 25.0, -30.0)


# For each: the built-in road, and the edits that are made to it. The last of them is measured.
EDITS: dict[str, tuple[str, list[Edit]]] = {
    "move a point": ("coast", [_moved]),
    "move a point of a stage": ("meadow", [_moved]),
    "raise a point": ("coast", [lambda draft: edits.raised(_middle(draft), 12.0)]),
    "insert points": ("meadow", [_with_points]),
    "add a stunt": ("meadow", [lambda draft: with_room_for_its_stunt(edits.changed(_middle(draft), stunt="loop"))]),
    "add a landmark": ("coast", [_with_a_landmark]),
    "move the start line": ("coast", [lambda draft: edits.started_at(draft, 3)]),
    "redraw part": ("coast", [_redrawn]),
    "move a point after redrawing": ("coast", [_redrawn, _moved]),
    "move a point after extending": (
        "meadow",
        [_extended, lambda draft: edits.moved(draft.selecting("points", [5]), 25, -30)],
    ),
    "extend by 1.2 km": ("meadow", [_extended]),
    "move a point of an extension": (
        "meadow",
        [_extended, lambda draft: edits.moved(draft.selecting("points", [len(draft.places) - 8]), 25.0, -30.0)],
    ),
}


class FarChange(NamedTuple):
    moved: float  # the share of the far things that are no longer where they were
    land: float  # m, the most that the far land rose or fell
    land_moved: float  # the share of the far land that rose or fell by over SAME_PLACE


def built(file: TrackFile) -> Circuit:
    return Circuit(Source("edited.toml", track_text(file)))


def before_and_after(edit: str, theme: str) -> tuple[TrackFile, TrackFile]:
    name, steps = EDITS[edit]
    history = UndoHistory(Draft.of(find_road(name)[1]).with_settings(theme=theme))
    for step in steps:
        before = history.committed.file
        history.commit(step(history.committed))
    return before, history.committed.file


def far_change(before: TrackFile, after: TrackFile) -> FarChange:
    old, new = built(before), built(after)
    marks = [(mark.x, mark.y) for mark in set(before.landmarks) ^ set(after.landmarks)]
    edit = np.concatenate([_off_the_road(old, new), _off_the_road(new, old), np.reshape(marks, (-1, 2))])
    stayed = []
    now = _things(new)
    for kind, places in _things(old).items():
        far = places[curves.nearest(places[:, :2], edit, FAR)[1] >= FAR]
        stayed.append(curves.nearest(far, now.get(kind, far[:0]), FAR)[1] < SAME_PLACE)
    nodes = old.terrain.nodes().reshape(-1, 3)[:, :2]
    nodes = nodes[curves.nearest(nodes, edit, FAR)[1] >= FAR]
    rises = np.abs(new.terrain.height(nodes) - old.terrain.height(nodes))
    return FarChange(1.0 - float(np.concatenate(stayed).mean()), float(rises.max()), float((rises > SAME_PLACE).mean()))


def _things(track: Circuit) -> dict[str, Array]:
    """Where each thing is on `high`, by its kind and its colour. A fence is left out, as it is one long thing."""
    things: dict[str, list[Any]] = {}
    for scatter, spots in track.landscape.dressed(HIGH.density):
        for *place, _, _, variant, _ in spots.tolist():
            things.setdefault(scatter.kind + scatter.colours[int(variant) % len(scatter.colours)], []).append(place)
    for prop in track.props:
        if prop.shape != "fence":
            things.setdefault(prop.shape, []).append(prop.position)
    if track.theme.woods:
        per_tree = len(far_pine(WHITE).triangles)
        for colour, wood in zip(
            track.theme.woods, distant_woods(track.terrain, track.theme, HIGH.density), strict=True
        ):
            things[f"wood{colour}"] = wood.triangles[::per_tree, 0].tolist()
    return {kind: np.reshape(places, (-1, 3)) for kind, places in things.items()}


def _off_the_road(track: Circuit, other: Circuit) -> Array:
    """The x and y of the parts of one road that are not part of the other."""
    fine = curves.evenly(other.road.centre, 4 * len(other.road))
    return np.asarray(track.road.centre[curves.nearest(track.road.centre, fine, SAME_ROAD)[1] > SAME_ROAD, :2])


def _build_ms(file: TrackFile, again: bool = False) -> int:
    """The least of three builds. With `again`, the original's landscape is at hand, as it is in the editor."""
    times = []
    for _ in range(3):
        if not again:
            original_landscape.cache_clear()
        start = process_time()
        track = built(file)
        _ = track.meshes, track.visuals(HIGH.density, SECTORS)
        times.append(process_time() - start)
    return round(1000 * min(times))


def run() -> dict[str, Any]:
    report = {}
    for edit in EDITS:
        worst = FarChange(*np.max([far_change(*before_and_after(edit, theme)) for theme in THEMES], axis=0))
        edited = before_and_after(edit, "forest")[1]
        report[edit] = {
            "things_moved": f"{worst.moved:.2%}",
            "land_moved": f"{worst.land_moved:.2%}",
            "land_m": round(float(worst.land), 2),
            "build_ms": _build_ms(edited),
            "rebuild_ms": _build_ms(edited, again=True),
            "afresh_ms": _build_ms(replace(edited, original=None)),
        }
    return report
