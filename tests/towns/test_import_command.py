"""`import MAP OUT.town`."""

import pytest

from game.cli.commands import main
from game.cli.town_options import with_centre_joined
from game.towns.library import described
from models.towns.sources.limits import parse_centre

from .osm_files import village


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """The status, and all that was printed."""
    monkeypatch.chdir(tmp_path)
    village(centre=(-33.86, 151.21)).write(tmp_path / "map.osm")

    def run(*arguments):
        try:
            status = main(["import", *arguments])
        except SystemExit as stop:
            status = stop.code
        return status, "".join(capsys.readouterr())

    return run


def test_it_writes_a_town_says_where_it_is_and_credits_the_map(run, tmp_path):
    status, said = run("map.osm", "out.town", "--centre", "-33.86,", "151.21", "--size", "0,3 km")
    assert status == 0
    assert said.splitlines() == [
        "out.town: Littleton, a town 0.3 km square at -33.8600,151.2100",
        "Map data © OpenStreetMap contributors (ODbL), openstreetmap.org/copyright",
    ]
    town = described(tmp_path / "out.town")
    assert (town.name, town.size, town.credits) == ("Littleton", 300.0, (said.splitlines()[1],))


@pytest.mark.soak
def test_the_same_map_gives_the_same_town_which_replaces_the_last_and_can_be_driven(run, tmp_path):
    assert run("map.osm", "out.town", "--name", 'A "quoted" name')[0] == 0
    first = (tmp_path / "out.town").read_bytes()
    assert run("map.osm", "out.town", "--name", 'A "quoted" name')[0] == 0
    assert (tmp_path / "out.town").read_bytes() == first
    assert described(tmp_path / "out.town").name == 'A "quoted" name'
    assert main(["simulate", "--track", "out.town", "--route", "1", "--autopilot", "--seconds", "2"]) == 0


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ("absent.osm out.town --size 4.1", "limit of 4 km along each side, and not 4.1 km"),
        ("absent.osm out.town --size 0", "from 0.2 km"),
        ("absent.osm out.town --size nan", "--size"),
        ("absent.osm out.town --size big", "expected kilometres"),
        ("absent.osm out.town --centre 151.21,-33.86", "latitude from -85 to 85"),
        ("absent.osm out.town --centre Sydney", "expected a latitude and a longitude"),
        ("absent.osm out.town", "absent.osm: No such file"),
        ("map.osm out.town --heights absent.hgt", "absent.hgt"),
        ("map.osm out.town --centre 33.86,151.21", "The map lies round -33.8600,151.2100"),
        ("map.osm out.toml", "must end in .town"),
        ("map.osm absent/out.town", "cannot be written"),
        ("map.osm out.town --from 2", "--from is only for importing a track"),
        ("ride.gpx out.toml --size 2", "--size is only for importing a town"),
    ],
)
def test_a_mistake_gives_one_message_and_status_2_and_writes_nothing(arguments, problem, run, tmp_path):
    status, said = run(*arguments.split())
    assert status == 2 and problem in said.splitlines()[-1]
    assert not list(tmp_path.glob("*out*"))


@pytest.mark.parametrize("words", ["-33.86, 151.21", "-33.86 151.21", "33.86S 151.21E", "-33.86,151.21"])
def test_a_position_that_the_shell_has_split_is_joined_again(words):
    option, following = with_centre_joined(["--center", *words.split(), "2"])
    assert (parse_centre(option.removeprefix("--centre=")), following) == ((-33.86, 151.21), "2")


def test_a_file_that_is_not_a_town_is_never_replaced(run, tmp_path):
    (tmp_path / "out.town").write_text("notes")
    status, said = run("map.osm", "out.town")
    assert status == 2 and "already exists" in said
    assert (tmp_path / "out.town").read_text() == "notes"


@pytest.mark.parametrize(
    "text",
    [
        "-33.75,-70.5",
        " -33.75, -70.5 ",
        "-33.75 -70.5",
        "(-33.75; -70.5)",
        "-33.75/-70.5",
        "\N{MINUS SIGN}33.75,\N{NO-BREAK SPACE}\N{MINUS SIGN}70.5",
        "33.75° S, 70.5° W",
        "33.75s 70.5w",
        "-33,75; -70,5",
        "-33,75, -70,5",
        "33°45'00.0\"S 70°30'00.0\"W",
        "33° 45\N{PRIME} 0\N{DOUBLE PRIME} S, 70° 30\N{PRIME} W",
    ],
)
def test_a_position_is_read_as_people_type_and_paste_it(text):
    assert parse_centre(text) == pytest.approx((-33.75, -70.5))


@pytest.mark.parametrize(
    "text", ["", "43.7", "43,7,7", "1,2,3,4,5", "70.5W 33.75S", "Route 66", "1°75'N 2°E", "nan,nan"]
)
def test_what_is_not_plainly_a_position_is_not_guessed_at(text):
    assert parse_centre(text) is None
