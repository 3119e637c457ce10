"""The window's icon. Panda3D sets none on X11, and on Windows cannot read one from a folder with accents."""

import ctypes
import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from panda3d.core import Filename, GraphicsWindow, PNMImage, StringStream, Texture, WindowProperties

from game.ui.palette import ACCENT, INK, WHITE

SIZE = 128  # pixels
SUPERSAMPLING = 3  # samples across each pixel
SLANT = 0.2
# A letter T over the title's two stripes. Each stroke has its colour, and its left, right, top and bottom from -1 to 1.
STROKES = (
    (WHITE, (-0.56, 0.52, -0.6, -0.32)), (WHITE, (-0.18, 0.14, -0.6, 0.3)),
    (ACCENT, (-0.48, 0.24, 0.45, 0.62)), (ACCENT, (0.34, 0.62, 0.45, 0.62)),
)  # fmt: skip
WM_SETICON = 0x80  # from Win32
ICON_FORMAT = 0x30000  # the version number that CreateIconFromResourceEx expects
XA_CARDINAL = 6  # from X11


def icon_pixels(size: int = SIZE) -> NDArray[np.uint8]:
    """An array of shape (size, size, 4), top row first, with blue, green, red and alpha."""
    y, x = np.mgrid[-1 : 1 : size * SUPERSAMPLING * 1j, -1 : 1 : size * SUPERSAMPLING * 1j].astype(np.float32)
    picture = np.full((*x.shape, 4), INK, np.float32)
    slanted = x + SLANT * y
    for colour, (left, right, top, bottom) in STROKES:
        picture[(left < slanted) & (slanted < right) & (top < y) & (y < bottom)] = colour
    picture[..., 3] = np.hypot(*np.maximum(np.abs([x, y]) - 0.58, 0.0)) < 0.36  # a square with rounded corners
    smooth = (
        sum(
            picture[row::SUPERSAMPLING, column::SUPERSAMPLING]
            for row, column in np.ndindex(SUPERSAMPLING, SUPERSAMPLING)
        )
        / SUPERSAMPLING**2
    )
    return np.ascontiguousarray(np.rint(255 * np.asarray(smooth)[..., [2, 1, 0, 3]]), np.uint8)


def icon_png(size: int = SIZE) -> bytes:
    texture = Texture()
    texture.setup_2d_texture(size, size, Texture.T_unsigned_byte, Texture.F_rgba8)
    texture.set_ram_image(icon_pixels(size)[::-1].tobytes())
    image = PNMImage()
    texture.store(image)
    stream = StringStream()
    image.write(stream, "icon.png")
    return bytes(stream.data)


def set_icon(window: GraphicsWindow) -> None:
    if sys.platform == "win32":
        user32 = ctypes.WinDLL("user32")
        png = icon_png()
        user32.CreateIconFromResourceEx.restype = ctypes.c_void_p
        icon = ctypes.c_void_p(user32.CreateIconFromResourceEx(png, len(png), True, ICON_FORMAT, 0, 0, 0))
        for big in (0, 1):
            user32.SendMessageW(ctypes.c_void_p(_handle(window)), WM_SETICON, ctypes.c_size_t(big), icon)
    elif sys.platform == "darwin":
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "icon.png")).write_bytes(icon_png())
            window.request_properties(WindowProperties(icon_filename=Filename.from_os_specific(str(path))))
            window.get_engine().open_windows()  # This reads the file, before its folder is deleted.
    else:
        _set_on_x11(_handle(window))


def _handle(window: GraphicsWindow) -> int:
    return window.get_window_handle().get_int_handle()


def _set_on_x11(window: int) -> None:
    x11 = ctypes.CDLL("libX11.so.6")
    x11.XOpenDisplay.restype = ctypes.c_void_p
    x11.XInternAtom.restype = ctypes.c_ulong
    if not (display := ctypes.c_void_p(x11.XOpenDisplay(None))):
        return
    words = np.concatenate([(SIZE, SIZE), icon_pixels().view("<u4").ravel()]).astype(ctypes.c_ulong)
    atoms = map(ctypes.c_ulong, (window, x11.XInternAtom(display, b"_NET_WM_ICON", False), XA_CARDINAL))
    x11.XChangeProperty(display, *atoms, 32, 0, words.tobytes(), len(words))
    x11.XCloseDisplay(display)
