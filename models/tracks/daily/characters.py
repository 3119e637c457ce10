"""The kinds of day. Any change to these tables changes the roads of past days too."""

from typing import Literal, NamedTuple

from models.tracks.random_stage import crest, esses, hairpin, junction, sweeper, tightening
from models.tracks.schema import EdgeName, RoadSurface, ThemeName

from .sections import (
    Section,
    banking,
    big_jump,
    big_stop,
    carousel,
    chicane,
    chute,
    corkscrew,
    dip,
    double_apex,
    double_loop,
    drift_bend,
    fast_bend,
    fast_esses,
    gap,
    helix_down,
    helix_up,
    kart_bend,
    kart_hairpin,
    kink,
    ledge,
    loop,
    pigtail,
    street_corner,
    switchbacks,
    tunnel,
    viaduct,
    wall_ride,
)

RoadKind = Literal["circuit", "stage", "stunt course"]
Profile = tuple[float, ...]
"""Values at even steps from the start of a road to its end."""

OVAL: Profile = (0, 360)
FIGURE_OF_EIGHT: Profile = (0, 70, 135, 125, 60, -30, -120, -135, -70, 0)
WANDERING: tuple[Profile, ...] = ((0, 90, 180), (0, 120, 0, -90), (0, 60, -60, 60), (0, 150, 200, 60), (0, -40, 220))


class Character(NamedTuple):
    """What a day's road is like. It has all of its `sections` and some of its `extras`, in any order."""

    label: str
    about: str
    nouns: tuple[str, ...]  # for the road's name
    themes: tuple[ThemeName, ...]
    cars: tuple[str, ...]
    sections: tuple[Section, ...]
    extras: tuple[Section, ...]
    width: float  # m
    verge: float  # m
    heights: Profile  # m, which the road tends towards
    headings: tuple[Profile, ...] = WANDERING  # degrees, which the road tends towards; a day has one of them
    surfaces: tuple[RoadSurface, ...] = ("asphalt",)  # at even steps from the start to the end
    edges: EdgeName = "wall"
    opening: tuple[Section, ...] = ()  # before the sections
    ending: tuple[Section, ...] = ()  # after them
    closing_radius: float = 40.0  # m, of the corners that bring a circuit back to its start


CIRCUITS = (
    Character(
        "Fast and flowing", "Long bends to take nearly flat, and one big stop.", ("Ring", "Park", "Sweep"),
        ("parkland", "coast", "forest"), ("racer", "sports"),
        sections=(fast_bend, fast_esses, big_stop, carousel, fast_bend, double_apex), extras=(kink, fast_esses),
        width=13, verge=8, heights=(0, 10, 16, 4, 0), headings=(OVAL,), closing_radius=70,
    ),
    Character(
        "Rallycross", "Half asphalt and half gravel, with a jump.", ("Cross", "Scramble", "Pits"),
        ("forest", "canyon", "parkland"), ("rally", "buggy"),
        opening=(big_jump,), sections=(drift_bend, esses, kart_hairpin, kart_bend, sweeper), extras=(drift_bend,),
        width=12, verge=4, heights=(0, 6, 2, 7, 0), headings=(OVAL,),
        surfaces=("asphalt", "gravel", "gravel", "asphalt", "gravel", "asphalt"), closing_radius=30,
    ),
    Character(
        "Street circuit", "Square corners between close walls, and a tunnel.", ("Streets", "Quarter", "Quays"),
        ("harbour",), ("hatchback", "sports", "muscle"),
        sections=(street_corner, tunnel, street_corner, chicane, street_corner, kart_hairpin),
        extras=(street_corner, chicane),
        width=11, verge=2.5, heights=(0, 2, 0), headings=(OVAL,), closing_radius=22,
    ),
    Character(
        "Figure of eight", "Under the bridge, round, and back over it.", ("Eight", "Knot", "Crossover"),
        ("parkland", "coast", "speedway", "canyon"), ("sports", "hatchback", "muscle"),
        sections=(double_apex, sweeper, fast_bend, chicane, kart_bend, drift_bend), extras=(esses, double_apex),
        width=12, verge=5, heights=(0, -8, -9, 2, 9, 6, 0), headings=(FIGURE_OF_EIGHT,),
    ),
    Character(
        "Hairpins", "Tight, twisty and never straight for long.", ("Tangle", "Twist", "Maze"),
        ("speedway", "parkland", "coast"), ("kart",),
        sections=(kart_hairpin, kart_bend, kart_hairpin, esses, kart_hairpin, kart_bend),
        extras=(kart_hairpin, kart_bend),
        width=9, verge=4, heights=(0, 3, 0), headings=(OVAL,), closing_radius=22,
    ),
    Character(
        "High banks", "Steep bankings that hold far more speed than you expect.", ("Bowl", "Banks", "Speedway"),
        ("speedway", "canyon"), ("muscle", "racer"),
        sections=(banking, kink, banking, chicane, banking), extras=(banking,),
        width=15, verge=6, heights=(0, 4, 0), headings=(OVAL,), closing_radius=65,
    ),
    Character(
        "Ice race", "Wide and white. Swing from one slide into the next.", ("Rink", "Waltz", "Glide"),
        ("alpine",), ("rally", "pickup"),
        sections=(drift_bend, esses, drift_bend, sweeper, carousel, drift_bend), extras=(drift_bend,),
        width=15, verge=4, heights=(0, 2, 0), headings=(OVAL,), surfaces=("snow",), closing_radius=36,
    ),
    Character(
        "Roller coaster", "Up the hill, over blind brows and down through the dip.", ("Heights", "Hills", "Rise"),
        ("forest", "alpine", "coast"), ("sports", "hatchback", "rally"),
        sections=(dip, double_apex, fast_esses, tightening, carousel, dip), extras=(chicane,),
        width=12, verge=6, heights=(0, 18, 36, 30, 10, 0), headings=(OVAL,), closing_radius=50,
    ),
)  # fmt: skip

