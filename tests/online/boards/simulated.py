"""A server with boards on a simulated network, whose laps need no check."""

from concurrent.futures import Executor, Future

from benchmarks.online.game import SECRET, ImmediateExecutor, token_of
from game.online.client.board_client import BoardClient
from game.online.protocol import boards as m
from game.online.protocol.greeting import OWN_GREETING
from game.online.protocol.messages import encode
from game.online.server.boards.keeper import BoardKeeper
from tests.online.server.puppets import STEP, PuppetGame

from .laps import TrustingExaminer


class HeldExecutor(Executor):
    def __init__(self):
        self.jobs = []

    def submit(self, job, /, *arguments):
        self.jobs.append((future := Future(), job, arguments))
        return future

    def release(self):
        while self.jobs:
            future, job, arguments = self.jobs.pop(0)
            future.set_result(job(*arguments))


class BoardGame(PuppetGame):
    def __init__(self, has_boards=True, checking=None, path=None, max_bytes=10**8, step=STEP, **options):
        workers = iter([checking or ImmediateExecutor(), ImmediateExecutor(), ImmediateExecutor()])
        self.keeper = BoardKeeper(path, max_bytes, TrustingExaminer(), lambda: next(workers))
        super().__init__(step=step, options={"boards": self.keeper if has_boards else None, **options})

    def visitor(self, name, secret=SECRET, address=""):
        endpoint = self.network.connect(address=address)
        endpoint.wait = lambda seconds: self.step()
        return BoardClient(endpoint, self.network.clock, m.Visit(secret, token_of(name)))

    def raw_visit(self, *messages, name="Raw", address=""):
        """Sends each message in a step of its own. Returns the endpoint."""
        endpoint = self.network.connect(address=address)
        for message in (OWN_GREETING.pack(), m.Visit(SECRET, token_of(name)), *messages):
            self.step()
            endpoint.links[0].send(message if isinstance(message, bytes) else encode(message))
            self.step()
            self.step()
            if not endpoint.links:
                break
        return endpoint

    def close(self):
        super().close()
        self.keeper.close()


def last_answer(endpoint):
    return m.decode_answer([event.data for event in endpoint.events if hasattr(event, "data")][-1])
