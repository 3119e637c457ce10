"""The kinds of drive. A mode says what it needs, what it does during a tick, and how its result reads."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil
from typing import Literal, Protocol

from models.formats.files import FileError
from models.geometry.mesh import Point
from models.towns.addresses import Address, address_at
from models.towns.site import Site
from models.towns.track import roamed_site
from models.tracks.challenge import Challenge
from models.tracks.track import Track
from physics.settings import DT, TICK_RATE
from physics.simulation import Simulation

from .challenges import SCORES
from .deliveries import STARTING_SECONDS, DeliveryScore
from .laps import clock_text
from .placing import Placing
from .racer import Racer, RacerState
from .score import Score, StuntScore

ModeName = Literal["time-trial", "race", "free", "deliveries"]
COUNTDOWN = 3 * TICK_RATE  # ticks
ROLLING_START = 2 * TICK_RATE  # ticks


class RaceControl(Protocol):
    """What a mode may see of a race, and do to it."""

    simulation: Simulation

    @property
    def racers(self) -> Mapping[int, Racer]: ...

    @property
    def ticks_since_start(self) -> int: ...

    def retire(self, slot: int) -> None: ...


class Mode:
    """It never changes: whatever it counts during a drive is kept in the racers and their scores."""

    name: ModeName  # on the command line and in a replay
    title: str
    timed = False  # it needs a route, and its laps are recorded and can be records
    ranked = False  # cars compete for places
    against_the_clock = False  # one car alone, with splits, medals and the ghost of the best lap
    scored = False  # it shows points, and keeps the best score
    rolling_start = False
    usual_rivals = 0
    usual_laps: int | None = None  # None never ends
    countdown = 0  # ticks
    ends_without_laps = False
    allows_joining = True
    allows_leaving = True
    estimates_finishes = True  # for rivals that are still on their way when the result is taken
    time_limit = 0.0  # s; 0 for none
    extends_time = False  # each player has a clock of their own, which they can add to
    reset_seconds = 0.0  # taken off the time limit for a reset
    gates: tuple[Point, ...] = ()  # to be passed in order
    gate_radius = 0.0  # m
    result_heading = "TIME"
    record_name = "lap"

    def on(self, track: Track) -> "Mode":
        """The mode that is really played there: an arena that is built for a challenge has no other."""
        return ChallengeMode(track.challenge, track.description) if track.challenge else self

    def countdown_for(self, asked: int) -> int:
        return asked

    def new_score(self, simulation: Simulation) -> Score | None:
        """For each car."""
        return None

    def begin(self, race: RaceControl) -> None:
        """Before the first tick."""

    def after_tick(self, race: RaceControl) -> None:
        """After the cars have moved and been located."""

    def target(self, racer: RacerState) -> Address | None:
        """Where that car has a delivery to make."""
        return None

    def final_score(self, racer: RacerState) -> int:
        return round(racer.score)

    @property
    def goal(self) -> str:
        """Shown at the start."""
        return ""

    def progress_text(self, time: float) -> str:
        """Shown in place of the lap count, if there is any."""
        return ""

    def result_text(self, placing: Placing, winner: Placing) -> str:
        if placing.time is None:
            return "no finish"
        if placing is not winner and winner.time:
            gap = placing.time - winner.time
            return f"est. +{gap:.1f}" if placing.estimated else f"+{gap:.3f}"
        return f"est. {clock_text(placing.time)[:-2]}" if placing.estimated else clock_text(placing.time)


class TimeTrialMode(Mode):
    name = "time-trial"
    title = "Time trial"
    timed = True
    against_the_clock = True
    rolling_start = True
    countdown = ROLLING_START
    allows_joining = False
    allows_leaving = False


class TimeAttackMode(TimeTrialMode):
    """A time trial among other people, each of whom starts when they like."""

    title = "Time attack"
    rolling_start = False
    countdown = COUNTDOWN
    allows_joining = True
    allows_leaving = True


class RaceMode(Mode):
    name = "race"
    title = "Race"
    timed = True
    ranked = True
    usual_rivals = 7
    usual_laps = 3
    countdown = COUNTDOWN


@dataclass(frozen=True)
class EliminationMode(RaceMode):
    """A race in which the last car goes out at regular times, until one is left."""

    interval: int  # s

    ends_without_laps = True
    allows_joining = False
    estimates_finishes = False

    def after_tick(self, race: RaceControl) -> None:
        ticks = race.ticks_since_start
        if ticks <= 0 or ticks % (self.interval * TICK_RATE):
            return
        running = [racer for racer in race.racers.values() if not racer.finish]
        running.sort(key=lambda racer: racer.distance - racer.state().setback)
        if len(running) > 1:
            last = running.pop(0)
            last.finish = ticks * DT
            last.out = True
            race.retire(last.slot)
        if len(running) == 1:
            running[0].finish = ticks * DT

    def progress_text(self, time: float) -> str:
        return f"LAST OUT IN {ceil(self.interval - max(0.0, time) % self.interval)}"

    def result_text(self, placing: Placing, winner: Placing) -> str:
        return f"out {clock_text(placing.time)[:-4]}" if placing is not winner and placing.time else "still in"


class PracticeMode(Mode):
    """Driving about, with nothing counted."""

    name: ModeName = "free"
    title = "Free drive"


class FreeDriveMode(PracticeMode):
    """Driving about, with points for stunts."""

    scored = True

    def new_score(self, simulation: Simulation) -> Score:
        return StuntScore()

    def after_tick(self, race: RaceControl) -> None:
        """The car nearest to a prop that is knocked over gets its points."""
        for place in race.simulation.newly_knocked():
            nearest = min(race.racers.values(), key=lambda racer: (racer.car.position - place).length(), default=None)
            if nearest and nearest.score and not nearest.finish:
                nearest.score.smash(place)

    def final_score(self, racer: RacerState) -> int:
        """Leaving the drive is no crash, so the chain that is under way counts."""
        return round(racer.score + racer.chain)


class ChallengeMode(FreeDriveMode):
    """One of the playground's games, for a score against the clock."""

    result_heading = "SCORE"
    record_name = "score"
    allows_joining = False

    def __init__(self, challenge: Challenge, description: str) -> None:
        self._challenge = challenge
        self._description = description
        self.time_limit = challenge.seconds
        self.reset_seconds = challenge.reset_seconds
        self.gates = challenge.gates
        self.gate_radius = challenge.gate_radius

    def on(self, track: Track) -> Mode:
        return FREE_DRIVE.on(track)

    def countdown_for(self, asked: int) -> int:
        return COUNTDOWN

    def new_score(self, simulation: Simulation) -> Score:
        return SCORES[self._challenge.kind](self._challenge, simulation)

    def begin(self, race: RaceControl) -> None:
        if self._challenge.on_foot:
            race.simulation.get_out(0)

    def final_score(self, racer: RacerState) -> int:
        return round(racer.score)

    @property
    def goal(self) -> str:
        return self._description

    def result_text(self, placing: Placing, winner: Placing) -> str:
        return f"{placing.score:,}"


