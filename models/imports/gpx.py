"""Reads a ride, a run or a planned route from GPX. It streams, since most of a recording is of no use here."""

from xml.parsers import expat

from models.formats.files import FileError, Source

from .survey import MOST_PLACES, Place, Survey, survey_of, too_many_places

DEEPEST = 32  # elements inside each other
SEGMENT, ROUTE, WAYPOINT = "/gpx/trk/trkseg", "/gpx/rte", "/gpx/wpt"
POINTS = {f"{SEGMENT}/trkpt": SEGMENT, f"{ROUTE}/rtept": ROUTE}
HEIGHTS = {f"{point}/ele": piece for point, piece in POINTS.items()}
NAMES = ("/gpx/trk/name", "/gpx/rte/name", "/gpx/metadata/name", "/gpx/name")  # the best first


class _Reader:
    def __init__(self, name: str) -> None:
        self.pieces: dict[str, list[list[Place]]] = {SEGMENT: [], ROUTE: []}
        self.names: dict[str, str] = {}
        self.waypoints = self._places = 0
        self.text: list[str] = []
        self._name, self._paths = name, [""]

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(self._paths) > DEEPEST:
            raise FileError(f"{self._name}: nested too deeply")
        self._paths.append(path := f"{self._paths[-1]}/{tag.rpartition(':')[2][:20].lower()}")
        self.text.clear()
        if path in POINTS:
            self._places += 1
            if self._places > MOST_PLACES:
                raise too_many_places(self._name)
            if "lat" not in attributes or "lon" not in attributes:
                raise ValueError("a point lacks its lat or its lon")
            self.pieces[POINTS[path]][-1].append((float(attributes["lat"]), float(attributes["lon"]), None))
        elif path in self.pieces:
            self.pieces[path].append([])
        elif path == WAYPOINT:
            self.waypoints += 1

    def end(self, _tag: str) -> None:
        path = self._paths.pop()
        if path in HEIGHTS and (height := "".join(self.text).strip()):
            piece = self.pieces[HEIGHTS[path]][-1]
            piece[-1] = (*piece[-1][:2], float(height))
        elif path in NAMES and (name := "".join(self.text).strip()):
            self.names.setdefault(path, name)

    def refuse_entity(self, *_: object) -> None:
        raise FileError(f"{self._name}: it defines XML entities, which no GPX file needs")


def read_gpx(source: Source) -> Survey:
    """Raises FileError."""
    reader, parser = _Reader(source.name), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = reader.start, reader.end
    parser.CharacterDataHandler, parser.EntityDeclHandler = reader.text.append, reader.refuse_entity
    parser.buffer_text = True
    try:
        parser.Parse(source.text.lstrip(), True)
    except FileError:
        raise
    except (expat.ExpatError, ValueError) as error:
        where = f": line {parser.CurrentLineNumber}" * isinstance(error, ValueError)
        raise FileError(f"{source.name}: not GPX that can be read ({str(error)[:150]}{where})") from error
    tracks, routes = ([*filter(None, reader.pieces[kind])] for kind in (SEGMENT, ROUTE))
    if reader.waypoints and not (tracks or routes):
        raise FileError(f"{source.name}: it has only waypoints, and no track or route through them")
    notes = [f"Its waypoints ({reader.waypoints}) are not part of the road."] * bool(reader.waypoints)
    notes += ["It has both a track and a route. The track is used."] * bool(tracks and routes)
    title = next((reader.names[path] for path in NAMES if path in reader.names), "")
    return survey_of(source.name, tracks or routes, title, notes)
