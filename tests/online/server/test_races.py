from contextlib import closing

import pytest

from benchmarks.online.game import SimulatedGame
from benchmarks.online.network import Conditions
from game.drivers.skill import FLAT_OUT
from game.online.protocol import messages as m
from game.online.server import race_round
from game.online.server.points import PLACE_POINTS
from game.online.server.programme import ABANDONED_SECONDS
from game.online.server.rounds import VERDICT_SECONDS
from game.race.penalties import SHORT_CUT, Offence
from physics.settings import DT

from .puppets import TINY_TRACK, state_at


def outcomes(results):
    return [(result.name, result.outcome) for result in results]


@pytest.mark.parametrize("opponents", [0, pytest.param(2, marks=pytest.mark.soak)])
def test_real_players_race_to_checked_results_that_everyone_shares(opponents):
    rules = m.Rules(laps=1, opponents=opponents, difficulty="easy")
    with closing(SimulatedGame(rules, (TINY_TRACK,), step=4 * DT, rounds=1, wait_for=2)) as game:
        seats = [
            game.add_player(name, Conditions(0.04, 0.01, 0.03), offset, FLAT_OUT)
            for name, offset in (("Ann", 5000.0), ("Bob", -3.0))
        ]
        assert game.run(90.0, lambda: all(seat.client.parting for seat in seats))
        assert game.server.finished and not any(seat.client.parting.failed for seat in seats)
        assert all(seat.results == game.results for seat in seats)
        results = {result.name: result for result in game.results[0].results}
        assert results["Ann"].outcome == results["Bob"].outcome == "finished"
        assert results["Ann"].time == seats[1].view.times[results["Ann"].member].splits[-1]
        assert len(results) == len(seats) + opponents
        for result in results.values():
            assert 0.7 < result.time / results["Ann"].time < 1.5
            assert result.member in seats[0].view.times or result.name == "Ann"


def test_every_place_is_worth_more_than_the_next():
    assert list(PLACE_POINTS) == sorted(set(PLACE_POINTS), reverse=True)
    assert len(PLACE_POINTS) == m.MAX_RACERS and PLACE_POINTS[-1] > 0


def test_points_add_up_over_a_series_whose_leader_starts_last(new_game):
    game = new_game(laps=1, series=2)
    ann, bob = game.crowd(2)
    grids, totals = [], []
    for _ in range(3):
        totals.append([result.total for result in game.race(ann, bob)])
        grids.append([starter.member for starter in ann.view.round.grid])
    assert totals == [[18, 16], [36, 32], [18, 16]]
    assert grids == [[ann.id, bob.id], [bob.id, ann.id], [ann.id, bob.id]]


def test_a_series_that_everyone_left_long_ago_starts_again(new_game):
    game = new_game(laps=1, step=0.5)
    game.race(ann := game.join("Ann"))
    game.leave(ann)
    game.run(ABANDONED_SECONDS + 20.0)
    assert game.join("Ann").view.my_status.points == 0


def test_rivals_keep_their_names_and_points_and_get_estimated_times(new_game):
    game = new_game(laps=1, opponents=2)
    swift = game.join("Swift")
    rounds = []
    for _ in range(2):
        game.begin_race(swift)
        game.run(4.0)
        swift.report_lap(4000)
        rounds.append({result.name: result for result in game.results_seen_by(swift)})
    assert {name: result.outcome for name, result in rounds[1].items()} == {
        "Swift": "finished", "Swift 2": "estimated", "Heron": "estimated",
    }  # fmt: skip
    assert all(each.total == each.points + rounds[0][name].points for name, each in rounds[1].items())
    assert swift.states_of(rounds[1]["Heron"].member)


def test_rivals_fill_only_the_room_that_is_left(new_game):
    game = new_game(opponents=15)
    everyone = game.crowd(14)
    game.begin_round(*everyone)
    assert len(everyone[0].view.round.grid) == m.MAX_RACERS


