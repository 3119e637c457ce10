"""The whole career on one screen: a card for each event, and the chosen one's details."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from game.career.attempt import goals
from game.career.events import MAX_STARS, Event, all_events, tier_of, tiers
from game.career.rewards import next_event, open_events, rewards, total_stars
from game.replay.contents import PHYSICS_VERSION
from game.saves.career import CareerProgress
from game.screens.common.menu import Menu, Row
from game.shell.screen import Ui
from game.ui.awards import draw_star, draw_stars
from game.ui.canvas import Pen
from game.ui.gallery import Gallery, Thumbnail
from game.ui.palette import ACCENT, COOL, FAINT, INK, MUTED, PANEL, WHITE
from game.ui.pictures import track_picture
from models.cars.spec import load_car
from models.catalogue import find_track
from models.geometry.mesh import Array

MARGIN = 34.0  # canvas units
TIER_LABEL_WIDTH = 104.0  # canvas units
TOP = 92.0  # canvas units
CARD_HEIGHT = 62.0  # canvas units
GAP = 6.0  # canvas units
DETAILS_TOP = 512.0  # canvas units
CARD_COLOUR = (0.13, 0.16, 0.28, 1.0)


class CardRow(NamedTuple):
    name: str
    stars_needed: int
    events: list[Event]


def _caption_and_picture(event: Event) -> tuple[str, Array]:
    return load_car(event.car).name, track_picture(find_track(*event.track(0)))


def next_reward_text(progress: CareerProgress) -> str:
    stars = total_stars(progress)
    if not (coming := next((reward for reward in rewards() if reward.stars > stars), None)):
        return "Everything is won."
    needed = coming.stars - stars
    return f"{needed} more {'star opens' if needed == 1 else 'stars open'} {coming.name}."


class CareerScreen(Menu):
    def __init__(self, ui: Ui, progress: CareerProgress, start: Callable[[Event], None]) -> None:
        super().__init__(ui)
        self._progress = progress
        self._start = start
        self._events = all_events()
        self._unlocked = open_events(progress)
        self._gallery = Gallery()
        self._suggested = next_event(progress)
        self._card_rows = [CardRow("Lessons", 0, [event for event in self._events if event.kind == "lesson"])]
        for tier in tiers():
            events = [event for event in tier.events if event.kind != "lesson"]
            self._card_rows.append(CardRow(tier.name, tier.stars, events))
        self.focus = self._events.index(self._suggested)

    def rows(self) -> list[Row]:
        return [Row(each.name, partial(self._start, each) if each in self._unlocked else None) for each in self._events]

    def move(self, move: str) -> None:
        chosen = self._events[self.focus]
        row = next(index for index, (_, _, events) in enumerate(self._card_rows) if chosen in events)
        if move in ("left", "right"):
            self._focus_on((self.focus + (1 if move == "right" else -1)) % len(self._events))
        elif move in ("up", "down"):
            column = self._card_rows[row].events.index(chosen)
            events = self._card_rows[(row + (1 if move == "down" else -1)) % len(self._card_rows)].events
            self._focus_on(self._events.index(events[min(column, len(events) - 1)]))
        else:
            super().move(move)

    def build(self, pen: Pen) -> None:
        self._hotspots = []
        stars = total_stars(self._progress)
        pen.box(-2, -2, pen.width + 4, pen.height + 4, PANEL, 0)
        pen.text("Career", MARGIN, 64, 44, weight="BlackItalic")
        total = pen.text(
            f"{stars} / {MAX_STARS * len(self._events)}", pen.width - MARGIN, 48, 26, ACCENT, "right", "Black"
        )
        draw_star(pen, pen.width - MARGIN - total.size[0] - 20, 39, 13, ACCENT)
        pen.text(next_reward_text(self._progress), pen.width - MARGIN, 74, 16, MUTED, "right", "Medium")
        width = (pen.width - 2 * MARGIN - TIER_LABEL_WIDTH + GAP) / max(len(events) for _, _, events in self._card_rows)
        for row, (name, needed, events) in enumerate(self._card_rows):
            y = TOP + row * (CARD_HEIGHT + GAP)
            pen.text(name, MARGIN, y + 30, 17, WHITE if needed <= stars else MUTED, weight="BlackItalic")
            if needed > stars:
                note = f"{needed} stars"
            elif row == 0:
                note = "Optional"
            else:
                note = ""
            pen.text(note, MARGIN, y + 50, 14, MUTED, weight="Medium")
            for column, event in enumerate(events):
                self._draw_card(pen, event, MARGIN + TIER_LABEL_WIDTH + column * width, y, width - GAP)
        self._draw_details(pen, self._events[self.focus])
        self.draw_prompts(pen, MARGIN, pen.height - 24)

    def prompts(self) -> list[tuple[str, str]]:
        return [("accept", "Drive"), ("back", "Back")]

    def _draw_card(self, pen: Pen, event: Event, x: float, y: float, width: float) -> None:
        index = self._events.index(event)
        unlocked = event in self._unlocked
        if index == self.focus or event is self._suggested:
            pen.box(x - 3, y - 3, width + 6, CARD_HEIGHT + 6, ACCENT if index == self.focus else COOL, 9)
        pen.box(x, y, width, CARD_HEIGHT, CARD_COLOUR if unlocked else INK, 7)
        kind = "NEXT" if event is self._suggested else event.kind.upper()
        pen.text(kind, x + 8, y + 15, 10, COOL if unlocked else FAINT)
        pen.text(event.name, x + 8, y + 34, 14, WHITE if unlocked else MUTED, fit=width - 12)
        if unlocked:
            draw_stars(pen, x + 31, y + 49, 7, self._progress.stars(event.key))
        self.hotspot(x, y, width, CARD_HEIGHT, partial(self.move, "accept"), partial(self._focus_on, index))

    def _draw_details(self, pen: Pen, event: Event) -> None:
        left = MARGIN + 172
        right = pen.width - MARGIN - 230
        best = self._progress.events.get(event.key)
        thumbnail = Thumbnail(event.key, partial(_caption_and_picture, event), lambda: None, False)
        # The gallery draws only as its generator is consumed.
        list(self._gallery.draw(pen, MARGIN + 148, DETAILS_TOP + 16, 0.0, [thumbnail]))
        pen.text(event.name, left, DETAILS_TOP + 40, 28, weight="BlackItalic")
        rounds = len(event.tracks)
        facts = [event.kind.title(), f"{rounds} rounds" if rounds > 1 else "", event.time or "", event.weather or ""]
        if event not in self._unlocked:
            facts.append(f"opens at {tier_of(event).stars} stars")
        pen.text(", ".join(filter(None, facts)), left, DETAILS_TOP + 66, 16, ACCENT)
        pen.text(event.about, left, DETAILS_TOP + 94, 17, MUTED, weight="Medium", wrap=right - left - 30)
        for index, goal in enumerate(goals(event)):
            y = DETAILS_TOP + 34 + 28 * index
            draw_stars(pen, right + 22, y - 6, 8, index + 1, ACCENT if best and best.stars > index else MUTED)
            pen.text(goal, right + 62, y, 17)
        if best:
            pen.text(f"Your best: {best.figure}", right, DETAILS_TOP + 122, 16, ACCENT, fit=230)
            if best.physics < PHYSICS_VERSION:
                pen.text("Driven with earlier physics", right, DETAILS_TOP + 142, 14, MUTED, weight="Medium")

    def animate(self, dt: float) -> None:
        if self._gallery.needs_redraw:
            self.ui.screens.redraw()

    def close(self) -> None:
        self._gallery.close()
