"""The pieces that daily roads are made of, besides those of the seeded stages and stunt courses.

Each adds to a walk. `side` is 1 if the road as a whole should turn left there, and -1 if right.
"""

from collections.abc import Callable

from models.tracks import random_stunts
from models.tracks.generating import GeneratorRandom
from models.tracks.walk import Walk

Section = Callable[[Walk, GeneratorRandom, float], None]
EASING_ANGLE = 14.0  # degrees at each end of a banked bend
EASING_WIDENING = 2.5  # times the bend's radius


def _outside(side: float) -> str:
    """The edge on the outside of a turn to that side."""
    return "right" if side > 0.0 else "left"


def fast_bend(walk: Walk, rng: GeneratorRandom, side: float) -> None:
    walk.corner(side * rng.between(50, 100), rng.between(75, 125), bank=rng.pick((0, 4, 7)))
    walk.straight(rng.between(10, 50))


def fast_esses(walk: Walk, rng: GeneratorRandom, side: float) -> None:
    radius = rng.between(70, 90)
    for degrees in (35, -65, 75):
        walk.corner(side * degrees * rng.between(0.85, 1.15), radius).straight(12)
        radius *= 0.82


def carousel(walk: Walk, rng: GeneratorRandom, side: float) -> None:
    walk.straight(20).corner(side * rng.between(140, 185), rng.between(42, 60), bank=rng.pick((4, 8))).straight(35)


def double_apex(walk: Walk, rng: GeneratorRandom, side: float) -> None:
    walk.straight(25).corner(side * rng.between(50, 75), rng.between(38, 55)).straight(rng.between(20, 35))
    walk.corner(side * rng.between(60, 85), rng.between(28, 40)).straight(25)


def big_stop(walk: Walk, rng: GeneratorRandom, side: float) -> None:
    walk.straight(rng.between(110, 170)).corner(side * rng.between(115, 160), rng.between(20, 26), trap=True)
    walk.straight(45)


def chicane(walk: Walk, rng: GeneratorRandom, side: float) -> None:
    degrees = rng.between(42, 60)
    walk.straight(rng.between(35, 70)).corner(-side * degrees, 22).straight(10)
    walk.corner(side * (degrees + rng.between(0, 35)), 22).straight(30)


def street_corner(walk: Walk, rng: GeneratorRandom, side: float) -> None:
    walk.straight(rng.between(25, 100)).corner(side * 90, rng.between(16, 26)).straight(20)


def kart_hairpin(walk: Walk, rng: GeneratorRandom, side: float) -> None:
    walk.straight(rng.between(15, 50)).corner(side * rng.between(150, 180), rng.between(16, 21)).straight(30)


def kart_bend(walk: Walk, rng: GeneratorRandom, side: float) -> None:
    walk.corner(side * rng.between(60, 120), rng.between(22, 38)).straight(rng.between(5, 25))


def banking(walk: Walk, rng: GeneratorRandom, side: float) -> None:
    _banked_bend(walk.straight(15), side, rng.between(110, 185), rng.between(55, 85), rng.between(18, 26))
    walk.straight(30)


def _banked_bend(walk: Walk, side: float, degrees: float, radius: float, bank: float) -> None:
    """It is wider at each end, where the banking is still building up or already fading away."""
    end = (side * EASING_ANGLE, EASING_WIDENING * radius)
    walk.corner(*end, bank=round(bank))
    walk.corner(side * (degrees - 2.0 * EASING_ANGLE), radius, bank=round(bank))
    walk.corner(*end, bank=round(bank))


def drift_bend(walk: Walk, rng: GeneratorRandom, side: float) -> None:
    walk.corner(side * rng.between(95, 160), rng.between(30, 46), bank=4).straight(rng.between(12, 35))


def kink(walk: Walk, rng: GeneratorRandom, side: float) -> None:
    walk.straight(20).corner(side * rng.between(20, 38), rng.between(80, 130)).straight(rng.between(25, 55))


def switchbacks(walk: Walk, rng: GeneratorRandom, side: float) -> None:
    """Two hairpins, with a rail outside each."""
    for way in (side, -side):
        walk.straight(rng.between(25, 55))
        rail = {_outside(way): "rail"}
        walk.corner(way * rng.between(150, 172), rng.between(16, 20), bank=6, width=10.5, **rail).straight(30).mark()
        walk.straight(10)


def tunnel(walk: Walk, rng: GeneratorRandom, side: float) -> None:
    walk.straight(20).holding(tunnel=True).mark().straight(35)
    walk.corner(side * rng.between(30, 65), rng.between(65, 100)).straight(30)
    walk.holding(tunnel=None).mark().straight(25)


