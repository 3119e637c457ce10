"""What the commands print, and the statuses that they end with."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from models.formats.files import Source

FAILED = 1
USAGE_ERROR = 2  # a bad option or a bad file
INTERRUPTED = 130  # what a shell reports for Ctrl+C


def complain(error: Exception | str, status: int) -> int:
    print(f"tandem-drive: {error}", file=sys.stderr)
    return status


def print_import_notes(source: Source) -> None:
    """Prints what an import left out or had to guess."""
    for note in source.notes:
        print(f"tandem-drive: {note}", file=sys.stderr)


def say(text: str) -> None:
    """Prints `text`, replacing what stdout cannot encode. A Windows pipe cannot encode every name from a file."""
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding), flush=True)


@contextmanager
def progress_bar() -> Iterator[Callable[[float], object]]:
    from tqdm import tqdm

    with tqdm(total=1.0, disable=None, leave=False, bar_format="{percentage:3.0f}% {bar} {remaining} left") as bar:
        yield lambda share: bar.update(min(share, 1.0) - bar.n)
