"""Binds by "press or move it now", which serves pads, wheels and pedals whatever their drivers call them."""

from .bindings import Binding
from .devices import Devices
from .gamepad import Pad

MOVED = 0.3  # of an axis's reading
RETURNED = 0.3  # share of the farthest travel
HELD_STILL = 1.2  # s


class BindingCapture:
    def __init__(self, devices: Devices) -> None:
        self._devices = devices
        self._rests = {pad: pad.axes for pad in devices.pads.connected}
        self._moving: tuple[Pad, str] | None = None
        self._farthest = self._still_for = 0.0

    @property
    def measuring(self) -> bool:
        """An axis has begun to move, and its range is being learnt."""
        return self._moving is not None

    def update(self, dt: float) -> Binding | None:
        """Call each frame until it returns the control."""
        pads = self._devices.pads.connected
        if self._devices.keyboard.pressed:
            return Binding("key", self._devices.keyboard.pressed[0])
        if self._moving and self._moving[0] in pads:
            return self._measure(*self._moving, dt)
        self._moving = None
        for pad in pads:
            rests = self._rests[pad] = pad.axes | self._rests.get(pad, {})
            for name, reading in pad.axes.items():
                if abs(reading - rests[name]) > MOVED:
                    self._moving, self._farthest, self._still_for = (pad, name), reading - rests[name], 0.0
                    return None
            # Some triggers are a button as well as an axis, and the axis is the better of the two.
            if buttons := [
                name for name in pad.pressed if name not in ("ltrigger", "rtrigger") or "left_trigger" not in pad.axes
            ]:
                return Binding("button", buttons[0], device=pad.kind)
        return None

    def _measure(self, pad: Pad, name: str, dt: float) -> Binding | None:
        rest = self._rests[pad][name]
        travel = pad.axes[name] - rest
        self._still_for += dt
        if travel / self._farthest > 1.0:
            self._farthest, self._still_for = travel, 0.0
        if travel / self._farthest > RETURNED and self._still_for < HELD_STILL:
            return None
        # A stick never rests quite at the centre, but the centre is what it means.
        return Binding(
            "axis", name, 0.0 if abs(rest) < 0.15 else round(rest, 3), round(rest + self._farthest, 3), pad.kind
        )
