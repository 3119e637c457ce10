"""Share codes for made-up towns, files for real ones, and the question that comes before a real one is sent."""

import sys
from io import StringIO
from unittest.mock import Mock

import pytest
from msgspec.structs import replace

from game.cli import server_command
from game.cli.commands import main
from game.cli.consent import require_consent
from game.replay.making import make_replay
from game.replay.playback import Ghost, Playback
from game.saves.storage import Storage
from game.screens.sharing.consent import ConsentScreen
from game.sharing.shared_track import NeedsAFileError, SharedTrack, read_shared, time_of_lap
from models.catalogue import TrackChoice, build_track, find_track, load_track
from models.formats.codes import CHAT_LENGTH
from models.formats.files import FileError
from models.towns import codes
from models.towns.file import town_source
from tests.online.test_menus import Player

from .maps import hamlet
from .places import real_hamlet, routed
from .test_replays import recorded_lap


@pytest.fixture
def seeds(monkeypatch):
    """Small towns in place of those that the generator makes, by the name that finds each."""
    town = hamlet().town
    other = replace(town, site=replace(town.site, streets=town.site.streets[::-1]))
    towns = {"town": town_source(other), "town:7": town_source(town, "7")}
    monkeypatch.setattr(codes, "find_town", towns.get)
    return towns


@pytest.fixture
def real_file(tmp_path):
    (path := tmp_path / "home.town").write_text(routed(real_hamlet()).text, "utf-8")
    return str(path)


def test_a_route_in_a_seeded_town_fits_a_chat_message_with_its_ghost(seeds):
    recording = recorded_lap()
    time = time_of_lap("Ada", Ghost(Playback(make_replay(recording, 0), recording.config)))
    code = SharedTrack(routed(seeds["town:7"]), time).code()
    assert len(code) < CHAT_LENGTH
    shared = read_shared(code)
    assert shared.time == time
    assert load_track(code).digest == recording.config.track.digest


def test_a_code_is_refused_where_its_seed_makes_other_streets(seeds):
    code = SharedTrack(routed(seeds["town:7"])).code()
    seeds["town:7"] = seeds["town"]
    with pytest.raises(FileError, match="other streets"):
        read_shared(code)


def test_no_code_is_made_for_a_town_that_cannot_be_made_again(seeds):
    for source in (real_hamlet(), hamlet().source):
        with pytest.raises(NeedsAFileError):
            SharedTrack(source).code()


@pytest.mark.soak
@pytest.mark.parametrize("name", ["town", "town:3"])
def test_a_code_gives_back_the_generators_own_town(name):
    source = find_track(name, weather="rain", route="1")
    code = SharedTrack(source).code()
    assert len(code) < 500
    assert load_track(code).digest == build_track(source).digest


def test_share_saves_a_real_town_only_when_told_to(real_file, capsys):
    assert main(["share", real_file]) == 2
    assert "--share-town" in capsys.readouterr().err
    assert not Storage().downloads.exists()
    assert main(["share", real_file, "--share-town"]) == 0
    assert load_track(capsys.readouterr().out.strip()).digest == load_track(real_file).digest


def test_a_server_opens_no_port_for_a_real_town_until_told_to(real_file, monkeypatch, capsys):
    monkeypatch.setattr(server_command, "_run", run := Mock())
    command = ["server", "--bind", "127.0.0.1", "--track", real_file]
    assert main(command) == 2
    assert "Hometown is a real place" in capsys.readouterr().err
    assert not run.called
    assert main([*command, "--share-town"]) == 0
    assert run.called


@pytest.mark.parametrize(("answer", "agrees"), [("y\n", True), ("Yes\n", True), ("\n", False), ("", False)])
def test_a_terminal_is_asked(answer, agrees, monkeypatch):
    terminal = type("Terminal", (StringIO,), {"isatty": lambda _: True})
    monkeypatch.setattr(sys, "stdin", terminal(answer))
    monkeypatch.setattr(sys, "stderr", terminal())
    require_consent(hamlet().source, "Everyone", is_given=False)
    assert not sys.stderr.getvalue()
    if agrees:
        require_consent(real_hamlet(), "Everyone", is_given=False)
    else:
        with pytest.raises(FileError, match="stays private"):
            require_consent(real_hamlet(), "Everyone", is_given=False)
    assert "Go ahead?" in sys.stderr.getvalue()


def test_the_window_starts_no_server_for_a_real_town_until_the_host_agrees(real_file, monkeypatch):
    player = Player(monkeypatch)
    player.flow.host_town(TrackChoice(real_file))
    for answer in ("Keep it private", "Host it"):
        player.choose("Start")
        assert isinstance(player.screens.top, ConsentScreen)
        assert not player.opened
        player.choose(answer)
    assert player.opened
    player.close()
