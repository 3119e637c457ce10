"""Reads a ride, a run or a planned route from GPX."""

import re
from collections.abc import Sequence

import gpxpy
from gpxpy.gpx import GPXException, GPXRoutePoint, GPXTrackPoint

from models.formats.files import FileError, Source

from .survey import Place, Survey, survey_of

# Times and heart rates are most of a recording, and most of what it would take to read.
UNUSED = re.compile(r"<time>[^<]*</time>|<extensions>(?:(?!<extensions>).)*?</extensions>", re.DOTALL)


def read_gpx(source: Source) -> Survey:
    """Raises FileError."""
    if "<!ENTITY" in source.text:
        raise FileError(f"{source.name}: it defines XML entities, which no GPX file needs")
    try:
        gpx = gpxpy.parse(UNUSED.sub("", source.text).lstrip())
    except (GPXException, ValueError) as error:
        raise FileError(f"{source.name}: not GPX that can be read ({str(error)[:150]})") from error
    tracks = [_places(segment.points) for track in gpx.tracks for segment in track.segments if segment.points]
    routes = [_places(route.points) for route in gpx.routes if route.points]
    if gpx.waypoints and not (tracks or routes):
        raise FileError(f"{source.name}: it has only waypoints, and no track or route through them")
    notes = [f"Its waypoints ({len(gpx.waypoints)}) are not part of the road."] * bool(gpx.waypoints)
    notes += ["It has both a track and a route. The track is used."] * bool(tracks and routes)
    names = [*(track.name for track in gpx.tracks), *(route.name for route in gpx.routes), gpx.name]
    return survey_of(source.name, tracks or routes, next(filter(None, names), ""), notes)


def _places(points: Sequence[GPXTrackPoint | GPXRoutePoint]) -> list[Place]:
    return [(point.latitude, point.longitude, point.elevation) for point in points]
