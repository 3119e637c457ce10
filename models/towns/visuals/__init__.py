"""How a town looks, apart from its buildings."""

from .theme import town_theme
from .whole import town_visuals

__all__ = ["town_theme", "town_visuals"]
