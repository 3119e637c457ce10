from pathlib import Path

import font_rhd
import pytest

from game.ui.text import can_show, load_font


def test_a_font_path_in_the_wrong_case_loads_or_raises_a_clear_error(monkeypatch):
    upper_case_path = str(font_rhd.font_files["RedHatDisplayBold"]).upper()
    monkeypatch.setitem(font_rhd.font_files, "RedHatDisplayBold", upper_case_path)
    if Path(upper_case_path).exists():  # File names ignore case on Windows and macOS.
        assert load_font("Bold", 20).get_glyph(ord("A")).get_advance() > 0
    else:
        with pytest.raises(OSError, match="typeface cannot be read"):
            load_font("Bold", 20)


def test_can_show_accepts_only_letters_in_the_font():
    assert can_show("Z\N{LATIN CAPITAL LETTER E WITH ACUTE};") and not can_show("\N{CYRILLIC CAPITAL LETTER TSE}")
