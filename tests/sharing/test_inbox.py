from contextlib import closing

import pytest

from game.saves.storage import Storage
from game.sharing.inbox import Inbox, pasted_code
from game.sharing.shared_track import SharedTrack, time_of_record
from models.cars.spec import load_car
from models.catalogue import build_track, load_track
from models.formats.files import Source
from tests.helpers import TINY


@pytest.fixture
def storage():
    with closing(Storage()) as storage:
        yield storage


def sent(name="Tiny", driver="Ann", milliseconds=20_000, length=80):
    source = Source("sent.toml", TINY.replace("Tiny", name).replace("80", str(length)))
    return SharedTrack(source, time_of_record(driver, load_car("kart"), milliseconds))


def receive(storage, *codes):
    for shared in codes:
        Inbox(storage).keep(shared, build_track(shared.source))
    return Inbox(storage).listed()


def test_a_received_track_replaces_neither_the_players_own_nor_another_of_its_name(storage, home):
    own = home / "tracks" / "tiny.toml"
    own.parent.mkdir(parents=True)
    own.write_text(TINY)
    receive(storage, sent(length=90), sent(length=100))
    assert list(own.parent.iterdir()) == [own] and own.read_text() == TINY
    assert len({load_track(str(path)).length for path in Inbox(storage).tracks()}) == 2


def test_each_time_is_listed_once_and_each_track_once(storage):
    listed = receive(storage, sent(), sent(), sent(driver="Bo", milliseconds=19_000))
    assert sorted((code.name, code.time.driver) for code in listed) == [("Tiny", "Ann"), ("Tiny", "Bo")]
    assert len(Inbox(storage).tracks()) == 1
    Inbox(storage).remove(listed[0])
    assert Inbox(storage).listed() == listed[1:]


@pytest.mark.parametrize("name", ["../../settings", "CON", "a:b*?", "峠道"])
def test_a_tracks_name_cannot_choose_where_it_is_kept(storage, home, name):
    (kept,) = receive(storage, sent(name))
    assert (kept.name, kept.path.parent) == (name, home / "received")
    assert kept.path.stem.replace("-", "").isalnum() and kept.path.name.isascii()


def test_a_download_is_listed_until_it_has_been_opened_and_a_bad_one_says_why(storage):
    storage.downloads.mkdir(parents=True)
    (storage.downloads / "good.tandemcode").write_text(sent().code())
    (storage.downloads / "cut.tandemcode").write_text(sent().code()[:50])
    assert sorted(code.name for code in receive(storage)) == ["Tiny", "cut.tandemcode"]
    cut, kept = receive(storage, sent())
    assert "the end of the code is missing" in cut.problem
    assert kept.track_digest


def test_a_code_file_that_was_copied_in_a_file_manager_is_pasted_as_its_code(tmp_path):
    path = tmp_path / "from Ann.tandemcode"
    path.write_text("the code")
    assert [pasted_code(text) for text in (f'"{path}"', f"{path.as_uri()}\r\n")] == ["the code"] * 2
    assert pasted_code(__file__) == __file__
