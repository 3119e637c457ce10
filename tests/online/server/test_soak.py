import gc
import sys
from types import FunctionType, ModuleType

import pytest

from benchmarks.online.network import SimulatedEndpoint, SimulatedLink, SimulatedNetwork
from game.online.protocol import messages as m
from game.online.server import limits
from physics.settings import TICK_RATE

from .puppets import state_at

LAP_SECONDS = 8
ROUND_SECONDS = 90  # with its lobby and its results


def bytes_held_by(server):
    """All that can be reached from it, but for code and the network."""
    elsewhere = (type, ModuleType, FunctionType, SimulatedNetwork, SimulatedEndpoint, SimulatedLink)
    found, unvisited = {}, [server]
    while unvisited:
        if id(each := unvisited.pop()) not in found and not isinstance(each, elsewhere):
            found[id(each)] = each
            unvisited += gc.get_referents(each)
    return sum(map(sys.getsizeof, found.values()))


@pytest.mark.soak
def test_memory_stays_flat_while_64_come_and_go_in_time_attack(new_game, pytestconfig, monkeypatch):
    game = new_game(mode="time-attack", minutes=1, series=1, step=0.4)
    chance = game.network.random
    game.crowd(m.MAX_PLAYERS)
    runs = {}  # by puppet: its round's number, and its laps so far

    def drive(puppet):
        number, laps = runs.get(puppet, (None, 0))
        if number != puppet.number or chance.random() < 0.005:
            puppet.begin_run()
            runs[puppet] = puppet.number, 0
        elif game.tick > puppet.start + (laps + 1) * LAP_SECONDS * TICK_RATE:
            puppet.report_lap((laps + 1) * LAP_SECONDS * 1000 - chance.randrange(500), laps * LAP_SECONDS * 1000)
            runs[puppet] = number, laps + 1
        puppet.send_state(state_at(game.tick, chance.uniform(0.0, 300.0)))
        puppet.inbox.clear()
        puppet.downlinks.clear()

    def bytes_after_a_round():
        while not game.results:
            if chance.random() < 0.5:
                game.leave(leaver := chance.choice(game.puppets), killed=chance.random() < 0.2)
                runs.pop(leaver, None)
            if game.server.players < m.MAX_PLAYERS:
                game.knock(f"Driver {chance.randrange(2000)}")
            for puppet in game.puppets:
                if puppet.view and puppet.view.round:
                    drive(puppet)
            game.step()
        assert sum(result.time is not None for result in game.results[-1].results) > m.MAX_PLAYERS
        game.results.clear()
        return bytes_held_by(game.server)

    # At its real size, the door's table of addresses would still be filling for the first quarter of an hour.
    monkeypatch.setattr(limits, "KEPT_BUCKETS", 100)
    minutes = 6 if pytestconfig.getoption("sample") else 60
    first, *later = [bytes_after_a_round() for _ in range(minutes * 60 // ROUND_SECONDS)]
    assert max(later) < 1.15 * first
