"""Whatever a player sends as evidence, and whenever, the checker gives a verdict at a bounded cost."""

from contextlib import closing
from functools import cache
from math import inf, nan

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from panda3d.core import Vec3

from benchmarks.online.witnessed import Player, check, race
from game.checks.evidence import (
    SLIPSTREAM,
    Change,
    Declared,
    EvidenceWindow,
    Workings,
    split_windows,
    unpack_window,
)
from game.checks.faults import CheckFailedError
from game.online.checks import lap_checker
from game.online.checks.lap_checker import LapChecker
from game.online.checks.schedule import MAX_FOLLOWED_RUNS, REBUILD_TICKS, CheckSchedule
from game.online.protocol.messages import CarChoice
from game.race.modes import COUNTDOWN
from physics.settings import TICK_RATE
from tests.helpers import track

FREE = 0.03  # s


@cache
def drive(seconds=0.5, laps=1):
    return race(track("tiny"), [Player(CarChoice("racer"))], seconds, laps)[0]


def new_checker(start=COUNTDOWN):
    return closing(LapChecker(drive().config, 0, start, drive().surroundings))


def test_a_gap_in_the_evidence_is_refused_and_so_is_silence():
    assert "missing" in check(drive()._replace(sent=drive().sent[:3] + drive().sent[4:])).fault
    with new_checker() as checker:
        checker.expect_evidence(25 * TICK_RATE)
        assert not checker.fault
        checker.expect_evidence(31 * TICK_RATE)
        assert "missing" in checker.fault


@pytest.mark.parametrize(
    ("arrival", "fault"),
    [
        (lambda tick: max(tick, 20 * TICK_RATE), ""),
        (lambda tick: tick - TICK_RATE, "ahead of the clock"),
        (lambda tick: tick + 31 * TICK_RATE, "far behind"),
        (lambda tick: 7 * tick, "far behind"),
    ],
    ids=["a stall", "early", "late", "slow motion"],
)
def test_evidence_must_keep_to_the_shared_clock(arrival, fault):
    with new_checker() as checker:
        for sent in drive().sent:
            checker.add_evidence(sent.evidence, arrival(sent.tick))
        assert fault in checker.fault
        assert bool(fault) == bool(checker.fault)


def test_evidence_that_waits_is_bounded(monkeypatch):
    monkeypatch.setattr(lap_checker, "MAX_WAITING_BYTES", 1000)
    with new_checker() as checker:
        for sent in drive().sent:
            checker.add_evidence(sent.evidence, sent.tick)
        assert checker.fault
        assert not checker.has_work


def test_restarting_builds_no_more_worlds_and_work_waits_for_free_time():
    schedule, built = CheckSchedule(), []
    for now in range(0, REBUILD_TICKS + 1, TICK_RATE):
        with new_checker(now + COUNTDOWN) as checker:
            schedule.add(checker)
            checker.add_evidence(drive().sent[0].evidence, now)
            assert not schedule.work(now, 0.001)
            if schedule.work(now, FREE):
                built.append(now)
    assert built == [0, REBUILD_TICKS]


@pytest.mark.parametrize(("runs", "is_checked"), [(MAX_FOLLOWED_RUNS, True), (MAX_FOLLOWED_RUNS + 1, False)])
def test_among_many_runs_a_lap_is_checked_only_once_it_counts(runs, is_checked):
    lap, schedule = drive(), CheckSchedule()
    checkers = [LapChecker(lap.config, member, COUNTDOWN, lap.surroundings) for member in range(runs)]
    for checker in checkers:
        schedule.add(checker)
    with closing(checkers[0]) as checker:
        checker.add_evidence(lap.sent[0].evidence, lap.sent[0].tick)
        assert schedule.work(0, 1.0) == is_checked
        checker.add_times([1000, 2000, 3000], [])
        assert schedule.work(0, 1.0)


def test_a_server_that_is_behind_passes_over_laps_that_cannot_count(monkeypatch):
    monkeypatch.setattr(lap_checker, "RUN_UP", 2000)
    laps = drive(60.0, 2)
    with closing(LapChecker(laps.config, 0, COUNTDOWN, laps.surroundings)) as checker:
        for sent in laps.sent:
            checker.add_times(sent.splits, sent.offences)
            checker.add_evidence(sent.evidence, sent.tick)
            if laps.splits[2] in sent.splits:
                checker.forget_laps()
        pieces = 0
        while checker.has_work:
            checker.work()
            pieces += 1
        assert (checker.fault, checker.laps_confirmed) == ("", 2)
        assert pieces < 0.65 * len(laps.sent)


@pytest.mark.parametrize("number", [nan, inf, 1e30])
def test_a_wild_number_is_refused_before_it_reaches_the_car(number):
    window = unpack_window(drive().sent[0].evidence)
    with pytest.raises(CheckFailedError):
        unpack_window(window._replace(motion=window.motion._replace(spin=Vec3(number, 0.0, 0.0))).pack())


FLOATS = st.floats(width=32, allow_nan=False, allow_infinity=False)
CHANGES = st.builds(Change, st.integers(0, 47), st.integers(0, SLIPSTREAM), st.integers(-1000, 15_000))
FORGERIES = st.fixed_dictionaries(
    {},
    optional={
        "declared": st.integers(0, 15).map(Declared),
        "changes": st.lists(CHANGES, max_size=30),
        "workings": st.builds(Workings, st.integers(-128, 127), *[FLOATS] * 5, st.integers(0, 255)),
        "place": st.tuples(FLOATS | st.floats(-100, 100), FLOATS),
    },
)


def fuzz(forgery, noise, at):
    """The forgery goes into one window. Then some bytes are written over the next."""
    sent = list(drive().sent)
    window: EvidenceWindow = unpack_window(sent[-3].evidence)
    # A small difference has the checker take the workings, and carry on with them.
    nudged = window.motion._replace(velocity=window.motion.velocity + Vec3(0.0, 0.0, 0.02))
    sent[-3] = sent[-3]._replace(evidence=window._replace(motion=nudged, **forgery).pack())
    data = sent[-2].evidence
    sent[-2] = sent[-2]._replace(evidence=data[:at] + noise + data[at + len(noise) :])
    checker = check(drive()._replace(sent=sent))
    assert checker.fault or not checker.has_work
    assert checker.splits_confirmed == 0


FUZZ = FORGERIES, st.binary(max_size=6), st.integers(0, 110)


@settings(max_examples=15)
@given(*FUZZ)
def test_forged_evidence_does_no_harm(forgery, noise, at):
    fuzz(forgery, noise, at)


@pytest.mark.soak
@settings(max_examples=300)
@given(*FUZZ)
def test_much_forged_evidence_does_no_harm(forgery, noise, at):
    fuzz(forgery, noise, at)


@given(st.binary(max_size=300))
def test_any_bytes_are_windows_or_a_protocol_error(data):
    try:
        assert sum(len(window.data) for window in split_windows(data)) == len(data)
    except CheckFailedError as error:
        assert "window" in str(error)
