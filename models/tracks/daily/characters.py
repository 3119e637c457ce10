"""The kinds of day. Any change to these tables changes the roads of past days too."""

from typing import Literal, NamedTuple

from models.tracks.random_stage import crest, esses, hairpin, junction, sweeper, tightening
from models.tracks.schema import EdgeName, RoadSurface, ThemeName

from . import sections
from .sections import Section

RoadKind = Literal["circuit", "stage", "stunt course"]
Profile = tuple[float, ...]
"""Values at even steps from the start of a road to its end."""

OVAL: Profile = (0, 360)
FIGURE_OF_EIGHT: Profile = (0, 70, 135, 125, 60, -30, -120, -135, -70, 0)
WANDERING: tuple[Profile, ...] = ((0, 90, 180), (0, 120, 0, -90), (0, 60, -60, 60), (0, 150, 200, 60), (0, -40, 220))


class Character(NamedTuple):
    """What a day's road is like. It has each of its `sections`, in any order, and repeats them if there is room."""

    label: str
    about: str
    nouns: tuple[str, ...]  # for the road's name
    themes: tuple[ThemeName, ...]
    cars: tuple[str, ...]
    sections: tuple[Section, ...]
    metres: float
    width: float  # m
    verge: float  # m
    heights: Profile  # m, which the road tends towards
    headings: tuple[Profile, ...] = WANDERING  # degrees, which the road tends towards; a day has one of them
    surfaces: tuple[RoadSurface, ...] = ("asphalt",)  # at even steps from the start to the end
    edges: EdgeName = "wall"
    opening: Section | None = None  # comes first, and only once
    closing_radius: float = 40.0  # m, of the corners that bring a circuit back to its start


CIRCUITS = (
    Character(
        "Fast and flowing", "Long bends to take nearly flat, and one big stop.", ("Ring", "Park", "Sweep"),
        ("parkland", "coast", "forest"), ("racer", "sports"),
        (sections.fast_bend, sections.fast_esses, sections.big_stop, sections.carousel, sections.kink),
        metres=2150, width=13, verge=8, heights=(0, 10, 16, 4, 0), headings=(OVAL,), closing_radius=70,
    ),
    Character(
        "Rallycross", "Half asphalt and half gravel, with a jump.", ("Cross", "Scramble", "Pits"),
        ("forest", "canyon", "parkland"), ("rally", "buggy"),
        (sections.drift_bend, esses, sections.kart_hairpin, sections.kart_bend),
        metres=1350, width=12, verge=4, heights=(0, 6, 2, 7, 0), headings=(OVAL,),
        surfaces=("asphalt", "gravel", "gravel", "asphalt", "gravel", "asphalt"), opening=sections.big_jump,
        closing_radius=30,
    ),
    Character(
        "Street circuit", "Square corners between close walls, and a tunnel.", ("Streets", "Quarter", "Quays"),
        ("harbour",), ("hatchback", "sports", "muscle"),
        (sections.street_corner, sections.tunnel, sections.street_corner, sections.chicane, sections.street_corner),
        metres=1500, width=11, verge=2.5, heights=(0, 2, 0), headings=(OVAL,), closing_radius=22,
    ),
    Character(
        "Figure of eight", "Under the bridge, round, and back over it.", ("Eight", "Knot", "Crossover"),
        ("parkland", "coast", "speedway", "canyon"), ("sports", "hatchback", "muscle"),
        (sections.double_apex, sweeper, sections.fast_bend, sections.chicane, sections.kart_bend),
        metres=1750, width=12, verge=5, heights=(0, -6, -7, 2, 12, 11, 0), headings=(FIGURE_OF_EIGHT,),
    ),
    Character(
        "Hairpins", "Tight, twisty and never straight for long.", ("Tangle", "Twist", "Maze"),
        ("speedway", "parkland", "coast"), ("kart",),
        (sections.kart_hairpin, sections.kart_bend, sections.kart_hairpin, esses, sections.kart_hairpin),
        metres=1150, width=9, verge=4, heights=(0, 3, 0), headings=(OVAL,), closing_radius=22,
    ),
    Character(
        "High banks", "Steep bankings that hold far more speed than you expect.", ("Bowl", "Banks", "Speedway"),
        ("speedway", "canyon"), ("muscle", "racer"),
        (sections.banking, sections.kink, sections.banking, sections.chicane, sections.banking),
        metres=2200, width=15, verge=6, heights=(0, 4, 0), headings=(OVAL,), closing_radius=65,
    ),
    Character(
        "Ice race", "Wide and white. Swing from one slide into the next.", ("Rink", "Waltz", "Glide"),
        ("alpine",), ("rally", "pickup"),
        (sections.drift_bend, esses, sections.drift_bend, sweeper, sections.carousel),
        metres=1250, width=15, verge=4, heights=(0, 2, 0), headings=(OVAL,), surfaces=("snow",), closing_radius=36,
    ),
    Character(
        "Roller coaster", "Up the hill, over blind brows and down through the dip.", ("Heights", "Hills", "Rise"),
        ("forest", "alpine", "coast"), ("sports", "hatchback", "racer"),
        (sections.dip, sections.double_apex, sections.fast_esses, tightening, sections.carousel),
        metres=1850, width=12, verge=6, heights=(0, 18, 36, 30, 10, 0), headings=(OVAL,), closing_radius=50,
    ),
)  # fmt: skip

