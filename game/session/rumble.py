"""Shakes a player's pad with what their car goes through."""

from math import exp

from input.player_input import PlayerInput
from physics.snapshot import CarState
from physics.tyres import KERB, SURFACES

JOLT_FADE_SECONDS = 0.18
FULL_RUMBLE_SPEED = 15.0  # m/s


class Rumble:
    def __init__(self, player_input: PlayerInput) -> None:
        self._input = player_input
        self._impacts = self._jolt = 0.0

    def update(self, car: CarState, scraping: float, dt: float, strength: float) -> None:
        """The heavy motor for impacts and kerbs, the light one for slides and loose ground."""
        self._jolt *= exp(-dt / JOLT_FADE_SECONDS)
        if car.impacts != self._impacts:
            self._impacts = car.impacts
            self._jolt = min(1.0, 0.35 + 0.1 * car.impact_speed)
        pace = min(1.0, abs(car.speed) / FULL_RUMBLE_SPEED) if car.grounded else 0.0
        under = SURFACES[int(car.left_surface)], SURFACES[int(car.right_surface)]
        heavy = max(self._jolt, 0.35 * pace if KERB in under else 0.0, 0.5 * pace * abs(scraping))
        light = pace * max(0.6 * car.skid_rl, 0.6 * car.skid_rr, 0.15 if under[0].loose or under[1].loose else 0.0)
        for pad in self._input.pads:
            held = strength if pad is self._input.active_pad else 0.0
            pad.raw.rumble(heavy * held, light * held)
