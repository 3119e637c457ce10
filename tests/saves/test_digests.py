import re

import pytest

from models.cars.spec import parse_car
from models.formats.files import Source
from tests.helpers import SAMPLES

CAR = (SAMPLES / "format-1" / "car.toml").read_text("utf-8")
WORDS = {"name": '"Other"', "description": '"Other"', "style": '"muscle"', "paint": '"#010203"', "trim": '"#010203"'}


@pytest.mark.parametrize("key", [key for key in re.findall(r"^(\w+) =", CAR, re.MULTILINE) if key != "format"])
def test_a_cars_digest_changes_only_when_what_is_simulated_does(key):
    def nudged(number):
        return str(int(number[0]) + 1) if number[0].isdigit() else str(float(number[0]) * 0.99)

    (value,) = re.findall(rf"^{key} = (.*)", CAR, re.MULTILINE)
    edited = WORDS.get(key) or re.sub(r"[\d.]+", nudged, value)
    before, after = (
        parse_car(Source("", CAR.replace(f"{key} = {value}", f"{key} = {new}"))) for new in (value, edited)
    )
    assert before.source != after.source
    assert (before.digest == after.digest) == (before.settings == after.settings)
