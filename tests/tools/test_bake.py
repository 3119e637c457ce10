"""The bake, on the shortest roads that there can be, and with a search of only three laps."""

import json
import shutil
from functools import partial

import pytest
from msgspec.structs import replace

from game.career.events import Event
from game.drivers import controller
from game.medals import times
from tests import helpers
from tools.bake import command, line_search
from tools.bake.bakery import Content, bake, check
from tools.bake.job import LINES, MEDALS, TARGETS
from tools.bake.lap_job import LapJob
from tools.bake.pins import Pins
from tools.bake.workers import Workers

ROAD = """name = "Bend"
closed = false
points = [{ x = 0, y = 0 }, { x = 200, y = 0, radius = RADIUS }, { x = 200, y = 200 }]
"""
ALONE = Workers()
BEND = "bend in car"
KINK = "kink in car"
EVENT = "event sprint"


def content_in(folder, roads=("bend",)):
    car = str(folder / "car.toml")
    event = Event(key="sprint", name="Sprint", about="", kind="rally", car=car, tracks=(str(folder / "bend.toml"),))
    return Content(
        pairs=[LapJob(str(folder / f"{road}.toml"), car) for road in roads],
        events=[replace(event, time_shares=(1.3, 1.2, 1.1))],
        pins=[],
        files={table: folder / f"{table}.json" for table in (LINES, MEDALS, TARGETS)},
        logbook=folder / "logbook.json",
    )


