"""The addresses that a town is fetched from."""

from functools import partial

from msgspec.structs import replace

from game.saves.services import Services, address_problem, host_of
from game.saves.settings import SettingsFile
from game.screens.common.menu import Menu, Row
from game.screens.common.text_page import TextScreen
from game.shell.screen import Ui

MAX_ADDRESS_LENGTH = 300  # characters
MAX_HOST_SHOWN = 36  # characters
# The label and the explanation for each field of Services.
SERVICES = {
    "search": ("Search", "It finds a place by its name. Any Nominatim server will do."),
    "map": ("Map", "It gives the streets and the buildings. Any Overpass server will do."),
    "heights": ("Heights", "It gives Terrarium tiles. The address holds {z}, {x} and {y}."),
}


class ServicesScreen(Menu):
    title = "Map services"
    width = 560.0

    def __init__(self, ui: Ui, settings: SettingsFile) -> None:
        super().__init__(ui)
        self._settings = settings

    def rows(self) -> list[Row]:
        services = self._settings.value.services
        rows = [
            Row(label, partial(self._ask, name), host_of(getattr(services, name))[-MAX_HOST_SHOWN:], note=note)
            for name, (label, note) in SERVICES.items()
        ]
        if services != Services():
            rows.append(Row("Use the usual ones", partial(self._settings.set, services=Services())))
        return rows

    def _ask(self, name: str) -> None:
        def keep(address: str) -> None:
            self._settings.set(services=replace(self._settings.value.services, **{name: address}))

        label, note = SERVICES[name]
        address = getattr(self._settings.value.services, name)
        self.ui.screens.push(TextScreen(self.ui, label, note, MAX_ADDRESS_LENGTH, keep, address_problem, address))
