"""The best result at each of the career's events."""

from typing import Annotated, Self

from msgspec import Struct
from msgspec.structs import replace

from game.replay.contents import PHYSICS_VERSION
from models.formats.files import between

from .json_file import Versioned
from .lenient import Json
from .records import Count

FORMAT_1_PHYSICS = 2


class BestResult(Struct, frozen=True):
    stars: Annotated[int, between(0, 3)] = 0
    figure: str = ""  # the result as it is shown, such as a time; empty if there is none yet
    merit: float = 0.0  # ranks results with equal stars, and more is better
    attempts: Count = 0  # only those that were driven to the end
    metres: Count = 0  # driven in all those attempts together
    physics: Count = PHYSICS_VERSION  # the version under which `figure` was driven

    def better(self, other: "BestResult") -> "BestResult":
        """Stars come first. Figures from different physics cannot be compared, so of those the later one is kept."""
        ranks = [(each.stars, each.physics, each.merit) for each in (self, other)]
        return other if not self.figure or ranks[1] > ranks[0] else self


class CareerProgress(Versioned, frozen=True, kw_only=True):
    format: int = 2
    events: dict[str, BestResult] = {}  # noqa: RUF012 (msgspec copies it)

    @classmethod
    def upgraded(cls, raw: Json, version: int) -> Json:
        """Format 1 did not name the physics. Whatever cannot be understood is left for the reader to report."""
        events = raw.get("events")
        for best in events.values() if isinstance(events, dict) else ():
            if isinstance(best, dict):
                best.setdefault("physics", FORMAT_1_PHYSICS)
        return raw

    def stars(self, key: str) -> int:
        return self.events[key].stars if key in self.events else 0

    def after(self, key: str, latest: BestResult) -> Self:
        """The progress after one more attempt at the event `key`."""
        old = self.events.get(key, BestResult())
        best = replace(old.better(latest), attempts=old.attempts + 1, metres=old.metres + latest.metres)
        return replace(self, events=self.events | {key: best})

    def merged(self, later: Self) -> Self:
        events = dict(self.events)
        for key, new in later.events.items():
            old = events.get(key, new)
            events[key] = replace(
                old.better(new), attempts=max(old.attempts, new.attempts), metres=max(old.metres, new.metres)
            )
        return replace(self, events=events)
