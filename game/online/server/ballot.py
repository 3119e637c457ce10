"""The tracks on offer, and the vote on them."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Executor, Future

from game.online.protocol.content import track_digest, unpack_track
from game.online.protocol.messages import MAX_TRACKS, AddTrack, TownOffer, TrackOffer
from game.online.protocol.towns import ReceivedTowns
from models.formats.files import FileError, Source

from .candidate import Candidate, candidate_for
from .journal import Journal
from .members import Participant
from .names import visible_text

MAX_ADDED_BYTES = 20_000_000  # of all the host's tracks, packed


def _checked(request: AddTrack, town: bytes | None) -> Candidate:
    """It is slow. Raises FileError or ProtocolError."""
    title = visible_text(request.title) or "Track"
    if not request.track.town:
        candidate = Candidate(TrackOffer(title, track_digest(unpack_track(request.track))), request.track)
    elif town:
        candidate = candidate_for(title, unpack_track(request.track, town))
    else:
        raise FileError("its town was not sent")
    candidate.added = True
    candidate.build()
    return candidate


class Ballot:
    def __init__(self, rotation: Sequence[tuple[str, Source]], work: Executor, journal: Journal) -> None:
        self.candidates = [candidate_for(title, source) for title, source in rotation]
        self.meeting_place = next((each.open_town for each in self.candidates if each.open_town), None)
        """The town that the lobby is to be in: the latest to be added or raced in. None for the playground."""
        self.uploads = ReceivedTowns()
        self._work = work
        self._journal = journal
        self._votes: dict[Participant, Candidate] = {}
        self._checking: tuple[Participant, Future[Candidate]] | None = None
        self._next_to_check: tuple[Participant, AddTrack] | None = None

    @property
    def titles(self) -> tuple[str, ...]:
        return tuple(candidate.offer.title for candidate in self.candidates)

    @property
    def is_checking(self) -> bool:
        return bool(self._checking or self._next_to_check)

    def vote(self, person: Participant, index: int) -> None:
        if index < len(self.candidates):
            self._votes[person] = self.candidates[index]

    def vote_of(self, person: Participant) -> int | None:
        return self.candidates.index(self._votes[person]) if person in self._votes else None

    def withdraw(self, person: Participant) -> None:
        self._votes.pop(person, None)

    def choose(self, round_number: int) -> Candidate:
        """The winner, for that round. The vote then begins again."""
        votes = Counter(self._votes.values())
        winner = min(self.candidates, key=lambda candidate: (-votes[candidate], candidate.last_driven))
        winner.last_driven = round_number
        self.meeting_place = winner.open_town or self.meeting_place
        self._votes.clear()
        return winner

    def add(self, host: Participant, request: AddTrack) -> None:
        """One track is checked at a time, and only the latest waits its turn."""
        if self._next_to_check:
            host.notify("track refused")
        self._next_to_check = host, request
        self.update()

    def update(self) -> None:
        if self._checking and self._checking[1].done():
            (host, checked), self._checking = self._checking, None
            if error := checked.exception():
                self._journal.note("The host's track was refused: %.200r", str(error))
                host.notify("track refused")
            elif not (candidate := self._listed(checked.result())):
                host.notify("track refused")
            else:
                self.meeting_place = candidate.open_town or self.meeting_place
                if host.connection:
                    self._votes[host] = candidate
        if self._next_to_check and not self._checking:
            (host, request), self._next_to_check = self._next_to_check, None
            self._checking = host, self._work.submit(_checked, request, self._town(request.track.town))

    def _town(self, offer: TownOffer | None) -> bytes | None:
        if offer and self.meeting_place and self.meeting_place.offer.town == offer:
            return self.meeting_place.town
        return self.uploads.whole(offer) if offer else None

    def _listed(self, new: Candidate) -> Candidate | None:
        """None if there is no room for it."""
        if same := next((each for each in self.candidates if each.offer.digest == new.offer.digest), None):
            return same
        kept = [*self.candidates, new]
        for spare in self.candidates:
            if spare not in self._votes.values() and (len(kept) > MAX_TRACKS or (spare.added and _too_large(kept))):
                kept.remove(spare)
        if len(kept) > MAX_TRACKS or _too_large(kept):
            return None
        self.candidates = kept
        return new


def _too_large(candidates: list[Candidate]) -> bool:
    added = [each for each in candidates if each.added]
    towns = {each.offer.town for each in added if each.offer.town}
    return sum(len(each.packed.text) for each in added) + sum(town.size for town in towns) > MAX_ADDED_BYTES
