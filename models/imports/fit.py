"""Reads an activity or a course from FIT, which watches and bicycle computers record."""

import struct
from itertools import groupby
from typing import Any

import fitdecode
import numpy as np
from fitdecode.types import BASE_TYPES, FieldDefinition

from models.formats.files import FileError

from .survey import Survey, survey_of

# Decoding is slow, so it stops after this much work, which is 15 to 40 hours of recording. Each field counts as one.
MAX_WORK = 1_000_000
MESSAGE_WORK = 2  # what a message costs besides its fields
# These numbers are from Garmin's FIT profile.
RECORD = 20
COURSE = 31
LATITUDE = 0
LONGITUDE = 1
ALTITUDE = 2
ENHANCED_ALTITUDE = 78
COURSE_NAME = 5
UNUSED_FIELD = 255
STRING = 7
DEGREES_PER_SEMICIRCLE = 180.0 / 2**31
ALTITUDE_STEP = 0.2  # m
ALTITUDE_OFFSET = 500.0  # m

PLACE_FIELDS = (LATITUDE, LONGITUDE, ENHANCED_ALTITUDE, ALTITUDE)
WANTED_FIELDS = {RECORD: PLACE_FIELDS, COURSE: (COURSE_NAME,)}
# The library raises more than its own errors on a damaged file.
DECODING_ERRORS = (fitdecode.FitError, struct.error, AssertionError, KeyError, ValueError, TypeError)


def read_fit(name: str, content: bytes) -> Survey:
    """A file that was cut short, as by a flat battery, gives what came before. Raises FileError."""
    records: list[tuple[int | None, ...]] = []
    title = ""
    notes = []
    work = 0
    frames = fitdecode.FitReader(
        content, processor=None, check_crc=fitdecode.CrcCheck.DISABLED, error_handling=fitdecode.ErrorHandling.IGNORE
    )
    try:
        for frame in frames:
            work += MESSAGE_WORK
            if frame.frame_type == fitdecode.FIT_FRAME_DEFINITION:
                work += len(frame.field_defs) + len(frame.dev_field_defs)
                _keep_only_wanted_fields(frame)
            elif frame.frame_type == fitdecode.FIT_FRAME_DATA:
                work += len(frame.fields)
                values = {field.def_num: field.raw_value for field in frame.fields}
                if frame.global_mesg_num == RECORD:
                    records.append(tuple(map(values.get, PLACE_FIELDS)))
                elif frame.global_mesg_num == COURSE:
                    title = str(values.get(COURSE_NAME) or "")
            if work > MAX_WORK:
                notes.append(f"Only its first {len(records):,} points are read. For the rest, export it as GPX.")
                break
    except DECODING_ERRORS as error:
        if not records:
            raise FileError(f"{name}: not a FIT file that can be read ({str(error)[:150]})") from error
        notes.append("The file is cut short or damaged. What comes before that is used.")
    table = np.array(records, float).reshape(-1, len(PLACE_FIELDS))
    enhanced_altitude, altitude = table[:, 2], table[:, 3]
    heights = np.where(np.isnan(enhanced_altitude), altitude, enhanced_altitude) * ALTITUDE_STEP - ALTITUDE_OFFSET
    return survey_of(name, [np.column_stack([table[:, :2] * DEGREES_PER_SEMICIRCLE, heights])], [title], notes)


def _keep_only_wanted_fields(definition: Any) -> None:
    """Has the reader take each run of other fields as one string, since decoding them is most of its work."""
    numbers = set(WANTED_FIELDS.get(definition.global_mesg_num, ()))

    def take(field: Any) -> bool:
        single = definition.global_mesg_num == COURSE or field.size == field.base_type.size
        if wanted := not field.is_dev and field.def_num in numbers and single:
            numbers.remove(field.def_num)
        return bool(wanted)

    fields = []
    for wanted, run in groupby(definition.all_field_defs, take):
        if wanted:
            fields += [FieldDefinition(None, field.def_num, field.base_type, field.size) for field in run]
        elif size := sum(field.size for field in run):
            fields.append(FieldDefinition(None, UNUSED_FIELD, BASE_TYPES[STRING], size))
    definition.field_defs, definition.dev_field_defs = fields, []
