"""The guided set-up: asks for one control at a time, and so learns the layout of a pad or a wheel."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from .binding_capture import BindingCapture, Rests, rests_now
from .bindings import Binding, PadControl
from .gamepad import Pad

START_DELAY_SECONDS = 0.7  # s to read the first page and let go, before a press counts
SKIP_AFTER_SECONDS = 6.0  # s after which a control that the pad can do without is passed over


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
        self.pad, self.steps = pad, STEPS + PADDLES * pad.is_wheel
        self.found: list[tuple[Pad, Binding] | None] = []
        """For each step so far."""
        self.capture: BindingCapture | None = None
        """None until a button has said that everything is at rest."""
        self._rests: Rests = {}
        self._waited = 0.0

    @property
    def finished(self) -> bool:
        return len(self.found) == len(self.steps)

    def update(self, connected: Sequence[Pad], dt: float) -> None:
        pads = [pad for pad in connected if pad is self.pad or not (pad.listed or pad.raw.is_gamepad)]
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
        """By model."""
        models: dict[str, dict[PadControl, Binding]] = {self.pad.raw.model: {}}
        for step, found in zip(self.steps, self.found, strict=False):
            if found:
                models.setdefault(found[0].raw.model, {})[step.control] = replace(found[1], device="")
        return models

    def _listen(self) -> None:
        taken = [found[1] for found in self.found if found]
        self.capture, self._waited = BindingCapture(self._rests, raw=True, taken=taken), 0.0
