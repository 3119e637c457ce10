"""Names a flip, a roll or a spin over the chain's points."""

from game.race.racer import RacerState
from game.race.tricks import Trick

from .canvas import Pen
from .palette import ACCENT

REPEATS = {2: "DOUBLE", 3: "TRIPLE"}


def trick_text(trick: Trick, turns: int) -> str:
    if trick is Trick.NONE:
        return ""
    name = trick.name.replace("_", " ")
    if turns in REPEATS:
        return f"{REPEATS[turns]} {name}"
    return f"{turns} {name}S" if turns > 1 else name


class TrickLabel:
    def __init__(self, pen: Pen, x: float, y: float) -> None:
        self._label = pen.text("", x, y, 34, ACCENT, "centre", "BlackItalic", shadow=True)
        self._shown = 0.0, 0.0

    def update(self, racer: RacerState) -> None:
        if (latest := (racer.trick, racer.trick_turns)) != self._shown:
            self._shown = latest
            self._label.set(trick_text(Trick(int(racer.trick)), int(racer.trick_turns)))
