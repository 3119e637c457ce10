"""The streets that traffic uses, and which way it turns at the end of each."""

from cmath import phase
from functools import lru_cache
from random import Random

import numpy as np

from models.towns.graph import Leg, graph_of
from models.towns.site import Site
from models.towns.street import Street, StreetKind

MIN_TWO_WAY_WIDTH = 4.8  # m, in which two cars can pass
MIN_ONE_WAY_WIDTH = 2.8  # m
MAX_TURN = 2.0  # rad; a car cannot get round a sharper corner without backing up
AMPLE_RUN = 300.0  # m of street ahead, beyond which it does not matter how much more there is
STRAIGHT_ON = 0.5  # rad
STRAIGHT_ON_LIKING = 2.0  # times that for a turn
# How likely a driver is to take each kind of street. Nobody takes any other.
LIKING = {StreetKind.MOTORWAY: 1.0, StreetKind.MAIN: 1.0, StreetKind.SECONDARY: 0.9, StreetKind.RESIDENTIAL: 0.6}


class TrafficNetwork:
    """Get it from `network_of`. What it works out of a leg is kept, so its cost goes by where traffic has been."""

    def __init__(self, site: Site) -> None:
        self.graph = graph_of(site)
        self.drives_on_left = site.drives_on_left
        self.used = np.array([_carries_traffic(street) for street in site.streets], bool)
        """A flag for each street."""
        self._exits: dict[Leg, list[Leg]] = {}

    def allows(self, leg: Leg) -> bool:
        return bool(self.used[leg.street]) and (leg.forward or not self.graph.streets[leg.street].one_way)

    def exits(self, leg: Leg) -> list[Leg]:
        if leg not in self._exits:
            onward = filter(self.allows, self.graph.onward(leg))
            self._exits[leg] = [each for each in onward if abs(self.turn(leg, each)) < MAX_TURN]
        return self._exits[leg]

    def turn(self, before: Leg, after: Leg) -> float:
        """rad to the left."""
        return phase(-self._setting_off(after) / self._setting_off(before.reversed()))

    def _setting_off(self, leg: Leg) -> complex:
        first, second = self.graph.points(leg)[:2].tolist()
        return complex(second[0] - first[0], second[1] - first[1]) or 1.0

    def run(self, leg: Leg, wanted: float = AMPLE_RUN) -> float:
        """m that can be driven from the beginning of the leg before a dead end, up to `wanted`."""
        longest, seen = 0.0, {leg}
        waiting: list[tuple[Leg, float, tuple[Leg, ...]]] = [(leg, 0.0, (leg,))]
        while waiting and longest < wanted:
            leg, before, trail = waiting.pop()
            driven = before + self.graph.lengths[leg.street]
            longest = max(longest, driven)
            for each in self.exits(leg):
                if each in trail:
                    return wanted  # It can go round for ever.
                if each not in seen:
                    seen.add(each)
                    waiting.append((each, driven, (*trail, each)))
        return min(longest, wanted)

    def choose_exit(self, leg: Leg, recent: tuple[Leg, ...], chance: Random) -> Leg | None:
        """It keeps out of dead ends, and does not circle a roundabout, where there is a choice."""
        exits = self.exits(leg)
        if len(exits) < 2:
            return exits[0] if exits else None
        merits = [(self.run(each), each not in recent) for each in exits]
        best = [each for each, merit in zip(exits, merits, strict=True) if merit == max(merits)]
        return chance.choices(best, [self._liking(leg, each) for each in best])[0]

    def _liking(self, before: Leg, after: Leg) -> float:
        liking = LIKING[self.graph.streets[after.street].kind]
        return liking * STRAIGHT_ON_LIKING if abs(self.turn(before, after)) < STRAIGHT_ON else liking


def _carries_traffic(street: Street) -> bool:
    return street.kind in LIKING and street.width >= (MIN_ONE_WAY_WIDTH if street.one_way else MIN_TWO_WAY_WIDTH)


@lru_cache(maxsize=2)
def network_of(site: Site) -> TrafficNetwork:
    return TrafficNetwork(site)
