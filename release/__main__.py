import argparse
import sys
from concurrent.futures import ProcessPoolExecutor

from .archive import build_archive
from .contents import ROOT, BuildError
from .systems import SYSTEMS

MAX_ARCHIVE_BYTES = 80_000_000


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m release", description="Builds stand-alone archives in dist.")
    parser.add_argument("--only", action="append", choices=SYSTEMS, help="build for this system (default: all)")
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:  # `build_apps` works only once in a process
        try:
            archives = list(fresh.map(build_archive, parser.parse_args().only or SYSTEMS))
        except BuildError as error:
            fresh.shutdown(cancel_futures=True)
            parser.exit(1, f"The build failed:\n{error}\n")
    status = 0
    for archive in archives:
        size = archive.stat().st_size
        line = f"{archive.relative_to(ROOT)}: {size / 1e6:.1f} MB"
        if size > MAX_ARCHIVE_BYTES:
            line += ", which is too large"
            status = 1
        print(line)
    return status


if __name__ == "__main__":
    sys.exit(main())
