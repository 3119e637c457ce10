"""Leads from a pasted code to the start line, and from a Share row to a copied code."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from game.race.config import RaceConfig
from game.race.modes import FREE_DRIVE, TIME_TRIAL
from game.replay.playback import open_ghost
from game.saves.profile import Profile
from game.saves.records import record_key
from game.screens.common.menu import ListScreen, Row
from game.screens.setup.race import StartDrive
from game.session.config import SessionConfig
from game.session.shared import against_time
from game.sharing.inbox import Inbox, Received, pasted_code
from game.sharing.own_times import car_with_a_time, own_time
from game.sharing.shared_track import SharedTrack, TimeToBeat, read_shared, signature_for, time_of_lap
from game.shell.clipboard import Paste
from game.shell.screen import Screen, Ui
from models.cars.spec import Car
from models.catalogue import build_track
from models.formats.codes import MARKER, MAX_TEXT_LENGTH, NoCodeError, read_code_file
from models.formats.files import FileError
from models.tracks.track import Track

from .received import ReceivedActions, ReceivedScreen
from .send import FindTime, SendScreen, ToSend


class SharingFlow:
    """Call `update` every frame."""

    def __init__(self, ui: Ui, profile: Profile, drive: StartDrive) -> None:
        self._ui = ui
        self._profile = profile
        self._drive = drive
        self._inbox = Inbox(profile.storage)
        # A long track takes seconds to pack or unpack.
        self._worker = ThreadPoolExecutor(1, "codes")
        self._paste: Paste | None = None
        self._reading: Future[tuple[SharedTrack, Track]] | None = None
        self._asked_on: Screen | None = None

    def update(self) -> None:
        top = self._ui.screens.top
        if top is not self._asked_on:  # The player has moved on, and must not be pulled away.
            self._paste = self._reading = None
        if top.interruptible and self._ui.window.asks_to_paste:
            self.paste()
        if self._paste and (text := self._paste.text) is not None:
            self._paste = None
            self._start_reading(lambda: pasted_code(text))
        if self._reading and self._reading.done():
            reading, self._reading = self._reading, None
            self._finish_reading(reading)

    def show_received(self) -> None:
        actions = ReceivedActions(self.paste, self._race, self._pass_on, self._inbox.remove)
        listing = self._worker.submit(self._inbox.listed)
        self._ui.screens.push(ReceivedScreen(self._ui, self._profile.records, listing, actions))

    def share(self, track: Track, car: Car, with_ghost: bool = False) -> None:
        """With the player's time there, if they have one."""

        def find(signature: str, with_ghost: bool) -> ToSend:
            self._profile.storage.wait()  # The ghost of a lap that has just ended may still be on its way to the disk.
            records = self._profile.records
            time = own_time(records, track, car, signature, with_ghost)
            return ToSend(track, time, records.watchable_ghost(record_key(track, time.car())) if time else None)

        self._send(find, with_ghost)

    def share_as_author(self, track: Track, car: Car, set_a_time: Callable[[], None]) -> None:
        if car_with_a_time(self._profile.records, track, car):
            self.share(track, car)
            return

        def without_a_time() -> None:
            self._ui.screens.pop()
            self.share(track, car)

        rows = [
            Row("Drive it", set_a_time, note="Your best lap goes into the code, as the time for your friends to beat."),
            Row("Share it with no time", without_a_time),
        ]
        self._ui.screens.push(ListScreen(self._ui, "Set the time to beat", rows))

    def share_replay(self, path: Path) -> None:
        def find(signature: str, _: bool) -> ToSend:
            ghost = open_ghost(path)
            return ToSend(ghost.track, time_of_lap(signature_for(ghost, signature), ghost), path)

        self._send(find, None)

    def _pass_on(self, code: Received) -> None:
        def find(*_: object) -> ToSend:
            shared = read_shared(read_code_file(code.path))
            return ToSend(build_track(shared.source), shared.time)

        self._send(find, None)

    def _send(self, find: FindTime, with_ghost: bool | None) -> None:
        self._ui.screens.push(SendScreen(self._ui, self._profile, self._worker, find, with_ghost))

    def _race(self, code: Received) -> None:
        self._start_reading(lambda: read_code_file(code.path))

    def paste(self) -> None:
        self._asked_on = self._ui.screens.top
        self._paste = self._paste or Paste(MAX_TEXT_LENGTH + 1)

    def _start_reading(self, code: Callable[[], str]) -> None:
        """The road is built before the menu is left, so that a bad code costs the player nothing."""

        def read() -> tuple[SharedTrack, Track]:
            shared = read_shared(code())
            if shared.time:
                shared.time.car()
            return shared, build_track(shared.source)

        self._asked_on = self._ui.screens.top
        self._reading = self._worker.submit(read)

    def _finish_reading(self, reading: Future[tuple[SharedTrack, Track]]) -> None:
        try:
            shared, track = reading.result()
        except NoCodeError:
            if not self._ui.screens.top.reads_the_clipboard:
                self._ui.notify(f"There is no share code to paste. Copy one first: it starts with {MARKER}.")
        except FileError as error:
            self._ui.notify(f"That code cannot be opened: {error}.")
        else:
            self._inbox.keep(shared, track)
            self._drive(lambda: track, lambda track: self._plan(track, shared.time))

    def _plan(self, track: Track, time: TimeToBeat | None) -> SessionConfig:
        settings = self._profile.settings.value
        you = settings.player(time.car() if time else settings.usual_car())
        if not track.route:
            return SessionConfig(RaceConfig(track, [you], FREE_DRIVE))
        plan = SessionConfig(RaceConfig(track, [you], TIME_TRIAL, 1, TIME_TRIAL.countdown))
        return against_time(plan, time) if time else plan
