"""The editor's screen: hands the keys, the pad and the pointer to gestures and commands, and has the result drawn."""

from collections.abc import Callable
from functools import partial

from game.editor.model.pieces import Piece
from game.editor.view import gestures
from game.editor.view.badges import badge_at, badges_over
from game.editor.view.chrome import Chrome
from game.editor.view.hints import advice, hints
from game.editor.view.layers import Layers
from game.editor.view.panel import Panel
from game.editor.view.piece_gestures import PieceGestures
from game.editor.view.placing import Placer
from game.editor.view.pointer import Pointer, PointerReader
from game.editor.view.profile import HeightProfile
from game.editor.view.shelves import neighbour
from game.editor.view.workbench import Workbench
from game.shell.screen import Screen, Status, Ui
from game.ui.canvas import Pen
from input.keyboard import COMMAND_KEYS

from .commands import Commands, DriveKind, EditorExits
from .panel_input import PanelInput, shortcuts
from .view_controls import move_view

__all__ = ["DriveKind", "EditorExits", "EditorScreen"]

ARROWS = {"arrow_up", "arrow_down", "arrow_left", "arrow_right", "dpad_up", "dpad_down", "dpad_left", "dpad_right"}
STEPS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}  # to the right, and down


class EditorScreen(Screen):
    def __init__(self, ui: Ui, bench: Workbench, miles: bool, exits: EditorExits) -> None:
        self._ui = ui
        self.bench = bench
        self._exits = exits
        self._commands = Commands(bench, exits._replace(go=self.go), ui.notify)
        self._chrome = Chrome()
        self._panel = Panel(bench, self._chrome, self._adjust)
        self._settings = PanelInput(ui, bench)
        self._profile = HeightProfile(bench)
        self._placer = Placer(bench)
        self._pieces = PieceGestures(bench, self._placer, ui.notify)
        self._layers = Layers(bench, self._profile, miles)
        self._pointer = PointerReader(ui)
        self._gesture: gestures.Gesture | None = None
        self._pointed_at: Piece | None = None
        self._pending_drive: DriveKind | None = None  # it starts once the road has been built
        self._drawn_chrome_state: object = None
        self._drawn_menu_state: object = None

    def build(self, pen: Pen) -> None:
        bench, chrome, settings = self.bench, self._chrome, self._settings
        bench.fit_to((pen.width, pen.height))
        self._drawn_chrome_state = self._chrome_state()
        self._layers.build_under_chrome(pen)
        chrome.draw_background(pen)
        chrome.draw_toolbar(pen, self._commands.toolbar(settings.typing is not None))
        self._panel.draw(pen, settings.focus, settings.typing, self._pointed_at, self._commands.panel_buttons())
        chrome.draw_hints(pen, hints(self._ui, bench, self._pointer.on_pad))
        self._layers.build_over_chrome(pen, self._panel.shelves)

    def handle(self, dt: float) -> None:
        bench = self.bench
        pointer = self._pointer.read(dt)
        if self._settings.typing is not None:
            self._type(pointer)
        else:
            move_view(bench, self._ui.devices.keyboard.held.keys(), pointer, dt)
            self._advance_gesture(pointer)
            if not self._gesture and self._ui.screens.top is self:
                self._read_keys()
        if self._ui.screens.top is not self:
            return
        if not self._gesture:
            self._pieces.hover(pointer.spot)
            hotspot = self._chrome.at(pointer.spot)
            self._pointed_at = hotspot.piece if hotspot and self._settings.typing is None else None
        self._settings.follow_the_selection()
        bench.document.autosave()
        if self._chrome_state() != self._drawn_chrome_state:
            self._ui.screens.redraw()
        if self._pending_drive and not self._gesture and bench.world.checked == bench.draft.file:
            self._start_drive(self._pending_drive)

    def animate(self, dt: float) -> None:
        bench, world = self.bench, self.bench.world
        bench.ease_camera(dt)
        world.update(bench.history.committed.file, may_start=bench.draft.file == bench.history.committed.file)
        world.draw(bench.camera)
        if self._ui.screens.top is not self:
            self._refresh_menu()
        elif not self._ui.screens.stale:
            on_pad = self._pointer.on_pad
            self._panel.shelves.show_new_pictures()
            self._layers.update(self._placer.preview, advice(self._ui, bench, on_pad))
            self._layers.follow(self._pointer.now, on_pad, self._placer.preview)

    def close(self) -> None:
        self.bench.commit(self.bench.draft)
        self._settings.finish_typing()
        self.bench.document.autosave()
        self.bench.world.hide()
        self._panel.close()
        self._placer.close()

    def status(self) -> Status:
        bench, scale = self.bench, self._ui.canvas.scale
        badges = badges_over(bench.features, bench.outline, bench.camera)
        return {
            "points": bench.draft.places.tolist(),
            "handles": (bench.camera.project(bench.draft.places) * scale).tolist(),
            "buttons": {
                at.name: [(at.x + at.width / 2) * scale, (at.y + at.height / 2) * scale] for at in self._chrome.hotspots
            },
            "badges": [[badge.feature.piece.name, *(value * scale for value in badge.spot)] for badge in badges],
            "scenery": [
                entry.item.kind for entry in (*bench.draft.entries["props"], *bench.draft.entries["landmarks"])
            ],
            "held": bench.held.name if isinstance(bench.held, Piece) else bool(bench.held),
            "previewing": bool(self._placer.preview.draft or self._placer.preview.stretch),
            "selected": bench.draft.selected,
            "pointer": [value * scale for value in self._pointer.now.spot],
            "drivable": bench.drivable,
            "mistakes": [mistake.text for mistake in bench.world.mistakes],
            "eye": [*bench.camera.focus, bench.camera.distance, bench.camera.heading, bench.camera.pitch],
        }

    def go(self, kind: DriveKind) -> None:
        self._pending_drive = kind

    def _start_drive(self, kind: DriveKind) -> None:
        self._pending_drive = None
        if self.bench.drivable:
            self.bench.has_been_driven = True
            self._exits.go(kind)
        else:
            self._ui.notify("Mend the marked mistake first." if self.bench.world.mistakes else "Draw a road first.")

    def _refresh_menu(self) -> None:
        """Redraws the menu when the saving thread finishes a write, since the menu says what is on the disk."""
        document = self.bench.document
        if (state := (document.is_saved, document.is_on_disk, document.path)) != self._drawn_menu_state:
            self._drawn_menu_state = state
            self._ui.screens.redraw()

    def _chrome_state(self) -> object:
        """It has the committed draft, so that the chrome is not redrawn in every frame of a drag."""
        bench, settings = self.bench, self._settings
        switches = bench.tool, bench.shows_autopilot, bench.snaps, bench.clip
        palette = bench.shelf, bench.shows_all_settings, bench.held, self._pointed_at
        own = settings.key, settings.typing, self._pointer.on_pad, self._commands.save_button(False).label
        return bench.history.committed, switches, palette, own

    def _advance_gesture(self, pointer: Pointer) -> None:
        if self._gesture:
            self._resume(partial(self._gesture.send, pointer))
        elif pointer.orbiting:
            self._begin(gestures.orbit(self.bench, pointer))
        elif pointer.pressed and (gesture := self._pressed(pointer)):
            self._begin(gesture)

    def _begin(self, gesture: gestures.Gesture) -> None:
        self._gesture = gesture
        self._resume(partial(next, gesture))

    def _resume(self, advance: Callable[[], None]) -> None:
        try:
            advance()
        except StopIteration:
            self._gesture = None

    def _pressed(self, pointer: Pointer) -> gestures.Gesture | None:
        """Acts on a press, and returns the gesture that it begins, if any."""
        bench = self.bench
        if self._profile.covers(pointer.spot):
            if feature := badge_at(self._profile.badges(), pointer.spot):
                bench.select(feature)
                return None
            return gestures.lift(bench, pointer, self._profile)
        if not bench.is_in_view(pointer.spot):
            if hotspot := self._chrome.at(pointer.spot):
                self._ui.mixer.play("move")
                if hotspot.piece:
                    return self._pieces.take(hotspot.piece, pointer)
                hotspot.act()
            return None
        if isinstance(bench.held, Piece) and bench.held.goes_on_the_road and len(bench.draft.places) < 2:
            bench.use("draw")
        if bench.held:
            return self._pieces.use(pointer)
        return self._pieces.grab(pointer) or gestures.begin(bench, pointer, self._ui.notify)

    def _read_keys(self) -> None:
        devices = self._ui.devices
        pad = devices.last_pad
        held = {*devices.keyboard.held, *devices.keyboard.chord, *(pad.held if pad else ())}
        pressed = [*devices.keyboard.pressed, *(pad.pressed if pad and self._ui.window.focused else ())]
        if held & COMMAND_KEYS:
            pressed = shortcuts(self._ui)
        elif held & {"lalt", "ralt"}:
            return
        actions = self._commands.keys(bool(held & {"lshift", "rshift"})) if pressed else {}
        actions |= {"enter": self._enter, "command v": self._paste}
        for name in pressed:
            if name in actions and self._takes_keys:
                actions[name]()
        if ARROWS & {*held, *pressed}:
            for move in devices.moves:
                if move in STEPS and self._takes_keys:
                    self._arrow(*STEPS[move])

    @property
    def _takes_keys(self) -> bool:
        """An earlier key in the same frame may have opened the menu, or begun typing or a paste."""
        return self._ui.screens.top is self and self._settings.typing is None and not self._gesture

    def _arrow(self, right: int, down: int) -> None:
        if isinstance(self.bench.held, Piece):
            self.bench.pick_up(neighbour(self.bench.held, right, down))
        elif down:
            self._settings.move_focus(down)
        else:
            self._adjust(self._settings.focus, right)

    def _enter(self) -> None:
        if not self.bench.held:
            self._adjust(self._settings.focus, 1)
        elif self.bench.is_in_view(spot := self._pointer.now.spot):
            self._begin(self._pieces.use(Pointer(spot)))

    def _paste(self) -> None:
        if self.bench.clip:
            self._begin(self._pieces.paste(self.bench.clip, self._pointer.now.spot))
        else:
            self._ui.notify("Select something and copy it first.")

    def _adjust(self, row: int, step: int) -> None:
        self._settings.adjust(row, step, can_type=not self._pointer.on_pad)

    def _type(self, pointer: Pointer) -> None:
        """Edits the text field. Escape cancels. Any other way out commits the text, and then has its usual effect."""
        settings = self._settings
        pressed = settings.type()
        if "escape" in pressed:
            settings.typing = None
        elif pressed & {"command s", "tab", "arrow_up", "arrow_down"}:
            settings.finish_typing()
            self._leave_field(pressed)
        elif "enter" in pressed or self._pointer.on_pad:
            settings.finish_typing()
        elif pointer.pressed:
            settings.finish_typing()
            if hotspot := self._chrome.at(pointer.spot):
                hotspot.act()

    def _leave_field(self, pressed: set[str]) -> None:
        if "command s" in pressed:
            self._exits.save()
        elif "tab" in pressed:
            self.go("drive")
        else:
            self._settings.move_focus(1 if "arrow_down" in pressed else -1)
