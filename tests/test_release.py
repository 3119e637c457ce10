"""The parts of the stand-alone build that need no download."""

import plistlib
import tomllib
from pathlib import Path
from zipfile import ZipFile

import pytest

from game import __version__
from release.contents import data_patterns, describe_bundle, hidden_modules
from release.licences import licences_in
from tests.helpers import ROOT


def test_every_data_file_of_the_game_goes_into_the_wheel_and_the_archives():
    patterns = data_patterns(tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8")))
    shipped = {path for pattern in patterns for path in ROOT.glob(pattern)}
    packages = ("game", "input", "models", "physics")
    files = {path for package in packages for path in (ROOT / package).rglob("[!.]*.*")}
    assert shipped == {path for path in files if path.suffix not in (".py", ".pyc")}


def test_modules_that_are_imported_from_c_are_named_but_not_their_tests():
    names = [
        "numpy/_core/_multiarray_umath.cp311-win_amd64.pyd",
        "numpy/_core/_multiarray_tests.cp311-win_amd64.pyd",
        "numpy/_core/tests/test_api.py",
        "numpy/random/__init__.py",
        "numpy/random/mtrand.pyi",
        "msgspec/_core.cpython-311-darwin.so",
        "platformdirs/windows.py",
    ]
    assert list(hidden_modules(names)) == ["numpy._core._multiarray_umath", "msgspec._core", "platformdirs.windows"]


def test_the_mac_bundle_has_a_name_and_a_version(tmp_path):
    (file := tmp_path / "Info.plist").write_bytes(plistlib.dumps({"CFBundleExecutable": "Tandem"}))
    describe_bundle(tmp_path)
    described = plistlib.loads(file.read_bytes())
    assert (described["CFBundleExecutable"], described["CFBundleVersion"]) == ("Tandem", __version__)


def wheel_of(folder: Path, *names):
    with ZipFile(path := folder / "thing-1.0-py3-none-any.whl", "w") as wheel:
        for name in names:
            wheel.writestr(name, f"text of {name}")
    return path


def test_a_wheels_licences_are_all_copied(tmp_path):
    text = licences_in(wheel_of(tmp_path, "thing.dist-info/licenses/LICENSE.txt", "thing/OFL", "thing/license.py"))
    assert text.count(b"text of") == 2 and b"license.py" not in text


def test_a_wheel_with_no_licence_stops_the_build(tmp_path):
    with pytest.raises(ValueError, match="holds no licence"):
        licences_in(wheel_of(tmp_path, "thing/__init__.py"))
