"""Runs Panda3D's `build_apps` for one system, and supplies what it misses."""

import sys
import sysconfig
import tomllib
from contextlib import chdir
from pathlib import Path, PurePosixPath
from typing import NamedTuple, get_args
from unittest.mock import patch
from zipfile import ZipFile

from direct.dist.commands import build_apps
from setuptools import Distribution

from game import __version__
from game.shell.icon import icon_png
from game.ui.text import Weight

from .contents import ROOT, data_patterns, hidden_modules

LAUNCHER = "release/launcher.py"
ICON_SIZE = 512
# pip judges tqdm's need of the first by the system that it runs on. numpy needs a library in the second.
FOR_WINDOWS, NUMPY_NEEDS = ["colorama", "msvc-runtime"], "vcruntime140_1.dll"
UNUSED = ["tkinter", "_tkinter", "_testcapi", "_testinternalcapi", "readline", "curses", "unittest", "pydoc", "doctest",
          "ssl", "_ssl", "sqlite3", "_sqlite3", "numpy.testing", "numpy.f2py", "numpy.distutils",
          "direct.tkpanels", "direct.tkwidgets"]  # fmt: skip


class System(NamedTuple):
    wheel_tag: str
    archive: str  # a format of `shutil.make_archive`
    windowed: tuple[str, ...]  # programs that open no console
    console: tuple[str, ...]
    data: str = "."  # where the data files go


SYSTEMS = {
    "windows": System("win_amd64", "zip", ("Tandem",), ("tandem-drive",)),
    # Panda3D 1.10 cannot sign, and Apple's own processors run unsigned programs only through Rosetta.
    "macos": System("macosx_10_14_x86_64", "zip", ("Tandem",), (), "Tandem.app/Contents/Resources"),
    "linux": System("manylinux2014_x86_64", "gztar", (), ("tandem-drive",)),
}


class Frozen(NamedTuple):
    folder: Path
    wheels: list[Path]


def freeze(system: System, work: Path) -> Frozen:
    """`work` keeps the downloaded wheels from one build to the next."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    work.mkdir(parents=True, exist_ok=True)
    (requirements := work / "requirements.txt").write_text("\n".join(_needed(project["project"], system)), "utf-8")
    (icon := work / "icon.png").write_bytes(icon_png(ICON_SIZE))
    command = build_apps(Distribution({"name": "Tandem", "version": __version__}))
    command.build_base, command.requirements_path = str(work), str(requirements)
    command.platforms, command.icons = [system.wheel_tag], {"*": [str(icon)]}
    command.gui_apps = dict.fromkeys(system.windowed, LAUNCHER)
    command.console_apps = dict.fromkeys(system.console, LAUNCHER)
    command.include_patterns, command.exclude_patterns = data_patterns(project), [".*/**", "tests/**"]
    command.plugins = ["pandagl", "p3openal_audio"]
    command.prefer_discrete_gpu = True  # type: ignore[attr-defined]
    command.extra_prc_data = "audio-library-name p3openal_audio"
    command.use_optimized_wheels, command.pypi_extra_indexes = False, []  # the same wheels as the tests run on
    command.exclude_modules = {"*": UNUSED}
    command.ensure_finalized()

    wheels = [Path(wheel) for wheel in command.download_wheels(system.wheel_tag)]
    names = [name for wheel in wheels for name in ZipFile(wheel).namelist()]
    command.include_modules = {"*": sorted(set(hidden_modules(names)))}
    # With the packages that happen to be installed out of sight, only what the wheels hold can get in.
    with chdir(ROOT), patch.object(sys, "path", [str(ROOT), sysconfig.get_path("stdlib")]):
        command.run()
    frozen = Frozen(work / system.wheel_tag, wheels)
    _add_from_wheels(frozen, system)
    return frozen


def _needed(project: dict[str, list[str]], system: System) -> list[str]:
    return project["dependencies"] + FOR_WINDOWS * system.wheel_tag.startswith("win")


def _add_from_wheels(frozen: Frozen, system: System) -> None:
    fonts = {f"font_rhd/files/RedHatDisplay-{weight}.ttf" for weight in get_args(Weight)}
    for wheel in frozen.wheels:
        with ZipFile(wheel) as files:
            for name in files.namelist():
                if name in fonts:
                    files.extract(name, frozen.folder / system.data)
                elif PurePosixPath(name).name == NUMPY_NEEDS:
                    (frozen.folder / NUMPY_NEEDS).write_bytes(files.read(name))
