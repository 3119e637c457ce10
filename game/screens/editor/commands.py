"""What the editor's buttons, keys and pad buttons do."""

from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

from game.editor.model import edits
from game.editor.model.clipboard import copied
from game.editor.model.draft import Draft
from game.editor.model.features import without
from game.editor.model.painting import painted_all_over
from game.editor.model.pieces import SHELVES, Piece, Shelf
from game.editor.model.stunt_room import with_room_for_every_stunt
from game.editor.view.chrome import Button
from game.editor.view.workbench import TOOLS, Workbench

DriveKind = Literal["drive", "autopilot", "race", "time trial", "share"]
TOOL_NAMES = ("Move", "Draw", "Add points")
# The Grow button scales the layout by this, and Shrink by its inverse.
GROW_FACTOR = 1.1
RAISE_STEP = 1.0  # m
SHIFT_RAISE_STEP = 5.0  # m
TURN_STEP = 15.0  # degrees


class EditorExits(NamedTuple):
    go: Callable[[DriveKind], None]
    menu: Callable[[], None]
    save: Callable[[], None]


class Commands:
    def __init__(self, bench: Workbench, exits: EditorExits, notify: Callable[[str], None]) -> None:
        self._bench = bench
        self._exits = exits
        self._notify = notify

    def toolbar(self, is_typing: bool) -> list[list[Button]]:
        bench, history, go = self._bench, self._bench.history, self._exits.go
        tools = zip(TOOL_NAMES, TOOLS, strict=True)
        return [
            [Button(name, partial(bench.use, tool), tool == bench.tool and not bench.held) for name, tool in tools],
            [Button("Snap", self._toggle_snapping, bench.snaps)],
            [
                Button("Undo", history.undo if history.can_undo else None),
                Button("Redo", history.redo if history.can_redo else None),
                Button("Copy", self._copy if bench.draft.selected else None),
                Button("Paste", self._hold_clip if bench.clip else None, bool(bench.clip) and bench.held is bench.clip),
            ],
            [
                Button("Drive", partial(go, "drive")),
                Button("Race", partial(go, "race")),
                Button("Time trial", partial(go, "time trial")),
                Button("Line", self._toggle_autopilot, bench.shows_autopilot),
            ],
            [self.save_button(is_typing), Button("Share", partial(go, "share")), Button("Menu", self._exits.menu)],
        ]

    def save_button(self, is_typing: bool) -> Button:
        document = self._bench.document
        if document.is_saving:
            return Button("Saving", None)
        if document.is_saved and document.path and not is_typing:
            return Button("Saved", None)
        return Button("Save", self._exits.save)

    def panel_buttons(self) -> list[Button]:
        bench = self._bench
        draft, held = bench.draft, bench.held
        if isinstance(held, Piece):
            buttons = [Button("Put it back", self._put_back)]
            if held.placing == "paint" and len(draft.places) > 1:
                buttons.append(Button("Whole road", partial(self._apply, partial(painted_all_over, piece=held))))
            elif held.placing == "stunt" and len(draft.places) > 1:
                buttons.append(Button("Grow the road", partial(self._scale, GROW_FACTOR)))
            return buttons
        if not draft.selected:
            whole: dict[str, Callable[[], None]] = {
                "Reverse": self._reverse,
                "Shrink": partial(self._scale, 1.0 / GROW_FACTOR),
                "Grow": partial(self._scale, GROW_FACTOR),
                "Clear": self._clear,
            }
            return [Button(name, act if len(draft.places) else None) for name, act in whole.items()]
        buttons = [Button("Delete", self._delete)]
        if draft.part == "points" and not bench.feature:
            index = draft.selected_point if draft.settings.closed else None
            buttons.append(
                Button("Start here", partial(self._apply, partial(edits.started_at, index=index)) if index else None)
            )
        return [*buttons, Button("Done", self._deselect)]

    def keys(self, shift: bool) -> dict[str, Callable[[], object]]:
        """By the name of a key, a shortcut or a pad's button."""
        bench, history = self._bench, self._bench.history
        numbered = [
            *(partial(bench.use, tool) for tool in TOOLS),
            *(partial(self._take_from, shelf) for shelf in SHELVES),
        ]
        return {
            **{str(number): act for number, act in enumerate(numbered, 1)},
            **dict.fromkeys(("tab", "face_y"), partial(self._exits.go, "drive")),
            **dict.fromkeys(("delete", "backspace", "face_x"), self._delete),
            **dict.fromkeys(("r", "rshoulder"), partial(self._raise_or_turn, 1, shift)),
            **dict.fromkeys(("f", "lshoulder"), partial(self._raise_or_turn, -1, shift)),
            **dict.fromkeys(("v", "back"), self._toggle_pitch),
            "command z": history.redo if shift else history.undo,
            "command y": history.redo,
            "command a": lambda: bench.commit(bench.draft.selecting("points", range(len(bench.draft.places)))),
            "command c": self._copy,
            "command x": self._cut,
            "command s": self._exits.save,
            "face_b": lambda: self._put_back() if bench.held else history.undo(),
            "lstick": self._take_next,
            "g": self._toggle_snapping,
            "h": bench.frame_all,
            "l": self._toggle_autopilot,
            "escape": self._back_out,
            "start": self._exits.menu,
        }

    def _back_out(self) -> None:
        if self._bench.held:
            self._put_back()
        elif self._bench.draft.selected:
            self._deselect()
        else:
            self._exits.menu()

    def _take_from(self, shelf: Shelf) -> None:
        self._bench.pick_up(SHELVES[shelf][0])

    def _take_next(self) -> None:
        """Picks up the open shelf's first piece or, with a piece already held, the next shelf's."""
        shelves = list(SHELVES)
        step = 1 if isinstance(self._bench.held, Piece) else 0
        self._take_from(shelves[(shelves.index(self._bench.shelf) + step) % len(shelves)])

    def _put_back(self) -> None:
        self._bench.held = None

    def _copy(self) -> None:
        if clip := copied(self._bench.draft):
            self._bench.clip = clip
        self._notify("Copied. Point at a place, and paste." if clip else "Select something to copy first.")

    def _cut(self) -> None:
        self._copy()
        self._delete()

    def _hold_clip(self) -> None:
        self._bench.held = None if self._bench.held is self._bench.clip else self._bench.clip

    def _toggle_snapping(self) -> None:
        self._bench.snaps = not self._bench.snaps

    def _toggle_pitch(self) -> None:
        self._bench.camera = self._bench.camera.with_pitch_toggled()

    def _toggle_autopilot(self) -> None:
        self._bench.shows_autopilot = not self._bench.shows_autopilot

    def _apply(self, edit: Callable[[Draft], Draft]) -> None:
        self._bench.commit(edit(self._bench.draft))

    def _reverse(self) -> None:
        self._bench.commit(with_room_for_every_stunt(edits.reversed_points(self._bench.draft)))

    def _scale(self, times: float) -> None:
        self._bench.commit(with_room_for_every_stunt(edits.scaled(self._bench.draft, times)))
        self._bench.keep_in_view()

    def _clear(self) -> None:
        self._apply(edits.cleared)
        self._bench.use("draw")

    def _raise_or_turn(self, sign: int, shift: bool) -> None:
        bench = self._bench
        if isinstance(bench.held, Piece) and not bench.held.goes_on_the_road:
            bench.heading = edits.fit_heading(bench.heading - sign * TURN_STEP)
        elif bench.draft.part == "points":
            self._apply(partial(edits.raised, metres=sign * (SHIFT_RAISE_STEP if shift else RAISE_STEP)))
        else:
            self._apply(partial(edits.turned, degrees=-sign * TURN_STEP))

    def _delete(self) -> None:
        """A selected stunt is taken off the road, which keeps its points."""
        bench = self._bench
        bench.commit(
            without(bench.draft, bench.feature, bench.features) if bench.feature else edits.deleted(bench.draft)
        )

    def _deselect(self) -> None:
        self._bench.commit(self._bench.draft.selecting("points", ()))
