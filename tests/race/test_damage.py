"""Dents, scratches and lost parts: where they come from, what they do, and that they rewind and replay."""

from contextlib import closing
from dataclasses import replace
from math import pi, radians

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs
from panda3d.core import Vec3

from game.cli.commands import main
from game.drivers.skill import AUTOPILOT
from game.race.blows import Blow
from game.race.config import RaceConfig
from game.race.damage import bodywork_of
from game.race.damage_state import DamageReader
from game.race.entrant import Entrant
from game.race.handicap import MAX_EXTRA_DRAG, MAX_POWER_LOSS, MAX_PULL, Handicap, handicap_of
from game.race.headless import run
from game.race.race import Race
from game.race.saved_bytes import to_bytes
from game.replay.file import DamagedReplayError, encode, load_replay
from game.replay.making import make_replay
from game.replay.playback import Playback, open_replay
from game.replay.recording import RecordedRace, Recording
from game.replay.verify import verify
from game.session.replay import ReplaySession
from input.controls import NEUTRAL, Controls
from models.cars.damage import ALL_POINTS, POINTS, UNDAMAGED, Damage, Part, Strip
from models.cars.parts import breakable_parts
from models.cars.spec import CARS
from models.catalogue import ROADS
from physics.debris import pose_rows
from physics.settings import DT, Place
from tests.helpers import SAMPLES, TINY, car, drive, drive_until, race_config, track

from .test_rewind import Console

FLOORED = Controls(throttle=1)


def in_the_open(*names, damage="looks"):
    entrants = [Entrant(name, car(name), "#ffffff", slot) for slot, name in enumerate(names)]
    return Race(RaceConfig(track("skidpad"), entrants, damage=damage))


def launch(race, slot, x, y, heading=0.0, speed=0.0):
    race.simulation.place(slot, Place((x, y, 0.0), heading))
    race.simulation.set_speed(slot, speed)


def aim_at_the_wall(race, speed, angle=90.0):
    """From the start of a straight, towards the left."""
    road = race.config.track.road
    lateral = 0.0 if angle > 45.0 else float(road.barrier[0].min()) - 2.5
    place = road.place(2.0, lateral)
    race.on_road[0].progress.jump_to(2.0, lateral)
    race.simulation.place(0, place._replace(heading=place.heading + radians(angle)))
    race.simulation.set_speed(0, speed)


def after_a_wall(speed, angle=90.0):
    with closing(Race(race_config(skill=None))) as race:
        aim_at_the_wall(race, speed, angle)
        drive_until(race, lambda: race.simulation.impacts, deadline=8)
        drive(race, 0.3)
        return race.damage.cars[0]


def dented_strips(damage):
    return {strip for strip in Strip if damage.depth(strip) > 0.02}


def lost_parts(race):
    rows = pose_rows(race.damage.wreckage.poses)
    return rows[rows[:, 0] >= 0, 1:4]


def wrecked(name, side=Strip.LEFT):
    """As bad as it can be. One side is spared, or the two would pull against each other."""
    dents = bytearray([255] * ALL_POINTS)
    other = Strip.RIGHT if side == Strip.LEFT else Strip.LEFT
    dents[other * POINTS + 5 : (other + 1) * POINTS] = bytes(4)
    return Damage(bytes(dents), bytes(ALL_POINTS), sum(1 << part for part in breakable_parts(car(name))))


def test_a_nose_is_dented_as_deep_as_it_was_hit_and_breaks_more_the_harder():
    light, medium, heavy = hits = [after_a_wall(speed) for speed in (5, 12, 22)]
    assert all(dented_strips(hit) == {Strip.FRONT} for hit in hits)
    assert 0.03 < light.depth(Strip.FRONT) < 0.5 * medium.depth(Strip.FRONT) < 0.35 * heavy.depth(Strip.FRONT)
    assert not light.broken
    assert {Part.FRONT_BUMPER, Part.LEFT_HEADLAMP, Part.RIGHT_HEADLAMP} <= set(medium.broken_since(light))
    assert Part.WINDSCREEN in heavy.broken_since(medium) and not heavy.is_broken(Part.LEFT_TAIL_LAMP)


def test_a_glance_dents_the_corner_that_touched_and_gouges_the_rest_of_that_side():
    damage = after_a_wall(25, angle=20)
    corner, door, tail = (damage.depth(Strip.LEFT, points) for points in (slice(6, 9), slice(3, 5), slice(0, 1)))
    assert corner > 0.15 and 0.7 * corner > door > tail > 0.05
    assert not damage.depth(Strip.RIGHT) and not damage.depth(Strip.FRONT, slice(6, 9))


