"""Tells a player of a short cut or a wall ride as it is judged, and keeps what it cost beside the clock."""

from game.race.penalties import OFFENCE_NAMES
from game.race.racer import RacerState

from .canvas import Pen
from .palette import ACCENT, INK, PANEL

SHOWN_SECONDS = 3.0


def offence_heading(kind: float) -> str:
    return OFFENCE_NAMES[int(kind)].upper()


def penalty_status(racer: RacerState) -> tuple[str, str]:
    """A heading and a figure, which are empty if offences have cost it nothing that still matters."""
    if racer.penalty:
        return "PENALTY", f"+{racer.penalty:.0f} s"
    return (offence_heading(racer.lap_marked), "no record") if racer.lap_marked else ("", "")


class PenaltyNotice:
    def __init__(self, status: Pen, notice: Pen) -> None:
        """The plate that stays has its corner at the origin of `status`. The notice hangs from that of `notice`."""
        self._status = status
        self._status.box(0, 0, 196, 30, ACCENT)
        self._heading = self._status.text("", 14, 20, 14, INK)
        self._figure = self._status.text("", 182, 21, 17, INK, "right")
        self._status.show(False)
        self._notice = notice
        self._notice.box(-215, 0, 430, 42, PANEL)
        self._offence = self._notice.text("", -198, 30, 26, ACCENT, weight="BlackItalic")
        self._cost = self._notice.text("", 198, 29, 21, align="right")
        self._notice.show(False)
        self._seen = RacerState()
        self._time_left = 0.0

    def update(self, racer: RacerState, dt: float) -> None:
        seen = self._seen
        if racer.offences != seen.offences or racer.lap_marked != seen.lap_marked:
            self._seen = racer
            self._show_status(racer)
            added = racer.penalty - seen.penalty
            if racer.offences > seen.offences:
                self._offence.set(offence_heading(racer.latest_offence))
                lap = "this lap" if racer.lap_marked else "for that lap"
                self._announce(f"{added:.0f} seconds added" if added else f"No record {lap}")
            elif racer.offences < seen.offences:  # A rewind has undone it.
                self._notice.show(False)
        if self._time_left > 0.0:
            self._time_left -= dt
            if self._time_left <= 0.0:
                self._notice.show(False)

    def _announce(self, cost: str) -> None:
        self._cost.set(cost)
        self._notice.show(True)
        self._time_left = SHOWN_SECONDS

    def _show_status(self, racer: RacerState) -> None:
        heading, figure = penalty_status(racer)
        self._heading.set(heading)
        self._figure.set(figure)
        self._status.show(heading)
