"""Share codes: bytes as a line of letters and digits, with a version and a checksum. See docs/formats.md.

Chat programs take punctuation for formatting, and mail adds its own when it wraps or quotes a line. So a code has none,
and whatever is not a letter or a digit is ignored when one is read.
"""

import re
import string
import zlib
from pathlib import Path

from .files import MAX_BYTES, FileError, read_bytes

FORMAT = 1
MARKER = "TandemCode"
SUFFIX = ".tandemcode"
CHAT_LENGTH = 2000  # characters in a chat message
MAX_TEXT_LENGTH = MAX_BYTES  # characters, with whatever surrounds the code
MAX_UNPACKED_BYTES = MAX_BYTES
MAX_CODES_TRIED = 20  # in one text
DIGITS = string.digits + string.ascii_uppercase + string.ascii_lowercase
# Converting block by block keeps the time linear in the length. 62 ** 43 is just over 256 ** 32.
BLOCK_BYTES = 32
BLOCK_DIGITS = 43
SIZE_DIGITS = 4  # for the number of bytes
CHECKSUM_BYTES = 4
# Compression starts with these words already known, which shortens a small code. They are part of the format.
COMMON_WORDS = (
    b"lighthouse water tower turbine containers grandstand bleachers hoarding balloon camper chalet cactus "
    b"\xa9landmarks\xa4kind\xa7heading\xa5props\xa4cone\xa4bale\xa5crate\xa5fence\xa4rail\xa4none\xa4wall"
    b"\xa7weather\xa4rain\xa4time\xa4dusk\xa5night\xa7reverse\xa6raised\xa6tunnel\xa4trap\xa4left\xa5right"
    b"\xa8speedway\xa7harbour\xa6canyon\xa6alpine\xa6forest\xa5coast\xa5theme\xa7surface\xa6gravel\xa4snow"
    b"\xaacheckpoint\xa5boost\xa5stunt\xa4loop\xa9corkscrew\xa3gap\xa4size\xa4turn\xa4jump\xa4bank\xa6radius"
    b"\xa5width\xa5verge\xa5edges\xa6closed\xa6format\xa4name\xa6points\xa9hatchback"
)

_START = re.compile(rf"{MARKER}([1-9])")
_START_IN_ANY_CASE = re.compile(_START.pattern, re.IGNORECASE)
_PART_OF_A_CODE = re.compile(r"(?=[A-Za-z]{0,69}[0-9])[0-9A-Za-z]{70}")  # longer than any word, with a digit in it
_NOT_A_DIGIT = re.compile(r"[^0-9A-Za-z]+")
_VALUES = {digit: value for value, digit in enumerate(DIGITS)}


class NoCodeError(FileError):
    """The text does not even begin a code."""


def write_code(content: bytes) -> str:
    """Raises FileError if it would be too large to read back."""
    stream = zlib.compressobj(
        zlib.Z_BEST_COMPRESSION, wbits=-zlib.MAX_WBITS, strategy=zlib.Z_FILTERED, zdict=COMMON_WORDS
    )
    packed = stream.compress(content) + stream.flush()
    packed += _checksum(packed)
    blocks = (packed[start : start + BLOCK_BYTES] for start in range(0, len(packed), BLOCK_BYTES))
    body = "".join(_as_digits(int.from_bytes(block), _digits_for(len(block))) for block in blocks)
    code = f"{MARKER}{FORMAT}{_as_digits(len(packed), SIZE_DIGITS)}{body}"
    if len(content) > MAX_UNPACKED_BYTES or len(code) >= MAX_TEXT_LENGTH:
        raise FileError(f"it is too large for a code, whose limit is {MAX_UNPACKED_BYTES / 1e6:g} MB")
    return code


