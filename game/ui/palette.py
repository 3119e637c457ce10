"""The interface's colours."""

from models.geometry.mesh import rgb

Rgba = tuple[float, float, float, float]

WHITE: Rgba = (1.0, 1.0, 1.0, 1.0)
MUTED: Rgba = (0.74, 0.78, 0.87, 1.0)
FAINT: Rgba = (1.0, 1.0, 1.0, 0.16)
INK: Rgba = (0.06, 0.08, 0.15, 1.0)
# Panels are opaque, because lettering in the scenery would show through them.
PANEL: Rgba = (0.07, 0.09, 0.17, 1.0)
GLASS: Rgba = (0.06, 0.08, 0.15, 0.6)
ACCENT: Rgba = (1.0, 0.71, 0.15, 1.0)
ALARM: Rgba = (1.0, 0.3, 0.25, 1.0)
# COOL marks time gained and ACCENT marks time lost. Colour-blind players can tell the two apart.
COOL: Rgba = (0.36, 0.8, 1.0, 1.0)


def from_code(code: str) -> Rgba:
    red, green, blue = rgb(code)[:3].tolist()
    return red, green, blue, 1.0
