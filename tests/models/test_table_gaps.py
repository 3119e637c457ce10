import numpy as np
import pytest

from models.formats.files import FileError, Source
from models.formats.table import read_table


def read(rows, gaps):
    return read_table(Source("log.csv", "time,lat,lon\n" + rows), ("lat", "lon"), gaps=gaps)


@pytest.mark.parametrize("gap", ["", " ", '""', "-", "NA", "N/A", "nan", "NaN", "null", "NULL"])
def test_a_missing_reading_is_a_gap_only_where_gaps_are_allowed(gap):
    rows = f"0,1.5,2\n1,{gap},{gap}\n,,\n2,{gap},4\n3,5"
    table, lines = read(rows, gaps=True)
    np.testing.assert_array_equal(table, [[1.5, 2], [np.nan, np.nan], [np.nan, 4], [5, np.nan]])
    assert list(lines) == [2, 3, 5, 6]
    with pytest.raises(FileError, match="row 3: lat: expected a number"):
        read(rows, gaps=False)


@pytest.mark.parametrize("mistake", ["north", "#N/A", "inf", "1e999", "--"])
def test_a_mistake_is_no_gap(mistake):
    with pytest.raises(FileError, match=f"row 3: lon: expected a number, got '{mistake}'"):
        read(f"0,1,2\n1,,{mistake}", gaps=True)
