"""Builds the programs in `glsl/` for a preset, and gives each part of the scene its own."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from panda3d.core import NodePath, Shader

from models.geometry.material import Material
from models.scenery.facades import Cladding, Pattern

from .quality import Quality

FOLDER = Path(__file__).with_name("glsl")
TAG = "program"  # the key of the node tag that `use_program` sets
CONSTANTS = (
    f"MATERIALS {len(Material)}",
    f"AIR {Material.AIR:d}",
    f"LAMP {Material.LAMP:d}",
    f"OPENINGS {len(Pattern)}",
    f"CLADDINGS {len(Cladding)}",
)
# The files that go before each program's own source. Every uniform in them must then be set for that program.
INCLUDES = {
    "depth": (),
    "screen": (),
    "facade": ("light.glsl", "solid.glsl", "facade.glsl"),
    "film": ("light.glsl",),
    "particle": ("light.glsl",),
    "sky": ("light.glsl",),
    "streaks": ("light.glsl",),
    "surface": ("light.glsl", "solid.glsl", "surface.glsl"),
}

_programs: dict[tuple[str, tuple[str, ...]], Shader] = {}


def use_program(path: NodePath, program: str) -> None:
    """`program` is a program's name, then any macros to define in it. It takes effect with `Shading.apply`."""
    path.set_tag(TAG, program)


class Shading(NamedTuple):
    quality: Quality
    shadow_maps: int = 0
    beams: int = 0  # cars whose lamps light the world
    wet: bool = False

    def apply(self, root: NodePath) -> None:
        for path in root.find_all_matches(f"**/={TAG}"):
            name, *flags = path.get_tag(TAG).split()
            path.set_shader(shader(name, *flags, *self._defines(name, flags)))

    def _defines(self, name: str, flags: list[str]) -> list[str]:
        quality = self.quality
        if name not in ("surface", "facade"):
            has_patterns = name in ("sky", "particle") or "STAINS" in flags
            return ["PATTERNS"] if quality.per_pixel and has_patterns else []
        moving = "MOVING" in flags
        wanted = {
            "PER_PIXEL": quality.per_pixel or ("CAR" in flags and quality.shiny_cars),
            "PATTERNS": quality.per_pixel and not moving,
            "GLOSS": quality.per_pixel or moving or self.wet,
            "BLOOM": quality.per_pixel,
            "WIND": quality.wind and "SWAYS" in flags,
            "WET": self.wet,
        }
        defines = [define for define, is_wanted in wanted.items() if is_wanted]
        if self.beams:
            defines.append(f"BEAMS {self.beams}")
        if self.shadow_maps:
            defines += [f"SHADOWS {self.shadow_maps}", f"SHADOW_PIXELS {quality.shadow_map}"]
        return defines


def shader(name: str, *defines: str) -> Shader:
    if (name, defines) not in _programs:
        header = "#version 120\n" + "".join(f"#define {define}\n" for define in (*CONSTANTS, *defines))
        shared = "".join(_source(file) for file in ("common.glsl", *INCLUDES[name]))
        vertex = header + "#define VERTEX_STAGE\n" + shared + _source(f"{name}.vert")
        fragment = header + shared + _source(f"{name}.frag")
        _programs[name, defines] = Shader.make(Shader.SL_GLSL, vertex, fragment)
    return _programs[name, defines]


def failed_programs() -> list[set[str]]:
    """The name and the macros of each program that the driver has refused. Panda3D uses the fixed pipeline instead."""
    return [
        {name, *(define.split()[0] for define in defines)}
        for (name, defines), program in _programs.copy().items()
        if program.get_error_flag()
    ]


@cache
def _source(file: str) -> str:
    return (FOLDER / file).read_text("utf-8")
