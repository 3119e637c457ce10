"""The clock of a timed challenge, and an arrow to its next gate."""

from math import atan2, ceil, degrees

from game.race.modes import Mode
from game.session.session import Snapshot

from .canvas import Pen
from .palette import ACCENT, ALARM, INK, WHITE

LOW_TIME_SECONDS = 10.0  # With less time left than this, the clock turns red.


class ChallengeHud:
    def __init__(self, pen: Pen, mode: Mode, player: int, margin: float) -> None:
        self._mode = mode
        self._player = player
        left = pen.width - margin - 130
        pen.plate(pen.box_outline(left, margin, 130, 74))
        pen.text("TIME", left + 14, margin + 24, 15, ACCENT)
        self._clock = pen.text("", left + 14, margin + 60, 34, weight="BlackItalic")
        compass = pen.group(0.5 * pen.width, margin + 36)
        compass.show(mode.gates)
        compass.disc(0, 0, 36, INK)
        self._arrow = compass.group()
        self._arrow.shape([(0, -26), (17, -2), (-17, -2)], ACCENT)
        self._arrow.box(-6, -3, 12, 26, ACCENT, 2)

    def update(self, snapshot: Snapshot, heading: float) -> None:
        """`heading` is the camera's."""
        racer = snapshot.racers[self._player]
        gates = self._mode.gates
        time_left = self._mode.time_limit - max(0.0, racer.finish or snapshot.time)
        self._clock.set(str(max(0, ceil(time_left - 0.05))))
        self._clock.tint(ALARM if time_left < LOW_TIME_SECONDS else WHITE)
        if gates:
            me = snapshot.walker if snapshot.walker.left(self._player) else snapshot.cars[self._player]
            x, y, _ = gates[int(racer.gates) % len(gates)]
            self._arrow.path.set_r(degrees(heading - atan2(me.x - x, y - me.y)))
