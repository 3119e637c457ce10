"""Which streets a race takes. A town file holds it, and the road is built from it each time."""

from typing import Annotated, Self

from msgspec import Meta
from msgspec.structs import replace

from models.formats.files import Table, Title, between

MAX_CLICKS = 100
MAX_LEGS = 2000
MAX_LENGTH = 20_000.0  # m
MAX_EXTENSION = 150.0  # m of a sprint's lead-in or run-out
MIN_EXTENSION = 54.0  # m, which hold a grid of eight

Coordinate = Annotated[float, between(-10_000, 10_000)]
Distance = Annotated[float, between(0, 2 * MAX_LENGTH)]
Extension = Annotated[float, between(MIN_EXTENSION, MAX_EXTENSION)]


class RoutePath(Table, frozen=True, kw_only=True, omit_defaults=True):
    """It belongs to the streets of one town. Distances are along their middles, from where the first one begins."""

    name: Title = "Route"
    clicks: Annotated[tuple[tuple[Coordinate, Coordinate], ...], Meta(max_length=MAX_CLICKS)] = ()  # for editing it
    # Each street's number, counting from 1. It is negative if the street is driven from its end to its start.
    legs: Annotated[tuple[int, ...], Meta(min_length=1, max_length=MAX_LEGS)]
    start: Distance = 0.0
    finish: Distance | None = None  # None for a circuit
    lead_in: Extension = MIN_EXTENSION  # m before a sprint's start
    run_out: Extension = MIN_EXTENSION  # m after a sprint's finish
    reverse: bool = False  # it is driven the other way from how all the rest describes it

    @property
    def closed(self) -> bool:
        return self.finish is None

    def reversed(self) -> Self:
        return replace(self, reverse=not self.reverse)

    def layout(self) -> tuple[object, ...]:
        """All that decides the road."""
        return self.legs, self.start, self.finish, self.lead_in, self.run_out, self.reverse
