"""A town's megabytes travel apart from its route, in pieces, so that other messages pass between them."""

from collections.abc import Iterator

from models.towns.parts import data_digest

from .messages import TOWN_PIECE_BYTES, ProtocolError, TownOffer, TownPiece

KEPT_TOWNS = 2


def town_offer(data: bytes) -> TownOffer:
    return TownOffer(data_digest(data), len(data))


def town_pieces(offer: TownOffer, data: bytes, start: int = 0) -> Iterator[TownPiece]:
    for offset in range(start, len(data), TOWN_PIECE_BYTES):
        yield TownPiece(offer, offset, data[offset : offset + TOWN_PIECE_BYTES])


class ReceivedTowns:
    """The latest few, whole or in part. They are held in memory alone."""

    def __init__(self) -> None:
        self._towns: dict[TownOffer, bytes | bytearray] = {}  # A whole one is `bytes`. The latest comes last.

    def bytes_of(self, offer: TownOffer) -> int:
        """How much of it has come."""
        return len(self._towns.get(offer, b""))

    def whole(self, offer: TownOffer) -> bytes | None:
        data = self._towns.get(offer)
        return data if isinstance(data, bytes) else None

    def take(self, piece: TownPiece) -> None:
        """One that does not come next is ignored, as it may have been asked for twice. Raises ProtocolError."""
        offer = piece.town
        if piece.offset != self.bytes_of(offer):
            return
        data = self._towns.pop(offer, bytearray())
        data += piece.data
        if len(data) >= offer.size:
            data = bytes(data)
            if town_offer(data) != offer:
                raise ProtocolError("the town is damaged")
        self._towns[offer] = data
        if len(self._towns) > KEPT_TOWNS:
            del self._towns[next(iter(self._towns))]
