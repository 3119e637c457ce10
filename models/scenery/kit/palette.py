"""Colours that are the same in every theme."""

import numpy as np

from models.geometry.material import Material
from models.geometry.mesh import rgb

BARK = rgb("#6b4a35")
WHITE = rgb("#f6f3ec")
DARK = rgb("#2b2d3a")
STEEL = rgb("#8b90a0")
SNOW_CAP = rgb("#f4f8ff", Material.SNOW)
TILES = rgb("#d0603c", Material.CONCRETE)
WINDOW = rgb("#39466b", Material.GLASS)
LAMP_GLOW = rgb("#ffd98a", Material.LAMP)
LIT_WINDOW = rgb("#ffd98a", Material.WINDOW)
BRIGHT = np.array([rgb(code) for code in ("#e8452c", "#ffd23f", "#2e8be6", "#f6f3ec", "#2a9d9a", "#33334a", "#f08cae")])
