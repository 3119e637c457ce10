"""What is drawn over the world: changed road, handles, badges, previews, faults and the autopilot's line."""

from collections.abc import Sequence

import numpy as np

from game.editor.model.autopilot_run import AutopilotRun
from game.editor.model.draft import PARTS
from game.editor.model.faults import TrackFault
from game.editor.model.features import features_of
from game.editor.model.pieces import Piece
from game.ui.canvas import Pen
from game.ui.dial import speed_in_units
from game.ui.palette import ACCENT, ALARM, COOL, FAINT, INK, WHITE, Rgba
from game.ui.pictures import lit_colours
from models.geometry import curves
from models.geometry.mesh import Array, Mesh, mix
from models.tracks.outline import Outline, outline

from .badges import BadgePainter, badges_over
from .camera import BEHIND_CAMERA, OrbitCamera
from .markers import draw_handles
from .placing import Preview
from .workbench import HINTS_HEIGHT, PANEL_WIDTH, PROFILE_HEIGHT, TOOLBAR_HEIGHT, Workbench

# Each style is a colour, a radius in canvas units and a number of sides.
HANDLE_STYLES = {"points": (WHITE, 5.0, 8), "props": (COOL, 4.5, 4), "landmarks": ((0.7, 1.0, 0.6, 1.0), 6.0, 4)}
ROAD_COLOUR = (0.3, 0.32, 0.38, 1.0)
PREVIEW_COLOUR = (0.45, 0.66, 0.86, 1.0)
MIN_SHOWN_MOVE = 4.0  # m; a preview shows the road only where it would move further than this
MOVE_MARGIN_SAMPLES = 8
# Moving a point also moves the road as far as this many points on either side.
AFFECTED_NEIGHBOURS = 2
NOTE_WIDTH = 290.0  # canvas units
MAX_NOTES = 4
MAX_SPEED_LABELS = 30
MIN_LABELLED_SPEED = 2.0  # m/s
# A speed is labelled if it is the highest or the lowest within this many samples on either side.
SPEED_PEAK_WINDOW = 12
# A longer step between two samples of the autopilot's run is a reset, and no line is drawn across it.
MAX_TRACE_STEP = 20.0  # m


def draw_overlay(pen: Pen, bench: Workbench, painter: BadgePainter, run: AutopilotRun | None, miles: bool) -> None:
    draft, eye = bench.draft, bench.camera
    if bench.world.built != draft.file:
        _draw_changed_road(pen, bench)
    if run and len(run.trace) > 1 and bench.drivable:
        _draw_run(pen, bench, np.array(run.trace), miles)
    if len(bench.outline.centre) > 1:
        _draw_start(pen, bench)
        if not draft.settings.closed:
            _draw_finish(pen, bench)
        if isinstance(bench.held, Piece) and bench.held.placing == "paint":
            _draw_painted(pen, bench, bench.held)
    for part in PARTS:
        # Points cannot be grabbed while something is held, and they would clutter its preview.
        if draft.entries[part] and not (part == "points" and bench.held):
            selected = draft.selected if part == draft.part else ()
            draw_handles(pen, bench.handles(part), selected, *HANDLE_STYLES[part])
    painter.draw(pen, badges_over(bench.features, bench.outline, eye), bench.feature)
    _draw_guides(pen, eye, bench.guides)
    if len(bench.stroke) > 1:
        pen.line(bench.stroke, 7.0, WHITE, edge=INK)
    if bench.box:
        (left, top), (right, bottom) = np.sort(bench.box, axis=0)
        pen.shape([(left, top), (right + 1, top), (right + 1, bottom + 1), (left, bottom + 1)], FAINT)
    if bench.world.checked == draft.file:
        autopilot_faults = run.failures if run and bench.drivable else ()
        for fault in [*bench.world.mistakes, *autopilot_faults][:MAX_NOTES]:
            _draw_fault(pen, bench, fault)


