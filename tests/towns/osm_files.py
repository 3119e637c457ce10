"""Small OpenStreetMap files, drawn in metres."""

from xml.sax.saxutils import quoteattr

import numpy as np

from models.towns.sources.projection import Projection

CENTRE = (61.21, 24.83)


def square(x, y, side):
    """Anticlockwise, and closed."""
    half = side / 2
    return [
        (x - half, y - half),
        (x + half, y - half),
        (x + half, y + half),
        (x - half, y + half),
        (x - half, y - half),
    ]


class OsmFile:
    """Ways share a node wherever they share a point. In a tag's key, `__` stands for a colon."""

    def __init__(self, centre=CENTRE, first_id=1, id_step=1):
        self.projection = Projection(*centre)
        self.first_id, self.id_step = first_id, id_step
        self.nodes, self.ways, self.relations = {}, [], []
        self.lacking = set()  # points that ways name and the file leaves out
        self.bounds = None  # m to each side

    def node(self, x, y, **tags):
        number, own_tags = self.nodes.setdefault((x, y), (self._id(self.nodes), {}))
        own_tags.update(tags)
        return number

    def way(self, points, **tags):
        self.ways.append((self._id(self.ways), [self.node(*point) for point in points], tags))
        return self.ways[-1][0]

    def multipolygon(self, outer, inner=(), **tags):
        members = [(way, "outer") for way in outer] + [(way, "inner") for way in inner]
        self.relations.append((self._id(self.relations), members, {"type": "multipolygon", **tags}))

    def elements(self):
        places = self.projection.to_degrees(np.array(list(self.nodes), float).reshape(-1, 2))
        for (point, (number, tags)), (latitude, longitude) in zip(self.nodes.items(), places, strict=True):
            if point not in self.lacking:
                yield f'<node id="{number}" lat="{latitude:.7f}" lon="{longitude:.7f}">{_tags(tags)}</node>'
        for number, nodes, tags in self.ways:
            references = "".join(f'<nd ref="{node}"/>' for node in nodes)
            yield f'<way id="{number}">{references}{_tags(tags)}</way>'
        for number, members, tags in self.relations:
            references = "".join(f'<member type="way" ref="{way}" role="{role}"/>' for way, role in members)
            yield f'<relation id="{number}">{references}{_tags(tags)}</relation>'

    def xml(self, order=list):
        lines = order(list(self.elements()))
        if self.bounds:
            south, west, north, east = self.projection.bounds(self.bounds)
            lines.insert(0, f'<bounds minlat="{south}" minlon="{west}" maxlat="{north}" maxlon="{east}"/>')
        return "\n".join(['<?xml version="1.0" encoding="UTF-8"?>', '<osm version="0.6">', *lines, "</osm>\n"]).encode()

    def write(self, path, **options):
        path.write_bytes(self.xml(**options))
        return path

    def grid(self, x=0, y=0, streets=3, block=80):
        lines = [block * (index - (streets - 1) / 2) for index in range(streets)]
        for index, line in enumerate(lines, 1):
            self.way([(x + along, y + line) for along in lines], highway="residential", name=f"Row {index}")
            self.way([(x + line, y + along) for along in lines], highway="residential", name=f"Lane {index}")
        return self

    def _id(self, things):
        return self.first_id + self.id_step * len(things)


def village(**options):
    """Four blocks, with a house in each."""
    file = OsmFile(**options).grid()
    for x, y in square(0, 0, 80)[:-1]:
        file.way(square(x, y, 12), building="house")
    file.node(5, 5, place="village", name="Littleton")
    return file


def _tags(tags):
    return "".join(f"<tag k={quoteattr(key.replace('__', ':'))} v={quoteattr(value)}/>" for key, value in tags.items())