def test_the_start_waits_for_a_slow_loader_but_not_for_ever(new_game):
    game = new_game(laps=1)
    ann, slow, stuck = game.crowd(3)
    game.begin_round(ann, slow, stuck)
    ann.begin_run()
    game.run(race_round.LOADING_SECONDS - 5.0)
    slow.begin_run()
    assert ann.view.start is None and ann.status_of(stuck).presence == "loading"
    game.wait(lambda: ann.view.start)
    assert ann.view.withdrawn == {stuck.id} and (ann.view.start - game.tick) * DT > 3.0


def test_a_penalty_changes_the_order(new_game):
    game = new_game(laps=1)
    ann, bob = game.crowd(2)
    game.begin_race(ann, bob)
    game.run(4.0)
    ann.report(1000, 2000, 3000, offences=(Offence(SHORT_CUT, 1500, 0, 2, 40),))
    bob.report_lap(4000)
    results = game.results_seen_by(ann)
    assert [(each.member, each.time, each.penalty) for each in results] == [(bob.id, 4000, 0), (ann.id, 5000, 2)]


def test_a_late_arrival_is_told_everything_so_far_and_watches(new_game):
    game = new_game(laps=1)
    ann, bob, cat, dan = game.crowd(4)
    game.begin_race(ann, bob, cat, dan)
    game.run(4.0)
    ann.report(1000)
    ann.report(2000, 3000)
    game.leave(cat)
    game.leave(ann)
    game.run(0.5)
    assert bob.view.withdrawn == {cat.id}
    late = game.join("Late")
    late.begin_run()
    late.creeping = bob.creeping = True
    game.run(0.5)
    for part in ("round", "start", "deadline", "withdrawn", "times"):
        assert getattr(late.view, part) == getattr(bob.view, part) is not None
    assert late.states_of(bob.id) and not bob.states_of(late.id)
    assert not game.join("Player 0").view.drives and not game.join("Player 2").view.drives


BAD_TIMES = {
    "backwards": ((2000, 1000), ()),
    "in the future": ((1000, 9000), ()),
    "impossibly quick": ((1, 2, 3), ()),
    "too many": ((1000, 2000, 3000, 4000), ()),
    "an offence in the future": ((), (Offence(SHORT_CUT, 9000, 0, 2, 0),)),
    "an endless penalty": ((), (Offence(SHORT_CUT, 1000, 0, 10**5, 0),) * 9),
}


@pytest.mark.parametrize(("splits", "offences"), BAD_TIMES.values(), ids=BAD_TIMES)
def test_impossible_times_are_never_passed_on(new_game, splits, offences):
    game = new_game(laps=1)
    ann, bad = game.crowd(2)
    game.begin_race(ann, bad)
    game.run(4.0)
    ann.send(m.Times(ann.number - 1, ann.id, splits, offences))
    bad.report(*splits, offences=offences)
    game.run(0.5)
    assert (bad.goodbye, ann.closed, ann.got(m.Times)) == ("malformed", False, [])


def test_a_whole_grid_cannot_send_more_times_than_a_watchers_game_takes(new_game):
    game = new_game()
    grid = game.crowd(m.MAX_RACERS)
    game.begin_race(*grid)
    watcher = game.add_client("Watcher")
    game.run(2.0)
    for bad in grid:
        for _ in range(300):
            bad.report(offences=(Offence(SHORT_CUT, 1000, 0, 0, 0),))
    game.run(0.5)
    assert not watcher.client.parting and {bad.goodbye for bad in grid} == {"flooding"}


def test_nobody_can_report_anothers_times(new_game):
    game = new_game()
    ann, bad = game.crowd(2)
    game.begin_race(ann, bad)
    game.run(2.0)
    bad.send(m.Times(bad.number, ann.id, (1000,), ()))
    game.run(0.5)
    assert (bad.goodbye, ann.got(m.Times)) == ("malformed", [])


