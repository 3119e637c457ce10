from pathlib import Path

import font_rhd
import pytest

from game.ui.text import can_show, load_font


def test_the_typeface_loads_wherever_the_system_finds_it_and_else_says_so(monkeypatch):
    shouted = str(font_rhd.font_files["RedHatDisplayBold"]).upper()
    monkeypatch.setitem(font_rhd.font_files, "RedHatDisplayBold", shouted)
    if Path(shouted).exists():  # on Windows and macOS
        assert load_font("Bold", 20).get_glyph(ord("A")).get_advance() > 0
    else:
        with pytest.raises(OSError, match="typeface cannot be read"):
            load_font("Bold", 20)


def test_it_knows_which_letters_it_has():
    assert can_show("Z\N{LATIN CAPITAL LETTER E WITH ACUTE};") and not can_show("\N{CYRILLIC CAPITAL LETTER TSE}")
