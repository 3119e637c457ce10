"""One player's head-up display."""

from collections.abc import Sequence
from math import ceil, cos, inf, sin

from game.race.config import RaceConfig
from game.race.laps import clock_text
from game.race.racer import RacerState
from game.session.session import Snapshot
from game.view.rendering.mirror import mirror_box
from models.tracks.pace_notes import pace_notes
from physics.snapshot import CarState

from .canvas import Pen
from .challenge_hud import ChallengeHud
from .co_driver import CoDriver
from .dial import Dial, distance_text
from .minimap import Minimap
from .palette import ACCENT, COOL, GLASS, INK, MUTED, WHITE, Rgba, from_code

MARGIN = 26.0
BOARD_ROWS = 3
MARKERS, MARKER_RANGE = 3, 28.0  # m behind
STUMBLES = ("", "ENGINE KNOCKED", "SHORT CUT")
BANNER_SECONDS, COUNT_SHOWN_FOR = 2.8, 0.8
SLOW_REFRESH = 0.25  # s between updates of what need not change every frame


def delta_text(seconds: float) -> tuple[str, Rgba]:
    """The sign carries the meaning; the colour only helps."""
    return (f"+{seconds:.2f}", ACCENT) if seconds > 0 else (f"\N{MINUS SIGN}{-seconds:.2f}", COOL)


def _plate(pen: Pen, x: float, y: float, width: float, height: float) -> Pen:
    group = pen.group()
    group.plate(group.box_outline(x, y, width, height))
    return group


