import zlib
from math import pi

import pytest
from hypothesis import given
from hypothesis import strategies as st
from panda3d.core import Point3, Quat, Vec3

from game.online.protocol import messages
from game.online.protocol.content import car_choice, entrant_of, pack_track, track_digest, unpack_track
from game.online.protocol.datagrams import STATE_BYTES, CarReport, Downlink, Uplink, tick_and_position
from game.online.protocol.greeting import OWN_GREETING, Greeting
from game.online.protocol.messages import CarChoice, PackedTrack, ProtocolError
from game.race.entrant import Entrant
from input.controls import Controls
from models.cars.spec import load_car, parse_car
from models.catalogue import build_track, find_track, load_track
from models.formats.files import MAX_BYTES, Source
from models.tracks.schema import HEIGHT_RANGE, MAX_COORDINATE
from physics.motion import Motion, turn_between


def vectors(limit):
    return st.tuples(*[st.floats(-limit, limit)] * 3)


@given(
    st.integers(0, 2**36), st.integers(-2400, 2400), vectors(MAX_COORDINATE), st.floats(*HEIGHT_RANGE), vectors(180),
    vectors(120), vectors(4 * pi),
)  # fmt: skip
def test_a_state_arrives_as_it_was_anywhere_on_any_track(tick, age, place, height, angles, velocity, spin):
    rotation = Quat()
    rotation.set_hpr(angles)
    motion = Motion(Point3(*place[:2], height), rotation, Vec3(*velocity), Vec3(*spin))
    sent = CarReport(tick, motion, Controls(1.0, 0.0, -1.0, 1.0, assists_off=63), -0.6, -1, 2, 0.5)
    got = CarReport.unpack(sent.pack(), tick + age)
    assert (got.tick, got.controls, got.gear, got.resets) == (tick, sent.controls, -1, 2)
    assert (got.motion.position - motion.position).length() < 0.003
    assert turn_between(got.motion.rotation, rotation).length() < 0.001
    assert (got.motion.velocity - motion.velocity).length() < 0.007
    assert (got.motion.spin - motion.spin).length() < 0.007
    assert tick_and_position(sent.pack(), tick + age) == (tick, pytest.approx(tuple(got.motion.position), abs=0.001))


@given(st.binary(min_size=STATE_BYTES, max_size=STATE_BYTES))
def test_any_bits_are_a_state_that_bullet_can_take(bits):
    position, rotation, velocity, spin = CarReport.unpack(bits, 0).motion
    assert rotation.length() == pytest.approx(1.0, abs=1e-5)
    assert position.length() < 30_000 and velocity.length() < 225 and spin.length() < 28


@given(st.binary(max_size=200))
def test_any_bytes_are_read_or_refused(data):
    for read in (Uplink.unpack, Downlink.unpack, Greeting.unpack):
        try:
            assert read(data).pack() == data
        except ProtocolError:
            continue


@pytest.mark.parametrize(
    "message",
    [
        ["Say", "two\nlines"],
        ["Say", "x" * 161],
        ["Say", "hello", "and more"],
        ["Welcome", 0, "a server's message"],
        ["ChooseCar", ["../cars/racer"]],
        ["ChooseCar", ["racer", "#ffffff", "factory", {"downforce": 40}]],
        ["VoteForTrack", -1],
    ],
)
def test_a_message_outside_its_limits_is_refused(message):
    with pytest.raises(ProtocolError):
        messages.decode_from_player(messages.encode(message))


def test_the_greeting_keeps_the_layout_that_every_version_reads():
    assert Greeting.unpack(b"Tandem\x01\x00\x03\x00\x00\x00\x04\x00\x01\x00") == Greeting(1, 3, (0, 4, 1))
    assert OWN_GREETING.can_play_with(OWN_GREETING._replace(release=(9, 9, 9)))
    assert not OWN_GREETING.can_play_with(OWN_GREETING._replace(physics=OWN_GREETING.physics + 1))


@pytest.mark.parametrize("name", ["random:7", "playground"])
def test_a_sent_track_is_the_same_track(name):
    source = find_track(name, weather="rain")
    received = unpack_track(pack_track(source))
    assert track_digest(received) == track_digest(source)
    assert build_track(received).digest == load_track(name, weather="rain").digest


def test_a_track_that_unpacks_past_the_limit_is_refused():
    with pytest.raises(ProtocolError, match="too long"):
        unpack_track(PackedTrack("toml", zlib.compress(bytes(3 * MAX_BYTES))))


def test_a_built_in_car_travels_by_name_and_a_custom_one_by_its_figures():
    kart = load_car("kart")
    assert car_choice(Entrant("A", kart, "#123456")) == CarChoice("kart", "#123456")
    custom = parse_car(Source("mine.toml", kart.source.text.replace("[aero]", "# private\n[aero]")))
    choice = car_choice(Entrant("A", custom, "#123456"))
    assert "private" not in choice.file
    assert entrant_of("A", choice).car.digest == kart.digest
    with pytest.raises(ProtocolError):
        entrant_of("A", CarChoice("", file="format = 1"))
