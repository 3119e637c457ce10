"""The checker's own copy of a player's car, alone on the road, which is given one window's controls at a time."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from game.drivers.driver import HeldControls
from game.drivers.skill import COOL_DOWN
from game.race.config import RaceConfig
from game.race.entry import Entry
from game.race.modes import RACE, RaceMode
from game.race.race import AfterTick, Race
from game.race.racer import Racer
from game.race.rescue import SEARCH_STEP, SEARCH_STEPS, last_resort, spots
from input.controls import NEUTRAL, STEPS, Controls
from physics.settings import DT, UPDATE_TICKS

from .evidence import ASSISTS, COUNTER_CHANNELS, NUDGE, SLIPSTREAM, SLIPSTREAM_STEPS, Change, Declared, EvidenceWindow
from .faults import Allowance, CheckFailedError
from .witness import SLOT

RESCUE_MARGIN = 1.0  # m further on than the first place that the car would be put
# That place depends on the car's speed, and on where it left the course, which a knock may change.
KNOCKED_RESCUE_MARGIN = 15.0  # m
MAX_RESCUE_GAIN = 5.0  # m that knocks may have carried the player's car beyond this one, before their resets
RESCUE_GAIN_RATE = 0.1  # m/s
MAX_RESCUE_DELAY = 2.0  # s
SCRAPE_TICKS = 12  # between looks at what the car's hull is touching


class RollingRaceMode(RaceMode):
    """The checker's own computer brings the car up to the line, so the player has no say in how it arrives."""

    rolling_start = True


class Rerun(Race):
    """It has no props, which differ between machines. It rescues the car only when the player's machine did."""

    def __init__(self, config: RaceConfig, after_tick: AfterTick | None = None) -> None:
        """`config` is the player's, whose car is the one in SLOT."""
        # With a skill, the car is not taken over at its finish. In a race, an offence's penalty tells how clear it is.
        entrant = replace(config.entrants[SLOT], skill=COOL_DOWN)
        mode = RollingRaceMode() if config.run_up else RACE
        alone = replace(config, entrants=[entrant], mode=mode, spare_slots=0, damage="off", props=False)
        super().__init__(alone, after_tick)
        self.racer = self.on_road[SLOT]
        self._driver = HeldControls()
        self.set_driver(SLOT, self._driver)
        self._controls = list(NEUTRAL)
        self._slipstream = 0.0  # as declared
        self._crowded = False
        self._knocked = False
        self._rescue_due: tuple[float, float] | None = None
        self._lost_for = 0.0  # s since it should have been rescued
        self._rescue_gains = Allowance(MAX_RESCUE_GAIN, RESCUE_GAIN_RATE, "a reset put the car further on")
        self._rescued_at = 0.0  # s
        self.scraped = False
        """Whether its hull was against something in the last window.

        Bullet remembers a hull's contacts, and what it remembers cannot be brought into line with the player's.
        """

    def drive(self, window: EvidenceWindow, max_slipstream: float, crowded: bool, knocked: bool) -> None:
        """The last three are what the checker grants. Raises CheckFailedError."""
        changes: defaultdict[int, list[Change]] = defaultdict(list)
        for change in window.changes:
            changes[change.tick].append(change)
        self._crowded, self._knocked = crowded, knocked
        self.scraped = False
        car = self.racer.car
        for tick in range(window.ticks):
            car.drag_scale = 1.0 - min(self._slipstream, max_slipstream)
            if tick in changes:
                self._apply(changes[tick])
            if tick == window.ticks - 1 and Declared.RESCUED in window.declared:
                self._rescue_due = window.place
            self.tick()
            if not self.scraped and (window.ticks - 1 - tick) % SCRAPE_TICKS == 0:
                self.scraped = bool(car.wall_guard.touching_for) or self.simulation.is_scraping(SLOT)
        if self._rescue_due:
            self._rescue(self.racer)
        self._lost_for = self._lost_for + window.ticks * DT if self.racer.needs_rescue else 0.0
        if self._lost_for > MAX_RESCUE_DELAY:
            raise CheckFailedError("the car was lost, and was not put back")

    def follow_controls(self, window: EvidenceWindow) -> None:
        """Of a window that is not driven. Its presses are not acted on."""
        self._apply([change for change in window.changes if change.channel not in COUNTER_CHANNELS])

    def jump_to(self, window: EvidenceWindow, splits: Sequence[int]) -> None:
        """Carry on from the end of a later window, with these splits behind it. It must have the usual end."""
        # The car must be updated on the same ticks as the player's.
        while (window.end - self.simulation.ticks) % UPDATE_TICKS:
            self.simulation.tick([NEUTRAL])
        self.simulation.ticks = window.end
        self.racer.progress.jump_to(*window.place)
        self.racer.splits[:] = splits
        self.simulation.teleport(SLOT, window.motion)

    @property
    def is_under_way(self) -> bool:
        """Not while it is held on the grid."""
        return self.time > 0.0 or self.config.mode.rolling_start

    @property
    def in_slipstream(self) -> bool:
        return self._slipstream > 0.0

    def _apply(self, changes: list[Change]) -> None:
        controls = self._controls
        for _, channel, value in changes:
            if channel == SLIPSTREAM:
                self._slipstream = max(0.0, value / SLIPSTREAM_STEPS)
            elif channel == NUDGE:
                controls[channel] = 0.0 if controls[channel] else 1.0 / STEPS
            elif channel in COUNTER_CHANNELS:
                controls[channel] = self._driver.held[channel] + 1
            else:
                controls[channel] = value if channel == ASSISTS else value / STEPS
        self._driver.held = Controls._make(controls)  # The simulation sanitises them.

    def _update(self, entry: Entry, thinking: bool) -> None:
        # The judge excuses a car that another is beside, and no car is nearer to this one than itself.
        self.racer.neighbours = [self.racer] if self._crowded else []
        super()._update(entry, thinking)

    def _rescue(self, racer: Racer) -> None:
        """Other cars may have sent it further back or to the roadside, but never further on."""
        if not self._rescue_due:
            return
        (distance, lateral), self._rescue_due = self._rescue_due, None
        progress = self.racer.progress
        nearest, _ = next(spots(self.racer, []), None) or last_resort(self.racer, [])
        margin = RESCUE_MARGIN if progress.on_course and not self._knocked else KNOCKED_RESCUE_MARGIN
        if not nearest - 2.0 * SEARCH_STEP * SEARCH_STEPS < distance < nearest + margin:
            raise CheckFailedError("a reset put the car somewhere that it may not")
        # A reset can come on every tick, so even a small gain from each would carry the car round the lap.
        gain = distance - max(nearest, progress.distance - SEARCH_STEP) - RESCUE_MARGIN
        self._rescue_gains.charge(max(0.0, gain), max(0.0, self.time - self._rescued_at))
        self._rescued_at = self.time
        road = progress.course.sample_at(distance)
        if not -road.right_limit < lateral < road.left_limit:
            raise CheckFailedError("a reset put the car off the course")
        progress.jump_to(distance, lateral)
        self.simulation.place(SLOT, progress.course.road.place(distance, lateral))
        racer.rescued()