def draw_preview(pen: Pen, bench: Workbench, painter: BadgePainter, preview: Preview) -> None:
    eye, draft = bench.camera, preview.draft
    if preview.stretch and len(bench.outline.centre) > 1:
        shape = bench.outline
        start, end = preview.stretch
        from_start = shape.along - start
        inside = np.mod(from_start, shape.along[-1]) if bench.draft.settings.closed else from_start
        _draw_road(pen, eye, shape, (inside >= 0.0) & (inside <= end - start), ALARM if preview.refused else ACCENT)
    _draw_guides(pen, eye, preview.guides)
    new_badges = []
    if draft and draft.part == "points":
        shape = outline(draft.file)
        old_points = set(bench.draft.file.points)
        is_new = [point not in old_points for point in draft.file.points]
        features = [each for each in features_of(draft.file, shape) if any(is_new[index] for index in each.points)]
        new_badges = badges_over(features, shape, eye)
        if len(shape.centre) > 1:
            moved = _off_the_old_road(shape, bench.outline)
            for stunt in (each for each in features if each.piece.key == "stunt" and len(preview.mesh.triangles)):
                moved &= (shape.along < stunt.start) | (shape.along > stunt.end)
            _draw_road(pen, eye, shape, moved, PREVIEW_COLOUR)
    elif draft and not len(preview.mesh.triangles):
        xy = np.array([(item.x, item.y) for item in draft.selected_items])
        spots = eye.project(np.column_stack([xy, bench.land_height(xy)]))
        draw_handles(pen, spots, range(len(spots)), *HANDLE_STYLES[draft.part])
    if len(preview.mesh.triangles):
        _draw_mesh(pen, eye, preview.mesh, preview.refused)
    painter.draw(pen, new_badges, None)


def draw_note(pen: Pen, text: str, colour: Rgba) -> tuple[float, float]:
    """Draws a note with its top left corner at the origin, and returns its size."""
    behind = pen.group()
    width, height = pen.text(text, 12, 22, 15, weight="Medium", wrap=NOTE_WIDTH).size
    behind.box(0, 0, width + 24, height + 14, INK, 7)
    behind.box(3, 6, 3, height + 2, colour, 1)
    return width + 24, height + 14


def _off_the_old_road(shape: Outline, old: Outline) -> Array:
    """For each sample, whether the road has moved there. Short stretches that only cross the old road count too."""
    moved = np.ones(len(shape.centre), bool)
    if len(old.centre) > 1:
        reach = max(MIN_SHOWN_MOVE, old.along[-1] / len(old.along))
        moved = curves.nearest(shape.centre[:, :2], old.centre[:, :2], reach)[1] > reach
    return curves.any_within(moved, min(MOVE_MARGIN_SAMPLES, len(moved) - 1))


def _draw_changed_road(pen: Pen, bench: Workbench) -> None:
    """Sketches the stretches that differ from the built road, until the new one has been built."""
    shape, file, old = bench.outline, bench.draft.file, bench.world.built
    if len(shape.centre) < 2:
        return
    changed = np.ones(len(file.points), bool)
    if old and (old.closed, old.width) == (file.closed, file.width):
        old_next = dict(zip(old.points, (*old.points[1:], old.points[0]), strict=True))
        following = (*file.points[1:], file.points[0])
        is_new_segment = np.array([old_next.get(a) != b for a, b in zip(file.points, following, strict=True)])
        changed = curves.any_within(is_new_segment, min(AFFECTED_NEIGHBOURS, len(following) - 1))
    _draw_road(pen, bench.camera, shape, changed[shape.passed], ROAD_COLOUR)


def _draw_road(pen: Pen, eye: OrbitCamera, shape: Outline, samples: Array, colour: Rgba) -> None:
    spots = eye.project(shape.centre)
    distances = np.linalg.norm(shape.centre - eye.position, axis=1)
    widths = shape.width / eye.metres_per_unit * eye.distance / distances
    for extra, tint in ((3.0, WHITE), (0.0, colour)):
        pen.stroke(spots, np.maximum(widths, 3.0) + extra, np.array(tint), samples & _in_front(spots))


def _draw_mesh(pen: Pen, eye: OrbitCamera, mesh: Mesh, refused: bool) -> None:
    """The canvas has no depth, so the faces that are towards the camera are drawn from far to near."""
    normals = mesh.normals()
    to_eye = eye.position - mesh.centres()
    spots = eye.project(mesh.triangles)
    seen = np.flatnonzero(((normals * to_eye).sum(axis=1) > 0.0) & (spots != BEHIND_CAMERA).all(axis=(1, 2)))
    order = seen[np.argsort(-np.linalg.norm(to_eye[seen], axis=1))]
    colours = np.column_stack([lit_colours(mesh, normals[:, None])[order, 0].clip(0.0, 1.0), np.ones(len(order))])
    pen.triangles(spots[order], mix(colours, ALARM, 0.6 if refused else 0.0))


