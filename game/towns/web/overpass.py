"""Fetches the map of a square from an Overpass service, in one request."""

import math

from models.towns.map import HORIZON_MARGIN, MARGIN, Progress
from models.towns.sources.opening import PEEK_BYTES, failure_remark
from models.towns.sources.projection import Projection
from models.towns.sources.tags import AREA_KEYS, NOT_AREA_NATURALS, SPOT_KEYS

from .client import ServiceError, Terms, TooLargeError, TryAgainError, fetch

QUERY_SECONDS = 120  # for which the service may work; it admits a modest request more readily
QUEUE_SECONDS = 30  # for which it may hold a request first: 15 s for a slot, and 15 s for memory
# Its operators ask for a pause of 30 s after a refusal.
TERMS = Terms("map", QUERY_SECONDS + QUEUE_SECONDS + 10, total=600.0, max_bytes=300_000_000, pauses=(30.0, 60.0, 90.0))
TYPICAL_BYTES_PER_SQUARE_METRE = 1.5  # the service does not say how long its answer will be


def map_query(projection: Projection, size: float) -> str:
    """In Overpass QL. It asks for no editors' names, and for the coast and place names out to the horizon."""
    near, far = (
        ",".join(f"{side:.5f}" for side in projection.bounds(0.5 * size + margin))
        for margin in (MARGIN, HORIZON_MARGIN)
    )
    area_keys = "|".join(sorted(AREA_KEYS | {"highway", "waterway", "railway"}))
    multipolygon = 'relation["type"="multipolygon"]'
    return f"""[out:xml][timeout:{QUERY_SECONDS}];
(
  way({near});
  node[~"^({"|".join(sorted(SPOT_KEYS))})$"~"."]({near});
  {multipolygon}[~"^({area_keys})$"~"."]["natural"!~"^({"|".join(NOT_AREA_NATURALS)})$"]({near});
  {multipolygon}["place"="square"]({near});
  way["natural"="coastline"]({far});
  node["place"]({far});
);
(._;>;);
out body qt;"""


async def fetch_map(address: str, projection: Projection, size: float, progress: Progress) -> bytes:
    """As XML. Raises ServiceError."""

    def tell(happening: str, received: int) -> None:
        usual = f"Downloading the map: {received / 1e6:.1f} MB" if received else "Waiting for the map service"
        progress(happening or usual, 1.0 - math.exp(-received / (TYPICAL_BYTES_PER_SQUARE_METRE * size * size)))

    try:
        return await fetch(TERMS, address, tell, form={"data": map_query(projection, size)}, check=_check_whole)
    except TooLargeError as error:
        raise ServiceError(f"{error} Try a smaller size.") from error


def _check_whole(answer: bytes) -> None:
    """An answer that has begun has the status 200, whatever then goes wrong."""
    if remark := failure_remark(answer):
        # The same request would only use the service up again.
        raise ServiceError(f"The map service gave up part of the way ({remark}). Try a smaller size, or again later.")
    if b"<osm" not in answer[:PEEK_BYTES] and answer.strip():
        if b"runtime error" in answer[:PEEK_BYTES]:
            raise TryAgainError("is busy")
        raise ServiceError("The map service's answer is not a map. Check its address in Options.")
    if not answer[-PEEK_BYTES:].rstrip().endswith(b"</osm>"):
        raise TryAgainError("was cut off")
