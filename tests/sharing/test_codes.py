import random
import textwrap
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.formats import codes
from models.formats.codes import DIGITS, MARKER, NoCodeError, code_in, read_code, write_code
from models.formats.files import FileError

CONTENT = random.Random(1).randbytes(300)
CODE = write_code(CONTENT)


@given(st.binary(max_size=200))
def test_any_bytes_come_back_from_letters_and_digits_alone(content):
    code = write_code(content)
    assert code.isascii() and code.isalnum()
    assert read_code(code) == content


@given(
    width=st.integers(1, 90),
    quote=st.sampled_from(["", "> ", ">> > ", "  | ", "// ", "\t"]),
    line_end=st.sampled_from(["\n", "\r\n", "=\r\n", "-\n", "\u00ad", "\u200b", "\\\n"]),
    fence=st.sampled_from(["", "`", "```\n", '"', "\u201c", "||", "**"]),
)
def test_a_code_survives_being_wrapped_quoted_and_sent_with_a_message(width, quote, line_end, fence):
    wrapped = line_end.join(quote + line for line in textwrap.wrap(CODE, width))
    assert read_code(f"Ann, 12:04\nMy Tandem code: {fence}{wrapped}{fence} beat that, 2 laps or 3") == CONTENT


@given(st.integers(len(MARKER) + 1, len(CODE) - 1), st.sampled_from(["", *DIGITS, "Ab"]))
def test_no_change_to_a_code_passes_unseen(at, instead):
    changed = CODE[:at] + instead + CODE[at + 1 :]
    if not changed.startswith(CODE):
        with pytest.raises(FileError, match="missing"):
            read_code(changed + " and more words")


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (CODE[:-1], "the end of the code is missing"),
        (f"{MARKER}1", "the end of the code is missing"),
        (CODE.lower(), "capital and small letters"),
        (CODE.replace(f"{MARKER}1", f"{MARKER}2"), "newer version"),
        (f"{CODE} {write_code(b'another')}", "there are 2 codes"),
        (CODE + " " * codes.MAX_TEXT_LENGTH, "longer than the limit"),
    ],
    ids=lambda value: value[:24],
)
def test_what_is_wrong_with_a_code_is_named(text, problem):
    with pytest.raises(FileError, match=problem):
        read_code(text)


def test_other_text_is_told_from_a_damaged_code():
    with pytest.raises(NoCodeError):
        read_code("Which Tandem code was it?")


def test_a_reply_that_quotes_the_same_code_or_a_part_of_another_still_holds_one():
    assert read_code(f"> {write_code(bytes(range(99)))[:40]}...\n{CODE}\n> {CODE}") == CONTENT


def test_a_small_code_that_unpacks_to_too_much_is_refused(monkeypatch):
    code = write_code(bytes(5000))
    monkeypatch.setattr(codes, "MAX_UNPACKED_BYTES", 4999)
    with pytest.raises(FileError, match="unpacks to more than the limit"):
        read_code(code)
    with pytest.raises(FileError, match="too large for a code"):
        write_code(bytes(5000))


def test_the_words_that_compression_starts_with_are_part_of_the_format():
    assert zlib.crc32(codes.COMMON_WORDS) == 2576365079


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_code_file_is_read_as_any_editor_or_shell_saves_it(tmp_path, encoding):
    path = tmp_path / "Zoë's.TandemCode"
    path.write_bytes(f"Zoë's track\r\n\r\n{CODE}\r\n".encode(encoding))
    assert read_code(code_in(str(path))) == CONTENT


def test_an_empty_code_file_is_named(tmp_path):
    (tmp_path / "a.tandemcode").touch()
    with pytest.raises(FileError, match="is empty"):
        code_in(str(tmp_path / "a.tandemcode"))


def test_a_file_whose_name_looks_like_a_code_is_still_a_file(tmp_path):
    path = tmp_path / "tandem code 1.toml"
    path.touch()
    assert (code_in(str(path)), code_in("coast"), code_in(CODE)) == (None, None, CODE)
