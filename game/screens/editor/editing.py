"""The editor's screen: applies the keys, the pad and the pointer to the workbench, and draws it."""

from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

from game.editor.model import edits
from game.editor.model.autopilot_run import AutopilotRun
from game.editor.model.draft import Draft
from game.editor.view import gestures
from game.editor.view.chrome import Button, Chrome
from game.editor.view.hints import hints
from game.editor.view.overlay import draw_overlay
from game.editor.view.pointer import Pointer, PointerReader
from game.editor.view.profile import HeightProfile
from game.editor.view.workbench import HINTS_HEIGHT, PANEL_WIDTH, PROFILE_HEIGHT, TOOLBAR_HEIGHT, TOOLS, Tool, Workbench
from game.race.laps import clock_text
from game.shell.screen import Screen, Status, Ui
from game.ui.canvas import Pen
from game.ui.palette import INK, WHITE
from input.keyboard import COMMAND_KEYS

from .panel_input import PanelInput, shortcuts
from .view_controls import move_view

DriveKind = Literal["drive", "autopilot", "race", "time trial", "share"]
TOOL_NAMES = ("Move", "Draw", "Add points", "Props", "Landmarks")
# The Grow button scales the layout by this, and Shrink by its inverse.
GROW_FACTOR = 1.1
RAISE_STEP = 1.0  # m
SHIFT_RAISE_STEP = 5.0  # m
ARROWS = {"arrow_up", "arrow_down", "arrow_left", "arrow_right", "dpad_up", "dpad_down", "dpad_left", "dpad_right"}


class EditorExits(NamedTuple):
    go: Callable[[DriveKind], None]
    menu: Callable[[], None]
    save: Callable[[], None]