def baked_files(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.json")}


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")


def out_of_date(content):
    """What a check names. It must write nothing."""
    before = baked_files(content.logbook.parent)
    problems = check(content, ALONE).problems
    assert baked_files(content.logbook.parent) == before
    return {problem.split(" is out of date")[0] for problem in problems}


def shorten_the_recipe(monkeypatch):
    monkeypatch.setattr(line_search, "EXPERIMENTS", (line_search.WIDTH,))


def write_sources(folder):
    (folder / "bend.toml").write_text(ROAD.replace("RADIUS", "30"), "utf-8")
    (folder / "kink.toml").write_text(ROAD.replace("RADIUS", "40"), "utf-8")
    (folder / "car.toml").write_text(helpers.car("rally").source.text, "utf-8")


@pytest.fixture(scope="module")
def first_bake(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bake")
    write_sources(folder)
    with pytest.MonkeyPatch.context() as monkeypatch:
        shorten_the_recipe(monkeypatch)
        report = bake(content_in(folder), ALONE)
    assert (report.driven, report.problems) == ([BEND, EVENT], [])
    return folder


@pytest.fixture
def folder(first_bake, tmp_path, monkeypatch):
    shorten_the_recipe(monkeypatch)
    return shutil.copytree(first_bake, tmp_path / "copy")


def test_a_comment_or_a_new_title_redoes_nothing(folder):
    edit(folder / "bend.toml", "closed", "# A comment.\nclosed")
    content = content_in(folder)
    content = content._replace(events=[replace(content.events[0], name="Dash")])
    assert bake(content, ALONE) == ([], [], [])


@pytest.mark.soak
def test_a_renamed_file_redoes_nothing(folder):
    shutil.copy(folder / "bend.toml", folder / "corner.toml")
    assert bake(content_in(folder, ["corner"]), ALONE) == ([], [folder / "logbook.json"], [])


def test_after_an_edit_to_a_track_the_files_are_those_of_a_bake_from_nothing(folder):
    before = baked_files(folder)
    edit(folder / "bend.toml", "30", "32")
    assert out_of_date(content_in(folder)) == {BEND, EVENT}
    assert bake(content_in(folder), ALONE).driven == [BEND, EVENT]
    incremental = baked_files(folder)
    for name in incremental:
        (folder / name).unlink()
    bake(content_in(folder), ALONE)
    assert baked_files(folder) == incremental != before


@pytest.mark.soak
def test_only_a_new_road_is_driven_and_neither_workers_nor_their_order_matter(tmp_path):
    write_sources(tmp_path)
    bake(content_in(tmp_path), ALONE)
    assert bake(content_in(tmp_path, ["bend", "kink"]), ALONE).driven == [KINK]
    incremental = baked_files(tmp_path)
    for name in incremental:
        (tmp_path / name).unlink()
    assert bake(content_in(tmp_path, ["kink", "bend"]), Workers(2)).driven == [KINK, BEND, EVENT]
    assert baked_files(tmp_path) == incremental


def test_an_edited_car_is_noticed(folder):
    edit(folder / "car.toml", "mass_kg = 1260", "mass_kg = 1270")
    assert out_of_date(content_in(folder)) == {BEND, EVENT}


def test_an_edited_event_is_noticed_and_a_removed_one_is_stale(folder):
    content = content_in(folder)
    assert out_of_date(content._replace(events=[replace(content.events[0], weather="rain")])) == {EVENT}
    assert "targets.json has a stale entry, sprint" in out_of_date(content._replace(events=[]))


@pytest.mark.parametrize(
    ("module", "constant", "value"),
    [(line_search, "WIDENING_SHARE", 0.1), (controller, "BRAKE_GAIN", 0.41)],
)
def test_a_change_to_the_search_or_to_a_driver_is_noticed(monkeypatch, folder, module, constant, value):
    monkeypatch.setattr(module, constant, value)
    assert BEND in out_of_date(content_in(folder)._replace(events=[]))


def test_a_change_to_the_physics_is_noticed_though_no_version_was_raised(monkeypatch, folder):
    monkeypatch.setattr("physics.world.GRAVITY", 9.8)
    assert out_of_date(content_in(folder)) == {BEND, EVENT}


@pytest.mark.soak
def test_a_new_rule_for_medals_needs_no_new_laps(monkeypatch, folder):
    monkeypatch.setitem(times.MEDAL_SHARES, "bronze", 1.3)
    assert bake(content_in(folder), ALONE) == ([], [folder / "medals.json"], [])


def test_values_that_were_edited_by_hand_are_named_and_put_right(folder):
    before = baked_files(folder)
    edit(folder / "lines.json", "[[", "[[1")
    edit(folder / "medals.json", '"gold":', '"gold":1')
    edit(folder / "targets.json", "[", "[1")
    assert out_of_date(content_in(folder)) == {BEND, EVENT, "lines.json", "medals.json", "targets.json"}
    assert bake(content_in(folder), ALONE).driven == []
    assert baked_files(folder) == before


def test_an_edited_logbook_is_not_believed(folder):
    logbook = json.loads((folder / "logbook.json").read_bytes())
    _, rows = logbook[EVENT]
    rows[1][-1] -= 1.0  # This row is not among the event's probes.
    (folder / "logbook.json").write_text(json.dumps(logbook), "utf-8")
    assert out_of_date(content_in(folder)) == {EVENT}


@pytest.mark.soak
def test_the_command_fails_only_when_a_check_finds_something(monkeypatch, capsys, folder):
    monkeypatch.setattr(command, "built_in_content", partial(content_in, folder))
    assert command.main(["--check", "--workers", "1"]) == 0
    (folder / "targets.json").unlink()
    assert command.main(["--check", "--workers", "1"]) == 1
    assert EVENT in capsys.readouterr().out
    assert command.main(["--force", "--workers", "1"]) == 0
    assert "Drove 2 of 2" in capsys.readouterr().out


def pin(folder, released, **runs):
    """Bakes only the pins of runs that end with these figures."""
    runs = {name: partial(list, figures) for name, figures in runs.items()}
    pins = Pins("DRIVERS_VERSION", runs, folder / "drivers-9.json", released)
    return bake(content_in(folder)._replace(pairs=[], events=[], pins=[pins]), ALONE).problems


@pytest.mark.parametrize("released", [False, True])
def test_pins_are_written_once_and_a_run_that_moves_says_which_version_to_raise(tmp_path, released):
    assert pin(tmp_path, False, lap=[1.0]) == []
    (problem,) = pin(tmp_path, released, lap=[1.1])
    assert problem.startswith("Raise DRIVERS_VERSION") and problem.endswith("lap")
    assert json.loads((tmp_path / "drivers-9.json").read_bytes()) == {"lap": [1.0]}


def test_a_released_file_of_pins_is_never_written(tmp_path):
    assert "restore it" in pin(tmp_path, True, lap=[1.0])[0]
    assert not (tmp_path / "drivers-9.json").exists()
    (tmp_path / "drivers-9.json").write_text('{"lap": [1.0]}', "utf-8")
    assert pin(tmp_path, True, lap=[1.001], jump=[2.0]) == []
    assert (tmp_path / "drivers-9.json").read_text("utf-8") == '{"lap": [1.0]}'
    assert json.loads((tmp_path / "drivers-9-added.json").read_bytes()) == {"jump": [2.0]}
