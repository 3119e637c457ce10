"""What the road and the other cars do to a car, which the simulation cannot know by itself."""

from .racer import RoadRacer

SLIPSTREAM_FROM, SLIPSTREAM_TO = 3.0, 30.0  # m behind a car
SLIPSTREAM_WIDTH = 1.6  # m to either side of it
SLIPSTREAM_SHELTER = 0.35  # share of the drag saved right behind it


def apply_surfaces(racer: RoadRacer) -> None:
    tyres = racer.car.tyres
    for front, rear in ((tyres[0], tyres[2]), (tyres[1], tyres[3])):
        surface = racer.progress.surface(-front.x)
        if surface is not front.surface:
            front.set_surface(surface)
            rear.set_surface(surface)


def apply_slipstream(racer: RoadRacer) -> None:
    shelter, lateral = 0.0, racer.progress.lateral
    for other in racer.neighbours:
        in_line = abs(other.progress.lateral - lateral) < SLIPSTREAM_WIDTH
        if in_line and SLIPSTREAM_FROM < (lead := racer.lead_of(other)) < SLIPSTREAM_TO:
            shelter = max(shelter, SLIPSTREAM_SHELTER * (1.0 - lead / SLIPSTREAM_TO))
    racer.car.shelter = shelter
