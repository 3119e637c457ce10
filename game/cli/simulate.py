"""Runs a race with no window, as fast as it will go."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from game.race.config import RaceConfig
from game.race.laps import lap_times
from game.race.race import SLOWEST_PACE, AfterTick, Race
from game.replay.recording import POSE_EVERY, RecordedRace, Recording
from input.controls import NEUTRAL, Assists, Controls
from models.formats.files import FileError
from models.formats.table import read_table_file
from models.geometry.mesh import Array
from physics.bullet_step import step_holding_gil
from physics.settings import TICK_RATE

INPUT_COLUMNS = ("time_s", "throttle", "brake", "steer", "handbrake")
MAX_INPUT_BYTES = 100_000_000
MAX_SECONDS = 86_400


class Script(NamedTuple):
    """Controls that each hold from their tick until the next."""

    ticks: Array  # never falling
    rows: Array  # throttle, brake, steer and handbrake

    def controls_at(self, tick: int) -> Controls:
        """Of rows that share a tick, the last counts."""
        begun = self.ticks.searchsorted(tick, side="right")
        return Controls(*self.rows[begun - 1].tolist()) if begun else NEUTRAL

    def next_change(self, tick: int) -> int:
        """The tick of the first row after that one, which must be before the script's end."""
        return int(self.ticks[self.ticks.searchsorted(tick, side="right")])


def read_script(path: Path) -> Script:
    """Raises FileError."""
    table, lines = read_table_file(path, MAX_INPUT_BYTES, INPUT_COLUMNS)
    ranges = ((0, MAX_SECONDS), (0, 1), (0, 1), (-1, 1), (0, 1))
    for name, values, (low, high) in zip(INPUT_COLUMNS, table.T, ranges, strict=True):
        if (wrong := (values < low) | (values > high)).any():
            raise FileError(
                f"{path}: row {lines[wrong.argmax()]}: {name}: {values[wrong.argmax()]:g} is outside {low} to {high}"
            )
    if (earlier := table[1:, 0] < table[:-1, 0]).any():
        raise FileError(f"{path}: row {lines[earlier.argmax() + 1]}: time_s goes backwards")
    return Script(np.round(table[:, 0] * TICK_RATE).astype(int), table[:, 1:])


def simulate(
    config: RaceConfig,
    script: Script | None,
    seconds: float | None,
    assists: Assists,
    recording: Recording | None = None,
    after_tick: AfterTick | None = None,
    progress: Callable[[float], object] = lambda share: None,
) -> dict[str, Any]:
    """Ends when every car has finished, at `seconds`, or at the script's last row. Returns the report."""
    ends = [round(seconds * TICK_RATE)] if seconds is not None else []
    ends += [int(script.ticks[-1])] if script else []
    distance = config.track.length * (config.laps or 1)
    last = min(ends, default=round(distance / SLOWEST_PACE * TICK_RATE))
    controls = [NEUTRAL._replace(assists_off=assists.off_bits)]
    next_change = 0
    step = step_holding_gil  # with no frame to make way for, releasing it only costs time
    with closing(RecordedRace(recording, after_tick, step) if recording else Race(config, after_tick, step)) as race:
        racing = race.racers if config.laps else []
        started = perf_counter()
        for tick in range(last):
            if script and tick == next_change:
                controls = [script.controls_at(tick)._replace(assists_off=assists.off_bits)]
                next_change = script.next_change(tick)
            race.tick(controls)
            # Stopping a whole pose after the finish leaves it inside a replay.
            if tick % POSE_EVERY == POSE_EVERY - 1:
                if racing and all(0.0 < racer.finish < race.time - POSE_EVERY / TICK_RATE for racer in racing):
                    break
                if tick % TICK_RATE == TICK_RATE - 1:
                    progress(max(tick / last, min((racer.distance for racer in racing), default=0.0) / distance))
        wall = perf_counter() - started
    cars = [
        {
            "name": entrant.name,
            "laps_s": [lap / 1000 for lap in lap_times(racer.splits)],
            "finished": bool(racer.finish),
            "resets": racer.resets,
            "wall_hits": racer.wall_hits,
        }
        for entrant, racer in zip(config.entrants, race.racers, strict=True)
    ]
    return {"ticks": race.simulation.ticks, "wall_s": wall, "cars": cars}
