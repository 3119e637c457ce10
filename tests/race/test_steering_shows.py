from contextlib import closing

from game.session.local import LocalSession
from input.controls import Controls
from physics.thread import PhysicsThread
from tests.helpers import race_config, wait_for


def test_a_key_turns_the_drawn_wheels_before_any_tick_has_seen_it():
    def crawling(build, exchange):
        return PhysicsThread(build, exchange, rate=1.0)

    with closing(LocalSession(race_config(skill=None), pacer=crawling)) as session:
        assert wait_for(lambda: session.poll(1 / 60)).cars[0].left_angle == 0.0
        session.physics.resume()
        session.sent[0] = Controls(steer=1.0)  # and not published
        car = session.poll(1 / 60).cars[0]
        session.physics.pause()
    assert car.left_angle > car.right_angle > 0.02
