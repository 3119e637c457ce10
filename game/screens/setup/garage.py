"""Choosing a car, its paint and livery, and its set-up."""

from functools import partial

from msgspec.structs import asdict

from game.career.rewards import liveries_won
from game.saves.profile import Profile
from game.screens.common.demo import Preview
from game.screens.common.menu import Row, choice
from game.shell.screen import Ui
from models.cars.setup import MAX_SLIDER_STEPS, STOCK
from models.cars.spec import Livery

from .race import SetupScreen

# Each slider has a label, a word for less, a word for more, and a note on its trade-off.
SLIDERS = {
    "gearing": ("Gearing", "Longer", "Shorter", "Shorter pulls harder in each gear, but runs out of revs sooner."),
    "brake_balance": ("Brakes", "Rearward", "Forward", "Forward is steadier. Rearward turns in, and can spin."),
    "springs": (
        "Springs", "Softer", "Stiffer", "Stiffer leans less, and holds asphalt better. Softer suits gravel and kerbs."
    ),
    "downforce": ("Downforce", "Less", "More", "More grips harder in fast corners, and costs speed on the straights."),
    "grip_balance": (
        "Grip balance", "Rearward", "Forward", "Anti-roll bars. Forward turns harder, but the tail goes sooner."
    ),
}  # fmt: skip


class GarageScreen(SetupScreen):
    title = "Garage"
    row_height = 39.0

    def __init__(self, ui: Ui, profile: Profile, demo: Preview) -> None:
        super().__init__(ui, profile, demo, demo.choice)
        self.focus = 1

    def close_up(self, row: Row) -> bool:
        return True

    def first_row(self) -> Row:
        """Nothing is driven from here, so a broken track or car does not stand in its way."""
        return Row("Done", self.back)

    def choices(self) -> list[Row]:
        settings = self._settings.value
        car, paint, _ = self._car_rows()
        liveries = liveries_won(self._profile.career.value)
        about = "Stars in the career win more liveries and paints."
        rows = [
            car,
            paint,
            choice("Livery", liveries, settings.livery, self._choose_livery, settings.livery.capitalize(), about),
        ]
        setup = settings.setup_of(self._demo.car)
        for field, (label, less, more, trade_off) in SLIDERS.items():
            steps = getattr(setup, field)
            text = f"{more if steps > 0 else less} {abs(steps)}" if steps else "Standard"
            slide = partial(self._slide, field)
            rows.append(
                choice(label, range(-MAX_SLIDER_STEPS, MAX_SLIDER_STEPS + 1), steps, slide, text, trade_off, wrap=False)
            )
        return [*rows, Row("Standard set-up", self._restore_setup, note="Each car keeps its own, in every mode.")]

    def _choose_livery(self, livery: Livery) -> None:
        self._settings.set(livery=livery)
        self._preview()

    def _slide(self, field: str, steps: int) -> None:
        self._settings.set_sliders(self._demo.car, **{field: steps})

    def _restore_setup(self) -> None:
        self._settings.set_sliders(self._demo.car, **asdict(STOCK))