@pytest.mark.parametrize(("heading", "struck"), [(0.0, Strip.REAR), (pi / 2, Strip.LEFT), (-pi / 2, Strip.RIGHT)])
def test_both_cars_are_dented_where_they_met(heading, struck):
    with closing(in_the_open("muscle", "sports")) as race:
        launch(race, 0, 0, -7, speed=18)
        launch(race, 1, 0, 0, heading)
        drive(race, 0.5)
        assert [dented_strips(damage) for damage in race.damage.cars] == [{Strip.FRONT}, {struck}]


@pytest.mark.parametrize("up", [1.0, -1.0])
def test_a_drop_crushes_the_roof_only_if_the_car_lands_on_it(up):
    with closing(in_the_open("rally")) as race:
        race.simulation.place(0, Place((0, 0, 2.2 if up < 0 else 0.6), 0.0, (0, 0, up)))
        race.simulation.push(0, Vec3(0, 0, -7))
        drive_until(race, lambda: race.simulation.impacts, deadline=1)
        drive(race, 0.2)
        damage = race.damage.cars[0]
        assert dented_strips(damage) == {Strip.TOP_LEFT, Strip.TOP_RIGHT} if up < 0 else damage == UNDAMAGED


def test_pushing_a_car_leaves_no_dent():
    with closing(in_the_open("hatchback", "hatchback")) as race:
        launch(race, 0, 0, -4.2, speed=21.5)
        launch(race, 1, 0, 0, speed=20)
        race.hold(1, Controls(throttle=0.3))
        drive(race, 2, FLOORED)
        assert race.simulation.car(1).position.y - race.simulation.car(0).position.y < 4.1
        assert not any(any(damage.dents) or damage.broken for damage in race.damage.cars)


