"""Long tables are read in bulk. That must never change what a table means, and must cover what people save."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models.formats import table, table_rows
from models.formats.files import FileError, Source
from models.formats.table import read_table, read_table_file
from models.formats.table_bulk import read_bulk
from tests.tables import COLUMNS, tables

HEADER = "time,left,right\n"


def read(text, **options):
    return read_table(Source("t.csv", text), COLUMNS, **options)


def outcome(text, **options):
    try:
        values, lines = read(text, **options)
    except FileError as error:
        return str(error)
    return values.tobytes(), lines.tolist()


def nothing_in_bulk(*arguments):
    bulk = read_bulk(*arguments)
    none = np.zeros_like(bulk.is_row)
    return bulk._replace(is_row=none, is_comment=none)


@settings(max_examples=300)
@given(tables(), st.booleans(), st.booleans(), st.sampled_from([table.CHUNK_SIZE, 61]))
def test_bulk_and_line_by_line_agree_on_values_and_mistakes(text, past_units, gaps, chunk):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(table_rows, "read_bulk", nothing_in_bulk)
        expected = outcome(text, past_units=past_units, gaps=gaps)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(table, "CHUNK_SIZE", chunk)
        assert outcome(text, past_units=past_units, gaps=gaps) == expected


@pytest.mark.parametrize(
    ("header", "row", "left", "right"),
    [
        ("time,left,right", "{0},1.5,-2e-3", 1.5, -0.002),
        ("time;left;right", "{0};1,5;\N{MINUS SIGN}2\r", 1.5, -2),
        ("time,left,right", '"{0}", "1,5" ,"2"', 1.5, 2),
        ("time left right", "  {0}   1.5 2 ", 1.5, 2),
        ("right|time|left", "\t2 | {0} | 1.5||", 1.5, 2),
        ("time\tleft\tright", "{0}\ttrue\tFALSE", 1, 0),
        ("time,left,right", "{0},1,2\n\n,,\ntime,left,right", 1, 2),
        ("time,left,right", '{0},1,2 # lap {0}, 5" off\n# {0}\n#Lap {0}\n  ## LAP {0}', 1, 2),
        ("turn,time,place,left,right,note", 'Turn #{0},{0},48°5\'3"N,1,2,"a ""b"", c"', 1, 2),
        ("time,left,right", "{0},,null", np.nan, np.nan),
        ("time,left,right", '{0},""', np.nan, np.nan),
    ],
)
def test_what_people_save_is_read_in_bulk(monkeypatch, header, row, left, right):
    monkeypatch.setattr(table_rows, "MAX_UNUSUAL_TEXT", 100)
    values, lines = read("\n".join([header, *map(row.format, range(200))]), gaps=bool(np.isnan(left)))
    np.testing.assert_array_equal(values, [[time, left, right] for time in range(200)])
    assert lines.tolist() == [2 + time * (1 + row.count("\n")) for time in range(200)]


@pytest.mark.parametrize(
    ("row", "complaint"),
    [
        ("1;1.2.3;3", "row 30002: left: expected a number, got '1.2.3'"),
        ("1;2;1e999", "row 30002: right: expected a number, got '1e999'"),
        ("1;2,5;3", "row 30002: the numbers use both"),
        ("1;2;3;4", "row 30002: 4 values under 3 column names"),
        ("1;2;3 #" + "a" * 140_000, "not a table .field larger"),
    ],
    ids=range(5),
)
def test_a_mistake_is_found_at_the_end_of_a_long_table(row, complaint):
    with pytest.raises(FileError, match=complaint):
        read("time;left;right\r\n" + "1;2.5;3\r\n" * 30_000 + row)


def test_a_table_may_have_only_so_many_lines(monkeypatch):
    with pytest.raises(FileError, match="has 6,000,001 lines; the limit is 6,000,000"):
        read(HEADER + "\n" * 6_000_000)
    monkeypatch.setattr(table, "MAX_LINES", 3)
    assert len(read(HEADER + "1,2,3\r\n" * 2)[0]) == 2


def test_a_table_may_have_only_so_much_that_is_oddly_written(monkeypatch):
    with pytest.raises(FileError, match="a line is over 2,000,000 characters long"):
        read(HEADER + "1," * 1_200_000)
    monkeypatch.setattr(table_rows, "MAX_UNUSUAL_TEXT", 70)
    assert read(HEADER + "1_0,2,3\n" * 10)[0].tolist() == [[10, 2, 3]] * 10
    with pytest.raises(FileError, match="row 12: too many rows are oddly written"):
        read(HEADER + "1_0,2,3\n" * 11)


def test_a_file_may_be_cut_into_chunks_anywhere(tmp_path, monkeypatch):
    monkeypatch.setattr(table, "CHUNK_SIZE", 1)
    path = tmp_path / "t.csv"
    path.write_bytes("\ufefftime,left,right\r\n1,\N{MINUS SIGN}2,3 # \N{CHEQUERED FLAG}\r\n\r4,5,6\r".encode())
    values, lines = read_table_file(path, 100, COLUMNS)
    assert (values.tolist(), lines.tolist()) == ([[1, -2, 3], [4, 5, 6]], [2, 4])
    path.write_bytes(HEADER.encode("utf-16"))
    with pytest.raises(FileError, match="not UTF-8"):
        read_table_file(path, 100, COLUMNS)
