"""What a press, a drag and a release do. Each gesture is a generator that is sent the pointer every frame."""

from collections.abc import Generator
from math import dist

import numpy as np
from msgspec.structs import replace

from game.editor.model import edits
from game.editor.model.draft import Draft, Part
from game.editor.model.sketch import sketched
from models.tracks.schema import Landmark, PlacedProp

from .pointer import Pointer
from .profile import HeightProfile
from .workbench import Workbench

Gesture = Generator[None, Pointer, None]
DRAG_THRESHOLD = 4.0  # canvas units that the pointer may move during a click
MIN_STROKE_SIZE = 60.0  # canvas units
ORBIT_PER_UNIT = 0.006  # rad for each canvas unit dragged


def begin(bench: Workbench, press: Pointer) -> Gesture:
    """Chooses the gesture for a press in the 3D view."""
    draft = bench.draft
    if bench.tool == "draw":
        return _draw(bench, press)
    if handle := bench.handle_at(press.spot):
        part, index = handle
        if press.extending:
            bench.commit(_toggled(draft, part, index))
            return _wait_for_release()
        return _drag(bench, press, _grabbed(draft, part, index), (part, index))
    if press.extending:
        return _box_select(bench, press)
    if bench.tool in ("move", "points") and (sample := bench.road_at(press.spot)) is not None:
        x, y, z = bench.outline.centre[sample]
        return _drag(bench, press, edits.with_point(draft, int(bench.outline.passed[sample]) + 1, x, y, z))
    return _pan_or_place(bench, press)


def orbit(bench: Workbench, last: Pointer) -> Gesture:
    while (now := (yield)).orbiting:
        right, down = np.subtract(now.spot, last.spot) + now.push
        bench.camera = bench.camera.orbited(-ORBIT_PER_UNIT * right, ORBIT_PER_UNIT * down)
        last = now


def lift(bench: Workbench, press: Pointer, profile: HeightProfile) -> Gesture:
    """Raises or lowers points, after a press in the height profile."""
    if (index := profile.point_at(press.spot)) is None:
        return
    draft = _toggled(bench.draft, "points", index) if press.extending else _grabbed(bench.draft, "points", index)
    profile.frozen = True
    now = press
    while now.down:
        bench.history.shown = edits.raised(draft, (press.spot[1] - now.spot[1]) * profile.metres_per_unit)
        now = yield
    profile.frozen = False
    bench.commit(edits.raised(draft, (press.spot[1] - now.spot[1]) * profile.metres_per_unit))


def _grabbed(draft: Draft, part: Part, index: int) -> Draft:
    """Selects the pressed item. If it was already selected, the others stay selected too, and are dragged with it."""
    was_selected = part == draft.part and index in draft.selected
    others = [other for other in draft.selected if other != index] if was_selected else []
    return draft.selecting(part, [*others, index])


def _toggled(draft: Draft, part: Part, index: int) -> Draft:
    """Adds the item to the selection, or removes it if it was there."""
    selected = draft.selected if part == draft.part else ()
    if index in selected:
        return draft.selecting(part, [other for other in selected if other != index])
    return draft.selecting(part, [*selected, index])


def _wait_for_release() -> Gesture:
    while (yield).down:
        pass


def _drag(bench: Workbench, press: Pointer, draft: Draft, clicked: tuple[Part, int] | None = None) -> Gesture:
    bench.history.shown = draft
    z = float(bench.places(draft.part)[draft.selected[-1], 2]) if draft.selected else 0.0
    start = bench.camera.ground(press.spot, z)
    now = press
    moved = False
    while now.down:
        last = now
        now = yield
        if dist(now.spot, press.spot) > DRAG_THRESHOLD:
            moved = True
        if moved and (now.spot != last.spot or now.zoom or any(now.push)):
            east, north, _ = bench.camera.ground(now.spot, z) - start
            bench.history.shown = edits.moved(draft, east, north)
    if clicked and not moved:
        part, index = clicked
        bench.commit(draft.selecting(part, [index]))
    else:
        bench.commit(bench.draft)


def _box_select(bench: Workbench, press: Pointer) -> Gesture:
    draft = bench.draft
    now = press
    while now.down:
        now = yield
        bench.box = press.spot, now.spot
    bench.box = None
    low, high = np.sort([press.spot, now.spot], axis=0)
    part = bench.tool if bench.tool in ("props", "landmarks") else "points"
    spots = bench.camera.project(bench.places(part))
    inside = np.flatnonzero(((low <= spots) & (spots <= high)).all(axis=1)).tolist()
    bench.commit(draft.selecting(part, [*(draft.selected if part == draft.part else ()), *inside]))


def _draw(bench: Workbench, press: Pointer) -> Gesture:
    stroke = [press.spot]
    now = press
    while now.down:
        now = yield
        if dist(now.spot, stroke[-1]) > 1.0:
            bench.stroke = stroke = [*stroke, now.spot]
    bench.stroke = []
    if np.ptp(stroke, axis=0).max() > MIN_STROKE_SIZE:
        bench.commit(sketched(bench.draft, np.array([bench.camera.ground(spot, 0.0)[:2] for spot in stroke])))
        bench.tool = "move"


def _pan_or_place(bench: Workbench, press: Pointer) -> Gesture:
    z = bench.camera.focus[2]
    held = bench.camera.ground(press.spot, z)
    now = press
    moved = False
    while now.down:
        now = yield
        if dist(now.spot, press.spot) > DRAG_THRESHOLD:
            moved = True
        if moved:
            bench.camera = bench.camera.panned(held - bench.camera.ground(now.spot, z))
    if not moved:
        bench.commit(_placed(bench, press))


def _placed(bench: Workbench, press: Pointer) -> Draft:
    draft = bench.draft
    if bench.tool == "points":
        count = len(draft.places)
        after = count - 1 if draft.selected_point is None else draft.selected_point
        x, y, z = bench.camera.ground(press.spot, draft.places[after, 2] if count else 0.0)
        at_the_start = after == 0 and count > 1 and not draft.settings.closed
        return edits.with_point(draft, 0 if at_the_start else after + 1, x, y, z)
    if bench.tool in ("props", "landmarks"):
        x, y, _ = map(edits.fit_coordinate, bench.land_at(press.spot))
        default = PlacedProp("cone", 0.0, 0.0) if bench.tool == "props" else Landmark("grandstand", 0.0, 0.0)
        template = draft.selected_items[-1] if draft.selected and draft.part == bench.tool else default
        return edits.added(draft, bench.tool, replace(template, x=x, y=y))
    return draft.selecting("points", ())
