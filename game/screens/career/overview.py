"""The whole career on one screen: a card for each event, and the chosen one's details."""

from collections.abc import Callable
from functools import partial

from game.career.attempt import goals
from game.career.events import MOST_STARS, Event, all_events, tier_of, tiers
from game.career.rewards import next_event, open_events, rewards, total_stars
from game.saves.career import CareerProgress
from game.screens.common.menu import Menu, Row
from game.shell.screen import Ui
from game.ui.awards import draw_star, draw_stars
from game.ui.canvas import Pen
from game.ui.gallery import Exhibit, Gallery
from game.ui.palette import ACCENT, COOL, FAINT, INK, MUTED, PANEL, WHITE
from game.ui.pictures import track_picture
from models.cars.spec import load_car
from models.catalogue import find_track
from models.geometry.mesh import Array

MARGIN, LABELS, TOP, CARD_HEIGHT, GAP, DETAILS = 34.0, 104.0, 92.0, 62.0, 6.0, 512.0
CARD = (0.13, 0.16, 0.28, 1.0)


def _pictured(event: Event) -> tuple[str, Array]:
    return load_car(event.car).name, track_picture(find_track(*event.track(0)))


def next_reward_text(progress: CareerProgress) -> str:
    stars = total_stars(progress)
    if not (coming := next((reward for reward in rewards() if reward.stars > stars), None)):
        return "Everything is won."
    return f"{coming.stars - stars} more {'star opens' if coming.stars - stars == 1 else 'stars open'} {coming.name}."


class CareerScreen(Menu):
    def __init__(self, ui: Ui, progress: CareerProgress, start: Callable[[Event], None]) -> None:
        super().__init__(ui)
        self._progress, self._start, self._events = progress, start, all_events()
        self._open, self._gallery, self._next = open_events(progress), Gallery(), next_event(progress)
        self._shelves = [("Lessons", 0, [event for event in self._events if event.kind == "lesson"])] + [
            (tier.name, tier.stars, [event for event in tier.events if event.kind != "lesson"]) for tier in tiers()
        ]
        self.focus = self._events.index(self._next)

    def rows(self) -> list[Row]:
        return [Row(each.name, partial(self._start, each) if each in self._open else None) for each in self._events]

    def move(self, move: str) -> None:
        chosen = self._events[self.focus]
        shelf = next(index for index, (_, _, events) in enumerate(self._shelves) if chosen in events)
        if move in ("left", "right"):
            self._focus_on((self.focus + (1 if move == "right" else -1)) % len(self._events))
        elif move in ("up", "down"):
            column = self._shelves[shelf][2].index(chosen)
            events = self._shelves[(shelf + (1 if move == "down" else -1)) % len(self._shelves)][2]
            self._focus_on(self._events.index(events[min(column, len(events) - 1)]))
        else:
            super().move(move)

    def build(self, pen: Pen) -> None:
        self._hotspots, stars = [], total_stars(self._progress)
        pen.box(-2, -2, pen.width + 4, pen.height + 4, PANEL, 0)
        pen.text("Career", MARGIN, 64, 44, weight="BlackItalic")
        total = pen.text(
            f"{stars} / {MOST_STARS * len(self._events)}", pen.width - MARGIN, 48, 26, ACCENT, "right", "Black"
        )
        draw_star(pen, pen.width - MARGIN - total.size[0] - 20, 39, 13, ACCENT)
        pen.text(next_reward_text(self._progress), pen.width - MARGIN, 74, 16, MUTED, "right", "Medium")
        width = (pen.width - 2 * MARGIN - LABELS + GAP) / max(len(events) for _, _, events in self._shelves)
        for shelf, (name, needed, events) in enumerate(self._shelves):
            y = TOP + shelf * (CARD_HEIGHT + GAP)
            pen.text(name, MARGIN, y + 30, 17, WHITE if needed <= stars else MUTED, weight="BlackItalic")
            note = f"{needed} stars" if needed > stars else "Optional" * (not shelf)
            pen.text(note, MARGIN, y + 50, 14, MUTED, weight="Medium")
            for column, event in enumerate(events):
                self._draw_card(pen, event, MARGIN + LABELS + column * width, y, width - GAP)
        self._draw_details(pen, self._events[self.focus])
        self.draw_prompts(pen, MARGIN, pen.height - 24)

    def prompts(self) -> list[tuple[str, str]]:
        return [("accept", "Drive"), ("back", "Back")]

    def _draw_card(self, pen: Pen, event: Event, x: float, y: float, width: float) -> None:
        index, is_open = self._events.index(event), event in self._open
        if index == self.focus or event is self._next:
            pen.box(x - 3, y - 3, width + 6, CARD_HEIGHT + 6, ACCENT if index == self.focus else COOL, 9)
        pen.box(x, y, width, CARD_HEIGHT, CARD if is_open else INK, 7)
        kind = "NEXT" if event is self._next else event.kind.upper()
        pen.text(kind, x + 8, y + 15, 10, COOL if is_open else FAINT)
        pen.text(event.name, x + 8, y + 34, 14, WHITE if is_open else MUTED, fit=width - 12)
        if is_open:
            draw_stars(pen, x + 31, y + 49, 7, self._progress.stars(event.key))
        self.hotspot(x, y, width, CARD_HEIGHT, partial(self.move, "accept"), partial(self._focus_on, index))

    def _draw_details(self, pen: Pen, event: Event) -> None:
        left, right, best = MARGIN + 172, pen.width - MARGIN - 230, self._progress.events.get(event.key)
        exhibit = Exhibit(event.key, partial(_pictured, event), lambda: None, False)
        list(self._gallery.draw(pen, MARGIN + 148, DETAILS + 16, 0.0, [exhibit]))
        pen.text(event.name, left, DETAILS + 40, 28, weight="BlackItalic")
        rounds = len(event.tracks)
        facts = [event.kind.title(), f"{rounds} rounds" * (rounds > 1), event.time or "", event.weather or ""]
        facts.append(f"opens at {tier_of(event).stars} stars" * (event not in self._open))
        pen.text(", ".join(filter(None, facts)), left, DETAILS + 66, 16, ACCENT)
        pen.text(event.about, left, DETAILS + 94, 17, MUTED, weight="Medium", wrap=right - left - 30)
        for index, goal in enumerate(goals(event)):
            y = DETAILS + 34 + 28 * index
            draw_stars(pen, right + 22, y - 6, 8, index + 1, ACCENT if best and best.stars > index else MUTED)
            pen.text(goal, right + 62, y, 17)
        if best:
            pen.text(f"Your best: {best.figure}", right, DETAILS + 122, 16, ACCENT, fit=230)

    def animate(self, dt: float) -> None:
        if self._gallery.has_news:
            self.ui.screens.redraw()

    def close(self) -> None:
        self._gallery.close()
