"""The systems that there is a download for."""

from typing import NamedTuple

MAC_APP = "Tandem.app"
MAC_DATA = f"{MAC_APP}/Contents/Resources"


class System(NamedTuple):
    wheel_tags: tuple[str, ...]  # of the wheels that run on it; `build_apps` knows it by the first
    archive: str  # a format of `shutil.make_archive`
    windowed: tuple[str, ...]  # programs that open no console
    console: tuple[str, ...]
    data: str = "."  # where the data files go
    mac_processor: str | None = None


SYSTEMS = {
    "windows": System(("win_amd64",), "zip", ("Tandem",), ("tandem-drive",)),
    # For Python 3.14, Panda3D has a universal wheel, which needs macOS 11.
    "macos": System(("macosx_11_0_x86_64",), "zip", ("Tandem",), (), MAC_DATA, "x86_64"),
    "macos-arm64": System(("macosx_11_0_arm64",), "zip", ("Tandem",), (), MAC_DATA, "arm64"),
    # With the older tag alone, pip takes a soundfile that has no libsndfile in it, and finds no numpy for Python 3.14.
    "linux": System(("manylinux2014_x86_64", "manylinux_2_28_x86_64"), "gztar", (), ("tandem-drive",)),
}
