"""How soon a board of 100,000 entries answers a real client, from a real server's process, on loopback."""

import json
import os
import random
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread

from benchmarks.harness import ROOT, Report, milliseconds
from game.online.client.board_client import BoardClient
from game.online.client.board_connection import open_client
from game.online.client.connection import KEY_FILE, player_token
from game.online.network.identity import Identity
from game.online.network.invite import Invite
from game.online.server.boards.database import connect, transaction
from game.online.server.boards.store import AcceptedLap, BoardStore
from game.online.server.boards.visitors import REQUESTS

from .relay import LOOPBACK

ENTRIES = 100_000
FILLER_GHOST_BYTES = 2000  # so that the file is under half a gigabyte. No page reads a ghost.
USUAL_GHOST_BYTES = 10_000  # of a lap of a minute and a half
LONG_GHOST_BYTES = 60_000
REPEATS = 30
PLACES = {"first": 0, "middle": ENTRIES // 2, "last": ENTRIES - 1}  # of the three entries whose keys are known
SPREAD = f"{'a' * 16}-{'a' * 16}-v1"
TIED = f"{'b' * 16}-{'b' * 16}-v1"
BOARDS = {"times spread": SPREAD, "all times equal": TIED}


def fill(path: Path, tokens: dict[int, bytes]) -> None:
    """Both boards, with the entries of `tokens` at those places."""
    chance = random.Random(0)
    shuffled = chance.sample(range(ENTRIES), ENTRIES)
    ghost = chance.randbytes(FILLER_GHOST_BYTES)
    with closing(BoardStore(path)) as store, closing(connect(path)) as connection:

        def add(board: str, places: list[int], time_of: Callable[[int], int]) -> None:
            """The others go in together, as a change each would take as many forced writes."""
            with transaction(connection, writes=True):
                connection.execute("INSERT OR IGNORE INTO boards (key, track, car) VALUES (?, '', '')", (board,))
                (number,) = connection.execute("SELECT id FROM boards WHERE key = ?", (board,)).fetchone()
                for place in places:
                    name = f"driver{place}"
                    player = (ENTRIES + place, chance.randbytes(32), name, name)
                    connection.execute("INSERT OR IGNORE INTO players VALUES (?, ?, ?, ?)", player)
                    entry = (number, player[0], time_of(place))
                    added = connection.execute("INSERT INTO entries VALUES (NULL, ?, ?, ?)", entry)
                    connection.execute("INSERT INTO ghosts VALUES (?, ?)", (added.lastrowid, ghost))

        def add_known(board: str, place: int, milliseconds: int) -> None:
            lap = AcceptedLap(board, "", "", milliseconds, chance.randbytes(USUAL_GHOST_BYTES))
            store.add(tokens[place], f"Known {place}", lap)

        # The known players come first, so that their ids are below those given to the others.
        for place in tokens:
            add_known(SPREAD, place, 60_000 + place)
        add(SPREAD, [place for place in shuffled if place not in tokens], lambda place: 60_000 + place)
        previous = -1
        for place in sorted(tokens):
            add(TIED, list(range(previous + 1, place)), lambda _: 60_000)
            add_known(TIED, place, 60_000)
            previous = place


@contextmanager
def running_server(home: Path, port: int) -> Iterator[Invite]:
    command = [sys.executable, "main.py", "server", "--bind", LOOPBACK, "--port", str(port), "--json"]
    environment = os.environ | {"TANDEM_HOME": str(home)}
    with subprocess.Popen(
        command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        assert process.stdout
        try:
            yield Invite.parse(json.loads(process.stdout.readline())["invite"])
        finally:
            process.terminate()


def timed(client: BoardClient, request: Callable[[], object]) -> Report:
    seconds = []
    for _ in range(REPEATS):
        rest_until = time.perf_counter() + 1.2 / REQUESTS.per_second  # which keeps within the server's limit
        started = time.perf_counter()
        request()
        seconds.append(time.perf_counter() - started)
        while time.perf_counter() < rest_until:
            client.keep_alive()
            time.sleep(0.005)
    return {"median_ms": milliseconds(seconds), "worst_ms": milliseconds(seconds, 100)}


def measure_place(invite: Invite, folder: Path, place: int) -> Report:
    with closing(open_client(invite, folder)) as client:
        started = time.perf_counter()
        own = client.page(SPREAD).own
        report: Report = {"connecting and first page": {"ms": milliseconds([time.perf_counter() - started])}}
        assert own
        for title, board in BOARDS.items():
            page = client.page(board)
            assert (page.size, page.own and page.own.rank) == (ENTRIES, place + 1)
            report[f"{title}, own page"] = timed(client, partial(client.page, board))
            report[f"{title}, middle page"] = timed(client, partial(client.page, board, ENTRIES // 2))
    return report


def measure_beside_writes(invite: Invite, folder: Path, path: Path) -> Report:
    """The slowest page, while another program keeps entering laps on the same board."""
    stop = Event()

    def write() -> None:
        with closing(BoardStore(path)) as store:
            for number in range(ENTRIES):
                lap = AcceptedLap(TIED, "", "", 59_000, os.urandom(LONG_GHOST_BYTES))
                store.add(number.to_bytes(16), f"Newcomer {number}", lap)
                if stop.wait(0.05):
                    return

    writer = Thread(target=write)
    writer.start()
    try:
        with closing(open_client(invite, folder)) as client:
            own = client.page(TIED).own
            assert own
            return {
                "middle page": timed(client, partial(client.page, TIED, ENTRIES // 2)),
                "a ghost of 10 kB": timed(client, partial(client.ghost, own.id)),
                "a ghost of 60 kB": timed(client, partial(client.ghost, client.page(TIED).leaders[0].id)),
            }
    finally:
        stop.set()
        writer.join()


def run() -> Report:
    with socket.socket(type=socket.SOCK_DGRAM) as free:
        free.bind((LOOPBACK, 0))
        port = free.getsockname()[1]
    with TemporaryDirectory() as temporary:
        home = Path(temporary)
        kept = home / "servers" / str(port)
        server = Identity.load_or_create(kept / "identity.toml").fingerprint
        tokens = {place: player_token(home / name / KEY_FILE, server) for name, place in PLACES.items()}
        fill(kept / "boards.sqlite", tokens)
        with running_server(home, port) as invite:
            report = {f"{name} of 100,000": measure_place(invite, home / name, at) for name, at in PLACES.items()}
            report["last, beside 20 new laps a second"] = measure_beside_writes(
                invite, home / "last", kept / "boards.sqlite"
            )
    return report
