import json

from game.cli.online_results import print_results
from game.online.protocol.messages import Result, Results

RESULTS = Results(
    round=3,
    results=(
        Result(4, "Zoë", "finished", time=83_250, best_lap=40_125, penalty=2, points=25, total=43),
        Result(1, "Ben\u202e\u2028Hur", "dropped", time=None, best_lap=0, penalty=0, points=0, total=25),
    ),
    rounds_done=2,
    series=4,
)


def test_json_is_one_line_in_finishing_order_with_null_for_no_time(capsys):
    print_results(RESULTS, as_json=True)
    (line,) = capsys.readouterr().out.splitlines()
    first, second = json.loads(line)["results"]
    assert (first["name"], first["time_s"], first["best_lap_s"], first["total_points"]) == ("Zoë", 83.25, 40.125, 43)
    assert (second["place"], second["time_s"], second["best_lap_s"], second["outcome"]) == (2, None, None, "dropped")


def test_the_table_has_a_line_for_each_driver_whatever_their_name(capsys):
    print_results(RESULTS, as_json=False)
    assert [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()] == [
        "Round 2 of 4",
        "Name Time Best lap Points Total",
        "1 Zoë 1:23.250 0:40.125 25 43 with a penalty of 2 s",
        "2 Ben Hur - - 0 25 dropped out",
    ]
