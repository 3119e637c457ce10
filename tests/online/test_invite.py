import sys
from string import ascii_letters, digits

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.online.network.identity import Identity
from game.online.network.invite import DEFAULT_PORT, MAX_ADDRESSES, Address, Invite, new_secret
from models.formats.files import FileError

INVITE = Invite((Address("192.0.2.7", DEFAULT_PORT),), bytes(range(100, 116)), b"12345678")
TEXT = INVITE.text

hosts = st.ip_addresses().map(str) | st.sampled_from(["localhost", "race.example.org", "a" * 60 + "." + "b" * 39])
addresses = st.builds(Address, hosts, st.just(DEFAULT_PORT) | st.integers(1, 65535))
invites = st.builds(
    Invite,
    st.lists(addresses, min_size=1, max_size=MAX_ADDRESSES).map(tuple),
    st.binary(min_size=16, max_size=16),
    st.binary(max_size=32),
)


@settings(max_examples=40)
@given(invites)
def test_an_invite_and_its_addresses_read_back(invite):
    assert Invite.parse(invite.text) == invite
    assert tuple(Address.parse(str(address)) for address in invite.addresses) == invite.addresses


def test_the_text_of_an_invite_stays_readable():
    assert Invite.parse("tandem1-10chjp-csv8d5-n6pv3d-dsqq0w-bjec43-2chk6g-tkcdsr-fv0000-g7ghsg") == INVITE


@pytest.mark.parametrize(
    "pasted",
    [
        TEXT.upper(),
        TEXT.replace("-", ""),
        TEXT.replace("-", " \N{EN DASH}\N{ZERO WIDTH SPACE}"),
        TEXT.replace("1", "l").replace("0", "O"),
        f'Tandem is fun, and Tandem2 will be! Join with "{TEXT}" at 8 tonight',
        f"> {TEXT[:30]}\r\n> {TEXT[30:]}\r\n",
        f"{TEXT[:20]} oops, again: `{TEXT}`",
    ],
)
def test_an_invite_survives_chat_and_retyping(pasted):
    assert Invite.parse(pasted) == INVITE


def test_a_wrong_invite_is_told_what_is_wrong_with_it():
    cases = {"": "not an invite", "Tandem is fun": "not an invite", TEXT.replace("tandem1", "tandem2"): "newer version"}
    cases |= {TEXT[:end]: "cut off" for end in range(len("tandem1"), len(TEXT))}
    for at in range(len("tandem1-xx"), len(TEXT) - 1):
        cases[TEXT[:at] + ("x" if TEXT[at] != "x" else "y") + TEXT[at + 1 :]] = "mistyped"
    for text, problem in cases.items():
        with pytest.raises(FileError, match=problem):
            Invite.parse(text)


@settings(max_examples=60)
@given(st.integers(0, len(TEXT)), st.integers(0, 6), st.text(ascii_letters + digits + " -\0\N{SNOWMAN}", max_size=3))
def test_a_damaged_invite_is_the_same_or_is_refused(at, length, scrap):
    try:
        invite = Invite.parse(TEXT[:at] + scrap + TEXT[at + length :])
    except FileError:
        return
    assert invite == INVITE


def test_secrets_are_long_and_stay_out_of_logs():
    assert len(new_secret()) >= 8 and new_secret() != new_secret()
    assert "12345678" not in repr(INVITE) and repr(Identity.generate()) == "Identity()"


def test_an_address_may_leave_out_its_port():
    typed = [" Race.Example.org. ", "::1", "[2001:DB8:0::7]", "192.0.2.7"]
    hosts = ["race.example.org", "::1", "2001:db8::7", "192.0.2.7"]
    assert list(map(Address.parse, typed)) == [Address(host, DEFAULT_PORT) for host in hosts]


@pytest.mark.parametrize(
    "text", ["", ":80", "a:", "a:0", "a:65536", "a:x", "1.2.3", "a b", "[::1", "http://a", "a" * 200]
)
def test_a_bad_address_is_refused(text):
    with pytest.raises(FileError, match=r"is not (an address|a port)"):
        Address.parse(text)


def test_an_identity_is_kept_and_is_private(tmp_path):
    path = tmp_path / "new" / "identity.toml"
    assert Identity.load_or_create(path).fingerprint == Identity.load_or_create(path).fingerprint
    assert Identity.load_or_create(path).fingerprint != Identity.generate().fingerprint
    assert list(path.parent.iterdir()) == [path]
    if sys.platform != "win32":  # There, the user's folder is what is private.
        assert path.stat().st_mode & 0o077 == 0


def test_a_stored_identity_keeps_its_fingerprint(tmp_path):
    (path := tmp_path / "identity.toml").write_text(f'format = 1\nkey = "{"ab" * 32}"\n')
    assert Identity.load_or_create(path).fingerprint.hex() == "6c0dc586eb61669ff2f1b1ae64a71253"


@pytest.mark.parametrize(("text", "problem"), [('format = 1\nkey = "ab"', "key"), ("format = 2", "newer version")])
def test_an_unreadable_identity_is_refused_and_left_alone(tmp_path, text, problem):
    (path := tmp_path / "identity.toml").write_text(text)
    with pytest.raises(FileError, match=problem):
        Identity.load_or_create(path)
    assert path.read_text() == text
