"""Shakes a player's pad with what their car goes through."""

from math import exp

from input.player_input import PlayerInput
from physics.snapshot import CarState
from physics.tyres import KERB, SURFACES


class Rumble:
    def __init__(self, player_input: PlayerInput) -> None:
        self._input = player_input
        self._impacts = self._jolt = 0.0

    def update(self, car: CarState, scraping: float, dt: float, strength: float) -> None:
        """The heavy motor for impacts and kerbs, the light one for slides and loose ground."""
        self._jolt *= exp(-dt / 0.18)
        if car.impacts != self._impacts:
            self._impacts, self._jolt = car.impacts, min(1.0, 0.35 + 0.1 * car.impact_speed)
        pace = min(1.0, abs(car.speed) / 15.0) * car.grounded
        under = SURFACES[int(car.left_surface)], SURFACES[int(car.right_surface)]
        heavy = max(self._jolt, 0.35 * pace * (KERB in under), 0.5 * pace * abs(scraping))
        light = pace * max(0.6 * car.skid_rl, 0.6 * car.skid_rr, 0.15 * (under[0].loose or under[1].loose))
        for pad in self._input.pads:
            held = strength * (pad is self._input.active_pad)
            pad.raw.rumble(heavy * held, light * held)
