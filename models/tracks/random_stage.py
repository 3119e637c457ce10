"""Generates a rally stage from a seed, as the text of an ordinary track file."""

from collections.abc import Callable

from models.formats.files import Source

from .generating import Dice, grow, seed_title
from .schema import RoadSurface, ThemeName, TrackFile, track_text
from .walk import Walk

STYLES: tuple[tuple[ThemeName, RoadSurface, RoadSurface], ...] = (  # the theme, its usual surface, and another
    ("forest", "gravel", "asphalt"), ("alpine", "snow", "asphalt"), ("canyon", "gravel", "asphalt"),
    ("coast", "asphalt", "gravel"), ("parkland", "asphalt", "gravel"),
)  # fmt: skip
WIDTH, VERGE = 8.0, 3.0  # m
SHORTEST, LONGEST = 1500.0, 2200.0  # m
APART = 36.0  # m between two parts of the road
RELIEF = 45.0  # m above or below the start, past which it turns back


def generate(seed: str) -> Source:
    dice = Dice(f"tandem stage:{seed}")
    theme, usual, other = dice.pick(STYLES)
    length, change_at = dice.between(SHORTEST, LONGEST), dice.between(0.25, 0.6)

    def next_section(walk: Walk) -> None:
        changed = change_at < walk.metres / length < change_at + 0.25
        walk.holding(surface=other if changed else None, left=None, right=None)
        if dice.between(0, 1) < 0.15:
            walk.holding(**{dice.pick(("left", "right")): "fence"})
        walk.climbing(dice.between(-6, 6) - 5.0 * walk.z / RELIEF)
        dice.pick(SECTIONS)(walk, dice, dice.side(walk))

    walk = grow(Walk(WIDTH).straight(90), length, next_section, APART)
    file = TrackFile(
        name=seed_title("Stage", seed), theme=theme, width=WIDTH, verge=VERGE, surface=usual, closed=False,
        edges="none", points=tuple(walk.points),
    )  # fmt: skip
    return Source("stage.toml", track_text(file))


def _sweeper(walk: Walk, dice: Dice, side: float) -> None:
    walk.corner(side * dice.between(30, 70), dice.between(50, 100), bank=dice.pick((0, 3, 5, -3)))
    walk.straight(dice.between(20, 70))


def _junction(walk: Walk, dice: Dice, side: float) -> None:
    walk.straight(dice.between(30, 80)).corner(side * dice.between(75, 110), dice.between(18, 28)).straight(30)


def _hairpin(walk: Walk, dice: Dice, side: float) -> None:
    walk.straight(50).corner(side * dice.between(135, 160), dice.between(17, 21), bank=5, width=10).straight(60)


def _esses(walk: Walk, dice: Dice, side: float) -> None:
    for way in (side, -side):
        walk.corner(way * dice.between(50, 85), dice.between(28, 50)).straight(dice.between(15, 35))


def _tightening(walk: Walk, dice: Dice, side: float) -> None:
    walk.corner(side * dice.between(30, 45), dice.between(60, 90)).corner(side * 60, dice.between(20, 28), bank=-3)
    walk.straight(40)


def _crest(walk: Walk, dice: Dice, side: float) -> None:
    walk.climbing(4).straight(100).mark(jump=round(dice.between(0.6, 1.1), 1)).climbing(-4).straight(110)
    walk.corner(side * dice.between(60, 95), dice.between(24, 40)).straight(25)


SECTIONS: tuple[Callable[[Walk, Dice, float], None], ...] = (_sweeper, _junction, _hairpin, _esses, _tightening, _crest)
