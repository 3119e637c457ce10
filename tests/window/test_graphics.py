"""What is drawn: on each preset, on other drivers, and on failing ones."""

import time

import numpy as np
import pytest

from game.ui.palette import INK
from tests.helpers import wait_for

OPENGL_2_1 = {"MESA_GL_VERSION_OVERRIDE": "2.1", "MESA_GLSL_VERSION_OVERRIDE": "120"}
OPENGL_4_1 = {"MESA_GL_VERSION_OVERRIDE": "4.1COMPAT", "MESA_GLSL_VERSION_OVERRIDE": "410"}
NO_BUFFERS = OPENGL_2_1 | {"MESA_EXTENSION_OVERRIDE": "-GL_ARB_framebuffer_object -GL_EXT_framebuffer_object"}
# Mesa takes these bytes as they are, and they are not UTF-8.
IN_LATIN_1 = {"force_gl_renderer": "llvmpipe g\udce9n\udce9rique", "force_gl_vendor": "Soci\udce9t\udce9"}
soak = pytest.mark.soak


def read_picture(path):
    return np.frombuffer(path.read_bytes()[-400 * 300 * 3 :], np.uint8).reshape(300, 400, 3).astype(int)


@pytest.mark.parametrize(
    ("quality", "driver", "drawn_at", "said"),
    [
        ("low", {}, "low", ""),
        ("medium", IN_LATIN_1, "medium", ""),
        pytest.param("high", OPENGL_2_1, "high", "", marks=soak),
        ("ultra", OPENGL_2_1, "ultra", ""),
        ("high", NO_BUFFERS, "medium", "smooth edges"),
        ("high", {"PROBE_BREAK": "SHADOWS"}, "low", "cast shadows"),
        ("high", {"MESA_GL_VERSION_OVERRIDE": "2.0", "MESA_GLSL_VERSION_OVERRIDE": "110"}, "low", "run shaders"),
        pytest.param("ultra", OPENGL_4_1, "ultra", "", marks=soak),
        pytest.param("high", {"GALLIUM_DRIVER": "softpipe"}, "high", "", marks=soak),
    ],
)
def test_every_preset_on_every_driver_draws_a_sky_above_a_road(play, home, tmp_path, quality, driver, drawn_at, said):
    game = play("--track", "skidpad", "--quality", quality, PROBE_SHOT=str(tmp_path / "shot.ppm"), **driver)
    game.on("DrivingScreen")
    wait_for((tmp_path / "shot.ppm").exists)
    assert game.showing(said)["quality"] == drawn_at
    game.stop()
    log = (home / "tandem.log").read_text()
    assert (said in log and log.count("could not") == 1) if said else "glgsg" not in log
    picture = read_picture(tmp_path / "shot.ppm")
    sky, car, road = (
        np.median(picture[:30, 130:270], axis=(0, 1)),
        picture[150:260, 160:240].reshape(-1, 3),
        picture[290, 120],
    )
    assert (
        sky[2] > sky[0] + 60 and (car[:, 0] > car[:, 2] + 80).mean() > 0.1 and np.ptp(road) < 30 and 40 < road[0] < 130
    )
    assert np.abs(picture[16:38, 78:88] - 255 * np.array(INK[:3])).max() < 2  # the score's plate


@pytest.mark.parametrize("quality", ["low", pytest.param("high", marks=soak)])
def test_split_screen_draws_every_view(play, tiny, tmp_path, quality):
    game = play("--quality", quality, PROBE_SHOT=str(tmp_path / "shot.ppm"))
    game.choose("Split screen")
    game.press("w", "Up")
    game.choose("Continue")
    game.choose("Start")
    wait_for((tmp_path / "shot.ppm").exists, 40)
    game.stop()
    for half in np.split(read_picture(tmp_path / "shot.ppm"), 2):
        red, green, blue = half.reshape(-1, 3).T
        assert (green > np.maximum(red, blue) + 30).mean() > 0.1


@soak  # on a quick enough computer, software keeps up on high
def test_auto_quality_judges_only_frames_of_driving(play):
    game = play("--track", "harbour", "--mode", "free", PROBE_CARD="1")
    game.on("DrivingScreen")
    game.xdotool("key", "Escape")
    game.on("PauseScreen")
    time.sleep(3)
    assert game.settled()["quality"] == "high"
    game.xdotool("key", "Escape")
    game.until(lambda now: now["quality"] == "medium")
