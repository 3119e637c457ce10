"""What is drawn and heard follows the cars that join and leave."""

import gc
from contextlib import closing
from functools import cache
from unittest.mock import Mock
from weakref import WeakSet

import numpy as np
import pytest
from panda3d.core import ShaderAttrib, Vec3

from game.audio.soundscape import MAX_RIVAL_VOICES, Soundscape
from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.modes import RACE
from game.race.racer import NO_RACER, RacerState, standings
from game.screens.drive.results import ResultsScreen
from game.session.config import SessionConfig
from game.session.play import PlaySession
from game.session.session import Snapshot
from game.shell.presenter import Presenter
from game.ui.hud import Hud
from game.view.follower import Follower
from game.view.rendering.quality import HIGH, MEDIUM
from game.view.scene_view import SceneView
from game.view.slots import starting_entrants
from game.view.world.track_view import TrackView
from tests.helpers import car, track

from .blank_canvas import blank_canvas
from .test_camera import STILL
from .test_shaders import mock_window, wet_night

ME = Entrant("Me", car("hatchback"), "#ff0000")
ANN = Entrant("Ann", car("muscle"), "#ff00ff")
BOB = Entrant("Bob", car("hatchback"), "#00ff00")
FRAME = 0.05  # s
APART = 8.0  # m from each slot's car to the next, straight ahead


def snapshot_of(*entrants, **state):
    """An empty slot has a car's state too, as it does once a car has left."""
    cars = [STILL._replace(y=APART * slot, rpm=4000.0, **state) for slot in range(len(entrants))]
    racers = [RacerState(APART * slot, number=slot) if each else NO_RACER for slot, each in enumerate(entrants)]
    return Snapshot(1.0, entrants, cars, racers, standings(racers))


@cache
def track_view(place):
    return TrackView(wet_night() if place == "night" else track(place), HIGH._replace(density=0.0))


class Speaker:
    """Stands in for a voice."""

    def __init__(self, positional=False):
        self.positional = positional
        self.volume = 0.0
        self.sound = Mock()

    def set(self, volume, rate=1.0):
        self.volume = volume