@pytest.mark.parametrize(("apart", "scratched"), [(1.77, True), (2.0, False)])
def test_door_to_door_rubbing_scratches_the_sides_that_touch(apart, scratched):
    with closing(in_the_open("hatchback", "hatchback")) as race:
        launch(race, 0, 0, 0, speed=15)
        launch(race, 1, apart, 0, speed=15)
        drive(race, 1)
        for damage, side in zip(race.damage.cars, (Strip.RIGHT, Strip.LEFT), strict=True):
            marked = {Strip(index // POINTS) for index, level in enumerate(damage.scratches) if level}
            assert marked == ({side} if scratched else set()) and not any(damage.dents)


def test_running_along_a_wall_scrapes_that_side_and_wipes_off_its_mirror():
    with closing(Race(race_config(skill=None))) as race:
        aim_at_the_wall(race, 12, angle=4)
        drive(race, 3.5, Controls(throttle=0.5, steer=0.12))
        damage = race.damage.cars[0]
        assert min(damage.scratches[Strip.LEFT * POINTS + 2 : Strip.LEFT * POINTS + 7]) > 8
        assert damage.broken_since(UNDAMAGED) == [Part.LEFT_MIRROR]


def test_a_lost_part_flies_comes_to_rest_on_the_ground_and_is_knocked_aside_by_a_car():
    with closing(in_the_open("rally")) as race:
        launch(race, 0, 0, 0)
        race.damage.inflict(0, UNDAMAGED._replace(broken=1 << Part.REAR_WING))
        drive(race, 0.25)
        assert lost_parts(race)[0, 2] > 1.5
        drive(race, 5)
        resting = race.damage.wreckage.poses
        ((x, y, z),) = lost_parts(race)
        drive(race, 0.5)
        assert race.damage.wreckage.poses is resting and 0.05 < z < 0.4
        launch(race, 0, x, y - 10, speed=20)
        drive(race, 1.5)
        assert lost_parts(race)[0, 1] > y + 4


def pile_up(damage):
    """Every car's state and score, through a crash of six and a drive over what they shed."""
    with closing(in_the_open(*CARS[:6], damage=damage)) as race:
        seen = []
        for _ in range(2):
            for slot in range(6):
                angle = slot * pi / 3 + 0.02 * slot
                launch(race, slot, 12 * np.sin(angle), -12 * np.cos(angle), angle, 25)
                race.hold(slot, FLOORED)
            run(race, 2, every=8, watch=lambda: seen.append(race.simulation.car_states()))
        return (seen, [racer.state() for racer in race.racers.values()]), race.damage.cars, len(lost_parts(race))


def test_by_default_cars_drive_and_score_exactly_as_if_there_were_no_damage():
    assert RaceConfig(track("skidpad"), [Entrant("You", car("kart"), "#ffffff")]).damage == "looks"
    (plain, none, no_parts), (drive_, damage, parts), (affected, _, _) = map(pile_up, ("off", "looks", "full"))
    assert set(none) == {UNDAMAGED} and not no_parts
    assert UNDAMAGED not in damage and parts > 8
    assert drive_ == plain != affected


def test_a_reset_repairs_nothing_and_a_car_that_leaves_takes_its_damage_and_its_parts_along():
    with closing(Race(race_config(skill=None, damage="full"))) as race:
        aim_at_the_wall(race, 20)
        drive(race, 1)
        damage = race.damage.cars[0]
        drive(race, 0.2, Controls(resets=1))
        assert race.racers[0].resets == 1 and race.damage.cars[0] == damage and len(lost_parts(race))
        assert race.simulation.car(0).drivetrain.power < 0.9
        race.leave(0)
        race.join(race.config.entrants[0])
        drive(race, 0.1)
        assert race.damage.cars[0] == UNDAMAGED and not len(lost_parts(race))
        assert race.simulation.car(0).drivetrain.power == 1.0


@pytest.mark.parametrize(("side", "leftwards"), [(Strip.LEFT, 1), (Strip.RIGHT, -1)])
def test_when_it_affects_the_car_a_wreck_is_slower_and_pulls_to_its_bent_side(side, leftwards):
    with closing(in_the_open("racer", "racer", damage="full")) as race:
        race.damage.inflict(1, wrecked("racer", side))
        for slot in range(2):
            launch(race, slot, 30 * slot, -50, speed=20)
            race.hold(slot, FLOORED)
        drive(race, 2)
        sound, hurt = race.simulation.car(0), race.simulation.car(1)
        assert 0.7 < (hurt.speed - 20) / (sound.speed - 20) < 0.95
        assert abs(sound.position.x) < 0.01 and 0.5 < leftwards * (30 - hurt.position.x) < 3
        assert sum(hurt.wheel_loads) < sum(sound.wheel_loads) - 500


blows = st.builds(
    Blow,
    st.tuples(st.floats(-1, 1), st.floats(-2.5, 2.5), st.floats(-0.3, 1)),
    st.sampled_from([(1, 0, 0), (-0.8, -0.6, 0), (0, 1, 0), (0, -1, 0), (0.6, 0, -0.8)]),
    st.floats(0, 120),
    st.floats(0, 30),
    st.floats(-60, 60),
)


@given(st.sampled_from(CARS), st.lists(blows, max_size=8))
def test_damage_only_grows_stays_small_and_can_only_slow_a_car(name, hits):
    damage = UNDAMAGED
    for hit in hits:
        before, damage = damage, bodywork_of(car(name)).struck(damage, hit)
        assert all(
            new >= old
            for new, old in zip(damage.dents + damage.scratches, before.dents + before.scratches, strict=True)
        )
        assert not before.broken_since(damage)
    assert set(damage.broken_since(UNDAMAGED)) <= set(breakable_parts(car(name))) and len(to_bytes(damage)) < 120
    handicap = handicap_of(damage, car(name).settings)
    assert 0 <= handicap.power_loss <= MAX_POWER_LOSS and 0 <= handicap.extra_drag <= MAX_EXTRA_DRAG + 1e-9
    assert abs(handicap.pull) <= MAX_PULL and 0 <= handicap.downforce_loss < 0.5
    assert hits or handicap == Handicap()


@pytest.mark.soak
@pytest.mark.parametrize("name", ["hatchback", "racer", "pickup"])
@pytest.mark.parametrize("road", ROADS)
def test_the_worst_wreck_still_finishes(road, name):
    with closing(Race(race_config(road, name, AUTOPILOT, laps=1, damage="full"))) as race:
        race.damage.inflict(0, wrecked(name))
        drive_until(race, lambda: race.racers[0].finish)


def test_a_rewind_takes_the_dents_out_puts_the_parts_back_and_ends_the_handicap():
    with closing(Race(race_config(skill=None, laps=9, damage="full"))) as race:
        console, reader = Console(race), DamageReader(1)

        def shown():
            reader.read(console.state, float(console.state["rewinding"]) or 1.0)
            return reader.cars[0], 0 if reader.debris is None else int((reader.debris[:, 0] >= 0).sum())

        console.hold(1, NEUTRAL)
        untouched = shown()[0]
        assert shown()[0] is untouched == UNDAMAGED
        aim_at_the_wall(race, 20)
        console.hold(1.5, NEUTRAL)
        assert shown() == (race.damage.cars[0], len(lost_parts(race))) and shown()[1]
        console.hold(0.3, rewind=True)
        assert shown()[0].broken and shown()[1]
        console.hold(1, rewind=True)
        assert shown() == (UNDAMAGED, 0)
        console.hold(0.1, NEUTRAL)
        assert shown() == (UNDAMAGED, 0) and race.simulation.car(0).drivetrain.power == 1.0


@pytest.fixture(scope="module")
def crashed():
    """Straight on at the first corner, a rewind to before it, and the same again. With what showed at each pose."""
    recording, seen = Recording(race_config(skill=None, laps=9, damage="full"), [0]), {}
    with closing(RecordedRace(recording)) as race:

        def look():
            seen[race.simulation.ticks] = race.damage.cars, pose_rows(race.damage.wreckage.poses)

        race.hold(0, FLOORED)
        run(race, 2, every=16, watch=look)
        saved = race.save()
        drive_until(race, lambda: len(lost_parts(race)), deadline=20)
        drive(race, 0.5)
        race.restore(saved)
        race.hold(0, Controls(throttle=1, steer=-0.02))
        assert run(race, 20, until=lambda: len(lost_parts(race)), every=16, watch=look)
        run(race, 3, every=16, watch=look)
    return make_replay(recording), recording.config, seen


def test_a_replay_shows_what_was_seen_whichever_way_it_is_sought(crashed, tmp_path):
    replay, config, seen = crashed
    (path := tmp_path / "crash.tandem").write_bytes(encode(replay))
    session = ReplaySession(Playback(load_replay(path), config))
    assert len({cars for cars, _ in seen.values()}) > 1
    for tick in np.random.default_rng(0).permutation([tick for tick in seen if tick < replay.last_tick]).tolist():
        session.seek((tick + 0.001) * DT)
        snapshot, (cars, debris) = session.poll(0.0), seen[tick]
        assert snapshot.damage == cars and snapshot.damage is session.poll(0.0).damage
        if snapshot.debris is None:
            assert (debris[:, 0] < 0).all()
        else:
            assert snapshot.debris == pytest.approx(debris, abs=0.01)


def test_verify_honours_the_replays_choice_and_notices_damage_that_was_edited_out(crashed):
    replay, config, _ = crashed
    assert replay.config(config.track).damage == "full" and verify(replay, replay.config(config.track)).holds
    assert not verify(replay, replace(config, damage="looks")).holds
    assert not verify(structs.replace(replay, damage_changes=()), config).holds


@pytest.mark.parametrize("edit", [{"slot": 1}, {"dents": b"short"}, {"broken": -1}])
def test_a_replay_whose_damage_makes_no_sense_is_refused(crashed, tmp_path, edit):
    replay = structs.replace(crashed[0])
    structs.force_setattr(replay, "damage_changes", (replay.damage_changes[0]._replace(**edit),))
    with pytest.raises((DamagedReplayError, ValueError)):
        (path := tmp_path / "edited.tandem").write_bytes(encode(replay))
        load_replay(path)


@pytest.mark.parametrize("folder", ["format-1", "format-2"])
def test_a_replay_of_an_earlier_format_plays_undamaged(folder):
    session = ReplaySession(open_replay(SAMPLES / folder / "race.tandem"))
    snapshot = session.poll(1e6)
    assert session.config.damage == "off" and set(snapshot.damage) == {UNDAMAGED} and snapshot.debris is None


@pytest.mark.parametrize(("option", "mode"), [([], "looks"), (["--damage", "full"], "full")])
def test_simulate_saves_its_choice_in_the_replay(tmp_path, option, mode):
    (road := tmp_path / "tiny.toml").write_text(TINY)
    path = tmp_path / "run.tandem"
    assert (
        main(["simulate", "--track", str(road), "--autopilot", "--seconds", "1", "--replay", str(path), *option]) == 0
    )
    assert load_replay(path).damage == mode
