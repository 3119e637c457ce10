"""The parts of the stand-alone build that need no download."""

import json
import plistlib
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from zipfile import ZipFile

import pytest

from game import __version__
from release.contents import (
    PACKAGES,
    BuildError,
    data_patterns,
    describe_bundle,
    extract,
    hidden_modules,
    link_to_bundled_python,
)
from release.licences import licences_in
from release.modules import StrictFreezer, game_modules
from release.open_ssl import accept_any_open_ssl_3
from tests.helpers import ROOT, run_python


def test_every_data_file_of_the_game_goes_into_the_wheel_and_the_archives():
    patterns = data_patterns(tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8")))
    shipped = {path for pattern in patterns for path in ROOT.glob(pattern)}
    files = {path for package in PACKAGES for path in (ROOT / package).rglob("[!.]*.*")}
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
        "shapely/_geos.cp311-win_amd64.pyd",
        "osmium/osm/_osm.cpython-311-darwin.so",
        "osmium/replication/server.py",
    ]
    assert list(hidden_modules(names)) == [
        "numpy._core._multiarray_umath",
        "msgspec._core",
        "platformdirs.windows",
        "shapely._geos",
        "osmium.osm._osm",
    ]


def test_the_mac_bundle_has_a_name_and_a_version(tmp_path):
    (file := tmp_path / "Info.plist").write_bytes(plistlib.dumps({"CFBundleExecutable": "Tandem"}))
    describe_bundle(tmp_path)
    described = plistlib.loads(file.read_bytes())
    assert (described["CFBundleExecutable"], described["CFBundleVersion"]) == ("Tandem", __version__)


def test_a_windows_module_for_the_stable_abi_names_the_python_that_is_bundled(tmp_path):
    (module := tmp_path / "thing.pyd").write_bytes(b"before\0python3.dll\0after")
    link_to_bundled_python(tmp_path)
    assert module.read_bytes() == b"before\0PYTHON3%d\0\0\0after" % sys.version_info.minor


def wheel_of(folder: Path, *names):
    with ZipFile(path := folder / "thing-1.0-py3-none-any.whl", "w") as wheel:
        for name in names:
            wheel.writestr(name, f"text of {name}")
    return path


def test_a_wheels_licences_are_all_copied(tmp_path):
    text = licences_in(wheel_of(tmp_path, "thing.dist-info/licenses/LICENSE.txt", "thing/OFL", "thing/license.py"))
    assert text.count(b"text of") == 2 and b"license.py" not in text


def test_the_libraries_built_into_a_wheel_are_listed_with_their_licences(tmp_path):
    part = {"name": "aes", "version": "0.8", "licenses": [{"expression": "MIT"}]}
    with ZipFile(path := wheel_of(tmp_path, "LICENSE"), "a") as wheel:
        wheel.writestr("thing.dist-info/sboms/thing.json", json.dumps({"components": [part]}))
    assert licences_in(path).endswith(b"aes  0.8  MIT")


def test_a_handshake_needs_no_ssl_module_once_qh3_is_changed_as_the_build_changes_it():
    result = run_python("""
import sys
from importlib.machinery import SourceFileLoader
from release.modules import without_ssl
get_code = SourceFileLoader.get_code
SourceFileLoader.get_code = lambda loader, name: (
    compile(without_ssl(loader.get_data(loader.path)), name, "exec") if name == "qh3.tls" else get_code(loader, name)
)
sys.modules["ssl"] = None
from tests.online.loopback import Loopback
with Loopback() as net:
    net.join()
""")
    assert result.returncode == 0, result.stderr


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("cc"), reason="needs Linux and a C compiler")
def test_a_module_built_for_a_newer_open_ssl_loads_with_an_older_one(tmp_path):
    def compiled(name, code, *options):
        command = ["cc", "-shared", "-fPIC", "-o", tmp_path / name, "-xc", "-", "-xnone", *options]
        subprocess.run(command, input=code, text=True, check=True)
        return tmp_path / name

    def library(versions):
        (tmp_path / "versions").write_text(versions + "OPENSSL_3.0.0 { global: old; local: *; };")
        code = "int old(void) { return 7; } int X509_STORE_get1_objects(void) { return 0; }"
        return compiled("library.so", code, f"-Wl,--version-script={tmp_path / 'versions'}")

    code = """int old(void), X509_STORE_get1_objects(void);
    int used(void) { return old(); }
    int unused(void) { return X509_STORE_get1_objects(); }"""
    module = compiled("module.so", code, library("OPENSSL_3.3.0 { global: X509_STORE_get1_objects; };"))
    library("")
    use = f"import ctypes; print(ctypes.CDLL({str(module)!r}).used())"
    assert "OPENSSL_3.3.0" in run_python(use).stderr
    accept_any_open_ssl_3(module)
    assert run_python(use).stdout == "7\n"


def test_a_wheel_with_no_licence_stops_the_build(tmp_path):
    with pytest.raises(ValueError, match="holds no licence"):
        licences_in(wheel_of(tmp_path, "thing/__init__.py"))


def test_a_wheel_that_lacks_its_library_stops_the_build(tmp_path):
    with pytest.raises(BuildError, match="no wheel holds"):
        extract("_soundfile_data/libsndfile.*", [wheel_of(tmp_path, "soundfile.py")], tmp_path)


def test_modules_that_only_run_as_processes_are_frozen_too():
    assert {"game.audio.music.decoder", "game.audio.music.band", "game.towns.child"} <= set(game_modules())


@pytest.mark.parametrize(
    ("program", "fault"),
    [
        ("import broken", "broken cannot be frozen"),
        ("import msgspec", "__main__ imports msgspec, which is left out"),  # It is installed, but is in no wheel.
        ("import sqlite3", "__main__ imports sqlite3, which is left out"),
    ],
)
def test_a_module_that_cannot_be_frozen_stops_the_build(tmp_path, program, fault):
    (tmp_path / "broken.py").write_text("def (")
    (tmp_path / "program.py").write_text(program)
    freezer = StrictFreezer("win_amd64", [str(tmp_path), *sys.path], 2)
    freezer.addModule("__main__", filename=str(tmp_path / "program.py"))
    freezer.excludeModule("sqlite3")
    with pytest.raises(BuildError, match=fault):
        freezer.done()


def test_a_module_that_names_a_character_is_frozen(tmp_path):
    (tmp_path / "prompts.py").write_text(r'ARROW = "\N{LEFTWARDS ARROW}"')
    result = run_python(f"""
import sys
from release.modules import StrictFreezer
sys.modules.pop("unicodedata", None)
freezer = StrictFreezer("win_amd64", [{str(tmp_path)!r}, *sys.path], 2)
freezer.addModule("prompts")
freezer.done()
print(ascii(freezer.mf.modules["prompts"].__code__.co_consts[0]))
""")
    assert result.stdout == "'\\u2190'\n", result.stderr
