import pytest

from .stand_ins import StandIns


@pytest.fixture
def stand_ins():
    with StandIns() as running:
        yield running
