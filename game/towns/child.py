"""The process of a `TownJob`. If the game ends first, its next report fails, and it ends too."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from models.formats.files import FileError

from .orders import Download, Report, Request, Search, decode_line, encode_line

NICENESS = 5  # the window comes first, but the player is waiting for this too


def answer(request: Request) -> Report:
    """Each kind of order imports only what it needs, so that a search starts quickly. Raises FileError."""
    order = request.order
    if isinstance(order, Search):
        from .web.search import search

        return Report(places=search(order.text, request.services.search, Path(request.cache), _tell_progress))
    if isinstance(order, Download):
        from .web.download import download_town

        town, source = download_town(order, request.services, _tell_progress)
    else:
        from .making import import_town

        town, source = import_town(order, _tell_progress)
    return Report(town_name=town.name, town_text=source.text)


def main() -> None:
    if sys.platform != "win32":
        os.nice(NICENESS)
    request = decode_line(sys.stdin.read(), Request)
    scratch = Path(request.scratch)
    scratch.mkdir(mode=0o700)
    tempfile.tempdir = request.scratch
    try:
        _tell(answer(request))
    except FileError as error:
        _tell(Report(failure=_sentence(str(error))))
    except MemoryError:
        _tell(Report(failure="There is not enough memory. Try a smaller size."))
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _sentence(message: str) -> str:
    """A message may start with a path, whose letters must stay as they are."""
    first_word = message.partition(" ")[0]
    return (message[0].upper() + message[1:] if first_word.isalpha() else message).removesuffix(".") + "."


def _tell_progress(doing: str, share: float) -> None:
    _tell(Report(doing, float(share)))


def _tell(report: Report) -> None:
    print(encode_line(report), flush=True)


if __name__ == "__main__":
    main()
