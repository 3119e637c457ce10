"""Where a stand-alone build starts. It stands in for the Python that the game expects, so the game needs no change."""

import ctypes
import io
import os
import runpy
import sys
from importlib.machinery import FrozenImporter, ModuleSpec
from pathlib import Path
from typing import Any

PROGRAM_FOLDER = Path(sys.executable).resolve().parent
DATA_FOLDER = PROGRAM_FOLDER.with_name("Resources") if sys.platform == "darwin" else PROGRAM_FOLDER
PACKAGES_WITH_DATA = ("game", "models", "font_rhd", "_soundfile_data", "certifi")
MB_ICONERROR = 0x10  # a style of Windows' MessageBoxW


def place_modules_beside_their_data() -> None:
    """A frozen module's `__file__` is otherwise on the machine that built Python."""
    find_frozen = FrozenImporter.find_spec

    def find_spec(name: str, *context: Any, **more: Any) -> ModuleSpec | None:
        spec = find_frozen(name, *context, **more)
        if spec and name.partition(".")[0] in PACKAGES_WITH_DATA:
            parts = name.split(".")
            if spec.submodule_search_locations is not None:  # It is a package.
                parts.append("__init__")
            file = DATA_FOLDER.joinpath(*parts).with_suffix(".py")
            spec.origin = spec.loader_state.filename = str(file)
        return spec

    FrozenImporter.find_spec = staticmethod(find_spec)  # type: ignore[method-assign, assignment]


def run_game() -> int:
    from game.cli.commands import main

    return main()


def run_with_no_console() -> int:
    """A double click on Windows gives no standard error, so a failure goes into a message box."""
    null_device = os.open(os.devnull, os.O_RDWR)
    for descriptor in range(3):  # standard input, output and error
        os.dup2(null_device, descriptor)
    sys.stdout = sys.stderr = output = io.StringIO()
    status = run_game()
    if status and sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, output.getvalue(), "Tandem", MB_ICONERROR)
    return status


def start() -> int:
    place_modules_beside_their_data()
    if sys.argv[1:2] == ["-m"]:  # a background process
        runpy.run_module(sys.argv[2], run_name="__main__")
        return 0
    if sys.platform == "darwin":
        # Panda3D has changed directory into the bundle, which breaks relative paths on the command line.
        os.chdir(os.environ.get("PWD", "."))
    return run_game() if sys.stderr else run_with_no_console()


if __name__ == "__main__":
    sys.exit(start())
