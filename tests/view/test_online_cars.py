"""How other people's cars are shown: when they appear, whether they are solid, and their names."""

from contextlib import closing
from unittest.mock import Mock

from panda3d.core import Vec3

from game.shell.workshop import Workshop
from game.ui.name_tags import NameTags
from game.view.cars.car_view import build_parts
from game.view.cars.damage_kit import damage_kit
from game.view.guides.see_through import OPACITY, SeeThroughCars
from tests.helpers import wait_for

from .blank_canvas import blank_canvas
from .test_slots import ANN, BOB, ME, Stage, snapshot_of

FAR_BEHIND = Vec3(0.0, -50.0, 2.0)


def moved(snapshot, slot, **place):
    cars = [car._replace(**place) if index == slot else car for index, car in enumerate(snapshot.cars)]
    return snapshot._replace(cars=cars)


def test_cars_that_join_appear_once_they_are_built_and_one_in_a_frame():
    built = set()
    with closing(Stage(workshop=Mock(has=lambda car, _: car in built))) as stage:
        stage.show(ME, ANN, BOB)
        assert list(stage.scene.cars) == [0]
        built.update((ANN.car, BOB.car))
        stage.show(ME, ANN, BOB)
        assert list(stage.scene.cars) == [0, 1]
        stage.show(ME, ANN, None)
        assert list(stage.scene.cars) == [0, 1], "one who leaves while waiting never appears"


def test_a_car_from_the_workshop_leaves_nothing_to_build():
    build_parts.cache_clear()
    damage_kit.cache_clear()
    mixer = Mock()
    with closing(Workshop(mixer)) as workshop, closing(Stage()) as stage:
        quality = stage.scene.track_view.quality
        assert not workshop.has(ANN.car, quality)
        wait_for(lambda: workshop.has(ANN.car, quality))
        misses = build_parts.cache_info().misses, damage_kit.cache_info().misses
        stage.scene.add_car(ANN.car, ANN.paint).prepare_for_damage()
        assert (build_parts.cache_info().misses, damage_kit.cache_info().misses) == misses
        mixer.prepare_engine.assert_called_once()


def test_a_car_with_no_contact_is_see_through_and_never_blocks_the_view():
    with closing(Stage()) as stage:
        stage.show(ME, ANN)
        see_through = SeeThroughCars(stage.scene)
        mine, hers = (stage.scene.cars[slot].root for slot in (0, 1))
        solid = snapshot_of(ME, ANN)
        passable = solid._replace(racers=[racer._replace(passable=1.0) for racer in solid.racers])
        see_through.update(passable, 0, FAR_BEHIND)
        assert (mine.get_sa(), round(hers.get_sa(), 2), hers.is_hidden()) == (1.0, OPACITY, False)
        see_through.update(passable, 0, Vec3(*solid.cars[1][:3]) + Vec3(0.0, -3.0, 2.0))
        assert hers.is_hidden(), "at the camera"
        see_through.update(moved(passable, 1, y=0.5), 0, FAR_BEHIND)
        assert hers.is_hidden(), "on top of the followed car"
        see_through.update(solid, 0, FAR_BEHIND)
        assert (hers.get_sa(), hers.is_hidden(), hers.get_parent()) == (1.0, False, mine.get_parent())


def test_a_name_gives_way_to_a_nearer_one_and_is_not_shown_behind_the_camera():
    canvas = blank_canvas()
    tags = NameTags(canvas.layer(), reach=100.0)
    with closing(Stage()) as stage:
        stage.show(ME, ANN, BOB)

        def names(snapshot):
            tags.update(snapshot, (1, 2), stage.scene.viewports.cameras[0])
            return sorted(canvas.visible_texts())

        in_line = moved(moved(snapshot_of(ME, ANN, BOB), 1, y=30.0), 2, y=34.0)
        assert names(in_line) == ["Ann"]
        assert names(moved(in_line, 2, x=9.0)) == ["Ann", "Bob"]
        assert names(moved(in_line, 1, y=-30.0)) == ["Bob"]
        assert names(moved(in_line, 1, y=150.0)) == ["Bob"]
