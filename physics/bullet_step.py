"""Steps a Bullet world with the GIL released.

Panda3D 1.10's `BulletWorld.do_physics` holds the GIL (panda3d#726), so on a thread it still stops
the main task's Python for the whole step. The wheel also exports that C++ method, and ctypes
releases the GIL around a foreign call. Where the symbol is missing, `step` is `do_physics` itself.

The price: a second thread that moves any Bullet node during a step deadlocks, even in another
world, because the two take Bullet's lock and the scene graph's in opposite orders. So all Bullet
work in the process goes under BULLET_LOCK, and no world may have Python callbacks.
"""

import ctypes
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import panda3d.bullet
from panda3d.bullet import BulletWorld

Step = Callable[[BulletWorld, float], None]

BULLET_LOCK = threading.RLock()

_SYMBOLS = (
    "_ZN11BulletWorld10do_physicsEfif",  # Linux and macOS
    "?do_physics@BulletWorld@@QEAAHMHM@Z",  # 64-bit Windows
)


def step_holding_gil(world: BulletWorld, dt: float) -> None:
    # Zero substeps means exactly one step of dt, with the nodes up to date afterwards.
    world.do_physics(dt, 0, dt)


def find_step(folder: Path) -> Step:
    """The GIL-free step from the Bullet library in `folder`, or else `step_holding_gil`."""
    for library in folder.glob("libpandabullet.*"):
        for symbol in _SYMBOLS:
            with suppress(OSError, AttributeError):
                do_physics = ctypes.CDLL(str(library))[symbol]
                do_physics.argtypes = (ctypes.c_void_p, ctypes.c_float, ctypes.c_int, ctypes.c_float)
                return _bind(do_physics)
    return step_holding_gil


def _bind(do_physics: Callable[[int, float, int, float], int]) -> Step:
    def step_releasing_gil(world: BulletWorld, dt: float) -> None:
        do_physics(world.this, dt, 0, dt)  # type: ignore[attr-defined]

    return step_releasing_gil


step = find_step(Path(panda3d.bullet.__file__).parent)
RELEASES_GIL = step is not step_holding_gil