class EditorScreen(Screen):
    def __init__(self, ui: Ui, bench: Workbench, miles: bool, exits: EditorExits) -> None:
        self._ui = ui
        self.bench = bench
        self._miles = miles
        self._exits = exits
        self._chrome = Chrome(bench, self._adjust)
        self._profile = HeightProfile(bench)
        self._pointer = PointerReader(ui)
        self._gesture: gestures.Gesture | None = None
        self._panel = PanelInput(ui, bench)
        self._pending_drive: DriveKind | None = None  # it starts once the road has been built
        self._drawn_chrome_state: object = None
        self._drawn_overlay_state: object = None
        self._drawn_menu_state: object = None

    def build(self, pen: Pen) -> None:
        bench, chrome = self.bench, self._chrome
        bench.fit_to((pen.width, pen.height))
        self._over_world = pen.group()
        self._drawn_overlay_state = None
        self._drawn_chrome_state = self._chrome_state()
        self._over_world.path.set_scissor(
            0.0,
            1.0 - PANEL_WIDTH / pen.width,
            (PROFILE_HEIGHT + HINTS_HEIGHT) / pen.height,
            1.0 - TOOLBAR_HEIGHT / pen.height,
        )
        chrome.draw_background(pen)
        self._over_chrome = pen.group()
        chrome.draw_toolbar(pen, self._toolbar())
        chrome.draw_panel(pen, self._panel.focus, self._panel.typing, self._actions())
        chrome.draw_hints(pen, hints(self._ui, bench.tool, self._pointer.on_pad))
        self._cursor = pen.group()
        for radius, colour in ((8.0, INK), (6.0, WHITE), (2.0, INK)):
            self._cursor.disc(0, 0, radius, colour)

    def handle(self, dt: float) -> None:
        pointer = self._pointer.read(dt)
        if self._panel.typing is not None:
            self._type(pointer)
        else:
            move_view(self.bench, self._ui.devices.keyboard.held.keys(), pointer, self._chrome.covers(pointer.spot), dt)
            self._advance_gesture(pointer)
            if not self._gesture and self._ui.screens.top is self:
                self._read_keys()
        if self._ui.screens.top is not self:
            return
        self.bench.document.autosave()
        if not self._gesture and self._chrome_state() != self._drawn_chrome_state:
            self._ui.screens.redraw()
        if self._pending_drive and not self._gesture and self.bench.world.checked == self.bench.draft.file:
            kind = self._pending_drive
            self._pending_drive = None
            if self.bench.drivable:
                self._exits.go(kind)
            else:
                self._ui.notify("Mend the marked mistake first." if self.bench.world.mistakes else "Draw a road first.")

    def animate(self, dt: float) -> None:
        bench, world = self.bench, self.bench.world
        world.update(bench.history.committed.file, may_start=bench.draft.file == bench.history.committed.file)
        world.draw(bench.camera)
        if self._ui.screens.top is not self:
            self._refresh_menu()
        if self._ui.screens.top is not self or self._ui.screens.stale:
            return
        run = world.autopilot_result() if bench.shows_autopilot else None
        state = (
            bench.draft,
            bench.camera,
            bench.stroke,
            bench.box,
            world.checked,
            world.built,
            run,
            self._profile.frozen,
        )
        if state != self._drawn_overlay_state:
            self._drawn_overlay_state = state
            self._redraw_overlay(run)
        self._cursor.show(self._pointer.on_pad)
        self._cursor.move(*self._pointer.now.spot)

    def close(self) -> None:
        self.bench.commit(self.bench.draft)
        self._panel.finish_typing()
        self.bench.document.autosave()
        self.bench.world.hide()

    def status(self) -> Status:
        bench, scale = self.bench, self._ui.canvas.scale
        return {
            "points": bench.draft.places.tolist(),
            "handles": (bench.camera.project(bench.draft.places) * scale).tolist(),
            "buttons": {
                at.name: [(at.x + at.width / 2) * scale, (at.y + at.height / 2) * scale] for at in self._chrome.hotspots
            },
            "selected": bench.draft.selected,
            "pointer": [value * scale for value in self._pointer.now.spot],
            "drivable": bench.drivable,
            "mistakes": [mistake.text for mistake in bench.world.mistakes],
            "eye": [*bench.camera.focus, bench.camera.distance, bench.camera.heading, bench.camera.pitch],
        }

    def go(self, kind: DriveKind) -> None:
        self._pending_drive = kind

    def _redraw_overlay(self, run: AutopilotRun | None) -> None:
        bench, pen = self.bench, self._over_world
        pen.clear()
        self._over_chrome.clear()
        draw_overlay(pen, bench, run, self._miles)
        self._profile.draw(self._over_chrome)
        if bench.shows_autopilot and bench.drivable:
            result = "driving..."
            if run:
                result = clock_text(run.seconds) if run.seconds else "no finish"
            text = f"Autopilot, in the {bench.world.car.name}: {result}"
            pen.text(text, pen.width - PANEL_WIDTH - 12, 72, 16, align="right", shadow=True)
        if not len(bench.draft.places) and not bench.stroke:
            text = "Hold the button down, and draw a loop or a line" if bench.tool == "draw" else ""
            pen.text(text, 0.5 * (pen.width - PANEL_WIDTH), 300, 28, align="centre", shadow=True)

    def _refresh_menu(self) -> None:
        """Redraws the menu when the saving thread finishes a write, since the menu says what is on the disk."""
        document = self.bench.document
        if (state := (document.is_saved, document.is_on_disk, document.path)) != self._drawn_menu_state:
            self._drawn_menu_state = state
            self._ui.screens.redraw()

    def _chrome_state(self) -> object:
        bench = self.bench
        own = self._panel.focus, self._panel.typing, self._pointer.on_pad
        return bench.draft, bench.tool, bench.shows_autopilot, self._save_button().label, own

    def _save_button(self) -> Button:
        document = self.bench.document
        if document.is_saving:
            return Button("Saving", None)
        if document.is_saved and document.path and self._panel.typing is None:
            return Button("Saved", None)
        return Button("Save", self._exits.save)

    def _toolbar(self) -> list[list[Button]]:
        bench, history = self.bench, self.bench.history
        tools = zip(TOOL_NAMES, TOOLS, strict=True)
        return [
            [Button(name, partial(self._select_tool, tool), tool == bench.tool) for name, tool in tools],
            [
                Button("Undo", history.undo if history.can_undo else None),
                Button("Redo", history.redo if history.can_redo else None),
            ],
            [
                Button("Drive", partial(self.go, "drive")),
                Button("Race", partial(self.go, "race")),
                Button("Time trial", partial(self.go, "time trial")),
                Button("Line", self._toggle_autopilot, bench.shows_autopilot),
            ],
            [self._save_button(), Button("Share", partial(self.go, "share")), Button("Menu", self._exits.menu)],
        ]

    def _actions(self) -> list[Button]:
        draft, commit = self.bench.draft, self.bench.commit
        if not draft.selected:
            whole: dict[str, Callable[[Draft], Draft]] = {
                "Reverse": edits.reversed_points,
                "Shrink": partial(edits.scaled, times=1.0 / GROW_FACTOR),
                "Grow": partial(edits.scaled, times=GROW_FACTOR),
            }
            return [
                Button(name, partial(self._apply, edit) if len(draft.places) else None) for name, edit in whole.items()
            ]
        index = draft.selected_point if draft.settings.closed else None
        buttons = [Button("Delete", self._delete)]
        if draft.part == "points":
            buttons.append(Button("Start here", (lambda: commit(edits.started_at(draft, index))) if index else None))
        return [*buttons, Button("Done", self._deselect)]

    def _advance_gesture(self, pointer: Pointer) -> None:
        if not self._gesture:
            if pointer.orbiting:
                self._gesture = gestures.orbit(self.bench, pointer)
            elif not pointer.pressed:
                return
            elif self._profile.covers(pointer.spot):
                self._gesture = gestures.lift(self.bench, pointer, self._profile)
            elif not self._chrome.covers(pointer.spot):
                self._gesture = gestures.begin(self.bench, pointer)
            else:
                if hotspot := self._chrome.at(pointer.spot):
                    self._ui.mixer.play("move")
                    hotspot.act()
                return
            advance = partial(next, self._gesture)
        else:
            advance = partial(self._gesture.send, pointer)
        try:
            advance()
        except StopIteration:
            self._gesture = None

    def _read_keys(self) -> None:
        bench = self.bench
        devices = self._ui.devices
        pad = devices.last_pad
        held = {*devices.keyboard.held, *devices.keyboard.chord, *(pad.held if pad else ())}
        pressed = [*devices.keyboard.pressed, *(pad.pressed if pad and self._ui.window.focused else ())]
        shift = bool(held & {"lshift", "rshift"})
        if held & COMMAND_KEYS:
            pressed = shortcuts(self._ui)
        elif held & {"lalt", "ralt"}:
            return
        raise_step = SHIFT_RAISE_STEP if shift else RAISE_STEP
        actions: dict[str, Callable[[], object]] = {
            **{str(number + 1): partial(self._select_tool, tool) for number, tool in enumerate(TOOLS)},
            **dict.fromkeys(("tab", "face_y"), partial(self.go, "drive")),
            **dict.fromkeys(("delete", "backspace", "face_x"), self._delete),
            **dict.fromkeys(("r", "rshoulder"), partial(self._raise, raise_step)),
            **dict.fromkeys(("f", "lshoulder"), partial(self._raise, -raise_step)),
            **dict.fromkeys(("v", "back"), self._toggle_pitch),
            "command z": bench.history.redo if shift else bench.history.undo,
            "command y": bench.history.redo,
            "command a": lambda: bench.commit(bench.draft.selecting("points", range(len(bench.draft.places)))),
            "command s": self._exits.save,
            "face_b": bench.history.undo,
            "h": bench.frame_all,
            "l": self._toggle_autopilot,
            "enter": lambda: self._adjust(self._panel.focus, 1),
            "escape": lambda: self._deselect() if bench.draft.selected else self._exits.menu(),
            "start": self._exits.menu,
        }
        for name in pressed:
            if name in actions and self._ui.screens.top is self and self._panel.typing is None:
                actions[name]()
        if not ARROWS & {*held, *pressed}:
            return
        for move in devices.moves:
            if self._panel.typing is not None:  # typing began in this frame
                break
            if move in ("up", "down"):
                self._panel.move_focus(1 if move == "down" else -1)
            elif move in ("left", "right"):
                self._adjust(self._panel.focus, 1 if move == "right" else -1)

    def _adjust(self, row: int, step: int) -> None:
        self._panel.adjust(row, step, can_type=not self._pointer.on_pad)

    def _type(self, pointer: Pointer) -> None:
        """Edits the text field. Escape cancels. Any other way out commits the text, and then has its usual effect."""
        pressed = self._panel.type()
        if "escape" in pressed:
            self._panel.typing = None
        elif pressed & {"command s", "tab", "arrow_up", "arrow_down"}:
            self._panel.finish_typing()
            self._leave_field(pressed)
        elif "enter" in pressed or self._pointer.on_pad:
            self._panel.finish_typing()
        elif pointer.pressed:
            self._panel.finish_typing()
            if hotspot := self._chrome.at(pointer.spot):
                hotspot.act()

    def _leave_field(self, pressed: set[str]) -> None:
        if "command s" in pressed:
            self._exits.save()
        elif "tab" in pressed:
            self.go("drive")
        else:
            self._panel.move_focus(1 if "arrow_down" in pressed else -1)

    def _select_tool(self, tool: Tool) -> None:
        self.bench.tool = tool

    def _toggle_pitch(self) -> None:
        self.bench.camera = self.bench.camera.with_pitch_toggled()

    def _toggle_autopilot(self) -> None:
        self.bench.shows_autopilot = not self.bench.shows_autopilot

    def _apply(self, edit: Callable[[Draft], Draft]) -> None:
        self.bench.commit(edit(self.bench.draft))

    def _raise(self, metres: float) -> None:
        self.bench.commit(edits.raised(self.bench.draft, metres))

    def _delete(self) -> None:
        self.bench.commit(edits.deleted(self.bench.draft))

    def _deselect(self) -> None:
        self.bench.commit(self.bench.draft.selecting("points", ()))
