"""The cars on a road in relation to each other: who is near whom, and the gaps between them."""

from collections.abc import Sequence

from physics.saving import Saveable

from .racer import RoadRacer

NEIGHBOURS_AHEAD, NEIGHBOURS_BEHIND = 4, 2
SIGHT_BEHIND, SIGHT_AHEAD, SIGHT_SECONDS = 25.0, 40.0, 3.0  # m; m, and this long at its speed besides
REACH = 3.0  # m from nose to tail
TIMING_POST = 20.0  # m between the points where gaps are taken


class Pack(Saveable):
    LISTS = (
        "_by_position",
        "_first_passed",
    )

    def __init__(self, racers: Sequence[RoadRacer]) -> None:
        self._by_position = list(racers)
        self._first_passed: list[float] = []  # when each timing post was first reached

    def find_neighbours(self) -> None:
        order = self._by_position
        if len(order) < 2:
            return
        order.sort(key=lambda racer: racer.progress.distance % racer.progress.course.length)
        count = min(len(order) - 1, NEIGHBOURS_AHEAD + NEIGHBOURS_BEHIND)
        behind = min(NEIGHBOURS_BEHIND, count)
        ring = order[-behind:] + order + order[:count]
        for place, racer in enumerate(order):
            near = ring[place : place + behind] + ring[place + behind + 1 : place + count + 1]
            sight = SIGHT_AHEAD + SIGHT_SECONDS * racer.car.speed
            leads = [(other, racer.lead_of(other)) for other in near]
            racer.neighbours = [other for other, lead in leads if -SIGHT_BEHIND < lead < sight]
            reach = racer.half_along + REACH
            racer.within_reach = [other for other, lead in leads if 0.0 < lead < reach + other.half_along]

    def time_gap(self, racer: RoadRacer, time: float) -> None:
        position, passed = racer.progress.distance / TIMING_POST, self._first_passed
        post = int(position)
        while position >= 0.0 and post >= len(passed):  # a car in the air can pass several unseen
            passed.append(time)
        if position >= 0.0 and not racer.finish:
            first, following = passed[post], passed[post + 1] if post + 1 < len(passed) else None
            racer.gap = 0.0 if following is None else time - first - (following - first) * (position - post)
