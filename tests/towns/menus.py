"""The towns' menus with no window, worked a frame at a time."""

from unittest.mock import Mock

from game.saves.profile import Profile
from game.screens.towns.flow import TownFlow, TownLinks
from game.shell.screen import Screen, ScreenStack
from game.towns.library import TownLibrary
from input.devices import Devices
from input.keyboard import Keyboard
from models.formats.files import FileError
from tests.helpers import car, wait_for
from tests.view.blank_canvas import blank_canvas

FRAME = 0.02  # s


class InstantDemo:
    """It loads what it is shown at once, and races nothing."""

    def __init__(self):
        self.car = car("hatchback")
        self.choice = self.track = None
        self.problem = ""
        self.close_up = False

    def show(self, choice, car, paint):
        self.choice, self.car, self.track, self.problem = choice, car, None, ""
        try:
            self.track = choice.load()
        except FileError as error:
            self.problem = str(error)


class Player:
    """`drives` has the plan of each drive that was started, and `notices` all that they were told."""

    def __init__(self):
        self.drives = []
        self.notices = []
        self.profile = Profile()
        self.profile.medals.known = self.profile.medals.times = lambda *_, **__: {}
        devices = Devices(Keyboard(), Mock(connected=[], unplugged=[], pad_needing_setup=None))
        self.screens = ScreenStack(devices)
        self.window = Mock(
            typed=[], clicks=[], pointer=None, dragging=False, right_dragging=False, asks_to_paste=False, key_label=str
        )
        self.canvas = blank_canvas()
        self.pen = self.canvas.layer()
        self.ui = Mock(screens=self.screens, devices=devices, window=self.window, canvas=self.canvas)
        self.ui.notify = self.notices.append
        demo = InstantDemo()
        self.host = Mock()
        links = TownLinks(lambda find, plan: self.drives.append(plan(find())), lambda: demo, self.host, Mock())
        self.flow = TownFlow(self.ui, self.profile, links)
        self.screens.push(Screen())

    @property
    def screen(self):
        return type(self.screens.top).__name__

    @property
    def status(self):
        return self.screens.top.status()

    def own(self, source):
        """Returns the name that the town goes by, once it is among the player's."""
        return str(TownLibrary(self.profile.storage).save(source.name.removesuffix(".town"), source.text).path)

    def frame(self, *keys, typed=""):
        devices = self.ui.devices
        for key in keys:
            devices.keyboard.press(key)
        self.window.typed = list(typed)
        devices.next_frame(FRAME)
        self._build_if_stale()
        self.screens.top.handle(FRAME)
        self.window.clicks.clear()
        self._build_if_stale()
        for screen in self.screens.stack.copy():
            screen.animate(FRAME)
        self.screens.top.ease(FRAME)
        devices.keyboard.release_all()

    def until(self, condition):
        return wait_for(lambda: self.frame() or condition())

    def on(self, screen):
        return self.until(lambda: self.screen == screen)

    def sees(self, text):
        return self.until(lambda: any(text in shown for shown in self.canvas.visible_texts()))

    def choose(self, label, key="enter"):
        self.until(lambda: label in self.status["rows"])
        self.screens.top.focus = self.status["rows"].index(label)
        self.frame(key)

    def click_town(self, x, y):
        """At that place on the map, in metres."""
        self.window.pointer = tuple(self.screens.top.view.to_screen((x, y)) * self.canvas.scale)
        self.window.clicks.append("mouse1")
        self.frame()

    def close(self):
        self.screens.close()
        self.profile.close()

    def _build_if_stale(self):
        if self.screens.stale:
            self.screens.stale = False
            self.pen.clear()
            self.screens.top.build(self.pen)
