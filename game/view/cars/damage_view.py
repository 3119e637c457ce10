"""Keeps the cars' models as damaged as the snapshot says, and draws the parts that have come off."""

from collections.abc import Iterator, Mapping, Sequence
from time import perf_counter

from panda3d.core import NodePath, Point3, Quat

from game.race.wreckage import slot_and_part
from game.session.session import Snapshot
from game.view.cameras.camera import Shot
from game.view.rendering.geometry import add_lod_switch
from models.cars.damage import Damage
from models.geometry.mesh import Array

from .car_view import CarView

# Denting is spread over frames, so that a pile-up causes no stutter. A frame does at least one step of it.
DENTING_SHARE = 0.12  # of the last frame's time
MAX_DENTING_SECONDS = 0.008  # s in one frame


class DamageView:
    """It goes by the damage that each car has now, so a rewind or a seek is nothing special."""

    def __init__(self, layer: NodePath, cars: Mapping[int, CarView], reach: float) -> None:
        """`cars` is by slot, and the caller keeps it current. Lost parts are drawn within `reach`, in m."""
        self._layer = layer
        self._cars = cars
        self._reach = reach
        self._damage: Sequence[Damage] = ()
        self._outdated: set[int] = set()  # slots
        self._denting: Iterator[None] | None = None
        self._debris: Array | None = None
        self._pieces: dict[int, NodePath] = {}  # by key
        self._frame_start = 0.0

    @property
    def is_busy(self) -> bool:
        return bool(self._outdated or self._denting)

    def start_afresh(self) -> None:
        """When a slot has changed hands."""
        self._damage, self._debris, self._denting = (), None, None
        self._outdated.clear()
        self._place_pieces([])

    def update(self, snapshot: Snapshot, shots: Sequence[Shot]) -> None:
        last_frame, self._frame_start = self._frame_start, perf_counter()
        if snapshot.damage is not self._damage:
            self._damage = snapshot.damage
            self._outdated = {slot for slot, damage in enumerate(self._damage) if self._is_outdated(slot, damage)}
        if self._outdated or self._denting:
            seconds = min(DENTING_SHARE * (self._frame_start - last_frame), MAX_DENTING_SECONDS)
            self._dent_until(self._frame_start + seconds, snapshot, shots)
        if snapshot.debris is not self._debris:
            self._debris = snapshot.debris
            self._place_pieces([] if snapshot.debris is None else snapshot.debris.tolist())

    def _is_outdated(self, slot: int, damage: Damage) -> bool:
        return slot in self._cars and self._cars[slot].damage != damage

    def _dent_until(self, deadline: float, snapshot: Snapshot, shots: Sequence[Shot]) -> None:
        """The cars that are nearest to what the cameras look at come first."""
        spots = [shot.subject or shot.position for shot in shots]

        def squared_distance(slot: int) -> float:
            car = snapshot.cars[slot]
            return float(min((car.x - x) ** 2 + (car.y - y) ** 2 for x, y, _ in spots))

        while self.is_busy:
            if not self._denting:
                self._outdated.remove(slot := min(self._outdated, key=squared_distance))
                self._denting = self._dent(slot)
            next(self._denting, None)
            if perf_counter() > deadline:
                break

    def _dent(self, slot: int) -> Iterator[None]:
        yield from self._cars[slot].dent(self._damage[slot])
        self._denting = None
        if self._is_outdated(slot, self._damage[slot]):
            self._outdated.add(slot)
        else:
            self._outdated.discard(slot)

    def _place_pieces(self, rows: list[list[float]]) -> None:
        gone, self._pieces = self._pieces, {}
        for number, x, y, z, *quaternion in rows:
            key, rotation = int(number), Quat(*quaternion)
            if key >= 0 and key not in self._pieces and rotation.normalize():
                piece = gone.pop(key, None) or self._new_piece(key)
                if piece:
                    piece.set_pos_quat(Point3(x, y, z), rotation)
                    self._pieces[key] = piece
        for piece in gone.values():
            piece.remove_node()

    def _new_piece(self, key: int) -> NodePath | None:
        slot, part = slot_and_part(key)
        if slot not in self._cars or not (node := self._cars[slot].lost_part(part)):
            return None
        piece = add_lod_switch(self._layer, (0.0, 0.0, 0.0), 0.0, self._reach)
        piece.name = "lost part"
        piece.attach_new_node(node)
        return piece
