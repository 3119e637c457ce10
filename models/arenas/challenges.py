"""The fairground, laid out for each of its timed challenges."""

from collections.abc import Callable, Sequence
from math import cos, pi, sin
from typing import NamedTuple

import numpy as np

from models.geometry.mesh import EMPTY, Array, Mesh, Point, box, lathe, merge, rgb, sheet
from models.tracks.challenge import KEEP_OUT_RADIUS, Challenge
from physics.settings import Place, Prop

from .playground import CORAL, TEAL, YELLOW, crate_wall, kicker, ramp

CHALK = rgb("#f6f1e7")
RED = rgb("#e8452c")
WOOD = rgb("#f3d9a0")
# The (x, y) of each stack of crates in the demolition challenge, in metres.
CRATE_STACKS = (
    (-22, -70), (-52, -58), (-78, -30), (-84, 8), (-66, 44), (-34, 66), (14, 76), (52, 62), (78, 30), (82, -10),
    (60, -46), (26, -38), (-20, -18), (-30, 22), (22, 30), (40, -4),
)  # fmt: skip
LANE_ANGLES = np.radians([45, 135, 180, 225, 315, 0])  # rad from +X to each bowling lane
BALL_DISTANCE = 48.0  # m from the arena's centre
PINS_DISTANCE = 72.0  # m from the arena's centre
# A reset stops the car dead and puts it where the lanes meet, so it must cost more than braking and driving back.
BOWLING_RESET_SECONDS = 10.0
RAMP_LIP_Y = -8.0  # m, the Y at which the long jump's ramp ends
# The (x, y, height) of each gate in the obstacle run, in metres. A gate above the ground stands on a block.
OBSTACLE_GATES: tuple[Point, ...] = (
    (0, -45, 1), (0, -36, 2), (6, -29, 3), (6, -4, 3), (6, 16, 0), (13, 24, 1), (22, 27, 1), (31, 26, 1), (39, 21, 1),
    (44, 13, 1), (44, 4, 2), (40, -4, 3), (44, -12, 4),
)  # fmt: skip


class ChallengeLayout(NamedTuple):
    description: str
    challenge: Challenge
    start: Place
    props: Sequence[Prop]
    structures: Mesh = EMPTY
    paint: Sequence[Mesh] = ()


def _ring(centre: Point, radius: float, colour: Array, width: float = 0.7) -> Mesh:
    return lathe([(radius, 0.0), (radius - width, 0.0)], 32, colour).moved(*centre)


def _patch(left: float, right: float, near: float, far: float, colour: Array) -> Mesh:
    return sheet([[(left, y, 0.0), (right, y, 0.0)] for y in np.linspace(near, far, 2 + int((far - near) / 5))], colour)


def _cone(x: float, y: float, size: float = 0.8, mass: float = 2.5) -> Prop:
    return Prop("cone", size, mass, (x, y, 0.5 * size))


def demolition() -> ChallengeLayout:
    return ChallengeLayout(
        "Knock down as many crates as you can in 40 seconds. Plan a way round that never needs the brake.",
        Challenge("demolition", 40.0),
        Place((0.0, -105.0, 0.0)),
        [crate for x, y in CRATE_STACKS for crate in crate_wall(x, y, 4, 4)],
    )


def bowling() -> ChallengeLayout:
    props = []
    paint = []
    circles = []
    for angle in LANE_ANGLES.tolist():
        out_x, out_y = cos(angle), sin(angle)
        props.append(Prop("ball", 1.5, 160.0, (BALL_DISTANCE * out_x, BALL_DISTANCE * out_y, 0.75)))
        for row in range(4):
            for column in range(row + 1):
                along = PINS_DISTANCE - 2.0 + 1.35 * row
                across = 1.55 * (column - 0.5 * row)
                props.append(_cone(along * out_x - across * out_y, along * out_y + across * out_x, 2.0, 6.0))
        circles.append((PINS_DISTANCE * out_x, PINS_DISTANCE * out_y, 0.0))
        lane = merge(
            [
                _patch(0.15, 2.6, 20.0, PINS_DISTANCE - KEEP_OUT_RADIUS, WOOD),
                _patch(0.0, 0.15, 20.0, BALL_DISTANCE, RED),
            ]
        )
        paint += [lane.mirrored().turned(angle - 0.5 * pi), _ring(circles[-1], KEEP_OUT_RADIUS, RED, 1.0)]
    return ChallengeLayout(
        "Drive each ball down its lane and into the pins. Enter a red circle, and its pins count for nothing. "
        f"A reset costs {BOWLING_RESET_SECONDS:g} s.",
        Challenge("bowling", 60.0, keep_out=tuple(circles), reset_seconds=BOWLING_RESET_SECONDS),
        Place(),
        props,
        paint=paint,
    )


def long_jump() -> ChallengeLayout:
    marks = range(20, 141, 20)
    return ChallengeLayout(
        "Find the longest run-up that you can, fly off the ramp and land on your wheels. Your best jump counts, "
        "but not one with the jump button.",
        Challenge("long-jump", 40.0),
        Place((24.0, -10.0, 0.0), pi),
        [_cone(x, RAMP_LIP_Y + metres, 1.4) for metres in marks for x in (-13.0, 13.0)],
        ramp(kicker(24.0, 4.0), 12.0, CORAL).moved(y=RAMP_LIP_Y - 24.0),
        [
            *(_patch(-12.0, 12.0, RAMP_LIP_Y + metres - 0.5, RAMP_LIP_Y + metres + 0.5, CHALK) for metres in marks),
            _patch(5.6, 6.0, -140.0, RAMP_LIP_Y - 24.0, CHALK).mirrored(),
        ],
    )


def drift_course() -> ChallengeLayout:
    half = ((0.0, 0.0), (-30.0, 30.0), (-60.0, 0.0), (-30.0, -30.0))
    gates = tuple((side * x, y, 0.0) for side in (1.0, -1.0) for x, y in half)
    return ChallengeLayout(
        "Drift round the figure of eight. What you have drifted is banked at each ring, so keep going round.",
        Challenge("drift-course", 50.0, gates, 10.0),
        Place((0.0, -60.0, 0.0)),
        [_cone(x + 14.0 * cos(turn * pi / 6), 14.0 * sin(turn * pi / 6)) for x in (-30.0, 30.0) for turn in range(12)],
        paint=[_ring(gate, 10.0, CHALK) for gate in dict.fromkeys(gates)],
    )


def obstacle_run() -> ChallengeLayout:
    blocks = [
        box((5.0, 5.0, z), (x, y, 0.0), (TEAL, YELLOW, CORAL)[index % 3])
        for index, (x, y, z) in enumerate(OBSTACLE_GATES)
        if z
    ]
    return ChallengeLayout(
        "On foot. Hop from block to block, along the beam and through the crates, as quickly as you can.",
        Challenge("obstacle-run", 60.0, OBSTACLE_GATES, 2.6, on_foot=True),
        Place((1.6, -62.0, 0.0)),
        crate_wall(6.0, 11.0, 9, 3),
        merge([*blocks, box((1.3, 20.0, 0.4), (6.0, -16.5, 2.6), CHALK)]),
        [_ring(stone, 2.2, CHALK, 0.3) for stone in OBSTACLE_GATES],
    )


LAYOUTS: dict[str, Callable[[], ChallengeLayout]] = {
    "demolition": demolition, "bowling": bowling, "long-jump": long_jump, "drift-course": drift_course,
    "obstacle-run": obstacle_run,
}  # fmt: skip
