"""The `join` command: play in someone's online game, in a window or with none."""

import signal
from argparse import Namespace
from contextlib import closing
from dataclasses import replace
from functools import partial
from math import inf
from time import perf_counter, sleep

from game.drivers.skill import AUTOPILOT
from game.online.client import endings
from game.online.client.connection import Connection, unique_name
from game.online.client.endings import Parting
from game.online.client.headless import HeadlessPlayer
from game.online.network.invite import Address, Invite
from game.online.protocol.content import car_choice
from game.online.protocol.messages import MAX_NAME_LENGTH
from game.race.entrant import Entrant
from game.saves.storage import Storage
from models.cars.spec import CARS, Car, load_car
from models.formats.files import FileError, one_line
from physics.thread import fine_timer

from .console import FAILED, complain, say
from .online_results import print_results

LONGEST_SLEEP = 0.02  # s, while there is no car to drive


def run_join(options: Namespace) -> int:
    """Raises FileError."""
    invite = Invite.parse(" ".join(options.invite))
    if options.address:
        invite = replace(invite, addresses=(Address.parse(options.address, invite.addresses[0].port),))
    name = _checked_name(options.name) if options.name else None
    car = load_car(options.car) if options.car else None
    if car:
        car_choice(Entrant("", car, car.body.paint))  # reports a car that cannot be sent before a window opens
    if not options.headless:
        return _play_in_a_window(options, invite, name, car)
    if given := [option for option in ("quality", "window") if getattr(options, option)]:
        raise FileError(f"--{given[0]} is for a window, and --headless opens none")
    parting = _play_headless(options, invite, name or unique_name(), car or load_car(CARS[0]))
    if parting.failed:
        return complain(parting.text, FAILED)
    if not options.json:
        say(parting.text)
    return 0


def _checked_name(given: str) -> str:
    name = one_line(given)
    if not 1 <= len(name) <= MAX_NAME_LENGTH:
        raise FileError(f"--name must have from 1 to {MAX_NAME_LENGTH} characters")
    return name


def _play_in_a_window(options: Namespace, invite: Invite, name: str | None, car: Car | None) -> int:
    # The window's imports are slow, and a headless player needs none of them.
    from game.screens.online.flow import JoinRequest

    from .launch import launch

    partings: list[Parting] = []
    on_results = partial(print_results, as_json=True) if options.json else None
    # With either option there may be nobody at the window to close it.
    on_end = partings.append if options.json or options.autopilot else None
    request = JoinRequest(invite, name, car, bool(options.autopilot), on_results, on_end)
    launch(options.window, options.quality, options.quit_after, None, None, None, None, None, request)
    return complain(partings[0].text, FAILED) if partings and partings[0].failed else 0


def _play_headless(options: Namespace, invite: Invite, name: str, car: Car) -> Parting:
    terminated = []
    signal.signal(signal.SIGTERM, lambda number, _: terminated.append(number))
    deadline = perf_counter() + (inf if options.quit_after is None else options.quit_after)
    on_results = partial(print_results, as_json=bool(options.json))
    skill = AUTOPILOT if options.autopilot else None
    with (
        closing(Storage()) as storage,
        closing(Connection(invite, name, car_choice(Entrant(name, car, car.body.paint)), storage.data)) as connection,
        closing(HeadlessPlayer(connection.client, on_results, skill)) as player,
        fine_timer(),
    ):
        while not terminated and perf_counter() < deadline:
            # The last results come just before the parting, so there is one more update after it is seen.
            parting = connection.client.parting
            due = player.update()
            if parting:
                return parting
            sleep(max(0.0, min(LONGEST_SLEEP, due - perf_counter())))
    return endings.LEFT
