"""Photo mode: a free camera over a paused replay, and a PNG of what it sees."""

from collections.abc import Callable
from math import asin, atan2, cos, exp, sin

from panda3d.core import PNMImage, StringStream, Vec3

from game.shell.screen import Screen, Status, Ui
from game.ui.canvas import Pen
from game.ui.palette import PANEL
from game.ui.prompts import draw_prompts, menu_key, pad_name
from game.view.cameras.camera import Shot

MOVE_SPEED = 7.0  # m/s
TURN_RATE = 1.1  # rad/s
ZOOM_RATE = 0.9  # 1/s
DRAG_SENSITIVITY = 0.004  # rad per pixel
ZOOM_SECONDS_PER_WHEEL_STEP = 0.1  # A step of the mouse wheel zooms as far as holding the key for this long.
MIN_FIELD_OF_VIEW = 8.0  # degrees
MAX_FIELD_OF_VIEW = 100.0  # degrees
# The turning rates hold at this field of view. Zooming in slows them, for finer aim.
REFERENCE_FIELD_OF_VIEW = 50.0  # degrees
MAX_PITCH = 1.5  # rad
MAX_DISTANCE = 150.0  # m from where the camera started
# Each axis has a key and a pad control for its positive direction, and then for its negative one.
AXES = {
    "ahead": (("w", "stick_up"), ("s", "stick_down")),
    "right": (("d", "stick_right"), ("a", "stick_left")),
    "up": (("e", "rshoulder"), ("q", "lshoulder")),
    "turn": (("arrow_left", "dpad_left"), ("arrow_right", "dpad_right")),
    "tilt": (("arrow_up", "dpad_up"), ("arrow_down", "dpad_down")),
    "zoom": (("x", "face_y"), ("z", "face_x")),
}


def _direction(held: set[str], positive: tuple[str, str], negative: tuple[str, str]) -> int:
    forwards = 1 if held.intersection(positive) else 0
    backwards = 1 if held.intersection(negative) else 0
    return forwards - backwards


class PhotoScreen(Screen):
    def __init__(self, ui: Ui, start: Shot, field_of_view: float, save: Callable[[bytes], None]) -> None:
        self._ui = ui
        self._save = save
        self._start_position = Vec3(start.position)
        forward = start.forward.normalized()
        self._position = Vec3(start.position)
        self._field_of_view = field_of_view
        self._heading, self._pitch = atan2(-forward.x, forward.y), asin(forward.z)
        self._pointer = ui.window.pointer
        self._frames_to_shutter = 0

    @property
    def shot(self) -> Shot:
        horizontal = cos(self._pitch)
        forward = Vec3(-sin(self._heading) * horizontal, cos(self._heading) * horizontal, sin(self._pitch))
        return Shot(Vec3(self._position), forward, Vec3.up(), lens=self._field_of_view)

    def build(self, pen: Pen) -> None:
        pad = self._ui.devices.last_pad
        label = self._ui.window.key_label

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
                self._take_photo()
            return
        x, y = (value / ui.canvas.scale for value in ui.window.pointer or (0.0, 0.0))
        on_a_button = "mouse1" in ui.window.clicks and y > ui.canvas.height - 62 and x > self._shutter_x
        if "back" in ui.devices.moves or (on_a_button and x > self._leave_x):
            ui.screens.pop()
        elif "accept" in ui.devices.moves or on_a_button:
            ui.canvas.show(False)
            # Two frames must pass before both of the window's buffers are free of the interface.
            self._frames_to_shutter = 2
        else:
            self._fly(dt)

    def close(self) -> None:
        self._ui.canvas.show(True)

    def status(self) -> Status:
        return {"camera": tuple(self._position)}

    def _fly(self, dt: float) -> None:
        devices = self._ui.devices
        window = self._ui.window
        held = {*devices.keyboard.held, *(name for pad in devices.pads.connected for name in pad.held)}
        amounts = {axis: dt * _direction(held, *controls) for axis, controls in AXES.items()}
        before, self._pointer = self._pointer, window.pointer
        dragged = (0.0, 0.0)
        if before and self._pointer and window.dragging:
            dragged = self._pointer[0] - before[0], self._pointer[1] - before[1]
        turn_scale = self._field_of_view / REFERENCE_FIELD_OF_VIEW
        self._heading += turn_scale * (TURN_RATE * amounts["turn"] - DRAG_SENSITIVITY * dragged[0])
        self._pitch += turn_scale * (TURN_RATE * amounts["tilt"] - DRAG_SENSITIVITY * dragged[1])
        self._pitch = max(-MAX_PITCH, min(MAX_PITCH, self._pitch))
        wheel_steps = window.clicks.count("wheel_up") - window.clicks.count("wheel_down")
        zoom = amounts["zoom"] + ZOOM_SECONDS_PER_WHEEL_STEP * wheel_steps
        zoomed = self._field_of_view * exp(-ZOOM_RATE * zoom)
        self._field_of_view = max(MIN_FIELD_OF_VIEW, min(MAX_FIELD_OF_VIEW, zoomed))
        right = Vec3(cos(self._heading), sin(self._heading), 0.0)
        step = self.shot.forward * amounts["ahead"] + right * amounts["right"] + Vec3.up() * amounts["up"]
        moved = self._position + step * MOVE_SPEED
        if (moved - self._start_position).length() < MAX_DISTANCE:
            self._position = moved

    def _take_photo(self) -> None:
        image = PNMImage()
        file = StringStream()
        taken = self._ui.window.output.get_screenshot(image)
        self._ui.canvas.show(True)
        image.remove_alpha()
        if taken and image.write(file, "photo.png"):
            self._ui.mixer.play("accept")
            self._save(file.data)
        else:
            self._ui.notify("The graphics driver would not give the picture.")
