"""The points that a player has clicked for a route, and the ways to change them. It needs no window."""

from collections import Counter
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from game.ui.legible import legible
from models.formats.files import MAX_TITLE_LENGTH
from models.geometry.mesh import Array
from models.towns.graph import graph_of
from models.towns.route_path import MAX_CLICKS, RoutePath
from models.towns.routes.planning import Draft, draft_of, plan_route
from models.towns.site import Site

Click = tuple[float, float]

NAME_ENDING_ROOM = 12  # characters, for the kind of route and a number
SAME_PLACE = 6.0  # m further from a point than the line's nearest pass, within which it counts as passing it


class Sketch(NamedTuple):
    clicks: tuple[Click, ...] = ()
    closed: bool = True
    path: RoutePath | None = None  # a finished route that it stands for exactly, until it is changed

    @classmethod
    def of(cls, path: RoutePath) -> "Sketch":
        as_laid = cls(path.clicks, path.closed)
        return (as_laid.reversed() if path.reverse else as_laid)._replace(path=path)

    def draft(self, site: Site) -> Draft:
        if not self.path:
            return plan_route(site, self.clicks, self.closed)
        draft = draft_of(site, self.path)
        return draft._replace(snapped=draft.snapped[self._reverse_order()]) if self.path.reverse else draft

    def inserted(self, index: int, click: Click) -> "Sketch":
        if len(self.clicks) >= MAX_CLICKS:
            return self
        return Sketch((*self.clicks[:index], click, *self.clicks[index:]), self.closed)

    def moved(self, index: int, click: Click) -> "Sketch":
        return self.without(index).inserted(index, click)

    def without(self, index: int) -> "Sketch":
        return Sketch(self.clicks[:index] + self.clicks[index + 1 :], self.closed)

    def reversed(self) -> "Sketch":
        clicks = tuple(self.clicks[index] for index in self._reverse_order())
        return Sketch(clicks, self.closed, self.path.reversed() if self.path else None)

    def _reverse_order(self) -> list[int]:
        """A circuit keeps its start."""
        backwards = list(range(len(self.clicks)))[::-1]
        return backwards[-1:] + backwards[:-1] if self.closed else backwards


def index_on_line(draft: Draft, sample: int) -> int:
    """Where among the clicks a new one goes, if it is at that sample of the draft's line."""
    passed = 0
    for index, place in enumerate(draft.snapped[1:], 1):
        gaps: Array = np.hypot(*(draft.line[passed:, :2] - place[:2]).T)
        passed += int(np.argmax(gaps < gaps.min() + SAME_PLACE))
        if passed >= sample:
            return index
    return len(draft.snapped)


def named(site: Site, path: RoutePath, known: Sequence[RoutePath]) -> RoutePath:
    """It is named after the street that it follows furthest, unless it is one of the `known` routes."""
    if same := next((each for each in known if each.layout() == path.layout()), None):
        return same
    lengths: Counter[str] = Counter()
    for leg in path.legs:
        if name := legible(site.streets[abs(leg) - 1].name):
            lengths[name] += round(graph_of(site).lengths[abs(leg) - 1])
    street = max(lengths, key=lengths.__getitem__, default="Town")[: MAX_TITLE_LENGTH - NAME_ENDING_ROOM].strip()
    plain = f"{street} {'circuit' if path.closed else 'sprint'}"
    names = (f"{plain} {number}" if number > 1 else plain for number in count(1))
    return replace(path, name=next(name for name in names if all(each.name != name for each in known)))
