"""A real town may show where someone lives, so the player is asked before one leaves their computer."""

from models.formats.files import Source

from .file import is_town, parse_town, town_of


def real_town_name(source: Source) -> str | None:
    """None for a made-up town, or any other track. It may take a second. Raises FileError."""
    if not is_town(source):
        return None
    town = town_of(parse_town(source))
    return town.name if town.centre else None


def privacy_warning(name: str, recipients: str) -> str:
    return (
        f"{name} is a real place, and may show where you live. {recipients} will get its name, its streets, its "
        "position on Earth and any route that you drive there, and can keep them."
    )
