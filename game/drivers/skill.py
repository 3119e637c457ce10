"""How good a computer driver is, and what sort."""

from typing import Annotated, Literal, NamedTuple

from models.formats.files import Share, between

Level = Literal["easy", "medium", "hard", "expert"]


class Skill(NamedTuple):
    """Its car has the same physics as anyone's, and it drives no differently for being ahead or behind."""

    pace: Annotated[float, between(0.1, 1)]  # share of the grip it dares to use
    throttle: Annotated[float, between(0.1, 1)]  # the furthest that it presses the pedal
    aggression: Share = 0.8  # how soon it attacks, how late it then brakes, and how often it defends
    nerves: Share = 0.0  # how uneven it is, and how prone to mistakes
    seed: Annotated[int, between(0, 2**30)] = 0
    practised: bool = False  # it knows the best line found for its track and car, if there is one


AUTOPILOT = Skill(pace=0.97, throttle=1.0)
FLAT_OUT = Skill(pace=1.0, throttle=1.0, practised=True)
COOL_DOWN = Skill(pace=0.7, throttle=0.85, aggression=0.0)  # takes over a person's car at the finish
RETIRED = Skill(pace=0.3, throttle=0.4, aggression=0.0)  # so that an eliminated car drops away
LEVELS: dict[Level, tuple[Skill, Skill]] = {  # each has the slowest and the fastest driver of the field
    "easy": (Skill(0.35, 0.5), Skill(0.44, 0.6)),
    "medium": (Skill(0.49, 0.7), Skill(0.6, 0.84)),
    "hard": (Skill(0.62, 0.85), Skill(0.74, 0.98)),
    "expert": (Skill(0.83, 0.95, practised=True), Skill(0.99, 1.0, practised=True)),
}
