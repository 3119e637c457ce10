"""How dirty a car has got."""

from panda3d.core import NodePath, Vec3, Vec4

from models.scenery.themes import Theme
from physics.snapshot import CarState
from physics.tyres import SURFACES

from .car_effects import ground_colour

FULLY_DIRTY_DISTANCE = 900.0  # m of loose ground
RAIN_FACTOR = 2.5  # Dirt gathers this many times as quickly in the rain.
MIN_VISIBLE_CHANGE = 0.03  # The shader is updated only when the amount, from 0 to 1, has grown by this much.


class Dirt:
    def __init__(self, body: NodePath, theme: Theme) -> None:
        self._body = body
        self._rate = (RAIN_FACTOR if theme.raining else 1.0) / FULLY_DIRTY_DISTANCE
        wetness = 0.6 if theme.raining else 0.9
        self._grounds = [Vec3(*ground_colour(theme, surface)) * wetness for surface in SURFACES]
        self._colour = Vec3(0.0)
        self._shown = 0.0
        self.amount = 0.0

    def gather(self, car: CarState, dt: float) -> None:
        surface = int(car.right_surface or car.left_surface)
        if not (SURFACES[surface].loose and car.grounded):
            return
        self.amount = min(1.0, self.amount + self._rate * abs(car.speed) * dt)
        if self.amount > self._shown + MIN_VISIBLE_CHANGE:
            self._colour += (self._grounds[surface] - self._colour) * (1.0 - self._shown / self.amount)
            self._shown = self.amount
            self._body.set_shader_input("dirt", Vec4(self._colour, self.amount**0.6))
