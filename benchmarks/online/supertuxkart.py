"""The cost of SuperTuxKart's server with eight karts racing. It looks for other machines, so it gets a network of
its own that has only loopback.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from benchmarks.harness import ROOT

PROGRAM = shutil.which("supertuxkart", path=os.environ["PATH"] + os.pathsep + "/usr/games")
QUIET = "--no-graphics --no-sound --disable-polling"
FIRST_RUN = "--profile-time=1 --track=sandtrack --numkarts=1"  # makes the player without whom a client crashes
SERVER = "--lan-server=t --port=2759 --no-firewalled-server --owner-less --min-players=8 --max-players=8 --difficulty=2"
IDLE_PLAYER = "--connect-now=127.0.0.1:2759 --auto-connect"  # Without one, the race ends at once.
SEVEN_DRIVERS = f"{IDLE_PLAYER} --network-ai=7"
LAUNCH_SECONDS = 4.0
LOAD_SECONDS = 120.0
COUNTDOWN_SECONDS = 8.0
RACING = b"Max ping from peers"  # in the server's log, as it starts the race


def server_percent(seconds: float) -> float | None:
    """Of one core. None without Linux, SuperTuxKart or the right to make a network namespace."""
    if not (PROGRAM and shutil.which("unshare")) or subprocess.run(["unshare", "-rn", "true"]).returncode:
        return None
    command = ["unshare", "-rn", sys.executable, "-m", __name__, str(seconds)]
    return float(subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout)


def _measure(seconds: float) -> float:
    if subprocess.run(["ip", "link", "show", "up"], stdout=subprocess.PIPE, check=True).stdout:
        raise RuntimeError("this must run in a network namespace of its own")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        env = os.environ | dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"), str(home))
        log = home / "output.txt"
        output = stack.enter_context(log.open("ab"))

        def start(options: str) -> subprocess.Popen[bytes]:
            command = ["stdbuf", "-oL", str(PROGRAM), *QUIET.split(), *options.split()]
            process = subprocess.Popen(command, env=env, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
            stack.enter_context(process)
            stack.callback(process.kill)
            time.sleep(LAUNCH_SECONDS)
            return process

        start(FIRST_RUN).wait()
        (config,) = home.rglob("server_config.xml")
        waits = r'((?:start-game-counter|voting-timeout) value=)"[\d.]+"'
        config.write_text(re.sub(waits, r'\1"3"', config.read_text("utf-8")), "utf-8")
        server = start(SERVER)
        start(IDLE_PLAYER)
        start(SEVEN_DRIVERS)
        deadline = time.perf_counter() + LOAD_SECONDS
        while RACING not in log.read_bytes():
            if time.perf_counter() > deadline:
                raise RuntimeError("SuperTuxKart's race did not start")
            time.sleep(0.5)
        time.sleep(COUNTDOWN_SECONDS)
        before = _processor_seconds(server.pid)
        time.sleep(seconds)
        return round(100.0 * (_processor_seconds(server.pid) - before) / seconds, 2)


def _processor_seconds(process: int) -> float:
    threads = Path(f"/proc/{process}/task").glob("*/schedstat")
    return sum(int(thread.read_text("ascii").split()[0]) for thread in threads) / 1e9


if __name__ == "__main__":
    print(_measure(float(sys.argv[1])))
