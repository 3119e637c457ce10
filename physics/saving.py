"""Running state that can be saved and put back. Each class names its own."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any, ClassVar

Saved = tuple[Any, ...]


class Saveable:
    """A test checks that nothing else about such an object ever changes."""

    VALUES: ClassVar[str] = ""  # attributes that are replaced, and never changed in place
    LISTS: ClassVar[str] = ""  # those that are, and so are copied
    PARTS: ClassVar[str] = ""  # those that are Saveable themselves
    _read: ClassVar[Callable[[Any], Saved]]
    _lists: ClassVar[list[str]]
    _parts: ClassVar[list[str]]

    def __init_subclass__(cls) -> None:
        names = cls.VALUES.split()
        # `attrgetter` is several times quicker, but gives a tuple only for two names or more.
        cls._read = attrgetter(*names) if len(names) > 1 else lambda it: tuple(getattr(it, name) for name in names)
        cls._lists, cls._parts = cls.LISTS.split(), cls.PARTS.split()

    def save(self) -> Saved:
        saved = type(self)._read(self)
        for name in self._lists:
            saved += (tuple(getattr(self, name)),)
        for name in self._parts:
            saved += (getattr(self, name).save(),)
        return saved

    def restore(self, saved: Saved) -> None:
        """Lists are replaced, so whoever still holds an old one sees it unchanged."""
        items = iter(saved)
        for name in self.VALUES.split():
            setattr(self, name, next(items))
        for name in self._lists:
            setattr(self, name, list(next(items)))
        for name in self._parts:
            getattr(self, name).restore(next(items))