STAGES = (
    Character(
        "Hill climb", "Hairpin after hairpin, all the way to the top.", ("Climb", "Steps", "Ladder"),
        ("alpine", "canyon", "forest"), ("rally", "sports", "hatchback"),
        (sections.switchbacks, sweeper, sections.switchbacks, sections.kink),
        metres=1250, width=8.5, verge=3, heights=(0, 115), headings=((0, 20),), edges="none",
    ),
    Character(
        "Jumps", "Fast gravel over one crest after another.", ("Crests", "Ridges", "Leaps"),
        ("forest", "parkland"), ("rally", "buggy"),
        (crest, sweeper, sections.big_jump, sections.fast_esses, crest),
        metres=1650, width=9.5, verge=3, heights=(0, 14, 4, 16, 6), surfaces=("gravel",), edges="none",
    ),
    Character(
        "Tunnels and bridges", "A cliff road, through the rock and over the gorges.", ("Corniche", "Gallery", "Cliffs"),
        ("coast", "canyon"), ("sports", "muscle"),
        (sections.tunnel, esses, sections.viaduct, sections.tunnel, tightening, hairpin),
        metres=1650, width=9, verge=2.5, heights=(0, 22, 30, 14), headings=((0, 20, -20, 0),), edges="rail",
    ),
    Character(
        "Mixed surfaces", "Lanes and farm tracks, where the grip keeps changing.", ("Lanes", "Byways", "Farm"),
        ("parkland", "coast", "forest"), ("hatchback", "rally", "pickup"),
        (junction, sweeper, sections.chicane, junction, crest, esses),
        metres=1450, width=8.5, verge=3, heights=(0, 8, -4, 6), edges="fence",
        surfaces=("asphalt", "gravel", "asphalt", "gravel", "asphalt"),
    ),
    Character(
        "Downhill", "Steeply down from the top. Brake earlier than you think.", ("Drop", "Descent", "Plunge"),
        ("forest", "coast", "alpine"), ("hatchback", "kart", "muscle"),
        (hairpin, sections.fast_esses, sections.switchbacks, sweeper, sections.tunnel, sections.drift_bend),
        metres=1550, width=9.5, verge=3, heights=(130, 0), edges="rail",
    ),
    Character(
        "Desert dash", "Wide open gravel, with dips and big jumps.", ("Dash", "Trail", "Run"),
        ("canyon",), ("buggy", "pickup"),
        (sections.big_jump, sections.fast_bend, sections.dip, sections.drift_bend, sections.fast_esses),
        metres=1750, width=13, verge=4, heights=(0, 10, 0, 12), surfaces=("gravel",), edges="none",
    ),
    Character(
        "Into the snow", "It starts on asphalt, and climbs through gravel to snow.", ("Pass", "Col", "Snowline"),
        ("alpine",), ("rally", "pickup", "buggy"),
        (sweeper, sections.drift_bend, esses, hairpin, tightening),
        metres=1300, width=9.5, verge=3, heights=(0, 45, 70, 60), edges="none",
        surfaces=("asphalt", "gravel", "snow", "snow"),
    ),
    Character(
        "Spiral bridges", "A mountain road that climbs by looping over itself.", ("Spirals", "Curls", "Viaducts"),
        ("coast", "forest", "parkland"), ("sports", "kart", "muscle"),
        (sections.pigtail, esses, sections.pigtail, sections.fast_bend),
        metres=1500, width=9.5, verge=3, heights=(0, 70), edges="none",
    ),
)  # fmt: skip

