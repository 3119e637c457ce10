"""Whole games between real processes, over real sockets on loopback."""

from contextlib import ExitStack

import pytest

from game.online.network.link import IDLE_SECONDS
from tests.helpers import TINY, slowness, wait_for

from .hosting.processes import Program

pytestmark = pytest.mark.soak


@pytest.fixture
def start(tmp_path):
    """It starts a server on a short circuit, and returns it with a function that starts a player."""
    (tmp_path / "tiny.toml").write_text(TINY)
    with ExitStack() as stack:

        def start_server(*options):
            usual = "--json", "--port", 0, "--track", tmp_path / "tiny.toml", "--laps", 1
            server = stack.enter_context(Program("main.py", "server", *usual, *options))
            join = "main.py", "join", server.until()["invite"], "--headless", "--autopilot", "--json"
            return server, lambda name, *more: stack.enter_context(Program(*join, "--name", name, *more))

        yield start_server


def logged(server, words, times=1, seconds=60):
    wait_for(lambda: sum(words in line for line in server.errors) >= times, seconds)


def test_a_full_grid_of_players_all_finish_and_see_the_same_results(start, pytestconfig):
    count = 3 if pytestconfig.getoption("sample") else 16
    server, join = start("--wait-for", count, "--rounds", 1)
    players = [join(f"Player {number}") for number in range(count)]
    assert server.wait(240) == 0
    (outcome,) = server.printed[1:]
    assert [result["outcome"] for result in outcome["results"]] == ["finished"] * count
    for player in players:
        assert (player.wait(), player.printed, player.errors) == (0, [outcome], [])


def test_a_killed_player_holds_nobody_up_and_comes_back_to_their_points(start, pytestconfig):
    rounds = 1 if pytestconfig.getoption("sample") else 2
    server, join = start("--wait-for", 2, "--rounds", rounds)
    ann, bob = join("Ann"), join("Bob")
    if rounds > 1:
        server.until(lambda line: "results" in line, 120)
    logged(server, "A race begins", rounds)
    bob.process.kill()
    bob.wait()
    logged(server, "'Bob' has gone")
    again = join("Bob")
    assert (server.wait(120), ann.wait(), again.wait()) == (0, 0, 0)
    *earlier, last = [{row["name"]: row for row in line["results"]} for line in server.printed[1:]]
    assert set(last) == {"Ann", "Bob"} and last["Ann"]["place"] == 1 and last["Bob"]["time_s"] is None
    assert last["Bob"]["total_points"] == sum(results["Bob"]["points"] for results in (*earlier, last))
    assert ann.printed[-1] == again.printed[-1] == server.printed[-1]


def test_players_are_told_when_the_server_is_killed(start):
    server, join = start()
    player = join("Ann")
    logged(server, "'Ann' joined")
    server.process.kill()
    assert player.wait(2 * IDLE_SECONDS * slowness()) == 1
    (line,) = player.errors
    assert "connection was lost" in line
