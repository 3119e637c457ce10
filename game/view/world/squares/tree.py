"""A quadtree of scene-graph nodes, which grows round the cameras and is pruned behind them."""

from collections.abc import Callable, Iterator, Sequence
from math import hypot, inf
from time import perf_counter
from typing import Protocol

from panda3d.core import LODNode, NodePath, Point3

from models.geometry.squares import Square, top_squares

from .layout import Layout

LOOK_AHEAD = 70.0  # m before it is needed, at which a square's detail begins to be built
KEPT_DISTANCE = 150.0  # m beyond that, within which it is kept
SURVEY_STEP = 10.0  # m that a camera moves before the tree is looked over again
URGENT_DISTANCE = 20.0  # m from a camera to a square's edge, within which its detail cannot wait for another frame

Eye = tuple[float, float]


class Builder(Protocol):
    def build_far(self, square: Square, parent: NodePath) -> Iterator[None]:
        """It pauses after each piece of work, as `build_near` does."""

    def build_near(self, square: Square, parent: NodePath) -> Iterator[None]: ...

    def discard_near(self, square: Square) -> None: ...


class _Branch:
    """Its switch's first child is the square from afar. The second is its detail, once that is built."""

    def __init__(self, square: Square, layout: Layout, builder: Builder, parent: NodePath) -> None:
        self.square = square
        self.middle = square.middle
        self.detail_distance = layout.detail_distance(square)
        self.branches: list[_Branch] = []
        self.detail: NodePath | None = None
        self.work: Iterator[None] | None = None  # what is left to do of the detail
        self._layout = layout
        self._builder = builder
        self._switch = LODNode("square")
        self._switch.set_center(Point3(*layout.middle(square)))
        self._switch.add_switch(inf, 0.0)
        self._path = parent.attach_new_node(self._switch)
        self.far = self._path.attach_new_node("far")

    def begin_detail(self) -> None:
        self.detail = NodePath("detail")
        self.work = self._build(self.detail)

    def discard_detail(self) -> None:
        if self.detail is None:
            return
        for branch in self.branches:
            branch.discard_detail()
        if not self.square.level:
            self._builder.discard_near(self.square)
        self.detail.remove_node()
        self.branches, self.detail, self.work = [], None, None
        self._switch.clear_switches()
        self._switch.add_switch(inf, 0.0)

    def _build(self, detail: NodePath) -> Iterator[None]:
        if self.square.level:
            for quarter in filter(self._layout.has, self.square.quarters()):
                self.branches.append(_Branch(quarter, self._layout, self._builder, detail))
                yield from self._builder.build_far(quarter, self.branches[-1].far)
        else:
            yield from self._builder.build_near(self.square, detail)
        detail.reparent_to(self._path)
        self._switch.set_switch(0, inf, self.detail_distance)
        self._switch.add_switch(self.detail_distance, 0.0)
        self.work = None


class SquareTree:
    def __init__(self, parent: NodePath, layout: Layout, builder: Builder) -> None:
        squares = filter(layout.has, top_squares(layout.half_width))
        self._roots = [_Branch(square, layout, builder, parent) for square in squares]
        for root in self._roots:
            for _ in builder.build_far(root.square, root.far):
                pass
        self._surveyed_from: Sequence[Eye] = ()
        self._waiting: list[tuple[bool, float, _Branch]] = []  # whether it is urgent, and how late; the most so last

    def follow(self, eyes: Sequence[Eye], seconds: float, clock: Callable[[], float] = perf_counter) -> None:
        """Builds for about that long, though always one piece, and all that the cameras are right beside."""
        deadline = clock() + seconds
        if len(eyes) != len(self._surveyed_from) or any(
            hypot(x - was_x, y - was_y) > SURVEY_STEP
            for (x, y), (was_x, was_y) in zip(eyes, self._surveyed_from, strict=True)
        ):
            self._surveyed_from = eyes
            self._waiting = []
            self._survey(self._roots)
        while self._waiting:
            branch = self._waiting[-1][2]
            if branch.detail is None:
                branch.begin_detail()
            if branch.work:
                next(branch.work, None)
            if not branch.work:
                self._waiting.pop()
                self._survey(branch.branches)
            if self._waiting and not self._waiting[-1][0] and clock() >= deadline:
                return

    def _survey(self, branches: list[_Branch]) -> None:
        unseen = list(branches)
        while unseen:
            branch = unseen.pop()
            middle_x, middle_y = branch.middle
            distance, x, y = min((hypot(x - middle_x, y - middle_y), x, y) for x, y in self._surveyed_from)
            lateness = branch.detail_distance - distance
            if lateness < -LOOK_AHEAD - KEPT_DISTANCE:
                branch.discard_detail()
            elif branch.detail is not None and not branch.work:
                unseen += branch.branches
            elif lateness > -LOOK_AHEAD:
                from_edge = max(abs(x - middle_x), abs(y - middle_y)) - 0.5 * branch.square.size
                self._waiting.append((from_edge < URGENT_DISTANCE, lateness, branch))
        self._waiting.sort(key=lambda waiting: waiting[:2])
