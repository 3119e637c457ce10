"""The same simulation and the same frame, with the physics in the frame loop, on a plain thread, and as shipped."""

import json
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import pairwise
from statistics import median
from time import perf_counter

import numpy as np

from game.race.config import RaceConfig
from game.race.core import RaceCore
from game.session.config import SessionConfig
from game.session.local import Pacer
from models.arenas import playground
from models.arenas.arena import Arena
from models.catalogue import load_track
from models.formats.files import Source
from physics.bullet_step import RELEASES_GIL, step, step_holding_gil
from physics.exchange import Exchange, raw_bytes
from physics.settings import DT, TICK_RATE
from physics.thread import MAX_BACKLOG, PhysicsThread, TickTiming

from .harness import Game, Report, autopilot_race, begin, in_fresh_process, milliseconds, run_frames

WINDOW = (320, 180)
SECONDS = 2.5  # measured in each round
WARM_UP = 0.7  # s before measuring
SPARE = 0.5  # s of states that are prerecorded beyond the end, in case the frames overrun
ROUNDS = 3
HEAVY_SHARE = 0.65  # of a core, stepped in the frame loop


class InFrameLoop(PhysicsThread):
    """No thread: `check`, which the game calls once a frame, runs the ticks that are due."""

    def start(self) -> None:
        self._core, self._due = self._build(), perf_counter()
        self._controls = self.exchange.controls.new_copy()

    def check(self) -> None:
        now = perf_counter()
        self._due = now if self.paused else max(self._due, now - MAX_BACKLOG)
        self.exchange.controls.read(self._controls)
        while self._due + DT <= now:
            self._due += DT
            started = perf_counter()
            self._core.advance(self._controls)
            self.timings.append(TickTiming(started, started - self._due, perf_counter() - started, None))
        self._core.write(self.exchange.state.back)
        self.exchange.state.publish(self._due)

    def stop(self) -> None:
        self._core.close()


class Prerecorded(InFrameLoop):
    """No physics, but the same pictures: every state is worked out before the clock starts."""

    def start(self) -> None:
        super().start()
        self._states = []
        for _ in range(round((WARM_UP + SECONDS + SPARE) * TICK_RATE)):
            self._states.append(self.exchange.state.new_copy())
            self._core.write(self._states[-1])
            self._core.advance(self._controls)

    def check(self) -> None:
        if self.paused:
            self._due = perf_counter()
        tick = int((perf_counter() - self._due) * TICK_RATE)
        raw_bytes(self.exchange.state.back)[:] = raw_bytes(self._states[tick])
        self.exchange.state.publish(self._due + tick * DT)


def _pacer(kind: type[PhysicsThread], holding_gil: bool, awake: bool) -> Pacer:
    def build_awake(build: Callable[..., RaceCore]) -> RaceCore:
        core = build(step=step_holding_gil if holding_gil else step)
        if awake:
            core.race.simulation.keep_props_awake()
        return core

    def pace(build: Callable[..., RaceCore], exchange: Exchange) -> PhysicsThread:
        return kind(partial(build_awake, build), exchange, TICK_RATE)

    return pace


WAYS = {
    "inline": (InFrameLoop, True),
    "plain_thread": (PhysicsThread, True),
    "shipped": (PhysicsThread, False),
    "no_physics": (Prerecorded, True),
}


def crate_yard(count: int) -> RaceConfig:
    """The playground, with `count` crates in walls in front of the camera."""
    crates = [crate for row in range(count // 80 + 1) for crate in playground.crate_wall(0.0, -80.0 + 3.0 * row, 16, 5)]
    return autopilot_race(Arena(Source(f"{count} crates", ""), "", 150.0, playground.structures(), crates[:count]), 1)


def measure(app: Game, config: RaceConfig, way: str, seconds: float = SECONDS) -> Report:
    app.flow.pacer = _pacer(*WAYS[way], awake=True)
    physics = begin(app, SessionConfig(replace(config, countdown=0))).session.physics
    run_frames(app, WARM_UP)
    since = perf_counter()
    frames = run_frames(app, seconds)
    report = {"fps": frames.rate, "frame_p99_ms": milliseconds(frames.times, 99)}
    if ticks := [tick for tick in physics.timings.copy() if tick.started > since]:
        due = [tick.started - tick.lateness for tick in ticks]
        report["tick_hz"] = (len(ticks) - 1) / (
            ticks[-1].started - ticks[0].started if way != "inline" else due[-1] - due[0]
        )
        report["physics_share"] = sum(tick.cost for tick in ticks) / frames.times.sum()
        report["lateness_p99_ms"] = milliseconds([tick.lateness for tick in ticks], 99)
        if delays := [tick.input_delay for tick in ticks if tick.input_delay is not None]:
            report["input_delay_p99_ms"] = milliseconds(delays, 99)
            # Late means that an earlier tick began after the controls were published, yet missed them.
            late = [
                tick.started - tick.input_delay < before.started - 1e-4
                for before, tick in pairwise(ticks)
                if tick.input_delay is not None
            ]
            report["inputs_by_next_tick"] = 1.0 - float(np.mean(late))
    return report


def compare(app: Game, config: RaceConfig) -> Report:
    """The ways take turns, and each figure is the median of its rounds."""
    rounds = [{way: measure(app, config, way) for way in WAYS} for _ in range(ROUNDS)]
    report: Report = {
        way: {key: round(median(each[way][key] for each in rounds), 3) for key in rounds[0][way]} for way in WAYS
    }
    ratios = {f"vs_{way}": round(report["shipped"]["fps"] / report[way]["fps"], 3) for way in WAYS if way != "shipped"}
    return {"bodies": len(config.scene.props) + len(config.entrants), **ratios, **report}


def heavy_count(app: Game) -> int:
    count = 200
    for _ in range(8):
        share = measure(app, crate_yard(count), "inline")["physics_share"]
        if abs(share - HEAVY_SHARE) < 0.012:
            break
        count = round(count * (HEAVY_SHARE / share) ** 0.9)
    return count


def measure_all() -> Report:
    with closing(Game(WINDOW)) as app:
        heavy, coast = heavy_count(app), load_track("coast")
        events = {
            "light": autopilot_race(coast, 1),
            "medium": crate_yard(heavy // 2),
            "heavy": crate_yard(heavy),
            "race_8": autopilot_race(coast, 8),
            "race_40": autopilot_race(coast, 40),
        }
        scenes = {name: compare(app, config) for name, config in events.items()}
    return {
        "vs_inline": scenes["heavy"]["vs_inline"],
        "vs_no_physics": scenes["heavy"]["vs_no_physics"],
        "tick_hz": scenes["heavy"]["shipped"]["tick_hz"],
        "light_lateness_p99_ms": scenes["light"]["shipped"]["lateness_p99_ms"],
        "light_inputs_by_next_tick": scenes["light"]["shipped"]["inputs_by_next_tick"],
        "step_releases_gil": RELEASES_GIL,
        "scenes": scenes,
    }


def run() -> Report:
    # With no rasteriser threads, software rendering leaves a core free, as a graphics card would.
    return dict(in_fresh_process(__name__, LP_NUM_THREADS="0"))


if __name__ == "__main__":
    print(json.dumps(measure_all()))
