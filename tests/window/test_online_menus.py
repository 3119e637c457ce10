"""From the title menu into an online game and out again. Every server is the test's own, on loopback."""

import json
import os
import signal
import socket
import sys
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import pytest

from game.online.network.invite import Address, Invite
from game.shell import clipboard
from tests.helpers import ROOT, wait_for
from tests.online.hosting.processes import Program

from .test_gamepad import tap

HOLD_THE_CLIPBOARD = "import sys, copykitten; copykitten.copy(sys.argv[1]); print(1, flush=True); input()"


@contextmanager
def copied(env, text):
    """By another program on the test's own display."""
    with Program("-c", HOLD_THE_CLIPBOARD, text, env=env) as holder:
        holder.until()
        yield holder


def pasted(game):
    return game.run(sys.executable, "-c", "import copykitten; print(copykitten.paste())")


def internet_sockets(process):
    tables = (Path(f"/proc/{process.pid}/net/{kind}") for kind in ("udp", "udp6", "tcp", "tcp6"))
    known = {f"socket:[{row.split()[9]}]" for table in tables if table.exists() for row in _rows(table)}
    own = set()
    for descriptor in Path(f"/proc/{process.pid}/fd").iterdir():
        with suppress(FileNotFoundError):
            own.add(str(descriptor.readlink()))
    return known & own


def _rows(table):
    return table.read_text().splitlines()[1:]


def hosting_children(process):
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(FileNotFoundError, ProcessLookupError):
            is_child = f"PPid:\t{process.pid}\n" in (folder / "status").read_text()
            if is_child and b"hosting.child" in (folder / "cmdline").read_bytes():
                found.append(folder.name)
    return found


def is_running(pid):
    with suppress(FileNotFoundError, ProcessLookupError):
        return "zombie" not in Path(f"/proc/{pid}/status").read_text()
    return False


@pytest.fixture
def named(home):
    home.mkdir(exist_ok=True)
    (home / "settings.json").write_text(json.dumps({"format": 3, "name": "Ann"}))


@pytest.fixture
def server():
    with Program("main.py", "server", "--json", "--port", 0, "--wait-for", 2) as program:
        program.invite = program.until()["invite"]
        yield program


class Walker:
    """Works the menus with one device alone."""

    def __init__(self, game):
        self.game = game

    def choose(self, *labels):
        for label in labels:
            self.pick(label, self.game.until(lambda now, label=label: now["ready"] and label in now["rows"]))


class PadWalker(Walker):
    def __init__(self, game, pad):
        super().__init__(game)
        self.pad = pad

    def pick(self, label, now):
        steps = now["rows"].index(label) - now["focus"]
        tap(self.game, self.pad, *["down" if steps > 0 else "up"] * abs(steps), "a")

    def type(self, *keys):
        for key in keys:
            while (now := self.game.settled())["key"] != key:
                in_its_row = now["keys"][now["key"]][1] == now["keys"][key][1]
                tap(self.game, self.pad, "right" if in_its_row else "down")
            tap(self.game, self.pad, "a")

    def back(self):
        tap(self.game, self.pad, "b")


class MouseWalker(Walker):
    def pick(self, label, now):
        self._click(now["row_spots"][now["rows"].index(label)])

    def type(self, *keys):
        for key in keys:
            self._click(self.game.until(lambda now, key=key: key in now["keys"])["keys"][key])

    def back(self):
        self._click((5, 5), button=3)

    def _click(self, spot, button=1):
        self.game.xdotool("mousemove", "--window", self.game.window, *map(round, spot), "click", button)
        self.game.settled()


def test_a_name_is_typed_once_and_a_pasted_invite_is_called_only_until_cancel(play, home):
    game = play()
    game.choose("Online")
    game.on("TextScreen")
    game.xdotool("type", "Sw add")
    game.press("Left", "BackSpace", "Return")
    game.choose("Join")
    with socket.socket(type=socket.SOCK_DGRAM) as silent:
        silent.bind(("127.0.0.1", 0))
        silent.settimeout(30)
        with copied(game.env, f"Join me: {Invite((Address(*silent.getsockname()),), bytes(16), b'').text} !"):
            assert not internet_sockets(game.process)
            game.press("ctrl+v")
            game.on("ConnectingScreen")
        assert silent.recv(2000) and internet_sockets(game.process)
        game.choose("Cancel")
        assert game.on("FindGameScreen") and not internet_sockets(game.process)
    game.stop()
    assert json.loads((home / "settings.json").read_text())["name"] == "Sw ad"


