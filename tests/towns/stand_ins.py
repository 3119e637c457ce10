"""Stand-ins on loopback for the three map services, written from their documentation.

`python -m tests.towns.stand_ins` runs them, for trying the menus by hand.
"""

import argparse
import gzip
import json
import re
import struct
import tempfile
import time
import zlib
from collections import deque
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Event, Thread
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

import numpy as np

from game.saves.services import Services

from .osm_files import CENTRE, village

CHUNKS = 20  # in which an answer is sent
EMPTY = {
    "search": b"[]",
    "map": b'<?xml version="1.0"?>\n<osm version="0.6" generator="Overpass API">\n<note>ODbL</note>\n</osm>\n',
    "heights": b"",
}
REMARK = b'<remark> runtime error: Query timed out in "recurse" at line 10 after 121 seconds. </remark>\n\n</osm>\n'
ERROR_PAGE = b"<html><body><p>Error: runtime error: open64: The server is probably too busy.</p></body></html>"


class Seen(NamedTuple):
    service: str
    path: str
    values: dict
    headers: dict
    time: float


class Status(NamedTuple):
    code: int
    retry_after: object = None
    location: str | None = None


def slope(latitude, longitude):
    """m. The land rises 40 m for each hundredth of a degree north and 10 m for each east, and then falls again."""
    north, east = (np.abs((degrees + 0.05) % 0.2 - 0.1) for degrees in (latitude, longitude))
    return 500.0 - 4000.0 * north - 1000.0 * east


def terrarium_png(heights):
    fixed = np.round((heights + 32768.0) * 256.0).astype(np.uint32)
    pixels = np.stack([fixed >> 16, fixed >> 8, fixed], axis=-1).astype(np.uint8)
    rows = np.column_stack([np.zeros(len(pixels), np.uint8), pixels.reshape(len(pixels), -1)])
    header = struct.pack(">IIBBBBB", *heights.shape, 8, 2, 0, 0, 0)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows.tobytes(), 1), b"IEND")
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def match(name, centre, country="fi", kind="village", **more):
    return {
        "place_id": 1,
        "licence": "Data © OpenStreetMap contributors, ODbL 1.0. http://osm.org/copyright",
        "lat": str(centre[0]),
        "lon": str(centre[1]),
        "category": "place",
        "type": kind,
        "addresstype": kind,
        "name": name,
        "display_name": f"{name}, Lakeland, Testonia",
        "address": {kind: name, "country": "Testonia", "country_code": country},
    } | more


