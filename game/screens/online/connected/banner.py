"""The card at the top of an online drive. It says what is going on, and what the player can press or click."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from game.ui.canvas import Pen
from game.ui.palette import ALARM, PANEL, WHITE
from game.ui.prompts import draw_prompts

MAX_HEADLINE_WIDTH = 400.0  # canvas units
BANNER_TOP = 8.0  # canvas units
LINE_HEIGHT = 28.0  # canvas units
PROMPT_GAP = 20.0  # canvas units


class Prompt(NamedTuple):
    control: str
    meaning: str
    act: Callable[[], object]


class Banner:
    def __init__(self, pen: Pen) -> None:
        self._pen = pen.group()
        self._top = 0.0
        self._shown: object = None
        self._spans: list[tuple[float, float]] = []  # of each prompt, from left to right
        self._prompts: Sequence[Prompt] = ()
        self._height = 0.0

    def show(self, headline: str, prompts: Sequence[Prompt], top: float, alarm: bool = False) -> None:
        self._prompts = prompts
        if (shown := (headline, [prompt[:2] for prompt in prompts], top)) == self._shown:
            return
        self._shown = shown
        self._top = top
        self._pen.clear()
        self._spans = []
        if not headline and not prompts:
            return
        middle = 0.5 * self._pen.width
        behind = self._pen.group()
        colour = ALARM if alarm else WHITE
        width = self._pen.text(headline, middle, top + 24, 18, colour, "centre", fit=MAX_HEADLINE_WIDTH).size[0]
        self._height = 8 + LINE_HEIGHT * len([part for part in (headline, prompts) if part])
        row = self._pen.group()
        x = 0.0
        for control, meaning, _ in prompts:
            self._spans.append((x, draw_prompts(row, x, top + self._height - 12, [(control, meaning)])))
            x = self._spans[-1][1] + PROMPT_GAP
        left = round((middle - 0.5 * (x - PROMPT_GAP)) * row.scale) / row.scale
        row.move(left, 0)
        self._spans = [(left + start, left + end) for start, end in self._spans]
        width = max(width, x - PROMPT_GAP) + 28
        behind.box(middle - 0.5 * width, top, width, self._height, PANEL)

    def click(self, x: float, y: float) -> None:
        if self._top <= y <= self._top + self._height:
            for prompt, (start, end) in zip(self._prompts, self._spans, strict=True):
                if start <= x <= end:
                    prompt.act()
