"""The things that stand beside a road. Each is built at the origin, in one colour, facing +X."""

from . import buildings, nature, race_day, shipping

KINDS = nature.KINDS | buildings.KINDS | shipping.KINDS | race_day.KINDS
