"""One state of a track being edited, and the undo history. States are immutable, so undo returns to an old one."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self, get_args

import numpy as np
from msgspec import structs

from models.geometry.mesh import Array
from models.tracks.schema import OriginalRoad, TrackFile

from .kept_scenery import original_after_edit

Part = Literal["points", "props", "landmarks"]
PARTS: tuple[Part, ...] = get_args(Part)
MAX_UNDO_STEPS = 1000


class DraftItem(NamedTuple):
    item: Any  # a ControlPoint, a PlacedProp or a Landmark
    origin: int | None = None  # its index in the file as opened, which finds its comments; None for a new item


class Stepping(NamedTuple):
    """Says that a draft is `steps` choices of the setting `key` away from `start`, with no other edit since."""

    key: str
    start: "Draft"
    steps: int


@dataclass(frozen=True)
class Draft:
    settings: TrackFile  # with its lists empty
    entries: dict[Part, tuple[DraftItem, ...]]
    part: Part = "points"
    selected: tuple[int, ...] = ()  # indices into `entries[part]`, in the order that they were selected
    stepping: Stepping | None = field(default=None, compare=False, repr=False)

    @classmethod
    def of(cls, file: TrackFile, origins: dict[Part, list[int | None]] | None = None) -> Self:
        entries = {}
        for part in PARTS:
            items = getattr(file, part)
            entries[part] = tuple(map(DraftItem, items, origins[part] if origins else range(len(items))))
        return cls(structs.replace(file, **dict.fromkeys(PARTS, ())), entries)

    @cached_property
    def file(self) -> TrackFile:
        lists = {part: tuple(entry.item for entry in self.entries[part]) for part in PARTS}
        return structs.replace(self.settings, **lists)

    @cached_property
    def places(self) -> Array:
        """The points' x, y and z, with shape (points, 3)."""
        return np.array([(point.x, point.y, point.z) for point in self.file.points]).reshape(-1, 3)

    @cached_property
    def selected_items(self) -> list[Any]:
        return [self.entries[self.part][index].item for index in self.selected]

    @property
    def selected_point(self) -> int | None:
        """The index of the point that was selected last, if any is selected."""
        return self.selected[-1] if self.selected and self.part == "points" else None

    def selecting(self, part: Part, indices: Iterable[int]) -> Self:
        return replace(self, part=part, selected=tuple(dict.fromkeys(indices)), stepping=None)

    def with_entries(self, part: Part, entries: Iterable[DraftItem]) -> Self:
        return replace(self, entries=self.entries | {part: tuple(entries)}, stepping=None)

    def with_settings(self, **changes: Any) -> Self:
        return replace(self, settings=structs.replace(self.settings, **changes), stepping=None)

    def with_original(self, original: OriginalRoad | None) -> Self:
        """This is part of another edit, so any stepping goes on."""
        if original == self.settings.original:
            return self
        stepping = self.stepping and self.stepping._replace(start=self.stepping.start.with_original(original))
        return replace(self.with_settings(original=original), stepping=stepping)


class UndoHistory:
    def __init__(self, draft: Draft) -> None:
        self.committed = draft
        self.shown = draft
        """This differs from `committed` during a drag, so that the whole drag is one undo step."""
        self._past: list[Draft] = []
        self._future: list[Draft] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def commit(self, draft: Draft) -> None:
        """Makes `draft` the current one. A change of selection alone adds no undo step."""
        draft = draft.with_original(original_after_edit(self.committed.file, draft.file))
        if draft.file != self.committed.file:
            self._past = [*self._past, self.committed][-MAX_UNDO_STEPS:]
            self._future = []
        self.shown = self.committed = draft

    def undo(self) -> None:
        self._step(self._past, self._future)

    def redo(self) -> None:
        self._step(self._future, self._past)

    def _step(self, source: list[Draft], other: list[Draft]) -> None:
        if source:
            other.append(self.committed)
            self.shown = self.committed = source.pop()
