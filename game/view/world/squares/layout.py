"""Which squares there are, and how finely each is drawn at each distance."""

from game.view.rendering.quality import Quality
from models.geometry.squares import Square
from models.scenery.squares import Detail, SquareScenery

MAX_NEAR_RANGE = 230.0  # m from a camera to the middle of a square that is drawn in full
# The detail of a square of each level, when it is seen from afar.
DETAILS = (Detail.FAR, Detail.ROUGH, Detail.REMOTE, Detail.FAINT)
RICH_DETAILS = (Detail.FAR, Detail.FAR, Detail.ROUGH, Detail.DISTANT)


class Layout:
    def __init__(self, scenery: SquareScenery, quality: Quality) -> None:
        self._scenery = scenery
        self._details = RICH_DETAILS if quality.per_pixel else DETAILS
        self.half_width = scenery.half_width
        self.near_range = min(quality.detail_range, MAX_NEAR_RANGE)

    def has(self, square: Square) -> bool:
        return square.reaches_within(self.half_width)

    def middle(self, square: Square) -> tuple[float, float, float]:
        return (*square.middle, self._scenery.height(square))

    def detail(self, square: Square) -> Detail:
        """When it is seen from afar."""
        return self._details[square.level]

    def detail_distance(self, square: Square) -> float:
        """From its middle, within which its quarters are drawn in its place, or the near version of a smallest one."""
        if not square.level:
            return self.near_range
        return float(self.near_range * 2 ** (square.level - 1) + 0.71 * square.size)
