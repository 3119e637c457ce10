"""Panels of figures about a track or a car."""

from game.race.laps import clock_text
from game.saves.medals import medal_won
from game.saves.records import Record
from models.cars.setup import STOCK, Setup, tuned
from models.cars.spec import Car
from models.cars.top_speed import top_speed
from models.tracks.track import Track
from physics.suspension import cornering_grip
from physics.tyres import ASPHALT, GRAVEL

from .canvas import Pen
from .dial import distance_text, speed_in_units
from .minimap import Minimap
from .palette import ACCENT, FAINT, MUTED, PANEL, WHITE, Rgba

WIDTH = 340.0  # canvas units
RPM_NEWTON_METRES_PER_KILOWATT = 9549.0
MEDAL_COLOURS: dict[str, Rgba] = {
    "platinum": (0.62, 0.95, 1.0, 1.0),
    "gold": (1.0, 0.8, 0.2, 1.0),
    "silver": (0.82, 0.86, 0.92, 1.0),
    "bronze": (0.82, 0.52, 0.3, 1.0),
}


def draw_track_card(pen: Pen, track: Track, record: Record, medals: dict[str, float], miles: bool) -> None:
    route = track.route
    pen.box(0, 0, WIDTH, 232 if route else 92, PANEL, 14)
    pen.text(track.name, 20, 38, 22, weight="BlackItalic", fit=230)
    if not route:
        pen.text(f"Best score  {record.score:,}", 20, 70, 17, MUTED)
        return
    pen.text(distance_text(track.length, miles), WIDTH - 20, 38, 16, MUTED, "right")
    Minimap(pen.group(24, 62), route.road, 150, 120)
    draw_medals(pen.group(200, 52), record, medals)
    pen.text("YOUR BEST", 20, 214, 13, MUTED)
    if record.lap_ms:
        pen.text(clock_text(record.lap_ms / 1000), WIDTH - 20, 215, 18, ACCENT, "right")
    else:
        pen.text("No time yet", WIDTH - 20, 215, 18, MUTED, "right")


def draw_medals(pen: Pen, record: Record, medals: dict[str, float]) -> None:
    """A column of the times to beat. Those that the record has won are lit."""
    won = medal_won(medals, record.lap_ms / 1000)
    for row, (medal, colour) in enumerate(MEDAL_COLOURS.items()):
        y = 24 + 33 * row
        pen.text(medal.upper(), 28, y - 15, 11, colour)
        pen.disc(10, y - 11, 9, colour if won and medals[won] <= medals[medal] else FAINT)
        pen.text(clock_text(medals[medal])[:-2] if medals else "\N{HORIZONTAL ELLIPSIS}", 28, y + 1, 17)


def draw_car_card(pen: Pen, car: Car, miles: bool, setup: Setup = STOCK) -> None:
    settings = tuned(car.settings, setup)
    top = top_speed(settings)
    power = max(rpm * torque for rpm, torque in settings.torque_curve) / RPM_NEWTON_METRES_PER_KILOWATT
    road_grip = cornering_grip(settings, ASPHALT)
    gravel_grip = cornering_grip(settings, GRAVEL)
    drive = {0.0: "Rear drive", 1.0: "Front drive"}.get(settings.front_drive, "All-wheel drive")
    # Each figure has a name, a value, and the share of its bar that is filled.
    figures = (
        ("Top speed", "{:.0f} {}".format(*speed_in_units(top, miles)), top / 85.0),
        ("Power", f"{power:.0f} kW", power / 340.0),
        ("Weight", f"{settings.mass:.0f} kg", settings.mass / 1700.0),
        ("Road grip", f"{road_grip:.2f}", (road_grip - 0.7) / 0.7),
        ("Gravel grip", f"{gravel_grip:.2f}", (gravel_grip - 0.4) / 0.7),
    )
    pen.box(0, 0, WIDTH, 66 + 26 * len(figures), PANEL, 14)
    pen.text(car.name, 20, 38, 22, weight="BlackItalic", fit=120)
    pen.text(f"{car.class_name}, {drive.lower()}", WIDTH - 20, 38, 14, MUTED, "right")
    for row, (name, value, share) in enumerate(figures):
        y = 72 + 26 * row
        pen.text(name, 20, y, 15, MUTED, weight="Medium")
        pen.box(116, y - 9, 120, 7, FAINT, 3)
        pen.box(116, y - 9, 120 * min(1.0, max(0.06, share)), 7, ACCENT, 3)
        pen.text(value, WIDTH - 20, y, 15, WHITE, "right")
