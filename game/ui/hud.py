"""One player's head-up display."""

from collections.abc import Sequence
from math import ceil, cos, inf, sin

from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.laps import clock_text
from game.race.modes import DeliveriesMode
from game.race.racer import RacerState
from game.race.town_racer import PERIL_WARNINGS
from game.session.session import Snapshot
from game.view.rendering.mirror import mirror_box
from game.view.slots import SlotWatcher, starting_entrants
from models.towns.track import TownTrack
from models.tracks.pace_notes import pace_notes
from physics.snapshot import CarState

from . import damage_gauge
from .canvas import Pen
from .challenge_hud import ChallengeHud
from .co_driver import CoDriver
from .damage_gauge import DamageGauge
from .delivery_hud import DeliveryHud
from .dial import Dial, distance_text
from .minimap import Minimap
from .palette import ACCENT, COOL, GLASS, INK, MUTED, WHITE, Rgba, from_code
from .penalty_notice import PenaltyNotice
from .reset_hint import ResetHint
from .towns import minimap as town_minimap
from .towns.minimap import TownMinimap
from .trick_label import TrickLabel

MARGIN = 26.0  # canvas units
TARGET_TEXT_WIDTH = 162.0  # canvas units, which its name and its figure share
MAX_LEADERBOARD_ROWS = 3
# Arrows at the bottom of the view mark the nearest cars behind the player and alongside.
MAX_MARKERS = 3
MARKER_RANGE = 28.0  # m behind
MARKER_RANGE_AHEAD = 2.0  # m
MARKER_RANGE_SIDEWAYS = 9.0  # m
MARKER_RANGE_VERTICAL = 4.0  # m
ALONGSIDE_DISTANCE = 7.0  # m behind, from where a marker starts to rise and turn
BANNER_SECONDS = 2.8
GO_SHOWN_SECONDS = 0.8
# The lap counter, the lap times and the leaderboard need not change every frame.
SLOW_REFRESH_SECONDS = 0.25


def delta_text(seconds: float) -> tuple[str, Rgba]:
    """A time difference and its colour. It always has a sign, so that it can be read without the colour."""
    return (f"+{seconds:.2f}", ACCENT) if seconds > 0 else (f"\N{MINUS SIGN}{-seconds:.2f}", COOL)


def _plate(pen: Pen, x: float, y: float, width: float, height: float) -> Pen:
    group = pen.group()
    group.plate(group.box_outline(x, y, width, height))
    return group


