"""The figures that pin a version of the physics or of the drivers, so that no change to a run passes unseen."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from game.drivers.version import DRIVERS_VERSION
from game.replay.contents import PHYSICS_VERSION

from .pinned_runs import DRIVER_RUNS, PHYSICS_RUNS
from .tables import read_table

FOLDER = Path(__file__).parents[2] / "tests" / "samples"
TOLERANCE = 0.02  # m, and m/s
DECIMALS = 4
# Raise these at a release. The pins of a released version are never written again.
RELEASED_PHYSICS_VERSION = 2
RELEASED_DRIVERS_VERSION = 1

Figures = dict[str, list[float]]
"""By the name of a run."""


class Pins(NamedTuple):
    constant: str  # the name of the version to raise when a run moves
    runs: Mapping[str, Callable[[], list[float]]]
    file: Path
    released: bool

    @property
    def writable_file(self) -> Path:
        """A run that is added after a version's release is pinned in a file beside the released one."""
        return self.file.with_stem(f"{self.file.stem}-added") if self.released else self.file

    def pinned(self) -> Figures:
        return read_table(self.writable_file) | read_table(self.file)

    def drive(self) -> Figures:
        return {name: [round(float(each), DECIMALS) + 0.0 for each in run()] for name, run in self.runs.items()}

    def moved(self, figures: Figures) -> list[str]:
        """The runs that have pins, and no longer match them."""
        pinned = self.pinned()
        return [name for name in figures if name in pinned and not matches(figures[name], pinned[name])]

    def to_write(self, figures: Figures) -> Figures:
        """What belongs in the `writable_file`."""
        released = read_table(self.file) if self.released else {}
        return {name: each for name, each in figures.items() if name not in released}


def matches(figures: list[float], pins: list[float]) -> bool:
    return len(figures) == len(pins) and all(abs(a - b) < TOLERANCE for a, b in zip(figures, pins, strict=True))


PHYSICS_PINS = Pins(
    "PHYSICS_VERSION",
    PHYSICS_RUNS,
    FOLDER / f"physics-{PHYSICS_VERSION}.json",
    released=PHYSICS_VERSION <= RELEASED_PHYSICS_VERSION,
)
DRIVER_PINS = Pins(
    "DRIVERS_VERSION",
    DRIVER_RUNS,
    FOLDER / f"drivers-{DRIVERS_VERSION}.json",
    released=DRIVERS_VERSION <= RELEASED_DRIVERS_VERSION,
)
