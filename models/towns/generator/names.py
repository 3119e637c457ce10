"""Invents the names of a town, its streets and its shops. No two streets get the same one."""

from collections.abc import Iterator
from itertools import cycle

from models.tracks.generating import GeneratorRandom

from .geography import District

STEMS = "Alder Amber Bram Brindle Cald Carrow Dun Eller Fenn Harrow Kestle Lang Marl Nether Orrin Pen Quill Raven \
Sedge Tarn Thistle Ulver Wend Wyn Yarrow"
RIVER_ENDINGS = "ford bridge wick stead bury"
SEA_ENDINGS = "haven mouth port sea ness"
VILLAGE_ENDINGS = "by ton ley thorpe ham cote"
TRADES = "Baker Brewer Candle Cooper Corn Draper Dyer Fiddler Glover Goldsmith Mason Mercer Pepper Pewter Potter \
Printer Saddler Salt Silver Spice Tanner Weaver"
GARDENS = "Acacia Almond Aspen Beech Birch Blackbird Bramble Cedar Cherry Chestnut Clover Cowslip Curlew Damson Elm \
Fern Finch Foxglove Hawthorn Hazel Heather Heron Holly Ivy Juniper Kingfisher Larch Lark Laurel Lavender Lilac Linden \
Linnet Magpie Maple Mulberry Myrtle Oak Orchard Plover Poplar Poppy Primrose Quince Robin Rowan Sorrel Swallow \
Sycamore Tansy Thrush Violet Walnut Willow Wren Yew"
CIVIC = "Abbey Assembly Castle Charter College Coronation Crown Exchange Garrison Guild Jubilee Liberty Library Mint \
Museum Observatory Opera Priory Regent Theatre Treasury Union Victory"
WORKS = "Anvil Boiler Cable Copper Depot Engine Forge Foundry Furnace Gasworks Granary Kiln Rivet Sawmill Timber"
FARMS = "Badger Barley Drovers Fox Hare Hayrick Meadow Mill Pasture Plough Shepherds Stile"
HILLS = "Beacon Buzzard Falcon Lantern Signal Watch"
SQUARES = ("Market Square", "Fountain Square", "Old Market", "Guildhall Square")
SAINTS = "Agnes Alban Brendan Clement Edith Giles Hilda Martin"
SHOPS = "Bakery Bikes Books Butcher Café Chemist Flowers Grocer Hardware Music Shoes Tailor Toys"
CRESCENT_BEND = 1.2  # rad


class Names:
    def __init__(self, rng: GeneratorRandom, has_sea: bool) -> None:
        self._rng = rng
        self._stems = self._dealt(STEMS)
        self._words = {
            District.OLD_TOWN: self._dealt(TRADES),
            District.TERRACES: self._dealt(CIVIC),
            District.SUBURB: self._dealt(GARDENS),
            District.WORKS: self._dealt(WORKS),
            District.COUNTRY: self._dealt(FARMS),
        }
        self._given: set[str] = set()
        stem = next(self._stems)
        self.town = stem + rng.pick((SEA_ENDINGS if has_sea else RIVER_ENDINGS).split())
        self.water = f"{stem} Bay" if has_sea else f"River {stem}"
        self.hill = f"{rng.pick(HILLS.split())} Hill"
        self.square = rng.pick(SQUARES)
        self.church = f"St {rng.pick(SAINTS.split())}"

    def _dealt(self, words: str) -> Iterator[str]:
        return cycle(self._rng.shuffled(words.split()))

    def _unused(self, district: District, ending: str) -> str:
        name = f"{next(self._words[district])} {ending}"
        while name in self._given:
            name = f"New {name}"
        self._given.add(name)
        return name

    def village(self) -> str:
        return next(self._stems) + self._rng.pick(VILLAGE_ENDINGS.split())

    def shop(self) -> str:
        return f"{self._rng.pick(STEMS.split())} {self._rng.pick(SHOPS.split())}"

    def street(self, ending: str) -> str:
        return self._unused(District.TERRACES, ending)

    def old_street(self) -> str:
        return self._unused(District.OLD_TOWN, "Street")

    def country_lane(self) -> str:
        return self._unused(District.COUNTRY, "Lane")

    def side_street(self, district: District, is_dead_end: bool, bend: float) -> str:
        """`bend` is the angle through which it turns, in radians."""
        if is_dead_end:
            return self._unused(district, "Close")
        endings = {
            District.OLD_TOWN: ("Lane", "Row"),
            District.TERRACES: ("Street", "Terrace"),
            District.SUBURB: ("Crescent",) if bend > CRESCENT_BEND else ("Drive", "Grove", "Road", "Way"),
            District.WORKS: ("Road", "Way"),
            District.COUNTRY: ("Track",),
        }
        return self._unused(district, self._rng.pick(endings[district]))