def test_the_slow_have_until_the_deadline_and_are_then_placed_by_how_far_they_got(new_game):
    game = new_game(laps=1, step=0.2)
    idle, dropped, slowest, slow, winner = everyone = game.crowd(5)
    game.begin_race(*everyone)
    slowest.creeping = True
    game.run(4.0)
    winner.report_lap(4000)
    dropped.report(1000, 2000)
    slow.report(3000)
    game.leave(dropped)
    results = game.results_seen_by(winner, race_round.MIN_FINISHING_SECONDS + 3.0)
    assert game.tick > winner.view.deadline
    assert [(each.member, each.outcome, each.points) for each in results] == [
        (winner.id, "finished", 18), (slow.id, "no finish", 16), (slowest.id, "no finish", 14),
        (dropped.id, "dropped", 13), (idle.id, "no finish", 0),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("one_finishes", "seconds"),
    [(True, race_round.STALLED_AFTER_A_FINISH_SECONDS), (False, race_round.STALLED_SECONDS)],
)
def test_a_race_in_which_nobody_is_getting_anywhere_ends(new_game, one_finishes, seconds):
    game = new_game(laps=1, step=0.2)
    ann, idle = game.crowd(2)
    game.begin_race(ann, idle)
    game.run(2.0)
    idle.send_state(state_at(game.tick, round_the_road=0.99))
    if one_finishes:
        ann.report_lap(2000)
    game.results_seen_by(ann, 70.0)
    assert (game.tick - ann.view.start) * DT == pytest.approx(seconds, abs=1.0)


def test_a_crawler_is_given_up_on(new_game):
    game = new_game(laps=1, step=0.5)
    game.begin_race(ann := game.join("Ann"))
    ann.creeping = True
    assert not game.run(190.0, lambda: game.results)
    assert outcomes(game.results_seen_by(ann, 10.0)) == [("Ann", "no finish")]


def test_the_host_can_take_the_results_as_things_stand(new_game):
    game = new_game(hosted=True)
    host, ann = game.join_as_host(), game.join("Ann")
    game.begin_race(host, ann)
    ann.creeping = True
    game.run(2.0)
    host.send(m.MoveOn(host.number))
    assert outcomes(game.results_seen_by(ann, 1.0)) == [("Ann", "no finish"), ("Host", "no finish")]


@pytest.mark.parametrize(("verdict", "winner"), [("accepted", "Cheat"), ("refused", "Ann"), ("waiting", "Ann")])
def test_a_finish_counts_and_sets_the_deadline_only_once_it_is_checked(new_game, verdicts, verdict, winner):
    game = new_game(laps=1)
    ann, cheat = game.join("Ann"), game.join("Cheat")
    verdicts["Cheat"] = "waiting"
    game.begin_race(ann, cheat)
    game.run(2.0)
    cheat.report_lap(2000)
    game.run(1.0)
    assert ann.view.deadline is None
    ann.report_lap(3000)
    assert not game.run(VERDICT_SECONDS / 2, lambda: game.results)
    verdicts["Cheat"] = verdict
    first, second = game.results_seen_by(ann)
    assert first.name == winner
    assert (second.outcome, second.points) == (("finished", 16) if verdict == "accepted" else ("refused", 0))


@pytest.mark.parametrize(("rounds", "failed"), [(1, False), (2, True)])
def test_a_line_that_is_lost_after_the_last_results_is_no_failure(new_game, rounds, failed):
    game = new_game(laps=1, options={"rounds": rounds})
    ann, watcher = game.join("Ann"), game.add_client("Watcher")
    game.wait(lambda: watcher.client.view)
    game.begin_round(ann)
    watcher.client.send(m.Retire(ann.number))
    ann.begin_run()
    game.run(7.0)
    ann.report_lap(1800)
    game.wait(lambda: watcher.view.results)
    watcher.link.cut()
    game.wait(lambda: watcher.client.parting)
    assert watcher.client.parting.failed == failed


def test_closing_the_server_tells_everyone(new_game):
    game = new_game(opponents=1)
    game.begin_round(ann := game.join("Ann"))
    game.server.close()
    game.run(0.3)
    assert (ann.goodbye, game.server.finished) == ("stopped", True)
