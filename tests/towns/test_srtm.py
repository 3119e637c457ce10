"""Heights from SRTM's files."""

import random
import zipfile

import numpy as np
import pytest

from models.formats.files import FileError
from models.towns.sources.features import SEA_TAGS
from models.towns.sources.osm import read_map
from models.towns.sources.projection import Projection
from models.towns.sources.srtm import read_tile, srtm_heights

from .osm_files import CENTRE, village

SIDE = 1201
VOID = -32768
ROWS, COLUMNS = np.indices((SIDE, SIDE))


def write_tile(path, heights=0):
    path.write_bytes(np.broadcast_to(heights, (SIDE, SIDE)).astype(">i2").tobytes())
    return path


def heights_at(path, centre, *points):
    grid, left_out = srtm_heights(read_tile(path), Projection(*centre), 1000.0)
    middle = len(grid.heights) // 2
    return [grid.heights[middle + round(y / grid.cell), middle + round(x / grid.cell)] for x, y in points], left_out


@pytest.mark.parametrize(("name", "centre"), [("N61E024.hgt", (61.25, 24.75)), ("s34w071.HGT", (-33.75, -70.25))])
def test_rows_run_from_the_north_and_columns_from_the_west(name, centre, tmp_path):
    path = write_tile(tmp_path / name, 3 * ROWS + COLUMNS)
    (middle, north, east), _ = heights_at(path, centre, (0, 0), (0, 900), (900, 0))
    steps = (Projection(*centre).to_degrees(np.array([900.0, 900.0])) - centre) * 1200
    assert (middle, north, east) == pytest.approx([3600, 3600 - 3 * steps[0], 3600 + steps[1]], abs=0.05)


def test_a_void_is_filled_from_its_rim(tmp_path):
    path = write_tile(tmp_path / "N61E024.hgt", np.where(np.hypot(ROWS - 600, COLUMNS - 600) < 4, VOID, 250))
    assert heights_at(path, (61.5, 24.5), (0, 0))[0] == pytest.approx([250])


def test_a_town_on_the_edge_uses_the_next_tile_or_names_it(tmp_path):
    path, centre = write_tile(tmp_path / "S17E179.hgt", 10), (-16.5, 179.9999)
    heights, left_out = heights_at(path, centre, (-300, 0), (300, 0))
    assert heights == pytest.approx([10, 10]) and "S17W180.hgt" in left_out[0]
    write_tile(tmp_path / "S17W180.hgt", 20)
    assert heights_at(path, centre, (-300, 0), (300, 0)) == (pytest.approx([10, 20]), [])


def test_a_zipped_tile_is_credited_and_the_sea_floor_does_not_drag_the_shore_under(tmp_path):
    with zipfile.ZipFile(tmp_path / "N61E024.SRTMGL3.hgt.zip", "w") as archive:
        archive.write(write_tile(tmp_path / "inside.hgt", np.where(ROWS > 950, -40, 30)), "N61E024.hgt")
    file = village()
    file.way([(-5000, -200), (5000, -200)], natural="coastline")
    town_map = read_map(file.write(tmp_path / "map.osm"), CENTRE, 400.0, tmp_path / "N61E024.SRTMGL3.hgt.zip")
    assert SEA_TAGS in [area.tags for area in town_map.areas]
    assert (town_map.heights.heights.min(), town_map.heights.heights.max()) == pytest.approx((0, 30))
    assert "Shuttle Radar" in town_map.credits[1]


@pytest.mark.parametrize(
    ("name", "height", "length", "problem"),
    [
        ("N43E007.hgt", 0, None, "does not cover 61.2100,24.8300, which is in N61E024.hgt"),
        ("heights.hgt", 0, None, "only its name says where"),
        ("N61E024.hgt", 0, 5000, "not a whole SRTM file"),
        ("N61E024.hgt", VOID, None, "has no heights at"),
        ("N61E024.hgt.zip", 0, None, "cannot be unpacked"),
    ],
)
def test_the_wrong_file_is_refused_with_the_reason(name, height, length, problem, tmp_path):
    path = write_tile(tmp_path / name, height)
    path.write_bytes(path.read_bytes()[:length])
    with pytest.raises(FileError, match=problem):
        heights_at(path, CENTRE)


def test_noise_is_refused_and_so_are_bytes_in_the_wrong_order(tmp_path):
    for content in (random.Random(1).randbytes(2 * SIDE * SIDE), (300 + ROWS).astype("<i2").tobytes()):
        (path := tmp_path / "N61E024.hgt").write_bytes(content)
        with pytest.raises(FileError, match="not the heights of any land"):
            read_tile(path)
