"""The typeface, and text that can change."""

import re
from functools import cache
from typing import Literal

import font_rhd
from panda3d.core import DynamicTextFont, Filename, NodePath, SamplerState, TextNode, load_prc_file_data

from .palette import ACCENT, WHITE, Rgba

# Or on Windows, Panda3D refuses any path in another letter case than the disk's.
load_prc_file_data("fonts", "vfs-case-sensitive false")

Weight = Literal["Medium", "Bold", "Black", "BlackItalic"]


def load_font(weight: Weight, pixels: int) -> DynamicTextFont:
    font = DynamicTextFont(Filename.from_os_specific(path := font_rhd.font_files[f"RedHatDisplay{weight}"]))
    if not font.is_valid():  # it would draw no text, and say nothing
        raise OSError(f"the typeface cannot be read from {path}")
    font.set_pixels_per_unit(pixels)
    font.set_scale_factor(1.0)
    font.set_page_size(*[256 if pixels < 36 else 512 if pixels < 120 else 1024] * 2)
    font.set_minfilter(SamplerState.FT_linear)
    return font


@cache
def can_show(text: str) -> bool:
    node = TextNode("trial")
    node.font = load_font("Bold", 8)
    return all(node.has_exact_character(letter) for letter in text)  # type: ignore[arg-type]


def _printable(text: str) -> str:
    """Control characters would switch Panda3D's text properties. A name's bytes that are not UTF-8 show as "?"."""
    spaced = re.sub(r"\s", " ", text.encode(errors="replace").decode())
    return "".join(filter(str.isprintable, spaced))


class Label:
    def __init__(self, path: NodePath, node: TextNode) -> None:
        self.path, self._node, self._text = path, node, ""

    def set(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self._node.text = text if text.isprintable() else _printable(text)

    def tint(self, colour: Rgba) -> None:
        self.path.set_color_scale(colour)

    def prewarm(self, text: str, parent: NodePath) -> None:
        """Copies under `parent`, too small to see. Drawing them readies the glyphs and the driver's shaders."""
        self._node.text = text
        for colour in (WHITE, ACCENT):
            copy = self.path.copy_to(parent)
            copy.set_scale(0.001)
            copy.set_color_scale(colour)
        self._node.text = self._text

    @property
    def size(self) -> tuple[float, float]:
        scale = self.path.get_sx()
        return self._node.get_width() * scale, self._node.get_height() * scale
