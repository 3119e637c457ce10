"""Searches, downloads and imports in their own process, and the player's towns."""

import os
import tempfile

import pytest

from game.saves.storage import Storage
from game.towns.job import STOPPED, TownJob
from game.towns.library import TownLibrary
from game.towns.orders import Download, ImportFile, Place, Search
from models.formats.files import Source
from models.towns.track import TownTrack
from tests.helpers import wait_for

from .osm_files import CENTRE, village
from .stand_ins import Status

ORDER = Download(Place("My Street", "", "road", *CENTRE), 300.0)


@pytest.fixture
def storage():
    opened = Storage()
    yield opened
    opened.close()


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    (folder := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.fixture
def start(stand_ins, storage, scratch):
    jobs = []

    def start(order):
        jobs.append(TownJob(order, storage, stand_ins.services))
        return jobs[-1]

    yield start
    for job in jobs:
        job.cancel()
        job.wait()


def finished(job):
    wait_for(lambda: job.done, 60.0)
    return job


def files_in(*folders):
    return [path for folder in folders for path in folder.rglob("*") if path.is_file()]


def test_a_download_becomes_a_saved_town_that_loads(start, storage, scratch):
    job = finished(start(ORDER))
    assert (job.failure, job.share, job.town.name, job.town.size) == ("", 1.0, "My Street", 300.0)
    assert TownLibrary(storage).towns() == [job.town]
    town = TownTrack(Source(job.town.path.name, job.town.path.read_text("utf-8"))).town
    assert town.centre == CENTRE and len(town.credits) >= 2
    assert not list(scratch.iterdir())


@pytest.mark.soak
def test_a_search_finds_places_and_a_failure_is_a_sentence(start, tmp_path):
    assert finished(start(Search("Littleton"))).places[0].name == "Littleton"
    assert finished(start(Download(ORDER.place, 9000.0))).failure.startswith("A town is from 0.2 km to the limit")
    assert finished(start(ImportFile(str(tmp_path / "absent.osm")))).failure.endswith("No such file or directory.")


@pytest.mark.soak
def test_an_import_sends_nothing(start, stand_ins, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    village().write(tmp_path / "köy.osm")
    assert finished(start(ImportFile("köy.osm"))).town.name == "Littleton"
    assert not stand_ins.seen


@pytest.mark.parametrize(
    ("trouble", "moment"),
    [
        ("silent", lambda job: True),
        pytest.param("silent", lambda job: "Waiting" in job.doing, marks=pytest.mark.soak),
        pytest.param("slow", lambda job: "Downloading the map" in job.doing, marks=pytest.mark.soak),
        pytest.param(Status(429, 100), lambda job: "busy. Trying again in" in job.doing, marks=pytest.mark.soak),
        pytest.param(None, lambda job: job.share > 0.55, marks=pytest.mark.soak),
    ],
    ids=["at once", "waiting", "downloading", "pausing", "building"],
)
def test_cancelling_ends_the_process_and_leaves_nothing(trouble, moment, start, stand_ins, storage, scratch):
    if trouble is None:
        stand_ins.xml = village().grid(x=3, y=3, streets=30).xml()
    stand_ins.troubles["map"].append(trouble)
    job = start(Download(ORDER.place, 2000.0))
    wait_for(lambda: moment(job))
    job.cancel()
    assert (finished(job).failure, job.town) == ("", None)
    assert job._process.returncode is not None
    assert not files_in(storage.data / "towns") and not list(scratch.iterdir())


@pytest.mark.soak
def test_a_process_that_dies_is_reported(start, stand_ins, scratch):
    stand_ins.troubles["map"].append("silent")
    job = start(ORDER)
    wait_for(lambda: stand_ins.seen)
    job._process.kill()
    assert finished(job).failure == STOPPED
    assert not list(scratch.iterdir())


@pytest.mark.parametrize(
    ("name", "stem"), [("St. Mary's / Köln", "st-mary-s-köln"), ("../..", "town"), ("Con", "town-con")]
)
def test_a_town_s_file_is_named_safely_and_never_replaces_another(name, stem, storage):
    library = TownLibrary(storage)
    first, second = library.save(name, "one"), library.save(name, "two")
    assert (first.path, second.path) == (library.folder / f"{stem}.town", library.folder / f"{stem}-2.town")
    assert first.path.read_text() == "one"


def test_the_newest_town_is_listed_first_and_a_damaged_one_can_still_be_deleted(storage):
    library = TownLibrary(storage)
    old, new = library.save("Old", "damaged"), library.save("New", "damaged")
    os.utime(old.path, (0, 0))
    assert library.towns() == [new, old] and old.size is None
    library.delete(old)
    assert library.towns() == [new]
