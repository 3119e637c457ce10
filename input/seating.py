"""Gives a split-screen player their pad back. One that is plugged in again arrives as a new device."""

from collections.abc import Sequence

from .gamepad import Pad
from .player_input import PlayerInput


def without_pads(players: Sequence[PlayerInput]) -> list[PlayerInput]:
    return [player for player in players if player.pad and player.pad.unplugged_frame]


def reseat(players: Sequence[PlayerInput], connected: Sequence[Pad]) -> None:
    """A pad with the same serial number goes straight to its owner. Any other waits until somebody presses on it."""
    for pad in connected:
        if any(player.pad is pad for player in players):
            continue
        lost = [(player, player.pad) for player in without_pads(players) if player.pad]
        alike = [(player, old) for player, old in lost if old.raw.model == pad.raw.model]
        owners = [player for player, old in alike if _is_back(old, pad)]
        if len(owners) == 1:
            owners[0].pad = pad
        elif lost and pad.pressed:
            player, _ = (alike or lost)[0]
            player.pad = pad


def _is_back(old: Pad, new: Pad) -> bool:
    # Cheap pads share one serial number, but a pad that was here all along cannot be the one that left.
    return bool(old.raw.serial) and old.raw.serial == new.raw.serial and new.plugged_frame >= (old.unplugged_frame or 0)
