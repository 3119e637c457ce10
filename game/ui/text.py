"""The typeface, and text that can change."""

import re
from functools import cache
from threading import Lock
from typing import Literal

import font_rhd
from panda3d.core import DynamicTextFont, Filename, NodePath, SamplerState, TextNode, load_prc_file_data

from .palette import ACCENT, INK, WHITE, Rgba
from .spelling import respelt

# Without this, Panda3D on Windows refuses a path whose letter case differs from that on the disk.
load_prc_file_data("fonts", "vfs-case-sensitive false")

Weight = Literal["Medium", "Bold", "Black", "BlackItalic"]
_TRIAL_LOCK = Lock()
HALO_WIDTH = 2.0  # points, of a letter that is 10 points high
HALO_FEATHER = 0.1  # share of that width


def load_font(weight: Weight, pixels: int, halo: bool = False) -> DynamicTextFont:
    """A `halo` is a dark outline round each letter, for text that lies over a picture."""
    path = font_rhd.font_files[f"RedHatDisplay{weight}"]
    font = DynamicTextFont(Filename.from_os_specific(path))
    if not font.is_valid():  # Panda3D would silently draw no text.
        raise OSError(f"the typeface cannot be read from {path}")
    font.set_pixels_per_unit(pixels)
    font.set_scale_factor(1.0)
    if halo:
        font.set_outline(INK, HALO_WIDTH, HALO_FEATHER)
    if pixels < 36:
        page_size = 256
    elif pixels < 120:
        page_size = 512
    else:
        page_size = 1024
    font.set_page_size(page_size, page_size)
    font.set_minfilter(SamplerState.FT_linear)
    return font


@cache
def _trial_node() -> TextNode:
    node = TextNode("trial")
    node.font = load_font("Bold", 8)
    return node


@cache
def can_show(text: str) -> bool:
    with _TRIAL_LOCK:  # A map's names are tried on a worker thread.
        return all(_trial_node().has_exact_character(letter) for letter in text)  # type: ignore[arg-type]


def _printable(text: str) -> str:
    """Remove control characters, which would switch Panda3D's text properties.

    A letter that the typeface lacks is respelt. If it has no Latin spelling it becomes a question mark, as do bytes of
    a file name that are not UTF-8.
    """
    spaced = re.sub(r"\s", " ", text.encode(errors="replace").decode())
    return "".join(respelt(letter, can_show, "?") for letter in spaced if letter.isprintable())


class Label:
    def __init__(self, path: NodePath, node: TextNode) -> None:
        self.path = path
        self._node = node
        self._text = ""

    def set(self, text: str, fit: float = 0.0) -> None:
        """Text wider than `fit` is cut short."""
        if text != self._text:
            self._text = text
            self._node.text = text if text.isascii() and text.isprintable() else _printable(text)
            while fit and (width := self.size[0]) > fit and len(text) > 1:
                text = text[: min(len(text) - 1, int(len(text) * fit / width))]
                self._node.text = _printable(text) + "\N{HORIZONTAL ELLIPSIS}"

    def tint(self, colour: Rgba) -> None:
        self.path.set_color_scale(colour)

    def prewarm(self, text: str, parent: NodePath) -> None:
        """Put copies too small to see under `parent`. Drawing them prepares the glyphs and the driver's shaders."""
        self._node.text = text
        for colour in (WHITE, ACCENT):
            copy = self.path.copy_to(parent)
            copy.set_scale(0.001)
            copy.set_color_scale(colour)
        self._node.text = self._text

    @property
    def size(self) -> tuple[float, float]:
        if not self._text:  # An emptied TextNode still gives the size of what it last held.
            return 0.0, 0.0
        scale = self.path.get_sx()
        return self._node.get_width() * scale, self._node.get_height() * scale
