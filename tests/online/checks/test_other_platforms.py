"""Evidence from other platforms' builds holds here.

A sample is of use only with the physics and the evidence that it was made with. After a change to either, make each
again on its own platform with `python -m tests.online.checks.test_other_platforms NAME`.
"""

import sys
from pathlib import Path

import msgspec
import pytest

from benchmarks.online.lap_checks import honest_drive
from benchmarks.online.witnessed import Sent, check
from game.replay.contents import PHYSICS_VERSION
from tests.helpers import track

SAMPLES = Path(__file__).parent / "evidence"


def lap(seconds):
    return honest_drive(track("tiny"), "novice", "muscle", 1, seconds)


@pytest.mark.parametrize("platform", ["linux-x86", "windows-x86"])
def test_a_lap_from_another_platform_holds(platform):
    physics, sent = msgspec.msgpack.decode((SAMPLES / f"{platform}.msgpack").read_bytes(), type=tuple[int, list[Sent]])
    assert physics == PHYSICS_VERSION, "the samples must be made again: see the top of this file"
    checker = check(lap(0.0)._replace(sent=sent))
    assert (checker.fault, checker.laps_confirmed) == ("", 1)


if __name__ == "__main__":
    SAMPLES.mkdir(exist_ok=True)
    (SAMPLES / f"{sys.argv[1]}.msgpack").write_bytes(msgspec.msgpack.encode((PHYSICS_VERSION, lap(90.0).sent)))
