"""A town is built round the cameras, and forgotten behind them."""

from itertools import count
from math import inf
from types import SimpleNamespace

import numpy as np
import pytest
from panda3d.core import NodePath

from game.view.rendering.quality import LOW
from game.view.world.squares.layout import Layout
from game.view.world.squares.tree import SquareTree
from models.geometry.curves import cross
from models.geometry.squares import Square, smallest_square_at
from models.scenery.squares import Detail
from tests.towns.maps import hamlet


class Recorder:
    def __init__(self):
        self.near = set()
        self.pieces = 0

    def build_far(self, square, parent):
        self.pieces += 1
        yield

    def build_near(self, square, parent):
        self.pieces += 1
        self.near.add(square)
        yield

    def discard_near(self, square):
        self.near.discard(square)


def tree_over(half_width):
    builder = Recorder()
    layout = Layout(SimpleNamespace(half_width=half_width, height=lambda _: 0.0), LOW)
    return SquareTree(NodePath("root"), layout, builder), builder


def test_a_camera_that_crosses_a_town_has_full_detail_round_it_for_a_little_work_in_each_frame():
    tree, builder = tree_over(2208.0)
    tree.follow([(-2000.0, -2000.0)], inf)
    most_pieces = most_kept = 0
    for along in np.arange(-2000.0, 2000.0, 1.0).tolist():
        before = builder.pieces
        tree.follow([(along, along)], 0.0, count().__next__)
        most_pieces, most_kept = max(most_pieces, builder.pieces - before), max(most_kept, len(builder.near))
        assert smallest_square_at(along + 40.0, along + 40.0) in builder.near
    assert most_pieces == 1
    assert most_kept < 40


def test_each_of_two_cameras_has_its_own_square_at_once_even_after_a_jump():
    tree, builder = tree_over(2208.0)
    eyes = [(-1500.0, 300.0), (1700.0, -900.0)]
    tree.follow(eyes, 0.0, count().__next__)
    assert {smallest_square_at(*eye) for eye in eyes} <= builder.near


@pytest.mark.parametrize("detail", list(Detail)[1:])
def test_the_distant_ground_covers_its_square_with_fewer_triangles(detail):
    scenery, square = hamlet().visuals(1.0, 3).squares, Square(1, 0, -1)
    near, far = (scenery.ground(square, each).triangles for each in (Detail.NEAR, detail))
    areas = 0.5 * cross(far[:, 1] - far[:, 0], far[:, 2] - far[:, 0])
    assert areas.sum() > 0.999 * square.size**2
    assert len(far) < 0.8 * len(near)
