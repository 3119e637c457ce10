import argparse
import json
import os
import platform
import sys
from contextlib import ExitStack
from importlib import import_module
from typing import Any

from .display import virtual_display

# name: module, and whether it opens a window
BENCHMARKS = {
    "threading": ("threads", True),
    "frames": ("frames", True),
    "features": ("features", True),
    "first-use": ("first_use", True),
    "latency": ("latency", True),
    "editor": ("editor", True),
    "imports": ("imports", True),
    "codes": ("codes", True),
    "simulate": ("headless", False),
    "scenery": ("scenery", False),
    "rewind": ("rewind", False),
    "laps": ("laps", False),
    "racing": ("racing", False),
    "handling": ("handling", False),
    "online": ("online.report", False),
    "boards": ("online.boards", False),
    "saved-laps": ("saved_laps", False),
    "town-imports": ("towns.imports", True),
    "town-frames": ("towns.frames", True),
    "town-ticks": ("towns.ticks", False),
    "town-routes": ("towns.routes", False),
    "town-racing": ("towns.racing", False),
    "town-traffic": ("towns.traffic", False),
    "town-deliveries": ("towns.deliveries", False),
}


def show(report: dict[str, Any], depth: int = 0) -> None:
    for key, value in report.items():
        if isinstance(value, dict) and any(isinstance(item, dict) for item in value.values()):
            print(f"{'  ' * depth}{key}")
            show(value, depth + 1)
        else:
            text = "  ".join(f"{name} {item}" for name, item in value.items()) if isinstance(value, dict) else value
            print(f"{'  ' * depth + key:<32}{text}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description="With no name, runs them all.")
    parser.add_argument("name", nargs="?", choices=BENCHMARKS)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    names = [options.name] if options.name else list(BENCHMARKS)
    with ExitStack() as stack:
        if sys.platform == "linux" and not os.environ.get("DISPLAY") and any(BENCHMARKS[name][1] for name in names):
            os.environ["DISPLAY"] = stack.enter_context(virtual_display())
        reports = {name: import_module(f"benchmarks.{BENCHMARKS[name][0]}").run() for name in names}
    report = reports[options.name] if options.name else reports
    report["machine"] = (
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
    )
    if options.json:
        print(json.dumps(report))
    else:
        show(report)


main()
