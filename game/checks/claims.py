"""Sets the splits and the offences that a run claims against those that it had when it was driven again."""

from game.race.laps import SECTORS
from game.race.penalties import OFFENCE_NAMES, Offence

from .checked_drive import CheckedDrive, CheckedOffence
from .faults import CheckFailedError

BORDERLINE_PENALTY = 2  # s: the least that there is
OFFENCE_TOLERANCE = 2000  # ms between the two judges' verdicts


class Claims:
    def __init__(self, offences_add_seconds: bool) -> None:
        self._offences_add_seconds = offences_add_seconds
        self.splits: list[int] = []
        self.offences: list[Offence] = []
        self.unwanted_laps = 0
        """No verdict is wanted on this many, from the first."""
        self.splits_confirmed = 0
        """How many of those claimed hold, with all the driving before them."""
        self._offences_checked = 0

    def check(self, drive: CheckedDrive) -> None:
        """After each window. Raises CheckFailedError."""
        self._check_offences(drive)
        self._check_splits(drive)

    def _check_splits(self, drive: CheckedDrive) -> None:
        for index in range(self.splits_confirmed, len(self.splits)):
            claimed = self.splits[index]
            if index >= len(drive.splits):
                if drive.milliseconds > claimed + OFFENCE_TOLERANCE:
                    raise CheckFailedError("it claims a split time that it did not make")
                return
            wanted = index >= self.unwanted_laps * SECTORS - 1
            if wanted and abs(claimed - drive.splits[index].time) > drive.splits[index].tolerance:
                raise CheckFailedError("it claims a split time that it did not make")
            self.splits_confirmed += 1

    def _check_offences(self, drive: CheckedDrive) -> None:
        """Each waits for the end of its lap, by when the player's own judge has spoken."""
        for checked in drive.offences[self._offences_checked :]:
            if min(len(self.splits), len(drive.splits)) < SECTORS * (checked.offence.lap + 1):
                return
            if checked.offence.lap >= self.unwanted_laps and not self._is_owned_up_to(checked):
                raise CheckFailedError(f"it hides a {OFFENCE_NAMES[checked.offence.kind]}")
            self._offences_checked += 1

    def _is_owned_up_to(self, checked: CheckedOffence) -> bool:
        offence = checked.offence
        if checked.disturbed and offence.penalty <= BORDERLINE_PENALTY:
            return True
        least_penalty = offence.penalty - 1 if checked.disturbed else offence.penalty
        return any(
            (claimed.kind, claimed.lap) == (offence.kind, offence.lap)
            and abs(claimed.time - offence.time) <= OFFENCE_TOLERANCE
            and (claimed.penalty >= least_penalty or not self._offences_add_seconds)
            for claimed in self.offences
        )
