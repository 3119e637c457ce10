"""Asks an X window to close, as a window manager's close button does."""

import ctypes
import struct
import sys

CLIENT_MESSAGE = 33
x11 = ctypes.CDLL("libX11.so.6")
x11.XOpenDisplay.restype = ctypes.c_void_p
display = ctypes.c_void_p(x11.XOpenDisplay(None))
window = int(sys.argv[1])
protocols = x11.XInternAtom(display, b"WM_PROTOCOLS", False)
delete = x11.XInternAtom(display, b"WM_DELETE_WINDOW", False)
event = struct.pack("iLiPLLil", CLIENT_MESSAGE, 0, True, display.value, window, protocols, 32, delete).ljust(192, b"\0")
x11.XSendEvent(display, ctypes.c_ulong(window), False, ctypes.c_long(0), event)
x11.XCloseDisplay(display)
