"""Photo mode: a free camera over a paused replay, and a PNG of what it sees."""

from collections.abc import Callable
from math import asin, atan2, cos, exp, sin

from panda3d.core import PNMImage, StringStream, Vec3

from game.shell.screen import Screen, Status, Ui
from game.ui.canvas import Pen
from game.ui.palette import PANEL
from game.ui.prompts import draw_prompts, menu_key, pad_name
from game.view.cameras.camera import Shot

SPEED, TURN_RATE, ZOOM_RATE, DRAG = 7.0, 1.1, 0.9, 0.004  # m/s; rad/s; 1/s; rad a pixel
LENSES, STEEPEST, RANGE = (8.0, 100.0), 1.5, 150.0  # degrees; rad; m from where it began
AXES = {  # a key and a pad's control, each way
    "ahead": (("w", "stick_up"), ("s", "stick_down")),
    "right": (("d", "stick_right"), ("a", "stick_left")),
    "up": (("e", "rshoulder"), ("q", "lshoulder")),
    "turn": (("arrow_left", "dpad_left"), ("arrow_right", "dpad_right")),
    "tilt": (("arrow_up", "dpad_up"), ("arrow_down", "dpad_down")),
    "zoom": (("x", "face_y"), ("z", "face_x")),
}


class PhotoScreen(Screen):
    def __init__(self, ui: Ui, start: Shot, lens: float, save: Callable[[bytes], None]) -> None:
        self._ui, self._save, self._home, forward = ui, save, Vec3(start.position), start.forward.normalized()
        self._position, self._lens = Vec3(start.position), lens
        self._heading, self._pitch = atan2(-forward.x, forward.y), asin(forward.z)
        self._pointer, self._frames_to_shutter = ui.window.pointer, 0

    @property
    def shot(self) -> Shot:
        level = cos(self._pitch)
        forward = Vec3(-sin(self._heading) * level, cos(self._heading) * level, sin(self._pitch))
        return Shot(Vec3(self._position), forward, Vec3.up(), lens=self._lens)

    def build(self, pen: Pen) -> None:
        pad, label = self._ui.devices.last_pad, self._ui.window.key_label

        def named(*axes: str) -> str:
            return " ".join(
                pad_name(on_pad, pad) if pad else label(key).upper() for axis in axes for key, on_pad in AXES[axis]
            )

        prompts = [
            ("Stick" if pad else named("ahead", "right"), "Move"),
            ("D-pad" if pad else "Arrows or drag", "Look"),
            (named("up"), "Up, down"),
            (named("zoom"), "Zoom"),
        ]
        pen.box(26, pen.height - 62, pen.width - 52, 44, PANEL, 12)
        self._shutter_x = draw_prompts(pen, 40, pen.height - 33, prompts) + 22
        self._leave_x = draw_prompts(pen, self._shutter_x, pen.height - 33, [(menu_key("accept", pad), "Take")]) + 22
        draw_prompts(pen, self._leave_x, pen.height - 33, [(menu_key("back", pad), "Back")])

    def handle(self, dt: float) -> None:
        ui = self._ui
        if self._frames_to_shutter:
            self._frames_to_shutter -= 1
            if not self._frames_to_shutter:
                self._take()
            return
        x, y = (value / ui.canvas.scale for value in ui.window.pointer or (0.0, 0.0))
        on_a_button = "mouse1" in ui.window.clicks and y > ui.canvas.height - 62 and x > self._shutter_x
        if "back" in ui.devices.moves or (on_a_button and x > self._leave_x):
            ui.screens.pop()
        elif "accept" in ui.devices.moves or on_a_button:
            ui.canvas.show(False)
            self._frames_to_shutter = 2  # so that both of the window's buffers are without the interface
        else:
            self._fly(dt)

    def close(self) -> None:
        self._ui.canvas.show(True)

    def status(self) -> Status:
        return {"camera": tuple(self._position)}

    def _fly(self, dt: float) -> None:
        devices, window = self._ui.devices, self._ui.window
        held = {*devices.keyboard.held, *(name for pad in devices.pads.connected for name in pad.held)}
        asked = {axis: dt * (bool(held & set(more)) - bool(held & set(less))) for axis, (more, less) in AXES.items()}
        before, self._pointer = self._pointer, window.pointer
        dragged = (0.0, 0.0)
        if before and self._pointer and window.dragging:
            dragged = self._pointer[0] - before[0], self._pointer[1] - before[1]
        fineness = self._lens / 50.0
        self._heading += fineness * (TURN_RATE * asked["turn"] - DRAG * dragged[0])
        self._pitch += fineness * (TURN_RATE * asked["tilt"] - DRAG * dragged[1])
        self._pitch = max(-STEEPEST, min(STEEPEST, self._pitch))
        zoom = asked["zoom"] + 0.1 * (window.clicks.count("wheel_up") - window.clicks.count("wheel_down"))
        self._lens = max(LENSES[0], min(LENSES[1], self._lens * exp(-ZOOM_RATE * zoom)))
        right = Vec3(cos(self._heading), sin(self._heading), 0.0)
        moved = (
            self._position
            + (self.shot.forward * asked["ahead"] + right * asked["right"] + Vec3.up() * asked["up"]) * SPEED
        )
        if (moved - self._home).length() < RANGE:
            self._position = moved

    def _take(self) -> None:
        image, file = PNMImage(), StringStream()
        taken = self._ui.window.output.get_screenshot(image)
        self._ui.canvas.show(True)
        image.remove_alpha()
        if taken and image.write(file, "photo.png"):
            self._ui.mixer.play("accept")
            self._save(file.data)
        else:
            self._ui.notify("The graphics driver would not give the picture.")
