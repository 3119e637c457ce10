"""Reading the files that players write, with messages that name the file, the field and the fault."""

import hashlib
import json
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeVar

import msgspec

MAX_BYTES = 6_000_000  # room for the most points that a track may have, with about a dozen settings each
MAX_VALUES = 450_000  # about as many as fit in MAX_BYTES, unless the spaces are left out
MAX_TABLES = 100_000  # lists count too; tomllib needs a kilobyte for each
MAX_TITLE_LENGTH = 40  # characters
MAX_PROBLEM_LENGTH = 200  # characters of a parser's message that are shown
# The values of these keys are chosen from a list, and may be in any letter case.
CHOICE_KEYS = (
    "style", "theme", "weather", "time", "surface", "edges", "left", "right", "stunt", "turn", "kind", "mode", "level",
    "access",
)  # fmt: skip

# Matches the strings and comments in TOML.
TOML_TEXT = re.compile(
    r'''"""(?:[^"\\]|\\.|"(?!""))*+"{0,5}|"(?:[^"\\\n]|\\.)*+"?|'''  # in double quotes
    r"'''(?:[^']|'(?!''))*+'{0,5}|'[^'\n]*+'?|#[^\n]*",  # in single quotes, or a comment
    re.DOTALL,
)
# tomllib's time and memory grow with the square of the parts in a dotted key, so a long one is refused first.
LONG_KEY = re.compile(r"\.(?:[\w \t-]*+\.){7}")
DOT_IN_A_KEY = re.compile(r"\.[\w \t-]*+(?=[.=\]])")
# JSON does not escape these characters, but TOML forbids the first, and `parse_toml` takes the others for line ends.
TO_ESCAPE = re.compile("[\x7f\x85\u2028\u2029]")

T = TypeVar("T")
Colour = Annotated[str, msgspec.Meta(pattern="^#[0-9a-fA-F]{6}$")]
Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
Title = Annotated[str, msgspec.Meta(min_length=1, max_length=MAX_TITLE_LENGTH, pattern=r"^[^\x00-\x1f\x7f-\x9f]*\Z")]


class FileError(ValueError):
    """A mistake in an argument or a file. The message is meant for the player."""


