"""A player with no window, who is always ready. It has no clock of its own, so it also runs in simulated time."""

from collections.abc import Callable
from math import inf

from game.drivers.driver import MakeDriver
from game.drivers.skill import Skill
from game.online.protocol.messages import Results, SetReady
from game.race.race import Race
from models.catalogue import build_track
from models.formats.files import FileError, Source
from models.tracks.track import Track

from . import endings
from .client import Client
from .run import OWN_SLOT, Run
from .view import GameView

SIGHT = 30.0  # m
RESTART_SECONDS = 1.0  # after the end of a stage in time attack
MAX_TICKS_AT_ONCE = 240  # so that a player who is catching up still sees the round end


class HeadlessPlayer:
    """Its car has the computer's `skill`, or a driver from `make_driver`, or else stays still. Always `close` it."""

    def __init__(
        self,
        client: Client,
        on_results: Callable[[Results], None],
        skill: Skill | None = None,
        make_driver: MakeDriver | None = None,
        build: Callable[[Source], Track] = build_track,
        sees_all: bool = False,
    ) -> None:
        """Unless it `sees_all`, as a window does, it spends nothing on the cars that it could not touch."""
        self._sees_all = sees_all
        self.client = client
        self._on_results = on_results
        self._skill = skill
        self._make_driver = make_driver
        self._build = build
        self.run: Run | None = None
        self.race: Race | None = None
        self._track: Track | None = None
        self._reported: Results | None = None
        self._ready_in = -1  # the round

    def update(self) -> float:
        """Run the ticks that are due. Returns the client's `local_time` at which the next one is."""
        client, view = self.client, self.client.view
        if not (view and view.round):
            return inf
        if view.results and view.results is not self._reported:
            self._reported = view.results
            self._on_results(view.results)
        if self.run and (client.parting or view.round_is_over or not self.run.is_current or self._is_at_the_end):
            self.close()
        if view.round.kind == "lobby":
            if self._ready_in != view.round.number:
                self._ready_in = view.round.number
                client.send(SetReady(True))
        elif view.track and view.drives and not (self.run or client.parting or view.round_is_over):
            self._begin(view, view.track)
        if not (self.run and self.race):
            return inf
        for _ in range(MAX_TICKS_AT_ONCE):
            if self.run.next_tick_due() > client.local_time():
                break
            self.race.tick()
        return self.run.next_tick_due()

    @property
    def _is_at_the_end(self) -> bool:
        """Of a stage in time attack."""
        if not (self.run and self.race and self.run.round.kind == "time-attack"):
            return False
        finish = self.race.racers[OWN_SLOT].finish
        return bool(finish) and self.race.time > finish + RESTART_SECONDS

    def _begin(self, view: GameView, source: Source) -> None:
        try:
            if not self._track or self._track.source != source:
                self._track = self._build(source)
            sight = SIGHT if view.round and view.round.contact else 0.0
            self.run = Run(self.client, view, self._track, self._skill, inf if self._sees_all else sight)
        except FileError as error:
            self.client.end(endings.unusable_track(error))
            return
        self.race = self.run.build()
        if self._make_driver:
            self.race.set_driver(OWN_SLOT, self._make_driver(self.race.on_road[OWN_SLOT]))

    def close(self) -> None:
        """It ends the run that is under way, if any."""
        if self.race:
            self.race.close()
        self.run = self.race = None
