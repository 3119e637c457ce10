"""Notes what the player's car is given and what it does, for another computer to check."""

from collections.abc import Iterator

from game.race.race import Race
from game.race.short_cuts import is_pushed
from input.controls import FIRST_COUNTER, NEUTRAL, STEPS, Controls, PressCounter
from physics.settings import DT, UPDATE_TICKS

from .evidence import (
    ANALOGUE_CHANNELS,
    ASSISTS,
    NUDGE,
    SLIPSTREAM,
    SLIPSTREAM_STEPS,
    WINDOW_PHASE,
    Change,
    Declared,
    EvidenceWindow,
    is_usual_end,
)
from .surroundings import PROP_SIZE, reach_of
from .workings import read_workings

SLOT = 0  # A car's slot decides which ticks it is updated on, so the checked car always has this one.
LOOK_TICKS = 12  # between looks for anything near enough to touch
MARGIN = 0.5  # m beyond a car's reach


class Witness:
    """Call `after_tick` after every one of the race's ticks, which must be on a road. It stops at the car's finish."""

    def __init__(self, race: Race) -> None:
        self._simulation = race.simulation
        self._racers = race.on_road
        self._racer = race.on_road[SLOT]
        self._reach = reach_of(self._racer.car.settings) + MARGIN
        self._controls = NEUTRAL
        self._presses: PressCounter | None = PressCounter()
        self._may_have_presses = False
        self._drag_scale = 1.0
        self._resets = 0
        self._splits = 0
        self._off_road = 0.0
        self._start = 0  # the tick of the window under way
        self._changes: list[Change] = []
        self._declared = Declared(0)
        self._near = Declared(0)  # at the last look
        self._done = False
        self.windows: list[bytes] = []
        """Those that have yet to be taken."""

    def after_tick(self) -> None:
        if self._done:
            return
        racer, ticks = self._racer, self._simulation.ticks
        controls = self._simulation.controls(SLOT)
        if self._may_have_presses or (controls is not self._controls and controls != self._controls):
            self._note_controls(controls)
        if ticks % UPDATE_TICKS == WINDOW_PHASE:
            self._note_others(ticks)
        if racer.resets != self._resets:
            self._resets = racer.resets
            self._declared |= Declared.RESCUED
            self._end_window()
        elif is_usual_end(ticks) or len(racer.splits) != self._splits or racer.finish:
            self._end_window()

    def carry_on_after_a_rewind(self, start: int) -> None:
        """Call it on a new witness of a race that has just been restored. The window under way began at `start`."""
        racer = self._racer
        self._controls = self._simulation.controls(SLOT)
        self._presses, self._may_have_presses = None, True  # The race ignores the presses that it has undone.
        self._drag_scale = racer.car.drag_scale
        self._resets, self._splits, self._off_road = racer.resets, len(racer.splits), racer.off_road
        self._start = start
        # What was near earlier in this window is forgotten, and a checker grants only what it finds possible.
        self._declared = Declared.REWOUND | Declared.CAR_NEAR | Declared.PROP_NEAR | Declared.CROWDED
        self._done = bool(racer.finish)

    def take(self, max_bytes: int) -> Iterator[bytes]:
        """The windows so far, joined into as few pieces of that size as will hold them."""
        data = b""
        windows, self.windows = self.windows, []
        for window in windows:
            if len(data) + len(window) > max_bytes:
                yield data
                data = b""
            data += window
        if data:
            yield data

    def _add(self, channel: int, value: int) -> None:
        self._changes.append(Change(self._simulation.ticks - 1 - self._start, channel, value))

    def _note_controls(self, controls: Controls) -> None:
        before, self._controls = self._controls, controls
        changed = False
        for channel in ANALOGUE_CHANNELS:
            if controls[channel] != before[channel]:
                self._add(channel, round(controls[channel] * STEPS))
                changed = True
        if controls.assists_off != before.assists_off:
            self._add(ASSISTS, int(controls.assists_off))
            changed = True
        self._presses = self._presses or PressCounter(controls[FIRST_COUNTER:])
        presses = self._presses.take(controls)
        self._may_have_presses = bool(presses)
        for counter in presses:
            self._add(Controls._fields.index(counter), 1)
        if not (changed or presses) and controls != before:
            self._add(NUDGE, 1)

    def _note_others(self, ticks: int) -> None:
        """Just after the car has been located."""
        racer, car = self._racer, self._racer.car
        if car.drag_scale != self._drag_scale:
            self._drag_scale = car.drag_scale
            self._add(SLIPSTREAM, round((1.0 - car.drag_scale) * SLIPSTREAM_STEPS))
        if racer.off_road != self._off_road or car.wall_guard.touching_for:
            self._off_road = racer.off_road
            if is_pushed(racer, self._simulation.impact_sensor(SLOT)):
                self._declared |= Declared.CROWDED
        if ticks % LOOK_TICKS == WINDOW_PHASE:
            self._near = self._look_round()
            self._declared |= self._near

    def _look_round(self) -> Declared:
        """What may have touched the car since the last look, or may before the next."""
        car, near = self._racer.car, Declared(0)
        position, velocity = car.position, car.velocity
        for other in self._racers.values():
            if other.solid and other.slot != SLOT:
                # The other car's position may be a few ticks old.
                closing = (other.car.velocity - velocity).length() * LOOK_TICKS + velocity.length() * UPDATE_TICKS
                if (other.car.position - position).length() < self._reach + reach_of(other.car.settings) + closing * DT:
                    near |= Declared.CAR_NEAR
                    break
        reach = self._reach + PROP_SIZE + velocity.length() * LOOK_TICKS * DT
        if any((prop - position).length() < reach for prop in self._simulation.prop_positions()):
            near |= Declared.PROP_NEAR
        return near

    def _end_window(self) -> None:
        racer, end = self._racer, self._simulation.ticks
        motion, place = self._simulation.motion(SLOT), (racer.progress.distance, racer.progress.lateral)
        window = EvidenceWindow(
            end, end - self._start, self._declared, self._changes, motion, read_workings(racer.car), place
        )
        self._keep(window)
        self._start, self._changes, self._declared = end, [], self._near
        self._splits = len(racer.splits)
        self._done = bool(racer.finish)

    def _keep(self, window: EvidenceWindow) -> None:
        self.windows.append(window.pack())