def read_code(text: str) -> bytes:
    """The content of the one code in `text`, which may have other words around it. Raises FileError."""
    if len(text) > MAX_TEXT_LENGTH:
        raise FileError(f"the code is longer than the limit of {MAX_TEXT_LENGTH / 1e6:g} million characters")
    letters = _NOT_A_DIGIT.sub("", text)
    whole: set[bytes] = set()
    problems: list[FileError] = []
    for _, start in zip(range(MAX_CODES_TRIED), _START.finditer(letters), strict=False):
        try:
            whole.add(_packed_content(letters, start))
        except FileError as error:
            problems.append(error)
    if len(whole) > 1:
        raise FileError(f"there are {len(whole)} codes in that text; copy just one")
    if whole:
        return _unpacked(whole.pop())
    if problems:
        raise problems[0]
    if _START_IN_ANY_CASE.search(letters):
        raise FileError("the code's capital and small letters have been changed; ask for it again")
    raise NoCodeError(f"there is no code in that text; one starts with {MARKER}")


def read_code_file(path: Path) -> str:
    """Only letters and digits count, so the file's encoding does not matter. Raises FileError."""
    if not (content := read_bytes(path, MAX_TEXT_LENGTH)):
        raise FileError(f"{path}: is empty")
    return content.decode("latin-1")


def code_in(name: str) -> str | None:
    """The text of the code that `name` is, or of the code file that it names. Raises FileError."""
    if name.lower().endswith(SUFFIX):
        return read_code_file(Path(name))
    looks_like_a_code = _START_IN_ANY_CASE.search(_NOT_A_DIGIT.sub("", name)) or _PART_OF_A_CODE.search(name)
    return name if looks_like_a_code and not _is_a_file(name) else None


def _is_a_file(name: str) -> bool:
    try:
        return Path(name).is_file()
    except OSError:  # A code is longer than a file's name may be.
        return False


def _packed_content(letters: str, start: re.Match[str]) -> bytes:
    if int(start[1]) > FORMAT:
        raise FileError(f"the code is of format {start[1]}, which needs a newer version of Tandem")
    body = start.end() + SIZE_DIGITS
    size = _as_number(letters[start.end() : body])
    end = body + size // BLOCK_BYTES * BLOCK_DIGITS + _digits_for(size % BLOCK_BYTES)
    if end > len(letters):
        raise FileError("the end of the code is missing; copy all of it")
    blocks = []
    for done, at in zip(range(0, size, BLOCK_BYTES), range(body, end, BLOCK_DIGITS), strict=True):
        number = _as_number(letters[at : min(at + BLOCK_DIGITS, end)])
        length = min(BLOCK_BYTES, size - done)
        if number.bit_length() > 8 * length:
            raise _damaged()
        blocks.append(number.to_bytes(length))
    packed = b"".join(blocks)
    if _checksum(packed[:-CHECKSUM_BYTES]) != packed[-CHECKSUM_BYTES:]:
        raise _damaged()
    return packed[:-CHECKSUM_BYTES]


def _unpacked(packed: bytes) -> bytes:
    stream = zlib.decompressobj(-zlib.MAX_WBITS, COMMON_WORDS)
    try:
        content = stream.decompress(packed, MAX_UNPACKED_BYTES + 1)
    except zlib.error as error:
        raise _damaged() from error
    if len(content) > MAX_UNPACKED_BYTES:
        raise FileError(f"the code unpacks to more than the limit of {MAX_UNPACKED_BYTES / 1e6:g} MB")
    if not stream.eof:
        raise _damaged()
    return content


def _damaged() -> FileError:
    return FileError("part of the code is changed or missing; copy it again")


def _checksum(packed: bytes) -> bytes:
    return zlib.crc32(packed).to_bytes(CHECKSUM_BYTES)


def _digits_for(size: int) -> int:
    """How many digits hold a block of `size` bytes."""
    return -(-size * BLOCK_DIGITS // BLOCK_BYTES)


def _as_digits(number: int, count: int) -> str:
    digits = []
    for _ in range(count):
        number, value = divmod(number, len(DIGITS))
        digits.append(DIGITS[value])
    return "".join(reversed(digits))


def _as_number(digits: str) -> int:
    number = 0
    for digit in digits:
        number = number * len(DIGITS) + _VALUES[digit]
    return number
