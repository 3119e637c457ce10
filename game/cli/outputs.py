"""Decides whether a command may write where it was told to."""

import os
from argparse import Namespace
from pathlib import Path

from models.formats.files import FileError


def check_outputs(options: Namespace, *names: str) -> None:
    """Refuse before the run, rather than lose its result or write over one of its own inputs."""
    taken = [
        Path(given).resolve() for name in ("inputs", "track", "car", "ghost") if (given := getattr(options, name, None))
    ]
    for name in names:
        if path := getattr(options, name):
            if path.resolve() in taken:
                raise FileError(f"--{name} {path} would overwrite a file that this run uses")
            if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
                raise FileError(f"--{name} {path}: cannot be written")
            taken.append(path.resolve())
