"""Draws a session and plays its sound, whether it is live or replayed."""

from collections.abc import Sequence

from game.audio.soundscape import Soundscape
from game.race.entrant import Entrant
from game.session.breakages import BreakageWatcher
from game.session.session import Session, Snapshot
from game.view.cameras.camera import Shot
from game.view.slots import SlotWatcher, starting_entrants
from game.view.world.track_view import TrackView

from .graphics import Graphics
from .workshop import Workshop


class Presenter:
    """It takes over the session, and closes it."""

    def __init__(
        self,
        session: Session,
        graphics: Graphics,
        track_view: TrackView,
        viewports: int,
        sound: Soundscape | None,
        workshop: Workshop | None = None,
    ) -> None:
        """With a `workshop`, a car that joins appears only once that has built it."""
        self._workshop = workshop
        self._session = session
        self._graphics = graphics
        self._sound = sound
        self.scene = graphics.open_scene(track_view, session.config, viewports)
        self._slots = SlotWatcher(starting_entrants(session.config))
        self._waiting: dict[int, Entrant] = {}  # by slot: those who have joined, and are not yet shown
        self._breakages = BreakageWatcher()

    def poll(self, dt: float) -> Snapshot | None:
        """The session's snapshot. The scene and the sound are given the cars that are in it."""
        if snapshot := self._session.poll(dt):
            for slot, entrant in self._slots.changes(snapshot.entrants):
                self._waiting.pop(slot, None)
                if entrant and self._workshop:
                    self._waiting[slot] = entrant
                    self._set_slot(slot, None)
                else:
                    self._set_slot(slot, entrant)
            if self._waiting and self._workshop:
                self._admit_one(self._workshop)
        return snapshot

    def _admit_one(self, workshop: Workshop) -> None:
        """Even a model that is built takes a few milliseconds to paint, so a crowd comes in over several frames."""
        quality = self.scene.track_view.quality
        slot = next((slot for slot, entrant in self._waiting.items() if workshop.has(entrant.car, quality)), None)
        if slot is not None:
            self._set_slot(slot, self._waiting.pop(slot))

    def _set_slot(self, slot: int, entrant: Entrant | None) -> None:
        self.scene.set_slot(slot, entrant)
        if self._sound:
            self._sound.set_slot(slot, entrant)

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
            if slot in self._waiting:
                continue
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
