"""Makes a replay of a recording."""

import itertools
from collections.abc import Callable, Sequence

import numpy as np

from game.drivers.version import DRIVERS_VERSION
from game.race.config import MAX_CARS
from game.race.entrant import Entrant
from game.race.field import SlotChange
from game.race.laps import SECTORS
from game.race.modes import ROLLING_START, EliminationMode
from models.formats.files import (
    Source,
)
from models.geometry.mesh import Array
from physics.settings import TICK_RATE

from .contents import (
    MAX_SLOT_CHANGES,
    MAX_TIMES,
    PHYSICS_VERSION,
    SMOOTH,
    EmbeddedFile,
    Replay,
    ReplayEntrant,
    ReplaySlotChange,
)
from .fingerprint import this_platform
from .packing import pack
from .props import pack_props
from .recording import CHANNELS, CONTROL_COLUMNS, POSE_EVERY, Recording

Rest = Callable[[], object]
"""Called between short stretches of work, so that a caller beside the game can spread it over several frames."""


def never_rest() -> None:
    pass


def make_replay(recording: Recording, lap: int | None = None, rest: Rest = never_rest) -> Replay:
    """A replay of all that is recorded so far or, given a `lap` (from 0), with poses for only that lap."""
    config = recording.config
    first, last = 0, recording.ticks
    if lap is not None:
        start, end = [0, *recording.splits[recording.featured][SECTORS - 1 :: SECTORS]][lap : lap + 2]
        first, last = (config.countdown + milliseconds * TICK_RATE // 1000 for milliseconds in (start, end))
        first = max(0, first - ROLLING_START)  # so that its ghost can come up to the line too
        first, last = first - first % POSE_EVERY, min(recording.ticks, last - last % POSE_EVERY + 2 * POSE_EVERY)
    # A sector is noticed a few ticks after it ends, so one that ends in the last moment is left out.
    latest = (last - config.countdown - POSE_EVERY // 2) * 1000 / TICK_RATE
    slot_changes = [change for change in recording.slot_changes if change.tick < last]
    entrants = dict(enumerate([*config.entrants, *(change.entrant for change in slot_changes if change.entrant)]))
    if recording.online:
        entrants, slot_changes = _those_that_fit(config.entrants, slot_changes)
    sources = list(dict.fromkeys(entrant.car.source for entrant in entrants.values()))
    drivers = []
    for index, entrant in entrants.items():
        recorded = recording.changes[index][:] if index in recording.changes else []
        changes = np.array(recorded, np.int32).reshape(-1, CONTROL_COLUMNS)
        drivers.append(
            ReplayEntrant(
                name=entrant.name,
                car=sources.index(entrant.car.source),
                paint=entrant.paint,
                slot=entrant.grid_slot,
                skill=entrant.skill,
                # A remote car's are whatever the server said.
                splits=sorted({split for split in recording.splits[index][:MAX_TIMES] if split <= latest}),
                offences=tuple(offence for offence in recording.offences[index][:MAX_TIMES] if offence.time <= latest),
                controls=pack(changes[changes[:, 0] < last]),
                assists_off=entrant.assists_off,
                setup=entrant.setup,
                livery=entrant.car.livery,
                remote=entrant.remote,
                traffic=entrant.traffic,
            )
        )
    latecomers = iter(drivers[len(config.entrants) :])
    damage = recording.damage.until(last)
    windows, window_changes = recording.evidence.packed(first, last)
    return Replay(
        physics=PHYSICS_VERSION,
        drivers_version=DRIVERS_VERSION,
        platform=this_platform(),
        track=_embed(config.track.source),
        cars=[_embed(source) for source in sources],
        mode=config.mode.name,
        laps=config.laps,
        online=recording.online,
        countdown=config.countdown,
        cameras=tuple(recording.cameras),
        drivers=drivers[: len(config.entrants)],
        spare_slots=config.spare_slots,
        slot_changes=tuple(
            ReplaySlotChange(change.tick, change.slot, next(latecomers) if change.entrant else None)
            for change in slot_changes
        ),
        first_tick=first,
        last_tick=last,
        poses=pack_poses(recording, first, last, rest),
        props=pack_props(recording.props[:], last // POSE_EVERY),
        rewinds=tuple(tick for tick in recording.rewinds if tick < last),
        eliminate_every=config.mode.interval if isinstance(config.mode, EliminationMode) else 0,
        damage=config.damage,
        damage_changes=tuple(damage.changes),
        debris=damage.packed_frames(first),
        windows=windows,
        window_changes=window_changes,
    )


def _those_that_fit(
    starters: Sequence[Entrant], changes: Sequence[SlotChange]
) -> tuple[dict[int, Entrant], list[SlotChange]]:
    """The entrants by number, and their changes. One who joins past the format's limits is left out."""
    entrants = dict(enumerate(starters))
    cars = {entrant.car.source for entrant in starters}
    occupied = set(entrants)
    numbers = itertools.count(len(starters))
    kept = []
    for change in changes:
        if change.entrant:
            number, car = next(numbers), change.entrant.car.source
            # Each entrant takes two changes: one to join, and one to leave.
            if 2 * (len(entrants) + 1) > MAX_SLOT_CHANGES or len(cars | {car}) > MAX_CARS:
                continue
            entrants[number] = change.entrant
            cars.add(car)
        elif change.slot not in occupied:
            continue
        occupied ^= {change.slot}
        kept.append(change)
    return entrants, kept


def pack_poses(recording: Recording, first_tick: int, last_tick: int, rest: Rest = never_rest) -> bytes:
    cars = recording.config.slots
    width = cars * len(CHANNELS)
    kept = recording.poses[first_tick // POSE_EVERY * width : (last_tick // POSE_EVERY + 1) * width]
    return pack_pose_array(np.frombuffer(kept, np.float32).reshape(-1, cars, len(CHANNELS)), rest)


def pack_pose_array(poses: Array, rest: Rest = never_rest) -> bytes:
    """`Replay.poses` for (samples, slots, CHANNELS). It is the reverse of `Replay.pose_array`."""
    cars = poses.shape[1]
    planes = np.empty((4, cars, len(CHANNELS) * len(poses)), np.uint8)
    for car in range(cars):
        rest()
        steps = np.round(poses[:, car] / np.array(list(CHANNELS.values()))).astype(np.int32)
        # q and -q are one rotation; keeping to one of them lets neighbours be blended.
        turns = steps[:, 3:7]
        turns[1:] *= np.where((turns[1:] * turns[:-1]).sum(axis=1) < 0, -1, 1).cumprod()[:, None].astype(np.int32)
        steps[:, SMOOTH] = np.diff(steps[:, SMOOTH], axis=0, prepend=0)
        planes[:, car] = np.frombuffer(pack(steps), np.uint8).reshape(4, -1)
    return planes.tobytes()


def _embed(source: Source) -> EmbeddedFile:
    """As it is, since reading a long track again would hold up a frame. `encode` leaves out what is private."""
    return EmbeddedFile(name=source.name, text=source.text)
