"""Builds the programs in `glsl/` for a preset, and gives each part of the scene its own."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from panda3d.core import NodePath, Shader

from models.geometry.material import Material

from .quality import Quality

FOLDER, TAG = Path(__file__).with_name("glsl"), "program"
CONSTANTS = (f"MATERIALS {len(Material)}", f"AIR {Material.AIR:d}", f"LAMP {Material.LAMP:d}")
# What each program needs before its own source. Every uniform in those files must then be set for it.
INCLUDES = {
    "depth": (),
    "screen": (),
    "film": ("light.glsl",),
    "particle": ("light.glsl",),
    "sky": ("light.glsl",),
    "streaks": ("light.glsl",),
    "surface": ("light.glsl", "surface.glsl"),
}

_made: dict[tuple[str, tuple[str, ...]], Shader] = {}


def use_program(path: NodePath, program: str) -> None:
    """The name of a program, then any names to define in it. It takes effect with `Shading.apply`."""
    path.set_tag(TAG, program)


class Shading(NamedTuple):
    quality: Quality
    shadow_maps: int = 0
    beams: int = 0  # cars whose lamps light the world
    wet: bool = False

    def apply(self, root: NodePath) -> None:
        for path in root.find_all_matches(f"**/={TAG}"):
            name, *own = path.get_tag(TAG).split()
            path.set_shader(shader(name, *own, *self._defines(name, own)))

    def _defines(self, name: str, own: list[str]) -> list[str]:
        quality, moving, car = self.quality, "MOVING" in own, "CAR" in own
        if name != "surface":
            return ["PATTERNS"] * (quality.per_pixel and (name in ("sky", "particle") or "STAINS" in own))
        shadows = [f"SHADOWS {self.shadow_maps}", f"SHADOW_PIXELS {quality.shadow_map}"]
        return [
            *["PER_PIXEL"] * (quality.per_pixel or (car and quality.shiny_cars)),
            *["PATTERNS"] * (quality.per_pixel and not moving),
            *["GLOSS"] * (quality.per_pixel or moving or self.wet),
            *["BLOOM"] * quality.per_pixel,
            *["WIND"] * (quality.wind and "SWAYS" in own),
            *["WET"] * self.wet,
            *[f"BEAMS {self.beams}"] * bool(self.beams),
            *shadows * bool(self.shadow_maps),
        ]


def shader(name: str, *defines: str) -> Shader:
    if (name, defines) not in _made:
        header = "#version 120\n" + "".join(f"#define {define}\n" for define in (*CONSTANTS, *defines))
        header += "".join(_source(file) for file in ("common.glsl", *INCLUDES[name]))
        vertex, fragment = (header + _source(f"{name}.{stage}") for stage in ("vert", "frag"))
        _made[name, defines] = Shader.make(Shader.SL_GLSL, vertex, fragment)
    return _made[name, defines]


def failed_programs() -> list[set[str]]:
    """The name and the defined names of each that the driver has refused. It draws those with the fixed pipeline."""
    return [
        {name, *(define.split()[0] for define in defines)}
        for (name, defines), made in _made.copy().items()
        if made.get_error_flag()
    ]


@cache
def _source(file: str) -> str:
    return (FOLDER / file).read_text("utf-8")
