"""Running state as plain data: None, numbers, strings, bytes and tuples of those.

Such data holds nothing of the objects that it came from, so it can be kept, sent, or restored into other objects.
"""

from collections.abc import Callable
from operator import attrgetter
from typing import Any, ClassVar

from panda3d.core import LVecBase3, Vec3

Saved = tuple[Any, ...]
Names = tuple[str, ...]


def plain_vector(vector: LVecBase3) -> tuple[float, float, float]:
    return vector[0], vector[1], vector[2]  # three times as quick as `tuple`


class Saveable:
    """Each subclass names the attributes that change as it runs. Whatever its constructor fixes is left out.

    An attribute that refers to another object is saved through a property that turns it into a number or a name.
    """

    VALUES: ClassVar[Names] = ()  # attributes that are plain data already
    VECTORS: ClassVar[Names] = ()  # Panda3D vectors
    LISTS: ClassVar[Names] = ()  # lists of plain data
    PARTS: ClassVar[Names] = ()  # objects with a `save` and a `restore` of their own
    _read_values: ClassVar[Callable[[Any], Saved]]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        names = cls.VALUES
        if len(names) > 1:
            cls._read_values = attrgetter(*names)  # it is several times quicker, but gives no tuple for one name
        else:
            cls._read_values = lambda owner: tuple(getattr(owner, name) for name in names)

    def save(self) -> Saved:
        saved = type(self)._read_values(self)
        for name in self.VECTORS:
            saved += (plain_vector(getattr(self, name)),)
        for name in self.LISTS:
            saved += (tuple(getattr(self, name)),)
        for name in self.PARTS:
            saved += (getattr(self, name).save(),)
        return saved

    def restore(self, saved: Saved) -> None:
        """Lists are replaced rather than refilled, so a thread that is reading an old one sees no change."""
        items = iter(saved)
        for name in self.VALUES:
            setattr(self, name, next(items))
        for name in self.VECTORS:
            setattr(self, name, Vec3(*next(items)))
        for name in self.LISTS:
            setattr(self, name, list(next(items)))
        for name in self.PARTS:
            getattr(self, name).restore(next(items))
