"""Fetches the heights of the land, as Terrarium tiles: web map tiles whose colours are metres."""

import math
import struct

import numpy as np
from panda3d.core import PNMImage, StringStream, Texture

from models.geometry.mesh import Array
from models.towns.heights import HeightGrid
from models.towns.map import Progress
from models.towns.sources.heights import CELL, HIGHEST_LAND, LOWEST_LAND, grid_places, height_grid, interpolated
from models.towns.sources.projection import EQUATOR_RADIUS, Bounds, Projection, wrapped

from .client import ServiceError, Terms, TryAgainError, fetch

TERMS = Terms("heights", silence=15.0, total=30.0, max_bytes=2_000_000, pauses=(1.0, 4.0))
TILE_FIELDS = ("{z}", "{x}", "{y}")
TILE_PIXELS = 256
PNG_START = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">IIB", TILE_PIXELS, TILE_PIXELS, 8)  # 8 bits a channel
DEEPEST_SEA = -11_000.0  # m; a lower number marks a void
CREDIT = (
    "Heights: Mapzen's Terrain Tiles. SRTM, GMTED2010 and 3DEP courtesy of the U.S. Geological Survey; ETOPO1, NOAA"
)
# The tiles blend national surveys, each of which asks for its own words. These bounds are generous.
REGIONAL_CREDITS = (
    (
        Bounds(50.0, -180.0, 90.0, 180.0),
        "ArcticDEM: created from DigitalGlobe, Inc., imagery and funded under National Science Foundation awards "
        "1043681, 1559691, and 1542736",
    ),
    (Bounds(-45.0, 112.0, -9.0, 155.0), "© Commonwealth of Australia (Geoscience Australia) 2017"),
    (Bounds(46.3, 9.4, 49.1, 17.3), "© offene Daten Österreichs \N{EN DASH} Digitales Geländemodell (DGM) Österreich"),
    (
        Bounds(41.6, -141.1, 84.0, -52.0),
        "Contains information licensed under the Open Government Licence \N{EN DASH} Canada",
    ),
    (
        Bounds(27.0, -32.0, 72.0, 45.0),
        "Produced using Copernicus data and information funded by the European Union - EU-DEM layers",
    ),
    (Bounds(14.4, -118.5, 32.8, -86.6), "Source: INEGI, Continental relief, 2016"),
    (
        Bounds(-48.0, 166.0, -34.0, 179.0),
        "Copyright 2011 Crown copyright (c) Land Information New Zealand and the New Zealand Government",
    ),
    (Bounds(57.8, 4.0, 81.0, 34.0), "© Kartverket"),
    (Bounds(49.8, -8.7, 61.0, 1.9), "© Environment Agency copyright and/or database right 2015. All rights reserved"),
)


def height_credits(projection: Projection) -> list[str]:
    return [
        CREDIT,
        *(f"Heights: {words}" for bounds, words in REGIONAL_CREDITS if bounds.contain(np.array(projection))),
    ]


async def fetch_heights(address: str, projection: Projection, size: float, progress: Progress) -> HeightGrid:
    """A tile that only the distant land needs may be missing. Raises ServiceError."""
    places = grid_places(projection, size)
    zoom = math.ceil(
        math.log2(math.tau * EQUATOR_RADIUS * math.cos(math.radians(projection.latitude)) / CELL / TILE_PIXELS)
    )
    pixels = _pixels(places, projection, zoom)
    tiles = np.floor(pixels / TILE_PIXELS).astype(int)
    corner = tiles.min(axis=(0, 1))
    essential = np.unique(tiles[projection.bounds(0.5 * size).contain(places)], axis=0).tolist()
    distant = [tile for tile in np.unique(tiles.reshape(-1, 2), axis=0).tolist() if tile not in essential]
    mosaic = np.full((tiles.max(axis=(0, 1)) - corner + 1) * TILE_PIXELS, np.nan)
    for done, (row, column) in enumerate(essential + distant):
        share = done / len(essential + distant)
        try:
            tile = await _fetch_tile(_tile_address(address, zoom, column % 2**zoom, row), progress, share)
        except ServiceError:
            if done < len(essential):
                raise
            continue
        top, left = (np.array([row, column]) - corner) * TILE_PIXELS
        mosaic[top : top + TILE_PIXELS, left : left + TILE_PIXELS] = tile
    # A pixel's height is that at its middle.
    heights = interpolated(mosaic, *np.moveaxis(pixels - corner * TILE_PIXELS - 0.5, -1, 0))
    if np.isnan(heights).all():
        raise ServiceError("The heights service has none for this place.")
    return height_grid(heights)


def tile_heights(png: bytes) -> Array:
    """In m, with rows from north to south. Raises TryAgainError."""
    image, texture = PNMImage(), Texture()
    if not (png.startswith(PNG_START) and image.read(StringStream(png), "tile.png") and texture.load(image)):
        raise TryAgainError("sent a tile that cannot be read")
    colours = np.frombuffer(bytes(texture.get_ram_image_as("RGB")), np.uint8).reshape(TILE_PIXELS, TILE_PIXELS, 3)
    heights = colours[::-1] @ (256.0, 1.0, 1.0 / 256.0) - 32768.0
    return np.where((heights < DEEPEST_SEA) | (heights > HIGHEST_LAND), np.nan, np.maximum(heights, LOWEST_LAND))


async def _fetch_tile(address: str, progress: Progress, share: float) -> Array:
    def tell(happening: str, received: int) -> None:
        progress(happening or "Downloading the heights", share)

    return tile_heights(await fetch(TERMS, address, tell, check=tile_heights))


def _tile_address(address: str, *numbers: int) -> str:
    """An address with no fields in it is that of the folder above the zoom levels."""
    if not any(field in address for field in TILE_FIELDS):
        address = f"{address.rstrip('/')}/{'/'.join(TILE_FIELDS)}.png"
    for field, number in zip(TILE_FIELDS, numbers, strict=True):
        address = address.replace(field, str(number))
    return address


def _pixels(places: Array, projection: Projection, zoom: int) -> Array:
    """Rows and columns in the Web Mercator picture of the world. Columns run on past the 180th meridian."""
    longitude = projection.longitude + wrapped(places[..., 1] - projection.longitude)
    down = 0.5 - np.arcsinh(np.tan(np.radians(places[..., 0]))) / math.tau
    return np.asarray(np.stack([down, 0.5 + longitude / 360.0], axis=-1) * TILE_PIXELS * 2**zoom)
