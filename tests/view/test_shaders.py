"""Nothing that is drawn depends on what a driver optimises away, or on what GLSL 1.20 leaves undefined."""

import re
from functools import cache
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from panda3d.core import Shader, ShaderAttrib, ShaderInput, Texture

from game.view.guides.ghost_view import GhostView
from game.view.guides.racing_line import add_racing_line
from game.view.guides.see_through import SeeThroughCars
from game.view.rendering import shaders
from game.view.rendering.quality import PRESETS
from game.view.scene_view import SceneView
from game.view.world.track_view import TrackView
from models.formats.files import Source
from models.tracks.circuit import Circuit
from tests.helpers import TINY, race_config, track

SOURCES = {path.name: re.sub("//.*", "", path.read_text("utf-8")) for path in shaders.FOLDER.iterdir()}


def mock_window():
    """A window that draws nothing, grants every request, and returns itself when asked for a buffer."""
    window = Mock()
    window.get_gsg().get_driver_renderer.return_value = "a graphics card"
    window.get_child_sort.return_value = 0
    window.get_engine().make_output.return_value = window
    window.get_texture.return_value = Texture()
    return window


def preprocessed(source):
    """The lines that a compiler would keep."""
    defined = {}
    conditions = []
    for line in re.sub("//.*", "", source).splitlines():
        directive, _, rest = line.partition(" ")
        if directive == "#ifdef":
            conditions.append(rest.strip() in defined)
        elif directive == "#if":
            python = re.sub(r"defined\((\w+)\)", lambda match: str(match[1] in defined), rest)
            python = python.replace("&&", "and").replace("||", "or").replace("!", "not ")
            conditions.append(all(conditions) and eval(python, {}, defined))
        elif directive == "#else":
            conditions[-1] = not conditions[-1]
        elif directive == "#endif":
            conditions.pop()
        elif directive == "#define":
            name, _, value = rest.partition(" ")
            defined[name] = int(value or 1)
        elif all(conditions):
            assert directive == "#version" or not directive.startswith("#"), f"{directive} is not understood here"
            yield line


@cache
def declared(source, qualifier):
    """The names declared with `qualifier`, except those that Panda3D supplies by itself."""
    names = re.findall(rf"^{qualifier} (?:struct.*?}}|\w+) (\w+)", "\n".join(preprocessed(source)), re.MULTILINE)
    return {name for name in names if not name.startswith("p3d_")}


def drawn_with_a_shader(window, scene):
    """Every piece that any camera can reach, with its shader and inputs as that camera sees them."""
    cameras = [call.args[0] for call in window.make_display_region().set_camera.call_args_list]
    for camera in (*cameras, *scene.track_view.root.find_all_matches("**/+DirectionalLight")):
        for piece in camera.get_top().find_all_matches("**/+GeomNode"):
            attrib = camera.node().get_initial_state().compose(piece.get_net_state()).get_attrib(ShaderAttrib)
            if attrib and attrib.get_shader():
                yield piece, attrib


@cache
def wet_night():
    return Circuit(Source("night.toml", 'time = "night"\nweather = "rain"\n' + TINY))


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("place", ["a wet night", "playground"])
def test_every_input_that_a_program_declares_is_supplied(preset, place):
    quality = PRESETS[preset]
    window = mock_window()
    config = race_config()
    world = wet_night() if place == "a wet night" else track(place)
    scene = SceneView(window, TrackView(world, quality._replace(density=0.2)), config.entrants, 1, quality)
    add_racing_line(scene.root, config.track.route, config.vehicles[0])
    scene.cars[0].set_view(scene.viewports.masks[0], "cockpit")
    GhostView(scene, config.entrants[0].car)
    SeeThroughCars(scene)
    needed = set()
    for piece, attrib in drawn_with_a_shader(window, scene):
        vertex, fragment = (attrib.get_shader().get_text(stage) for stage in (Shader.ST_vertex, Shader.ST_fragment))
        uniforms = declared(vertex, "uniform") | declared(fragment, "uniform")
        missing = {name for name in uniforms if attrib.get_shader_input(name) == ShaderInput.get_blank()}
        for geom in piece.node().get_geoms():
            missing |= {name for name in declared(vertex, "attribute") if not geom.get_vertex_data().has_column(name)}
        assert not missing, piece
        needed |= uniforms
    assert {"haze", "dirt", "max_size", "camera_motion", "fade_in"} <= needed
    assert ("motion_blur" in needed) == quality.per_pixel


def calls_of(function):
    """The arguments of each call of `function`, in all the sources."""
    for source in SOURCES.values():
        for call in re.finditer(rf"\b{function}\(", source):
            arguments = [""]
            depth = 0
            for letter in source[call.end() :]:
                depth += {"(": 1, ")": -1}.get(letter, 0)
                if depth < 0:
                    break
                if letter == "," and not depth:
                    arguments.append("")
                else:
                    arguments[-1] += letter
            yield [argument.strip() for argument in arguments]


@pytest.mark.parametrize("cloud", [0.0, 1.0])
def test_the_edges_of_every_smoothstep_rise(cloud):
    values = {
        "skyline": 0.05,
        "high_cloud": SimpleNamespace(w=cloud),
        "fall": SimpleNamespace(w=24.0),
        "fade_in": SimpleNamespace(x=0.0, y=0.001),
    }
    edges = [(low, high) for low, high, _ in calls_of("smoothstep")]
    assert edges and not [(low, high) for low, high in edges if eval(low, values) >= eval(high, values)]


def test_no_power_is_of_a_negative_and_no_length_of_zero_is_divided_by():
    assert {base for base, _ in calls_of("pow")} == {"sunward"}
    everything = "".join(SOURCES.values())
    assert all(re.fullmatch(r"max\(.*, 0\.0\)", value) for value in re.findall(r"sunward = (.*);", everything))
    assert not list(calls_of("normalize")), "use `unit`"
    assert not re.findall(r"range = length\(.*", everything), "use `range_of`"
