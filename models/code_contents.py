"""What a share code holds: a road or a made-up town, and perhaps a time."""

import msgspec

from .formats.codes import read_code
from .towns.codes import TownCode
from .tracks.packing import PackedTrack, not_understood


class CodeContents(msgspec.Struct, array_like=True, omit_defaults=True):
    road: PackedTrack | None
    time_to_beat: msgspec.Raw
    """It is left unread here, since only the game knows what a lap is."""
    town: TownCode | None = None

    def __post_init__(self) -> None:
        if bool(self.road) == bool(self.town):
            raise ValueError("it must hold one road or one town")

    @property
    def track(self) -> PackedTrack | TownCode:
        track = self.road or self.town
        assert track
        return track


def contents_of(code: str) -> CodeContents:
    """Raises FileError."""
    try:
        return msgspec.msgpack.decode(read_code(code), type=CodeContents)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise not_understood(error) from error
