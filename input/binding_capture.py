"""Binds by "press or move it now", which serves pads, wheels and pedals whatever their drivers call them."""

from collections.abc import Sequence

from .bindings import Binding, Control
from .gamepad import Pad

MIN_TRAVEL = 0.3  # change in an axis's reading that counts as a deliberate move
# An axis's range is known once the axis has come most of the way back, or has stopped going further.
RETURNED_SHARE = 0.3  # of the farthest travel
HOLD_SECONDS = 1.2
# A stick never rests exactly at the centre, so a resting reading nearer than this is stored as 0.
MAX_CENTRE_OFFSET = 0.15

Rests = dict[Pad, dict[Control, float]]
"""The reading of each control on each pad while it is left alone."""


def rests_now(pads: Sequence[Pad]) -> Rests:
    return {pad: pad.rests | pad.readings for pad in pads}


class BindingCapture:
    """Waits for the player to press or move a control, and ignores those that are `taken`.

    It gives the standard control where there is one, unless `raw` is set.
    """

    def __init__(self, rests: Rests, raw: bool = False, taken: Sequence[Binding] = ()) -> None:
        self._rests = rests
        self._raw = raw
        self._taken = taken
        self._moving: tuple[Pad, Control] | None = None
        self._pushed: tuple[Pad, Control] | None = None
        self._farthest = 0.0
        self._still_for = 0.0  # s

    @property
    def measuring(self) -> bool:
        """An axis has begun to move, and its range is being learnt."""
        return self._moving is not None

    def update(self, pads: Sequence[Pad], dt: float) -> tuple[Pad, Binding] | None:
        """Call each frame until it returns the control."""
        if self._moving:
            pad, axis = self._moving
            if pad in pads and axis in pad.readings:  # it may have been unplugged, or have proved to be a counter
                return self._measure(pad, axis, dt)
        self._moving = None
        for pad in pads:
            if pad.pressed and not self._raw:
                return pad, Binding("pad", pad.pressed[0])
            self._watch(pad)
        # A raw button is bound only on its release, since some triggers report an axis too, and that is preferred.
        if self._pushed and not self._moving:
            pad, button = self._pushed
            if not pad.readings[button]:
                return pad, Binding("button", button.name, device=pad.name)
        return None

    def _watch(self, pad: Pad) -> None:
        standard = set() if self._raw else {source.control for source in pad.sources.values()}
        rests = self._rests[pad] = pad.rests | self._rests.get(pad, {})
        for axis in pad.raw.axes:
            travel = pad.readings[axis] - rests[axis] if axis in pad.readings and axis not in standard else 0.0
            if abs(travel) > MIN_TRAVEL and self._is_free(Binding("axis", axis.name, 0.0, travel, pad.name)):
                self._moving = pad, axis
                self._farthest = travel
                self._still_for = 0.0
        for button in pad.presses:
            if button.kind == "button" and self._is_free(Binding("button", button.name, device=pad.name)):
                self._pushed = pad, button

    def _is_free(self, binding: Binding) -> bool:
        return not any(map(binding.overlaps, self._taken))

    def _measure(self, pad: Pad, axis: Control, dt: float) -> tuple[Pad, Binding] | None:
        rest = self._rests[pad][axis]
        travel = pad.readings[axis] - rest
        self._still_for += dt
        if travel / self._farthest > 1.0:
            self._farthest = travel
            self._still_for = 0.0
        if travel / self._farthest > RETURNED_SHARE and self._still_for < HOLD_SECONDS:
            return None
        full = round(rest + self._farthest, 3)
        return pad, Binding("axis", axis.name, 0.0 if abs(rest) < MAX_CENTRE_OFFSET else round(rest, 3), full, pad.name)
