"""The guided set-up: asks for one control at a time, and so learns the layout of a pad or a wheel."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from .binding_capture import BindingCapture, Rests, rests_now
from .bindings import Binding, PadControl
from .gamepad import Pad

START_DELAY_SECONDS = 0.7  # time to read the first page and let go, before a press counts
SKIP_AFTER_SECONDS = 6.0  # an optional step is skipped if nothing is pressed for this long


class SetupStep(NamedTuple):
    control: PadControl
    label: str
    optional: bool = False


STEPS = (
    SetupStep("stick_left", "Steer left"),
    SetupStep("stick_right", "Steer right"),
    SetupStep("right_trigger", "Accelerate"),
    SetupStep("left_trigger", "Brake"),
    SetupStep("face_a", "Handbrake, and Select in menus"),
    SetupStep("face_b", "Look back, and Back in menus"),
    SetupStep("start", "Pause", optional=True),
    SetupStep("back", "Reset the car", optional=True),
)
PADDLES = SetupStep("rshoulder", "Shift up", optional=True), SetupStep("lshoulder", "Shift down", optional=True)


class PadSetup:
    """It listens to unlisted devices besides `pad`, since pedals may have a plug of their own."""

    def __init__(self, pad: Pad) -> None:
        self.pad = pad
        self.steps = STEPS + PADDLES if pad.is_wheel else STEPS
        self.found: list[tuple[Pad, Binding] | None] = []
        """The control chosen at each step so far, or None where the step was skipped."""
        self.capture: BindingCapture | None = None
        """None until the player presses a button to say that everything is at rest."""
        self._rests: Rests = {}
        self._waited = 0.0

    @property
    def finished(self) -> bool:
        return len(self.found) == len(self.steps)

    def update(self, connected: Sequence[Pad], dt: float) -> None:
        pads = [pad for pad in connected if pad is self.pad or not (pad.known_layout or pad.raw.is_gamepad)]
        self._waited += dt
        if not self.capture:
            if self._waited > START_DELAY_SECONDS and any(kind == "button" for kind, _ in self.pad.presses):
                self._rests = rests_now(pads)
                self._listen()
        elif self.finished:
            return
        elif found := self.capture.update(pads, dt):
            self.found.append(found)
            self._listen()
        elif self.steps[len(self.found)].optional and self._waited > SKIP_AFTER_SECONDS and not self.capture.measuring:
            self.skip()

    def skip(self) -> None:
        self.found.append(None)
        self._listen()

    def learnt(self) -> dict[str, dict[PadControl, Binding]]:
        """The controls that were found, for each model of device."""
        models: dict[str, dict[PadControl, Binding]] = {self.pad.raw.model: {}}
        for step, found in zip(self.steps, self.found, strict=False):
            if found:
                pad, binding = found
                models.setdefault(pad.raw.model, {})[step.control] = replace(binding, device="")
        return models

    def _listen(self) -> None:
        taken = [found[1] for found in self.found if found]
        self.capture = BindingCapture(self._rests, raw=True, taken=taken)
        self._waited = 0.0
