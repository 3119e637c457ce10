"""Gathers the licences of all that goes into an archive."""

import re
import shutil
import sys
import sysconfig
from pathlib import Path
from zipfile import ZipFile

from .contents import ROOT

LICENCE_FILE = re.compile(r"(.*/)?(licen[cs]e|copying|notice|ofl)[^/]*(?<!\.py)", re.IGNORECASE)


def write_licences(folder: Path, wheels: list[Path]) -> None:
    folder.mkdir()
    shutil.copy(ROOT / "LICENSE", folder / "Tandem.txt")
    shutil.copy(Path(__file__).with_name("inside-panda3d.txt"), folder)
    python = Path(sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib"), "LICENSE.txt")
    shutil.copy(python, folder / "Python.txt")
    for wheel in wheels:
        name_and_version = "-".join(wheel.name.split("-")[:2])
        (folder / f"{name_and_version}.txt").write_bytes(licences_in(wheel))


def licences_in(wheel: Path) -> bytes:
    with ZipFile(wheel) as files:
        names = [name for name in files.namelist() if LICENCE_FILE.fullmatch(name)]
        if not names:
            raise ValueError(f"{wheel.name} holds no licence")
        return b"\n\n".join(f"==== {name}\n\n".encode() + files.read(name) for name in names)
