"""What a replay is made from.

The tick only appends to its arrays, and a rewind replaces them all at once. So another thread may take a `copy`, and
read what is there.

Poses are kept by slot. Splits, offences and controls are kept by entrant's number: those who start come first, each
with the number of their slot, and then those who join, in order.
"""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import itemgetter, mul

from game.checks.witness import SLOT
from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.field import SlotChange
from game.race.headless import run
from game.race.laps import SECTORS, lap_times
from game.race.penalties import Offence, marked_laps
from game.race.race import AfterTick, Race
from input.controls import COUNTERS, NEUTRAL, STEPS, Controls
from models.cars.damage import UNDAMAGED
from physics import bullet_step
from physics.debris import STEP_TICKS
from physics.saving import Saved
from physics.settings import DT, TICK_RATE
from physics.snapshot import CarState

from .damage import DamageLog
from .evidence import EvidenceLog, LoggingWitness
from .props import COLUMNS, MAX_ROWS

POSE_EVERY = 16  # ticks
# A recording stops at whichever of these it reaches first.
MAX_MINUTES = 180
MAX_CAR_MINUTES = 1500

# What is kept of each pose, and to what precision.
CHANNELS = {
    "x": 0.005, "y": 0.005, "z": 0.005, "qw": 0.0005, "qx": 0.0005, "qy": 0.0005, "qz": 0.0005,
    "lift_fl": 0.01, "lift_fr": 0.01, "lift_rl": 0.01, "lift_rr": 0.01, "left_angle": 0.01, "right_angle": 0.01,
    "speed": 0.1, "slip": 0.02, "rpm": 50.0, "gear": 1.0, "throttle": 0.25, "brake": 0.25,
    "skid_fl": 0.25, "skid_fr": 0.25, "skid_rl": 0.25, "skid_rr": 0.25, "left_surface": 1.0, "right_surface": 1.0,
    "grounded": 1.0, "altitude": 0.02, "teleports": 1.0, "impacts": 1.0, "impact_speed": 1.0, "distance": 0.05,
}  # fmt: skip
CONTROL_STEPS = [1 if field in (*COUNTERS, "assists_off") else STEPS for field in Controls._fields]
CONTROL_COLUMNS = 1 + len(Controls._fields)

_kept = itemgetter(*(CarState._fields.index(name) for name in CHANNELS if name != "distance"))


def pose_of(state: CarState, distance: float) -> tuple[float, ...]:
    """Its CHANNELS."""
    return *_kept(state), distance


def max_ticks(slots: int) -> int:
    return int(min(MAX_MINUTES, MAX_CAR_MINUTES / slots) * 60 * TICK_RATE)


