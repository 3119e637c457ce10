"""What is drawn over the world: the road where it has changed, handles, faults and the autopilot's line."""

import numpy as np

from game.editor.model.autopilot_run import AutopilotRun
from game.editor.model.draft import PARTS
from game.editor.model.faults import TrackFault
from game.ui.canvas import Pen
from game.ui.dial import speed_in_units
from game.ui.palette import ACCENT, ALARM, COOL, FAINT, INK, WHITE
from models.geometry import curves
from models.geometry.mesh import Array, mix

from .camera import BEHIND_CAMERA
from .markers import draw_handles
from .workbench import HINTS_HEIGHT, PANEL_WIDTH, PROFILE_HEIGHT, TOOLBAR_HEIGHT, Workbench

# Each style is a colour, a radius in canvas units and a number of sides.
HANDLE_STYLES = {"points": (WHITE, 5.0, 8), "props": (COOL, 4.5, 4), "landmarks": ((0.7, 1.0, 0.6, 1.0), 6.0, 4)}
ROAD_COLOUR = (0.3, 0.32, 0.38, 1.0)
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


def draw_overlay(pen: Pen, bench: Workbench, run: AutopilotRun | None, miles: bool) -> None:
    draft, eye = bench.draft, bench.camera
    _draw_changed_road(pen, bench)
    if run and len(run.trace) > 1 and bench.drivable:
        _draw_run(pen, bench, np.array(run.trace), miles)
    if len(bench.outline.centre) > 1:
        _draw_start(pen, bench)
    for part in PARTS:
        if draft.entries[part]:
            selected = draft.selected if part == draft.part else ()
            draw_handles(pen, eye.project(bench.places(part)), selected, *HANDLE_STYLES[part])
    if len(bench.stroke) > 1:
        pen.line(bench.stroke, 7.0, WHITE, edge=INK)
    if bench.box:
        (left, top), (right, bottom) = np.sort(bench.box, axis=0)
        pen.shape([(left, top), (right + 1, top), (right + 1, bottom + 1), (left, bottom + 1)], FAINT)
    if bench.world.checked == draft.file:
        autopilot_faults = run.failures if run and bench.drivable else ()
        for fault in [*bench.world.mistakes, *autopilot_faults][:MAX_NOTES]:
            _draw_fault(pen, bench, fault)


def _draw_changed_road(pen: Pen, bench: Workbench) -> None:
    """Sketches the stretches that differ from the built road, until the new one has been built."""
    shape = bench.outline
    file = bench.draft.file
    built = bench.world.built
    if len(shape.centre) < 2 or built == file:
        return
    changed = np.ones(len(file.points), bool)
    if built and (built.closed, built.width) == (file.closed, file.width):
        built_next = dict(zip(built.points, (*built.points[1:], built.points[0]), strict=True))
        following = (*file.points[1:], file.points[0])
        is_new_segment = np.array([built_next.get(a) != b for a, b in zip(file.points, following, strict=True)])
        changed = curves.any_within(is_new_segment, min(AFFECTED_NEIGHBOURS, len(following) - 1))
    spots = bench.camera.project(shape.centre)
    distances = np.linalg.norm(shape.centre - bench.camera.position, axis=1)
    widths = shape.width / bench.camera.metres_per_unit * bench.camera.distance / distances
    keep = changed[shape.passed] & _in_front(spots)
    for extra, colour in ((3.0, WHITE), (0.0, ROAD_COLOUR)):
        pen.stroke(spots, np.maximum(widths, 3.0) + extra, np.array(colour), keep)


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


def _draw_fault(pen: Pen, bench: Workbench, fault: TrackFault) -> None:
    """Rings the fault and writes a note beside it. A fault that is out of view is shown at the nearest edge."""
    x, y = 0.5 * (pen.width - PANEL_WIDTH), TOOLBAR_HEIGHT
    if fault.place:
        corner = (pen.width - PANEL_WIDTH - 12, pen.height - HINTS_HEIGHT - PROFILE_HEIGHT - 12)
        x, y = bench.camera.project(np.array(fault.place)).clip((12, TOOLBAR_HEIGHT + 12), corner)
        ring = np.exp(2j * np.pi * np.arange(20) / 20)
        pen.line((x + 1j * y + 16.0 * ring).view(float).reshape(-1, 2), 4.0, ALARM, closed=True, edge=INK)
    note = pen.group()
    behind = note.group()
    width, height = note.text(fault.text, 12, 22, 15, weight="Medium", wrap=NOTE_WIDTH).size
    behind.box(0, 0, width + 24, height + 14, INK, 7)
    behind.box(3, 6, 3, height + 2, ALARM, 1)
    left = max(8.0, min(x - 0.5 * width, pen.width - PANEL_WIDTH - width - 32))
    top = y + 24 if y < 0.5 * pen.height else y - 38 - height
    note.move(round(left), round(top))
