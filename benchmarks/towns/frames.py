"""A town's frame rate beside Harbour Lights', and its worst frames as it is crossed.

`python -m benchmarks.towns.frames [TOWN ...]` measures those towns. With none, it takes the built-in one.
"""

import json
import sys
from contextlib import closing
from functools import partial
from time import perf_counter, process_time, thread_time
from typing import get_args
from unittest.mock import patch

import numpy as np
from panda3d.core import Vec3

from game.saves.choices import QualityName
from game.session.config import SessionConfig
from game.session.session import Snapshot
from game.shell.graphics import freeze_gc
from game.view.cameras.camera import UP, Shot, keep_clear
from game.view.rendering.warm_up import add_warm_up_geometry
from game.view.scene_view import SceneView
from models.catalogue import build_track, find_track
from models.geometry.mesh import Array
from models.towns.finding import TOWN
from models.towns.graph import graph_of
from models.towns.streetscape.lines import Lines
from models.towns.track import TownTrack

from ..frames import draw_calls
from ..harness import ROOT, Game, Report, autopilot_race, begin, in_fresh_process, milliseconds, run_drive, undisturbed

MODULE = "benchmarks.towns.frames"
RIVAL = "harbour"
PRESETS = ("low", "medium", "high")
# With GALLIUM_NOOP, Mesa accepts every call and draws nothing, as an infinitely fast graphics card would.
RENDERERS = {"software": {"LIBGL_ALWAYS_SOFTWARE": "1"}, "no_drawing": {"GALLIUM_NOOP": "1"}}
ROUTES = ("1", "2", "3")  # seeds; the slowest counts
RACE_SECONDS = 12.0
CROSSING_SPEED = 50.0  # m/s
CROSSING_RATE = 60  # frames to each simulated second
BOOM = (7.0, 2.4)  # m behind and above the point that the camera follows
SIZE = (1280, 720)  # pixels


def race(track: str, route: str, quality: QualityName) -> Report:
    """Eight cars from the grid, where they are closest and cost most."""
    # Where nothing is drawn, the game would find its picture black and fall back to a simpler preset.
    with patch.object(SceneView, "fault", return_value=None), closing(Game(SIZE, quality)) as app:
        started = perf_counter()
        config = autopilot_race(build_track(find_track(track, route=route or None)), 8)
        screen = begin(app, SessionConfig(config))
        loading, cpu = perf_counter() - started, process_time()
        frames, _ = run_drive(app, screen.session, RACE_SECONDS)
        return {
            "fps": round(frames.rate, 1),
            "cpu_ms": round(1000 * (process_time() - cpu) / len(frames.times), 1),
            "worst_ms": milliseconds(frames.times, 100),
            "draw_calls": draw_calls(app, screen),
            "load_s": round(loading, 2),
        }


def way_across(track: TownTrack) -> Array:
    """By the streets, from one corner of the town to the opposite one."""
    site = track.town.site
    graph = graph_of(site)
    ends = [graph.nearest(corner, corner, among=graph.part_numbers == 0) for corner in (-site.size / 2, site.size / 2)]
    assert ends[0] and ends[1]
    journey = graph.shortest_way(ends[0], ends[1], leg_cost=lambda _: 1.0)
    assert journey
    return np.concatenate([graph.points(leg) for leg in journey.legs])


def cross(town: str, quality: QualityName) -> Report:
    """A chase camera, far quicker than any car could take the corners. Every square is met for the first time."""
    with closing(Game(SIZE, quality)) as app:
        view = app.graphics.load(lambda: build_track(find_track(town))).result()
        assert isinstance(view.track, TownTrack) and view.squares
        way = Lines([way_across(view.track)])
        along = np.arange(BOOM[0], way.lengths[0], CROSSING_SPEED / CROSSING_RATE)
        targets, eyes = (way.at(np.zeros(len(along), int), along - back).tolist() for back in (0.0, BOOM[0]))
        view.add_lettering(app.graphics.sign_font)
        view.squares.build_all_round([(eyes[0][0], eyes[0][1])])
        scene = SceneView(app.ui.window.output, view, (), 1, view.quality)
        add_warm_up_geometry(scene.root, view.root, view.lettering, scene.viewports.masks[0])
        nothing = Snapshot(0.0, (), (), (), ())
        freeze_gc()  # as a drive does
        clocks = []
        for target, eye in zip(targets, eyes, strict=True):
            pivot = Vec3(*target) + UP
            position = keep_clear(view.obstacles, pivot, Vec3(*eye) + UP * BOOM[1])
            scene.draw(nothing, [Shot(position, (pivot - position).normalized(), UP)], 1 / CROSSING_RATE, 60.0)
            app.ui.window.base.taskMgr.step()
            clocks.append((perf_counter(), thread_time()))
        times, cpu = np.diff(clocks[2:], axis=0).T
        report = {"km": round(float(way.lengths[0]) / 1000, 1), "median_ms": milliseconds(times)}
        report |= {"p99_ms": milliseconds(times, 99), "worst_ms": milliseconds(times, 100)}
        return report | {"median_cpu_ms": milliseconds(cpu), "worst_cpu_ms": milliseconds(cpu, 100)}


def _measured(renderer: str, *arguments: str) -> Report:
    return undisturbed(partial(in_fresh_process, MODULE, *arguments, folder=ROOT, **RENDERERS[renderer]))


def run(towns: tuple[str, ...] = (TOWN,)) -> Report:
    report: Report = {}
    report["crossing"] = {
        f"{town}, {quality}": _measured("no_drawing", "--cross", town, quality)
        for town in towns
        for quality in ("low", "high")
    }
    for renderer in RENDERERS:
        for quality in PRESETS:
            rival = _measured(renderer, "--race", RIVAL, "", quality)
            report[f"{renderer}, {quality}"] = races = {RIVAL: rival}
            for town in towns:
                each = [_measured(renderer, "--race", town, route, quality) for route in ROUTES]
                slowest = min(each, key=lambda figures: figures["fps"])
                races[town] = slowest | {"vs_harbour": round(slowest["fps"] / rival["fps"], 2)}
    return report


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--race" | "--cross" as job, *names, preset]:
            chosen = next(name for name in get_args(QualityName) if name == preset)
            if job == "--race":
                print(json.dumps(race(names[0], names[1], chosen)))
            else:
                print(json.dumps(cross(names[0], chosen)))
        case names:
            print(json.dumps(run(tuple(names) or (TOWN,)), indent=2))
