"""The latest lines of a chat."""

from collections.abc import Sequence

from .canvas import Pen
from .palette import Rgba

TEXT_SIZE = 15.0  # canvas units
PADDING = 12.0  # canvas units
LINE_GAP = 3.0  # canvas units


def draw_chat_log(pen: Pen, lines: Sequence[tuple[str, Rgba]], width: float, room: float, background: Rgba) -> float:
    """Upwards from the pen's origin, with the last line lowest, for as many as fit in the height `room`.

    Returns the height that it took.
    """
    behind = pen.group()
    used = PADDING - LINE_GAP
    widest = 0.0
    for text, colour in reversed(lines):
        line = pen.group()
        across, height = line.text(text, PADDING, 0, TEXT_SIZE, colour, weight="Medium", wrap=width - 2 * PADDING).size
        if widest and used + height + PADDING > room:
            line.path.remove_node()
            break
        used += height + LINE_GAP
        widest = max(widest, across)
        line.move(0, round((TEXT_SIZE - used) * pen.scale) / pen.scale)
    if widest:
        is_opaque = background[3] == 1.0  # Over a drive, it covers no more than it must.
        behind.box(0, -used - 8, width if is_opaque else widest + 2 * PADDING, used + 8, background)
    return used + 8
