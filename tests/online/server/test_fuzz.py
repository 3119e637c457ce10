"""Whatever some players send, the server goes on, and sends the others only what their games accept."""

from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.online.game import HOST_SECRET, SECRET
from game.online.protocol import messages as m
from game.online.protocol.content import pack_track, track_digest
from game.online.protocol.datagrams import STATE_BYTES, TICK_BITS
from game.race.penalties import Offence
from models.cars.spec import CARS, load_car, shared_car_text
from tests.mangling import mangled

from .puppets import TINY_TRACK, PuppetGame

CURRENT = 777  # In a message's `round`, `member` or `start`, it stands for the one that is right at the time.
ROGUES = 2

rounds = st.sampled_from([CURRENT, CURRENT, CURRENT, 0, 1, 10**9])
members = st.sampled_from([CURRENT, CURRENT, 0, 1, 3, 4, 5, m.MAX_MEMBERS - 1])
times = st.integers(0, 6000) | st.just(m.MAX_MILLISECONDS)
car_text = shared_car_text(load_car(CARS[0]).source)
cars = st.builds(m.CarChoice, st.sampled_from(CARS)) | (st.just(car_text) | mangled(car_text)).map(
    lambda text: m.CarChoice("", file=text[: m.MAX_CAR_FILE_LENGTH])
)
offences = st.builds(Offence, st.integers(1, 2), times, st.integers(0, 3), st.integers(0, 10**5), st.integers(0, 10**7))
splits = st.lists(times, max_size=4).map(sorted) | st.just([600, 1200, 1800])
tracks = (st.just(TINY_TRACK.text) | mangled(TINY_TRACK.text)).map(
    lambda text: pack_track(TINY_TRACK._replace(text=text))
)
rules = st.builds(
    m.Rules, st.sampled_from(["race", "time-attack"]), st.sampled_from([None, 1, 99]), st.just(1), st.booleans(),
    st.integers(0, 1), st.just("easy"), st.integers(1, 2), st.booleans(),
)  # fmt: skip
from_anyone = st.one_of(
    st.builds(m.ChooseCar, cars),
    st.builds(m.SetReady, st.booleans()),
    st.builds(m.VoteForTrack, st.integers(0, 2)),
    st.builds(m.VoteToRemove, members, st.booleans()),
    st.builds(m.Say, st.text(min_size=1, max_size=8)),
    st.builds(m.FetchTrack, st.just(track_digest(TINY_TRACK))),
    st.builds(m.BeginRun, rounds, st.sampled_from([CURRENT, CURRENT, 0, 2**40]), cars),
    st.builds(m.Evidence, rounds, st.binary(max_size=200)),
    st.builds(m.Retire, rounds),
    st.builds(m.Times, rounds, members, splits, st.lists(offences, max_size=2)),
)
from_the_host = st.one_of(
    st.builds(m.SetRules, rules),
    st.builds(m.AddTrack, st.just("Mine"), tracks),
    st.builds(m.Remove, members),
    st.builds(m.MoveOn, rounds),
)


def scripts(messages):
    deeds = st.one_of(
        st.tuples(st.just("send"), messages),
        st.tuples(st.just("mutate"), st.tuples(messages, st.integers(0, 40), st.binary(max_size=2))),
        st.tuples(st.just("state"), st.binary(min_size=STATE_BYTES, max_size=STATE_BYTES)),
        st.tuples(st.sampled_from(["bytes", "datagram", "knock"]), st.binary(max_size=60)),
        st.tuples(st.sampled_from(["leave", "drive"]), st.none()),
    )
    deeds = st.one_of(st.tuples(st.just("send"), messages), deeds)
    return st.lists(
        st.tuples(st.integers(0, ROGUES - 1), deeds, st.sampled_from([0, 0, 1, 5])), min_size=5, max_size=25
    )


def encoded(game, rogue, message):
    current = {"round": rogue.number, "member": rogue.id, "start": game.tick}
    fields = {name: getattr(message, name) for name in message.__struct_fields__}
    return m.encode(
        type(message)(**{name: current[name] if each == CURRENT else each for name, each in fields.items()})
    )


def play(game, rogues, script, first_secret=SECRET):
    """A rogue who has been dropped comes straight back."""
    for index, (deed, what), steps in script:
        if rogues[index] not in game.puppets:
            rogues[index] = game.join(f"Rogue {index}", secret=SECRET if index else first_secret)
        if not (rogue := rogues[index]).view:
            continue
        match deed:
            case "send":
                rogue.send(encoded(game, rogue, what))
            case "mutate":
                data, at = encoded(game, rogue, what[0]), what[1]
                rogue.send(data[:at] + what[2] + data[at + 1 :])
            case "state":
                rogue.send_state((game.tick % (1 << TICK_BITS)).to_bytes(2, "little") + what[2:])
            case "bytes":
                rogue.send(what)
            case "datagram":
                rogue.link.send_datagram(what)
            case "knock":
                game.connect().send(what, what)
            case "drive":
                rogue.begin_run()
            case "leave" if rogue in game.puppets:
                game.leave(rogue)
        for _ in range(steps):
            game.step()
    game.step()
    for rogue in set(rogues) & set(game.puppets):
        game.leave(rogue)


def honest_players_get_their_results(mode, script):
    with closing(PuppetGame(mode=mode, laps=1, custom_cars=True)) as game:
        honest = game.crowd(3)
        rogues = [game.join(f"Rogue {index}") for index in range(ROGUES)]
        game.begin_round(*honest, *rogues)
        for puppet in (*honest, *rogues):
            puppet.begin_run()
        game.run(7.0)
        for puppet in honest:
            puppet.report(600, 1200)
            puppet.creeping = True
        play(game, rogues, script)
        for place, puppet in enumerate(honest):
            puppet.report(2000 + place)
        results = [each for each in game.results_seen_by(honest[0]) if each.name.startswith("Player")]
        assert [(each.member, each.time) for each in results] == [(0, 2000), (1, 2001), (2, 2002)]
        assert not any(puppet.closed for puppet in honest)


def the_game_outlasts_a_wild_host(first_rules, start_at_once, script):
    options = {"host_secret": HOST_SECRET, "check_laps": True}
    with closing(PuppetGame(options=options)) as game:
        rogues = [game.join("Rogue 0", secret=HOST_SECRET), game.join("Rogue 1")]
        game.join("Watcher")
        rogues[0].send(m.SetRules(first_rules), *[m.MoveOn(0)] * start_at_once)
        game.run(0.5)
        for puppet in game.puppets:
            puppet.begin_run()
        game.run(4.5)
        play(game, rogues, script, HOST_SECRET)
        host = game.join_as_host()
        host.send(m.MoveOn(number := host.number))
        game.wait(lambda: host.number > number or host.view.round_is_over)


modes = st.sampled_from(["race", "time-attack"])
AMONG_ROGUES = given(modes, scripts(from_anyone))
UNDER_A_WILD_HOST = given(rules, st.booleans(), scripts(from_anyone | from_the_host))

test_honest_players_get_their_results = settings(max_examples=8)(AMONG_ROGUES(honest_players_get_their_results))
test_the_game_outlasts_a_wild_host = settings(max_examples=4)(UNDER_A_WILD_HOST(the_game_outlasts_a_wild_host))


@pytest.mark.soak
def test_both_for_longer(pytestconfig):
    longer = settings(max_examples=20 if pytestconfig.getoption("sample") else 300)
    longer(AMONG_ROGUES(honest_players_get_their_results))()
    longer(UNDER_A_WILD_HOST(the_game_outlasts_a_wild_host))()
