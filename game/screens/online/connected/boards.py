"""Who is in the game, as the rows of a board."""

from game.online.protocol.content import entrant_of
from game.online.protocol.messages import Member, Status
from game.race.laps import clock_text
from game.ui.board import Board, BoardRow, Column
from game.ui.canvas import Pen

from . import words
from .game import OnlineGame

SMALL_WIDTH = 250.0  # canvas units
FULL_WIDTH = 500.0  # canvas units
NO_TIME = "\N{EN DASH}"
PRESENCES = {"waiting": "", "loading": "Loading", "driving": "", "watching": "Watching", "dropped": "Away"}


class PeopleBoard:
    """In time attack it is in order of best lap, and otherwise of points. A small one leaves out the details."""

    def __init__(self, pen: Pen, game: OnlineGame, max_rows: int, small: bool) -> None:
        self._game = game
        self._small = small
        self._by_laps = game.round.kind == "time-attack"
        columns = [Column("BEST LAP", 72.0) if self._by_laps else Column("", 72.0, stands_out=True)]
        if not small:
            columns = [
                Column("CAR", 96.0),
                columns[0]._replace(width=84.0),
                Column("PING", 58.0),
                Column("POINTS", 62.0),
            ]
        self._board = Board(pen, SMALL_WIDTH if small else FULL_WIDTH, columns, max_rows, ranked=self._by_laps)
        self._shown: object = None
        self.update()

    @property
    def height(self) -> float:
        return self._board.height

    def update(self) -> None:
        view = self._game.view
        if (shown := (view.room, view.members, self._game.is_ready)) == self._shown:
            return
        self._shown = shown
        # The computer's drivers are listed only once they have points, and only where points are shown.
        listed = [each for each in view.everyone if not each[0].computer or (each[1].points and not self._small)]
        if self._by_laps:
            listed.sort(key=lambda each: (not each[1].best_lap, each[1].best_lap))
        else:
            listed.sort(key=lambda each: -each[1].points)
        heading = words.counted(len(view.people), "player")
        if self._game.in_lobby and (ready := sum(status.ready for _, status in view.people)):
            heading += f", {ready} ready"
        self._board.show(heading.upper(), [self._row(place, *each) for place, each in enumerate(listed, 1)])

    def _row(self, place: int, member: Member, status: Status) -> BoardRow:
        is_you = member.id == self._game.view.me
        is_ready = self._game.is_ready if is_you else status.ready
        if self._by_laps:
            state = clock_text(status.best_lap / 1000) if status.best_lap else NO_TIME
        elif member.computer:
            state = "Computer"
        else:
            state = "Ready" if is_ready and self._game.in_lobby else PRESENCES[status.presence]
        cells: tuple[str, ...] = (state,)
        if not self._small:
            ping = "" if member.computer or status.presence == "dropped" else f"{status.ping} ms"
            cells = entrant_of(member.name, member.car).car.name, state, ping, str(status.points)
        name = f"{member.name} (host)" if status.host and not self._small else member.name
        return BoardRow(name, member.car.paint, cells, str(place) if self._by_laps and status.best_lap else "", is_you)
