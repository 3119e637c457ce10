"""A replay of an online drive keeps what its player saw, and claims no more."""

from contextlib import closing
from dataclasses import replace

import pytest
from msgspec import structs

from game.drivers.skill import FLAT_OUT
from game.online.driving.round_config import round_config
from game.online.driving.shared_race import SharedRace
from game.online.protocol.content import entrant_of
from game.online.protocol.datagrams import STATE_TICKS
from game.online.protocol.messages import CarChoice, Round, Starter, TrackOffer
from game.race.headless import run
from game.race.modes import TIME_ATTACK
from game.race.penalties import SHORT_CUT, Offence
from game.race.race import Race
from game.replay import making
from game.replay.contents import Replay
from game.replay.file import encode
from game.replay.making import make_replay
from game.replay.playback import open_replay
from game.replay.recording import RecordedRace, Recording
from game.replay.verify import verify
from models.catalogue import build_track, find_track
from physics.settings import TICK_RATE

OFFER = TrackOffer("Coast", bytes(32))
RACE = Round(1, "race", OFFER, 1, grid=(Starter(0, CarChoice()),))
ATTACK = Round(1, "time-attack", OFFER)


@pytest.fixture(scope="module")
def track():
    return build_track(find_track("coast"))


def remote(name):
    return replace(entrant_of(name, CarChoice()), remote=True)


def reopened(recording, tmp_path):
    (path := tmp_path / "online.tandem").write_bytes(encode(make_replay(recording)))
    return open_replay(path)


def test_a_late_watcher_saves_the_race_as_they_saw_it(track, tmp_path):
    late = 2 * TICK_RATE
    driven = round_config(RACE, track, [replace(entrant_of("Ada", CarChoice()), skill=FLAT_OUT)], 0)
    recording = Recording(round_config(RACE, track, [remote("Ada")], -late), [0], online=True)
    cut = Offence(SHORT_CUT, 900, 0, 2, 50)
    with closing(Race(driven)) as theirs, closing(RecordedRace(recording)) as watched:
        run(theirs, 2.0)
        owner, watcher = SharedRace(theirs, [0], 0, True, 0), SharedRace(watched, [0], late, True, None)
        watcher.add_times(0, [1500, 1000, 1000], [cut])  # No honest server sends them out of order.
        for tick in range(2 * TICK_RATE):
            if tick % STATE_TICKS == 0:
                watcher.receive(0, owner.state_of(0))
            theirs.tick()
            watched.tick()
            watcher.after_tick()
        place = theirs.simulation.motion(0).position
    playback = reopened(recording, tmp_path)
    assert (playback.start, playback.end) == pytest.approx((2.0, 4.0))
    (car,), distances = playback.at(4.0)
    assert (car.x, car.y) == pytest.approx((place.x, place.y), abs=0.2)
    (racer,) = playback.racers(4.0, distances)
    assert (playback.entrants(4.0)[0].name, racer.split, racer.penalty) == ("Ada", 1.5, 2)

    verdict = verify(playback.replay, playback.config)
    assert not verdict.holds
    assert "online" in verdict.reason
    assert "edited" not in verdict.reason
    with pytest.raises(ValueError, match="do not match"):
        Replay(**structs.asdict(playback.replay) | {"online": False})


def test_those_who_come_past_the_limit_are_left_out_of_a_time_attack(track, tmp_path, monkeypatch):
    monkeypatch.setattr(making, "MAX_SLOT_CHANGES", 6)
    recording = Recording(round_config(ATTACK, track, [entrant_of("Me", CarChoice())]), [0], online=True)
    with closing(RecordedRace(recording)) as race:
        for name in ("Ada", "Bo", "Cy", "Di"):
            slot = race.join(remote(name))
            run(race, 0.5)
            race.leave(slot)
    playback = reopened(recording, tmp_path)
    assert playback.config.mode is TIME_ATTACK
    times = [playback.start + 0.25 + 0.5 * turn for turn in range(4)]
    seen = [[entrant.name for entrant in playback.entrants(time) if entrant] for time in times]
    assert seen == [["Me", "Ada"], ["Me", "Bo"], ["Me"], ["Me"]]
