import pytest

from game.cli.simulate import read_script
from models.formats.files import FileError, Source
from models.formats.table import read_table
from tests.helpers import FAULTS

ROWS = [[1, 2, 3], [4, 5, 6]]
COMMENTS = [
    "#",
    "# flat out",
    "#TODO",
    "#STOP!",
    "#####",
    "#1",
    "#7,8,9",
    "# 1.5, 2,5; 3\t4 | 5",
    '# a 5" gap, "and, so on',
    "# #N/A is what it said",
    "#N/A, or so it said",
    "# the columns are time left right in that order",
    "# right,left,time were once the columns, time first",
    "# page\x0cone\u2028two",
]


def read(text):
    return read_table(Source("t.csv", text), ("time", "left", "right"))[0].tolist()


def test_a_comment_after_a_row_of_inputs():
    ticks, rows = read_script(FAULTS / "inline-comment.csv")
    assert (ticks.tolist(), rows.tolist()) == ([0, 1200], [[1, 0, 0, 0], [0, 0, 0, 0]])


@pytest.mark.parametrize("comment", COMMENTS)
def test_a_comment_is_a_comment_wherever_it_stands(comment):
    for separator in ",;\t| ":
        for header in ("time,left,right", "# time,left,right", "#time,left,right"):
            lines = [line.replace(",", separator) for line in (header, "1,2,3", "4,5,6")]
            for at in range(4):
                for indent in ("", "  ", "\t"):
                    text = "\n".join([*lines[:at], indent + comment, *lines[at:]])
                    assert read(text) == ROWS, text
            for at in range(3):
                for gap in ("", "  ", separator):
                    text = "\n".join([*lines[:at], lines[at] + gap + comment, *lines[at + 1 :]])
                    assert read(text) == ROWS, text


def test_a_plain_header_counts_before_one_in_a_comment():
    assert read("# right,left,time\nMy run\ntime,left,right\n1,2,3\n# left,time,right\n4,5,6") == ROWS


def test_any_number_of_comments_may_come_before_the_header():
    assert read("# licence\n" * 200 + "time,left,right\n1,2,3\n4,5,6") == ROWS


def test_a_spreadsheet_may_move_the_column_whose_name_has_the_hash():
    assert read("right,left,# time\n3,2,1\n6,5,4") == read("left,# time,right\n2,1,3\n5,4,6") == ROWS


def test_other_columns_may_have_a_hash_in_them():
    assert read("turn #,time,left,right,lap #,note\nTurn #1,1,2,3,1,a\nTurn #2,4,5,6,#N/A,b") == ROWS


@pytest.mark.parametrize("error", ["#N/A", "#DIV/0!", "#NAME?", "#WERT!", "#NV", "#¡VALOR!", "#####"])
@pytest.mark.parametrize("row", ["{0},2,3", "1,{0},3", "1,2,{0}", "{0},{0},{0}", "{0},2,3 # why?"])
def test_a_failed_formula_is_no_comment(row, error):
    with pytest.raises(FileError) as raised:
        read(f"time,left,right\n{row.format(error)}\n4,5,6")
    assert "row 2" in str(raised.value) and f"expected a number, got '{error}'" in str(raised.value)


@pytest.mark.parametrize("row", ["#N/A", "#N/A,,", "1,2 # 3", "1,2,# 3", "1,2,3,4 # one too many"])
def test_a_comment_hides_no_mistake(row):
    with pytest.raises(FileError, match="row 2"):
        read(f"time,left,right # a, b, c\n{row}\n4,5,6")
