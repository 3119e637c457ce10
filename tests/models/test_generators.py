"""A seed's road never changes, since people have records on it."""

from hashlib import sha256

import pytest

from models.catalogue import GENERATORS

# Of the texts that release 0.3.0 gives for the first 5 and the first 150 whole numbers.
PINS = {
    "random": {5: "9f69b1271ac6facd", 150: "e594c82111afbdef"},
    "stage": {5: "6ff19a6cdb04591c", 150: "eb66bdb18b9576cb"},
    "stunt": {5: "cd83cd6d23969197", 150: "5a87dd433df76aaf"},
}


@pytest.mark.parametrize("count", [5, pytest.param(150, marks=pytest.mark.soak)])
@pytest.mark.parametrize("kind", PINS)
def test_seeds_give_the_text_that_they_always_have(kind, count):
    texts = "".join(GENERATORS[kind](str(seed)).text for seed in range(count))
    assert sha256(texts.encode()).hexdigest()[:16] == PINS[kind][count]
