import numpy as np
import pytest

from models.catalogue import load_track
from models.formats.files import FileError, Source
from models.tracks.circuit import Circuit
from tests.helpers import FAULTS

OBLONG = "x = 0, y = 0", "x = 200, y = 0", "x = 200, y = 150", "x = -200, y = 150", "x = -200, y = 0"
SETTINGS = ["z = 4", "radius = 30", "width = 20", "bank = 9", 'surface = "snow"', "jump = 2"]


def toml(*points):
    return Source("t.toml", f'name = "T"\npoints = [{", ".join(f"{{ {point} }}" for point in points)}]')


def shape(*points):
    road = Circuit(toml(*points)).road
    return [column.tolist() for column in (road.centre, road.edge, road.tilt, road.surface)]


def with_third(*settings):
    """The oblong's shape, with its third point given once for each of `settings`."""
    repeats = [f"{OBLONG[2]}, {setting}" if setting else OBLONG[2] for setting in settings]
    return shape(*OBLONG[:2], *repeats, *OBLONG[3:])


def ring(angles, decimals=3):
    rows = "".join(f"{100 * np.cos(a):.{decimals}f},{100 * np.sin(a):.{decimals}f},5,6\n" for a in angles)
    return Circuit(Source("ring.csv", "x_m,y_m,w_tr_right_m,w_tr_left_m\n" + rows))


def test_a_jump_on_a_repeated_point_is_built():
    road = load_track(str(FAULTS / "dup-jump.toml")).road
    assert road.kicker.max() == 2 and road.centre[road.kicker.argmax(), :2] == pytest.approx((100, 150), abs=3.5)


@pytest.mark.parametrize("setting", SETTINGS)
def test_a_repeated_point_keeps_a_setting_from_either(setting):
    assert with_third(setting, "") == with_third("", setting) == with_third(setting) != with_third("")


def test_settings_add_up_over_several_repeats_and_the_later_wins():
    assert with_third("width = 8", *SETTINGS, "") == with_third(", ".join(SETTINGS))


def test_a_last_point_that_repeats_the_first_gives_it_its_settings():
    assert shape(*OBLONG, OBLONG[0] + ", width = 20") == shape(OBLONG[0] + ", width = 20", *OBLONG[1:])


def test_a_repeat_whose_radius_has_no_room_still_loads():
    assert with_third("radius = 900, jump = 2", "") == with_third("jump = 2")


@pytest.mark.parametrize(
    ("angles", "decimals"),
    [
        (np.arange(0, 2 * np.pi, 0.0003), 3),
        (np.arange(0, 2 * np.pi, 0.0004), 2),
        (np.arange(0, 2 * np.pi, 0.0005), 3),
        (np.concatenate([np.arange(0, 3, 0.0003), np.arange(3, 6.25, 0.05)]), 3),
    ],
    ids=["3 cm", "4 cm, coarsely rounded", "5 cm", "half of the lap"],
)
def test_points_a_few_centimetres_apart_give_the_road_that_they_describe(angles, decimals):
    centre = ring(angles, decimals).road.centre
    assert np.hypot(*centre[:, :2].T) == pytest.approx(99.5, abs=0.2)
    assert centre[0, :2] == pytest.approx((99.5, 0), abs=1.1)


def test_points_in_only_two_places_are_refused_for_that():
    with pytest.raises(FileError, match="at least 3 different places"):
        Circuit(toml("x = 0, y = 0", "x = 300, y = 0", "x = 300, y = 0"))


def test_the_limit_is_on_the_straight_lines_as_the_manual_says():
    square = load_track(str(FAULTS / "tiny.toml"))
    assert square.length == pytest.approx(313, abs=1)
    with pytest.raises(FileError, match="straight lines through the points come to 399 m; that must be 400 to"):
        Circuit(Source("t.toml", square.source.text.replace("100", "99.9")))
