"""The layers that are drawn over the world and the chrome. Each is redrawn only when what it shows has changed."""

from game.editor.model.autopilot_run import AutopilotRun
from game.editor.model.pieces import Piece
from game.race.laps import clock_text
from game.ui.canvas import Pen
from game.ui.palette import ACCENT, ALARM, INK, WHITE

from .badges import BadgePainter
from .overlay import draw_note, draw_overlay, draw_preview
from .placing import Preview
from .pointer import Pointer
from .profile import HeightProfile
from .shelves import Shelves
from .workbench import HINTS_HEIGHT, PANEL_WIDTH, PROFILE_HEIGHT, TOOLBAR_HEIGHT, Workbench

POINTER_CLEARANCE = 22.0  # canvas units between the pointer and what follows it
CARRIED_ZOOM = 0.7  # of a tile's picture


class Layers:
    def __init__(self, bench: Workbench, profile: HeightProfile, miles: bool) -> None:
        self._bench = bench
        self._profile = profile
        self._miles = miles
        self._painter = BadgePainter()
        self._drawn_state: object = None
        self._drawn_preview: object = None
        self._note_size = (0.0, 0.0)

    def build_under_chrome(self, pen: Pen) -> None:
        view = pen.group()
        bottom = PROFILE_HEIGHT + HINTS_HEIGHT
        view.path.set_scissor(
            0.0, 1.0 - PANEL_WIDTH / pen.width, bottom / pen.height, 1.0 - TOOLBAR_HEIGHT / pen.height
        )
        self._overlay = view.group()
        self._preview = view.group()
        self._drawn_state = self._drawn_preview = None

    def build_over_chrome(self, pen: Pen, shelves: Shelves) -> None:
        self._heights = pen.group()
        self._note = pen.group()
        self._carried = pen.group(zoom=CARRIED_ZOOM)
        if isinstance(self._bench.held, Piece):
            shelves.draw_picture(self._carried, self._bench.held, 0, 0)
        self._cursor = pen.group()
        for radius, colour in ((8.0, INK), (6.0, WHITE), (2.0, INK)):
            self._cursor.disc(0, 0, radius, colour)

    def update(self, preview: Preview, advice: str) -> None:
        bench, world = self._bench, self._bench.world
        run = world.autopilot_result() if bench.shows_autopilot else None
        gesture = bench.stroke, bench.box, bool(bench.guides), self._profile.frozen
        state = bench.draft, bench.camera, gesture, world.checked, world.built, run, advice, bench.held
        if state != self._drawn_state:
            self._drawn_state = state
            self._redraw(run, advice)
        if (preview, bench.camera) != self._drawn_preview:
            self._drawn_preview = preview, bench.camera
            self._preview.clear()
            self._note.clear()
            draw_preview(self._preview, bench, self._painter, preview)
            if preview.note:
                self._note_size = draw_note(self._note, preview.note, ALARM if preview.refused else ACCENT)

    def follow(self, pointer: Pointer, on_pad: bool, preview: Preview) -> None:
        """Moves what goes with the pointer. A held piece's picture shows there until it has a preview."""
        x, y = pointer.spot
        self._cursor.show(on_pad)
        self._cursor.move(x, y)
        is_carried = pointer.down or self._bench.is_in_view(pointer.spot)
        self._carried.show(is_carried and not (preview.draft or preview.stretch or preview.refused))
        self._carried.move(x + 0.5 * POINTER_CLEARANCE, y - 2.0 * POINTER_CLEARANCE)
        room = self._note.width - PANEL_WIDTH - self._note_size[0] - 8.0
        self._note.move(round(min(x + POINTER_CLEARANCE, room)), round(y + POINTER_CLEARANCE))

    def _redraw(self, run: AutopilotRun | None, advice: str) -> None:
        bench, pen = self._bench, self._overlay
        pen.clear()
        self._heights.clear()
        draw_overlay(pen, bench, self._painter, run, self._miles)
        self._profile.draw(self._heights, self._painter)
        if bench.shows_autopilot and bench.drivable:
            result = "driving..."
            if run:
                result = clock_text(run.seconds) if run.seconds else "no finish"
            text = f"Autopilot, in the {bench.world.car.name}: {result}"
            pen.text(text, pen.width - PANEL_WIDTH - 12, 72, 16, align="right", shadow=True)
        if advice and len(bench.draft.places):
            draw_note(pen.group(8, TOOLBAR_HEIGHT + 8), advice, ACCENT)
        elif advice:
            pen.text(advice, 0.5 * (pen.width - PANEL_WIDTH), 300, 28, align="centre", shadow=True)
