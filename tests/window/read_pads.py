"""Prints the standard controls of every pad, as Panda3D's Linux code reads them, for each line that it is given."""

import json
import sys

from panda3d.core import InputDeviceManager

from game.ui.prompts import pad_name
from input.gamepad import Pads

manager = InputDeviceManager.get_global_ptr()
pads = Pads(manager)
for _ in sys.stdin:
    manager.update()
    pads.next_frame(1 / 60)
    levels = {
        pad_name(name, pad): round(level, 1)
        for pad in pads.connected
        for (kind, name), level in pad.readings.items()
        if kind == "pad" and level > 0.05
    }
    print(
        json.dumps({"levels": levels, "pads": len(pads.connected), "unknown": bool(pads.pad_needing_setup)}), flush=True
    )
