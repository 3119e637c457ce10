"""Follows the featured car's laps: splits, the live delta, the ghost, medals and records."""

from copy import copy
from typing import NamedTuple

from game.race.laps import SECTORS, lap_times
from game.race.penalties import counted_laps, marked_laps
from game.race.racer import RacerState
from game.replay.playback import Ghost
from game.replay.recording import Recording
from game.saves.medals import Medals, medal_won
from game.saves.records import Records

DELTA_DELAY = 1.0  # s into a lap; before that the delta would only flicker


class Split(NamedTuple):
    """A sector that has just ended."""

    elapsed: float  # s into the lap, with the penalty of a single run
    delta: float | None  # s behind the ghost
    ends_lap: bool
    is_record: bool
    medal: str | None  # for a record
    rewound: bool
    offence: int  # the kind that keeps the lap from counting, or 0


class Timekeeper:
    """Only a lone person's laps count as records: never the autopilot's, in split screen, or with a rewind."""

    def __init__(
        self, records: Records, medals: Medals, recording: Recording, rival: Ghost | None, personal: bool = True
    ) -> None:
        """Unless it is `personal`, it has nothing to do with the player's records, medals or ghosts."""
        config = recording.config
        self.car = recording.featured
        self._records = records
        self._medals = medals
        self._recording = recording
        self._rival = rival
        self._track = config.track
        self._spec = config.entrants[self.car].car
        self._against_the_clock = personal and config.mode.against_the_clock
        self._counts = personal and config.people == [self.car]
        self._best: Ghost | None = None
        self._announced = 0  # sectors
        self._judged = 0  # laps
        self._replayable = 0  # laps
        self._record_laps: set[int] = set()
        if self._against_the_clock and not rival:
            records.find_ghost(self._track, self._spec, self._take_ghost)

    @property
    def has_ghost(self) -> bool:
        """Whether it has one, or may come to."""
        return bool(self._rival) or self._against_the_clock

    @property
    def ghost(self) -> Ghost | None:
        return self._rival or (self._best if self._against_the_clock else None)

    @property
    def record(self) -> float:
        return self._records.get(self._track, self._spec).lap_ms / 1000 if self._counts else 0.0

    @property
    def target(self) -> tuple[str, float] | None:
        """The next medal to win, or else the best, and its time."""
        if not (medals := self._medal_times()):
            return None
        unwon = [(medal, limit) for medal, limit in medals.items() if not 0 < self.record <= limit]
        return unwon[-1] if unwon else next(iter(medals.items()))

    def delta(self, racer: RacerState, time: float) -> float | None:
        """Seconds behind the ghost just now."""
        ghost = self.ghost
        if not ghost or racer.finish or time < racer.lap_start + DELTA_DELAY:
            return None
        return racer.penalty + ghost.delta(time - racer.lap_start, racer.distance - racer.laps * self._track.length)

    def take_split(self, racer: RacerState) -> Split | None:
        """The latest, once."""
        if racer.sectors <= self._announced:
            self._announced = int(racer.sectors)  # fewer, after a rewind
            return None
        self._announced = int(racer.sectors)
        sector = (self._announced - 1) % SECTORS
        ends_lap = sector == SECTORS - 1
        elapsed = racer.last_lap if ends_lap else racer.split - racer.lap_start
        single_run = self._recording.config.laps == 1
        if single_run:
            elapsed += racer.penalty
        lap = racer.laps - 1 if ends_lap else racer.laps
        rewound = lap in self._recording.rewound_laps()
        is_record = ends_lap and lap in self._record_laps and not rewound
        ghost = self.ghost
        return Split(
            elapsed=elapsed,
            delta=elapsed - ghost.splits[sector] if ghost else None,
            ends_lap=ends_lap,
            is_record=is_record,
            medal=medal_won(self._medal_times(), elapsed) if is_record else None,
            rewound=rewound,
            offence=0 if single_run else marked_laps(self._recording.offences[self.car]).get(lap, 0),
        )

    def keep_records(self) -> None:
        """Call it once more after the physics has stopped, so that a lap in the last frame counts."""
        recording = self._recording
        finished = len(recording.splits[self.car]) // SECTORS
        if not self._counts or self._replayable == self._judged == finished:
            return
        recording = copy(recording)
        splits = recording.splits[self.car].copy()
        laps = lap_times(splits)
        counted = counted_laps(splits, recording.offences[self.car], recording.config.laps)
        whole = recording.whole_laps()
        rewound = recording.rewound_laps()
        self._record_laps = {lap for lap in self._record_laps if lap < len(laps)}
        for lap in range(self._judged, len(laps)):
            if lap in counted and lap not in rewound and self._records.offer_lap(self._track, self._spec, counted[lap]):
                self._record_laps.add(lap)
        marked = marked_laps(recording.offences[self.car])
        # The best of this drive, record or not: the record's own ghost may be gone.
        best = min(set(range(len(whole))) - rewound - marked.keys(), key=whole.__getitem__, default=-1)
        if best >= self._replayable:
            self._records.keep_ghost(recording, best, self._take_ghost)
        self._judged, self._replayable = len(laps), len(whole)

    def _medal_times(self) -> dict[str, float]:
        return self._medals.times(self._track, self._spec) if self._against_the_clock else {}

    def _take_ghost(self, ghost: Ghost) -> None:
        if not self._best or ghost.lap_time < self._best.lap_time:
            self._best = ghost
