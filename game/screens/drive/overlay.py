"""What is laid over a drive: each player's HUD, the announcements, and the controls card."""

from collections.abc import Sequence
from math import ceil

from game.race.laps import clock_text
from game.saves.settings import SettingsFile
from game.session.drive import DriveSession
from game.session.session import Snapshot
from game.session.stuck import StuckWatch
from game.session.timekeeper import Timekeeper
from game.shell.screen import Ui
from game.ui.canvas import Pen
from game.ui.controls_card import draw_controls_card
from game.ui.hud import GO_SHOWN_SECONDS, Hud, delta_text
from game.ui.palette import ACCENT, INK, PANEL, WHITE
from game.ui.penalty_notice import offence_heading
from game.ui.prompts import control_for, draw_prompts, pad_name
from game.ui.reset_hint import reset_control
from game.view.rendering.viewports import Area
from models.towns.track import TownTrack

CONTROLS_CARD_SECONDS = 12.0
GOAL_SECONDS = 2.5  # The goal stays on screen for this long after the start.
SPLIT_SCREEN_ZOOM = 0.72
COUNTDOWN_BEEPS = 4  # three, two, one, go


class DriveOverlay:
    def __init__(self, ui: Ui, settings: SettingsFile, session: DriveSession) -> None:
        self._ui = ui
        self._settings = settings
        self._session = session
        self.huds: dict[int, Hud] = {}
        self._stuck_watches = {car: StuckWatch() for car in session.config.people}
        self._beeps = 0
        self._card_until: float | None = None  # s since the start
        config = session.config
        # The controls card is for a first drive, and for arenas with stunts, which have extra controls.
        has_extra_controls = config.track.stunts and not config.mode.goal
        self._card_shown = bool(config.people) and (not settings.value.has_driven or has_extra_controls)

    def build(self, pen: Pen, areas: Sequence[Area]) -> None:
        session = self._session
        settings = self._settings.value
        split_screen = len(areas) > 1
        self.huds.clear()
        for car, (left, right, bottom, top) in zip(session.inputs, areas, strict=False):
            size = (right - left) * pen.width, (top - bottom) * pen.height
            area = pen.group(
                left * pen.width, (1.0 - top) * pen.height, SPLIT_SCREEN_ZOOM if split_screen else 1.0, size
            )
            map_key = control_for("map", session.inputs[car], settings.bindings, self._ui.window.key_label)
            self.huds[car] = Hud(area, session.config, car, settings.miles, split_screen, map_key)
        if split_screen:
            pen.box(-2, 0.5 * pen.height - 2, pen.width + 4, 4, INK, 0)
        if len(areas) > 2:
            pen.box(0.5 * pen.width - 2, -2, 4, pen.height + 4, INK, 0)
        if session.plan.to_editor:
            pad = self._ui.devices.last_pad
            draw_prompts(pen, 250, pen.height - 30, [(pad_name("face_y", pad) if pad else "Tab", "Edit")])
        self._advice = pen.group()
        self._advice_shown = ""
        self._card = pen.group()
        if self._card_shown and not split_screen:
            (player_input,) = session.inputs.values()
            stunts = session.config.track.stunts
            draw_controls_card(
                self._card,
                settings.bindings,
                self._ui.name_of,
                player_input,
                stunts,
                settings.levelling,
                session.can_pause,
                isinstance(session.config.track, TownTrack),
            )

    def update(self, snapshot: Snapshot, dt: float, view_headings: Sequence[float], mirrors: Sequence[bool]) -> None:
        session = self._session
        timekeeper = self._session.timekeeper
        if timekeeper and session.has_own_car(timekeeper.car):
            self._show_timing(timekeeper, snapshot)
        elif timekeeper:
            self.huds[timekeeper.car].show_delta(None)
        record = session.lap_to_beat
        time_left = session.time_left
        for (car, hud), heading, mirror in zip(self.huds.items(), view_headings, mirrors, strict=True):
            hud.make_room_for_mirror(mirror)
            if time_left and session.has_own_car(car) and not snapshot.racers[car].finish:
                hud.announce(f"{ceil(time_left)} s", "TO FINISH", ACCENT)
            if targets := session.plan.score_targets:
                name, score = next((each for each in targets if each[1] > snapshot.racers[car].score), targets[-1])
                hud.show_target(name, f"{score:,.0f}")
            hud.reset_hint.show(self._reset_control_if_stuck(car, snapshot))
            hud.update(snapshot, dt, heading, record)
        self._update_advice(snapshot)
        if session.config.countdown and session.pace and snapshot.time < GO_SHOWN_SECONDS:
            self._count_down(snapshot.time)
        if self._card_until is None:  # An online drive may have been going on behind a menu.
            self._card_until = max(0.0, snapshot.time) + CONTROLS_CARD_SECONDS * (
                2 if session.config.track.stunts else 1
            )
        if self._card_shown and snapshot.time > self._card_until:
            self._card_shown = False
            self._card.show(False)
            self._settings.set(has_driven=True)

    def _reset_control_if_stuck(self, car: int, snapshot: Snapshot) -> str | None:
        session = self._session
        watch = self._stuck_watches.get(car)
        if not watch or snapshot.walker.left(car) or not session.has_own_car(car):
            return None
        stuck = watch.is_stuck(snapshot.cars[car], snapshot.racers[car], session.sent[car], snapshot.time)
        if not stuck or snapshot.rewinding:
            return None
        return reset_control(session.inputs[car], self._settings.value.bindings, self._ui.window.key_label)

    def _update_advice(self, snapshot: Snapshot) -> None:
        """Show the latest tip that the car has reached or, if there is none, the goal until just after the start."""
        plan = self._session.plan
        racer = snapshot.racers[self._session.plan.cameras[0]]
        goal = ""
        if snapshot.time < GOAL_SECONDS:
            goal = plan.goal or plan.race.mode.goal
        if racer.finish:
            advice = ""
        else:
            advice = next((tip for start, tip in reversed(plan.tips) if start <= racer.distance), goal)
        over_the_countdown = 135.0 if snapshot.time < GO_SHOWN_SECONDS else 0.0
        self._advice.move(round(0.5 * self._advice.width), round(self._advice.height - 90.0 - over_the_countdown))
        if advice != self._advice_shown:
            self._advice_shown = advice
            self._advice.clear()
            if advice:
                behind = self._advice.group()
                width, height = self._advice.text(advice, 0, 30, 21, align="centre", wrap=620).size
                behind.box(-0.5 * width - 18, 0, width + 36, height + 22, PANEL)

    def _count_down(self, time: float) -> None:
        if (beeps := min(COUNTDOWN_BEEPS, COUNTDOWN_BEEPS - ceil(-time))) > self._beeps:
            self._beeps = beeps
            self._ui.mixer.play("go" if beeps == COUNTDOWN_BEEPS else "count")

    def _show_timing(self, timekeeper: Timekeeper, snapshot: Snapshot) -> None:
        config = self._session.config
        hud = self.huds[timekeeper.car]
        racer = snapshot.racers[timekeeper.car]
        if timekeeper.ghost:
            hud.show_delta(timekeeper.delta(racer, snapshot.time))
        if target := self._session.plan.target or timekeeper.target:
            name, seconds = target
            hud.show_target(name, clock_text(seconds))
        if not (split := timekeeper.take_split(racer)):
            return
        detail, colour = ("", WHITE) if split.delta is None else delta_text(split.delta)
        if split.is_record:
            detail = "  ".join(filter(None, ("NEW RECORD", (split.medal or "").upper(), detail)))
            colour = ACCENT
        elif split.ends_lap and split.rewound:
            detail = "REWOUND: NO RECORD"
            colour = WHITE
        elif split.offence and config.mode.against_the_clock:
            detail = f"{offence_heading(split.offence)}: NO RECORD"
            colour = WHITE
        elif split.ends_lap and config.laps == racer.laps + 1:
            detail = "FINAL LAP"
        if split.ends_lap:
            self._ui.mixer.play("record" if split.is_record else "lap")
        if split.ends_lap or (config.mode.against_the_clock and not self._session.plan.tips):
            hud.announce(clock_text(split.elapsed), detail, colour)
