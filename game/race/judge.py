"""Applies the rules to one car. They act on the clock and the records, and never on the car."""

from math import ceil

from game.drivers.view import RacerView
from physics.impacts import ImpactSensor
from physics.saving import Saveable, Saved

from .par import Par
from .penalties import SHORT_CUT, WALL_RIDE, Offence
from .short_cuts import ShortCutWatch
from .wall_rides import WallRideWatch

# A trick also spares braking before it or accelerating after it, so its penalty is more than the measured gain.
PENALTY_FACTOR = 1.5  # times the gain
PENALTY_MARGIN = 1.0  # s on top, before rounding up to whole seconds
RUN_UP_SECONDS = 8.0  # after an offence, during which its speed may still carry into the next lap


class Judge(Saveable):
    VALUES = ("_plain_offences",)
    PARTS = ("_short_cuts", "_wall_rides")

    def __init__(self, par: Par, sensor: ImpactSensor, adds_seconds: bool) -> None:
        self._par = par
        self._adds_seconds = adds_seconds
        self._short_cuts = ShortCutWatch(par, sensor)
        self._wall_rides = WallRideWatch(par)
        self.offences: list[Offence] = []
        """It is only ever appended to, so other threads may read it. A lap's are in it before that lap ends."""

    @property
    def _plain_offences(self) -> Saved:
        return tuple(map(tuple, self.offences))

    @_plain_offences.setter
    def _plain_offences(self, offences: Saved) -> None:
        self.offences = list(map(Offence._make, offences))

    def update(self, racer: RacerView, off_road: bool, lap: int, ends_lap: bool, time: float, dt: float) -> None:
        """Each lap is judged by itself, so time that is thrown away in one cannot pay for a trick in the next."""
        cuts, rides = self._short_cuts, self._wall_rides
        # A verdict is dated from the last update, so that one at the line comes before the end of its lap.
        if (off_road or cuts.watching) and (cuts.follow(racer, off_road, dt) or ends_lap):
            self._charge(SHORT_CUT, cuts.take_unfair_gain(), time - dt, lap)
        if time > dt and (rides.follow(racer, time) or (ends_lap and rides.watching)):
            self._charge(WALL_RIDE, rides.take_unfair_gain(racer, time), time - dt, lap)

    def begin_lap(self, time: float, lap: int, speed: float) -> None:
        """Mark this lap too, if a trick at the end of the last has brought the car to the line too fast."""
        just_offended = self.offences and time - self.offences[-1].time / 1000 < RUN_UP_SECONDS
        if just_offended and speed > self._par.best_speed_at_line:
            self.offences.append(Offence(self.offences[-1].kind, round(1000.0 * time), lap, penalty=0, setback=0))

    def _charge(self, kind: int, gain: float, time: float, lap: int) -> None:
        if gain:
            penalty = ceil(PENALTY_FACTOR * gain + PENALTY_MARGIN) if self._adds_seconds else 0
            setback = round(penalty * self._par.mean_speed)
            self.offences.append(Offence(kind, round(1000.0 * time), lap, penalty, setback))
