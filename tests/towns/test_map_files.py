"""The forms in which a map's file may come, and those that are refused."""

import bz2
import gzip
import random
import re
import tempfile
import zipfile
from pathlib import Path

import numpy as np
import osmium
import pytest

from models.formats.files import FileError
from models.towns.sources import extract, map_file, opening
from models.towns.sources.osm import read_map

from .osm_files import CENTRE, OsmFile, square, village
from .stand_ins import REMARK


def converted(xml, kind="pbf"):
    with tempfile.TemporaryDirectory() as folder:
        with osmium.SimpleWriter(osmium.io.File(f"{folder}/map", kind)) as writer:
            osmium.apply(osmium.io.FileBuffer(xml, "osm"), writer)
        return Path(folder, "map").read_bytes()


def with_places_in_the_ways(xml):
    """As Overpass answers `out geom`."""
    places = dict(re.findall(rb'<node id="(\d+)" (lat="\S+" lon="\S+")>', xml))
    xml = re.sub(rb"<node [^>]*></node>\n", b"", xml)
    return re.sub(rb'<nd ref="(\d+)"', lambda node: node[0] + b" " + places[node[1]], xml)


FORMS = {
    "XML": lambda: village().xml(),
    "PBF": lambda: converted(village().xml()),
    "PBF of single nodes": lambda: converted(village().xml(), "pbf,pbf_dense_nodes=false,pbf_compression=none"),
    "gzip": lambda: gzip.compress(village().xml()),
    "bzip2": lambda: bz2.compress(village().xml()),
    "gzip of PBF": lambda: gzip.compress(converted(village().xml())),
    "ways before nodes": lambda: village().xml(order=lambda lines: lines[::-1]),
    "everything twice": lambda: village().xml(order=lambda lines: lines * 2),
    "an editor's negative numbers": lambda: village(first_id=-1, id_step=-1).xml(),
    "old and new nodes": lambda: village(first_id=21, id_step=-2).xml(),
    "numbers past 32 bits": lambda: village(first_id=13_000_000_000, id_step=99_999_999).xml(),
    "places in the ways": lambda: with_places_in_the_ways(village().xml()),
    "UTF-16": lambda: village().xml().decode().replace("UTF-8", "UTF-16").encode("utf-16"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_map_is_known_by_its_content_and_reads_the_same_in_every_form(form, tmp_path):
    (path := tmp_path / "download").write_bytes(FORMS[form]())
    town_map = read_map(path)
    assert town_map.name == "Littleton"
    assert town_map.centre == pytest.approx(CENTRE, abs=2e-5)
    streets = {way.tags["name"]: way for way in town_map.ways}
    assert len(town_map.ways) == len(streets) == 6
    assert streets["Row 1"].points == pytest.approx(np.array([[-80, -80], [0, -80], [80, -80]]), abs=0.05)
    assert streets["Row 2"].nodes[1] == streets["Lane 2"].nodes[1]
    assert [area.polygon.area for area in town_map.areas] == pytest.approx([144] * 4, abs=0.5)
    assert "OpenStreetMap contributors" in town_map.credits[0]
    assert not town_map.left_out


@pytest.mark.parametrize("form", ["XML", "PBF"])
def test_a_path_may_be_relative_and_in_any_script_and_nothing_is_left_behind(form, tmp_path, monkeypatch):
    (scratch := tmp_path / "Jürgen").mkdir()
    content = FORMS[form]()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    monkeypatch.chdir(tmp_path)
    Path("Москва 東京.osm").write_bytes(content)
    assert len(read_map(Path("Москва 東京.osm")).ways) == 6
    assert Path.cwd() == tmp_path
    assert not list(scratch.iterdir())


def zipped(content):
    with tempfile.TemporaryFile() as file:
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr("map.osm", content)
        file.seek(0)
        return file.read()


REFUSED = {
    "is empty": lambda: b"",
    "not an OpenStreetMap file": lambda: b'{"elements": []}',
    "is a ZIP file": lambda: zipped(village().xml()),
    "cut off.*XML": lambda: village().xml()[:-200],
    "cut off.*PBF": lambda: converted(village().xml())[:-20],
    "cut off; download it again$": lambda: gzip.compress(village().xml())[:-20],
    "its server gave up.*timed out": lambda: village().xml().replace(b"</osm>\n", REMARK),
    "history or changes": lambda: (
        b'<osmChange version="0.6"><create><node id="1" lat="1" lon="1"/></create></osmChange>'
    ),
    "no streets in it": lambda: OsmFile().xml(),
}


@pytest.mark.parametrize("problem", REFUSED)
def test_a_file_that_is_no_whole_map_is_refused_with_the_reason(problem, tmp_path):
    (path := tmp_path / "map.osm").write_bytes(REFUSED[problem]())
    with pytest.raises(FileError, match=f"^{re.escape(str(path))}: .*{problem}"):
        read_map(path)


@pytest.mark.parametrize(("form", "limit"), [("PBF", "MAX_PBF_BYTES"), ("XML", "MAX_XML_BYTES")])
def test_a_file_past_the_limit_is_refused_before_it_is_read(form, limit, tmp_path, monkeypatch):
    monkeypatch.setattr(opening, limit, 1_000_000)
    (path := tmp_path / "map").write_bytes(FORMS[form]().ljust(1_000_001))
    shares = []
    with pytest.raises(FileError, match=r"larger than the limit of 0\.001 GB"):
        read_map(path, progress=lambda doing, share: shares.append(share))
    assert shares == [0.0]


def test_a_small_file_cannot_unpack_past_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(opening, "MAX_XML_BYTES", 1_000_000)
    (path := tmp_path / "map.osm.gz").write_bytes(gzip.compress(village().xml().ljust(3_000_000)))
    with pytest.raises(FileError, match=r"larger than the limit of 0\.001 GB for XML"):
        read_map(path)


def test_only_the_points_near_the_square_count_towards_their_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(extract, "MAX_NODES", 50)
    path = village().grid(x=9000, streets=8).write(tmp_path / "map.osm")
    assert len(read_map(path, CENTRE, 500.0).ways) == 6
    with pytest.raises(FileError, match=r"limit of 50 points.*choose a smaller size"):
        read_map(path, OsmFile().projection.to_degrees(np.array([9000.0, 0.0])).tolist(), 1000.0)


def test_a_map_too_large_for_memory_reads_the_same(tmp_path, monkeypatch):
    path = village().write(tmp_path / "map.osm", order=lambda lines: lines[::-1])
    in_memory = read_map(path)
    monkeypatch.setattr(map_file, "MAX_BYTES_IN_MEMORY", 0)
    assert read_map(path).areas == in_memory.areas != []


def test_progress_only_rises_and_ends_at_one(tmp_path):
    shares = []
    read_map(village().write(tmp_path / "map.osm"), progress=lambda doing, share: shares.append(share))
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0.0, 1.0)


@pytest.mark.soak
@pytest.mark.parametrize("seed", range(40))
def test_a_damaged_map_is_read_or_refused_and_never_crashes(seed, tmp_path):
    file, chance = village(), random.Random(seed)
    file.way([(-3000, 150), (3000, 170)], natural="coastline")
    file.multipolygon([file.way(square(0, -130, 60))], [file.way(square(0, -130, 20))], natural="water")
    xml, path, refused = file.xml(), tmp_path / "map", 0
    for whole in (xml, converted(xml), converted(xml, "pbf,pbf_compression=none"), gzip.compress(xml)) * 10:
        content = bytearray(whole)
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(content))
            content[at : at + chance.choice((1, 1, 1, 0, 9))] = chance.choice((b"-", b"9", chance.randbytes(1)))
        path.write_bytes(content)
        try:
            town_map = read_map(path)
        except FileError as error:
            refused += 1
            assert str(error).startswith(str(path)) and "\n" not in str(error)
        else:
            assert all(np.abs(way.points).max() <= 0.5 * town_map.size for way in town_map.ways)
            assert all(area.polygon.is_valid for area in town_map.areas)
    assert refused
