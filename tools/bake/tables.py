"""A baked file is a JSON object with one entry on each line, in the order of the keys, so that its diffs are small."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from game.saves.storage import write_atomically


def entry_text(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def read_table(path: Path) -> dict[str, Any]:
    """Empty if the file is missing or damaged."""
    try:
        table = json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return {}
    return table if isinstance(table, dict) else {}


def holds(path: Path, table: Mapping[str, object]) -> bool:
    """Whether the file is just as `write_table` would leave it. Git may have changed its line endings."""
    return path.exists() and path.read_bytes().replace(b"\r\n", b"\n") == _content(table)


def write_table(path: Path, table: Mapping[str, object]) -> None:
    write_atomically(path, _content(table))


def _content(table: Mapping[str, object]) -> bytes:
    rows = [f"{json.dumps(key)}: {entry_text(table[key])}" for key in sorted(table)]
    return ("{\n" + ",\n".join(rows) + "\n}\n").encode()
