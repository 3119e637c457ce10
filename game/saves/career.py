"""The best result at each of the career's events."""

from typing import Annotated, Self

from msgspec import Struct
from msgspec.structs import replace

from models.formats.files import between

from .json_file import Versioned
from .records import Count


class BestResult(Struct, frozen=True):
    stars: Annotated[int, between(0, 3)] = 0
    figure: str = ""  # the result as it is shown, such as a time; empty if there is none yet
    merit: float = 0.0  # ranks results with equal stars, and more is better
    attempts: Count = 0  # only those that were driven to the end
    metres: Count = 0  # driven in all those attempts together

    def better(self, other: "BestResult") -> "BestResult":
        return other if not self.figure or (other.stars, other.merit) > (self.stars, self.merit) else self


class CareerProgress(Versioned, frozen=True, kw_only=True):
    events: dict[str, BestResult] = {}  # noqa: RUF012 (msgspec copies it)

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
