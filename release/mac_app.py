"""Signs the macOS app, on any system. Apple's processors run no unsigned code, and `build_apps` breaks signatures."""

from collections.abc import Iterator
from pathlib import Path

import apple_platform

from .contents import BuildError
from .mach_o import keep_only, libraries_needed, mach_o_files, take_in_appended_data
from .signatures import signature_faults

PART_OF_MACOS = ("/usr/lib/", "/System/Library/")


def sign_app(app: Path, processor: str) -> None:
    """The signature is ad hoc: it names no publisher. Raises BuildError if macOS would refuse a part of the app."""
    for path in mach_o_files(app):
        keep_only(processor, path)
    for program in mach_o_files(app / "Contents" / "MacOS"):
        take_in_appended_data(program)
    apple_platform.sign(app)
    if faults := [*signature_faults(app), *missing_libraries(app)]:
        raise BuildError("\n".join(faults))


def missing_libraries(app: Path) -> Iterator[str]:
    for path in mach_o_files(app):
        folders = {"@loader_path": path.parent, "@executable_path": app / "Contents" / "MacOS"}
        for library in libraries_needed(path):
            start, _, rest = library.partition("/")
            is_inside = start in folders and (folders[start] / rest).exists()
            if not is_inside and not library.startswith(PART_OF_MACOS):
                yield f"{path.name} needs {library}, which is not in the app"
