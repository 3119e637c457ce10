"""A scripted server says whatever it likes. The most that it can do is to end the game."""

import zlib
from contextlib import closing
from math import isfinite

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.online.game import token_of
from benchmarks.online.network import SimulatedNetwork
from game.online.client import endings
from game.online.client.client import MAX_MESSAGES_A_SECOND, WELCOME_SECONDS, Client
from game.online.client.run import Run
from game.online.client.view import KEPT_LINES
from game.online.network.link import Received
from game.online.protocol import messages as m
from game.online.protocol.content import pack_track, track_digest
from game.online.protocol.datagrams import STATE_BYTES, Downlink, round_tag, stamp
from game.online.protocol.greeting import OWN_GREETING
from game.race.penalties import Offence
from game.race.racer import standings
from models.catalogue import find_track
from models.formats.files import Source
from physics.settings import DT, TICK_RATE
from tests.helpers import TINY, track

SOURCE = Source("tiny.toml", TINY)
OFFER = m.TrackOffer("Tiny", track_digest(SOURCE))
MEMBERS = [m.Member(number, f"Player {number}", m.CarChoice()) for number in range(3)]
GRID = tuple(m.Starter(member.id, member.car) for member in MEMBERS)


class ScriptedServer:
    def __init__(self, greeting=OWN_GREETING):
        self.network = network = SimulatedNetwork()
        self.client = Client(network.connect(), network.clock, m.Join("Me", b"secret", token_of("me"), m.CarChoice()))
        (self.link,) = network.server.links
        self.run = self.race = None
        self.link.send(greeting.pack())
        self.wait(0.05)

    def say(self, *messages):
        for message in messages:
            self.link.send(message if isinstance(message, bytes) else m.encode(message))
        self.wait(0.02)

    def wait(self, seconds):
        for _ in range(round(seconds * 60)):
            self.network.advance(1 / 60)
            self.client.update()
            while self.race and self.run.next_tick_due() <= self.network.now and not self.client.parting:
                self.race.tick()

    def relay(self, states=()):
        self.link.send_datagram(Downlink(round_tag(1), stamp(self.network.now), 0, list(states)).pack())
        self.wait(1 / 60)

    def begin(self, kind="race"):
        """As far as the player's own car driving."""
        statuses = tuple(m.Status(member.id) for member in MEMBERS)
        round_ = m.Round(1, kind, OFFER, 2, True, GRID if kind == "race" else ())
        self.say(m.Welcome(0, "Game", 0), *MEMBERS, m.Room(statuses), round_, m.TrackContent(pack_track(SOURCE)))
        for _ in range(12):
            self.relay()
        self.run = Run(self.client, self.client.view, track("tiny"))
        self.race = self.run.build()
        self.say(m.Start(1, self.tick + 3 * TICK_RATE - 100))
        return self

    @property
    def tick(self):
        return round(self.network.now / DT)

    def heard(self):
        return [event.data for event in self.network.server.poll() if isinstance(event, Received)]

    def close(self):
        if self.race:
            self.race.close()


@pytest.mark.parametrize(("protocol", "words"), [(0, "host must update"), (999, "Update your game")])
def test_another_version_is_told_which_to_update_and_is_sent_no_secret(protocol, words):
    server = ScriptedServer(OWN_GREETING._replace(protocol=protocol))
    assert words in server.client.parting.text
    assert server.heard() == [OWN_GREETING.pack()]


def test_a_server_that_never_lets_the_player_in_is_given_up_on():
    server = ScriptedServer()
    server.wait(WELCOME_SECONDS + 0.1)
    assert server.client.parting is endings.NOT_WELCOMED


@pytest.mark.parametrize(
    "messages",
    [
        [m.Welcome(1, "Again", 0)],
        [m.Chat(77, "from nobody")],
        [m.Room((m.Status(1), m.Status(1)))],
        [m.Round(0, "lobby", OFFER)],
        [m.Member(1, "Odd", m.CarChoice("", file="format = 1"))],
        [m.TrackContent(m.PackedTrack("toml", zlib.compress(bytes(20_000_000))))],
        [m.Times(1, 1, (5000, 4000), ())],
        [m.Times(1, 1, (5000,) * 200, ())] * 2,
        [m.Chat(1, "flood")] * 2 * MAX_MESSAGES_A_SECOND,
        [b"\x91" * 5000],
    ],
    ids=lambda messages: type(messages[0]).__name__,
)
def test_nonsense_ends_the_game(messages):
    with closing(ScriptedServer().begin()) as server:
        server.say(*messages)
        assert server.client.parting is endings.NONSENSE


