"""What is drawn and heard of damage."""

from contextlib import closing
from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest

from game.audio.soundscape import Soundscape
from game.race.blows import Blow
from game.race.config import RaceConfig
from game.race.damage import bodywork_of
from game.race.wreckage import part_key
from game.session.breakages import BreakageWatcher
from game.ui.hud import Hud
from game.view.cars import damage_view
from models.cars.damage import UNDAMAGED, Part
from tests.helpers import track

from .blank_canvas import blank_canvas
from .test_camera import STILL
from .test_slots import ANN, BOB, FRAME, ME, Stage, snapshot_of

CRASHED = bodywork_of(ME.car).struck(UNDAMAGED, Blow((-0.7, 2.0, 0.0), (0.5, -0.87, 0.0), 24.0))


def show(stage, damage, debris=None, entrants=(ME, BOB, None), settle=True):
    stage.session.poll.return_value = snapshot_of(*entrants)._replace(damage=damage, debris=debris)
    while True:
        snapshot = stage.presenter.poll(FRAME)
        stage.presenter.present(snapshot, [stage.follower.shot(snapshot, FRAME)], FRAME, 60.0, [0])
        if not (settle and stage.scene.damage.is_busy):
            return


def drawn(view):
    """The bytes of each draw call."""
    geoms = [geom for path in view.root.find_all_matches("**/+GeomNode") for geom in path.node().get_geoms()]
    return [geom.get_vertex_data().get_array(0).get_handle().get_data() for geom in geoms]


def test_only_the_damaged_car_changes_with_no_more_draw_calls_and_going_back_makes_it_as_new():
    with closing(Stage()) as stage:
        show(stage, (UNDAMAGED,) * 3)
        mine, other = stage.scene.cars.values()
        new, other_new = drawn(mine), drawn(other)
        show(stage, (CRASHED, UNDAMAGED, UNDAMAGED))
        assert drawn(mine) != new and len(drawn(mine)) == len(new) and drawn(other) == other_new
        show(stage, (UNDAMAGED,) * 3)
        assert drawn(mine) == new


def test_denting_is_spread_over_frames_the_nearest_car_first_and_ends_on_the_latest_damage(monkeypatch):
    monkeypatch.setattr(damage_view, "MAX_DENTING_SECONDS", 0.0)
    with closing(Stage()) as stage:
        both, order = (CRASHED, CRASHED, UNDAMAGED), []
        while len(set(order)) < 3:
            show(stage, both, settle=False)
            order.append(tuple(view.damage == CRASHED for view in stage.scene.cars.values()))
        assert list(dict.fromkeys(order)) == [(False, False), (True, False), (True, True)]
        show(stage, (UNDAMAGED, CRASHED, UNDAMAGED), settle=False)
        show(stage, both)
        assert [view.damage for view in stage.scene.cars.values()] == [CRASHED, CRASHED]


def test_lost_parts_come_and_go_with_the_snapshot_and_with_their_car():
    def heights():
        return sorted(path.get_z() for path in stage.scene.root.find_all_matches("**/lost part"))

    keys = part_key(0, Part.FRONT_BUMPER), part_key(1, Part.LEFT_MIRROR), part_key(0, Part.WINDSCREEN), 9999, -1
    debris = np.array([(key, 0, 0, height, 1, 0, 0, 0) for height, key in enumerate(keys)], np.float32)
    with closing(Stage()) as stage:
        show(stage, (), debris)
        assert heights() == [0, 1]
        show(stage, (), debris, (ME, None, ANN))
        assert heights() == [0]
        show(stage, ())
        assert heights() == []


def test_at_night_a_car_lights_the_road_with_only_the_lamps_that_it_has_left():
    with closing(Stage("night")) as stage:
        lamps = stage.scene.track_view.lighting._lamps
        show(stage, (UNDAMAGED._replace(broken=1 << Part.LEFT_HEADLAMP), UNDAMAGED, UNDAMAGED))
        assert [(lamps[beam][0], lamps[beam][1]) for beam in range(2)] == [(0.5, 1.0), (1.0, 1.0)]
        show(stage, (UNDAMAGED,) * 3)
        assert lamps[0][0] == 1.0


def test_glass_throws_shards_as_it_breaks():
    with closing(Stage()) as stage:
        show(stage, (UNDAMAGED,) * 3)
        assert not stage.quads("PARTICLES")
        show(stage, (UNDAMAGED._replace(broken=1 << Part.WINDSCREEN), UNDAMAGED, UNDAMAGED))
        assert stage.quads("PARTICLES") > 10


@pytest.mark.parametrize(("later", "noticed"), [(0.02, True), (5.0, False), (-0.02, False)])
def test_a_breakage_is_noticed_once_and_not_when_seeking(later, noticed):
    watcher, first = BreakageWatcher(), snapshot_of(ME)._replace(damage=(UNDAMAGED,))
    second = first._replace(time=first.time + later, damage=(CRASHED,))
    assert [bool(watcher.breakages(each)) for each in (first, second, second)] == [False, noticed, False]


def test_damage_in_an_empty_slot_of_an_edited_replay_is_passed_over():
    watcher, first = BreakageWatcher(), snapshot_of(ME, None)._replace(damage=(UNDAMAGED, UNDAMAGED))
    second = first._replace(time=first.time + 0.02, damage=(UNDAMAGED, CRASHED))
    assert watcher.breakages(first) == watcher.breakages(second) == []


def test_a_breakage_sounds_like_what_broke_and_fades_with_distance():
    mixer = Mock()
    sound = Soundscape(mixer, RaceConfig(track("tiny"), [ME]), 1)
    for part, metres in ((Part.WINDSCREEN, 0.0), (Part.REAR_BUMPER, 20.0), (Part.WINDSCREEN, 200.0)):
        sound.play_breakage(STILL._replace(x=STILL.x + metres), [part], [STILL])
    (glass, near), (clatter, far) = (call.args for call in mixer.play.call_args_list)
    assert (glass, clatter) == ("glass", "clatter") and near > 2 * far > 0


@pytest.mark.parametrize("mode", ["looks", "full"])
def test_the_gauge_says_what_damage_does_only_when_it_does_anything(mode):
    canvas = blank_canvas()
    hud = Hud(canvas.layer(), replace(RaceConfig(track("tiny"), [ME]), damage=mode), 0, False, False)
    hud.update(snapshot_of(ME)._replace(damage=(CRASHED,)), FRAME, 0.0, 0.0)
    said = {"POWER", "\N{MINUS SIGN}17%", "PULL", "LEFT"}
    assert said & set(canvas.visible_texts()) == (said if mode == "full" else set())
