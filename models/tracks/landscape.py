"""The land round a road, and what stands on it."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from models.geometry.mesh import Array
from models.scenery.kit import KINDS
from models.scenery.reshaping import can_reshape
from models.scenery.scattering import TONE, VARIANT, Planting, dressed, is_clear_of_plots, plant, plots_of
from models.scenery.terrain import Terrain
from models.scenery.themes import THEMES, Theme

from .centre_line import LayoutError
from .land import land_around_changed_road, land_around_road
from .landmarks import planted_landmarks
from .replanting import Replanter
from .road import Road
from .road_builder import build_road
from .road_changes import RoadChanges, Stations
from .schema import Landmark, OriginalRoad, ThemeName, TrackFile
from .site import RoadSite


class Landscape:
    """Laid out for its road as a whole, so that any change to the road would change all of it."""

    def __init__(self, road: Road, theme: Theme, landmarks: Sequence[Landmark]) -> None:
        self.road = road
        self.theme = theme
        self.landmarks = landmarks
        self._by_density: dict[float, list[Planting]] = {}

    @cached_property
    def stations(self) -> list[Stations]:
        return [Stations.all_along(self.road)]

    @cached_property
    def terrain(self) -> Terrain:
        return land_around_road(self.road, self.theme)

    @cached_property
    def site(self) -> RoadSite:
        return RoadSite(self.road, self.terrain)

    @cached_property
    def planted(self) -> list[Planting]:
        """A planting for each of the theme's kinds of scenery, and then for each kind of landmark."""
        return plant(self.site, self.terrain, self.theme, self._planted_landmarks)

    def dressed(self, density: float) -> list[Planting]:
        """What is drawn: all that is `planted`, and more if `density` is over 1."""
        if density not in self._by_density:
            self._by_density[density] = self._dressed(density)
        return self._by_density[density]

    def _dressed(self, density: float) -> list[Planting]:
        return dressed(self.planted, self.site, self.terrain, density)

    @cached_property
    def _planted_landmarks(self) -> list[Planting]:
        return planted_landmarks(self.landmarks, self.road, self.site, self.theme)


class EditedLandscape(Landscape):
    """The landscape of an original road, altered only where this road differs from that."""

    def __init__(self, original: Landscape, road: Road, landmarks: Sequence[Landmark]) -> None:
        super().__init__(road, original.theme, landmarks)
        self._original = original
        self._changes = RoadChanges(original.road, road)

    @cached_property
    def stations(self) -> list[Stations]:
        return self._changes.stations

    @cached_property
    def terrain(self) -> Terrain:
        return land_around_changed_road(self._changes, self._original.terrain, self.theme)

    @cached_property
    def planted(self) -> list[Planting]:
        return self._with_new_things(self._kept)

    def _dressed(self, density: float) -> list[Planting]:
        kept = []
        extras = []
        plots = plots_of(self.planted)
        for number, (scatter, spots) in enumerate(self._original.dressed(density)[: len(self._kept)]):
            survivors = self._kept[number].spots.copy()
            survivors[:, TONE] = spots[survivors[:, VARIANT].astype(int), TONE]
            kept.append(Planting(scatter, survivors))
            more = spots[len(self._original.planted[number].spots) :]
            if density > 1.0 and not KINDS[scatter.kind].built:
                more = _off(self._new_plots, self._replanter.survivors(Planting(scatter, more))).spots
                new = self._replanter.sown(scatter, density - 1.0, [number, 1], plots, survivors[:0])
                more = np.concatenate([more, new.spots])
                if KINDS[scatter.kind].solid:  # An extra does not collide, so it may not stand where a car can go.
                    more = more[~self.site.within_reach(more[:, :2])]
            extras.append(Planting(scatter, more))
        plantings = self._with_new_things(kept)
        return [*map(_joined, plantings, extras), *plantings[len(extras) :]]

    def _with_new_things(self, kept: list[Planting]) -> list[Planting]:
        plantings = (_joined(_off(self._new_plots, old), new) for old, new in zip(kept, self._sown, strict=True))
        return [*plantings, *map(_plainly_dressed, self._planted_landmarks)]

    @cached_property
    def _replanter(self) -> Replanter:
        return Replanter(self._changes, self._original.site, self.site, self.terrain)

    @cached_property
    def _kept(self) -> list[Planting]:
        """Of each of the theme's kinds, the original things that the road and the land still allow."""
        plantings = self._original.planted[: len(self.theme.scenery)]
        return [self._replanter.survivors(_plainly_dressed(planting)) for planting in plantings]

    @cached_property
    def _sown(self) -> list[Planting]:
        """Of each of the theme's kinds, what is new."""
        sown: list[Planting] = []
        for number, (scatter, spots) in enumerate(self._kept):
            plots = plots_of([*self._planted_landmarks, *self._kept, *sown])
            sown.append(self._replanter.sown(scatter, 1.0, [number, 0], plots, spots))
        return sown

    @cached_property
    def _new_plots(self) -> Array:
        return plots_of([*self._sown, *self._planted_landmarks])


def _plainly_dressed(planting: Planting) -> Planting:
    """Each thing's variant is its index."""
    scatter, spots = planting
    return Planting(scatter, np.column_stack([spots, np.arange(len(spots)), np.ones(len(spots))]))


def _off(plots: Array, planting: Planting) -> Planting:
    """The things that are clear of those plots."""
    scatter, spots = planting
    return Planting(scatter, spots[is_clear_of_plots(spots[:, :2], KINDS[scatter.kind].radius * spots[:, 4], plots)])


def _joined(first: Planting, second: Planting) -> Planting:
    return Planting(first.scatter, np.concatenate([first.spots, second.spots]))


def landscape_of(file: TrackFile, road: Road) -> Landscape:
    """An original is passed over if it makes no road, or if the road has outgrown its land."""
    original = original_landscape(file.original, file.theme) if file.original else None
    if original and can_reshape(original.terrain, road.centre[:, :2]):
        return EditedLandscape(original, road, file.landmarks)
    return Landscape(road, THEMES[file.theme], file.landmarks)


@lru_cache(maxsize=2)
def original_landscape(original: OriginalRoad, theme: ThemeName) -> Landscape | None:
    """None if it makes no road. It is cached, since the editor needs the same one after every edit."""
    try:
        return Landscape(build_road(original.as_a_track()), THEMES[theme], original.landmarks)
    except LayoutError:
        return None