class DeliveriesMode(Mode):
    """From address to address in a town, for as long as the time that each one adds holds out."""

    name: ModeName = "deliveries"
    title = "Deliveries"
    scored = True
    countdown = COUNTDOWN
    allows_joining = False
    time_limit = STARTING_SECONDS
    extends_time = True
    result_heading = "SCORE"
    record_name = "score"

    def __init__(self, site: Site | None = None) -> None:
        """It is played only as the mode that `on` gives, which has a `site`."""
        self._site = site

    def on(self, track: Track) -> Mode:
        """Raises FileError."""
        if not (site := roamed_site(track)):
            raise FileError(f"deliveries need a town with no route, and {track.name} is not one")
        return DeliveriesMode(site)

    def countdown_for(self, asked: int) -> int:
        return COUNTDOWN

    def new_score(self, simulation: Simulation) -> Score:
        assert self._site
        return DeliveryScore(self._site)

    def begin(self, race: RaceControl) -> None:
        self.after_tick(race)

    def after_tick(self, race: RaceControl) -> None:
        for racer in race.racers.values():
            if isinstance(racer.score, DeliveryScore) and racer.score.needs_address:
                everyone = [each.score for each in race.racers.values() if isinstance(each.score, DeliveryScore)]
                # The tick of the last delivery is the seed, so no two runs go to the same addresses for long.
                racer.score.take_next_address(racer.car, everyone, seed=race.simulation.ticks)

    def target(self, racer: RacerState) -> Address | None:
        if not self._site or racer.target_street < 0:
            return None
        return address_at(self._site, int(racer.target_street), racer.target_along)

    @property
    def goal(self) -> str:
        return "Pull up in the ring under the beam. Each delivery adds time for the next."

    def result_text(self, placing: Placing, winner: Placing) -> str:
        return f"{placing.score:,}"


TIME_TRIAL = TimeTrialMode()
TIME_ATTACK = TimeAttackMode()
RACE = RaceMode()
PRACTICE = PracticeMode()
FREE_DRIVE = FreeDriveMode()
DELIVERIES = DeliveriesMode()
MODES: dict[ModeName, Mode] = {mode.name: mode for mode in (TIME_TRIAL, RACE, FREE_DRIVE, DELIVERIES)}
