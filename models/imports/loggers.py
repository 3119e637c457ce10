"""Turns the letters that GPS loggers put among their numbers into something that the table reader takes."""

import re

from models.formats.files import Source

HEMISPHERES = ("N/S", "E/W")
SIGNS = {"N": "1", "S": "-1", "E": "1", "W": "-1"}
SEPARATOR = r"[,;\t|]"
END_OF_CELL = r'(?=[ "]*(?:[,;\t|\r\n]|\Z))'
# Columbus loggers write "49.07N" under "LATITUDE N/S".
SHARED_COLUMNS = re.compile(rf"(?i)(latitude) (N/S)({SEPARATOR})(longitude) (E/W)")
MAX_HEADER_OFFSET = 16_384  # characters within which the header is looked for


def with_hemispheres_apart(source: Source) -> Source:
    """Gives the hemispheres columns of their own, if they share those of the latitude and the longitude."""
    if not (header := SHARED_COLUMNS.search(source.text, 0, MAX_HEADER_OFFSET)):
        return source
    separator = header[3]
    rows = source.text[header.end() :]
    for letter in SIGNS:
        rows = re.sub(rf"{letter}(?<=\d{letter}){END_OF_CELL}", separator + letter, rows)
    return source._replace(text=source.text[: header.start()] + separator.join(header.group(1, 2, 4, 5)) + rows)


def with_hemispheres_as_signs(source: Source) -> Source:
    """Turns each N, S, E or W into 1 or -1, row by row, since a ride may cross the equator or the prime meridian."""
    text = source.text
    for letter, sign in SIGNS.items():
        for written in (letter, letter.lower()):
            # A pattern that starts with a plain letter is searched for many times faster.
            text = re.sub(rf'{written}(?<=[,;\t| "]{written}){END_OF_CELL}', sign, text)
    return source._replace(text=text)


def without_metres(source: Source) -> Source:
    """Drops the unit, for loggers that write a height as "374.8 m"."""
    text = source.text + "\n"
    for following in ",;\t\r\n":
        text = text.replace(f" m{following}", following)
    return source._replace(text=text)
