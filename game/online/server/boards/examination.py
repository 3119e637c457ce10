"""The check of one lap, and the process in which a `ProcessExaminer` runs it."""

import faulthandler
import os
import sys
from base64 import b64decode
from contextlib import suppress

import msgspec
import numpy as np
from msgspec.structs import replace

from game.online.protocol.boards import MAX_DETAIL_LENGTH, MAX_LAP_BYTES, MAX_UNPACKED_LAP_BYTES, DeclinedError
from game.online.protocol.content import built_in_like
from game.race.modes import TIME_TRIAL
from game.replay.contents import EmbeddedFile, Replay
from game.replay.file import decode, encode
from game.replay.kept_towns import with_town_apart
from game.replay.lap_check import LapRefusedError, check_lap
from game.saves.records import record_key
from models.cars.spec import Car
from models.formats.files import FileError, one_line, within_limit

from .examiner import CHECK_SECONDS, Finding
from .store import AcceptedLap

NICENESS = 10  # so that the races come first
MAX_MEMORY_BYTES = 3_000_000_000


def examine(replay_file: bytes) -> AcceptedLap:
    """Raises DeclinedError."""
    try:
        replay = decode(replay_file, "the lap", MAX_UNPACKED_LAP_BYTES)
        config = replay.config()
        if not (car := built_in_like(config.entrants[replay.cameras[0]].car)):
            raise LapRefusedError("only the built-in cars have boards")
        lap = check_lap(replay, config.track)
        ghost = within_limit(encode(ghost_alone(replay, car)), MAX_LAP_BYTES)
    except (FileError, LapRefusedError) as error:
        raise DeclinedError("lap refused", one_line(str(error), MAX_DETAIL_LENGTH)) from error
    return AcceptedLap(record_key(config.track, car), lap.track_name, car.name, lap.milliseconds, ghost)


def ghost_alone(replay: Replay, car: Car) -> Replay:
    """The featured car alone. It has no controls, so whoever fetches it cannot send it back as their own lap."""
    featured = replay.cameras[0]
    driver = replace(replay.drivers[featured], name="Ghost", car=0, slot=0, controls=b"")
    byte_planes = np.frombuffer(replay.poses, np.uint8).reshape(4, replay.slots, -1)
    return Replay(
        physics=replay.physics,
        platform="",
        track=with_town_apart(replay)[0].track,  # Whoever can open the board has the town already.
        cars=[EmbeddedFile(name=car.source.name, text=car.source.text)],
        mode=TIME_TRIAL.name,
        laps=replay.laps,
        countdown=replay.countdown,
        drivers=[driver],
        first_tick=replay.first_tick,
        last_tick=replay.last_tick,
        poses=byte_planes[:, featured].tobytes(),
    )


def _limit_this_process() -> None:
    # The server ends a check that is slow, but it may have been killed itself.
    faulthandler.dump_traceback_later(2 * CHECK_SECONDS, exit=True)
    if sys.platform != "win32":
        import resource

        os.nice(NICENESS)
        with suppress(OSError, ValueError):  # The system may have set a lower limit, or may take none.
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))


def main() -> None:
    _limit_this_process()
    try:
        finding = Finding(examine(b64decode(sys.stdin.read())))
    except DeclinedError as error:
        finding = Finding(refusal=error.answer.detail)
    print(msgspec.json.encode(finding).decode())


if __name__ == "__main__":
    main()