STAGES = (
    Character(
        "Hill climb", "Hairpin after hairpin, all the way to the top.", ("Climb", "Steps", "Ladder"),
        ("alpine", "canyon", "forest"), ("rally", "sports", "hatchback"),
        sections=(switchbacks, sweeper, switchbacks, kink, esses), extras=(switchbacks, tightening),
        width=8.5, verge=3, heights=(0, 115), headings=((0, 20),), edges="none",
    ),
    Character(
        "Jumps", "Fast gravel over one crest after another.", ("Crests", "Ridges", "Leaps"),
        ("forest", "parkland"), ("rally", "buggy"),
        sections=(crest, sweeper, big_jump, fast_esses, crest), extras=(drift_bend, esses),
        width=11, verge=3, heights=(0, 14, 4, 16, 6), surfaces=("gravel",), edges="none",
    ),
    Character(
        "Tunnels and bridges", "A cliff road, through the rock and over the gorges.", ("Corniche", "Gallery", "Cliffs"),
        ("coast", "canyon"), ("sports", "muscle"),
        sections=(tunnel, esses, viaduct, tunnel, tightening, hairpin), extras=(viaduct, fast_esses),
        width=9, verge=2.5, heights=(0, 22, 30, 14), headings=((0, 20, -20, 0),), edges="rail",
    ),
    Character(
        "Mixed surfaces", "Lanes and farm tracks, where the grip keeps changing.", ("Lanes", "Byways", "Farm"),
        ("parkland", "coast", "forest"), ("hatchback", "rally", "pickup"),
        sections=(junction, sweeper, chicane, junction, crest, esses), extras=(hairpin, kink, tightening),
        width=10.5, verge=3, heights=(0, 8, -4, 6), edges="fence",
        surfaces=("asphalt", "gravel", "asphalt", "gravel", "asphalt"),
    ),
    Character(
        "Downhill", "Steeply down from the top. Brake earlier than you think.", ("Drop", "Descent", "Plunge"),
        ("forest", "coast", "alpine"), ("hatchback", "kart", "muscle"),
        sections=(hairpin, fast_esses, switchbacks, sweeper, tunnel, esses), extras=(drift_bend, double_apex),
        width=9.5, verge=3, heights=(130, 0), edges="rail",
    ),
    Character(
        "Desert dash", "Wide open gravel, with dips and big jumps.", ("Dash", "Trail", "Run"),
        ("canyon",), ("buggy", "pickup"),
        sections=(big_jump, fast_bend, dip, drift_bend, fast_esses, big_jump), extras=(kink, carousel),
        width=13, verge=4, heights=(0, 10, 0, 12), surfaces=("gravel",), edges="none",
    ),
    Character(
        "Into the snow", "It starts on asphalt, and climbs through gravel to snow.", ("Pass", "Col", "Snowline"),
        ("alpine",), ("rally", "pickup", "buggy"),
        sections=(sweeper, drift_bend, esses, hairpin, tightening, drift_bend, carousel), extras=(kink, fast_esses),
        width=11, verge=3, heights=(0, 45, 70, 60), edges="rail", surfaces=("asphalt", "gravel", "snow", "snow"),
    ),
    Character(
        "Spiral bridges", "A mountain road that climbs by looping over itself.", ("Spirals", "Curls", "Viaducts"),
        ("coast", "forest", "parkland"), ("sports", "kart", "muscle"),
        sections=(pigtail, esses, pigtail, fast_bend, tightening), extras=(hairpin, tunnel),
        width=9.5, verge=3, heights=(0, 70), edges="none",
    ),
)  # fmt: skip

