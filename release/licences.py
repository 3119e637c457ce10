"""Gathers the licences of all that goes into an archive."""

import json
import re
import shutil
import sys
import sysconfig
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from .contents import ROOT, extract

LICENCE_FILE = re.compile(r"(.*/)?(licen[cs]e|copying|notice|ofl)[^/]*(?<!\.py)", re.IGNORECASE)
PARTS_LIST = re.compile(r".*\.dist-info/sboms/.*\.json")  # in the CycloneDX format
# zeroconf is under the LGPL and is frozen into the program, so its source has to go with it.
LGPL_SOURCE = r"zeroconf/.*\.py"


def write_licences(folder: Path, wheels: list[Path]) -> None:
    folder.mkdir()
    shutil.copy(ROOT / "LICENSE", folder / "Tandem.txt")
    for parts_list in Path(__file__).parent.glob("inside-*.txt"):
        shutil.copy(parts_list, folder)
    python = Path(sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib"), "LICENSE.txt")
    shutil.copy(python, folder / "Python.txt")
    for wheel in wheels:
        name_and_version = "-".join(wheel.name.split("-")[:2])
        (folder / f"{name_and_version}.txt").write_bytes(licences_in(wheel))
    extract(LGPL_SOURCE, wheels, folder)


def licences_in(wheel: Path) -> bytes:
    with ZipFile(wheel) as files:
        names = [name for name in files.namelist() if LICENCE_FILE.fullmatch(name)]
        if not names:
            raise ValueError(f"{wheel.name} holds no licence")
        texts = [f"==== {name}\n\n".encode() + files.read(name) for name in names]
        for name in filter(PARTS_LIST.fullmatch, files.namelist()):
            if parts := json.loads(files.read(name)).get("components"):
                texts.append("\n".join(["==== Libraries built into it\n", *map(_describe_part, parts)]).encode())
        return b"\n\n".join(texts)


def _describe_part(part: dict[str, Any]) -> str:
    licences = [each.get("expression") or each["license"].get("id", "") for each in part.get("licenses", ())]
    addresses = [each["url"] for each in part.get("externalReferences", ()) if each["type"] == "vcs"]
    return "  ".join([part["name"], part.get("version", ""), *licences, *addresses])
