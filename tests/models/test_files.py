from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given

from game.cli.simulate import read_script
from models.cars.spec import load_car, parse_car
from models.catalogue import load_track
from models.formats.files import MAX_BYTES, FileError, Source
from models.tracks.circuit import Circuit
from tests.helpers import SAMPLES, TINY, car, track
from tests.mangling import mangled

HATCHBACK = car("hatchback").source.text
RING = "# x_m,y_m,w_tr_right_m,w_tr_left_m\n" + "".join(
    f"{140 * np.cos(angle):.3f},{90 * np.sin(angle):.3f},5.5,6.25\n"
    for angle in np.linspace(0, 2 * np.pi, 60, endpoint=False)
)
SCRIPT = "time_s,throttle,brake,steer,handbrake\n0,1,0,0,0\n1.5,0.5,0,-0.25,1\n3,0,1,0,0\n"


def columns_reversed(text):
    return "\n".join(",".join(line.lstrip("# ").split(",")[::-1]) for line in text.splitlines())


AS_SAVED = {
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n"),
}
AS_TABULATED = AS_SAVED | {
    "semicolons and decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t"),
    "spaces": lambda text: text.replace(",", " , "),
    "capitals": str.upper,
    "title": lambda text: "My circuit, surveyed in May\n,,,\n" + text,
    "empty rows": lambda text: text.replace("\n", "\n,,,\n"),
    "quotes": lambda text: "\n".join('"' + line.replace(",", '","') + '"' for line in text.splitlines()),
    "trailing separators": lambda text: text.replace("\n", ",,\n"),
    "columns reversed": columns_reversed,
}


def save(folder, name, text):
    path = folder / "Café señor" / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path


@pytest.mark.parametrize("change", AS_TABULATED)
def test_tables_load_however_they_were_saved(tmp_path, change):
    assert (
        load_track(str(save(tmp_path, "ring.CSV", AS_TABULATED[change](RING)))).digest
        == Circuit(Source("ring.csv", RING)).digest
    )
    script = read_script(save(tmp_path, "keys.csv", AS_TABULATED[change](SCRIPT)))
    assert script.ticks.tolist() == [0, 360, 720]
    assert script.rows.tolist() == [[1, 0, 0, 0], [0.5, 0, -0.25, 1], [0, 1, 0, 0]]


@pytest.mark.parametrize(
    "change",
    [
        *AS_SAVED.values(),
        lambda text: text.replace("name", "Name").replace("[body]", "[BODY]").replace('"hatchback"', '"Hatchback"'),
    ],
)
def test_toml_loads_however_it_was_saved(tmp_path, change):
    assert load_car(str(save(tmp_path, "my car.toml", change(HATCHBACK)))).settings == car("hatchback").settings
    assert load_track(str(save(tmp_path, "my track.toml", change(TINY)))).digest == track("tiny").digest


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        (
            "car.toml",
            HATCHBACK.replace("mass_kg = 1120", "mass_kg = -3"),
            r"chassis\.mass_kg: expected a number >= 400",
        ),
        ("car.toml", HATCHBACK.replace("mass_kg = 1120", "mass_kg = nan"), r"chassis\.mass_kg"),
        ("car.toml", HATCHBACK.replace("mass_kg", "mas_kg"), "chassis: unknown field `mas_kg`"),
        ("car.toml", HATCHBACK.replace("#f2542d", "red"), r"body\.paint: expected a colour"),
        ("car.toml", HATCHBACK.replace("[3.1,", "[0.5,"), "gearbox: ratios must fall"),
        ("car.toml", HATCHBACK.replace("format = 1", "format = 2"), "needs a newer version"),
        ("car.toml", HATCHBACK.replace('"Pip"', r'"\u0001red\u0001Pip"'), "name: expected one line of text"),
        ("t.toml", TINY.replace("y = 60,", 'y = "far",', 1), r"points #3\.y: expected a number, got text"),
        ("t.toml", TINY.replace("radius = 28", "radius = 50", 1), "points #2: this is 18 m too near the next point"),
        ("t.toml", TINY.replace("80", "8"), "must be 400 to 30000 m"),
        ("t.toml", TINY.replace("x = 0,", "x = 0, z = 90,"), r"points #\d: the road is steeper"),
        ("t.toml", 'theme = "mars"\n' + TINY, "theme: unknown choice 'mars'; choose from .*coast"),
        ("t.toml", TINY[:-4], r"line \d|end of document"),
        ("t.toml", "a = " + "[" * 100_000, "nested too deeply"),
        ("t.toml", "#" * (MAX_BYTES + 1), "larger than the limit"),
        ("t.toml", TINY.encode("utf-16"), "not UTF-8"),
        ("t.csv", RING.replace("w_tr_left_m", "left"), "no column called w_tr_left_m"),
        ("t.csv", RING.replace("6.25", "wide", 1), "row 2: w_tr_left_m: expected a number, got 'wide'"),
        ("t.csv", RING.replace(".", ","), "row 2: 8 values under 4 column names"),
        ("t.csv", RING.replace("140.000", "#N/A", 1), "row 2: x_m: expected a number, got '#N/A'"),
        ("t.csv", RING.replace("140.000", '"1,400"', 1), "row 2: the numbers use both"),
        ("t.csv", RING.replace(",5.5,", ",-5.5,"), "row 2: has a negative width"),
    ],
    ids=range(22),
)
def test_a_mistake_names_the_file_the_place_and_the_fault(tmp_path, name, text, complaint):
    with pytest.raises(FileError, match=complaint) as raised:
        (load_car if name == "car.toml" else load_track)(str(save(tmp_path, name, text)))
    assert name in str(raised.value) and "\n" not in str(raised.value)


def test_records_follow_what_decides_the_time_and_nothing_else():
    assert (
        parse_car(Source("", HATCHBACK.replace("Pip", "Pop").replace("f2542d", "000000"))).digest
        == car("hatchback").digest
    )
    assert parse_car(Source("", HATCHBACK.replace("1120", "1119"))).digest != car("hatchback").digest
    assert Circuit(Source("", TINY.replace("Tiny", "Wee") + "# a note")).digest == track("tiny").digest
    assert Circuit(Source("", TINY.replace("60", "61"))).digest != track("tiny").digest


def test_files_of_format_1_still_open():
    assert load_car(str(SAMPLES / "format-1" / "car.toml")).settings.mass == 1260
    assert load_track(str(SAMPLES / "format-1" / "track.toml")).length == pytest.approx(2087, abs=1)


@given(mangled(HATCHBACK), mangled(TINY), mangled(RING), mangled(SCRIPT))
def test_mangled_files_load_whole_or_are_refused(tmp_path_factory, car_text, toml, table, script):
    with suppress(FileError):
        assert parse_car(Source("car", car_text)).settings.mass >= 400
    for source in (Source("t.toml", toml), Source("t.csv", table)):
        with suppress(FileError):
            assert np.isfinite(Circuit(source).road.centre).all()
    with suppress(FileError):
        assert np.abs(read_script(save(tmp_path_factory.getbasetemp(), "script.csv", script)).rows).max() <= 1
