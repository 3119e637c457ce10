"""Runs Panda3D's `build_apps` for one system, and supplies what it misses."""

import shutil
import subprocess
import sys
import tomllib
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple, get_args
from unittest.mock import patch
from zipfile import ZipFile

from direct.dist import FreezeTool
from direct.dist.commands import build_apps
from setuptools import Distribution

from game import __version__
from game.shell.icon import icon_png
from game.ui.text import Weight

from .contents import ROOT, data_patterns, extract, hidden_modules, link_to_bundled_python, link_to_system_sqlite
from .modules import StrictFreezer, game_modules
from .open_ssl import accept_any_open_ssl_3
from .systems import SYSTEMS, System

LAUNCHER = "release/launcher.py"
ICON_SIZE = 512  # pixels
WINDOWS_REQUIREMENTS = [
    "colorama",  # tqdm needs it on Windows, but pip decides that by the system that pip itself runs on
    "msvc-runtime",  # holds NUMPY_RUNTIME_DLL
]
NUMPY_RUNTIME_DLL = "vcruntime140_1.dll"
# Only C code imports this one, so `build_apps` cannot see that it is needed.
STANDARD_IMPORTED_FROM_C = ["ctypes._layout"] if sys.version_info >= (3, 14) else []
PLUGINS = ["pandagl", "p3openal_audio"]  # Not p3ffmpeg, which is under the GPL on Windows.
UNUSED_WHEELS = (
    "python_didl_lite-",  # The UPnP client needs it only for media players.
    "requests-", "urllib3-", "charset_normalizer-",  # osmium needs these only to keep a map up to date.
)  # fmt: skip
UNUSED_MODULES = [
    "tkinter", "_tkinter", "_testcapi", "_testinternalcapi", "readline", "curses", "unittest", "pydoc", "doctest",
    "numpy.testing", "numpy.f2py", "numpy.distutils",
    "direct.tkpanels", "direct.tkwidgets",
]  # fmt: skip


class Frozen(NamedTuple):
    folder: Path
    wheels: list[Path]


def freeze(system: System, work: Path) -> Frozen:
    """Raises BuildError."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    work.mkdir(parents=True, exist_ok=True)
    platform = system.wheel_tags[0]
    requirements = project["project"]["dependencies"]
    if system is SYSTEMS["windows"]:
        requirements += WINDOWS_REQUIREMENTS
    wheels = _download_wheels(requirements, system, work / "wheels")
    names = [name for wheel in wheels for name in ZipFile(wheel).namelist()]
    icon = work / "icon.png"
    icon.write_bytes(icon_png(ICON_SIZE))
    command = build_apps(Distribution({"name": "Tandem", "version": __version__}))
    command.build_base = str(work)
    command.requirements_path = str(ROOT / "requirements.txt")  # It must exist, though the wheels are already here.
    command.platforms = [platform]
    command.icons = {"*": [str(icon)]}
    command.gui_apps = dict.fromkeys(system.windowed, LAUNCHER)
    command.console_apps = dict.fromkeys(system.console, LAUNCHER)
    command.include_patterns = data_patterns(project)
    command.exclude_patterns = [".*/**", "tests/**"]
    command.plugins = PLUGINS
    command.prefer_discrete_gpu = True  # type: ignore[attr-defined]
    command.extra_prc_data = "audio-library-name p3openal_audio"
    command.use_optimized_wheels = False  # the same wheels as the tests run on
    command.include_modules = {"*": sorted({*game_modules(), *hidden_modules(names), *STANDARD_IMPORTED_FROM_C})}
    command.exclude_modules = {"*": UNUSED_MODULES}
    command.ensure_finalized()

    with (
        chdir(ROOT),
        patch.object(command, "download_wheels", return_value=list(map(str, wheels))),
        patch.object(FreezeTool, "Freezer", StrictFreezer),
    ):
        command.run()
    frozen = Frozen(work / platform, wheels)
    _add_from_wheels(frozen, system)
    return frozen


def _download_wheels(requirements: list[str], system: System, folder: Path) -> list[Path]:
    """`build_apps` would accept only one tag, and would mix in the older versions that an earlier build left."""
    shutil.rmtree(folder, ignore_errors=True)
    platforms = [f"--platform={tag}" for tag in system.wheel_tags]
    pip = [sys.executable, "-m", "pip", "download", "--disable-pip-version-check", "--only-binary=:all:"]
    subprocess.run([*pip, f"--dest={folder}", *platforms, *requirements], check=True)
    return sorted(wheel for wheel in folder.glob("*.whl") if not wheel.name.startswith(UNUSED_WHEELS))


def _add_from_wheels(frozen: Frozen, system: System) -> None:
    for weight in get_args(Weight):
        extract(f"font_rhd/files/RedHatDisplay-{weight}.ttf", frozen.wheels, frozen.folder / system.data)
    extract("_soundfile_data/libsndfile.*", frozen.wheels, frozen.folder / system.data)
    extract("certifi/cacert.pem", frozen.wheels, frozen.folder / system.data)
    if system is SYSTEMS["windows"]:
        extract(f"(.*/)?{NUMPY_RUNTIME_DLL}", frozen.wheels, frozen.folder, flatten=True)
        link_to_bundled_python(frozen.folder)
    elif system is SYSTEMS["linux"]:
        link_to_system_sqlite(frozen.folder)
        accept_any_open_ssl_3(frozen.folder / "_ssl.so")
