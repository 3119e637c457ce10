"""Turns the options into a race, or says why they make none."""

from argparse import Namespace
from dataclasses import replace
from typing import NamedTuple

from game.drivers.skill import AUTOPILOT, Level
from game.race.config import DamageMode, RaceConfig
from game.race.entrant import Entrant
from game.race.line_up import line_up
from game.race.modes import FREE_DRIVE, MODES, RACE, TIME_TRIAL, Mode
from input.controls import NO_ASSISTS, Assists
from models.cars.spec import CARS, Car, load_car
from models.catalogue import TrackChoice, set_car
from models.formats.files import FileError
from models.towns.file import is_town
from models.towns.track import roamed_site
from models.tracks.track import Track

from .arguments import RACE_OPTIONS
from .built_in import built_in_track_name
from .console import print_import_notes

PLAYER = 0  # the car that the options describe: `line_up` lists it before its rivals


class GhostOrigin(NamedTuple):
    """Where and in what a ghost was driven."""

    name: str  # for messages
    track: Track
    car: Car


def asks_for_a_drive(options: Namespace) -> bool:
    """Rather than for the title menu."""
    return any(
        getattr(options, option[2:].replace("-", "_")) is not None for option in (*RACE_OPTIONS, "--mode", "--ghost")
    )


def chosen_track(options: Namespace) -> TrackChoice:
    return TrackChoice(options.track, bool(options.reverse), options.weather, options.time, options.route)


def race_config(options: Namespace, ghost: GhostOrigin | None = None) -> RaceConfig:
    """Raises FileError."""
    if ghost and not options.track:
        if given := [name for name in ("route", "reverse", "weather", "time") if getattr(options, name)]:
            raise FileError(f"--{given[0]} needs --track; a ghost alone brings its own track and direction")
        track = ghost.track
    else:
        track = chosen_track(options).load()
    car = ghost.car if ghost and not options.car else load_car(options.car or set_car(options.track) or CARS[0])
    if ghost and ghost.track.digest != track.digest:
        name = built_in_track_name(ghost.track) or ghost.track.name
        raise FileError(f"{ghost.name}: was driven on another track ({name})")
    usual = FREE_DRIVE if not track.route else RACE if options.opponents else TIME_TRIAL
    mode = MODES[options.mode] if options.mode else usual
    rivals = mode.usual_rivals if options.opponents is None else options.opponents
    _check_against(options, track, mode)
    print_import_notes(track.source)
    player = Entrant("You", car, car.body.paint)
    if options.autopilot:
        player = replace(player, name="Autopilot", skill=AUTOPILOT, assists_off=chosen_assists(options).off_bits)
    if options.command == "simulate":
        laps, countdown = options.laps or (1 if options.autopilot and options.seconds is None else None), 0
    else:
        laps, countdown = options.laps or mode.usual_laps, mode.countdown
    level: Level = options.level or "medium"
    entrants = line_up(track, [player], rivals, level, grid=options.grid or "back", one_make=bool(options.one_make))
    damage: DamageMode = options.damage or "looks"
    return RaceConfig(track, entrants, mode, laps, countdown, damage=damage, traffic=not options.no_traffic)


def chosen_assists(options: Namespace) -> Assists:
    return NO_ASSISTS if options.no_assists else Assists()


def _check_against(options: Namespace, track: Track, mode: Mode) -> None:
    """Refuse each option that would have no effect on that track, in that mode."""
    of_the_field = {"--level": options.level, "--one-make": options.one_make, "--grid": options.grid}
    if options.no_traffic and not roamed_site(track):
        raise FileError(f"--no-traffic is for a town with no route, and {track.name} has no traffic")
    if not track.route:
        wanted = {
            "--autopilot": options.autopilot,
            "--opponents": options.opponents,
            **of_the_field,
            "--laps": options.laps,
            "--replay": options.replay and not is_town(track.source),
            f"--mode {options.mode}": mode.timed,
        }
        if needs_laps := [name for name, given in wanted.items() if given]:
            if is_town(track.source):
                raise FileError(f"{needs_laps[0]} needs a route through {track.name}; add --route SEED")
            raise FileError(f"{needs_laps[0]} needs a circuit, and {options.track} is an arena")
    elif not track.closed and (options.laps or 1) > 1:
        raise FileError(f"--laps needs a circuit, and {track.name} runs from a start to a finish")
    if mode.against_the_clock and options.opponents:
        raise FileError("a time trial has no --opponents; use --mode race")
    # An outright --opponents 0 may have a level, so that a program can count up from it.
    given = [name for name, value in of_the_field.items() if value]
    if given and options.opponents is None and not mode.usual_rivals:
        raise FileError(f"{given[0]} is about the opponents, and there are none; add --opponents N")
    if not mode.timed and (options.laps or options.ghost):
        option = "--laps" if options.laps else "--ghost"
        raise FileError(f"a free drive has no {option}; use --mode time-trial or --mode race")
