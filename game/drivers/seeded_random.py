"""Seeded random numbers whose whole state is a count, so that they are cheap to save."""

from random import Random

from physics.saving import Saveable, Saved


class SeededRandom(Saveable):
    VALUES = ("_draws",)

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._source = Random(seed)
        self._draws = 0

    def random(self) -> float:
        self._draws += 1
        return self._source.random()  # the one method that gives the same numbers in every Python

    def restore(self, saved: Saved) -> None:
        super().restore(saved)
        self._source.seed(self._seed)
        for _ in range(self._draws):
            self._source.random()
