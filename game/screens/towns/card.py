"""A map of the chosen town or route, for a menu's panel. It is painted on the maps' thread, and appears when ready."""

from functools import partial
from typing import NamedTuple

from panda3d.core import Texture

from game.ui import icons
from game.ui.canvas import Pen, make_texture
from game.ui.latest import Latest
from game.ui.palette import FAINT, INK
from game.ui.towns.pictures import town_picture
from game.ui.towns.prints import MAP_WORKER
from models.towns.route_path import RoutePath
from models.towns.town import Town


class Subject(NamedTuple):
    town: Town
    route: RoutePath | None
    size: tuple[int, int]  # pixels
    unit: float


def _paint(subject: Subject) -> tuple[Subject, Texture]:
    return subject, make_texture(town_picture(subject.town, subject.size, subject.unit, subject.route))


class MapCard:
    def __init__(self) -> None:
        self._painting = Latest[tuple[Subject, Texture]](MAP_WORKER)
        self._asked: Subject | None = None
        self._painted: tuple[Subject, Texture] | None = None

    def update(self) -> bool:
        """Returns whether there is something new to draw."""
        painted = self._painting.poll()
        self._painted = painted or self._painted
        return bool(painted)

    def draw(self, pen: Pen, width: float, height: float, town: Town | None, route: RoutePath | None = None) -> None:
        """The route must be one of that town's."""
        size = max(1, round(width * pen.scale)), max(1, round(height * pen.scale))
        subject = Subject(town, route, size, 0.8 * pen.scale) if town else None
        if subject and subject != self._asked:
            self._asked = subject
            self._painting.ask(partial(_paint, subject))
        if self._painted and self._painted[0] == subject:
            pen.picture(self._painted[1], 0, 0, size[0] / pen.scale, size[1] / pen.scale)
        else:
            pen.box(0, 0, width, height, INK, 2)
            icons.folded_map(pen.group(0.5 * width, 0.5 * height), FAINT)