class Hud:
    def __init__(
        self, pen: Pen, config: RaceConfig, player: int, miles: bool, compact: bool, map_key: str = ""
    ) -> None:
        """`map_key` names the control that opens a town's map."""
        self._pen = pen
        self._config = config
        self._player = player
        right = pen.width - MARGIN
        middle = 0.5 * pen.width
        bottom = pen.height - MARGIN
        self._compact = compact
        self._slots = SlotWatcher([None] * config.slots)
        self._entrants: dict[int, Entrant] = {}
        self._dial_pen = pen.group(right - 78, bottom - 92)
        self._gauge_pen = pen.group(right - damage_gauge.WIDTH, bottom - 174 - damage_gauge.HEIGHT)
        self._gauge: DamageGauge | None = None
        self._map: Minimap | None = None
        self._co_driver: CoDriver | None = None
        self._penalty_notice: PenaltyNotice | None = None
        top = self._top = pen.group()  # This group moves down when the mirror is shown.
        x, y, width, height = mirror_box(pen.width, pen.height)
        self._mirror_frame = pen.group()
        self._below_mirror = y + height - 0.5 * MARGIN
        self._has_mirror = False
        self._mirror_frame.line(pen.box_outline(x - 2, y - 2, width + 4, height + 4, 6), 7.0, INK, closed=True)
        self._mirror_frame.show(False)
        self._miles = miles
        banners = top
        banner_y = MARGIN + 50
        route = config.track.route
        self._on_a_route = bool(route)
        self._town_map: TownMinimap | None = None
        if isinstance(config.track, TownTrack):
            corner = pen.group(MARGIN, bottom - town_minimap.HEIGHT)
            self._town_map = TownMinimap(corner, config.track.town, config, player, map_key)
        elif route:
            self._map = Minimap(pen.group(MARGIN + 6, bottom - 140), route.road, 190, 134, player)
        if route:
            self._build_timing(right)
            below_timing = MARGIN + (160 if config.mode.against_the_clock else 124)
            # It keeps off the horizon: below the banners in a whole window, and above them in a part of one.
            notice_y = MARGIN if compact else MARGIN + 136
            self._penalty_notice = PenaltyNotice(pen.group(right - 196, below_timing), top.group(middle, notice_y))
            if notes := pace_notes(route, config.vehicles[player]):
                self._co_driver = CoDriver(top.group(middle, banner_y), notes, route.road.length, miles)
                # Banners go to the bottom, because under the pace notes they would hide the road.
                banners = pen
                banner_y = bottom - 82
        self._leaderboard_pen = pen.group()
        self._ranked = False
        if config.mode.scored:
            if config.mode.time_limit:
                self._build_target(MARGIN, MARGIN + 80)
            _plate(pen, MARGIN, MARGIN, 196, 74)
            pen.text("SCORE", MARGIN + 14, MARGIN + 24, 15, ACCENT)
            self._score = pen.text("0", MARGIN + 14, MARGIN + 60, 34, weight="BlackItalic")
            self._chain = pen.text("", middle, 0.2 * pen.height, 40, ACCENT, "centre", "BlackItalic", shadow=True)
            self._trick = TrickLabel(pen, middle, 0.2 * pen.height - 44)
        self._challenge: ChallengeHud | DeliveryHud | None = None
        if isinstance(config.mode, DeliveriesMode):
            self._challenge = DeliveryHud(pen, config, player, MARGIN, miles)
            self._challenge.top.path.reparent_to(top.path)
        elif config.mode.time_limit:
            self._challenge = ChallengeHud(pen, config.mode, player, MARGIN)
        self._name_pen = pen.group()
        self._markers = [pen.group() for _ in range(min(MAX_MARKERS, config.slots - 1))]
        for marker in self._markers:
            marker.shape([(0, -15), (19, 10), (-19, 10)], GLASS)
            marker.shape([(0, -10), (13, 7), (-13, 7)], WHITE)
        self._delta_plate = _plate(top, middle - 64, MARGIN, 128, 42)
        self._delta = top.text("", middle, MARGIN + 31, 28, align="centre", weight="Black")
        # The plates fit a headline alone, one with a short detail, and one with a long detail.
        self._banner_plates = [
            _plate(banners, middle - half, banner_y, 2 * half, height)
            for half, height in ((105, 52), (105, 82), (175, 82))
        ]
        self._banner = banners.text("", middle, banner_y + 39, 36, align="centre", weight="BlackItalic")
        self._detail = banners.text("", middle, banner_y + 69, 22, align="centre")
        # The countdown goes over the road, where it cannot overlap lettering in the scenery.
        self._countdown_box = pen.group(middle, bottom - 54)
        self._countdown_box.disc(0, 0, 56, ACCENT)
        self._countdown_box.disc(0, 0, 52, INK)
        self._countdown = self._countdown_box.text("123GO", -2, 21, 58, ACCENT, "centre", "BlackItalic")
        self._warning_box = pen.group(middle, 0.4 * pen.height)
        self._warning_box.box(-150, -36, 300, 52, ACCENT)
        self._warning = self._warning_box.text("", 0, 2, 34, INK, "centre", "BlackItalic")
        self.reset_hint = ResetHint(pen)
        self._banner_time_left = 0.0
        self._refresh_in = 0.0
        self.show_delta(None)
        self.announce("")
        self._prewarming = pen.group()
        self._updates = 0
        for label in (self._delta, self._banner, self._detail):
            label.prewarm("0123456789:.+\N{MINUS SIGN} NEW RECORD FINAL LAP", self._prewarming.path)
        self._follow_slots(starting_entrants(config))

    def _follow_slots(self, entrants: Sequence[Entrant | None]) -> None:
        if not (changes := self._slots.changes(entrants)):
            return
        self._entrants = {slot: entrant for slot, entrant in enumerate(entrants) if entrant}
        for slot, entrant in changes:
            if self._map:
                self._map.set_slot(slot, entrant.paint if entrant else None)
            if self._town_map:
                self._town_map.set_slot(slot, entrant)
            if slot == self._player:
                self._build_own_car(entrant)
        self._leaderboard_pen.clear()
        self._ranked = self._config.mode.ranked and len(self._entrants) > 1
        if self._ranked:
            self._build_leaderboard(0 if self._compact else min(MAX_LEADERBOARD_ROWS, len(self._entrants)))
        self._refresh_in = 0.0

    def _build_own_car(self, entrant: Entrant | None) -> None:
        self._dial_pen.clear()
        self._name_pen.clear()
        self._gauge_pen.clear()
        self._gauge = None
        if not entrant:
            return
        self._steering = entrant.vehicle_on(self._config.track).steering
        self._dial = Dial(self._dial_pen, entrant.car.settings.torque_curve[-1][0], self._miles)
        if self._config.damage == "full":
            self._gauge = DamageGauge(self._gauge_pen, entrant.vehicle_on(self._config.track))
        if self._compact:
            pen = self._name_pen
            _plate(pen, MARGIN, MARGIN + 80, 136, 30)
            pen.disc(MARGIN + 17, MARGIN + 95, 7, from_code(entrant.paint))
            pen.text(entrant.name, MARGIN + 32, MARGIN + 101, 17, fit=100)

    def _build_timing(self, right: float) -> None:
        pen = self._pen
        self._build_target(right - 196, MARGIN + 124)
        _plate(pen, right - 196, MARGIN, 196, 118)
        self._lap = pen.text("", right - 182, MARGIN + 24, 15, ACCENT)
        self._clock = pen.text("0123456789", right - 182, MARGIN + 60, 36, weight="BlackItalic")
        self._times = []
        for row, name in enumerate(("LAST" if self._config.track.closed else "SPLIT", "BEST")):
            pen.text(name, right - 182, MARGIN + 84 + 21 * row, 14, MUTED)
            self._times.append(pen.text("", right - 14, MARGIN + 84 + 21 * row, 17, align="right"))

    def _build_target(self, x: float, y: float) -> None:
        self._target_box = _plate(self._pen, x, y, 196, 30)
        self._target_name = self._pen.text("", x + 14, y + 20, 14, ACCENT)
        self._target = self._pen.text("", x + 182, y + 21, 17, align="right")
        self._target_box.show(False)

    def _build_leaderboard(self, rows: int) -> None:
        pen = self._leaderboard_pen
        width, height = (190, 76 + 23 * rows) if rows else (136, 70)
        _plate(pen, MARGIN, MARGIN, width, height)
        self._place = pen.text("", MARGIN + 76, MARGIN + 54, 54, ACCENT, "right", "BlackItalic")
        pen.text(f"/ {len(self._entrants)}", MARGIN + 84, MARGIN + 54, 22, weight="BlackItalic")
        self._leaderboard_rows = [
            (
                pen.text("", MARGIN + 30, y, 15, align="right"),
                pen.text("", MARGIN + 40, y, 15),
                pen.text("", MARGIN + 178, y, 15, align="right"),
            )
            for y in (MARGIN + 86 + 23 * row for row in range(rows))
        ]

    def make_room_for_mirror(self, shown: bool) -> None:
        if shown != self._has_mirror:
            self._has_mirror = shown
            self._mirror_frame.show(shown)
            self._top.move(0.0, round(self._below_mirror) if shown else 0)

    def announce(self, headline: str, detail: str = "", colour: Rgba = WHITE) -> None:
        self._banner.set(headline)
        self._detail.set(detail)
        self._detail.tint(colour)
        self._banner_time_left = BANNER_SECONDS if headline else inf
        wide = self._detail.size[0] > 180
        if detail and wide:
            fitting = 2
        elif detail or wide:
            fitting = 1
        else:
            fitting = 0
        for index, plate in enumerate(self._banner_plates):
            plate.show(headline and index == fitting)

    def show_target(self, name: str, figure: str) -> None:
        self._target_box.show(True)
        self._target.set(figure)
        self._target_name.set(name.upper(), fit=TARGET_TEXT_WIDTH - self._target.size[0])

    def show_delta(self, seconds: float | None) -> None:
        text, colour = ("", WHITE) if seconds is None else delta_text(seconds)
        self._delta.set(text)
        self._delta.tint(colour)
        self._delta_plate.show(text)

    def update(self, snapshot: Snapshot, dt: float, heading: float, record: float) -> None:
        """`heading` is the camera's."""
        self._follow_slots(snapshot.entrants)
        cars = snapshot.cars
        racers = snapshot.racers
        time = snapshot.time
        car = cars[self._player]
        racer = racers[self._player]
        self._updates += 1
        if self._updates == 2:  # The prewarming copies have now been drawn once.
            self._prewarming.clear()
        self._dial_pen.show(not snapshot.walker.left(self._player))
        if racer.present:
            self._dial.update(car, car.steer / self._steering.lock(car.speed))
        if self._gauge:
            self._gauge.update(snapshot.damage[self._player])
        count = self._countdown_text(time)
        self._countdown.set(count)
        self._countdown_box.show(count)
        course_warning = self._course_warning(racer)
        if snapshot.rewinding:
            warning = "REWIND"
        elif racer.out:
            warning = "OUT"
        elif (self._map or self._town_map) and not racer.finish and not self.reset_hint.shown:
            warning = course_warning
        else:
            warning = ""
        self._warning_box.show(warning)
        self._warning.set(warning)
        if self._co_driver:
            self._co_driver.update(racer.distance, car.speed, not (course_warning or racer.finish))
        if self._penalty_notice:
            self._penalty_notice.update(racer, dt)
        self._banner_time_left -= dt
        if self._banner_time_left < 0.0:
            self.announce("")
        if self._map:
            self._map.update(cars)
        if self._town_map:
            self._town_map.update(snapshot, dt, heading)
        if self._on_a_route:
            seconds = racer.finish or time - racer.lap_start
            if racer.finish and self._config.laps:
                seconds += racer.penalty
            self._clock.set(clock_text(seconds) if racer.present else "\N{EN DASH}")
        if self._config.mode.scored:
            self._score.set(f"{racer.score:,.0f}")
            multiplier = "" if self._challenge else f"  \N{MULTIPLICATION SIGN}{racer.multiplier:.0f}"
            self._chain.set(f"{racer.chain:,.0f}{multiplier}" if racer.chain else "")
            self._trick.update(racer)
        if self._challenge:
            self._challenge.update(snapshot, heading)
        if self._markers:
            self._mark_nearby_cars(cars, heading)
        self._refresh_in -= dt
        if self._refresh_in <= 0.0 and self._on_a_route:
            self._refresh_in = SLOW_REFRESH_SECONDS
            self._refresh_standings(racers, snapshot.order, record, time)

    def _countdown_text(self, time: float) -> str:
        if time > GO_SHOWN_SECONDS or not self._config.countdown:
            return ""
        return "GO" if time >= 0 else str(ceil(-time))

    def _course_warning(self, racer: RacerState) -> str:
        if racer.straying:
            return "OFF COURSE" if self._on_a_route else PERIL_WARNINGS.get(racer.straying, "")
        return "WRONG WAY" if racer.wrong_way and self._config.mode.timed else ""

    def _refresh_standings(
        self, racers: Sequence[RacerState], order: Sequence[int], record: float, time: float
    ) -> None:
        racer = racers[self._player]
        laps = self._config.laps
        if progress := self._config.mode.progress_text(time):
            self._lap.set(progress)
        elif self._config.track.closed:
            self._lap.set(f"LAP {min(racer.laps + 1, laps)} / {laps}" if laps else f"LAP {racer.laps + 1}")
        else:
            left = 0.0 if racer.finish else max(0.0, self._config.track.length - racer.distance)
            self._lap.set(f"{distance_text(left, self._miles)} to go".upper())
        best = min(filter(None, (racer.best_lap, record)), default=0.0)
        last = racer.last_lap if self._config.track.closed else racer.split
        for label, seconds in zip(self._times, (last, best), strict=True):
            label.set(clock_text(seconds) if seconds else "\N{EN DASH}")
        # After a finish with a penalty, its place depends on cars that are still to come.
        if not self._ranked or (racer.finish and racer.penalty and not racer.out):
            return
        place = order.index(self._player) if racer.present else 0
        self._place.set(str(place + 1) if racer.present else "\N{EN DASH}")
        first = max(0, min(place - len(self._leaderboard_rows) // 2, len(order) - len(self._leaderboard_rows)))
        for rank, labels in enumerate(self._leaderboard_rows, first):
            index = order[rank]
            gap = racers[index].gap + racers[index].penalty - racer.gap - racer.penalty
            if racers[index].out:
                gap_text = "out"
            elif index == self._player or not gap:
                gap_text = ""
            else:
                sign = "+" if rank > place else "\N{MINUS SIGN}"
                gap_text = f"{sign}{abs(gap):.1f}"
            texts = (str(rank + 1), self._entrants[index].name[:11], gap_text)
            for label, text in zip(labels, texts, strict=True):
                label.set(text)
                label.tint(ACCENT if index == self._player else WHITE)

    def _mark_nearby_cars(self, cars: Sequence[CarState], heading: float) -> None:
        """Mark cars behind along the bottom of the view. A marker rises and turns as its car comes alongside."""
        me = cars[self._player]
        forward_x, forward_y = -sin(heading), cos(heading)
        near = []
        x, y = me.x, me.y
        for slot in self._entrants if self._player in self._entrants else ():
            car = cars[slot]
            dx, dy = car.x - x, car.y - y
            behind = -dx * forward_x - dy * forward_y
            if slot == self._player or self._entrants[slot].traffic or not -MARKER_RANGE_AHEAD < behind < MARKER_RANGE:
                continue
            right = dx * forward_y - dy * forward_x
            if abs(right) < MARKER_RANGE_SIDEWAYS and abs(car.z - me.z) < MARKER_RANGE_VERTICAL:
                near.append((behind, right))
        near.sort()
        for index, marker in enumerate(self._markers):
            marker.show(index < len(near))
            if index < len(near):
                behind, right = near[index]
                alongside = max(0.0, min(1.0, 1.0 - behind / ALONGSIDE_DISTANCE))
                sideways = max(-230.0, min(230.0, 62.0 * right))
                marker.move(0.5 * self._pen.width + sideways, self._pen.height - 34 - 90 * alongside)
                marker.path.set_r(-90.0 * alongside * max(-1.0, min(1.0, right)))
                marker.path.set_scale(1.15 - 0.6 * max(0.0, behind) / MARKER_RANGE)
