import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from models.geometry import curves


@given(
    seed=st.integers(0, 1000),
    axes=st.sampled_from([2, 3]),
    count=st.integers(0, 200),
    reach=st.floats(1.0, 300.0),
)
def test_the_nearest_point_is_the_one_that_measuring_to_them_all_finds(seed, axes, count, reach):
    chance = np.random.default_rng(seed)
    queries, points = (chance.uniform(-400.0, 400.0, (size, axes)) for size in (100, count))
    apart = np.linalg.norm(queries[:, None] - points, axis=2)
    least = apart.min(axis=1, initial=np.inf)
    within = least <= reach

    index, distance = curves.nearest(queries, points, reach)

    assert np.allclose(distance, np.where(within, least, np.inf))
    assert np.array_equal(apart[within, index[within]], least[within])
