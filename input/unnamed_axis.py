"""Tells a pedal from a report counter, both of which Panda3D calls `none` on Windows.

A counter climbs all the time and wraps round. A slow frame misses whole cycles of it, and it then seems to jump about.
"""

MAX_JITTER = 0.05  # the reading of a worn pedal at rest varies by less than this
MIN_REST_SECONDS = 0.2
# When a frame takes about as long as a counter's cycle, the counter seems to rest, but only for a few frames.
MIN_UNCHANGED_FRAMES = 6
MIN_JITTERING_FRAMES = 40
LONG_CLIMB_RISES = 8  # rises in a row
# In frames shorter than this, no counter gets far enough round to seem to fall GRADUAL_FALL_FRAMES times in a row.
SHORT_FRAME_SECONDS = 0.02
GRADUAL_FALL_FRAMES = 3
# A pad reports more often than this, so a counter that is running never keeps one reading for so long.
MAX_REPORT_GAP_SECONDS = 0.04
MIN_COUNTER_WRAPS = 3  # an axis that wraps this many times in a row is a counter


class UnnamedAxis:
    def __init__(self) -> None:
        self.is_control = False
        """True once it has rested or fallen gradually, which no counter does.

        A counter does rest while its pad sends no reports, so this turns false again if it goes on to wrap round.
        """
        self._reading = 0.0
        self._resting_at = 0.0
        self._rested_seconds = 0.0
        self._rested_frames = 0
        self._unchanged_seconds = 0.0
        self._unchanged_frames = 0
        self._rises = 0
        self._falls = 0
        self._wraps = 0

    def update(self, reading: float, dt: float) -> None:
        step = reading - self._reading
        self._reading = reading
        self._count_steps(step, dt)
        # A 16-bit counter creeps up by less than a pedal's jitter in each frame.
        creeping = step > 0.0 and self._rises >= LONG_CLIMB_RISES
        if creeping or abs(reading - self._resting_at) > MAX_JITTER:
            self._resting_at = reading
            self._rested_seconds = 0.0
            self._rested_frames = 0
        else:
            self._rested_seconds += dt
            self._rested_frames += 1
        if self._wraps >= MIN_COUNTER_WRAPS:
            self.is_control = False
        elif self._has_rested or self._falls >= GRADUAL_FALL_FRAMES:
            self.is_control = True

    @property
    def _has_rested(self) -> bool:
        enough_frames = self._unchanged_frames >= MIN_UNCHANGED_FRAMES or self._rested_frames >= MIN_JITTERING_FRAMES
        return enough_frames and self._rested_seconds >= MIN_REST_SECONDS

    def _count_steps(self, step: float, dt: float) -> None:
        """A wrap is a single fall after a long climb. Any other fall, or a halt, starts their count afresh."""
        self._unchanged_seconds = 0.0 if step else self._unchanged_seconds + dt
        self._unchanged_frames = 0 if step else self._unchanged_frames + 1
        if step > 0.0:
            self._rises += 1
            self._falls = 0
        elif step < 0.0:
            self._wraps = self._wraps + 1 if self._rises >= LONG_CLIMB_RISES and step < -MAX_JITTER else 0
            self._falls = self._falls + 1 if dt < SHORT_FRAME_SECONDS else 0
            self._rises = 0
        elif self._unchanged_seconds > MAX_REPORT_GAP_SECONDS:
            self._wraps = 0
