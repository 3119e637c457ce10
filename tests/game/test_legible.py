import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.ui.legible import legible
from game.ui.text import can_show
from tests.view.blank_canvas import blank_canvas


@pytest.mark.parametrize(
    ("name", "spelling"),
    [
        ("Łódź", "Łódź"),
        ("Neuko\N{COMBINING DIAERESIS}lln", "Neukölln"),
        ("Hà Nội", "Hà Noi"),
        ("Ερμού", "Ermou"),
        ("Невский проспект", "Nevskiy prospekt"),
        ("Ginza (銀座), 東京, Japan", "Ginza, Japan"),
        ("明治通り", "No name"),
    ],
)
def test_a_name_is_spelt_in_the_letters_of_the_typeface(name, spelling):
    assert legible(name, "No name") == spelling


@given(st.text(max_size=200))
def test_any_text_is_drawn_in_letters_that_there_are_and_within_its_room(text):
    canvas = blank_canvas()
    label = canvas.layer().text(text, 0, 0, 20, fit=200)
    assert label.size[0] <= 200 and all(map(can_show, [*canvas.visible_texts(), legible(text)]))