class Stage:
    """A presenter with one camera, on the first slot."""

    def __init__(self, place="tiny", quality=MEDIUM, spare_slots=2, workshop=None):
        view = track_view(place)
        config = RaceConfig(view.track, [ME], spare_slots=spare_slots)
        self.session = Mock(config=config, pace=1.0)
        self.engines = WeakSet()
        window = mock_window()
        window.get_size.return_value = (400, 300)
        window.get_x_size.return_value, window.get_y_size.return_value = window.get_size()
        scene = SceneView(window, view, starting_entrants(config), 1, quality)
        mixer = Mock(engine_volume=1.0, effects_volume=1.0, engine=self._engine, loop=lambda _: Speaker())
        self.presenter = Presenter(
            self.session, Mock(open_scene=lambda *_: scene), view, 1, Soundscape(mixer, config, 1), workshop
        )
        self.scene = scene
        self.follower = Follower(scene, 0, 0, "chase")
        self.close = self.presenter.close

    def _engine(self, timbre, rpm, state, positional=False):
        self.engines.add(voice := Speaker(positional))
        return voice, rpm

    def show(self, *entrants, **state):
        self.session.poll.return_value = snapshot_of(*entrants, **state)
        snapshot = self.presenter.poll(FRAME)
        shot = self.follower.shot(snapshot, FRAME)
        self.presenter.present(snapshot, [shot], FRAME, 60.0, [0])
        self.follower.show_mirror(snapshot, "inside")
        return shot

    def nodes(self):
        return len(self.scene.root.find_all_matches("**;+s"))

    def heard(self, positional):
        return len([voice for voice in self.engines if voice.volume and voice.positional == positional])

    def quads(self, layer):
        """How many in that layer's pool are not blank."""
        pool = next(path for path in self.scene.root.get_children() if path.name == layer)
        data = pool.get_child(0).node().get_geom(0).get_vertex_data()
        vertices = np.frombuffer(data.get_array(0).get_handle().get_data(), np.uint8)
        return int(vertices.reshape(data.get_num_rows() // 6, -1).any(axis=1).sum())


@pytest.mark.parametrize("place", ["tiny", "playground"])
def test_a_car_brings_its_nodes_and_takes_them_all_away_and_the_others_are_not_rebuilt(place):
    with closing(Stage(place)) as stage:
        stage.show(ME, None, None)
        alone, mine = stage.nodes(), stage.scene.cars[0]
        stage.show(ME, None, ANN)
        one_car = stage.nodes() - alone
        assert one_car > 10
        assert stage.scene.cars[2].root.get_y() == 2 * APART
        stage.show(ME, None, BOB)
        assert stage.nodes() == alone + one_car and stage.scene.cars[2].root.name == BOB.car.name != ANN.car.name
        stage.show(ME, None, None)
        assert stage.nodes() == alone and stage.scene.cars == {0: mine}


def test_a_latecomer_has_the_same_flat_shadow_as_a_starter():
    with closing(Stage()) as stage:
        stage.show(ME, BOB, None)
        mine, theirs = (view.shadow.find("**/=program").get_attrib(ShaderAttrib) for view in stage.scene.cars.values())
        assert theirs and theirs.get_shader() == mine.get_shader()


def test_marks_and_smoke_go_with_the_car_that_made_them():
    with closing(Stage()) as stage:

        def skid(*entrants):
            for metres in range(5):
                stage.show(*entrants, x=float(metres), skid_rl=1.0, teleports=len(list(filter(None, entrants))))
            return stage.quads("STAINS"), stage.quads("PARTICLES")

        marks, smoke = skid(ME, None, None)
        assert marks == 4 and smoke > 0
        assert skid(ME, ANN, None)[0] == 3 * marks
        stage.show(ME, BOB, None)
        assert stage.quads("STAINS") == 2 * marks and stage.quads("PARTICLES") >= smoke
        stage.show(None, BOB, None)
        assert stage.quads("STAINS") == stage.quads("PARTICLES") == 0


def test_only_the_cars_that_are_there_light_the_road():
    with closing(Stage("night", HIGH)) as stage:
        for entrants, lit in (((ME, None, None), [0]), ((ME, None, ANN), [0, 2]), ((None, None, ANN), [2])):
            stage.show(*entrants)
            noses = list(stage.scene.track_view.lighting._beams)[: 2 * len(entrants) : 2]
            assert [int(nose[1] // APART) for nose in noses if nose[2] > 0.0] == lit
            assert all(nose[2] < -1000.0 for nose in noses[len(lit) :])


def test_engines_start_and_stop_with_their_cars_and_no_voice_is_kept():
    with closing(Stage(spare_slots=6)) as stage:
        stage.show(ME, *[None] * 6)
        voices = len(stage.engines)
        for rivals in ([ANN], [BOB], [BOB, ANN] * 3, [None, BOB, BOB, BOB, BOB, BOB], [None, None, BOB], []):
            stage.show(ME, *rivals, *[None] * (6 - len(rivals)))
            assert stage.heard(positional=True) == min(MAX_RIVAL_VOICES, len(list(filter(None, rivals))))
        gc.collect()
        assert len(stage.engines) == voices and stage.heard(positional=False)
        playing = list(stage.engines)
        stage.show(None, *[None] * 6)
        assert not any(voice.volume for voice in playing)


def test_the_camera_rises_for_a_car_ahead_but_not_for_an_empty_slot():
    with closing(Stage()) as stage:
        stage.show(ME, ANN, None)
        heights = []
        for ahead in (ANN, None):
            stage.follower.rig.cut()
            heights.append(stage.show(ME, ahead, None).position.z)
        assert heights[0] > heights[1] + 0.5


def test_the_camera_waits_where_its_car_left_and_sits_in_the_next_to_take_the_slot():
    with closing(Stage()) as stage:
        stage.follower.view = "cockpit"
        stage.show(ME, None, None, speed=50.0, vy=50.0)
        shot = stage.show(None, None, None, speed=50.0, vy=50.0)
        assert -10.0 < shot.position.y < -3.0 and shot.velocity == Vec3.zero()
        for entrant in (ANN, BOB):
            shot, body = stage.show(entrant, None, None), stage.scene.cars[0]
            assert shot.position.almost_equal(body.eyes["cockpit"] + Vec3(*STILL[:3]))
            assert not body.inside.root.is_hidden(stage.scene.viewports.masks[0])


def test_the_hud_counts_names_maps_and_marks_only_the_cars_that_are_there():
    pen = (canvas := blank_canvas()).layer()
    hud = Hud(pen, RaceConfig(track("tiny"), [ME], RACE, 3, spare_slots=2), 0, miles=False, compact=False)

    def shown(*entrants):
        hud.update(snapshot_of(*entrants), 0.0, np.pi, 0.0)  # The camera has the others behind it.
        texts = {text for text in canvas.visible_texts() if text.startswith("/") or text in ("Me", "Ann", "Bob")}
        return texts, len(hud._map._dots), len([marker for marker in hud._markers if not marker.path.is_hidden()])

    for _ in range(2):
        assert shown(ME, None, None) == (set(), 1, 0)
    nodes = len(pen.path.find_all_matches("**"))
    assert shown(ME, None, ANN) == ({"/ 2", "Me", "Ann"}, 2, 1) and hud._place._text == "2"
    assert shown(ME, None, BOB) == ({"/ 2", "Me", "Bob"}, 2, 1)
    assert shown(ME, ANN, BOB) == ({"/ 3", "Me", "Ann", "Bob"}, 3, 2) and hud._place._text == "3"
    assert shown(None, ANN, BOB) == ({"/ 2", "Ann", "Bob"}, 2, 0) and "km/h" not in canvas.visible_texts()
    assert shown(None, None, None) == (set(), 0, 0)
    assert shown(ME, None, None) == (set(), 1, 0) and len(pen.path.find_all_matches("**")) == nodes


def session_at(snapshot, config):
    session = PlaySession(SessionConfig(config), Mock(), records := Mock(), Mock(), pacer=Mock())
    session.snapshot = snapshot
    return session, records


@pytest.mark.parametrize(("first", "title"), [(ME, "Place 2"), (BOB, "Ann wins")])
def test_the_results_name_those_who_were_there_at_the_end(first, title):
    session, _ = session_at(snapshot_of(first, None, ANN), RaceConfig(track("tiny"), [ME], RACE, 3, spare_slots=2))
    session.end_race()
    screen = ResultsScreen(Mock(), session.plan, session.result, session.placed, list)
    screen.decorate((canvas := blank_canvas()).layer())
    assert screen.title == title and {"Ann", ANN.car.name, first.name} <= set(canvas.visible_texts())
    assert screen._podium._top_three == [ANN, first]


@pytest.mark.parametrize("entrant", [ME, ANN])
def test_only_the_players_own_car_finishes_or_scores_for_them(entrant):
    snapshot = snapshot_of(entrant)._replace(racers=[RacerState(finish=0.5, score=900.0)])
    session, records = session_at(snapshot, RaceConfig(track("tiny"), [ME]))
    session.end_race()
    assert session.finished == records.offer_score.called == (entrant is ME)