class Table(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A TOML table. A misspelt key is an error, never a silent default."""


class Source(NamedTuple):
    """A file's content. A replay carries its car and track so, and never opens a file that its author named."""

    name: str  # for messages; its ending tells CSV from TOML
    text: str
    notes: tuple[str, ...] = ()  # what an import left out or had to guess


def digest(content: object) -> str:
    """Identifies parsed content, however its file was spaced or commented."""
    return hashlib.sha256(msgspec.json.encode(content)).hexdigest()[:16]


def without_minus_zero(content: object) -> Any:
    """The content as lists and dicts, with -0.0 made 0.0, since a digest would otherwise tell them apart."""
    return msgspec.json.Decoder(float_hook=lambda text: float(text) + 0.0).decode(msgspec.json.encode(content))


def between(low: float, high: float) -> msgspec.Meta:
    return msgspec.Meta(ge=low, le=high)


def one_line(text: str, longest: int | None = None) -> str:
    """Text fit to show as a name. Any run of white space becomes one space, and unprintable characters are dropped."""
    words = ("".join(filter(str.isprintable, word)) for word in text.split())
    return " ".join(filter(None, words))[:longest].rstrip()


def read_bytes(path: Path, limit: int) -> bytes:
    """Raises FileError if the file is unreadable, or over `limit` bytes."""
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise FileError(f"{path}: {error.strerror}") from error
    if len(content) > limit:
        raise FileError(f"{path}: larger than the limit of {limit / 1e6:g} MB")
    return content


def within_limit(content: bytes, limit: int) -> bytes:
    """Checks content that is about to be written. Raises FileError if it could not be read back within `limit`."""
    if len(content) > limit:
        raise FileError(f"it would take {len(content) / 1e6:.1f} MB, and the limit is {limit / 1e6:g} MB")
    return content


def read_source(path: Path, limit: int = MAX_BYTES) -> Source:
    """Raises FileError if the file is unreadable, not UTF-8, or over `limit` bytes."""
    return as_text(str(path), read_bytes(path, limit))


def as_text(name: str, content: bytes) -> Source:
    """Raises FileError if it is not UTF-8."""
    try:
        return Source(name, content.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise not_utf_8(name) from error


def not_utf_8(name: str) -> FileError:
    return FileError(f"{name}: not UTF-8 text; save it again as UTF-8")


def check_complexity(source: Source) -> None:
    """Raises FileError for TOML that would take too long or too much memory to parse."""
    bare = TOML_TEXT.sub("", source.text)
    if LONG_KEY.search(bare):
        raise FileError(f"{source.name}: nested too deeply")
    if max(bare.count(","), bare.count("=")) > MAX_VALUES:
        raise FileError(f"{source.name}: has more values than the limit of {MAX_VALUES:,}")
    if bare.count("[") + bare.count("{") + len(DOT_IN_A_KEY.findall(bare)) > MAX_TABLES:
        raise FileError(f"{source.name}: has more tables and lists than the limit of {MAX_TABLES:,}")


def parse_toml(source: Source, schema: type[T], latest_format: int) -> T:
    """Keys may be in any letter case. Raises FileError."""
    path = source.name
    text = "\n".join(source.text.splitlines())
    check_complexity(source._replace(text=text))
    try:
        document = _lower_keys(tomllib.loads(text))
        if isinstance(version := document.get("format"), int) and version > latest_format:
            raise ValueError(f"format {version} needs a newer version of Tandem")
        return msgspec.convert(document, schema, strict=False)
    except RecursionError as error:
        raise FileError(f"{path}: nested too deeply") from error
    except msgspec.ValidationError as error:
        raise FileError(f"{path}: {_in_plain_words(error, schema)}") from error
    except ValueError as error:
        raise FileError(f"{path}: {str(error)[:MAX_PROBLEM_LENGTH]}") from error


def toml_value(value: object) -> str:
    """A number, a boolean, a string or a tuple of them as TOML. `parse_toml` reads it back as an equal value."""
    if isinstance(value, float):
        return str(int(value) if value.is_integer() else value)
    if isinstance(value, tuple):
        return f"[{', '.join(map(toml_value, value))}]"
    return TO_ESCAPE.sub(lambda letter: f"\\u{ord(letter[0]):04x}", json.dumps(value, ensure_ascii=False))


def find_file(name: str, folder: Path, kind: str, others: tuple[str, ...] = ()) -> Path:
    """The built-in called `name`, or else the file at that path. Raises FileError."""
    built_in = {path.stem: path for path in sorted(folder.glob("*.toml"))}
    path = built_in.get(name.lower(), Path(name))
    if not path.suffix and not path.is_file():
        raise FileError(f"no {kind} called '{name}'; choose from {', '.join([*built_in, *others])}, or give a file")
    return path


def _lower_keys(value: Any) -> Any:
    if isinstance(value, dict):
        lowered = {key.lower(): _lower_keys(item) for key, item in value.items()}
        lowered |= {key: item.lower() for key, item in lowered.items() if key in CHOICE_KEYS and isinstance(item, str)}
        if len(lowered) < len(value):
            raise msgspec.ValidationError("A key is given twice, in different letter cases")
        return lowered
    return [_lower_keys(item) for item in value] if isinstance(value, list) else value


def _choices(schema: type, field: str) -> list[str]:
    tables = msgspec.json.schema(schema)["$defs"].values()
    rule = next(table["properties"][field] for table in tables if field in table["properties"])
    return [choice for option in rule.get("anyOf", [rule]) for choice in option.get("enum", ())]


def _in_plain_words(error: msgspec.ValidationError, schema: type) -> str:
    problem, _, place = str(error).partition(" - at `$.")
    place = re.sub(r"\[(\d+)\]", lambda index: f" #{int(index[1]) + 1}", place.rstrip("`"))
    for jargon, words in (
        (r"Object contains ", ""),
        (r"Object missing required field", "missing field"),
        (r"`str` matching regex '\^#.*", 'a colour such as "#ff8800"'),
        (r"`str` matching regex.*", "one line of text"),
        (r"Invalid enum value", "unknown choice"),
        (r"`float( \| null)?`", "a number"),
        (r"`bool( \| null)?`", "true or false"),
        (r"`int`", "a whole number"),
        (r"`str( \| null)?`", "text"),
        (r"`array`", "a list"),
        (r"`object`", "a table"),
    ):
        problem = re.sub(jargon, words, problem)
    problem = problem[0].lower() + "".join(filter(str.isprintable, problem[1:MAX_PROBLEM_LENGTH]))
    if problem.startswith("unknown choice"):
        problem += f"; choose from {', '.join(_choices(schema, place.rpartition('.')[2]))}"
    return f"{place}: {problem}" if place else problem
