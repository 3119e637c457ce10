"""A track that the server holds, ready to be sent or built."""

from dataclasses import dataclass

from game.online.protocol.content import built_in_tracks, pack_track, track_digest, unpack_track
from game.online.protocol.messages import PackedTrack, TrackOffer
from models.catalogue import build_track, with_route
from models.formats.files import FileError, Source
from models.towns.file import is_town, parse_town
from models.towns.parts import town_parts
from models.tracks.track import Track

from .names import visible_text


@dataclass(eq=False)
class Candidate:
    offer: TrackOffer
    packed: PackedTrack
    town: bytes = b""  # the data, for a town
    open_town: "Candidate | None" = None  # For a route, its town with no route, where the lobby can be.
    added: bool = False  # by the host
    last_driven: int = -1  # the round's number

    def build(self) -> Track:
        """It is slow. Raises FileError or ProtocolError."""
        track = build_track(built_in_tracks().get(self.offer.digest) or unpack_track(self.packed, self.town))
        if not track.route:
            raise FileError(f"{track.name} has no road to race on")
        return track


def candidate_for(title: str, source: Source) -> Candidate:
    """Raises FileError."""
    packed = pack_track(source)
    if not is_town(source):
        return Candidate(TrackOffer(title, track_digest(source)), packed)
    file, parts = parse_town(source), town_parts(source)
    open_town = candidate_for(visible_text(file.name) or "Town", with_route(source, None)) if file.route else None
    return Candidate(TrackOffer(title, track_digest(parts.source()), packed.town), packed, parts.data, open_town)
