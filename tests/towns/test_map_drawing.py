"""The map's picture, its names, its credit, and the view that pans and zooms it."""

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from game.ui.credits import Credits
from game.ui.palette import from_code
from game.ui.towns import style
from game.ui.towns.map_view import MapView
from game.ui.towns.painting import Sheet, paint_map
from game.ui.towns.street_names import place_names
from models.geometry.coverage import coverage
from models.towns.street import StreetKind
from tests.view.blank_canvas import blank_canvas

from .maps import hamlet

SHEET = Sheet(20.0, -10.0, 400, 300, 1.0)
CORNERS = st.tuples(st.floats(-10.0, 30.0), st.floats(-10.0, 30.0))


@given(st.tuples(CORNERS, CORNERS, CORNERS))
def test_a_triangle_covers_as_many_pixels_as_its_area_in_the_picture(corners):
    area = shapely.MultiPoint(corners).convex_hull.intersection(shapely.box(0, 0, 20, 16)).area
    # A level edge is found to an eighth of a pixel, along the picture's width.
    assert coverage(np.array([corners]), 20, 16).sum() == pytest.approx(area, abs=5.0)


def test_streets_houses_and_water_are_painted_where_they_are():
    pixels = paint_map(hamlet().town, SHEET)
    street = style.STREET_STYLES[StreetKind.RESIDENTIAL].colour
    for place, colour in {(60, 0): street, (51, 17): style.BUILDING_COLOUR, (60, -60): style.WATER_COLOUR}.items():
        column, row = SHEET.to_pixels(np.array(place)).astype(int)
        assert pixels[row, column] / 255 == pytest.approx(from_code(colour)[:3], abs=0.01), place


def test_each_name_lies_on_its_own_street_and_is_not_upside_down():
    town = hamlet().town
    names = place_names(town, SHEET)
    assert len(names) >= 3
    for name, x, y, angle in names:
        lines = [SHEET.to_pixels(street.points) for street in town.site.streets if street.name == name]
        assert shapely.MultiLineString(lines).distance(shapely.Point(x, y)) < 3.0 and -90.0 <= angle <= 90.0


def test_zooming_keeps_the_place_under_the_cursor_and_the_town_cannot_be_lost():
    view, pen = MapView(hamlet().town, 300.0), blank_canvas().layer()
    view.build(pen)
    view.build_names(pen)
    cursor = (700.0, 250.0)
    before = view.to_town(cursor)
    view.zoom(2.0, cursor)
    assert view.scale == 0.5 and view.to_town(cursor) == pytest.approx(before)
    view.pan(1e6, -1e6)
    assert view.to_town(view.middle_spot) == (250.0, 250.0)


def test_the_credit_stays_when_all_else_is_hidden_for_a_photo():
    canvas = blank_canvas()
    credits = Credits(canvas)
    credits.resize()
    canvas.layer().text("Lap 1", 0, 0, 20)
    credits.show(("The map", "The heights"))
    canvas.show(False)
    assert canvas.visible_texts() == ["The map  \N{MIDDLE DOT}  The heights"]