def _draw_guides(pen: Pen, eye: OrbitCamera, guides: Sequence[Array]) -> None:
    for guide in guides:
        if ((spots := eye.project(guide)) != BEHIND_CAMERA).all():
            pen.line(spots, 1.6, COOL, edge=INK)


def _in_front(spots: Array) -> Array:
    return ~curves.any_within(spots[:, 0] == BEHIND_CAMERA, 1)


def _draw_run(pen: Pen, bench: Workbench, trace: Array, miles: bool) -> None:
    spots = bench.camera.project(trace[:, :3])
    speeds = trace[:, 3]
    unbroken = ~curves.any_within(curves.chords(trace[:, :2]) > MAX_TRACE_STEP, 1) & _in_front(spots)
    colours = mix(np.array(ALARM), np.array(COOL), (speeds - speeds.min()) / (np.ptp(speeds) + 1e-9))
    pen.stroke(spots, 4.0, colours, unbroken)
    reach = min(SPEED_PEAK_WINDOW, len(speeds) - 1)
    is_extreme = (speeds == curves.lowest_within(speeds, reach)) | (-speeds == curves.lowest_within(-speeds, reach))
    seen = ((spots > 0.0) & (spots < (pen.width, pen.height))).all(axis=1)
    for index in np.flatnonzero(is_extreme & seen & (speeds > MIN_LABELLED_SPEED))[:MAX_SPEED_LABELS]:
        x, y = spots[index]
        pen.text(f"{speed_in_units(speeds[index], miles)[0]:.0f}", x, y - 16, 16, WHITE, "centre", "Black", shadow=True)


def _draw_start(pen: Pen, bench: Workbench) -> None:
    first_two = bench.outline.centre[[-1, -2] if bench.draft.file.reverse else [0, 1]]
    # Screen points are complex numbers here, so that a multiplication rotates the arrow.
    here, ahead = bench.camera.project(first_two) @ (1, 1j)
    if here.real != BEHIND_CAMERA and abs(ahead - here) > 1e-6:
        arrow = here + (ahead - here) / abs(ahead - here) * np.array([30.0, 12.0 + 9j, 12.0 - 9j])
        pen.shape(arrow.view(float).reshape(-1, 2), ACCENT)
        pen.text("START", here.real, here.imag - 14, 13, WHITE, "centre", "Black", shadow=True)


def _draw_finish(pen: Pen, bench: Workbench) -> None:
    x, y = bench.camera.project(bench.outline.centre[0 if bench.draft.file.reverse else -1])
    pen.text("FINISH", x, y - 14, 13, WHITE, "centre", "Black", shadow=True)


def _draw_painted(pen: Pen, bench: Workbench, paint: Piece) -> None:
    """Marks the road that has this paint already, since an edge is too small to see from afar."""
    usual = getattr(bench.draft.settings, paint.key, None)
    own = (getattr(point, paint.key) for point in bench.draft.file.points)
    has_it = np.array([(usual if value is None else value) == paint.value for value in own])
    spots = bench.camera.project(bench.outline.centre)
    pen.stroke(spots, 2.5, np.array(COOL), has_it[bench.outline.passed] & _in_front(spots))


def _draw_fault(pen: Pen, bench: Workbench, fault: TrackFault) -> None:
    """Rings the fault and writes a note beside it. A fault that is out of view is shown at the nearest edge."""
    x, y = 0.5 * (pen.width - PANEL_WIDTH), TOOLBAR_HEIGHT
    if fault.place:
        corner = (pen.width - PANEL_WIDTH - 12, pen.height - HINTS_HEIGHT - PROFILE_HEIGHT - 12)
        x, y = bench.camera.project(np.array(fault.place)).clip((12, TOOLBAR_HEIGHT + 12), corner)
        ring = np.exp(2j * np.pi * np.arange(20) / 20)
        pen.line((x + 1j * y + 16.0 * ring).view(float).reshape(-1, 2), 4.0, ALARM, closed=True, edge=INK)
    note = pen.group()
    width, height = draw_note(note, fault.text, ALARM)
    left = max(8.0, min(x - 0.5 * width, pen.width - PANEL_WIDTH - width - 8))
    top = y + 24 if y < 0.5 * pen.height else y - 24 - height
    note.move(round(left), round(top))
