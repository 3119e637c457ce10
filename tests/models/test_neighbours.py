import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from models.geometry.neighbours import pairs_within


@given(st.integers(0, 1000), st.integers(0, 40), st.floats(0.5, 60.0))
def test_pairs_within_finds_what_comparing_every_pair_does(seed, count, reach):
    first, second = np.random.default_rng(seed).uniform(-50, 50, (2, count, 2))
    distances = np.linalg.norm(first[:, None] - second, axis=2)
    ours, theirs, distance = pairs_within(first, second, reach)
    assert sorted(zip(ours, theirs, strict=True)) == sorted(zip(*np.nonzero(distances < reach), strict=True))
    assert np.allclose(distance, distances[ours, theirs])
