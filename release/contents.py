"""What an archive needs that `build_apps` does not work out for itself."""

import plistlib
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from game import __version__

ROOT = Path(__file__).parent.parent
PACKAGES = ("game", "input", "models", "physics")
# Every module of these packages is frozen. Some are imported by name or from C, where `build_apps` does not see them.
WHOLE_PACKAGE_FILES = re.compile(
    r"(numpy/(_core|random|fft|linalg)|msgspec|platformdirs|shapely|osmium(/osm)?)/\w+\.(py|[\w.-]*(so|pyd))"
)


class BuildError(Exception):
    """The download would not work."""


def data_patterns(project: dict[str, Any]) -> list[str]:
    """Patterns for the data files, the same as go into the wheel. `project` is the content of pyproject.toml."""
    packages = project["tool"]["setuptools"]["package-data"]
    return [f"{package.replace('.', '/')}/{pattern}" for package, patterns in packages.items() for pattern in patterns]


def hidden_modules(names: list[str]) -> Iterator[str]:
    """The modules that `build_apps` may miss, given the names of the files in the wheels."""
    for name in filter(WHOLE_PACKAGE_FILES.fullmatch, names):
        module = name.partition(".")[0].replace("/", ".")
        if not re.search(r"__|_tests?$|_pyinstaller", module):
            yield module


def extract(pattern: str, wheels: list[Path], folder: Path, flatten: bool = False) -> None:
    """Unpacks the files whose names match the regular expression. Raises BuildError if there are none."""
    found = False
    for wheel in wheels:
        with ZipFile(wheel) as files:
            for name in filter(re.compile(pattern).fullmatch, files.namelist()):
                target = folder / (Path(name).name if flatten else name)
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(files.read(name))
                found = True
    if not found:
        raise BuildError(f"no wheel holds {pattern}")


def link_to_bundled_python(folder: Path) -> None:
    """A Windows module for Python's stable ABI, such as qh3's, links to python3.dll, which Panda3D's wheel lacks.

    That library only forwards to the real one, so the module is made to name the real one. The name fits in the same
    place without its ending, which Windows then adds. It is in capitals, because Python takes a name in small letters
    with no ending for that of another version.
    """
    forwarder = b"python3.dll\0"
    real = f"PYTHON3{sys.version_info.minor}".encode().ljust(len(forwarder), b"\0")
    for module in folder.glob("*.pyd"):
        module.write_bytes(module.read_bytes().replace(forwarder, real))


def link_to_system_sqlite(folder: Path) -> None:
    """Panda3D's Linux wheel has no SQLite, and asks for it by a name that only a developer's system has.

    Raises BuildError.
    """
    patchelf = shutil.which("patchelf")
    if not patchelf:
        raise BuildError("the Linux archive needs patchelf, from your system's packages or from conda-forge")
    rename = [patchelf, "--replace-needed", "libsqlite3.so", "libsqlite3.so.0", str(folder / "_sqlite3.so")]
    if subprocess.run(rename, check=False).returncode:
        raise BuildError("patchelf could not link _sqlite3.so to the system's SQLite")


def describe_bundle(contents: Path) -> None:
    """Fills in the macOS app's name, version and identifier, which `build_apps` leaves blank."""
    file = contents / "Info.plist"
    about = {"CFBundleName": "Tandem", "CFBundleDisplayName": "Tandem", "CFBundleIdentifier": "tandem-drive"}
    about |= dict.fromkeys(("CFBundleVersion", "CFBundleShortVersionString"), __version__)
    file.write_bytes(plistlib.dumps(plistlib.loads(file.read_bytes()) | about))
