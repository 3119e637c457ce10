"""The speedometer, rev counter, gear and steering."""

from math import pi

from panda3d.core import NodePath, SwitchNode

from physics.snapshot import CarState

from .canvas import Pen
from .outlines import arc, circle
from .palette import ACCENT, FAINT, INK, MUTED, WHITE, Rgba

RADIUS = 72.0  # canvas units
# The rev counter is drawn once at each of this many lengths, so that a frame only has to choose one.
REV_STEPS = 40
START_ANGLE = 0.75 * pi  # rad, clockwise from three o'clock
SWEEP_ANGLE = 1.5 * pi  # rad
REDLINE_SHARE = 0.9  # of the rev limit
STEERING_TRAVEL = 34.0  # canvas units that the steering marker moves to each side


def speed_in_units(speed: float, miles: bool) -> tuple[float, str]:
    return (speed * 2.23694, "mph") if miles else (speed * 3.6, "km/h")


def distance_text(metres: float, miles: bool) -> str:
    return f"{metres / 1609.3:.1f} mi" if miles else f"{metres / 1000:.1f} km"


def _draw_rev_arc(pen: Pen, start: float, end: float, colour: Rgba) -> NodePath:
    """`start` and `end` are shares of the rev limit."""
    return pen.line(
        arc(0, 0, RADIUS - 11, START_ANGLE + start * SWEEP_ANGLE, START_ANGLE + end * SWEEP_ANGLE, pen.scale), 7, colour
    )


class Dial:
    """It is centred on the pen's origin."""

    def __init__(self, pen: Pen, rev_limit: float, miles: bool) -> None:
        self._rev_limit = rev_limit
        self._miles = miles
        pen.plate(circle(0, 0, RADIUS, pen.scale))
        _draw_rev_arc(pen, 0.0, 1.0, FAINT)
        _draw_rev_arc(pen, REDLINE_SHARE, 1.0, (*ACCENT[:3], 0.45))
        pen.box(-STEERING_TRAVEL - 6, RADIUS + 8, 2 * STEERING_TRAVEL + 12, 8, INK, 4)
        self._revs = SwitchNode("revs")
        lit = pen.path.attach_new_node(self._revs)
        for step in range(1, REV_STEPS + 1):
            _draw_rev_arc(
                pen, 0.0, step / REV_STEPS, ACCENT if step > REDLINE_SHARE * REV_STEPS else WHITE
            ).reparent_to(lit)
        self._speed = pen.text("", 0, 8, 46, align="centre", weight="BlackItalic")
        pen.text(speed_in_units(0.0, miles)[1], 0, 27, 14, MUTED, "centre")
        self._gear = pen.text("", 0, 59, 26, ACCENT, "centre", "Black")
        self._steering = pen.group()
        self._steering.disc(0, 0, 6, WHITE)

    def update(self, car: CarState, steering: float) -> None:
        """`steering` runs from -1, at full right lock, to 1, at full left lock."""
        self._speed.set(f"{abs(speed_in_units(car.speed, self._miles)[0]):.0f}")
        self._gear.set("R" if car.gear < 0 else f"{car.gear:.0f}")
        self._revs.set_visible_child(max(0, min(REV_STEPS - 1, int(REV_STEPS * car.rpm / self._rev_limit))))
        self._steering.move(-STEERING_TRAVEL * max(-1.0, min(1.0, steering)), RADIUS + 12)
