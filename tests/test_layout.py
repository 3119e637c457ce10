import re
import tomllib

from .helpers import ROOT, run_python


def test_physics_and_the_headless_commands_load_no_showbase():
    result = run_python(
        "import sys, physics.simulation, game.cli.commands; print('direct.showbase.ShowBase' in sys.modules)"
    )
    assert result.stdout.strip() == "False"


def test_both_lists_of_dependencies_agree():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    listed = (ROOT / "requirements.txt").read_text("utf-8").split()
    for_tests_and_benchmarks = ("pytest", "hypothesis")
    assert [line for line in listed if not line.startswith(for_tests_and_benchmarks)] == project["dependencies"]


def test_links_in_the_manual_lead_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\(([^)#:]+)[#)]", page.read_text("utf-8"))]
    assert links
    assert [link for page, link in links if not (page.parent / link).exists()] == []
