"""The panels that show a daily road and the streak."""

from datetime import date

from game.race.laps import clock_text
from game.saves.daily import ONE_DAY, DailyResults, DayResult, medal_rank
from game.ui.canvas import Pen
from game.ui.cards import MEDAL_COLOURS
from game.ui.dial import distance_text
from game.ui.palette import ACCENT, FAINT, INK, MUTED, PANEL, WHITE, Rgba
from game.ui.pictures import SIZE as PICTURE_SIZE

from .preview import DayPreview
from .words import DOT, conditions_text, date_text, streak_text

WIDTH = 400.0  # canvas units
MARGIN = 40.0  # canvas units from the window's edge
PADDING = 20.0  # canvas units
ROAD_HEIGHT = 268.0  # canvas units
STREAK_HEIGHT = 64.0  # canvas units
WEEK = 7  # days
NO_MEDAL_COLOUR: Rgba = (0.42, 0.66, 0.5, 1.0)


def result_colour(result: DayResult | None) -> Rgba:
    """Its medal's, or a plain one for a finish with no medal."""
    return MEDAL_COLOURS.get(result.medal, NO_MEDAL_COLOUR) if result else FAINT


def draw_panel(pen: Pen, top: float, height: float) -> Pen:
    """Draw a panel at the right of the window, and return a pen at its corner."""
    panel = pen.group(pen.width - MARGIN - WIDTH, top)
    panel.box(0, 0, WIDTH, height, PANEL, 14)
    return panel


def draw_road(pen: Pen, preview: DayPreview, corner_text: str, miles: bool) -> None:
    plan = preview.plan
    result = preview.result
    right = WIDTH - PADDING
    pen.text(f"DAILY ROAD{DOT}{date_text(plan.day).upper()}", PADDING, 30, 13, ACCENT, weight="Black")
    pen.text(corner_text, right, 30, 13, MUTED, "right", "Medium")
    pen.text(plan.name, PADDING, 62, 28, weight="BlackItalic", fit=WIDTH - 2 * PADDING)
    pen.text(f"{plan.kind.capitalize()}{DOT}{plan.character.label}", PADDING, 85, 16, MUTED, weight="Medium")
    if preview.picture is None:
        pen.box(PADDING, 98, *PICTURE_SIZE, FAINT, 2)
    else:
        pen.picture(preview.picture, PADDING, 98, *PICTURE_SIZE)
    for row, (medal, colour) in enumerate(MEDAL_COLOURS.items()):
        y = 125 + 33 * row
        won = result and medal_rank(result.medal) >= medal_rank(medal)
        limit = clock_text(preview.medals[medal])[:-2] if preview.medals else "\N{HORIZONTAL ELLIPSIS}"
        pen.disc(274, y - 12, 9, colour if won else FAINT)
        pen.text(medal.upper(), 292, y - 16, 11, colour)
        pen.text(limit, 292, y, 17)
    facts = [preview.car.name, conditions_text(plan)]
    if preview.track:
        facts.append(distance_text(preview.track.length, miles))
    pen.text(DOT.join(facts), PADDING, 251, 16, weight="Medium")
    if result and result.lap_ms:
        pen.text(f"You {clock_text(result.seconds)}", right, 251, 17, ACCENT, "right")


def draw_streak(pen: Pen, results: DailyResults, today: date) -> None:
    """The streak in words, over a disc for each day of the week up to today."""
    colour = ACCENT if results.streak(today) else MUTED
    pen.box(PADDING, 0, WIDTH - 2 * PADDING, 1.5, FAINT, 0.5)
    pen.text(streak_text(results, today), PADDING, 23, 16, colour)
    for column in range(WEEK):
        day = today - (WEEK - 1 - column) * ONE_DAY
        x = PADDING + 12 + 31 * column
        result = results.on(day) if results.counts(day) else None
        if day == today:
            pen.disc(x, 46, 14, WHITE)
            pen.disc(x, 46, 12.5, PANEL)
        pen.disc(x, 46, 11, result_colour(result))
        pen.text(f"{day:%a}"[0], x, 50, 12, INK if result else MUTED, "centre")