STUNT_COURSES = (
    Character(
        "Loops", "Keep your foot down and the wheel straight.", ("Loops", "Hoops", "Somersault"),
        ("parkland", "coast", "speedway"), ("sports", "muscle", "hatchback"),
        sections=(double_loop, fast_esses, loop), extras=(dip, chicane),
        width=12, verge=2, heights=(0, 14, 18, 12),
    ),
    Character(
        "Gap jumps", "From deck to deck, with nothing in between.", ("Gaps", "Flight", "Stepping Stones"),
        ("canyon", "harbour", "coast"), ("buggy", "rally", "pickup"),
        sections=(gap, gap, esses, gap), extras=(chute,),
        width=13, verge=2, heights=(30, 6), edges="rail",
    ),
    Character(
        "Wall rides", "Corners that stand on their side. Speed holds you up.", ("Walls", "Velodrome", "Whirl"),
        ("harbour", "speedway", "forest"), ("racer", "sports", "kart"),
        sections=(wall_ride, chicane, wall_ride, wall_ride, fast_esses), extras=(tunnel, loop),
        width=12, verge=2, heights=(0, 10, 20),
    ),
    Character(
        "Helter-skelter", "Round and round to the top, and then all the way down.", ("Tower", "Helix", "Skelter"),
        ("harbour", "alpine", "parkland"), ("hatchback", "sports", "rally"),
        opening=(helix_up,), sections=(loop, chicane), extras=(gap, ledge), ending=(helix_down,),
        width=11, verge=2, heights=(0, 45, 45, 45), edges="rail",
    ),
    Character(
        "Corkscrews", "The road rolls right over. Trust it.", ("Twister", "Roll", "Corkscrew"),
        ("forest", "coast", "canyon"), ("muscle", "racer", "sports"),
        sections=(corkscrew, double_apex, corkscrew), extras=(chute, chicane),
        width=11, verge=2, heights=(0, 16, 8),
    ),
    Character(
        "High wire", "Far above the ground, and often with no rail.", ("Skyway", "Wire", "Catwalk"),
        ("alpine", "canyon", "harbour"), ("kart", "hatchback", "rally"),
        opening=(helix_up,), sections=(ledge, gap, ledge), extras=(dip, ledge),
        width=12, verge=2, heights=(0, 40, 50, 45), edges="rail",
    ),
    Character(
        "Bobsleigh", "A steep chute of high bankings, from the top of a tower.", ("Chute", "Luge", "Slide"),
        ("alpine", "forest", "canyon"), ("kart", "hatchback", "buggy"),
        opening=(chute,), sections=(wall_ride, chute, tunnel, chute), extras=(dip,),
        width=11, verge=2, heights=(90, 0),
    ),
    Character(
        "One of everything", "A loop, a corkscrew, a wall ride and a gap.", ("Circus", "Carnival", "Medley"),
        ("speedway", "parkland", "alpine", "coast"), ("sports", "rally", "racer"),
        sections=(loop, corkscrew, wall_ride, gap), extras=(chicane,),
        width=12, verge=2, heights=(4, 4),
    ),
)  # fmt: skip

CHARACTERS: dict[RoadKind, tuple[Character, ...]] = {
    "circuit": CIRCUITS,
    "stage": STAGES,
    "stunt course": STUNT_COURSES,
}
