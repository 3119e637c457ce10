import tracemalloc

from game.cli.simulate import read_script
from input.controls import NEUTRAL, Assists, Controls

HEADER = "time_s,throttle,brake,steer,handbrake\n"


def test_a_row_holds_until_the_next_and_the_last_of_a_tick_counts(tmp_path):
    (path := tmp_path / "keys.csv").write_text(HEADER + "1,1,0,0,0\n1.001,0.5,0,0,0\n2,0,1,-1,0\n")
    driver = read_script(path).driver(Assists())
    assert driver.controls(0) == driver.controls(239) == NEUTRAL
    assert driver.controls(240) == driver.controls(479) == Controls(throttle=0.5)
    assert driver.controls(480) == driver.controls(9999) == Controls(brake=1.0, steer=-1.0)
    assert [tick for tick in range(1, 600) if driver.controls(tick - 1) != driver.controls(tick)] == [240, 480]


def test_a_long_script_takes_little_more_memory_than_its_numbers(tmp_path):
    rows = 100_000
    (path := tmp_path / "keys.csv").write_text(HEADER + "0,0,0,0,0\n" * rows)
    tracemalloc.start()
    try:
        script = read_script(path)
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert len(script.rows) == rows and held < 60 * rows
