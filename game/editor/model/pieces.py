"""What the editor's palette offers, shelf by shelf."""

from typing import Any, Literal, NamedTuple, get_args

from models.tracks.schema import LandmarkName, PropName

Shelf = Literal["stunts", "road", "props", "landmarks"]
# A stunt reshapes the road, a mark sits on it, paint covers a stretch of it, and the rest stand anywhere.
Placing = Literal["stunt", "mark", "paint", "props", "landmarks"]


class Piece(NamedTuple):
    name: str
    placing: Placing
    about: str
    key: str  # the setting that it changes
    value: Any

    @property
    def label(self) -> str:
        return self.name.capitalize()

    @property
    def goes_on_the_road(self) -> bool:
        return self.placing in ("stunt", "mark", "paint")


LOOP = Piece("loop", "stunt", "Right over the top. Hold the throttle, and do not steer.", "stunt", "loop")
CORKSCREW = Piece("corkscrew", "stunt", "A long barrel roll.", "stunt", "corkscrew")
GAP = Piece("gap", "stunt", "A ramp, thin air, and a landing.", "stunt", "gap")
JUMP = Piece("jump", "stunt", "A kicker, with a straight to land on.", "jump", 1.25)
WALL_RIDE = Piece("wall ride", "stunt", "A bend so steep that only speed holds you up.", "bank", 60.0)
BOOST_PAD = Piece("boost pad", "mark", "It fires a car forwards.", "boost", True)
TUNNEL = Piece("tunnel", "paint", "Drag along the road for a longer one.", "tunnel", True)
CHECKPOINT = Piece("checkpoint", "mark", "A car that falls comes back here.", "checkpoint", True)
PILLARS = Piece(
    "pillars", "paint", "A deck, which the land does not rise to. Raise it with its points.", "raised", True
)

SHELVES: dict[Shelf, tuple[Piece, ...]] = {
    "stunts": (LOOP, CORKSCREW, GAP, JUMP, WALL_RIDE, BOOST_PAD, TUNNEL, CHECKPOINT),
    "road": (
        Piece("asphalt", "paint", "The most grip.", "surface", "asphalt"),
        Piece("gravel", "paint", "Loose, and made for sliding.", "surface", "gravel"),
        Piece("snow", "paint", "The least grip.", "surface", "snow"),
        PILLARS,
        Piece("wall", "paint", "Concrete along both edges.", "edges", "wall"),
        Piece("rail", "paint", "A steel barrier along both edges.", "edges", "rail"),
        Piece("fence", "paint", "It scatters, and stops nothing.", "edges", "fence"),
        Piece("open edge", "paint", "No barrier, so a car can leave the road.", "edges", "none"),
    ),
    "props": tuple(
        Piece(kind, "props", "Loose, to be knocked flying. Drop one on another to stack them.", "kind", kind)
        for kind in get_args(PropName)
    ),
    "landmarks": tuple(
        Piece(kind, "landmarks", "It turns to face the road.", "kind", kind) for kind in get_args(LandmarkName)
    ),
}


def shelf_of(piece: Piece) -> Shelf:
    return next(shelf for shelf, pieces in SHELVES.items() if piece in pieces)
