"""Watches a search, a download or an import, with a way to cancel it and, if it fails, to try again."""

from collections.abc import Callable, Sequence

from game.saves.profile import Profile
from game.screens.common.menu import LEFT, Menu, Row
from game.shell.screen import Status, Ui
from game.towns.job import TownJob
from game.towns.orders import Order
from game.ui.canvas import Pen
from game.ui.legible import legible
from game.ui.palette import ACCENT, FAINT, MUTED, WHITE

BAR_TOP = 196.0  # canvas units
BAR_TIME_CONSTANT = 0.25  # s
MIN_BAR_SHARE = 0.02
ROWS_TOP = 262.0  # canvas units, while it is under way
FAILURE_TOP = 160.0  # canvas units
MAX_FAILURE_CHARACTERS = 420
DOUBLE_PRESS_SECONDS = 0.7  # after the press that started the job, in which another does not cancel it


class JobScreen(Menu):
    """It pops itself, and then gives `on_done` the job. `remedies` are offered with a failure."""

    width = 560.0

    def __init__(
        self,
        ui: Ui,
        profile: Profile,
        title: str,
        order: Order,
        on_done: Callable[[TownJob], object],
        remedies: Sequence[Row] = (),
        may_start: Callable[[Callable[[], None]], None] = lambda start: start(),
    ) -> None:
        """Another try goes by way of `may_start`, since a remedy may have changed where its requests would go."""
        super().__init__(ui)
        self.title = title
        self._profile = profile
        self._order = order
        self._on_done = on_done
        self._remedies = remedies
        self._may_start = may_start
        self._failure = ""
        self._start()

    def rows(self) -> list[Row]:
        if not self._failure:
            return [Row("Cancel", self.back if self._age > DOUBLE_PRESS_SECONDS else None)]
        return [Row("Try again", lambda: self._may_start(self._start)), *self._remedies, Row("Back", self.back)]

    def build(self, pen: Pen) -> None:
        self.top = ROWS_TOP
        trial = pen.text(self._failure, 0, 0, 19, weight="Medium", wrap=self.width - 20)
        if self._failure:
            self.top = FAILURE_TOP + trial.size[1] + 16
        trial.path.remove_node()
        super().build(pen)

    def decorate(self, pen: Pen) -> None:
        pen.text(self._failure, LEFT + 14, FAILURE_TOP, 19, ACCENT, weight="Medium", wrap=self.width - 20)
        progress = pen.group(LEFT + 14, BAR_TOP)
        progress.show(not self._failure)
        self._doing = progress.text("", 0, -18, 19, WHITE, weight="Medium")
        self._percent = progress.text("", 0, 36, 16, MUTED)
        progress.box(0, 0, self.width - 28, 10, FAINT, 1)
        self._bar = progress.box(0, 0, self.width - 28, 10, ACCENT, 1)
        self._show_progress(0.0)

    def handle(self, dt: float) -> None:
        job = self._job
        self._age += dt
        if job.done and not job.failure:
            self.ui.screens.pop()
            self._on_done(job)
            return
        if job.done and not self._failure:
            self._failure = legible(job.failure, "It did not work.")[:MAX_FAILURE_CHARACTERS]
            self.ui.mixer.play("back")
            self.ui.screens.redraw()
        self._show_progress(dt)
        super().handle(dt)

    def close(self) -> None:
        self._job.cancel()

    def status(self) -> Status:
        return super().status() | {"share": self._job.share, "failure": self._failure}

    def _start(self) -> None:
        self._job = TownJob(self._order, self._profile.storage, self._profile.settings.value.services)
        self._failure = ""
        self._share = 0.0
        self._age = 0.0  # s
        self.focus = 0

    def _show_progress(self, dt: float) -> None:
        self._share += (self._job.share - self._share) * min(1.0, dt / BAR_TIME_CONSTANT)
        self._bar.set_sx(max(MIN_BAR_SHARE, self._share))
        self._doing.set(legible(self._job.doing), fit=self.width - 28)
        self._percent.set(f"{self._job.share:.0%}" if self._job.share else "")
