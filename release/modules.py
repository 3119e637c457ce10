"""Finds the modules to freeze. Panda3D's own freezer leaves out any that it cannot find or compile, and carries on."""

import io
import modulefinder
import re
import sys
import sysconfig
from collections.abc import Iterator
from typing import Any
from unittest.mock import patch

from direct.dist import FreezeTool

from .contents import PACKAGES, ROOT, BuildError

# qh3 has its own cryptography, and the game's use of it takes only these two constants from `ssl`. On Linux that
# module needs the system's OpenSSL 3, and online play must work on a system that has none.
SSL_STAND_IN = b"import types; ssl = types.SimpleNamespace(CERT_NONE=0, CERT_REQUIRED=2)"


def without_ssl(source: bytes) -> bytes:
    """The source of `qh3.tls`, made to work without the `ssl` module. Raises BuildError."""
    changed, count = re.subn(rb"(?m)^import ssl\b", SSL_STAND_IN, source)
    if count != 1:
        raise BuildError("qh3.tls no longer imports ssl in the way that the build expects")
    return changed


class ModuleFinder(FreezeTool.PandaModuleFinder):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.uncompiled: dict[str, SyntaxError] = {}
        self.game_imports: dict[str, str] = {}  # each module that the game imports by its full name, and from where

    def load_module(self, fqname: str, fp: Any, *details: Any) -> Any:
        if fqname == "qh3.tls":
            fp = io.BytesIO(without_ssl(fp.read()))
        try:
            return super().load_module(fqname, fp, *details)
        except SyntaxError as error:
            self.uncompiled.setdefault(fqname, error)
            raise

    def _safe_import_hook(self, name: str, caller: Any, fromlist: Any, level: int = -1) -> None:
        if level == 0 and caller and caller.__name__.partition(".")[0] in (*PACKAGES, "__main__"):
            self.game_imports[name] = caller.__name__
        super()._safe_import_hook(name, caller, fromlist, level)  # type: ignore[misc]


class StrictFreezer(FreezeTool.Freezer):
    def __init__(self, platform: str, path: list[str], optimize: int) -> None:
        """`path` has the wheels, and also this Python's own folders.

        This Python's folders are kept from the freezer, so that no package gets in because it happens to be installed.
        They stay in `sys.path`, because the compiler imports from them: it needs `unicodedata` for a character's name.
        """
        wheels = [folder for folder in path if folder not in sys.path]
        super().__init__(platform=platform, path=[*wheels, str(ROOT), sysconfig.get_path("stdlib")], optimize=optimize)
        modulefinder.packagePathMap.clear()  # The freezer has just put every imported package's folder there.

    def done(self, addStartupModules: bool = False) -> None:
        """Raises BuildError if a module that the game needs has been left out."""
        asked_for = [name for name, module in self.modules.items() if not (module.exclude or module.implicit)]
        with patch.object(FreezeTool, "PandaModuleFinder", ModuleFinder):
            super().done(addStartupModules)
        assert isinstance(self.mf, ModuleFinder)
        if faults := list(_faults(self.mf, asked_for)):
            raise BuildError("\n".join(faults))


def _faults(finder: ModuleFinder, asked_for: list[str]) -> Iterator[str]:
    for name, error in finder.uncompiled.items():
        yield f"{name} cannot be frozen: {error}"
    for name in asked_for:
        if name not in finder.modules and name not in finder.uncompiled:
            yield f"{name} is not in the game or its wheels"
    for name, importer in finder.game_imports.items():
        # A standard module that is not found may be built into the target's Python, or be meant for another system.
        package = name.partition(".")[0]
        is_standard = package in sys.stdlib_module_names and package not in finder.excludes
        if name not in finder.modules and name not in finder.uncompiled and not is_standard:
            yield f"{importer} imports {name}, which is left out"


def game_modules() -> Iterator[str]:
    """Every module of the game, since one that only runs as a separate process is imported by no other."""
    for package in PACKAGES:
        for file in (ROOT / package).rglob("*.py"):
            if not file.stem.startswith("__"):
                yield ".".join(file.relative_to(ROOT).with_suffix("").parts)