class StandIns:
    """Each service first gives the answers in `troubles[service]`, one for each request, and then proper ones.

    A trouble is a `Status`, or one of "empty", "cut off", "unfinished", "remark", "error page", "nonsense", "slow" and
    "silent". The map service answers every query with `xml`. A search finds `matches`, unless it is for "nowhere".
    """

    def __init__(self, xml=None, centre=CENTRE, name="Littleton", land=slope, port=0, tls=None):
        self.xml = xml or village().xml()
        self.matches = [match(name, centre), match(f"{name} Road", centre, kind="road")]
        self.land = land
        self.troubles = {service: deque() for service in EMPTY}
        self.slow_seconds = 5.0
        self.seen = []
        self.closing = Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", port), _Handler)
        self._server.stand_ins = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        root = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}"
        self.services = Services(f"{root}/search", f"{root}/api/interpreter", root + "/terrarium/{z}/{x}/{y}.png")

    def __enter__(self):
        Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def requests(self, service):
        return [seen for seen in self.seen if seen.service == service]

    def answer(self, seen):
        """The proper one, or a `Status` for a request that the real service would refuse."""
        if re.match(r"(?i)python|aiohttp|$", seen.headers.get("User-Agent", "")):
            return Status(403)
        if seen.service == "search":
            if seen.values.get("format") != "jsonv2" or not seen.values.get("q"):
                return Status(400)
            return json.dumps([] if seen.values["q"].lower() == "nowhere" else self.matches).encode()
        if seen.service == "map":
            return (
                self.xml if re.fullmatch(r"(?s)\[out:xml\].*out[ a-z]*;", seen.values.get("data", "")) else Status(400)
            )
        tile = re.fullmatch(r"/terrarium/(\d+)/(\d+)/(\d+)\.png", seen.path)
        zoom, column, row = map(int, tile.groups()) if tile else (99, 0, 0)
        if zoom > 15 or max(column, row) >= 2**zoom:
            return Status(404)
        east, south = ((index + (np.arange(256) + 0.5) / 256) / 2**zoom for index in (column, row))
        longitude, latitude = np.meshgrid(360 * east - 180, np.degrees(np.arctan(np.sinh(np.pi * (1 - 2 * south)))))
        return terrarium_png(self.land(latitude, longitude))


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        stand_ins, url = self.server.stand_ins, urlsplit(self.path)
        form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        service = {"/search": "search", "/api/interpreter": "map"}.get(url.path, "heights")
        seen = Seen(service, url.path, dict(parse_qsl(form or url.query)), dict(self.headers), time.time())
        stand_ins.seen.append(seen)
        trouble = stand_ins.troubles[service].popleft() if stand_ins.troubles[service] else None
        answer = trouble if isinstance(trouble, Status) else stand_ins.answer(seen)
        self.close_connection = True
        with suppress(OSError):  # the game may hang up
            if isinstance(answer, Status):
                self._refuse(answer)
            elif trouble == "silent":
                stand_ins.closing.wait()
            else:
                self._send(_spoilt(answer, service, trouble), trouble, packed=service == "map")

    do_POST = do_GET

    def _refuse(self, status):
        self.send_response(status.code)
        for header, value in (("Retry-After", status.retry_after), ("Location", status.location)):
            if value is not None:
                self.send_header(header, str(value))
        self.send_header("Content-Length", str(len(ERROR_PAGE)))
        self.end_headers()
        self.wfile.write(ERROR_PAGE)

    def _send(self, answer, trouble, packed):
        stand_ins = self.server.stand_ins
        self.send_response(200)
        if packed and "gzip" in self.headers.get("Accept-Encoding", ""):
            answer = gzip.compress(answer, 1)
            self.send_header("Content-Encoding", "gzip")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        step = len(answer) // CHUNKS + 1
        for start in range(0, len(answer) // 2 if trouble == "cut off" else len(answer), step):
            chunk = answer[start : start + step]
            self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))
            if trouble == "slow":
                stand_ins.closing.wait(stand_ins.slow_seconds / CHUNKS)
        if trouble != "cut off":
            self.wfile.write(b"0\r\n\r\n")

    def log_message(self, *_):
        pass


def _spoilt(answer, service, trouble):
    return {
        "empty": EMPTY[service],
        "unfinished": answer[: len(answer) // 2],
        "remark": answer[: answer.rfind(b"<way")] + REMARK,
        "error page": ERROR_PAGE,
        "nonsense": b"<html><body>Welcome to the hotel's network</body></html>",
    }.get(trouble, answer)


def _as_xml(path):
    import osmium

    with tempfile.TemporaryDirectory() as folder:
        with osmium.SimpleWriter(Path(folder, "map.osm")) as writer:
            osmium.apply(path, writer)
        return Path(folder, "map.osm").read_bytes()


def main():
    from models.towns.sources.osm import read_map

    parser = argparse.ArgumentParser(prog="python -m tests.towns.stand_ins")
    parser.add_argument("--map", type=Path, help="an .osm or .osm.pbf file to serve (default: a small village)")
    parser.add_argument("--port", type=int, default=0)
    parser.add_argument("--slow", action="store_true", help="send each map over five seconds")
    parser.add_argument("--busy", type=int, default=0, metavar="N", help="refuse N maps first, for 5 s each")
    options = parser.parse_args()
    served = {}
    if options.map:
        town_map = read_map(options.map)
        served = {"xml": _as_xml(options.map), "centre": town_map.centre, "name": town_map.name}
    with StandIns(**served, port=options.port) as stand_ins, suppress(KeyboardInterrupt):
        stand_ins.troubles["map"].extend([Status(429, 5)] * options.busy + ["slow"] * (1000 if options.slow else 0))
        for service in EMPTY:
            print(service, getattr(stand_ins.services, service), flush=True)
        stand_ins.closing.wait()


if __name__ == "__main__":
    main()
