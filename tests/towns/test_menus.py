"""Getting a town, choosing what to do there, and planning a race, with no window."""

from contextlib import closing
from pathlib import Path

import numpy as np
import platformdirs
import pytest
from msgspec.structs import replace

from game.race.modes import DeliveriesMode
from game.screens.towns import shelf
from game.screens.towns.receiving import receive_town
from game.towns.library import TownLibrary
from models.catalogue import find_track
from models.towns.file import parse_town, town_source

from .maps import hamlet
from .menus import Player
from .places import CLICKS, real_hamlet, routed
from .stand_ins import Status


@pytest.fixture
def player(monkeypatch):
    # The built-in town is slow to open, and all that these tests see of it is its picture.
    monkeypatch.setattr(shelf, "find_track", lambda name: hamlet().source if name == "town" else find_track(name))
    with closing(Player()) as player:
        yield player


@pytest.fixture
def downloads(tmp_path, monkeypatch):
    folder = tmp_path / "Downloads"
    folder.mkdir()
    for kind in ("downloads", "desktop", "documents"):
        monkeypatch.setattr(platformdirs, f"user_{kind}_path", lambda: folder)
    return folder


def find(player, stand_ins):
    player.profile.settings.set(services=stand_ins.services)
    player.flow.title_card().buttons[0].accept()


def show_all_towns(player):
    player.flow.title_card().buttons[1].accept()


def plan(player, clicks):
    player.choose("Plan a race")
    player.frame()
    for click in clicks:
        player.click_town(*click)
    player.until(lambda: not player.status["planning"])


def own_towns(player):
    return TownLibrary(player.profile.storage).towns()


def test_nothing_is_sent_before_the_player_agrees_and_finishes_typing(player, stand_ins):
    find(player, stand_ins)
    assert player.sees("is sent to 127.0.0.1")
    player.choose("Not now")
    find(player, stand_ins)
    player.choose("That is fine")
    player.frame(typed="Αθήνα 東京")
    assert player.sees("Athina ??") and not stand_ins.seen
    player.frame("enter")
    player.frame("enter")  # A doubled press must not cancel it.
    player.on("MatchesScreen")
    assert [seen.values["q"] for seen in stand_ins.seen] == ["Αθήνα 東京"]
    assert player.status["rows"][0] == "Littleton" and "Nominatim" in player.screens.top.credits[0]


def test_the_player_is_asked_again_only_when_an_address_changes(player, stand_ins):
    find(player, stand_ins)
    player.choose("That is fine")
    player.frame("escape")
    find(player, stand_ins)
    assert player.screen == "TextScreen"
    player.frame(typed="Littleton")
    player.profile.settings.set(services=replace(stand_ins.services, search=stand_ins.services.search + "/other"))
    player.frame("enter")
    assert player.screen == "ConsentScreen" and not stand_ins.seen


@pytest.mark.soak
def test_a_download_is_cancelled_then_fails_and_is_then_driven(player, stand_ins):
    stand_ins.troubles["map"].extend(["silent", "empty", Status(429, 1)])
    find(player, stand_ins)
    player.choose("That is fine")
    player.frame("enter", typed="Littleton")
    player.choose("Littleton")
    player.choose("Download and build it")
    player.until(lambda: stand_ins.requests("map"))
    player.frame("escape")
    assert player.screen == "SizeScreen" and not own_towns(player)
    player.choose("Download and build it")
    assert player.sees("no streets")
    player.choose("Try again")
    player.choose("Drive it")
    (drive,) = player.drives
    assert drive.race.track.town.name == "Littleton" and drive.race.traffic and not drive.race.track.route
    assert [town.name for town in own_towns(player)] == ["Littleton"]


def test_the_page_starts_the_mode_and_the_traffic_that_it_shows(player):
    player.flow.show(player.own(hamlet().source))
    player.choose("Start")
    player.choose("Traffic", "arrow_right")
    player.choose("Mode", "arrow_right")
    player.choose("Start")
    roaming, delivering = (drive.race for drive in player.drives)
    assert roaming.traffic and not roaming.mode.timed
    assert not delivering.traffic and isinstance(delivering.mode, DeliveriesMode)