def test_a_hung_program_that_holds_the_clipboard_blocks_nothing_and_is_given_up_on(display, monkeypatch):
    monkeypatch.setenv("DISPLAY", display)
    with copied(os.environ, "Zoë") as holder:
        answered = clipboard.Paste()
        assert wait_for(lambda: answered.text) == "Zoë"
        holder.process.send_signal(signal.SIGSTOP)
        monkeypatch.setattr(clipboard, "PASTE_TIMEOUT", 0.5)
        unanswered = clipboard.Paste()
        assert unanswered.text is None
        wait_for(lambda: unanswered.text == "")


@pytest.mark.soak
@pytest.mark.parametrize("device", ["pad", "mouse"])
def test_one_device_alone_gives_a_name_and_hosts(play, bus, device):
    pad = bus.plug()
    game = play(**bus.env)
    walker = PadWalker(game, pad) if device == "pad" else MouseWalker(game)
    walker.choose("Online")
    walker.type("w", "e", "Done")
    walker.choose("Host", "Start", "Copy the invite")
    now = game.until(lambda now: "we" in now["players"])
    assert pasted(game) == now["invite"]
    (child,) = hosting_children(game.process)
    walker.choose("Leave", "Leave, and end it")
    game.on("OnlineScreen")
    wait_for(lambda: not is_running(child))
    assert not internet_sockets(game.process)
    walker.back()
    game.on("TitleScreen")
    game.stop()


@pytest.mark.soak
@pytest.mark.parametrize("device", ["pad", "mouse"])
def test_one_device_alone_pastes_an_invite_and_rejoins_after_a_kill(play, bus, home, named, server, device):
    pad = bus.plug()
    game = play(**bus.env)
    walker = PadWalker(game, pad) if device == "pad" else MouseWalker(game)
    with copied(game.env, server.invite):
        walker.choose("Online", "Join", "Type an invite")
        walker.type("Paste")
        game.until(lambda now: now["typed"] == server.invite)
        walker.type("Done")
    game.until(lambda now: "Ann" in now["players"])
    wait_for((home / "last-game.json").exists)
    game.process.kill()
    game.process.wait()
    walker.game = game = play(**bus.env)
    walker.choose("Online", "Rejoin")
    assert list(game.until(lambda now: now["players"])["players"]) == ["Ann"]
    server.process.terminate()
    game.showing("The host has ended the game.")
    walker.choose("Back")
    assert "Rejoin" not in game.on("OnlineScreen")["rows"]
    game.stop()


@pytest.mark.soak
@pytest.mark.parametrize("way", ["close", "ctrl-c", "kill"])
def test_no_way_out_leaves_the_hosts_server_running(play, named, way):
    game = play()
    for label in ("Online", "Host", "Start"):
        game.choose(label)
    game.until(lambda now: now["loaded"])
    (child,) = hosting_children(game.process)
    if way == "close":
        game.run(sys.executable, ROOT / "tests" / "window" / "close_window.py", game.window)
    else:
        game.process.send_signal(signal.SIGINT if way == "ctrl-c" else signal.SIGKILL)
    assert (game.process.wait(20), game.errors) == (-signal.SIGKILL if way == "kill" else 0, "")
    wait_for(lambda: not is_running(child))


@pytest.mark.soak
def test_a_window_and_two_headless_players_with_no_names_print_the_servers_results(display, tiny, monkeypatch):
    monkeypatch.setenv("DISPLAY", display)
    monkeypatch.setenv("ALSOFT_DRIVERS", "null")
    with ExitStack() as stack:
        options = "--json", "--port", 0, "--track", tiny, "--laps", 1, "--wait-for", 3, "--rounds", 1
        server = stack.enter_context(Program("main.py", "server", *options))
        join = "main.py", "join", server.until()["invite"], "--autopilot", "--json"
        ways = [("--headless",), ("--headless",), ("--window", "200x150", "--quality", "low")]
        players = [stack.enter_context(Program(*join, *way)) for way in ways]
        assert [each.wait(120) for each in (*players, server)] == [0] * 4
    assert all(player.printed == server.printed[1:] for player in players)
    assert [result["outcome"] for result in server.printed[1]["results"]] == ["finished"] * 3, server.errors
