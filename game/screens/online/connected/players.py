"""The other players, and what can be done about one who spoils the game."""

from functools import partial

from game.online.protocol.content import entrant_of
from game.online.protocol.messages import Member, Remove
from game.race.laps import clock_text
from game.screens.common.menu import ListScreen, Menu, Row
from game.shell.screen import Ui

from . import words
from .game import OnlineGame


def ask_first(ui: Ui, question: str, note: str, refusal: str, action: Row) -> None:
    """The safe answer comes first, so that a stray press does no harm."""
    rows = [Row(refusal, ui.screens.pop, note=note), action._replace(note=note)]
    ui.screens.push(ListScreen(ui, question, rows))


class PlayersScreen(Menu):
    title = "Players"

    def __init__(self, game: OnlineGame) -> None:
        super().__init__(game.ui)
        self._game = game

    def rows(self) -> list[Row]:
        view = self._game.view
        rows = []
        for member, status in view.people:
            if member.id != view.me:
                value = "Muted" if member.id in view.muted else f"{status.ping} ms"
                if status.votes_to_remove:
                    value = words.counted(status.votes_to_remove, "vote")
                facts = [entrant_of(member.name, member.car).car.name, words.counted(status.points, "point")]
                if status.best_lap and self._game.round.kind == "time-attack":
                    facts.append(f"best lap {clock_text(status.best_lap / 1000)}")
                if status.ready:
                    facts.append("ready")
                note = f"{', '.join(facts)}. Select to mute or remove."
                rows.append(Row(member.name, partial(self._open, member), value, note=note))
        return rows or [Row("Back", self.back, note="Nobody else is here yet.")]

    def _open(self, member: Member) -> None:
        self.ui.screens.push(PlayerScreen(self._game, member))


class PlayerScreen(Menu):
    def __init__(self, game: OnlineGame, member: Member) -> None:
        super().__init__(game.ui)
        self._game = game
        self._member = member
        self.title = member.name

    def rows(self) -> list[Row]:
        game, view = self._game, self._game.view
        id_, name = self._member.id, self._member.name
        # Once they have gone, their number may be given to someone else.
        status = next((each for member, each in view.people if (member.id, member.name) == (id_, name)), None)
        if not status:
            return [Row("Back", self.back, note=f"{name} has left.")]
        muted = id_ in view.muted
        mute = partial(game.client.mute, id_, not muted)
        rows = [Row("Unmute" if muted else "Mute", mute, note="Muting hides their chat from you. They are not told.")]
        if game.is_host:
            rows.append(Row("Remove from the game", self._ask_to_remove))
        elif not status.host:
            label = "Take back your vote" if id_ in game.voted_against else "Vote to remove"
            votes = words.counted(status.votes_to_remove, "vote")
            note = "They are removed if most of the other players agree."
            rows.append(Row(label, partial(game.toggle_vote_to_remove, id_), votes, note=note))
        return [*rows, Row("Back", self.back)]

    def _ask_to_remove(self) -> None:
        note = f"{self._member.name} will not be able to join this game again."
        ask_first(self.ui, "Remove?", note, "Let them stay", Row("Remove them", self._remove))

    def _remove(self) -> None:
        if self._game.view.members[self._member.id].name == self._member.name:
            self._game.client.send(Remove(self._member.id))
        self.ui.screens.pop()
        self.back()
