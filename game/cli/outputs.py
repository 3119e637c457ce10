"""Decides whether a command may write where it was told to."""

import os
from argparse import Namespace
from pathlib import Path
from typing import NamedTuple

from game.replay.file import MAGIC
from models.formats.files import FileError

from .telemetry import FIRST_COLUMNS


class OutputKind(NamedTuple):
    name: str
    signature: bytes  # what every such file starts with, in any version
    # A streamed file is written as the run goes, so it may be a pipe. Any other replaces the old file by a rename.
    streamed: bool


OUTPUT_KINDS = {
    "telemetry": OutputKind("Tandem telemetry", FIRST_COLUMNS.encode(), streamed=True),
    "replay": OutputKind("a Tandem replay", MAGIC, streamed=False),
}


def check_outputs(options: Namespace) -> None:
    """Raises FileError before the run if its output could not be written, or would overwrite some other file."""
    inputs = (options.inputs, options.track, options.car, options.ghost)
    taken = {os.path.realpath(given) for given in inputs if given}
    for option, kind in OUTPUT_KINDS.items():
        if path := getattr(options, option):
            real = os.path.realpath(path)
            try:
                if real in taken:
                    raise FileError(f"--{option} {path} would overwrite a file that this run uses")
                if not _can_write(path, kind):
                    raise FileError(f"--{option} {path}: cannot be written")
                if _holds_something_else(path, kind):
                    raise FileError(f"--{option} {path} would overwrite a file that is not {kind.name}")
            except OSError as error:
                raise FileError(f"--{option} {path}: {error.strerror}") from error
            taken.add(real)


def _can_write(path: Path, kind: OutputKind) -> bool:
    folder = Path(os.path.realpath(path)).parent
    can_create = folder.is_dir() and os.access(folder, os.W_OK)
    if not path.exists():
        return can_create
    replaceable = (not path.is_dir()) if kind.streamed else (path.is_file() and can_create)
    return replaceable and os.access(path, os.W_OK)


def _holds_something_else(path: Path, kind: OutputKind) -> bool:
    """Whether `path` is a file of another kind. An empty file, such as `mktemp` makes, may be overwritten."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(kind.signature)) not in (b"", kind.signature)
