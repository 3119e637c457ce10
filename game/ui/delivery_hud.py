"""A delivery's address and clock, an arrow to it, and what the last one earned."""

from math import atan2, ceil, degrees, hypot, inf

from game.race.config import RaceConfig
from game.race.deliveries import DROP_RADIUS, DROP_SPEED, MAX_CARRIED_SECONDS
from game.race.racer import RacerState
from game.session.session import Snapshot
from models.towns.addresses import Address

from .canvas import Pen
from .challenge_hud import LOW_TIME_SECONDS
from .legible import legible
from .palette import ACCENT, ALARM, COOL, INK, MUTED, WHITE

ADDRESS_WIDTH = 330.0  # canvas units
NAME_WIDTH = 240.0  # canvas units
CLOCK_WIDTH = 130.0  # canvas units
PLATE_HEIGHT = 74.0  # canvas units
NEWS_SECONDS = 3.0
SLOWING_SECONDS = 1.6  # of travel from the ring, from which a car that is too quick is told
YARD = 0.9144  # m


class DeliveryHud:
    def __init__(self, pen: Pen, config: RaceConfig, player: int, margin: float, miles: bool) -> None:
        self._mode = config.mode
        self._player = player
        self._miles = miles
        clock = pen.group(pen.width - margin - CLOCK_WIDTH, margin)
        clock.plate(clock.box_outline(0, 0, CLOCK_WIDTH, PLATE_HEIGHT))
        clock.text("TIME", 14, 24, 15, ACCENT)
        self._clock = clock.text("", 14, 60, 34, weight="BlackItalic")
        self._added = clock.text("", CLOCK_WIDTH - 12, 58, 20, COOL, "right", "BlackItalic")

        self.top = pen.group()
        """What is at the top in the middle, for the HUD to move down when the mirror is shown."""
        self._address_box = box = self.top.group(0.5 * (pen.width - ADDRESS_WIDTH), margin)
        box.plate(box.box_outline(0, 0, ADDRESS_WIDTH, PLATE_HEIGHT))
        self._arrow = box.group(38, 0.5 * PLATE_HEIGHT)
        self._arrow.shape([(0, -24), (16, -2), (-16, -2)], COOL)
        self._arrow.box(-5.5, -3, 11, 24, COOL, 2)
        self._heading = box.text("", 76, 24, 15, ACCENT)
        self._distance = box.text("", ADDRESS_WIDTH - 14, 24, 15, MUTED, "right")
        self._name = box.text("", 76, 57, 26, weight="BlackItalic")
        self._news_box = self.top.group(0.5 * pen.width, margin + PLATE_HEIGHT + 8)
        self._news_box.box(-0.5 * ADDRESS_WIDTH, 0, ADDRESS_WIDTH, 40, COOL)
        self._news = self._news_box.text("", 0, 28, 22, INK, "centre", "BlackItalic")

        self._address: Address | None = None
        self._previous: RacerState | None = None
        self._delivered_at = -inf  # s since the start
        self._earned = 0.0  # points, at the last delivery
        self._gained = 0.0  # s

    def update(self, snapshot: Snapshot, heading: float) -> None:
        """`heading` is the camera's."""
        racer, car = snapshot.racers[self._player], snapshot.cars[self._player]
        self._notice_delivery(racer, snapshot.time)
        is_news = 0.0 <= snapshot.time - self._delivered_at < NEWS_SECONDS
        news = f"DELIVERED  +{self._earned:,.0f}" if is_news else ""
        self._clock.set(str(ceil(racer.time_left)))
        self._clock.tint(ALARM if racer.time_left < LOW_TIME_SECONDS else WHITE)
        self._added.set(f"+{self._gained:.0f}" if is_news and racer.time_left < 99.0 else "")
        address = self._mode.target(racer)
        self._address_box.show(address)
        if address:
            east, north = address.position[0] - car.x, address.position[1] - car.y
            distance = hypot(east, north)
            self._show_address(address, int(racer.gates) + 1)
            self._arrow.path.set_r(degrees(heading - atan2(-east, north)))
            self._distance.set(self._distance_text(distance))
            speed, is_closing = hypot(car.vx, car.vy), east * car.vx + north * car.vy > 0.0
            if speed > DROP_SPEED and distance < DROP_RADIUS + (SLOWING_SECONDS * speed if is_closing else 0.0):
                news = "SLOW DOWN"
        elif racer.finish:
            news = f"TIME UP: {racer.gates:.0f} DELIVERED"
        self._news.set(news)
        self._news_box.show(news)

    def _distance_text(self, metres: float) -> str:
        """To the nearest ten, so that it does not flicker."""
        return f"{round(metres / YARD, -1):,.0f} yd" if self._miles else f"{round(metres, -1):,.0f} m"

    def _show_address(self, address: Address, number: int) -> None:
        if address != self._address:
            self._address = address
            self._heading.set(f"DELIVERY {number}")
            self._name.set(legible(address.name, "Unnamed street"), fit=NAME_WIDTH)

    def _notice_delivery(self, racer: RacerState, time: float) -> None:
        previous, self._previous = self._previous, racer
        if previous and racer.gates > previous.gates:
            self._delivered_at = time
            self._earned = racer.score - previous.score
            self._gained = racer.time_left - min(previous.time_left, MAX_CARRIED_SECONDS)
