"""Changes to different parts of one setting are all kept, from two open copies of the game or from a stand-in."""

from contextlib import closing
from types import SimpleNamespace

from game.saves.profile import Profile
from game.saves.settings import Settings
from game.screens.setup.garage import GarageScreen
from input.bindings import Binding
from input.controls import PRESETS
from models.cars.setup import Setup
from tests.helpers import car


def saved_after(first_change, second_change):
    """The settings after two copies of the game, both started before either saves, each make a change."""
    with closing(Profile()) as second:
        with closing(Profile()) as first:
            first_change(first.settings)
        second_change(second.settings)
    with closing(Profile()) as later:
        return later.settings.value


def slide(slider, steps):
    demo = SimpleNamespace(car=car("rally"))
    return lambda settings: GarageScreen._slide(SimpleNamespace(_settings=settings, _demo=demo), slider, steps)


def test_different_sliders_of_one_car():
    saved = saved_after(slide("springs", 2), slide("gearing", -1))
    assert saved.setup_of(car("rally")) == Setup(springs=2, gearing=-1)


def test_the_gearbox_and_a_preset_of_assists():
    preset = next(name for name in PRESETS if name != Settings().assist_preset)
    saved = saved_after(lambda one: one.set(automatic_gears=False), lambda other: other.set_assist_preset(preset))
    assert saved.assist_preset == preset and not saved.automatic_gears


def test_a_stand_in_takes_no_slider_and_no_pad_back_to_its_default():
    learnt = {"Wheel": {"face_a": Binding("button", "#1")}}
    earlier = Settings(setups={"car": Setup(springs=2, gearing=1)}, pads=learnt)
    merged = earlier.merged(Settings(setups={"car": Setup(gearing=-1)}, pads={"Wheel": {}, "Pad": {}}))
    assert merged.setups == {"car": Setup(springs=2, gearing=-1)} and merged.pads == learnt | {"Pad": {}}