STUNT_COURSES = (
    Character(
        "Loops", "Keep your foot down and the wheel straight.", ("Loops", "Hoops", "Somersault"),
        ("parkland", "coast", "speedway"), ("sports", "muscle", "hatchback"),
        (sections.double_loop, sections.fast_esses, sections.loop, sections.dip),
        metres=1750, width=12, verge=2, heights=(0, 14, 18, 12),
    ),
    Character(
        "Gap jumps", "From deck to deck, with nothing in between.", ("Gaps", "Flight", "Stepping Stones"),
        ("canyon", "harbour", "coast"), ("buggy", "rally", "pickup"),
        (sections.gap, sections.gap, esses, sections.gap),
        metres=1650, width=13, verge=2, heights=(30, 6), edges="rail",
    ),
    Character(
        "Wall rides", "Corners that stand on their side. Speed holds you up.", ("Walls", "Velodrome", "Whirl"),
        ("harbour", "speedway", "forest"), ("racer", "sports", "kart"),
        (sections.wall_ride, sections.chicane, sections.wall_ride, sections.tunnel),
        metres=1750, width=12, verge=2, heights=(0, 10, 20),
    ),
    Character(
        "Helter-skelter", "Round and round to the top, and then all the way down.", ("Tower", "Helix", "Skelter"),
        ("harbour", "alpine", "parkland"), ("hatchback", "sports", "rally"),
        (sections.gap, sections.dip, sections.helix, sections.loop),
        metres=1750, width=11, verge=2, heights=(0, 45, 45, 30, 5), edges="rail", opening=sections.helix,
    ),
    Character(
        "Corkscrews", "The road rolls right over. Trust it.", ("Twister", "Roll", "Corkscrew"),
        ("forest", "coast", "canyon"), ("muscle", "racer", "sports"),
        (sections.corkscrew, sections.double_apex, sections.corkscrew, sections.chicane),
        metres=1800, width=11, verge=2, heights=(0, 16, 8),
    ),
    Character(
        "High wire", "Far above the ground, and often with no rail.", ("Skyway", "Wire", "Catwalk"),
        ("alpine", "canyon", "harbour"), ("kart", "hatchback", "rally"),
        (sections.ledge, sections.gap, sections.ledge, sections.carousel, sections.dip),
        metres=1450, width=12, verge=2, heights=(0, 40, 50, 45), edges="rail", opening=sections.helix,
    ),
    Character(
        "Bobsleigh", "A steep chute of high bankings, from the top of a tower.", ("Chute", "Luge", "Slide"),
        ("alpine", "forest", "canyon"), ("kart", "hatchback", "buggy"),
        (sections.chute, sections.wall_ride, sections.chute, sections.tunnel),
        metres=1650, width=11, verge=2, heights=(90, 0), opening=sections.chute,
    ),
    Character(
        "One of everything", "A loop, a corkscrew, a wall ride and a gap.", ("Circus", "Carnival", "Medley"),
        ("speedway", "parkland", "alpine", "coast"), ("sports", "rally", "racer"),
        (sections.loop, sections.corkscrew, sections.wall_ride, sections.gap),
        metres=1900, width=12, verge=2, heights=(4, 4),
    ),
)  # fmt: skip

CHARACTERS: dict[RoadKind, tuple[Character, ...]] = {
    "circuit": CIRCUITS,
    "stage": STAGES,
    "stunt course": STUNT_COURSES,
}
