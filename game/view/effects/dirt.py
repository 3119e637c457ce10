"""How dirty a car has got."""

from panda3d.core import NodePath, Vec3, Vec4

from models.scenery.themes import Theme
from physics.snapshot import CarState
from physics.tyres import SURFACES

from .car_effects import ground_colour

FILTHY_AFTER = 900.0  # m of loose ground
MUD = 2.5  # times as quickly, in the rain
STEP = 0.03  # of it that is worth showing


class Dirt:
    def __init__(self, body: NodePath, theme: Theme) -> None:
        self._body, self._rate = body, (MUD if theme.raining else 1.0) / FILTHY_AFTER
        wetness = 0.6 if theme.raining else 0.9
        self._grounds = [Vec3(*ground_colour(theme, surface)) * wetness for surface in SURFACES]
        self._colour, self._shown, self.amount = Vec3(0.0), 0.0, 0.0

    def gather(self, car: CarState, dt: float) -> None:
        surface = int(car.right_surface or car.left_surface)
        if not (SURFACES[surface].loose and car.grounded):
            return
        self.amount = min(1.0, self.amount + self._rate * abs(car.speed) * dt)
        if self.amount > self._shown + STEP:
            self._colour += (self._grounds[surface] - self._colour) * (1.0 - self._shown / self.amount)
            self._shown = self.amount
            self._body.set_shader_input("dirt", Vec4(self._colour, self.amount**0.6))
