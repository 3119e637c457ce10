import ast
import re
import tomllib

import pytest

from .helpers import ROOT, run_python

LAYERS = ["input", "physics", "models", "game"]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level:
            yield "." + (node.module or "")
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_one_way(layer):
    above = {*LAYERS[LAYERS.index(layer) + 1 :], "benchmarks", "tests"}
    used = {name.split(".")[0] for path in (ROOT / layer).rglob("*.py") for name in imports(path)}
    assert used and not used & above


def test_physics_needs_only_controls_and_steering():
    used = {
        name.split(".")[1]
        for path in (ROOT / "physics").glob("*.py")
        for name in imports(path)
        if name.startswith("input.")
    }
    assert used == {"controls", "steering"}


def test_the_thread_and_exchange_can_be_copied_out_alone():
    used = {name for module in ("thread", "exchange") for name in imports(ROOT / "physics" / f"{module}.py")}
    assert {name for name in used if name.split(".")[0] in (*LAYERS, "", "panda3d")} == {".exchange"}


def test_physics_and_the_headless_commands_load_no_showbase():
    result = run_python(
        "import sys, physics.simulation, game.cli.commands; print('direct.showbase.ShowBase' in sys.modules)"
    )
    assert result.stdout.strip() == "False"


def test_both_lists_of_dependencies_agree():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    listed = (ROOT / "requirements.txt").read_text("utf-8").split()
    assert [line for line in listed if not line.startswith(("pytest", "hypothesis"))] == project["dependencies"]


def test_links_in_the_manual_lead_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\(([^)#:]+)[#)]", page.read_text("utf-8"))]
    assert links
    assert [link for page, link in links if not (page.parent / link).exists()] == []
