import pytest

from game.online.protocol import messages as m
from game.online.protocol.content import car_choice
from game.online.server import limits
from game.race.entrant import Entrant
from game.race.line_up import PAINTS
from models.cars.setup import Setup
from models.cars.spec import CARS, load_car, parse_car
from models.formats.files import Source

from .puppets import state_at


def custom_car():
    stock = load_car(CARS[0])
    text = stock.source.text.replace(f'name = "{stock.name}"', 'name = "Mine"')
    return car_choice(Entrant("", parse_car(Source("mine.toml", text)), "#123456"))


MISDEEDS = {
    "nonsense": (lambda puppet: puppet.send(b"\xc1"), "malformed"),
    "short datagram": (lambda puppet: puppet.link.send_datagram(b"123"), "malformed"),
    "acting the host": (lambda puppet: puppet.send(m.MoveOn(0)), "malformed"),
    "joining twice": (lambda puppet: puppet.send(m.Join("Again", b"", bytes(16), m.CarChoice())), "malformed"),
    "messages": (lambda puppet: puppet.send(*[m.SetReady(False)] * 2000), "flooding"),
    "bytes": (lambda puppet: puppet.send(*[m.Evidence(9, bytes(4000))] * 200), "flooding"),
    "datagrams": (lambda puppet: [puppet.send_state(b"") for _ in range(2000)], "flooding"),
    "backlog": (lambda puppet: setattr(puppet.link.other_end, "backlog", 2 * limits.MAX_BACKLOG), "too slow"),
    "a long message": (lambda puppet: puppet.send(bytes(m.MAX_PLAYER_MESSAGE_BYTES + 1)), None),
}


@pytest.mark.parametrize(("misdeed", "goodbye"), MISDEEDS.values(), ids=MISDEEDS)
def test_a_bad_client_is_dropped_and_the_others_hear_only_that_it_has_gone(new_game, misdeed, goodbye):
    game = new_game()
    ann, bad = game.crowd(2)
    ann.inbox.clear()
    misdeed(bad)
    game.run(1.0)
    assert (bad.closed, bad.goodbye, ann.closed) == (True, goodbye, False)
    assert [type(message) for message in ann.inbox] == [m.Notice, m.Room]


def test_catching_up_after_a_stall_and_mashing_every_key_is_no_flood(new_game):
    game = new_game()
    ann, masher = game.crowd(2)
    for _ in range(10 * 30):
        masher.send_state(state_at(game.tick))
    masher.send(*[m.Evidence(0, bytes(m.MAX_EVIDENCE_BYTES))] * 40)
    ann.inbox.clear()
    for press in range(200):
        masher.send(m.SetReady(press % 2 == 0), m.ChooseCar(m.CarChoice(CARS[press % 3])), m.VoteForTrack(39))
        masher.begin_run()
        game.step()
    game.run(2.0)
    assert not masher.closed and ann.view.members[masher.id].car.model == CARS[199 % 3]
    assert len(ann.got(m.Member)) < 30


def test_chat_is_cleaned_and_too_much_of_it_only_earns_a_notice(new_game):
    game = new_game()
    ann, talker = game.crowd(2)
    talker.send(m.Say("\u200b"), *[m.Say("a\u202eb")] * 20)
    game.run(0.5)
    assert [chat.text for chat in ann.got(m.Chat)] == ["ab"] * (limits.CHAT.burst - 1)
    assert talker.notices("chat too fast") and not ann.notices("chat too fast") and not talker.closed


def test_joining_over_and_over_is_a_flood(new_game):
    game = new_game()
    for _ in range(2 * limits.JOINS.burst):
        if (visitor := game.join("Ann", address="198.51.100.7")).closed:
            break
        game.leave(visitor)
    assert visitor.goodbye == "flooding" and game.join("Bob").view


def test_a_custom_car_needs_the_hosts_leave_and_a_set_up_does_not(new_game):
    game = new_game(hosted=True)
    tuned = m.CarChoice(setup=Setup(**{Setup.__struct_fields__[0]: 1}))
    host, ann = game.join_as_host(car=tuned), game.join("Ann", car=custom_car())
    game.run(0.5)
    assert host.view.members[ann.id].car == m.CarChoice(paint="#123456")
    assert ann.notices("custom car refused") and ann.view.members[host.id].car == tuned
    host.send(m.SetRules(m.Rules(custom_cars=True)))
    game.run(0.5)
    assert host.view.members[ann.id].car == custom_car()
    ann.send(m.ChooseCar(m.CarChoice("", file="mass = 0")))
    game.run(3.0)
    assert host.view.members[ann.id].car == m.CarChoice(paint=PAINTS[1]) and len(ann.notices("custom car refused")) == 2


def test_rivals_never_drive_a_players_custom_car(new_game):
    game = new_game(custom_cars=True, opponents=2)
    ann = game.join("Ann", car=custom_car())
    game.begin_round(ann)
    assert [starter.member for starter in ann.view.round.grid if starter.car.file] == [ann.id]
