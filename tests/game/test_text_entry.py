from types import SimpleNamespace
from unittest.mock import Mock

import copykitten
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.screens.common.text_entry import TextEntry
from game.shell import clipboard
from game.shell.window import EDITING_KEYS
from game.ui.edited_line import EditedLine
from input.devices import Devices
from input.keyboard import Keyboard
from tests.view.blank_canvas import blank_canvas


class Typist:
    """A text entry on a canvas with no window, a frame at a time."""

    def __init__(self, text="", max_length=20):
        self.pad = Mock(pressed=[], held=set(), just_used=False)
        devices = Devices(Keyboard(), Mock(connected=[self.pad], unplugged=[], pad_needing_setup=None))
        window = SimpleNamespace(typed=[], clicks=[], pointer=None, focused=True, asks_to_paste=False)
        self.ui = Mock(devices=devices, window=window, canvas=blank_canvas())
        self.endings = []
        self.entry = TextEntry(self.ui, max_length, self.endings.append, lambda: self.endings.append(None), text)
        self.entry.draw(self.ui.canvas.layer(), 40, 640, 560)

    def frame(self, *keys, typed=(), button=None, click=None):
        devices, window = self.ui.devices, self.ui.window
        for key in keys:
            devices.keyboard.press(key)
        self.pad.pressed, self.pad.just_used = [button] if button else [], bool(button)
        window.typed, window.clicks, window.pointer = list(typed), ["mouse1"] if click else [], click
        devices.next_frame(0.01)
        self.entry.handle(0.01)
        devices.keyboard.release_all()


@given(st.lists(st.sampled_from(EDITING_KEYS) | st.text(max_size=12)))
def test_a_line_stays_printable_and_within_its_limit(keys):
    line = EditedLine("", 8)
    for key in keys:
        line.press(key)
        assert line.text.isprintable() and 0 <= line.caret <= len(line.text) <= 8


def test_keys_edit_at_the_caret_and_those_that_work_menus_only_type():
    typist = Typist("Ann")
    typist.frame("w", "space", typed=["home", "delete", "z", "end", "arrow_left", "backspace", "é", " "])
    assert (typist.entry.text, typist.endings) == ("zé n", [])
    typist.frame("enter", typed=["end", " "])
    typist.frame("escape")
    assert typist.endings == ["zé n", None]


def test_a_paste_is_cleaned_and_cut_to_fit_and_its_shortcut_types_nothing(monkeypatch):
    monkeypatch.setattr(clipboard, "Paste", lambda: SimpleNamespace(text=" one\n\x01two\x02\tthree\n"))
    typist = Typist(max_length=10)
    typist.ui.window.asks_to_paste = True
    typist.frame("lcontrol", "v", typed="v")
    typist.ui.window.asks_to_paste = False
    typist.frame("lmeta", "a", typed="a")
    assert typist.entry.text == "one two th"


def test_alt_gr_types_its_letter():
    typist = Typist()
    typist.frame("lcontrol", "ralt", "v", typed="@")
    assert typist.entry.text == "@"


def test_a_pad_alone_types_deletes_and_finishes():
    typist = Typist()
    assert not typist.entry.status()["keys"]
    for button in ("lstick", "face_a", "dpad_left", "face_a", "face_a", "face_x", "face_y", "dpad_up", "face_a"):
        typist.frame(button=button)
    typist.frame(button="start")
    assert typist.endings == ["Qp 0"]


def test_a_mouse_alone_types_on_keys_that_are_all_in_the_window():
    typist = Typist()
    typist.frame(click=(100, 660))
    assert all(0 < x < 960 and 0 < y < 640 for x, y in typist.entry.status()["keys"].values())
    for label in ("Shift", "J", "o", "x", "Delete", "Done"):
        typist.frame(click=typist.entry.status()["keys"][label])
    assert typist.endings == ["Jo"]


@pytest.mark.parametrize(("key", "visible", "hidden"), [("end", "last", "first"), ("home", "first", "last")])
def test_a_long_text_scrolls_to_its_caret(key, visible, hidden):
    typist = Typist(f"first {'W' * 100} last", 200)
    typist.frame(typed=[key])
    shown = "".join(typist.ui.canvas.visible_texts())
    assert visible in shown and hidden not in shown


def test_with_no_clipboard_the_text_is_saved_to_a_file(monkeypatch, tmp_path):
    monkeypatch.setattr(copykitten, "copy", Mock(side_effect=copykitten.CopykittenError))
    file = tmp_path / "invite.txt"
    assert str(file) in clipboard.copy_or_save("tandem1-abc", "The invite", file)
    assert file.read_text() == "tandem1-abc\n"
