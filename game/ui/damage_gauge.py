"""Shows where a car is hurt, and what that does to it."""

from math import ceil

from game.race.blows import FRONT_WHEEL
from game.race.handicap import handicap_of, severity
from models.cars.damage import UNDAMAGED, Damage, Part, Strip
from physics.settings import VehicleSettings

from .canvas import Pen
from .palette import ACCENT, ALARM, MUTED, WHITE, Rgba

WIDTH = 196.0  # canvas units
HEIGHT = 92.0  # canvas units
SOUND: Rgba = (0.27, 0.31, 0.42, 1.0)
SEVERE = 0.5  # share of the worst that damage can be, from which it is drawn in ALARM
MINUS = "\N{MINUS SIGN}"
# The car from above, as (x, y, width, height) in canvas units.
PLAN = {
    "front bumper": (20, 9, 26, 4),
    "engine": (21, 15, 24, 19),
    "left wheel": (12, 18, 7, 15),
    "right wheel": (47, 18, 7, 15),
    "left side": (15, 36, 6, 39),
    "right side": (45, 36, 6, 39),
    "roof": (23, 36, 20, 27),
    "tail": (23, 65, 20, 10),
    "wing": (15, 78, 36, 5),
}


class DamageGauge:
    """Its top left corner is at the pen's origin."""

    def __init__(self, pen: Pen, car: VehicleSettings) -> None:
        self._car = car
        pen.plate(pen.box_outline(0, 0, WIDTH, HEIGHT))
        self._areas = {name: pen.box(*box, WHITE, 2) for name, box in PLAN.items()}
        names = ["POWER", "PULL", "DRAG"]
        if car.downforce:
            names.append("DOWNFORCE")
        self._figures = {}
        for row, name in enumerate(names):
            y = 0.5 * HEIGHT + 5 + 20 * (row - 0.5 * (len(names) - 1))
            pen.text(name, 64, y, 12, MUTED)
            self._figures[name] = pen.text("", WIDTH - 10, y, 14, align="right")
        self._show(UNDAMAGED)

    def update(self, damage: Damage) -> None:
        if damage is not self._shown:
            self._show(damage)

    def _show(self, damage: Damage) -> None:
        self._shown = damage
        for name, hurt in self._severities(damage).items():
            self._areas[name].set_color_scale(_colour(hurt))
        handicap = handicap_of(damage, self._car)
        pull = "LEFT" if handicap.pull > 0.0 else "RIGHT"
        for name, effect, text in (
            ("POWER", handicap.power_loss, MINUS + _percentage(handicap.power_loss)),
            ("PULL", handicap.pull, pull),
            ("DRAG", handicap.extra_drag, "+" + _percentage(handicap.extra_drag)),
            ("DOWNFORCE", handicap.downforce_loss, MINUS + _percentage(handicap.downforce_loss)),
        ):
            if figure := self._figures.get(name):
                figure.set(text if effect else "OK")
                figure.tint(ACCENT if effect else WHITE)

    def _severities(self, damage: Damage) -> dict[str, float]:
        return {
            "front bumper": 1.0 if damage.is_broken(Part.FRONT_BUMPER) else 0.0,
            "engine": severity(damage, Strip.FRONT),
            "left wheel": severity(damage, Strip.LEFT, FRONT_WHEEL),
            "right wheel": severity(damage, Strip.RIGHT, FRONT_WHEEL),
            "left side": severity(damage, Strip.LEFT),
            "right side": severity(damage, Strip.RIGHT),
            "roof": max(severity(damage, Strip.TOP_LEFT), severity(damage, Strip.TOP_RIGHT)),
            "tail": severity(damage, Strip.REAR),
            "wing": 1.0 if damage.is_broken(Part.REAR_WING) else 0.0,
        }


def _percentage(share: float) -> str:
    """Rounded up, so that no effect reads as 0%."""
    return f"{ceil(round(100.0 * share, 6))}%"


def _colour(hurt: float) -> Rgba:
    if hurt >= SEVERE:
        return ALARM
    return ACCENT if hurt else SOUND
