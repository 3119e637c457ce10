from game.ui.hud import Hud
from tests.helpers import race_config

from .blank_canvas import blank_canvas


def test_the_banners_plate_fits_what_it_says_now_whatever_it_said_before():
    hud = Hud(blank_canvas().layer(), race_config(), 0, miles=False, compact=False)
    plates = []
    for detail in ("", "NEW RECORD  GOLD  +10.00", "", "+0.25"):
        hud.announce("0:42.000", detail)
        plates += [index for index, plate in enumerate(hud._banner_plates) if not plate.path.is_hidden()]
    assert plates == [0, 2, 0, 1]
