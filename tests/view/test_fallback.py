"""A program that the driver refuses brings a simpler preset, whenever and wherever that happens."""

from contextlib import closing
from functools import cache
from unittest.mock import Mock

import pytest

from game.saves.settings import Settings
from game.shell.graphics import Graphics
from game.view.rendering import shaders
from game.view.rendering.quality import HIGH, LOW, MEDIUM, NO_BUFFERS, NO_SHADERS, NO_SHADOWS
from game.view.world.track_view import TrackView
from tests.helpers import race_config, track

from .test_shaders import mock_window


@pytest.fixture
def graphics(monkeypatch):
    """On a driver whose buffers all work, and which has refused nothing yet."""
    monkeypatch.setattr(shaders, "_programs", {})
    monkeypatch.setattr("game.view.rendering.picture.PostProcessor.works", lambda _: True)
    monkeypatch.setattr("game.view.rendering.sun.Sun.works", lambda *_: True)
    window = Mock(output=mock_window(), renderer="a graphics card")
    settings = Mock(value=Settings())
    with closing(Graphics(window, Mock(), settings, "high", Mock())) as graphics:
        yield graphics


@cache
def bare_track_view():
    return TrackView(track("tiny"), LOW._replace(density=0.0))


def refuse(name, *defines):
    shaders._programs[name, (*defines, "REFUSED")] = Mock(get_error_flag=lambda: True)


@pytest.mark.parametrize(
    ("program", "fault", "quality"),
    [
        ("screen FINISH", NO_BUFFERS, MEDIUM),
        ("depth", NO_SHADOWS, LOW),
        ("surface PER_PIXEL WET", NO_SHADOWS, LOW),
        ("surface BEAMS", NO_SHADERS, LOW),
    ],
)
def test_a_program_that_is_refused_only_later_still_brings_a_simpler_preset(graphics, program, fault, quality):
    with closing(graphics.open_scene(bare_track_view(), race_config(), 1)) as scene:
        for _ in range(5):
            graphics.prepare(scene)
        assert scene.quality == HIGH
        refuse(*program.split())
        for _ in range(10):
            graphics.prepare(scene)
    assert scene.quality == quality
    graphics._notify.assert_called_once_with(fault.message)


def test_the_editors_view_falls_back_too(graphics):
    with closing(graphics.open_overview(bare_track_view())) as scene:
        refuse("screen", "FINISH")
        for _ in range(5):
            graphics.note_frame(1 / 60, driving=False)
        assert scene.quality == MEDIUM._replace(shadow_map=0)
    graphics.note_frame(1 / 60, driving=False)
