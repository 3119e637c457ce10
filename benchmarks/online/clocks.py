"""How far each player's race is from the server's clock, and how soon it is back after a stall."""

from contextlib import closing

from benchmarks.harness import Report
from game.drivers.skill import AUTOPILOT
from game.online.protocol.messages import Rules
from physics.settings import DT

from .following import DELAYS, conditions_at
from .game import Seat, SimulatedGame

PLAYERS = 3
SEEDS = range(3)
SECONDS = 20.0
STALL_SECONDS = 2.0
STEP = 0.00025  # s


def ticks_out(game: SimulatedGame, seat: Seat) -> float:
    """Between when its race's next tick is due on its own machine, and when it is on the server's."""
    run = seat.player and seat.player.run
    assert run and run.shared
    due = run.next_tick_due() - seat.clock_offset
    return abs(max(due, game.now - STEP) - (run.shared.tick + 1) * DT) / DT


def measure(delay: float, seed: int, seconds: float = SECONDS) -> tuple[float, float]:
    """The most ticks by which a player is out, and the s from the end of a stall until they stay within one."""
    with closing(SimulatedGame(Rules(laps=9, contact=False), seed=seed, step=STEP, wait_for=PLAYERS)) as game:
        seats = [game.add_player(str(n), conditions_at(delay), 1234.5678 * n, AUTOPILOT) for n in range(PLAYERS)]
        game.run(60.0, lambda: all(seat.player and seat.player.race and seat.player.race.time > -2.5 for seat in seats))
        worst, end = 0.0, game.now + seconds
        while game.now < end:
            game.step()
            worst = max(worst, *(ticks_out(game, seat) for seat in seats))
        stalled = seats[0]
        stalled.stalled_until = last_out = game.now + STALL_SECONDS
        while game.now < stalled.stalled_until + 0.25 * seconds:
            game.step()
            if ticks_out(game, stalled) > 1.0:
                last_out = game.now
        return worst, max(0.0, last_out - stalled.stalled_until)


def run() -> Report:
    report: Report = {}
    for delay in DELAYS:
        worst, recovery = map(max, zip(*(measure(delay, seed) for seed in SEEDS), strict=True))
        report[f"{1000 * delay:.0f} ms"] = {"worst_ticks": round(worst, 2), "recovery_s": round(recovery, 3)}
    return report
