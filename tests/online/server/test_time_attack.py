import pytest

from game.online.protocol import messages as m
from game.online.server.time_attack import MAX_OVERTIME_SECONDS
from game.race.penalties import SHORT_CUT, Offence
from physics.settings import DT

from .puppets import state_at


def begin(game, *puppets):
    game.begin_round(*puppets)
    for puppet in puppets:
        puppet.begin_run()


def run_to_deadline(game, puppet, seconds_after=0.0):
    game.run((puppet.view.deadline - game.tick) * DT + seconds_after)


def test_the_best_clean_lap_counts_through_restarts_and_rejoining(new_game):
    game = new_game(mode="time-attack", minutes=1)
    ann, bob, idle = game.crowd(3)
    begin(game, ann, bob, idle)
    assert not ann.view.round.contact
    game.run(10.0)
    ann.report(1000, 2000, 4000, 5000, 6000, 7000, offences=(Offence(SHORT_CUT, 5500, 1, 0, 0),))
    bob.report_lap(5000)
    bob.begin_run()
    game.run(4.0)
    assert bob.status_of(ann).best_lap == 4000
    bob.report_lap(3500)
    game.leave(ann)
    late = game.join("Late")
    late.begin_run()
    game.run(6.0)
    late.report_lap(6000)
    assert game.join("Player 0").view.my_status.best_lap == 4000 and late.view.deadline == bob.view.deadline
    assert [(each.member, each.time, each.points) for each in game.results_seen_by(bob, 60.0)] == [
        (bob.id, 3500, 18), (ann.id, 4000, 16), (late.id, 6000, 14), (idle.id, None, 0),
    ]  # fmt: skip
    assert idle.notices("fastest lap") == ["Player 0", "Player 1"]


def test_on_a_stage_a_run_is_one_lap_and_counts_with_its_penalty(new_game):
    game = new_game(mode="time-attack", tracks=("meadow",), step=0.5)
    begin(game, ann := game.join("Ann"))
    game.run(40.0)
    ann.report(10_000, 20_000, 30_000, offences=(Offence(SHORT_CUT, 5500, 0, 3, 0),))
    ann.report_lap(39_000, begin=30_000)
    game.run(1.5)
    assert ann.view.my_status.best_lap == 33_000


def test_a_lap_under_way_at_the_deadline_may_be_finished_but_no_other_begun(new_game):
    game = new_game(mode="time-attack", minutes=1, step=0.2)
    ann, bob = game.crowd(2)
    begin(game, ann, bob)
    ann.creeping = bob.creeping = True
    run_to_deadline(game, ann, 5.0)
    bob.begin_run()
    game.run(3.0)
    bob.report_lap(3000)
    ann.report(20_000, 40_000, 73_000, 74_000, 75_000, 76_000)
    assert [(each.member, each.time) for each in game.results_seen_by(ann, 1.0)] == [(ann.id, 73_000), (bob.id, None)]


def test_a_restarted_lap_is_under_way_however_far_the_last_try_got(new_game):
    game = new_game(mode="time-attack", minutes=1, step=0.2)
    begin(game, ann := game.join("Ann"))
    run_to_deadline(game, ann, -20.0)
    ann.send_state(state_at(game.tick, round_the_road=0.3))
    game.step()
    ann.begin_run()
    game.run(0.5)
    ann.creeping = True
    run_to_deadline(game, ann, 5.0)
    assert not game.results


def test_a_last_lap_is_not_waited_for_without_end(new_game):
    game = new_game(mode="time-attack", minutes=1, step=0.5)
    begin(game, ann := game.join("Ann"))
    ann.creeping = True
    game.wait(lambda: game.tick > ann.start + 100 / DT, 110.0)
    ann.report(60_000)
    game.results_seen_by(ann, MAX_OVERTIME_SECONDS)
    assert (game.tick - ann.view.deadline) * DT == pytest.approx(MAX_OVERTIME_SECONDS, abs=1.5)


def test_with_a_number_of_laps_it_ends_once_everyone_here_has_done_them(new_game):
    game = new_game(mode="time-attack", laps=2)
    ann, bob, gone = game.crowd(3)
    begin(game, ann, bob, gone)
    game.leave(gone)
    game.run(6.0)
    ann.report(1000, 2000, 3000, 4000, 5000, 6000)
    bob.report_lap(3000)
    bob.begin_run()
    assert not game.run(4.0, lambda: game.results)
    bob.report_lap(2900)
    assert [each.member for each in game.results_seen_by(ann, 1.0)] == [bob.id, ann.id]


@pytest.mark.parametrize(("verdict", "best"), [("accepted", 3000), ("refused", 0)])
def test_a_lap_waits_for_its_check_even_if_its_driver_drops(new_game, verdicts, verdict, best):
    game = new_game(mode="time-attack")
    begin(game, ann := game.join("Ann"))
    verdicts["Ann"] = "waiting"
    game.run(3.0)
    ann.report_lap(3000)
    game.leave(ann)
    game.run(2.0)
    ann = game.join("Ann")
    assert ann.view.my_status.best_lap == 0
    verdicts["Ann"] = verdict
    game.run(0.5)
    assert (ann.view.my_status.best_lap, bool(ann.notices("lap refused"))) == (best, not best)


@pytest.mark.parametrize("seconds", [-40.0, 10.0])
def test_a_run_cannot_start_long_ago_or_far_ahead(new_game, seconds):
    game = new_game(mode="time-attack", step=0.5)
    game.run(60.0)
    game.begin_round(ann := game.join("Ann"))
    ann.send(m.BeginRun(ann.number, game.tick + round(seconds / DT), m.CarChoice()))
    game.run(1.0)
    assert ann.goodbye == "malformed"
