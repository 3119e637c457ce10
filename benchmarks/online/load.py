"""A real server's cost, and what its players receive, over real sockets on loopback.

`python -m benchmarks.online.load MINUTES` runs a full game of time attack for that long, with people coming and going.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from typing import Any

from benchmarks.harness import ROOT, Report
from game.online.client.client import Client
from game.online.network.invite import Invite
from game.online.network.quic import QuicClient
from game.online.protocol.messages import MAX_PLAYERS, Join
from models.catalogue import find_track

from . import supertuxkart
from .following import conditions_at
from .game import token_of
from .relay import Relay
from .taped import CAR, LAPS, TapedPlayer, tape
from .timed_server import Usage

TRACK = "coast"
DELAY = 0.1  # s, of the one player whose traffic is counted
RACE_SECONDS = 30.0
TIME_ATTACK_MINUTES = 2  # Every lap in them is somebody's best so far, and so has to be checked.
START_SECONDS = 120.0  # for everyone to be driving
JOIN_SECONDS = 0.3  # between two players joining
TURNOVER_SECONDS = 20.0  # between one player leaving a time attack, and the next
UPDATE_SECONDS = 0.004


class Crowd:
    """A server in a process of its own, and players in this one."""

    def __init__(self, stack: ExitStack, *options: str, check_laps: bool = True) -> None:
        home = stack.enter_context(tempfile.TemporaryDirectory())
        config = Path(home, "server.toml")
        config.write_text(f"check_laps = {json.dumps(check_laps)}\n", "utf-8")
        self._server = subprocess.Popen(
            [sys.executable, "-m", f"{__package__}.timed_server", "--config", config, "--track", TRACK, *options],
            cwd=ROOT,
            env=os.environ | {"TANDEM_HOME": home},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        stack.enter_context(self._server)
        stack.callback(self._server.kill)
        self._invite = Invite.parse(self._read("invite"))
        self.relay = stack.enter_context(Relay(self._invite.addresses[0].port, conditions_at(DELAY)))
        self.players: list[TapedPlayer] = []
        self._numbers = count()
        stack.callback(self._leave)

    def _leave(self) -> None:
        for player in self.players:
            player.client.close()

    def _read(self, key: str) -> Any:
        assert self._server.stdout
        return next(line[key] for line in map(json.loads, self._server.stdout) if key in line)

    def usage(self) -> Usage:
        print(file=self._server.stdin, flush=True)
        return Usage._make(self._read("usage"))

    def add(self) -> None:
        """The first player is behind the relay."""
        invite, name = self._invite, f"Player {next(self._numbers)}"
        addresses = invite.addresses if self.players else (self.relay.address,)
        join = Join(name, invite.secret, token_of(name), CAR)
        self.players.append(TapedPlayer(Client(QuicClient(addresses, invite.fingerprint), time.perf_counter, join)))

    def run(self, seconds: float, until: Callable[[], object] = lambda: False) -> None:
        end = time.perf_counter() + seconds
        while (started := time.perf_counter()) < end and not until():
            for player in self.players:
                player.update()
                if player.client.parting:
                    raise RuntimeError(player.client.parting.text)
            time.sleep(max(0.0, started + UPDATE_SECONDS - time.perf_counter()))

    def fill(self, players: int) -> None:
        for _ in range(players):
            self.add()
            self.run(JOIN_SECONDS)
        self.run(START_SECONDS, lambda: all(player.is_driving for player in self.players))
        if not all(player.is_driving for player in self.players):
            raise RuntimeError("the round did not start")

    def measure(self, play: Callable[[], None]) -> Report:
        before, received = self.usage(), self.relay.down.bytes
        play()
        after = self.usage()
        seconds, checks = after.seconds - before.seconds, after.checks - before.checks
        return {
            "received_kB_s": round((self.relay.down.bytes - received) / seconds / 1000, 2),
            "server_percent": round(100 * (after.processor - before.processor - checks) / seconds, 2),
            "lap_checks_percent": round(100 * checks / seconds, 1),
            "server_MB": after.megabytes and round(after.megabytes, 1),
        }


def race(players: int, seconds: float = RACE_SECONDS, check_laps: bool = True) -> Report:
    for grid_slot in range(players):
        tape(True, find_track(TRACK), grid_slot)
    with ExitStack() as stack:
        crowd = Crowd(stack, "--laps", str(LAPS), "--opponents", "0", "--wait-for", str(players), check_laps=check_laps)
        crowd.fill(players)
        return crowd.measure(lambda: crowd.run(seconds))


def time_attack(minutes: int) -> Iterator[Report]:
    """A report for each minute."""
    tape(False, find_track(TRACK), 0)
    with ExitStack() as stack:
        crowd = Crowd(stack, "--mode", "time-attack")
        crowd.fill(MAX_PLAYERS)

        def play_a_minute() -> None:
            for _ in range(round(60.0 / TURNOVER_SECONDS)):
                crowd.players.pop(1).client.close()
                crowd.run(1.0)
                crowd.add()
                crowd.run(TURNOVER_SECONDS - 1.0)

        for _ in range(minutes):
            report = crowd.measure(play_a_minute)
            view = crowd.players[0].client.view
            yield report | {"checked_laps": view and sum(bool(status.best_lap) for _, status in view.people)}


def run() -> Report:
    eight = race(8, check_laps=False)
    peer = supertuxkart.server_percent(RACE_SECONDS)
    eight |= {"supertuxkart_percent": peer, "vs_supertuxkart": peer and round(peer / eight["server_percent"], 2)}
    report = {"race of 8, unchecked": eight, "race of 8": race(8), "race of 16": race(16)}
    for minute, figures in enumerate(time_attack(TIME_ATTACK_MINUTES), 1):
        report[f"time attack of 64, minute {minute}"] = figures
    return report


if __name__ == "__main__":
    for each in time_attack(int(sys.argv[1])):
        print(json.dumps(each), flush=True)
