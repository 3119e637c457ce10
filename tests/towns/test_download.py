"""Fetching a place's map and heights, against stand-ins for Overpass and the terrain tiles."""

import asyncio
import re
import socket
import ssl
import time
from email.utils import formatdate

import numpy as np
import pytest
from msgspec.structs import replace

from game.saves.services import Services, what_is_sent
from game.towns.orders import Download, Place
from game.towns.web import client, overpass, terrain
from game.towns.web.download import download_map
from models.formats.files import FileError
from models.towns.sources.heights import grid_places
from models.towns.sources.projection import Projection

from .osm_files import CENTRE
from .stand_ins import StandIns, Status

SIZE = 400.0  # m
PLACE = Place("Littleton", "", "village", *CENTRE, "fi")


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """Those that were taken, in s. They take no time here."""
    taken = []

    async def note(seconds, problem, tell):
        taken.append(seconds)

    monkeypatch.setattr(client, "_pause", note)
    return taken


def download(services, place=PLACE, size=SIZE):
    return download_map(Download(place, size), services, lambda *_: None)


def fetch_map(address):
    return asyncio.run(overpass.fetch_map(address, Projection(*CENTRE), SIZE, lambda *_: None))


def test_a_download_asks_for_one_map_and_each_tile_once_and_credits_both(stand_ins):
    town_map = download(stand_ins.services, replace(PLACE, country="gb"))
    assert (len(town_map.ways), town_map.left_out, town_map.drives_on_left) == (6, (), True)
    assert "OpenStreetMap" in town_map.credits[0] and "Terrain Tiles" in town_map.credits[1]
    assert town_map.heights.heights.max() > 400
    (request,), tiles = stand_ins.requests("map"), [seen.path for seen in stand_ins.requests("heights")]
    south, west, north, east = map(float, re.search(r"way\((.*)\)", request.values["data"])[1].split(","))
    corners = Projection(*CENTRE).to_metres(np.array([[south, west], [north, east]]))
    assert corners == pytest.approx(np.array([[-392, -392], [392, 392]]), abs=2)
    assert len(set(tiles)) == len(tiles) <= 4
    assert all(seen.headers["User-Agent"].startswith("Tandem/") for seen in stand_ins.seen)


@pytest.mark.parametrize("centre", [(-16.82, 179.999), (84.9, -40.02), (-0.001, 0.001)])
def test_heights_lie_where_the_tiles_put_them(centre, stand_ins):
    def hills(latitude, longitude):
        return 300 + 100 * np.sin(200 * latitude) + 50 * np.sin(1800 * np.radians(longitude))

    stand_ins.land, projection = hills, Projection(*centre)
    grid = asyncio.run(terrain.fetch_heights(stand_ins.services.heights, projection, SIZE, lambda *_: None))
    errors = np.abs(grid.heights - hills(*np.moveaxis(grid_places(projection, SIZE), -1, 0)))
    # On the horizon a point may lie beyond the middle of the last pixel, and then it has that pixel's height.
    assert errors[1:-1, 1:-1].max() < 0.15 and errors.max() < 3.0


@pytest.mark.parametrize(
    ("troubles", "expected"),
    [
        ([Status(429), Status(504), Status(429)], [30, 60, 90]),
        ([Status(429, 7), Status(504, "soon")], [7, 60]),
        (["cut off", "unfinished", "error page"], [30, 60, 90]),
    ],
)
def test_a_busy_or_cut_off_map_is_asked_for_again_after_a_pause(troubles, expected, stand_ins, pauses):
    stand_ins.troubles["map"].extend(troubles)
    assert fetch_map(stand_ins.services.map) == stand_ins.xml
    assert pauses == expected


def test_retry_after_may_be_a_date():
    assert client.retry_after(formatdate(time.time() + 100, usegmt=True)) == pytest.approx(100, abs=10)
    assert client.retry_after(formatdate(0, usegmt=True)) == 0


@pytest.mark.parametrize(
    ("troubles", "problem"),
    [
        ([Status(504)] * 4, "is busy. Try again in a few minutes"),
        ([Status(429, 3600)], "is busy. Try again in 60 minutes"),
        (["cut off"] * 4, "was cut off"),
        (["remark"], "gave up part of the way.*timed out.*smaller size"),
        (["empty"], "no streets round Littleton"),
        (["nonsense"], "not a map. Check its address"),
        ([Status(404)], "error 404. Check its address"),
    ],
)
def test_a_map_that_cannot_be_had_is_explained_and_nothing_more_is_asked(troubles, problem, stand_ins):
    stand_ins.troubles["map"].extend(troubles)
    with pytest.raises(FileError, match=problem):
        download(stand_ins.services)
    assert len(stand_ins.seen) == len(troubles)


