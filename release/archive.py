"""One system's download: the frozen game, with its licences and a page on starting it."""

import shutil
from pathlib import Path

from game import __version__

from .contents import ROOT, describe_bundle
from .freezing import freeze
from .licences import write_licences
from .mac_app import sign_app
from .systems import MAC_APP, SYSTEMS


def build_archive(name: str) -> Path:
    system = SYSTEMS[name]
    work = ROOT / "build" / "apps"
    title = f"Tandem-{__version__}"
    frozen = freeze(system, work)
    write_licences(frozen.folder / "licences", frozen.wheels)
    shutil.copy(Path(__file__).with_name("read-me.txt"), frozen.folder)
    if system.mac_processor:
        describe_bundle(frozen.folder / MAC_APP / "Contents")
        sign_app(frozen.folder / MAC_APP, system.mac_processor)
    elif name == "linux":
        shutil.copy(work / "icon.png", frozen.folder)
    shutil.rmtree(work / title, ignore_errors=True)
    frozen.folder.rename(work / title)
    return Path(shutil.make_archive(str(ROOT / "dist" / f"{title}-{name}"), system.archive, work, title))