def test_chat_is_bounded_and_someone_muted_is_not_heard():
    with closing(ScriptedServer().begin()) as server:
        server.say(*[m.Chat(1 + line % 2, f"line {line}") for line in range(3 * KEPT_LINES)])
        assert len(server.client.view.lines) == KEPT_LINES
        server.client.mute(1, True)
        server.say(m.Chat(1, "rude"), m.Chat(2, "kind"))
        assert {line.name for line in server.client.view.lines} == {"Player 2"}
        assert server.client.view.lines[-1].text == "kind"


def test_a_track_is_fetched_only_by_someone_who_lacks_it_and_must_be_the_one_offered():
    with closing(ScriptedServer().begin()) as server:
        assert m.encode(m.FetchTrack(OFFER.digest)) in server.heard()
        coast = m.TrackOffer("Coast", track_digest(find_track("coast")))
        server.say(m.Round(2, "time-attack", coast))
        assert server.client.view.track == find_track("coast")
        assert m.encode(m.FetchTrack(coast.digest)) not in server.heard()
        server.say(m.Round(3, "time-attack", m.TrackOffer("Other", bytes(32))), m.TrackContent(pack_track(SOURCE)))
        assert server.client.view.track is None


def test_a_clock_that_leaps_ahead_ends_the_game_rather_than_running_the_race_for_days():
    with closing(ScriptedServer().begin()) as server:
        for _ in range(15):
            leap = 100_000.0
            server.link.send_datagram(Downlink(1, stamp(server.network.now + leap), stamp(leap), []).pack())
            server.wait(1 / 60)
        assert server.client.parting is endings.TOO_SLOW


members = st.integers(0, 4)
ticks = st.sampled_from([0, 500, 2**40])
offences = st.builds(Offence, st.integers(1, 2), *[st.sampled_from([0, 7, 10**4])] * 4)
cars = st.builds(m.CarChoice, st.sampled_from(["kart", "pickup"]))
sayings = st.one_of(
    st.builds(m.Member, members, st.just("Name"), cars, st.booleans()),
    st.builds(m.Room, st.lists(st.builds(m.Status, members), max_size=3).map(tuple)),
    st.builds(m.Start, st.just(1), ticks),
    st.builds(m.Withdrawn, st.just(1), members),
    st.builds(
        m.Times, st.just(1), members, st.lists(st.integers(0, 10**8), max_size=8).map(sorted).map(tuple),
        st.lists(offences, max_size=2).map(tuple),
    ),
)  # fmt: skip
# The tick's bits are filled in later, since a state from another time would be ignored.
states = st.lists(st.tuples(members, st.binary(min_size=STATE_BYTES - 2, max_size=STATE_BYTES - 2)), max_size=4)


def mutated(saying, place, byte):
    data = bytearray(m.encode(saying))
    data[place % len(data)] = byte
    return bytes(data)


def fuzz(kind, steps):
    with closing(ScriptedServer().begin(kind)) as server:
        for step in steps:
            if isinstance(step, list):
                tick = (server.tick % 2**16).to_bytes(2, "little")
                server.relay([(member, tick + bits) for member, bits in step])
                server.wait(0.05)
            else:
                server.say(step)
        race = server.race
        assert all(map(isfinite, (value for state in race.simulation.car_states() for value in state)))
        assert len(standings([racer.state() for racer in race.racers.values()])) == len(race.racers)
        # The player's own car is still theirs, and still on the grid.
        assert abs(race.racers[0].distance) < 60.0 and not race.racers[0].splits


kinds = st.sampled_from(["race", "time-attack"])
steps = st.lists(states | states | sayings | st.builds(mutated, sayings, st.integers(0, 99), st.integers(0, 255)))


@settings(max_examples=25)
@given(kinds, steps)
def test_no_messages_or_states_break_the_players_race(kind, steps):
    fuzz(kind, steps)


@pytest.mark.soak
def test_no_messages_or_states_break_the_players_race_at_length(pytestconfig):
    settings(max_examples=100 if pytestconfig.getoption("sample") else 4000)(given(kinds, steps)(fuzz))()
