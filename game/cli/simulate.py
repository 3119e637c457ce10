"""Runs a race with no window, as fast as it will go."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from game.drivers.driver import HeldControls, Timeline
from game.race.config import RaceConfig
from game.race.headless import give_up_time, run
from game.race.laps import lap_times
from game.race.penalties import OFFENCE_NAMES, total_penalty
from game.race.race import AfterTick, Race
from game.replay.recording import POSE_EVERY, RecordedRace, Recording
from input.controls import Assists, Controls
from models.formats.files import FileError
from models.formats.table import read_table_file
from models.geometry.mesh import Array
from physics.bullet_step import step_holding_gil
from physics.settings import DT, TICK_RATE

INPUT_COLUMNS = ("time_s", "throttle", "brake", "steer", "handbrake")
MAX_INPUT_BYTES = 100_000_000
MAX_SECONDS = 86_400


class InputScript(NamedTuple):
    """Controls that each hold from their tick until the next."""

    ticks: Array  # never falling
    rows: Array  # throttle, brake, steer and handbrake

    def driver(self, assists: Assists) -> Timeline:
        def row_at(index: int) -> Controls:
            throttle, brake, steer, handbrake = self.rows[index].tolist()
            return Controls(throttle, brake, steer, handbrake, assists_off=off_bits)

        off_bits = assists.off_bits
        return Timeline(self.ticks, row_at, before=Controls(assists_off=off_bits))


def read_script(path: Path) -> InputScript:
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
    return InputScript(np.round(table[:, 0] * TICK_RATE).astype(int), table[:, 1:])


def simulate(
    config: RaceConfig,
    script: InputScript | None,
    seconds: float | None,
    assists: Assists,
    recording: Recording | None = None,
    after_tick: AfterTick | None = None,
    progress: Callable[[float], object] = lambda share: None,
) -> dict[str, Any]:
    """Ends when every car has finished, at `seconds`, or at the script's last row. Returns the report."""
    limits = [seconds] if seconds is not None else []
    if script:
        limits.append(int(script.ticks[-1]) * DT)
    limit = min(limits, default=give_up_time(config))
    distance = config.track.length * (config.laps or 1)
    step = step_holding_gil  # With no frame to make way for, releasing the GIL only costs time.
    with closing(RecordedRace(recording, after_tick, step) if recording else Race(config, after_tick, step)) as race:
        for slot in config.people:
            race.set_driver(
                slot, script.driver(assists) if script else HeldControls(Controls(assists_off=assists.off_bits))
            )
        racing = list(race.racers.values()) if config.laps else []

        def all_have_finished() -> bool:
            # Stopping a whole pose after the finish leaves the finish inside a replay.
            return bool(racing) and all(0.0 < racer.finish < race.time - POSE_EVERY * DT for racer in racing)

        def report_progress() -> None:
            if race.simulation.ticks % TICK_RATE == 0:
                progress(max(race.time / limit, min((racer.distance for racer in racing), default=0.0) / distance))

        started = perf_counter()
        run(race, limit, until=all_have_finished, watch=report_progress, every=POSE_EVERY)
        wall = perf_counter() - started
    cars = [
        {
            "name": entrant.name,
            "laps_s": [lap / 1000 for lap in lap_times(racer.splits)],
            "finished": bool(racer.finish),
            "time_s": round(racer.finish + total_penalty(racer.offences), 3) if racer.finish else None,
            "penalty_s": total_penalty(racer.offences),
            "offences": [
                {"kind": OFFENCE_NAMES[kind], "at_s": time / 1000, "lap": lap + 1, "penalty_s": penalty}
                for kind, time, lap, penalty, _ in racer.offences
            ],
            "resets": racer.resets,
            "wall_hits": racer.wall_hits,
        }
        for entrant, racer in zip(config.entrants, race.racers.values(), strict=True)
        if not entrant.traffic
    ]
    return {"ticks": race.simulation.ticks, "wall_s": wall, "cars": cars}
