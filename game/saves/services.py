"""The addresses of the web services that a town is fetched from, and what the player is told about them."""

from urllib.parse import urlsplit

from msgspec import Struct

SEARCH_CREDIT = "Search by Nominatim. Data © OpenStreetMap contributors"


class Services(Struct, frozen=True):
    search: str = "https://nominatim.openstreetmap.org/search"
    map: str = "https://overpass-api.de/api/interpreter"
    heights: str = "https://s3.amazonaws.com/elevation-tiles-prod/terrarium/{z}/{x}/{y}.png"


def host_of(address: str) -> str:
    """Empty unless it is a web address."""
    try:
        parts = urlsplit(address)
        usable = parts.scheme in ("http", "https") and parts.port != 0 and address.isprintable() and " " not in address
    except ValueError:
        return ""
    return (parts.hostname or "") if usable else ""


def address_problem(address: str) -> str:
    """Empty if there is none."""
    return "" if host_of(address) else "An address starts with https:// or http:// and a host's name, with no spaces."


def what_is_sent(services: Services) -> tuple[str, ...]:
    """For the player to read before the first request."""
    search, town_map, heights = (
        host_of(address) or "an address that is not valid"
        for address in (services.search, services.map, services.heights)
    )
    return (
        f"The name that you type is sent to {search}, when you press Enter.",
        f"The position of the square that you choose is sent to {town_map} for its map, "
        f"and to {heights} for the heights of its land.",
        "Each of them also sees your internet address and this game's name and version. Nothing else is sent.",
    )
