"""Names over other people's cars. They are drawn flat, so that they are sharp and the same size at any distance."""

from collections.abc import Collection
from math import dist

from panda3d.core import Camera, NodePath, Point2, Point3

from game.session.session import Snapshot

from .canvas import Pen
from .palette import GLASS, WHITE

MAX_TAGS = 6
HEIGHT_OVER_CAR = 1.35  # m
TAG_HEIGHT = 22.0  # canvas units
TEXT_SIZE = 15.0  # canvas units
FADING_SHARE = 0.25  # of the reach, over which a tag fades away


class NameTags:
    """The nearest cars get one, but for any that would cover a nearer car's."""

    def __init__(self, pen: Pen, reach: float) -> None:
        """`reach` is in m."""
        self._pen = pen
        self._reach = reach
        self._tags: dict[int, tuple[str, Pen, float]] = {}  # by slot: the name, its drawing and its width

    def update(self, snapshot: Snapshot, slots: Collection[int], camera: "NodePath[Camera]") -> None:
        eye = camera.get_pos()
        world = camera.get_parent()
        lens = camera.node().get_lens()
        on_film = Point2()
        placed: dict[int, tuple[float, float, float]] = {}
        for distance, slot in sorted((dist(snapshot.cars[slot][:3], eye), slot) for slot in slots):
            if distance > self._reach or len(placed) == MAX_TAGS:
                break
            car, entrant = snapshot.cars[slot], snapshot.entrants[slot]
            above = camera.get_relative_point(world, Point3(car.x, car.y, car.z + HEIGHT_OVER_CAR))
            if not entrant or not lens.project(above, on_film):
                continue
            tag, width = self._tag(slot, entrant.name)
            x, y = 0.5 * (1.0 + on_film.x) * self._pen.width, 0.5 * (1.0 - on_film.y) * self._pen.height
            if all(abs(x - u) > 0.5 * (width + w) or abs(y - v) > TAG_HEIGHT for u, v, w in placed.values()):
                placed[slot] = x, y, width
                scale = self._pen.scale
                tag.move(round(x * scale) / scale, round(y * scale) / scale)
                tag.path.set_alpha_scale(min(1.0, (1.0 - distance / self._reach) / FADING_SHARE))
        for slot, (_, tag, _) in self._tags.items():
            tag.show(slot in placed)

    def _tag(self, slot: int, name: str) -> tuple[Pen, float]:
        if slot in self._tags and self._tags[slot][0] != name:
            self._tags.pop(slot)[1].path.remove_node()
        if slot not in self._tags:
            tag = self._pen.group()
            behind = tag.group()
            width = tag.text(name, 0, -6, TEXT_SIZE, WHITE, "centre").size[0] + 16
            behind.box(-0.5 * width, -TAG_HEIGHT, width, TAG_HEIGHT, GLASS, 7)
            self._tags[slot] = name, tag, width
        return self._tags[slot][1:]
