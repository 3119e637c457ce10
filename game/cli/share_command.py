"""`share`: prints the code for a track, or for the best lap in a replay. A real town is saved as a file."""

import sys
from argparse import Namespace
from contextlib import closing, suppress
from pathlib import Path

from game.replay.file import MAGIC, SUFFIX
from game.replay.playback import open_ghost
from game.saves.records import Records
from game.saves.settings import SettingsFile
from game.saves.storage import Storage
from game.sharing.attachments import Attachment, lap_attachment, town_attachment
from game.sharing.own_times import own_time
from game.sharing.shared_track import NeedsAFileError, SharedTrack, TimeToBeat, read_shared, signature_for, time_of_lap
from models.cars.spec import load_car
from models.formats import codes
from models.formats.files import FileError
from models.tracks.track import Track

from .consent import require_consent
from .console import print_import_notes, say
from .race_options import chosen_track


def run_share(options: Namespace) -> int:
    options.track = options.shared
    with closing(Storage()) as storage:
        settings = SettingsFile(storage)
        signature = options.name or settings.value.name
        if is_replay := _is_a_replay(options.track):
            track, time = _shared_lap(options, signature)
        else:
            track, time = _shared_track(options, Records(storage), settings, signature)
        try:
            code = SharedTrack(track.source, time).code()
        except NeedsAFileError:
            require_consent(track.source, "Whoever has the file", bool(options.share_town))
            _save(lap_attachment(track, Path(options.track)) if is_replay else town_attachment(track), storage)
            return 0
    print(code)
    if len(code) > codes.CHAT_LENGTH and sys.stdout.isatty():
        advice = f"To send it as a file, add > NAME{codes.SUFFIX} to the command."
        print(f"tandem-drive: {len(code):,} characters are too many for a chat message. {advice}", file=sys.stderr)
    return 0


def _save(attachment: Attachment, storage: Storage) -> None:
    try:
        path = attachment.save(storage)
    except OSError as error:
        raise FileError(f"{storage.downloads}: {error.strerror or error}") from error
    print("tandem-drive: that town is too large for a code, so send this file instead.", file=sys.stderr)
    say(str(path))


def _is_a_replay(name: str) -> bool:
    with suppress(OSError, ValueError):
        if Path(name).is_file():
            with Path(name).open("rb") as file:
                return file.read(len(MAGIC)) == MAGIC or name.lower().endswith(SUFFIX)
    return False


def _shared_lap(options: Namespace, signature: str) -> tuple[Track, TimeToBeat | None]:
    if given := [name for name in ("route", "reverse", "weather", "time", "car") if getattr(options, name)]:
        raise FileError(f"--{given[0]} is for a track; a replay brings its own")
    ghost = open_ghost(Path(options.track))
    return ghost.track, time_of_lap(options.name or signature_for(ghost, signature), ghost)


def _shared_track(
    options: Namespace, records: Records, settings: SettingsFile, signature: str
) -> tuple[Track, TimeToBeat | None]:
    """With the player's own time. Without one, a code that is passed on keeps the time that it came with."""
    track = chosen_track(options).load()
    print_import_notes(track.source)
    car = load_car(options.car) if options.car else settings.value.usual_car()
    if options.car and not records.get(track, car).lap_ms:
        raise FileError(f"you have no time on {track.name} in the {car.name}; drive a lap, or leave out --car")
    time = own_time(records, track, car, signature, with_ghost=False)
    if (
        not time
        and not (options.reverse or options.weather or options.route)
        and (code := codes.code_in(options.track))
    ):
        time = read_shared(code).time
    return track, time
