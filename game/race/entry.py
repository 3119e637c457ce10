"""One entrant's time in a slot: their racer, and who drives it."""

from game.drivers.computer import ComputerDriver
from game.drivers.driver import Driver, HeldControls
from game.drivers.plan import plan_for
from game.drivers.practice import find_practised_line
from game.drivers.skill import COOL_DOWN, Skill
from models.tracks.track import Track
from physics.saving import Saved
from physics.simulation import Simulation

from .conditions import RoadConditions
from .entrant import Entrant
from .racer import Racer, RoadRacer


class Entry:
    def __init__(self, entrant: Entrant, racer: Racer, track: Track, simulation: Simulation, among_cars: bool) -> None:
        """`among_cars` says whether there may be others."""
        self.entrant = entrant
        self.racer = racer
        self._track = track
        self._simulation = simulation
        self._among_cars = among_cars
        self.conditions = RoadConditions(racer, simulation) if isinstance(racer, RoadRacer) else None
        self.person = HeldControls()
        self.own_driver: Driver = self.person
        if isinstance(racer, RoadRacer) and not entrant.remote:
            # One is made for a person too, so that no tick is made late by planning the lap after the finish.
            computer = self.computer_driver(entrant.skill or COOL_DOWN)
            if entrant.skill:
                self.own_driver = computer
        self.driver: Driver = self.own_driver
        """The entrant's own, until a substitute takes over."""
        self._substitute_skill: Skill | None = None

    @property
    def is_driven_by_person(self) -> bool:
        """Or by a script or a test in a person's place."""
        return self.entrant.is_local_person and not self._substitute_skill

    def computer_driver(self, skill: Skill) -> ComputerDriver:
        racer, entrant = self.racer, self.entrant
        assert isinstance(racer, RoadRacer)
        line = entrant.line or (find_practised_line(self._track, entrant.car) if skill.practised else None)
        plan = plan_for(racer.progress.course.route, racer.car.settings, line)
        if self._among_cars:
            plan.prepare_for_traffic()
        return ComputerDriver(racer, plan, skill, entrant.assists_off)

    def set_driver(self, driver: Driver) -> None:
        self.own_driver = driver
        if not self._substitute_skill:
            self.driver = driver

    def substitute(self, skill: Skill) -> None:
        """The computer takes the car over for good."""
        self._substitute_skill = skill
        self.driver = self.computer_driver(skill)
        self._simulation.hand_over(self.racer.slot)

    def save(self) -> Saved:
        substitute = self._substitute_skill and tuple(self._substitute_skill)
        return self.racer.save(), substitute, self.driver.save()

    def restore(self, saved: Saved) -> None:
        racer, substitute, driver = saved
        self.racer.restore(racer)
        self._substitute_skill = substitute and Skill._make(substitute)
        self.driver = self.computer_driver(self._substitute_skill) if self._substitute_skill else self.own_driver
        if len(driver) != len(self.driver.save()):
            raise ValueError(f"slot {self.racer.slot} was saved with another kind of driver")
        self.driver.restore(driver)
