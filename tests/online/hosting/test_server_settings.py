"""The server's options and file, up to the moment that it would listen."""

import re
import stat
import sys
from typing import get_args

import pytest

from game.cli.arguments import ACCESS_CHOICES, ONLINE_MODES, parse_arguments
from game.cli.commands import main
from game.cli.server_command import server_config
from game.online.hosting.config import ServerConfig
from game.online.hosting.kept_invite import kept_identity, kept_secret
from game.online.hosting.reach import Access
from game.online.hosting.tracks import load_rotation
from game.online.protocol.messages import OnlineMode, Rules
from models.formats.files import FileError
from tests.helpers import ROOT, TINY

MANUAL = (ROOT / "docs" / "server.md").read_text("utf-8")


@pytest.fixture
def file(tmp_path):
    return tmp_path / "server.toml"


def configured(file, text, *options):
    file.write_text(text, "utf-8")
    return server_config(parse_arguments(["server", "--config", str(file), *options]))


def test_the_command_line_offers_the_servers_own_choices():
    assert (get_args(OnlineMode), get_args(Access)) == (ONLINE_MODES, ACCESS_CHOICES)


def test_the_manual_has_every_key_and_its_example_works(file):
    assert [key for key in ServerConfig.__struct_fields__ if not re.search(f"`{key}`|\n{key} =", MANUAL)] == []
    config = configured(file, re.search("```toml(.*?)```", MANUAL, re.DOTALL)[1])
    assert config.rules == Rules(laps=3, opponents=5)
    assert config.rotation(file.parent)[1:] == [
        ("forest", True, "rain", None, None),
        ("stunt:7", False, None, None, None),
    ]


def test_options_override_the_file_even_with_a_zero(file):
    text = 'Mode = "Time-Attack"\nport = 5000\nlaps = 9\nopponents = 3\nMINUTES = 7\nlevel = "Hard"\ntracks = ["park"]'
    config = configured(file, text, "--port", "0", "--opponents", "0", "--laps", "2", "--track", "coast", "--reverse")
    assert (config.port, config.rules) == (0, Rules("time-attack", laps=2, minutes=7, difficulty="hard"))
    assert config.rotation(file.parent) == [("coast", True, None, None, None)]


def test_a_tracks_path_starts_from_the_file_and_hides_no_built_in(file):
    for name in ("mine.toml", "coast"):
        file.with_name(name).write_text(TINY)
    config = configured(file, 'tracks = ["mine.toml", "coast", { track = "mine.toml", reverse = true }]')
    mine, coast, backwards = load_rotation(config.rotation(file.parent))
    assert (mine[0], mine[1].text, backwards[0]) == ("Tiny", TINY, "Tiny, reversed")
    assert coast[1].text != TINY


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("lapz = 3", "", "unknown field `lapz`"),
        ("format = 2", "", "newer version"),
        ('access = "all"', "", "choose from anyone, invite, network"),
        ("tracks = []", "", "tracks: "),
        ('tracks = ["cost"]', "", "no track called 'cost'"),
        ('tracks = ["gone.toml"]', "", "gone.toml"),
        ('tracks = ["a\\u0000.toml"]', "", "one line of text"),
        (f'tracks = ["{"a" * 900}"]', "", "aaa"),
        ('tracks = ["crossed.toml"]', "", "crossed.toml"),
        ("max_players = 4", "--wait-for 5", "takes only 4"),
        ("", "--track playground", "no road to race on"),
        ("", "--reverse", "needs --track"),
        ("", "--mode time-trial", "choose from race, time-attack"),
        ("", "--mode time-attack --opponents 2", "no --opponents"),
        ("", "--opponents 16", "15 --opponents at most"),
        ("", "--port 65536", "from 0 to 65535"),
        ("", "--bind my-laptop", "cannot host on 'my-laptop'"),
        ("", "--public-address a/b", "is not an address"),
        ("", f"--name {'w' * 41}", "from 1 to 40 characters"),
        ("", "--car racer", "server takes no --car"),
    ],
    ids=lambda value: value[:24],
)
def test_a_mistake_gives_one_message_and_status_2(file, capsys, text, options, message):
    file.write_text(f"port = 0\n{text}")
    file.with_name("crossed.toml").write_text(TINY.replace("x = 80, y = 60", "x = 80, y = 1"))
    status = main(["server", "--config", str(file), *options.split()])
    printed = capsys.readouterr()
    assert (status, printed.out, printed.err.count("\n")) == (2, "", 1)
    assert message in printed.err


def test_each_port_keeps_its_own_private_identity_and_secret(home):
    def kept(port, renew=False):
        return kept_identity(port).fingerprint, kept_secret(port, renew)

    first = kept(5000)
    assert kept(5000) == first
    assert not set(kept(5001)) & set(first)
    assert kept(0) != kept(0)
    renewed = kept(5000, renew=True)
    assert (renewed[0], renewed[1] != first[1], kept(5000)) == (first[0], True, renewed)
    files = list((home / "servers").glob("*/*"))
    assert len(files) == 4
    assert sys.platform == "win32" or {stat.S_IMODE(path.stat().st_mode) for path in files} == {0o600}


def test_a_damaged_secret_never_opens_the_game(home):
    kept_secret(5000, renew=False)
    (home / "servers" / "5000" / "secret.toml").write_text('format = 1\nsecret = ""')
    with pytest.raises(FileError, match="--new-invite"):
        kept_secret(5000, renew=False)
    assert kept_secret(5000, renew=True)
