"""What a press, a drag and a release do. Each gesture is a generator that is sent the pointer every frame."""

from collections.abc import Callable, Generator
from math import dist, inf

import numpy as np

from game.editor.model import edits
from game.editor.model.draft import PARTS, Draft, Part
from game.editor.model.snapping import snapped, snapped_height
from game.editor.model.strokes import stroked

from .camera import ScreenPoint
from .pointer import Pointer
from .profile import HeightProfile
from .workbench import Workbench

Gesture = Generator[None, Pointer, None]
DRAG_THRESHOLD = 4.0  # canvas units that the pointer may move during a click
STROKE_REACH = 22.0  # canvas units from the road, within which a stroke is on it
HEIGHT_SNAP_DISTANCE = 3.0  # canvas units
ORBIT_PER_UNIT = 0.006  # rad for each canvas unit dragged


def begin(bench: Workbench, press: Pointer, notify: Callable[[str], None]) -> Gesture:
    """Chooses the tool's gesture for a press in the 3D view."""
    draft = bench.draft
    if bench.tool == "draw" or (bench.tool == "move" and not len(draft.places) and not bench.handle_at(press.spot)):
        return _draw(bench, press, notify)
    if handle := bench.handle_at(press.spot):
        part, index = handle
        if press.extending:
            bench.commit(_toggled(draft, part, index))
            return _wait_for_release()
        return _drag(bench, press, _grabbed(draft, part, index), (part, index))
    if press.extending:
        return _box_select(bench, press)
    if (sample := bench.road_at(press.spot)) is not None:
        x, y, z = bench.outline.centre[sample]
        return _drag(bench, press, edits.with_point(draft, int(bench.outline.passed[sample]) + 1, x, y, z))
    return _pan_or_click(bench, press)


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
    while True:
        lifted = edits.raised(draft, (press.spot[1] - now.spot[1]) * profile.metres_per_unit)
        if bench.snaps and now.spot != press.spot:
            lifted = snapped_height(lifted, HEIGHT_SNAP_DISTANCE * profile.metres_per_unit).draft
        bench.history.shown = lifted
        if not now.down:
            break
        now = yield
    profile.frozen = False
    bench.commit(lifted)


def pan(bench: Workbench, press: Pointer) -> Generator[None, Pointer, bool]:
    """Drags the land. Returns whether the press was only a click."""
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
    return not moved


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
            shown = edits.moved(edits.with_whole_stunts_selected(draft), east, north)
            if bench.snaps:
                shown, _, bench.guides = snapped(shown, bench.snap_reach)
            bench.history.shown = shown.selecting(draft.part, draft.selected)
    bench.guides = ()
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
    # Only one kind of thing can be selected. The kind that is selected or on the open shelf is looked for first.
    preferred = draft.part if draft.selected else bench.shelf
    for part in sorted(PARTS, key=lambda part: part != preferred):
        spots = bench.camera.project(bench.places(part))
        if inside := np.flatnonzero(((low <= spots) & (spots <= high)).all(axis=1)).tolist():
            bench.commit(draft.selecting(part, [*(draft.selected if part == draft.part else ()), *inside]))
            break


def _draw(bench: Workbench, press: Pointer, notify: Callable[[str], None]) -> Gesture:
    stroke = [press.spot]
    now = press
    while now.down:
        now = yield
        if dist(now.spot, stroke[-1]) > 1.0:
            bench.stroke = stroke = [*stroke, now.spot]
    bench.stroke = []
    stroke = _reaching_the_road(bench, _reaching_the_road(bench, stroke)[::-1])[::-1]
    # In a slanted view, a stroke must lie at the road's height to meet the road where it seems to.
    samples = (bench.road_at(spot, inf) for spot in (stroke[0], stroke[-1]))
    first, last = (0.0 if sample is None else bench.outline.centre[sample, 2] for sample in samples)
    heights = np.linspace(first, last, len(stroke)).tolist()
    line = np.array([bench.camera.ground(spot, z)[:2] for spot, z in zip(stroke, heights, strict=True)])
    draft, outcome, message = stroked(bench.draft, line, STROKE_REACH * bench.camera.metres_per_unit)
    bench.commit(draft)
    if outcome == "new":
        bench.tool = "move"
        bench.keep_in_view()
    else:
        notify(message)


def _reaching_the_road(bench: Workbench, stroke: list[ScreenPoint]) -> list[ScreenPoint]:
    """A stroke that begins on a stage's run-out or lead-in is carried back to the end of the stage itself."""
    end = bench.end_at(stroke[0], STROKE_REACH)
    if end is None or len(stroke) < 2 or bench.road_at(stroke[0], STROKE_REACH) is not None:
        return stroke
    return [tuple(bench.camera.project(bench.outline.centre[end])), *stroke]


def _pan_or_click(bench: Workbench, press: Pointer) -> Gesture:
    if not (yield from pan(bench, press)):
        return
    draft = bench.draft
    if bench.tool != "points":
        bench.commit(draft.selecting("points", ()))
        return
    count = len(draft.places)
    after = count - 1 if draft.selected_point is None else draft.selected_point
    x, y, z = bench.camera.ground(press.spot, draft.places[after, 2] if count else 0.0)
    at_the_start = after == 0 and count > 1 and not draft.settings.closed
    added = edits.with_point(draft, 0 if at_the_start else after + 1, x, y, z)
    bench.commit(snapped(added, bench.snap_reach).draft if bench.snaps else added)
