from benchmarks.harness import in_fresh_process


def test_the_window_follows_cars_that_join_and_leave_live_and_in_the_replay(display):
    assert in_fresh_process("tests.window.join_and_leave", DISPLAY=display, LP_NUM_THREADS="0") == {
        "alone": [],
        "joined": ["magenta", "Me", "Ann", "/ 2"],
        "swapped": ["cyan", "Me", "Bob", "/ 2"],
        "left": [],
        "replay swapped": ["cyan", "Me"],
        "replay alone": ["Me"],
        "replay joined": ["magenta", "Me"],
        "previous car": ["magenta", "Ann"],
        "followed car left": ["Me"],
    }
