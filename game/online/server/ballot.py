"""The tracks on offer, and the vote on them."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass

from game.online.protocol.content import built_in_tracks, pack_track, track_digest, unpack_track
from game.online.protocol.messages import MAX_TRACKS, AddTrack, PackedTrack, TrackOffer
from models.catalogue import build_track
from models.formats.files import FileError, Source
from models.tracks.track import Track

from .journal import Journal
from .members import Participant
from .names import visible_text

MAX_ADDED_BYTES = 20_000_000  # of all the host's tracks, packed


@dataclass(eq=False)
class Candidate:
    offer: TrackOffer
    packed: PackedTrack
    added: bool = False  # by the host
    last_driven: int = -1  # the round's number

    def build(self) -> Track:
        """It is slow. Raises FileError or ProtocolError."""
        track = build_track(built_in_tracks().get(self.offer.digest) or unpack_track(self.packed))
        if not track.route:
            raise FileError(f"{track.name} has no road to race on")
        return track


def candidate_for(title: str, source: Source) -> Candidate:
    return Candidate(TrackOffer(title, track_digest(source)), pack_track(source))


def _checked(request: AddTrack) -> Candidate:
    """It is slow. Raises FileError or ProtocolError."""
    offer = TrackOffer(visible_text(request.title) or "Track", track_digest(unpack_track(request.track)))
    candidate = Candidate(offer, request.track, added=True)
    candidate.build()
    return candidate


class Ballot:
    def __init__(self, rotation: Sequence[tuple[str, Source]], work: Executor, journal: Journal) -> None:
        self.candidates = [candidate_for(title, source) for title, source in rotation]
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
            elif host.connection:
                self._votes[host] = candidate
        if self._next_to_check and not self._checking:
            (host, request), self._next_to_check = self._next_to_check, None
            self._checking = host, self._work.submit(_checked, request)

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
    return sum(len(each.packed.text) for each in candidates if each.added) > MAX_ADDED_BYTES
