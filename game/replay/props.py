"""Loose objects in a replay: a row for each one that was awake at each pose."""

from collections.abc import Sequence

import numpy as np

from models.geometry.mesh import Array
from physics.prop_field import DISPLACED_DISTANCE, PropField, field_snapshot
from physics.props import resting_matrices
from physics.settings import Prop

from .packing import pack, unpack

STEPS = np.array([1.0, 1.0, 0.01, 0.01, 0.01, 0.002, 0.002, 0.002, 0.002])  # prop, pose, position, quaternion
COLUMNS = len(STEPS)
MAX_ROWS = 1_000_000  # after these, a recording keeps no more of the props' motion


def pack_props(rows: Sequence[float], last_pose: int) -> bytes:
    table = np.round(np.reshape(rows, (-1, COLUMNS)) / STEPS).astype(np.int32)
    table = table[table[:, 1] <= last_pose]
    return pack(table[np.argsort(table[:, 0], kind="stable")])


class PropPlayback:
    def __init__(self, packed: bytes, props: Sequence[Prop]) -> None:
        rows = unpack(packed, COLUMNS) * STEPS if packed else np.zeros((0, COLUMNS))
        rows = rows[(rows[:, 0] >= 0) & (rows[:, 0] < len(props)) & (rows[:, 1] >= 0) & rows[:, 5:].any(axis=1)]
        self._rows = rows[np.lexsort((rows[:, 1], rows[:, 0]))]
        self._last_pose = float(rows[:, 1].max(initial=0.0))
        self._keys = self._key(self._rows[:, 0], self._rows[:, 1])
        self._moved = np.unique(rows[:, 0])
        self._field = props if isinstance(props, PropField) else None
        self._resting = resting_matrices(() if isinstance(props, PropField) else props)

    def matrices(self, pose: float) -> Array:
        """As a snapshot has them, `pose` poses after the recording began."""
        props, moved = self._moved_by(pose)
        if self._field is not None:
            displaced = np.linalg.norm(moved[:, 3, :3] - self._field.positions[props], axis=1) > DISPLACED_DISTANCE
            return field_snapshot(props[displaced], moved[displaced])
        matrices = self._resting.copy()
        matrices[props] = moved
        return matrices

    def _moved_by(self, pose: float) -> tuple[Array, Array]:
        """The props that have been awake by then, the latest to be so last, and their matrices."""
        wanted = self._key(self._moved, min(pose, self._last_pose))
        latest = np.searchsorted(self._keys, wanted, side="right") - 1
        begun = (latest >= 0) & (self._rows[latest, 0] == self._moved)
        latest, following = latest[begun], np.minimum(latest[begun] + 1, len(self._rows) - 1)
        still_awake = self._keys[following] - self._keys[latest] == 1.0
        share = np.where(still_awake, wanted[begun] - self._keys[latest], 0.0)
        before, after = self._rows[latest], self._rows[following]
        after[:, 5:] *= np.where((before[:, 5:] * after[:, 5:]).sum(axis=1) < 0.0, -1.0, 1.0)[:, None]
        now, props = before + (after - before) * share[:, None], self._moved[begun].astype(int)
        matrices = np.tile(np.eye(4, dtype=np.float32), (len(props), 1, 1))
        matrices[:, 3, :3], matrices[:, :3, :3] = now[:, 2:5], _rotations(now[:, 5:])
        order = np.argsort(before[:, 1], kind="stable")
        return props[order], matrices[order]

    def _key(self, prop: Array, pose: Array | float) -> Array:
        return prop * (self._last_pose + 2.0) + pose


def _rotations(quaternions: Array) -> Array:
    """Each row of each is where an axis points, as in Panda3D."""
    unit = quaternions / np.linalg.norm(quaternions, axis=1, keepdims=True)
    real, axis = unit[:, :1, None], unit[:, None, 1:]
    twice = 2.0 * np.cross(axis, np.eye(3))
    return np.asarray(np.eye(3) + real * twice + np.cross(axis, twice))
