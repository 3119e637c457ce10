"""What happens to the cars during the countdown."""

from collections.abc import Sequence

from game.drivers.computer import ComputerDriver
from input.controls import FIRST_COUNTER, Controls
from physics.saving import Saveable
from physics.simulation import Simulation

from .racer import RoadRacer
from .run_up import RunUp


class StandingStart(Saveable):
    """The cars are held on their handbrakes, and may rev their engines."""

    def controls(self, asked: Sequence[Controls]) -> list[Controls]:
        """What the cars get, by slot, of what their drivers ask for."""
        return [each._replace(brake=0.0, handbrake=1.0, walk_x=0.0, walk_y=0.0) for each in asked]

    def update(self, racer: RoadRacer, dt: float) -> None:
        """Just after that car has been located."""


class RollingStart(StandingStart):
    """The computer brings the car in the first slot up to the line."""

    PARTS = ("_driver",)

    def __init__(self, run_up: RunUp, driver: ComputerDriver, simulation: Simulation) -> None:
        self._run_up = run_up
        self._driver = driver
        self._simulation = simulation

    def controls(self, asked: Sequence[Controls]) -> list[Controls]:
        held = super().controls(asked)
        # The person's presses are passed on, or they would be saved up and all act at the line.
        held[0] = Controls._make(self._driver.controls(0)[:FIRST_COUNTER] + asked[0][FIRST_COUNTER:])
        return held

    def update(self, racer: RoadRacer, dt: float) -> None:
        if racer.slot == 0:
            self._driver.think(dt)
            self._simulation.set_speed(0, self._run_up.speed(self._simulation.ticks, racer.distance))
