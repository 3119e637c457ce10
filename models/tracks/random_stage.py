"""Generates a rally stage from a seed, as the text of an ordinary track file."""

from collections.abc import Callable

from models.formats.files import Source

from .generating import GeneratorRandom, grow, seed_title
from .schema import RoadSurface, ThemeName, TrackFile, track_text
from .walk import Walk

STYLES: tuple[tuple[ThemeName, RoadSurface, RoadSurface], ...] = (  # the theme, its usual surface, and another
    ("forest", "gravel", "asphalt"), ("alpine", "snow", "asphalt"), ("canyon", "gravel", "asphalt"),
    ("coast", "asphalt", "gravel"), ("parkland", "asphalt", "gravel"),
)  # fmt: skip
WIDTH = 8.0  # m
VERGE = 3.0  # m
# Each stage's target length is drawn from this range.
MIN_LENGTH = 1500.0  # m
MAX_LENGTH = 2200.0  # m
CLEARANCE = 36.0  # m between two parts of the road
RELIEF = 45.0  # m above or below the start, at which the road nearly always slopes back towards that height


def generate(seed: str) -> Source:
    rng = GeneratorRandom(f"tandem stage:{seed}")
    theme, usual, other = rng.pick(STYLES)
    length = rng.between(MIN_LENGTH, MAX_LENGTH)
    change_at = rng.between(0.25, 0.6)  # share of the length at which the other surface begins

    def next_section(walk: Walk) -> None:
        changed = change_at < walk.metres / length < change_at + 0.25
        walk.holding(surface=other if changed else None, left=None, right=None)
        if rng.between(0, 1) < 0.15:
            walk.holding(**{rng.pick(("left", "right")): "fence"})
        walk.climbing(rng.between(-6, 6) - 5.0 * walk.z / RELIEF)
        rng.pick(SECTIONS)(walk, rng, rng.side(walk))

    walk = grow(Walk(WIDTH).straight(90), lambda walk: walk.metres >= length, next_section, CLEARANCE)
    file = TrackFile(
        name=seed_title("Stage", seed), theme=theme, width=WIDTH, verge=VERGE, surface=usual, closed=False,
        edges="none", points=tuple(walk.points),
    )  # fmt: skip
    return Source("stage.toml", track_text(file))


def sweeper(walk: Walk, rng: GeneratorRandom, side: float) -> None:
    walk.corner(side * rng.between(30, 70), rng.between(50, 100), bank=rng.pick((0, 3, 5, -3)))
    walk.straight(rng.between(20, 70))


def junction(walk: Walk, rng: GeneratorRandom, side: float) -> None:
    walk.straight(rng.between(30, 80)).corner(side * rng.between(75, 110), rng.between(18, 28)).straight(30)


def hairpin(walk: Walk, rng: GeneratorRandom, side: float) -> None:
    walk.straight(50).corner(side * rng.between(135, 160), rng.between(17, 21), bank=5, width=10).straight(60)


def esses(walk: Walk, rng: GeneratorRandom, side: float) -> None:
    for way in (side, -side):
        walk.corner(way * rng.between(50, 85), rng.between(28, 50)).straight(rng.between(15, 35))


def tightening(walk: Walk, rng: GeneratorRandom, side: float) -> None:
    walk.corner(side * rng.between(30, 45), rng.between(60, 90)).corner(side * 60, rng.between(20, 28), bank=-3)
    walk.straight(40)


def crest(walk: Walk, rng: GeneratorRandom, side: float) -> None:
    walk.climbing(4).straight(100).mark(jump=round(rng.between(0.6, 1.1), 1)).climbing(-4).straight(110)
    walk.corner(side * rng.between(60, 95), rng.between(24, 40)).straight(25)


SECTIONS: tuple[Callable[[Walk, GeneratorRandom, float], None], ...] = (
    sweeper,
    junction,
    hairpin,
    esses,
    tightening,
    crest,
)
