"""What the commands print, and the statuses that they end with."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from models.formats.files import Source

FAILED, USAGE_ERROR, INTERRUPTED = 1, 2, 130


def complain(error: Exception, status: int) -> int:
    print(f"tandem-drive: {error}", file=sys.stderr)
    return status


def tell_notes(source: Source) -> None:
    """What an import left out or had to guess."""
    for note in source.notes:
        print(f"tandem-drive: {note}", file=sys.stderr)


def say(text: str) -> None:
    """Names come from files, and a Windows pipe cannot encode them all."""
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding))


@contextmanager
def progress_bar() -> Iterator[Callable[[float], object]]:
    from tqdm import tqdm

    with tqdm(total=1.0, disable=None, leave=False, bar_format="{percentage:3.0f}% {bar} {remaining} left") as bar:
        yield lambda share: bar.update(min(share, 1.0) - bar.n)
