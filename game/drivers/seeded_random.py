"""Seeded chance whose whole state is one number, so that it is cheap to save."""

from random import Random

from physics.saving import Saveable, Saved


class SeededRandom(Saveable):
    VALUES = ("_rolls",)

    def __init__(self, seed: int) -> None:
        self._seed, self._source, self._rolls = seed, Random(seed), 0

    def roll(self) -> float:
        self._rolls += 1
        return self._source.random()  # the one method that gives the same numbers in every Python

    def restore(self, saved: Saved) -> None:
        super().restore(saved)
        self._source.seed(self._seed)
        for _ in range(self._rolls):
            self._source.random()
