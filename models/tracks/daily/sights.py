"""Groups of landmarks, which give a daily road places to remember and to brake by."""

from typing import NamedTuple

import numpy as np

from models.tracks.generating import GeneratorRandom
from models.tracks.schema import Landmark, LandmarkName, ThemeName

from .portable_walk import PortableWalk, squared_gaps

SIGHTS_PER_ROAD = 3
ROAD_MARGIN = 0.9  # share of its setback that a landmark must keep from every part of the road
LANDMARK_MARGIN = 0.7  # share of its spacing that a landmark must keep from every other


class Sight(NamedTuple):
    """A row of landmarks on each side of the road."""

    kinds: tuple[LandmarkName, ...]
    per_row: int
    spacing: float  # m
    setback: float  # m beyond the barrier
    is_tall: bool = False  # so that it shows from a raised road


VILLAGE = Sight(("house",), 6, 22, 11)
SKI_VILLAGE = Sight(("chalet",), 6, 22, 11)
CAMP = Sight(("tent", "camper", "tent"), 7, 13, 8)
GRANDSTANDS = Sight(("grandstand",), 3, 36, 13)
FLAGS = Sight(("flag",), 10, 10, 2)
BALLOONS = Sight(("balloon",), 4, 45, 40, is_tall=True)
WIND_FARM = Sight(("turbine",), 4, 60, 30, is_tall=True)
PALMS = Sight(("palm",), 10, 14, 4)
LIGHTHOUSE = Sight(("lighthouse",), 1, 200, 16, is_tall=True)  # so widely spaced that only one side has it
BUTTES = Sight(("butte",), 4, 36, 20, is_tall=True)
DOCKS = Sight(("crane", "containers", "containers"), 5, 30, 16, is_tall=True)
TOWERS = Sight(("tower",), 4, 38, 22, is_tall=True)
SIGHTS: dict[ThemeName, tuple[Sight, ...]] = {
    "coast": (VILLAGE, PALMS, LIGHTHOUSE, WIND_FARM, CAMP),
    "forest": (VILLAGE, CAMP, BALLOONS, WIND_FARM),
    "alpine": (SKI_VILLAGE, FLAGS, BALLOONS, WIND_FARM),
    "canyon": (BUTTES, CAMP, BALLOONS, Sight(("water tower",), 2, 30, 9), WIND_FARM),
    "speedway": (GRANDSTANDS, BALLOONS, WIND_FARM, FLAGS),
    "harbour": (DOCKS, TOWERS, GRANDSTANDS, PALMS),
    "parkland": (VILLAGE, WIND_FARM, BALLOONS, CAMP, GRANDSTANDS),
}


def place_sights(
    walk: PortableWalk, theme: ThemeName, barrier: float, is_raised: bool, rng: GeneratorRandom
) -> tuple[Landmark, ...]:
    """Spreads some of the theme's sights along the walk. `barrier` is in m from the middle of the road."""
    trail = np.array(walk.trail)[:, :2]
    ahead, along = walk.trail_directions()
    placed: list[Landmark] = []
    sights = rng.shuffled([sight for sight in SIGHTS[theme] if sight.is_tall or not is_raised])[:SIGHTS_PER_ROAD]
    for number, sight in enumerate(sights):
        start = along[-1] * (number + rng.between(0.25, 0.6)) / len(sights)
        from_road = barrier + ROAD_MARGIN * sight.setback
        from_others = LANDMARK_MARGIN * sight.spacing
        for step in range(sight.per_row):
            metres = min(start + step * sight.spacing, along[-1])
            index = int(np.searchsorted(along, metres, side="right")) - 1
            forward = ahead[index]
            left = forward[::-1] * (-1.0, 1.0)
            for side in (-1.0, 1.0):
                across = side * (barrier + sight.setback * rng.between(1.0, 1.25))
                spot = (trail[index] + forward * (metres - along[index]) + left * across)[None]
                others = np.array([(mark.x, mark.y) for mark in placed]).reshape(-1, 2)
                on_the_road = (squared_gaps(spot, trail) < from_road * from_road).any()
                if not on_the_road and not (squared_gaps(spot, others) < from_others * from_others).any():
                    x, y = spot[0].tolist()
                    placed.append(Landmark(rng.pick(sight.kinds), float(round(x)), float(round(y))))
    return tuple(placed)