@pytest.mark.parametrize(
    ("trouble", "terms", "problem"),
    [
        ("silent", {"silence": 0.1}, "took too long"),
        ("slow", {"total": 0.1}, "took too long"),
        (None, {"max_bytes": 1000}, "larger than the limit of 0.001 MB. Try a smaller size"),
    ],
)
def test_an_answer_is_limited_in_time_and_size(trouble, terms, problem, stand_ins, monkeypatch):
    monkeypatch.setattr(overpass, "TERMS", overpass.TERMS._replace(**terms))
    stand_ins.troubles["map"].append(trouble)
    with pytest.raises(FileError, match=problem):
        fetch_map(stand_ins.services.map)


@pytest.mark.soak
def test_a_slow_map_arrives_whole_with_progress_on_the_way(stand_ins):
    stand_ins.slow_seconds, told = 0.7, []
    stand_ins.troubles["map"].append("slow")
    fetching = overpass.fetch_map(
        stand_ins.services.map, Projection(*CENTRE), SIZE, lambda *report: told.append(report)
    )
    assert asyncio.run(fetching) == stand_ins.xml
    assert told[0] == ("Waiting for the map service", 0.0)
    assert len(told) >= 2 and [share for _, share in told] == sorted(share for _, share in told)


@pytest.mark.parametrize("trouble", [Status(503), Status(404), "empty", "unfinished"])
def test_without_heights_the_land_is_level_and_the_player_is_told(trouble, stand_ins):
    stand_ins.troubles["heights"].extend([trouble] * 3)
    town_map = download(stand_ins.services)
    assert town_map.heights is None and len(town_map.credits) == 1
    assert town_map.left_out[0].startswith("The heights, so the land is level. The heights service")


def test_a_square_past_the_limit_or_a_bad_address_sends_nothing(stand_ins):
    with pytest.raises(FileError, match="limit of 4 km"):
        download(stand_ins.services, size=4001.0)
    with pytest.raises(FileError, match=r"address is not valid.*Change it in Options"):
        download(replace(stand_ins.services, map=stand_ins.services.map.removeprefix("http://")))
    assert not stand_ins.seen


def test_a_service_that_has_moved_is_followed(stand_ins):
    with StandIns() as old:
        old.troubles["map"].append(Status(308, location=stand_ins.services.map))
        assert fetch_map(old.services.map) == stand_ins.xml
    assert stand_ins.seen[0].values == old.seen[0].values


def test_a_service_that_is_not_there_cannot_be_reached():
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        with pytest.raises(FileError, match=r"at 127\.0\.0\.1 cannot be reached"):
            fetch_map(f"http://127.0.0.1:{not_listening.getsockname()[1]}/api/interpreter")


def test_a_service_with_a_self_signed_certificate_is_sent_nothing(tmp_path):
    from game.online.network.identity import _PKCS8_PREFIX, Identity

    identity, context = Identity.generate(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    key = ssl.DER_cert_to_PEM_cert(_PKCS8_PREFIX + identity.seed).replace("CERTIFICATE", "PRIVATE KEY")
    (tmp_path / "server.pem").write_text(key + ssl.DER_cert_to_PEM_cert(identity.certificate.public_bytes()))
    context.load_cert_chain(tmp_path / "server.pem")
    with StandIns(tls=context) as impostor, pytest.raises(FileError, match="could not prove who it is"):
        fetch_map(impostor.services.map)
    assert not impostor.seen


def test_offline_only_this_computer_may_be_reached(stand_ins, monkeypatch):
    assert [client.may_reach(host) for host in ("127.0.0.1", "::1", "localhost")] == [True] * 3
    assert [client.may_reach(host) for host in ("maps.example", "192.0.2.1", "127.0.0.1.example")] == [False] * 3
    monkeypatch.setattr(client, "may_reach", lambda host: False)
    with pytest.raises(FileError, match="Nothing was sent"):
        fetch_map(stand_ins.services.map)
    assert not stand_ins.seen


def test_the_player_is_told_the_hosts_that_are_set():
    told = " ".join(what_is_sent(Services("https://a.example/search", "http://b.example:8000/api", "nonsense")))
    assert re.search(
        r"name that you type is sent to a\.example.*b\.example for its map.*not valid for the heights", told
    )
