"""Keys by their physical position, so that any layout drives alike and Shift changes nothing."""

from time import perf_counter

ALT_ENTER = "alt-enter"
COMMAND_KEYS = {"lcontrol", "rcontrol", "lmeta", "rmeta"}
# A tap counts as held for at least this long, so that a tick sees it at any frame rate.
MIN_TAP_SECONDS = 0.012


class Keyboard:
    """Fed with raw key events, which catch a tap shorter than a frame where polling would not."""

    def __init__(self) -> None:
        self.held: dict[str, float] = {}
        """When each held key went down, the earliest first."""
        self.pressed: list[str] = []
        """The keys that went down for this frame."""
        self.chord: set[str] = set()
        """Every key that was down when one of `pressed` went down, though it may be up again by now."""
        self._down: set[str] = set()
        self._chord: set[str] = set()
        self._arrived: list[str] = []

    @property
    def commanding(self) -> bool:
        """Whether this frame's keys are shortcuts. Windows sends AltGr as Ctrl and Alt, and it types letters."""
        held = {*self.held, *self.chord}
        return bool(held & COMMAND_KEYS) and not held & {"lalt", "ralt"}

    def press(self, key: str) -> None:
        if key not in self._down:
            self._down.add(key)
            self._chord |= self._down
            # Alt+Enter is reported as a key of its own, so that it does not also select something in a menu.
            self._arrived.append(ALT_ENTER if key == "enter" and self._down & {"lalt", "ralt"} else key)

    def release(self, key: str) -> None:
        self._down.discard(key)

    def release_all(self) -> None:
        """A window that loses focus is sent no key-up events."""
        self._down.clear()
        self._arrived.clear()
        self.held.clear()

    def next_frame(self) -> None:
        now = perf_counter()
        self.pressed, self._arrived = self._arrived, []
        self.chord, self._chord = self._chord, set()
        self.held = {
            key: since
            for key, since in self.held.items()
            if key not in self.pressed and (key in self._down or now - since < MIN_TAP_SECONDS)
        }
        self.held |= dict.fromkeys(self.pressed, now)
