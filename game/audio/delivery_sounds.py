"""The doorbell at each delivery, and the clock as it runs out."""

from math import ceil

from game.race.racer import RacerState

from .mixer import Mixer

TICKING_SECONDS = 5  # the last, each of which is heard


class DeliverySounds:
    def __init__(self, mixer: Mixer) -> None:
        self._mixer = mixer
        self._previous: dict[int, RacerState] = {}

    def update(self, slot: int, racer: RacerState) -> None:
        """A rewind makes no sound, since each is of something that only goes one way as time goes on."""
        previous = self._previous.get(slot, racer)
        self._previous[slot] = racer
        if racer.gates > previous.gates:
            self._mixer.play("doorbell")
        elif racer.finish and not previous.finish:
            self._mixer.play("time up")
        elif racer.gates == previous.gates and 0 < ceil(racer.time_left) < min(
            ceil(previous.time_left), TICKING_SECONDS + 1
        ):
            self._mixer.play("count")