class Hud:
    def __init__(self, pen: Pen, config: RaceConfig, player: int, miles: bool, compact: bool) -> None:
        self._pen, self._config, self._player = pen, config, player
        right, middle, bottom = pen.width - MARGIN, 0.5 * pen.width, pen.height - MARGIN
        limit = config.entrants[player].car.settings.torque_curve[-1][0]
        self._steering = config.vehicles[player].steering
        self._dial_pen = pen.group(right - 78, bottom - 92)
        self._dial = Dial(self._dial_pen, limit, miles)
        self._map = self._co_driver = None
        top = self._top = pen.group()
        x, y, width, height = mirror_box(pen.width, pen.height)
        self._mirror_frame, self._below_mirror, self._has_mirror = pen.group(), y + height - 0.5 * MARGIN, False
        self._mirror_frame.line(pen.box_outline(x - 2, y - 2, width + 4, height + 4, 6), 7.0, INK, closed=True)
        self._mirror_frame.show(False)
        banners = top
        self._miles, banner = miles, MARGIN + 50
        self._ranked = config.rules.ranked and len(config.entrants) > 1
        if route := config.track.route:
            paints = [entrant.paint for entrant in config.entrants]
            self._map = Minimap(pen.group(MARGIN + 6, bottom - 140), route.road, 190, 134, paints, player)
            self._build_timing(right)
            if notes := pace_notes(route, config.vehicles[player]):
                self._co_driver = CoDriver(top.group(middle, banner), notes, route.road.length, miles)
                banner, banners = bottom - 82, pen  # or the two would hide the road
        if self._ranked:
            self._build_board(0 if compact else min(BOARD_ROWS, len(config.entrants)))
        if config.rules.scored:
            if config.track.challenge:
                self._build_target(MARGIN, MARGIN + 80)
            _plate(pen, MARGIN, MARGIN, 196, 74)
            pen.text("SCORE", MARGIN + 14, MARGIN + 24, 15, ACCENT)
            self._score = pen.text("0", MARGIN + 14, MARGIN + 60, 34, weight="BlackItalic")
            self._chain = pen.text("", middle, 0.2 * pen.height, 40, ACCENT, "centre", "BlackItalic", shadow=True)
        challenge = config.track.challenge
        self._challenge = ChallengeHud(pen, challenge, player, MARGIN) if challenge else None
        if compact:
            entrant = config.entrants[player]
            _plate(pen, MARGIN, MARGIN + 80, 136, 30)
            pen.disc(MARGIN + 17, MARGIN + 95, 7, from_code(entrant.paint))
            pen.text(entrant.name, MARGIN + 32, MARGIN + 101, 17, fit=100)
        self._markers = [pen.group() for _ in range(min(MARKERS, len(config.entrants) - 1))]
        for marker in self._markers:
            marker.shape([(0, -15), (19, 10), (-19, 10)], GLASS)
            marker.shape([(0, -10), (13, 7), (-13, 7)], WHITE)
        self._delta_plate = _plate(top, middle - 64, MARGIN, 128, 42)
        self._delta = top.text("", middle, MARGIN + 31, 28, align="centre", weight="Black")
        self._banner_plates = [
            _plate(banners, middle - half, banner, 2 * half, height)
            for half, height in ((105, 52), (105, 82), (175, 82))
        ]
        self._banner = banners.text("", middle, banner + 39, 36, align="centre", weight="BlackItalic")
        self._detail = banners.text("", middle, banner + 69, 22, align="centre")
        self._count_box = pen.group(middle, bottom - 54)  # over the road, where no lettering in the scenery can be
        self._count_box.disc(0, 0, 56, ACCENT)
        self._count_box.disc(0, 0, 52, INK)
        self._count = self._count_box.text("123GO", -2, 21, 58, ACCENT, "centre", "BlackItalic")
        self._warning_box = pen.group(middle, 0.4 * pen.height)
        self._warning_box.box(-150, -36, 300, 52, ACCENT)
        self._warning = self._warning_box.text("", 0, 2, 34, INK, "centre", "BlackItalic")
        self._stumble = pen.group(right - 78, bottom - 182)
        self._stumble.box(-78, -20, 156, 28, ACCENT, 8)
        self._stumble_cause = self._stumble.text("", 0, 0, 15, INK, "centre", "Black")
        self._banner_for = self._refresh_in = 0.0
        self.show_delta(None)
        self.announce("")
        self._prewarming, self._updates = pen.group(), 0
        for label in (self._delta, self._banner, self._detail):
            label.prewarm("0123456789:.+\N{MINUS SIGN} NEW RECORD FINAL LAP", self._prewarming.path)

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

    def _build_board(self, rows: int) -> None:
        pen = self._pen
        _plate(pen, MARGIN, MARGIN, 190 if rows else 136, 70 + 23 * rows + 6 * bool(rows))
        self._place = pen.text("", MARGIN + 76, MARGIN + 54, 54, ACCENT, "right", "BlackItalic")
        pen.text(f"/ {len(self._config.entrants)}", MARGIN + 84, MARGIN + 54, 22, weight="BlackItalic")
        self._rows = [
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
            self._top.move(0.0, round(self._below_mirror) * shown)

    def announce(self, headline: str, detail: str = "", colour: Rgba = WHITE) -> None:
        self._banner.set(headline)
        self._detail.set(detail)
        self._detail.tint(colour)
        self._banner_for = BANNER_SECONDS if headline else inf
        fitting = bool(detail) + (self._detail.size[0] > 180)
        for index, plate in enumerate(self._banner_plates):
            plate.show(headline and index == fitting)

    def show_target(self, name: str, figure: str) -> None:
        self._target_box.show(True)
        self._target_name.set(name.upper())
        self._target.set(figure)

    def show_delta(self, seconds: float | None) -> None:
        text, colour = ("", WHITE) if seconds is None else delta_text(seconds)
        self._delta.set(text)
        self._delta.tint(colour)
        self._delta_plate.show(text)

    def update(self, snapshot: Snapshot, dt: float, heading: float, record: float) -> None:
        """`heading` is the camera's."""
        cars, racers, time = snapshot.cars, snapshot.racers, snapshot.time
        car, racer = cars[self._player], racers[self._player]
        self._updates += 1
        if self._updates == 2:
            self._prewarming.clear()
        self._dial_pen.show(not snapshot.walker.left(self._player))
        self._dial.update(car, car.steer / self._steering.lock(car.speed))
        count = "" if time > COUNT_SHOWN_FOR or not self._config.countdown else "GO" if time >= 0 else str(ceil(-time))
        self._count.set(count)
        self._count_box.show(count)
        lost = "OFF COURSE" if racer.straying else "WRONG WAY" if racer.wrong_way and self._config.rules.timed else ""
        warning = (
            "REWIND" if snapshot.rewinding else "OUT" if racer.out else lost * bool(self._map and not racer.finish)
        )
        self._warning_box.show(warning)
        self._warning.set(warning)
        self._stumble.show(racer.stumbling)
        self._stumble_cause.set(STUMBLES[int(racer.stumbling)])
        if self._co_driver:
            self._co_driver.update(racer.distance, car.speed, not (lost or racer.finish))
        self._banner_for -= dt
        if self._banner_for < 0.0:
            self.announce("")
        if self._map:
            self._map.update(cars)
            self._clock.set(clock_text(racer.finish or time - racer.lap_start))
        if self._config.rules.scored:
            self._score.set(f"{racer.score:,.0f}")
            times = f"  \N{MULTIPLICATION SIGN}{racer.multiplier:.0f}" * (not self._challenge)
            self._chain.set(f"{racer.chain:,.0f}{times}" if racer.chain else "")
        if self._challenge:
            self._challenge.update(snapshot, heading)
        if self._markers:
            self._mark_neighbours(cars, heading)
        self._refresh_in -= dt
        if self._refresh_in <= 0.0 and self._map:
            self._refresh_in = SLOW_REFRESH
            self._refresh(racers, snapshot.order, record, time)

    def _refresh(self, racers: Sequence[RacerState], order: Sequence[int], record: float, time: float) -> None:
        racer, laps = racers[self._player], self._config.laps
        if every := self._config.eliminate_every:
            self._lap.set(f"LAST OUT IN {ceil(every - max(0.0, time) % every)}")
        elif self._config.track.closed:
            self._lap.set(f"LAP {min(racer.laps + 1, laps)} / {laps}" if laps else f"LAP {racer.laps + 1}")
        else:
            left = 0.0 if racer.finish else max(0.0, self._config.track.length - racer.distance)
            self._lap.set(f"{distance_text(left, self._miles)} to go".upper())
        best = min(filter(None, (racer.best_lap, record)), default=0.0)
        last = racer.last_lap if self._config.track.closed else racer.split
        for label, seconds in zip(self._times, (last, best), strict=True):
            label.set(clock_text(seconds) if seconds else "\N{EN DASH}")
        if not self._ranked:
            return
        place = order.index(self._player)
        self._place.set(str(place + 1))
        first = max(0, min(place - len(self._rows) // 2, len(order) - len(self._rows)))
        for rank, labels in enumerate(self._rows, first):
            index = order[rank]
            gap = racers[index].gap - racer.gap
            shown = "" if index == self._player or not gap else f"{'+' if rank > place else chr(0x2212)}{abs(gap):.1f}"
            shown = "out" if racers[index].out else shown
            for label, text in zip(labels, (str(rank + 1), self._config.entrants[index].name[:11], shown), strict=True):
                label.set(text)
                label.tint(ACCENT if index == self._player else WHITE)

    def _mark_neighbours(self, cars: Sequence[CarState], heading: float) -> None:
        """Along the bottom for cars behind, rising up the sides as they draw level."""
        me, forward_x, forward_y = cars[self._player], -sin(heading), cos(heading)
        near = []
        for car in cars:
            dx, dy = car.x - me.x, car.y - me.y
            behind, right = -dx * forward_x - dy * forward_y, dx * forward_y - dy * forward_x
            if car is not me and -2.0 < behind < MARKER_RANGE and abs(right) < 9.0 and abs(car.z - me.z) < 4.0:
                near.append((behind, right))
        near.sort()
        for index, marker in enumerate(self._markers):
            marker.show(index < len(near))
            if index < len(near):
                behind, right = near[index]
                level = max(0.0, min(1.0, 1.0 - behind / 7.0))
                marker.move(
                    0.5 * self._pen.width + max(-230.0, min(230.0, 62.0 * right)), self._pen.height - 34 - 90 * level
                )
                marker.path.set_r(-90.0 * level * max(-1.0, min(1.0, right)))
                marker.path.set_scale(1.15 - 0.6 * max(0.0, behind) / MARKER_RANGE)
