from ipaddress import ip_address

import pytest

from game.online.hosting.reach import Publicity, find_reach
from game.online.network.addresses import OwnAddresses, own_addresses, parse_bind, sort_addresses, usual_bind
from game.online.network.invite import Address
from game.online.network.router import RouterOutcome, RouterStatus
from models.formats.files import FileError

PORT = 24816
OUTSIDE = ip_address("203.0.113.7")
NOT_ASKED = RouterStatus(RouterOutcome.NOT_ASKED)
INTERNET = Publicity("::", internet=True, ask_router=True)


def machine(outgoing, others=""):
    return sort_addresses(*([ip_address(text) for text in texts.split()] for texts in (outgoing, others)))


def reach(own, router=NOT_ASKED, publicity=INTERNET):
    addresses, words = find_reach(publicity, PORT, own, router)
    return " ".join(map(str, addresses)).replace(f":{PORT}", ""), words


HOME = machine("192.168.1.20")


def test_the_likeliest_addresses_come_first_and_only_outgoing_ones_are_public():
    own = machine("10.0.0.9 2001:db8::9", "127.0.0.1 169.254.3.3 172.17.0.1 203.0.113.9 100.64.0.9 10.0.0.9")
    assert " ".join(map(str, own.local)) == "10.0.0.9 100.64.0.9 172.17.0.1 169.254.3.3"
    assert (own.home, own.public) == (ip_address("10.0.0.9"), (ip_address("2001:db8::9"),))


@pytest.mark.parametrize("text", ["127.0.0.1", "localhost", "127.0.0.5", "::1", "[::1]", "::ffff:127.0.0.1"])
def test_every_spelling_of_loopback_has_no_address_to_publish(text):
    bind = parse_bind(text)
    assert own_addresses(bind) == OwnAddresses()
    assert reach(OwnAddresses(), publicity=Publicity(bind))[1].endswith(f"hosted on {bind}.")


def test_a_bad_variable_is_named(monkeypatch):
    monkeypatch.setenv("TANDEM_BIND", "my-laptop")
    with pytest.raises(FileError, match="TANDEM_BIND: cannot host on 'my-laptop'"):
        usual_bind()


def test_public_addresses_go_in_the_invite_only_when_hosting_for_the_internet():
    own = machine("192.168.1.20 2001:db8::20", "172.17.0.1 172.18.0.1")
    assert reach(own, publicity=Publicity("::"))[0] == "192.168.1.20 172.17.0.1"
    opened = RouterStatus(RouterOutcome.OPENED, OUTSIDE, 20001)
    assert reach(own, opened)[0] == "192.168.1.20 172.17.0.1 203.0.113.7:20001 [2001:db8::20]"
    assert reach(machine("203.0.113.9"), publicity=Publicity("::"))[0] == "127.0.0.1"


def test_a_refused_port_can_be_forwarded_by_hand_with_the_same_invite():
    addresses, words = reach(HOME, RouterStatus(RouterOutcome.REFUSED, OUTSIDE))
    assert addresses == "192.168.1.20 203.0.113.7"
    assert "forward UDP port 24816 to 192.168.1.20" in words


def test_each_outcome_has_its_own_words_and_only_an_open_port_promises_the_internet():
    words = {outcome: reach(HOME, RouterStatus(outcome))[1] for outcome in RouterOutcome}
    assert len(set(words.values())) == len(RouterOutcome)
    assert [outcome for outcome in words if "anywhere" in words[outcome]] == [RouterOutcome.OPENED]
    assert "forward" not in words[RouterOutcome.BEHIND_PROVIDER]


def test_a_rented_machine_gives_its_own_address_or_the_name_that_it_is_told():
    rented = machine("203.0.113.9")
    assert reach(rented) == ("203.0.113.9", "Friends anywhere can join, if the firewall lets UDP port 24816 in.")
    named = INTERNET._replace(public_address=Address("race.example.org", 4000))
    assert reach(rented, publicity=named)[0] == "race.example.org:4000"
