"""Reacts to the first player's laps: splits, the live delta, the ghost, medals and records."""

from game.race.config import RaceConfig
from game.race.laps import clock_text, lap_times
from game.race.racer import RacerState
from game.replay.playback import Ghost
from game.replay.recording import Recording
from game.saves.medals import medal_won
from game.shell.app import App
from game.ui.hud import Hud, delta_text
from game.ui.palette import ACCENT, WHITE
from models.tracks.circuit import Circuit
from models.tracks.furniture import SECTORS


class Timekeeper:
    """Only a lone person's laps count as records: never the autopilot's, and not in split screen."""

    def __init__(self, app: App, event: RaceConfig, recording: Recording, rival: Ghost | None) -> None:
        self._app, self._event, self._recording, self._rival = app, event, recording, rival
        self._car = event.entrants[0].car
        self._counts = event.players == 1 and event.entrants[0].skill is None
        self._best: Ghost | None = None
        self._announced = self._judged = 0  # sectors, laps
        self._records: set[int] = set()
        self._unsaved: int | None = None
        if event.mode == "time-trial" and not rival:
            app.records.find_ghost(event, self._take_ghost)

    @property
    def ghost(self) -> Ghost | None:
        return self._rival or (self._best if self._event.mode == "time-trial" else None)

    @property
    def record(self) -> float:
        return self._app.records.get(self._event.track, self._car).lap_ms / 1000 if self._counts else 0.0

    def _take_ghost(self, ghost: Ghost) -> None:
        self._best = ghost

    def update(self, hud: Hud | None, racer: RacerState, time: float) -> None:
        reference = self.ghost
        self.keep_records()
        if not hud:
            return
        track = self._event.track
        assert isinstance(track, Circuit)
        if reference:
            running = time > racer.lap_start + 1.0 and not racer.finish
            hud.show_delta(
                reference.delta(time - racer.lap_start, racer.distance - racer.laps * track.length) if running else None
            )
        medals = self._app.medals.times(track, self._car) if self._event.mode == "time-trial" else {}
        if medals:
            unwon = [medal for medal, limit in medals.items() if not 0 < self.record <= limit] or ["gold"]
            hud.show_target(unwon[-1], medals[unwon[-1]])
        if racer.sectors > self._announced:
            self._announced = int(racer.sectors)
            self._announce(hud, racer, reference, medals)

    def _announce(self, hud: Hud, racer: RacerState, reference: Ghost | None, medals: dict[str, float]) -> None:
        sector = (self._announced - 1) % SECTORS
        lap_over = sector == SECTORS - 1
        elapsed = racer.last_lap if lap_over else racer.split - racer.lap_start
        detail, colour = delta_text(elapsed - reference.splits[sector]) if reference else ("", WHITE)
        if lap_over:
            is_record = racer.laps - 1 in self._records
            self._app.mixer.play("record" if is_record else "lap")
            if is_record:
                medal = medal_won(medals, elapsed)
                detail, colour = "  ".join(filter(None, ("NEW RECORD", medal and medal.upper(), detail))), ACCENT
            elif self._event.laps == racer.laps + 1:
                detail = "FINAL LAP"
        if lap_over or self._event.mode == "time-trial":
            hud.announce(clock_text(elapsed), detail, colour)

    def keep_records(self) -> None:
        """Call it once more after the physics has stopped, so that a lap in the last frame counts."""
        splits = self._recording.splits[0]
        if self._counts and len(splits) // SECTORS > self._judged:
            laps = lap_times(splits.copy())
            for lap in range(self._judged, len(laps)):
                if self._app.records.offer_lap(self._event.track, self._car, laps[lap]):
                    self._records.add(lap)
                    self._unsaved = lap
            self._judged = len(laps)
        if self._unsaved is not None and self._unsaved < len(self._recording.whole_laps(self._event.countdown)):
            self._app.records.keep_ghost(self._event, self._recording, self._unsaved, self._take_ghost)
            self._unsaved = None
