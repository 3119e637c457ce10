"""Generates a stunt course from a seed, as the text of an ordinary track file."""

from collections.abc import Callable

from models.formats.files import Source

from .generating import Dice, grow, seed_title
from .schema import ThemeName, TrackFile, track_text
from .walk import Walk

THEMES: tuple[ThemeName, ...] = ("coast", "forest", "alpine", "canyon", "harbour", "parkland")
WIDTH = 11.0  # m
SHORTEST, LONGEST = 1300.0, 1900.0  # m
APART = 55.0  # m between two parts of the road: a corkscrew swings wide
HIGHEST = 30.0  # m, past which it comes down


def generate(seed: str) -> Source:
    dice = Dice(f"tandem stunt:{seed}")
    theme, length = dice.pick(THEMES), dice.between(SHORTEST, LONGEST)
    order = sorted(STUNTS, key=lambda _: dice.between(0, 1))

    def next_section(walk: Walk) -> None:
        """A stunt with its run-up, then corners that have to be braked for."""
        done = sum(point.boost for point in walk.points)
        walk.holding(edges=dice.pick((None, None, "rail"))).climbing(0).straight(100).mark(boost=True).straight(20)
        order[done % len(order)](walk, dice)
        side, rising = dice.side(walk), walk.z < HIGHEST * dice.between(0.4, 1.0)
        # The first is forgiving. After that, whoever does not brake goes over the edge.
        unguarded = {"right" if side > 0.0 else "left": "none"} if done else {}
        walk.straight(70).mark(**unguarded).straight(20).climbing(dice.between(4, 8) * (1 if rising else -0.6))
        walk.corner(side * dice.between(100, 140), dice.between(18, 22), **unguarded).straight(dice.between(30, 50))
        tunnel = dice.between(0, 1) < 0.25
        walk.corner(-side * dice.between(55, 90), dice.between(20, 30), tunnel=tunnel).straight(30 * tunnel + 5).mark()

    walk = grow(Walk(WIDTH).straight(20), length, next_section, APART)
    file = TrackFile(
        name=seed_title("Stunts", seed), theme=theme, width=WIDTH, closed=False, raised=True, points=tuple(walk.points)
    )
    return Source("stunts.toml", track_text(file))


def _loop(walk: Walk, dice: Dice) -> None:
    walk.stunt("loop", round(dice.between(12, 14)), dice.pick(("left", "right")))


def _corkscrew(walk: Walk, dice: Dice) -> None:
    walk.stunt("corkscrew", None, dice.pick(("left", "right")))


def _gap(walk: Walk, dice: Dice) -> None:
    walk.stunt("gap", round(dice.between(16, 26)), drop=min(walk.z, dice.between(0, 3)))


def _wall_ride(walk: Walk, dice: Dice) -> None:
    bank = dice.pick((65, 80, 90))
    walk.straight(50).corner(dice.side(walk) * dice.between(150, 180), dice.between(38, 42), bank=bank).straight(50)


STUNTS: tuple[Callable[[Walk, Dice], None], ...] = (_loop, _corkscrew, _gap, _wall_ride)
