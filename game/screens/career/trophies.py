"""All that a player has won: trophies, medals and totals."""

from collections import Counter

from game.career.events import MAX_STARS, all_events
from game.career.rewards import total_stars
from game.saves.profile import Profile
from game.screens.common.menu import LEFT, Menu, Row
from game.shell.screen import Ui
from game.ui.awards import PODIUM_STEPS, draw_trophy
from game.ui.canvas import Pen
from game.ui.cards import MEDAL_COLOURS
from game.ui.dial import distance_text
from game.ui.palette import FAINT, MUTED, WHITE

TROPHY_SPACING = 116.0  # canvas units


class TrophiesScreen(Menu):
    title = "Trophies"
    width = 840.0

    def __init__(self, ui: Ui, profile: Profile) -> None:
        super().__init__(ui)
        progress = profile.career.value
        seasons = profile.seasons.value.finished()
        events = all_events()
        # A cup's stars stand for a place: three for first, two for second and one for third.
        self._places = {
            event.name: MAX_STARS + 1 - progress.stars(event.key) for event in events if event.kind == "cup"
        }
        self._places["Championship"] = min((season.place for season in seasons), default=len(PODIUM_STEPS) + 1)
        self._medals = Counter(profile.medals.won(key, record) for key, record in profile.records.all.items())
        driven = progress.events.values()
        self._totals = {
            "Stars": f"{total_stars(progress)} / {MAX_STARS * len(events)}",
            "Events won": str(sum(best.stars == MAX_STARS for best in driven)),
            "Events driven": str(sum(best.attempts for best in driven)),
            "Career distance": distance_text(sum(best.metres for best in driven), profile.settings.value.miles),
            "Championships": str(sum(season.place == 1 for season in seasons)),
        }

    def rows(self) -> list[Row]:
        return [Row("Back", self.back)]

    def decorate(self, pen: Pen) -> None:
        for index, (name, place) in enumerate(self._places.items()):
            x = LEFT + 70 + TROPHY_SPACING * index
            won = place <= len(PODIUM_STEPS)
            draw_trophy(pen, x, 330, 92, MEDAL_COLOURS[PODIUM_STEPS[place - 1].medal] if won else FAINT)
            pen.text(name, x, 356, 15, WHITE if won else MUTED, "centre")
        for index, (medal, colour) in enumerate(MEDAL_COLOURS.items()):
            x = LEFT + 40 + 200 * index
            pen.disc(x, 432, 22, colour if self._medals[medal] else FAINT)
            pen.text(f"{self._medals[medal]} {medal}", x + 34, 440, 21)
        for index, (name, figure) in enumerate(self._totals.items()):
            pen.text(figure, LEFT + 14 + 168 * index, 548, 30, weight="BlackItalic")
            pen.text(name, LEFT + 14 + 168 * index, 574, 15, MUTED, weight="Medium")
