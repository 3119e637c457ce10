"""Lays out a road of a given character, section by section."""

from contextlib import suppress

from models.tracks.generating import GeneratorRandom, fit_sections, grow

from .characters import FIGURE_OF_EIGHT, Character, Profile, RoadKind
from .portable_walk import PortableWalk, direction

START_STRAIGHT = 55.0  # m
SECTION_LEAD = 6.0  # m of straight after the point that begins a section
LAND_BETWEEN_ROADS = 12.0  # m between the barriers of two parts of the road
STUNT_CLEARANCE = 55.0  # m between two parts of a stunt course, which is room for a corkscrew to swing wide
USUAL_SECTION_LENGTH = 190.0  # m
HEADING_SLACK = 45.0  # degrees that the road may be off its aim, and still turn further from it
MAX_GRADE = 11.0  # percent
GRADE_SPREAD = 2.0  # percent
MAX_SECTIONS_TRIED = 30
# After its sections, two corners and their straights close a circuit.
CLOSING_SECTIONS = 2  # how many sections they count as, in its profiles
CLOSING_ATTEMPTS = 16
CLOSING_ANGLES = (35.0, 150.0)  # degrees, the least and the most
CLOSING_STRAIGHT_SHARE = 0.18  # of the sections' length, at most, for each straight
MIN_CLOSING_STRAIGHT = 25.0  # m
GRID_STRAIGHT = 80.0  # m before the start line
MAX_CLOSING_OVERSHOOT = 30.0  # m beyond the start line; a walk that ends further on is not worth trying to close
MAX_CLOSING_GRADE = 8.0  # percent


class DeadEndError(Exception):
    """The sections do not fit in this order."""


def lay_out(kind: RoadKind, character: Character, rng: GeneratorRandom) -> PortableWalk:
    while True:
        with suppress(DeadEndError):
            return Layout(kind, character, rng).walk()


class Layout:
    """One try, with one order of the sections."""

    def __init__(self, kind: RoadKind, character: Character, rng: GeneratorRandom) -> None:
        self._is_circuit = kind == "circuit"
        self._character = character
        self._rng = rng
        headings = rng.pick(character.headings)
        mirror = rng.pick((-1.0, 1.0))
        self._headings = tuple(mirror * heading for heading in headings)
        self._crosses = headings == FIGURE_OF_EIGHT
        extras = rng.shuffled(character.extras)[: rng.pick(range(len(character.extras) + 1))]
        self._sections = [*character.opening, *rng.shuffled([*character.sections, *extras]), *character.ending]
        self._sections_tried = 0
        self._clearance = character.width + 2.0 * character.verge + LAND_BETWEEN_ROADS
        if kind == "stunt course":
            self._clearance = STUNT_CLEARANCE

    def walk(self) -> PortableWalk:
        start = PortableWalk(self._character.width, self._character.heights[0]).straight(START_STRAIGHT)
        start.may_cross = self._crosses
        if self._is_circuit:
            return fit_sections(start, self._has_every_section, self._try_circuit_section)
        return grow(start, self._has_every_section, self._add_section, self._clearance)

    def _has_every_section(self, walk: PortableWalk) -> bool:
        return walk.sections == len(self._sections)

    def _add_section(self, walk: PortableWalk) -> None:
        self._sections_tried += 1
        if self._sections_tried > MAX_SECTIONS_TRIED:
            raise DeadEndError
        character = self._character
        rng = self._rng
        steps = len(self._sections) + (CLOSING_SECTIONS if self._is_circuit else 0)
        surface = character.surfaces[len(character.surfaces) * walk.sections // steps]
        walk.holding(surface=None if surface == character.surfaces[0] else surface).mark()
        share_at_its_end = (walk.sections + 1) / steps
        grade = 100.0 * (_along(character.heights, share_at_its_end) - walk.z) / USUAL_SECTION_LENGTH
        walk.climbing(max(-MAX_GRADE, min(MAX_GRADE, grade + rng.between(-GRADE_SPREAD, GRADE_SPREAD))))
        heading = _along(self._headings, share_at_its_end) + rng.between(-HEADING_SLACK, HEADING_SLACK)
        self._sections[walk.sections](walk.straight(SECTION_LEAD), rng, 1.0 if heading > walk.heading else -1.0)
        walk.sections += 1

    def _try_circuit_section(self, walk: PortableWalk) -> bool:
        since = len(walk.trail)
        self._add_section(walk)
        return walk.keeps_clear(since, self._clearance) and (not self._has_every_section(walk) or self._close(walk))

    def _close(self, walk: PortableWalk) -> bool:
        """Tries to join the walk to its start, by a corner, a straight, another corner and the grid's straight."""
        rng = self._rng
        least, most = CLOSING_ANGLES
        longest = CLOSING_STRAIGHT_SHARE * walk.metres
        if walk.place.real > MAX_CLOSING_OVERSHOOT:
            return False
        for _ in range(CLOSING_ATTEMPTS):
            last_angle = rng.pick((-1.0, 1.0)) * rng.between(least, most)
            first_angle = self._headings[-1] - walk.heading - last_angle
            if not least < abs(first_angle) < most:
                continue
            first = (first_angle, self._character.closing_radius * rng.between(0.8, 1.3))
            last = (last_angle, self._character.closing_radius * rng.between(0.8, 1.3))
            # The two straights make up whatever the corners alone would miss the start by. The second is along +X.
            cornered = walk.copy().straight(SECTION_LEAD).corner(*first).corner(*last)
            way = direction(walk.heading + first_angle)
            between = -cornered.place.imag / way.imag
            home = -cornered.place.real - between * way.real
            if not (MIN_CLOSING_STRAIGHT < between < longest and GRID_STRAIGHT < home < GRID_STRAIGHT + longest):
                continue
            grade = 100.0 * (self._character.heights[0] - walk.z) / (cornered.metres - walk.metres + between)
            if abs(grade) > MAX_CLOSING_GRADE:
                continue
            if self._join(walk.copy(), grade, first, between, last, home):
                return self._join(walk, grade, first, between, last, home)
        return False

    def _join(
        self,
        walk: PortableWalk,
        grade: float,
        first: tuple[float, float],
        between: float,
        last: tuple[float, float],
        home: float,
    ) -> bool:
        """Returns whether it keeps clear. Each corner is an angle and a radius."""
        since = len(walk.trail)
        walk.mark().climbing(grade).straight(SECTION_LEAD).corner(*first).straight(between)
        walk.holding(surface=None).corner(*last).climbing(0).straight(home)
        return walk.keeps_clear(since, self._clearance, is_lap=True)


def _along(profile: Profile, share: float) -> float:
    """The profile's value at that share of the way along."""
    at = share * (len(profile) - 1)
    before = min(int(at), len(profile) - 2)
    return profile[before] + (profile[before + 1] - profile[before]) * (at - before)
