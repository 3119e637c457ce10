import gc
import os
from collections import defaultdict
from math import ceil
from zlib import crc32

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick", max_examples=60, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

# No test may announce a game, look for one or ask a router for anything. It is set here rather than in a fixture, so
# that it holds in fixtures of any scope too. Every process that a test starts inherits it.
os.environ["TANDEM_BIND"] = "127.0.0.1"
# Nor may one reach the real map services: with this set, a request to anything but loopback is refused.
os.environ["TANDEM_OFFLINE"] = "1"

SAMPLED = 1 / 80  # share of a sweep's cases
SWEEP = 10  # cases; a test with fewer gives one case to the sample, or none
LEFT_OUT = 3  # One such test in this many gives none.


def pytest_addoption(parser):
    parser.addoption("--sample", action="store_true", help="with -m soak: a sample that takes ten minutes")


def sample_of(name, cases):
    if len(cases) < SWEEP and crc32(name.encode()) % LEFT_OUT == 0:
        return []
    return cases[: ceil(SAMPLED * len(cases))]


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    """The sample is chosen by a hash of each case's name, so it is the same on every run and favours none."""
    if config.getoption("sample"):
        cases = defaultdict(list)
        for item in sorted(items, key=lambda item: crc32(item.nodeid.encode())):
            cases[item.path, item.originalname].append(item)
        chosen = {item for (_, name), of_a_test in cases.items() for item in sample_of(name, of_a_test)}
        config.hook.pytest_deselected(items=[item for item in items if item not in chosen])
        items[:] = [item for item in items if item in chosen]


def pytest_collection_finish():
    """Every full garbage collection would otherwise go through all the modules and cases again."""
    gc.freeze()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test may touch the player's own saved data."""
    monkeypatch.setenv("TANDEM_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("TANDEM_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"skipped, which CI forbids: {report.longrepr}"
    return report
