import pytest

from benchmarks.online.game import HOST_SECRET
from game.online.server.reported_run import ReportedRun

from .puppets import PuppetGame


@pytest.fixture
def verdicts(monkeypatch):
    """It stands in for the lap checks, which accept every lap but those of the names that are put in it."""
    by_name = {}
    monkeypatch.setattr(ReportedRun, "verdict", lambda run, lap: by_name.get(run.person.name, "accepted"))
    return by_name


@pytest.fixture
def new_game():
    games = []

    def make(hosted=False, options=None, **settings):
        options = {"host_secret": HOST_SECRET if hosted else b"", **(options or {})}
        games.append(PuppetGame(options=options, **settings))
        return games[-1]

    yield make
    for game in games:
        game.close()
