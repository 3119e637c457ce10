"""Generates a stunt course from a seed, as the text of an ordinary track file."""

from collections.abc import Callable

from models.formats.files import Source

from .generating import GeneratorRandom, grow, seed_title
from .schema import ThemeName, TrackFile, track_text
from .walk import Walk

THEMES: tuple[ThemeName, ...] = ("coast", "forest", "alpine", "canyon", "harbour", "parkland")
WIDTH = 11.0  # m
# Each course's target length is drawn from this range.
MIN_LENGTH = 1300.0  # m
MAX_LENGTH = 1900.0  # m
CLEARANCE = 55.0  # m between two parts of the road, which is room for a corkscrew to swing wide
MAX_CLIMB_HEIGHT = 30.0  # m; a section that starts above this always descends


def generate(seed: str) -> Source:
    rng = GeneratorRandom(f"tandem stunt:{seed}")
    theme = rng.pick(THEMES)
    length = rng.between(MIN_LENGTH, MAX_LENGTH)
    order = rng.shuffled(STUNTS)

    def next_section(walk: Walk) -> None:
        """A stunt with its run-up, then corners that have to be braked for."""
        done = sum(1 for point in walk.points if point.boost)  # each section has one boost pad
        walk.holding(edges=rng.pick((None, None, "rail"))).climbing(0).straight(100).mark(boost=True).straight(20)
        order[done % len(order)](walk, rng)
        side = rng.side(walk)
        rising = walk.z < MAX_CLIMB_HEIGHT * rng.between(0.4, 1.0)
        # Only the first section has a barrier outside this corner. Later, a car that does not brake goes over the edge.
        outside = "right" if side > 0.0 else "left"
        unguarded = {outside: "none"} if done else {}
        walk.straight(70).mark(**unguarded).straight(20).climbing(rng.between(4, 8) * (1 if rising else -0.6))
        walk.corner(side * rng.between(100, 140), rng.between(18, 22), **unguarded).straight(rng.between(30, 50))
        tunnel = rng.between(0, 1) < 0.25
        walk.corner(-side * rng.between(55, 90), rng.between(20, 30), tunnel=tunnel)
        walk.straight(35 if tunnel else 5).mark()

    walk = grow(Walk(WIDTH).straight(20), lambda walk: walk.metres >= length, next_section, CLEARANCE)
    file = TrackFile(
        name=seed_title("Stunts", seed), theme=theme, width=WIDTH, closed=False, raised=True, points=tuple(walk.points)
    )
    return Source("stunts.toml", track_text(file))


def loop(walk: Walk, rng: GeneratorRandom) -> None:
    walk.stunt("loop", round(rng.between(12, 14)), rng.pick(("left", "right")))


def corkscrew(walk: Walk, rng: GeneratorRandom) -> None:
    walk.stunt("corkscrew", None, rng.pick(("left", "right")))


def gap(walk: Walk, rng: GeneratorRandom) -> None:
    walk.stunt("gap", round(rng.between(16, 26)), drop=min(walk.z, rng.between(0, 3)))


def wall_ride(walk: Walk, rng: GeneratorRandom) -> None:
    bank = rng.pick((65, 80, 90))
    walk.straight(50).corner(rng.side(walk) * rng.between(150, 180), rng.between(38, 42), bank=bank).straight(50)


STUNTS: tuple[Callable[[Walk, GeneratorRandom], None], ...] = (loop, corkscrew, gap, wall_ride)