def rewound_laps(splits: Sequence[int], rewinds: Sequence[int], countdown: int) -> set[int]:
    """The laps, counted from 0, that a rewind went back into."""
    return {bisect_right(splits, (tick - countdown) * 1000 / TICK_RATE) // SECTORS for tick in rewinds}


class Recording:
    def __init__(self, config: RaceConfig, cameras: Sequence[int], online: bool = False) -> None:
        self.config = config
        self.online = online
        """Whether other machines had a part in it, so that its controls cannot give it again."""
        self.cameras = cameras
        self.featured = cameras[0]
        """The car whose laps are saved by themselves, and become ghosts."""
        self.splits: list[list[int]] = [[] for _ in config.entrants]
        self.offences: list[Sequence[Offence]] = [() for _ in config.entrants]
        self.poses = array("f")
        """CHANNELS for each slot in turn, after every POSE_EVERY ticks."""
        self.props = array("f")
        """For each prop that was awake at each pose: its index, the pose's, its position and its quaternion."""
        self.changes = {number: array("i") for number in config.people}
        """For each person: a tick, then the Controls from that tick on, in CONTROL_STEPS."""
        self.damage = DamageLog((UNDAMAGED,) * config.slots)
        self.evidence = EvidenceLog()
        self.slot_changes: tuple[SlotChange, ...] = ()
        self.ticks = 0  # up to which all of it is complete
        self.rewinds: tuple[int, ...] = ()
        """The ticks that were gone back to. What was undone is no part of the recording."""
        self._latest_controls: dict[int, Controls | None] = dict.fromkeys(config.people, NEUTRAL)

    def holds(self, milliseconds: int) -> bool:
        """Whether the poses yet reach far enough past that time for a replay to include it."""
        return self.ticks >= self.config.countdown + milliseconds * TICK_RATE / 1000 + POSE_EVERY

    def whole_laps(self) -> list[int]:
        """The featured car's lap times that can be replayed."""
        return lap_times([split for split in self.splits[self.featured].copy() if self.holds(split)])

    def unmarked_laps(self) -> dict[int, int]:
        """Those of `whole_laps` that have no offence, by their numbers."""
        whole = self.whole_laps()  # first, since a lap's offences are recorded before its end
        marked = marked_laps(self.offences[self.featured])
        return {lap: time for lap, time in enumerate(whole) if lap not in marked}

    def rewound_laps(self) -> set[int]:
        """The featured car's."""
        return rewound_laps(self.splits[self.featured], self.rewinds, self.config.countdown)

    def rewind(self, race: Race) -> None:
        """Forget all after the moment that the race has gone back to."""
        tick = race.simulation.ticks
        pose = tick // POSE_EVERY
        slot_changes = tuple(change for change in self.slot_changes if change.tick < tick)
        entered = len(self.config.entrants) + len([change for change in slot_changes if change.entrant])
        still_racing = {racer.number: racer.splits for racer in race.racers.values()}
        still_judged = {racer.number: racer.offences for racer in race.racers.values()}
        changes = {
            number: rows[: CONTROL_COLUMNS * bisect_left(rows[::CONTROL_COLUMNS], tick)]
            for number, rows in self.changes.items()
            if number < entered
        }
        # One update, so that another thread's `copy` never holds a mix of before and after.
        vars(self).update(
            splits=[still_racing.get(number, splits) for number, splits in enumerate(self.splits[:entered])],
            offences=[still_judged.get(number, offences) for number, offences in enumerate(self.offences[:entered])],
            poses=self.poses[: (pose + 1) * self.config.slots * len(CHANNELS)],
            props=self.props[: COLUMNS * bisect_right(self.props[1::COLUMNS], pose)],
            changes=changes,
            damage=self.damage.until(tick),
            evidence=self.evidence.until(tick),
            slot_changes=slot_changes,
            ticks=min(self.ticks, pose * POSE_EVERY),
            rewinds=(*(earlier for earlier in self.rewinds if earlier < tick), tick),
            _latest_controls=dict.fromkeys(changes),
        )

    def add_slot_change(self, change: SlotChange, race: Race) -> None:
        """Just after it has been made."""
        if change.entrant:
            racer = race.racers[change.slot]
            self.splits.append(racer.splits)
            self.offences.append(racer.offences)
            if change.entrant.is_local_person:
                self.changes[racer.number] = array("i")
                self._latest_controls[racer.number] = NEUTRAL
        self.slot_changes += (change,)

    def add_controls(self, tick: int, number: int, controls: Controls) -> None:
        latest = self._latest_controls[number]
        if controls != latest and (controls := controls.sanitised()) != latest:
            self._latest_controls[number] = controls
            self.changes[number].extend([tick, *map(round, map(mul, controls, CONTROL_STEPS))])

    def add_poses(self, race: Race) -> None:
        racers = race.racers
        for slot, state in enumerate(race.simulation.car_states()):
            self.poses.extend(pose_of(state, racers[slot].distance if slot in racers else 0.0))
        if len(self.props) < MAX_ROWS * COLUMNS:
            for prop, *place in race.simulation.awake_props():
                self.props.extend((prop, race.simulation.ticks // POSE_EVERY, *place))
        self.ticks = race.simulation.ticks


class RecordedRace(Race):
    def __init__(
        self,
        recording: Recording,
        after_tick: AfterTick | None = None,
        step: bullet_step.Step = bullet_step.step,
        roster: dict[int, Entrant] | None = None,
    ) -> None:
        super().__init__(recording.config, after_tick, step, roster)
        self._recording = recording
        self._record_until = max_ticks(self.config.slots)
        recording.splits = [racer.splits for racer in self.racers.values()]
        recording.offences = [racer.offences for racer in self.racers.values()]
        recording.add_poses(self)
        self._witness = self._new_witness()

    def _new_witness(self) -> LoggingWitness | None:
        """Of the first car, if it is timed and has not left. An online drive has a witness of its own."""
        racer = self.on_road.get(SLOT)
        if racer and racer.number == SLOT and self.config.mode.timed and not self._recording.online:
            return LoggingWitness(self, self._recording.evidence)
        return None

    def tick(self) -> None:
        super().tick()
        ticks = self.simulation.ticks
        if self._witness and ticks <= self._record_until:
            self._witness.after_tick()
        if ticks % STEP_TICKS == 0 and ticks <= self._record_until:
            self._recording.damage.add(ticks, self.damage)
            if ticks % POSE_EVERY == 0:
                self._recording.add_poses(self)

    def _change_slot(self, change: SlotChange) -> None:
        super()._change_slot(change)
        if change.slot == SLOT:
            self._witness = None
        if change.tick < self._record_until:
            self._recording.add_slot_change(change, self)

    def _ask_drivers(self) -> list[Controls]:
        asked, tick = super()._ask_drivers(), self.simulation.ticks
        if tick < self._record_until:
            for entry in self._field.people:
                if entry.is_driven_by_person:
                    self._recording.add_controls(tick, entry.racer.number, asked[entry.racer.slot])
        return asked

    def restore(self, saved: Saved) -> None:
        """Only to a moment of its own past."""
        super().restore(saved)
        self._recording.rewind(self)
        self._witness = self._new_witness()
        if self._witness:
            self._witness.carry_on_after_a_rewind(self._recording.evidence.ends[-1])

    def record_past_the_last_split(self) -> None:
        """Tick on until a sector that has only just ended can be replayed."""
        recording = self._recording
        splits = recording.splits[recording.featured]
        run(self, 2 * POSE_EVERY * DT, until=lambda: not splits or recording.holds(splits[-1]))
