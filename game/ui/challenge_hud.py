"""The clock of a timed challenge, an arrow to its next gate, and word of any foul."""

from math import atan2, ceil, degrees

from game.race.modes import Mode
from game.race.score import Foul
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
        self._foul_texts = {
            Foul.NONE: "",
            Foul.RESET: f"A reset costs {mode.reset_seconds:g} seconds",
            Foul.JUMP_BUTTON: "Jump button: this flight does not count",
            Foul.RED_CIRCLE: "In the red circle: no more points from these pins",
        }
        self._foul_box = pen.group(0.5 * pen.width, margin + 82)
        self._foul_box.box(-260, 0, 520, 42, ACCENT)
        self._foul = self._foul_box.text("", 0, 29, 22, INK, "centre")

    def update(self, snapshot: Snapshot, heading: float) -> None:
        """`heading` is the camera's."""
        racer = snapshot.racers[self._player]
        gates = self._mode.gates
        time_left = self._mode.time_limit - racer.seconds_lost - max(0.0, racer.finish or snapshot.time)
        self._clock.set(str(max(0, ceil(time_left - 0.05))))
        self._clock.tint(ALARM if time_left < LOW_TIME_SECONDS else WHITE)
        foul = "" if racer.finish else self._foul_texts[Foul(int(racer.foul))]
        self._foul.set(foul)
        self._foul_box.show(foul)
        if gates:
            me = snapshot.walker if snapshot.walker.left(self._player) else snapshot.cars[self._player]
            x, y, _ = gates[int(racer.gates) % len(gates)]
            self._arrow.path.set_r(degrees(heading - atan2(me.x - x, y - me.y)))