def test_a_clicked_circuit_is_raced_with_rivals_and_is_there_the_next_day(player):
    name = player.own(hamlet().source)
    player.flow.show(name)
    plan(player, CLICKS["North"])
    assert player.status["route_length"] == pytest.approx(480, rel=0.1)
    player.frame("enter")
    race = player.until(lambda: player.drives)[0].race
    assert race.track.closed and len(race.entrants) > 1
    line = race.track.route.road.centre[:, :2]
    assert all(np.hypot(*(line - click).T).min() < 5.0 for click in CLICKS["North"])
    player.profile.storage.wait()
    with closing(Player()) as next_day:
        next_day.flow.show_last()
        next_day.choose("Start")
        assert next_day.drives[0].race.track.source == race.track.source


def test_a_sprint_that_is_left_unraced_is_kept_until_it_is_forgotten(player):
    name = player.own(hamlet().source)
    player.flow.show(name)
    plan(player, [(-200, -60), (120, 60), (0, -60)])
    for key in ("z", "c"):
        player.frame(key)
    player.until(lambda: not player.status["planning"])
    player.frame("escape")
    (route,) = player.profile.towns.value.routes_in(name)
    assert (route.closed, len(route.clicks), route.name) == (False, 2, "Bypass sprint")
    player.choose("Route", "delete")
    player.choose("Forget it")
    assert not player.profile.towns.value.routes_in(name)


def test_a_friends_file_is_raced_on_its_route_and_can_be_roamed(player, downloads):
    sent = routed(real_hamlet())
    (downloads / "sent.town").write_text(sent.text, "utf-8")
    show_all_towns(player)
    player.choose("Import a file")
    player.choose("sent.town")
    player.choose("Race its route")
    assert player.drives[0].race.track.file.route == parse_town(sent).route
    (town,) = own_towns(player)
    assert parse_town(find_track(str(town.path))).route is None
    (downloads / "again.town").write_text(routed(real_hamlet(), "West").text, "utf-8")
    assert receive_town(player.profile.storage, downloads / "again.town").town == town


def test_a_damaged_town_file_is_refused_in_words_and_not_kept(player, downloads):
    (downloads / "cut.town").write_text(real_hamlet().text[:-200] + "'\n", "utf-8")
    show_all_towns(player)
    player.choose("Import a file")
    player.choose("cut.town")
    assert "damaged" in player.until(lambda: player.notices)[0] and not own_towns(player)


def test_deleting_a_town_asks_first_and_takes_its_routes_and_its_picture(player):
    name = player.own(real_hamlet())
    player.profile.towns.change(lambda book: book.with_route(name, parse_town(routed(real_hamlet())).route))
    pictures = player.profile.storage.cache / "town-pictures"
    show_all_towns(player)
    player.until(lambda: len(list(pictures.glob("*.npy"))) == 2)
    player.choose("Hometown", "delete")
    player.frame("enter")
    assert Path(name).exists()
    player.choose("Hometown", "delete")
    player.choose("Delete it")
    assert not Path(name).exists() and not player.profile.towns.value.routes
    assert len(list(pictures.glob("*.npy"))) == 1 and "Hometown" not in player.status["rows"]


def test_a_town_is_chosen_for_hosting(player):
    name = player.own(real_hamlet())
    player.flow.pick_to_host()
    player.choose("Hometown")
    assert player.host.call_args.args[0].name == name


def test_every_source_is_credited_on_the_page_about_a_town_in_any_script(player):
    credits = tuple(f"Survey {number}" for number in range(7))
    player.flow.show(player.own(town_source(replace(hamlet().town, name="Київ", credits=credits))))
    assert player.sees("Kiyiv") and player.screens.top.credits == credits
    player.choose("About this town")
    shown = set()
    for _ in range(3):
        player.choose("Notes and sources", "arrow_right")
        shown |= set(player.canvas.visible_texts())
    assert shown >= set(credits)
