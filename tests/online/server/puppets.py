"""Scripted players on raw links. They run no physics, and send whatever a test tells them to."""

from panda3d.core import Point3, Quat, Vec3

from benchmarks.online.game import HOST_SECRET, SECRET, SimulatedGame, token_of
from benchmarks.online.network import PERFECT
from game.online.client.view import GameView
from game.online.network.link import Closed, Received
from game.online.protocol import messages as m
from game.online.protocol.datagrams import CarReport, Downlink, Uplink, round_tag, stamp
from game.online.protocol.greeting import OWN_GREETING
from input.controls import NEUTRAL
from models.formats.files import Source
from physics.motion import Motion
from physics.settings import TICK_RATE
from tests.helpers import TINY

TINY_TRACK = Source("Tiny.toml", TINY)
STEP = 0.1  # s
STOCK_CAR = m.CarChoice()


def state_at(tick, x=0.0, round_the_road=0.0, controls=NEUTRAL):
    motion = Motion(Point3(x, 0.0, 0.5), Quat(), Vec3(), Vec3())
    return CarReport(tick, motion, controls, 0.0, 1, 0, round_the_road).pack()


class Puppet:
    """Its view is the real client's, so it raises at any message that a real game would refuse."""

    def __init__(self, game, conditions=PERFECT, address=""):
        self.game = game
        self.endpoint = game.network.connect(conditions, address)
        self.link = self.endpoint.links[0]
        self.greeting = None
        self.inbox = []
        self.downlinks = []
        self.view = None
        self.goodbye = None
        self.closed = False
        self.start = 0  # the tick of its run's green light
        self.creeping = False  # It gets further round the road, at 1 m/s.

    @property
    def id(self):
        return self.view.me

    @property
    def number(self):
        return self.view.round.number

    @property
    def kind(self):
        return self.view.round.kind

    def status_of(self, other):
        return next((status for status in self.view.room.statuses if status.member == other.id), None)

    def got(self, kind):
        return [message for message in self.inbox if isinstance(message, kind)]

    def notices(self, kind):
        return [notice.name for notice in self.got(m.Notice) if notice.kind == kind]

    def states_of(self, member):
        return [state for downlink in self.downlinks for sender, state in downlink.states if sender == member]

    def send(self, *messages):
        for message in messages:
            self.link.send(message if isinstance(message, bytes) else m.encode(message))

    def send_state(self, state, number=None):
        tag = round_tag(self.number if number is None else number)
        self.link.send_datagram(Uplink(tag, stamp(self.game.now), state).pack())

    def begin_run(self):
        self.start = self.game.tick
        self.send(m.BeginRun(self.number, self.start, self.view.members[self.id].car))

    def report(self, *splits, offences=()):
        self.send(m.Times(self.number, self.id, splits, offences))

    def report_lap(self, end, begin=0):
        """In ms."""
        self.report(*(begin + (end - begin) * sector // 3 for sector in (1, 2, 3)))

    def update(self):
        for event in self.endpoint.poll():
            if isinstance(event, Closed):
                self.closed = True
            elif isinstance(event, Received):
                self._take(event)
        if self.view and self.view.round:
            driven = max(0, self.game.tick - (self.view.start or self.start)) / TICK_RATE
            self.send_state(state_at(self.game.tick, round_the_road=driven / 390 % 1.0) if self.creeping else b"")

    def _take(self, event):
        if event.is_datagram:
            self.downlinks.append(Downlink.unpack(event.data))
        elif not self.greeting:
            self.greeting = event.data
        else:
            self.inbox.append(message := m.decode_from_server(event.data))
            if isinstance(message, m.Welcome):
                self.view = GameView(message.member, message.game)
            elif isinstance(message, m.Goodbye):
                self.goodbye = message.reason
            else:
                self.view = self.view.after(message)


class PuppetGame(SimulatedGame):
    def __init__(self, tracks=(TINY_TRACK,), step=STEP, options=None, **rules):
        """Puppets have no evidence, so their laps are not checked unless `options` say so."""
        super().__init__(m.Rules(**rules), tracks, step=step, **{"check_laps": False, **(options or {})})
        self.puppets = []

    @property
    def tick(self):
        return int(self.now * TICK_RATE)

    def step(self):
        super().step()
        for puppet in self.puppets:
            puppet.update()
        self.puppets = [puppet for puppet in self.puppets if not puppet.closed]

    def connect(self, conditions=PERFECT, address=""):
        self.puppets.append(Puppet(self, conditions, address))
        return self.puppets[-1]

    def knock(self, name, secret=SECRET, computer="", car=STOCK_CAR, **link):
        puppet = self.connect(**link)
        puppet.send(OWN_GREETING.pack(), m.Join(name, secret, token_of(computer or name), car))
        return puppet

    def join(self, name, **how):
        """It returns once they are in, or have been turned away."""
        puppet = self.knock(name, **how)
        self.wait(lambda: puppet.closed or (puppet.view and puppet.view.round))
        return puppet

    def join_as_host(self, **how):
        return self.join("Host", secret=HOST_SECRET, **how)

    def crowd(self, count):
        puppets = [self.knock(f"Player {number}") for number in range(count)]
        self.run(0.5)
        return puppets

    def wait(self, condition, seconds=20.0):
        assert self.run(seconds, condition)

    def leave(self, puppet, killed=False):
        if killed:
            puppet.link.cut()
        puppet.link.close()
        self.puppets.remove(puppet)

    def begin_round(self, *puppets):
        """It returns once they have all been told of it."""
        self.wait(lambda: all(puppet.kind == "lobby" for puppet in puppets))
        for puppet in puppets:
            puppet.send(m.SetReady(True))
        self.wait(lambda: all(puppet.kind != "lobby" for puppet in puppets), 70.0)

    def begin_race(self, *puppets):
        """It returns at the green light."""
        self.begin_round(*puppets)
        for puppet in puppets:
            puppet.begin_run()
        self.wait(lambda: puppets[0].view.start and self.tick >= puppets[0].view.start)

    def race(self, *puppets):
        """One lap, which they finish in that order. Returns the results."""
        self.begin_race(*puppets)
        self.run(2.0)
        for place, puppet in enumerate(puppets):
            puppet.report_lap(1800 + place)
        return self.results_seen_by(puppets[0])

    def results_seen_by(self, puppet, seconds=20.0):
        self.wait(lambda: puppet.view.round_is_over, seconds)
        assert puppet.view.results == self.results[-1]
        return puppet.view.results.results
