"""What the player last chose in the towns' menus, and the routes that they have planned or raced in each town."""

from pathlib import Path
from typing import Any, Literal, Self

from msgspec.structs import asdict, replace

from models.towns.file import SUFFIX
from models.towns.finding import TOWN
from models.towns.route_path import RoutePath

from .document import Document
from .json_file import Versioned
from .storage import Storage

TownMode = Literal["free", "deliveries", "race", "time-trial"]


def town_key(name: str) -> str:
    """A file goes by its name alone, so that its routes survive a move of the data folder."""
    return Path(name).name if name.lower().endswith(SUFFIX) else name


class TownChoices(Versioned, frozen=True, kw_only=True):
    town: str = TOWN  # as for `find_track`
    made_up: str = ""  # the made-up town that was last visited
    mode: TownMode = "free"
    traffic: bool = True
    agreed_to: tuple[str, ...] = ()  # the addresses that the player has agreed to have requests sent to
    routes: dict[str, tuple[RoutePath, ...]] = {}  # noqa: RUF012 (msgspec copies it)
    """By `town_key`, with the one that was planned or raced last first."""

    def routes_in(self, town: str) -> tuple[RoutePath, ...]:
        return self.routes.get(town_key(town), ())

    def with_routes(self, town: str, routes: tuple[RoutePath, ...]) -> Self:
        changed = self.routes | {town_key(town): routes}
        return replace(self, routes={key: kept for key, kept in changed.items() if kept})

    def without_route(self, town: str, route: RoutePath) -> Self:
        return self.with_routes(town, tuple(each for each in self.routes_in(town) if each.layout() != route.layout()))

    def with_route(self, town: str, route: RoutePath) -> Self:
        return self.with_routes(town, (route, *self.without_route(town, route).routes_in(town)))

    def merged(self, later: Self) -> Self:
        """A choice that is not at its default in `later` was made more recently, so it wins."""
        defaults = asdict(TownChoices())
        chosen = {name: value for name, value in asdict(later).items() if value != defaults[name] and name != "routes"}
        merged = replace(self, **chosen)
        for town, routes in later.routes.items():
            for route in reversed(routes):
                merged = merged.with_route(town, route)
        return merged


class TownChoicesFile(Document[TownChoices]):
    def __init__(self, storage: Storage) -> None:
        super().__init__(storage, storage.data / "towns.json", TownChoices)

    def set(self, **changes: Any) -> None:
        if any(getattr(self.value, name) != value for name, value in changes.items()):
            self.change(lambda choices: replace(choices, **changes))
