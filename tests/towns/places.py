"""The hamlet as a made-up town and as a real one, with two routes."""

from functools import cache

from msgspec.structs import replace

from models.catalogue import with_route
from models.towns.file import town_source
from models.towns.routes.planning import plan_route

from .maps import hamlet

CLICKS = {
    "North": [(60, 0), (120, 60), (60, 120), (0, 60)],
    "West": [(-60, 0), (-120, 60), (-60, 120), (0, 60)],
}


@cache
def real_hamlet():
    return town_source(replace(hamlet().town, name="Hometown", centre=(51.5, -0.1)))


@cache
def routed(source, name="North", closed=True):
    return with_route(source, plan_route(hamlet().town.site, CLICKS[name], closed, name).path)
