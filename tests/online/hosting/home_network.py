"""Three machines in network namespaces of their own, from which nothing leads to a real network.

host 192.168.1.20 -- 192.168.1.1 router 203.0.113.7 -- 203.0.113.50 outsider

The router's machine also stands in for a neighbour on the host's network.
"""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import pytest

from .processes import Program
from .stand_in_router import OUTSIDE

HOST = "192.168.1.20"
ROUTER = "192.168.1.1"
OUTSIDER = "203.0.113.50"
NEW_NETWORK = ("unshare", "--user", "--map-root-user", "--net")


class Machine:
    def __init__(self, stack, make_namespace):
        self._stack = stack
        # The namespace lasts until this process's input closes, which it does even if the tests are killed.
        holder = [*make_namespace, "sh", "-c", "echo; exec cat"]
        process = stack.enter_context(subprocess.Popen(holder, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        assert process.stdout.readline()
        self.pid = process.pid
        assert Path(f"/proc/{self.pid}/ns/net").readlink() != Path("/proc/self/ns/net").readlink()
        self.enter = ("nsenter", f"--target={self.pid}", "--user", "--net", "--preserve-credentials")
        self.ip("link set lo up")

    def ip(self, *commands):
        for command in commands:
            subprocess.run([*self.enter, "ip", *command.split()], check=True)

    def plug_in(self, adapter, address):
        """With no IPv6 address of its own making, an adapter is silent until a program sends something."""
        self.ip(
            f"link set {adapter} addrgenmode none", f"addr add {address}/24 dev {adapter}", f"link set {adapter} up"
        )

    def python(self, *arguments):
        """Only here does a program run without the variable that keeps the other tests on loopback."""
        env = {name: value for name, value in os.environ.items() if name != "TANDEM_BIND"}
        return self._stack.enter_context(Program(*arguments, prefix=self.enter, env=env))

    def packets_sent(self, adapter):
        lines = Path(f"/proc/{self.pid}/net/dev").read_text().splitlines()
        return next(int(line.split()[10]) for line in lines if line.split()[0] == f"{adapter}:")


class HomeNetwork(NamedTuple):
    host: Machine
    router: Machine
    outsider: Machine


@contextmanager
def home_network():
    if sys.platform != "linux" or not all(map(shutil.which, ("unshare", "nsenter", "ip"))):
        pytest.skip("needs Linux with unshare, nsenter and ip")
    if subprocess.run([*NEW_NETWORK, "ip", "link", "add", "type", "veth"], capture_output=True).returncode:
        pytest.skip("needs to be allowed to make network namespaces")
    with ExitStack() as stack:
        router = Machine(stack, NEW_NETWORK)
        host, outsider = (Machine(stack, (*router.enter, "unshare", "--net")) for _ in range(2))
        for adapter, address, machine, its_address in (
            ("lan", ROUTER, host, HOST),
            ("wan", OUTSIDE, outsider, OUTSIDER),
        ):
            router.ip(f"link add {adapter} type veth peer name eth0 netns {machine.pid}")
            router.plug_in(adapter, address)
            machine.plug_in("eth0", its_address)
            machine.ip(f"route add default via {address}")
        yield HomeNetwork(host, router, outsider)