def viaduct(walk: Walk, rng: GeneratorRandom, side: float) -> None:
    """A curved bridge on pillars."""
    walk.climbing(8).holding(raised=True, edges="rail").straight(5).mark().straight(45)
    walk.corner(side * rng.between(25, 40), 90, bank=5).climbing(-8).corner(side * rng.between(25, 40), 90, bank=5)
    walk.straight(45).holding(raised=None, edges=None).mark().climbing(0).straight(25)


def pigtail(walk: Walk, rng: GeneratorRandom, side: float) -> None:
    """Three quarters of a climbing circle, which leaves by a bridge over its own way in."""
    walk.climbing(5).straight(85).holding(edges="rail").climbing(7)
    walk.corner(-side * rng.between(262, 280), rng.between(28, 36), bank=7)
    walk.climbing(0).straight(75).holding(edges=None).mark().straight(20)
    walk.heading += side * 360.0  # so that later sections do not try to unwind it


def big_jump(walk: Walk, rng: GeneratorRandom, side: float) -> None:
    walk.climbing(3).straight(70).mark(jump=round(rng.between(1.0, 1.5), 1)).climbing(-4).straight(145).mark()
    walk.climbing(0).straight(10).corner(side * rng.between(45, 85), rng.between(38, 55), bank=6).straight(15)


def dip(walk: Walk, rng: GeneratorRandom, side: float) -> None:
    """A plunge, with a banked bend at the bottom and a climb out."""
    walk.climbing(-13).straight(70).climbing(0).corner(side * rng.between(45, 80), rng.between(55, 75), bank=12)
    walk.climbing(13).straight(70).mark().climbing(0).straight(35)


def _run_up(walk: Walk) -> Walk:
    return walk.climbing(0).straight(85).mark(boost=True).straight(25)


def loop(walk: Walk, rng: GeneratorRandom, side: float) -> None:
    random_stunts.loop(_run_up(walk), rng)
    _bend_after_a_stunt(walk, rng, side)


def double_loop(walk: Walk, rng: GeneratorRandom, side: float) -> None:
    _run_up(walk).stunt("loop", 14, "left").mark(boost=True).stunt("loop", 12, "right")
    _bend_after_a_stunt(walk, rng, side)


def corkscrew(walk: Walk, rng: GeneratorRandom, side: float) -> None:
    random_stunts.corkscrew(_run_up(walk), rng)
    _bend_after_a_stunt(walk, rng, side)


def gap(walk: Walk, rng: GeneratorRandom, side: float) -> None:
    random_stunts.gap(_run_up(walk), rng)
    _bend_after_a_stunt(walk.straight(40), rng, side)


def wall_ride(walk: Walk, rng: GeneratorRandom, side: float) -> None:
    bank = rng.pick((65, 80, 90))
    _run_up(walk).straight(50).corner(side * rng.between(140, 180), rng.between(38, 42), bank=bank).straight(60)


def _bend_after_a_stunt(walk: Walk, rng: GeneratorRandom, side: float) -> None:
    """Either a banked bend to carry the speed through, or a corner to brake for."""
    if rng.between(0, 1) < 0.55:
        _banked_bend(walk.straight(25), side, rng.between(70, 140), rng.between(46, 60), rng.between(16, 26))
    else:
        walk.straight(70).corner(side * rng.between(80, 135), rng.between(24, 32), bank=6)
    walk.straight(15)


def helix_up(walk: Walk, rng: GeneratorRandom, side: float) -> None:
    _helix(walk.climbing(9), rng, side)


def helix_down(walk: Walk, rng: GeneratorRandom, side: float) -> None:
    _helix(walk.climbing(-9), rng, side)


def _helix(walk: Walk, rng: GeneratorRandom, side: float) -> None:
    walk.straight(100).corner(side * rng.between(420, 470), rng.between(34, 40), bank=12).straight(50).mark()
    walk.straight(50)
    walk.heading -= side * 360.0  # so that later sections do not try to unwind it


def chute(walk: Walk, rng: GeneratorRandom, side: float) -> None:
    """Two steeply banked bends, one each way."""
    for way in (side, -side):
        _banked_bend(walk.straight(15), way, rng.between(85, 150), rng.between(40, 54), rng.between(24, 29))
        walk.straight(15)


def ledge(walk: Walk, rng: GeneratorRandom, side: float) -> None:
    """Gentle bends with nothing at the edges."""
    walk.straight(15).holding(edges="none").mark().straight(15)
    for way in (side, -side):
        walk.corner(way * rng.between(45, 80), rng.between(45, 65), bank=6).straight(rng.between(15, 30))
    walk.holding(edges=None).mark().straight(10)
