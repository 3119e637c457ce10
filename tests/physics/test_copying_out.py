"""Follows docs/using-physics.md: copies the files that a section names, and runs its code beside them."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy
import panda3d
import pytest

from tests.helpers import ROOT, slowness

PAGE = (ROOT / "docs" / "using-physics.md").read_text(encoding="utf-8")


def section(title):
    """The paths that it says to copy, and its code."""
    text = PAGE.split(f"\n## {title}\n")[1].split("\n## ")[0]
    paths = re.findall(r"`(.+?)`", re.search(r"Copy (.+?) beside", text, re.DOTALL)[1])
    return paths, "\n".join(re.findall(r"```python\n(.+?)```", text, re.DOTALL))


def copy(paths, folder):
    for path in paths:
        (folder / path).parent.mkdir(exist_ok=True)
        (shutil.copytree if path.endswith("/") else shutil.copy)(ROOT / path, folder / path)


def run(folder, code, *arguments):
    """The figures that it prints. With -S, an installed Tandem cannot stand in for a file that was not copied."""
    libraries = [str(folder), *{str(Path(library.__file__).parents[1]) for library in (numpy, panda3d)}]
    (folder / "program.py").write_text(f"import sys\nsys.path += {libraries}\n{code}", encoding="utf-8")
    command = [sys.executable, "-E", "-S", "program.py", *arguments]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=100 * slowness())
    assert result.returncode == 0, result.stderr
    return [float(figure) for figure in re.findall(r"(-?[\d.]+) m\b", result.stdout)]


def test_the_steps_for_cars(tmp_path):
    paths, code = section("Cars")
    copy(paths, tmp_path)
    threaded, height, after_reset, newcomer, stand_in, wall, bumper, towed, rewound = run(tmp_path, code)
    assert stand_in < 0.05
    assert newcomer == 5 and wall == pytest.approx(20, abs=0.2) and towed > 5
    assert 0.05 < bumper < 0.2
    assert threaded > 2 and height > 1.5 and after_reset == pytest.approx(0, abs=0.1) and rewound == 0


def test_the_example_needs_only_those_files(tmp_path):
    copy(section("Cars")[0], tmp_path)
    no_window = (
        "import panda3d.core\npanda3d.core.load_prc_file_data('', 'window-type none\\naudio-library-name null')\n"
    )
    example = (ROOT / "docs" / "example.py").read_text(encoding="utf-8")
    sled_gap, _ = run(tmp_path, no_window + example, str(0.5 * slowness()))
    assert sled_gap == pytest.approx(4.5, abs=0.1)


@pytest.mark.parametrize("package", ["", "mine"])
def test_the_steps_for_the_thread_alone(tmp_path, package):
    paths, code = section("The thread alone")
    (tmp_path / package).mkdir(exist_ok=True)
    for path in paths:
        shutil.copy(ROOT / path, tmp_path / package)
    if package:
        code = re.sub(r"from (exchange|thread) ", rf"from {package}.\1 ", code)
    assert run(tmp_path, code)[0] >= 1
