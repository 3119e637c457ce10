"""The cars on a road in relation to each other: who is near whom, and the gaps between them."""

from collections.abc import Mapping

from physics.saving import Saveable, Saved

from .racer import RoadRacer

NEIGHBOURS_AHEAD = 4
NEIGHBOURS_BEHIND = 2
SIGHT_BEHIND = 25.0  # m
SIGHT_AHEAD = 40.0  # m, at rest
SIGHT_SECONDS = 3.0  # of its own travel that a car sees beyond SIGHT_AHEAD
SEEN_STOPPED_SECONDS = 0.8  # after which a stopped car is seen through any number of others
TIMING_POST_SPACING = 20.0  # m between the points where gaps are taken


class Pack(Saveable):
    VALUES = ("_slots_by_position",)
    LISTS = ("_first_passed",)

    def __init__(self, racers: Mapping[int, RoadRacer]) -> None:
        """Call `follow_field` whenever `racers` changes."""
        self._racers = racers
        self._by_position: list[RoadRacer] = []
        self._first_passed: list[float] = []  # when each timing post was first reached

    def follow_field(self) -> None:
        self._by_position = list(self._racers.values())

    @property
    def _slots_by_position(self) -> Saved:
        """Each racer's slot, with those of its neighbours."""
        return tuple([(each.slot, _slots(each.neighbours)) for each in self._by_position])

    @_slots_by_position.setter
    def _slots_by_position(self, saved: Saved) -> None:
        racers = self._racers
        self._by_position = [racers[slot] for slot, _ in saved]
        for slot, neighbours in saved:
            racers[slot].neighbours = [racers[other] for other in neighbours]

    def find_neighbours(self) -> None:
        order = self._by_position
        if len(order) < 2:
            for racer in order:
                racer.neighbours = []
            return
        order.sort(key=lambda racer: racer.progress.distance % racer.progress.course.length)
        count = min(len(order) - 1, NEIGHBOURS_AHEAD + NEIGHBOURS_BEHIND)
        behind = min(NEIGHBOURS_BEHIND, count)
        ring = order[-behind:] + order + order[:count]
        stopped = [racer for racer in order if racer.stopped_for > SEEN_STOPPED_SECONDS]
        for place, racer in enumerate(order):
            near = ring[place : place + behind] + ring[place + behind + 1 : place + count + 1]
            if stopped:
                near += [other for other in stopped if other is not racer and other not in near]
            sight = SIGHT_AHEAD + SIGHT_SECONDS * racer.car.speed
            racer.neighbours = [other for other in near if other.solid and -SIGHT_BEHIND < racer.lead_of(other) < sight]

    def update_gap(self, racer: RoadRacer, time: float) -> None:
        """Its gap is the time since the first car passed the place where it is now."""
        position = racer.progress.distance / TIMING_POST_SPACING
        if position < 0.0:
            return
        post, passed = int(position), self._first_passed
        while post >= len(passed):  # a car in the air can pass several unseen
            passed.append(time)
        if racer.finish:
            return
        if post + 1 < len(passed):
            racer.gap = time - passed[post] - (passed[post + 1] - passed[post]) * (position - post)
        else:
            racer.gap = 0.0


def _slots(racers: list[RoadRacer]) -> tuple[int, ...]:
    return tuple([racer.slot for racer in racers])
