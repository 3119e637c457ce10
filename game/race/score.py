"""Points for drifting, flying and smashing. A chain is banked when it ends cleanly, and lost in a crash."""

from physics.vehicle import Vehicle

DRIFT_ANGLE, DRIFT_SPEED = 0.17, 7.0  # rad, m/s
DRIFT_POINTS = 14.0  # for each metre travelled at one radian
AIR_POINTS, AIR_AFTER = 260.0, 0.25  # a second, after this many
SMASH_POINTS = 25.0  # for each prop, once
GRACE = 1.2  # s to link the next trick


class StuntScore:
    def __init__(self) -> None:
        self.total = self.chain = 0.0
        self._airborne = self._idle = self._length = 0.0
        self._teleports = 0

    @property
    def multiplier(self) -> int:
        return min(5, 1 + int(self._length / 2.5))

    def smash(self) -> None:
        """Banked at once, since what is broken stays broken. It keeps a chain going too."""
        self.total += SMASH_POINTS * self.multiplier
        self._idle = 0.0

    def update(self, car: Vehicle, hit_wall: bool, dt: float) -> None:
        flying = not car.grounded and car.up.z > 0.0 and car.velocity.length() > 1.0
        self._airborne = self._airborne + dt if flying else 0.0
        points = 0.0
        if self._airborne > AIR_AFTER:
            points = AIR_POINTS * dt
        elif car.grounded and car.speed > DRIFT_SPEED and abs(car.slip) > DRIFT_ANGLE and car.tyres[2].skid:
            points = DRIFT_POINTS * abs(car.slip) * car.speed * dt
        if hit_wall or car.teleports != self._teleports:
            self._teleports, self.chain, self._length = car.teleports, 0.0, 0.0
        elif points:
            self.chain += points * self.multiplier
            self._length += dt
            self._idle = 0.0
        elif self.chain:
            self._idle += dt
            if self._idle > GRACE:
                self.total, self.chain, self._length = self.total + self.chain, 0.0, 0.0
