"""Draws a session and plays its sound, whether it is live or replayed."""

from collections.abc import Sequence

from game.audio.soundscape import Soundscape
from game.session.breakages import BreakageWatcher
from game.session.session import Session, Snapshot
from game.view.cameras.camera import Shot
from game.view.slots import SlotWatcher, starting_entrants
from game.view.world.track_view import TrackView

from .graphics import Graphics


class Presenter:
    """It takes over the session, and closes it."""

    def __init__(
        self, session: Session, graphics: Graphics, track_view: TrackView, viewports: int, sound: Soundscape | None
    ) -> None:
        self._session = session
        self._graphics = graphics
        self._sound = sound
        self.scene = graphics.open_scene(track_view, session.config, viewports)
        self._slots = SlotWatcher(starting_entrants(session.config))
        self._breakages = BreakageWatcher()

    def poll(self, dt: float) -> Snapshot | None:
        """The session's snapshot. The scene and the sound are given the cars that are in it."""
        if snapshot := self._session.poll(dt):
            for slot, entrant in self._slots.changes(snapshot.entrants):
                self.scene.set_slot(slot, entrant)
                if self._sound:
                    self._sound.set_slot(slot, entrant)
        return snapshot

    def present(
        self,
        snapshot: Snapshot,
        shots: Sequence[Shot],
        dt: float,
        field_of_view: float,
        heard: Sequence[int] = (),
        shift: float = 0.0,
    ) -> None:
        """Call after `poll`. `shots` has one for each viewport. The cars in `heard` sound as they do from inside."""
        pace = self._session.pace
        self._graphics.prepare(self.scene)
        for slot, parts in self._breakages.breakages(snapshot):
            self.scene.scatter_shards(slot, snapshot.cars[slot], parts)
            if self._sound:
                self._sound.play_breakage(snapshot.cars[slot], parts, [snapshot.cars[own] for own in heard])
        self.scene.draw(snapshot, shots, dt * pace, field_of_view, shift)
        if self._sound:
            self._sound.update(snapshot, heard, self.scene.viewports.cameras[0], dt * pace, min(1.0, pace**0.5))

    def close(self) -> None:
        self._session.close()
        self.scene.close()
        if self._sound:
            self._sound.close()
