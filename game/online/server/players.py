"""Players coming and going, and what they ask for while they are here."""

from game.online.network.link import Link
from game.online.protocol import messages as m
from game.online.protocol.messages import FromPlayer, GoodbyeReason, NoticeKind, ProtocolError
from game.online.protocol.towns import town_pieces

from .door import Admission
from .garage import built_in
from .lobby import Lobby
from .members import Participant
from .names import visible_text
from .programme import Programme
from .race_round import RaceRound
from .removal import Bans, RemovalReason, RemovalVotes
from .room import RoomReporter
from .rounds import Contest, Venue


class Players:
    def __init__(self, game_name: str, venue: Venue, programme: Programme, bans: Bans) -> None:
        self._game_name = game_name
        self._clock, self._roster, self._journal = venue
        self._programme = programme
        self._bans = bans
        self._votes = RemovalVotes(self._roster, self._clock)
        self._reporter = RoomReporter(venue, programme, self._votes)
        self.by_link: dict[Link, Participant] = {}

    def admit(self, admission: Admission) -> None:
        connection, join, host, returning = admission
        roster, programme = self._roster, self._programme
        programme.note_arrival()
        if returning:
            self.part(returning, "joined again", notice=None)
        person = returning or roster.add(join.name, join.token)
        roster.connect(person, connection)
        self.by_link[connection.link] = person
        person.host = host
        if host:
            connection.allow_tracks()
            self._bans.hosts_household = connection.household
        person.send(m.Welcome(person.id, self._game_name, self._clock.tick))
        person.wanted_car = join.car
        programme.cars.grant(person)
        roster.broadcast(person.introduction, but=person)
        for member in roster:
            person.send(member.introduction)
        self._reporter.greet(person)
        programme.greet(person)
        notice: NoticeKind = "rejoined" if returning else "joined"
        roster.broadcast(m.Notice(notice, person.name), but=person)
        self._journal.note("%r %s, and %d are playing", person.name, notice, len(roster.present))

    def part(self, person: Participant, reason: GoodbyeReason | None, notice: NoticeKind | None = "dropped") -> None:
        """With no `reason`, their link has ended already. It does nothing if they are not here."""
        if not (connection := person.connection):
            return
        connection.close(reason)
        del self.by_link[connection.link]
        self._roster.disconnect(person)
        # A custom car's file is not worth keeping, or sending to every newcomer.
        person.car = person.wanted_car = built_in(person.car)
        self._programme.leave(person)
        if notice:
            self._roster.announce(notice, person)
        self._journal.note("%r has gone: %s", person.name, reason or notice)

    def update(self) -> None:
        """A few times a second."""
        for person in [person for person, connection in self._roster.present.items() if connection.is_too_slow]:
            self.part(person, "too slow")
        if voted_out := self._votes.count():
            self._remove(voted_out, "voted out")
        self._roster.forget_the_gone({run.person for run in self._programme.round.awaiting_verdicts()})
        self._reporter.update()

    def handle(self, person: Participant, message: FromPlayer) -> None:
        """Raises ProtocolError or Refusal."""
        match message:
            case m.Evidence() | m.Times() | m.BeginRun() | m.Retire():
                if message.round == self._programme.round.number:
                    self._handle_driving(person, message)
            case m.FetchTrack():
                self._send_track(person, message)
            case m.SetRules() | m.AddTrack() | m.TownPiece() | m.Remove() | m.MoveOn():
                if not person.host:
                    raise ProtocolError("only the host may ask for that")
                person.last_active = self._clock.now
                self._handle_host(person, message)
            case m.Join():
                raise ProtocolError("they have joined already")
            case _:
                person.last_active = self._clock.now
                self._handle_choice(person, message)

    def _handle_driving(self, person: Participant, message: m.Evidence | m.Times | m.BeginRun | m.Retire) -> None:
        round_ = self._programme.round
        match message:
            case m.Evidence() if isinstance(round_, Contest):
                round_.take_evidence(person, message)
            case m.Times() if isinstance(round_, Contest):
                if message.member != person.id:
                    raise ProtocolError("those are someone else's times")
                round_.take_times(person, message)
            case m.BeginRun():
                round_.begin_run(person, message)
            case m.Retire() if isinstance(round_, RaceRound):
                round_.withdraw(person)

    def _handle_choice(
        self, person: Participant, message: m.ChooseCar | m.SetReady | m.VoteForTrack | m.VoteToRemove | m.Say
    ) -> None:
        match message:
            case m.ChooseCar(car):
                self._programme.cars.ask(person, car)
            case m.SetReady(ready):
                person.ready = ready and isinstance(self._programme.round, Lobby)
            case m.VoteForTrack(track):
                self._programme.ballot.vote(person, track)
            case m.VoteToRemove(member, in_favour):
                if target := self._roster.members.get(member):
                    self._votes.cast(person, target, in_favour)
            case m.Say(text):
                if not person.chat.take():
                    person.notify("chat too fast")
                elif line := visible_text(text):
                    self._roster.broadcast(m.Chat(person.id, line))

    def _handle_host(
        self, host: Participant, message: m.SetRules | m.AddTrack | m.TownPiece | m.Remove | m.MoveOn
    ) -> None:
        match message:
            case m.SetRules(rules):
                self._programme.set_rules(rules)
            case m.AddTrack():
                self._programme.ballot.add(host, message)
            case m.TownPiece():
                self._programme.ballot.uploads.take(message)
            case m.Remove(member):
                target = self._roster.members.get(member)
                if target and not (target.host or target.computer or target.removed):
                    self._remove(target, "removed")
            case m.MoveOn(number):
                if number == self._programme.round.number:
                    self._programme.round.move_on()

    def _send_track(self, person: Participant, request: m.FetchTrack) -> None:
        round_, connection = self._programme.round, self._roster.present[person]
        if request.digest == round_.announcement.track.digest and connection.fetched_in != round_.number:
            connection.fetched_in = round_.number
            connection.send_track(round_.track_message)
            if town := round_.candidate.offer.town:
                connection.begin_town(town_pieces(town, round_.candidate.town, request.town_held))

    def _remove(self, person: Participant, reason: RemovalReason) -> None:
        self._bans.add(person, reason)
        person.removed = True
        person.best_lap = 0
        self.part(person, reason, notice=reason)
