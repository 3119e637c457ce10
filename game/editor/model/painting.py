"""Paints a surface, an edge, pillars or a tunnel along a stretch of the road."""

from typing import Any

from msgspec.structs import replace

from models.tracks.outline import outline

from .along_road import with_point_along
from .draft import Draft
from .features import features_of
from .pieces import TUNNEL, Piece

DAB_LENGTH = 90.0  # m that a click paints
MIN_STRETCH = 25.0  # m; a shorter drag counts as a click


def stretch_between(first: float, last: float) -> tuple[float, float]:
    """The start and the end of what a drag between two distances along the road paints."""
    if abs(last - first) < MIN_STRETCH:
        return first - 0.5 * DAB_LENGTH, first + 0.5 * DAB_LENGTH
    return min(first, last), max(first, last)


def painted(draft: Draft, piece: Piece, start: float, end: float) -> Draft:
    """Paints between two distances along the road. On a circuit, they may lie either side of the start line."""
    length = outline(draft.file).along[-1]
    closed = draft.settings.closed
    if not closed:
        start, end = max(start, 0.0), min(end, length)
    if end - start > length - MIN_STRETCH:
        return painted_all_over(draft, piece)
    if closed:
        start, end = start % length, end % length
    # The later point goes in first, since a new point changes the distances after it a little.
    with_later = _with_boundary(draft, max(start, end))
    with_both = _with_boundary(with_later, min(start, end))
    count = len(with_both.places)
    earlier, later = with_both.selected[0], with_later.selected[0]
    if earlier <= later:
        later += count - len(with_later.places)
    first, after = (earlier, later) if start < end else (later, earlier)
    covered = [(first + step) % count for step in range((after - first) % count or 1)]
    result = _with_paint(with_both, piece, covered)
    return draft if result.file == with_both.file else result


def painted_all_over(draft: Draft, piece: Piece) -> Draft:
    if piece != TUNNEL:
        draft = draft.with_settings(**{piece.key: piece.value})
    return _with_paint(draft, piece, list(range(len(draft.places))))


def _with_boundary(draft: Draft, along: float) -> Draft:
    """Selects a point for paint to start or end at. None is added within a stunt, whose road must stay exact."""
    shape = outline(draft.file)
    stunts = (feature for feature in features_of(draft.file, shape) if feature.piece.placing == "stunt")
    if any(stunt.start < along < stunt.end for stunt in stunts):
        return draft.selecting("points", [int(abs(shape.anchors - along).argmin())])
    return with_point_along(draft, along)


def _with_paint(draft: Draft, piece: Piece, points: list[int]) -> Draft:
    """Paints from each of `points` to the next."""
    settings: dict[str, Any] = {piece.key: piece.value}
    if piece == TUNNEL:
        points = _clear_of_stunts(draft, points)
    elif getattr(draft.settings, piece.key) == piece.value:
        settings[piece.key] = None  # so that it goes on following the track's own setting
    if piece.key == "edges":
        settings |= {"left": None, "right": None}
    entries = list(draft.entries["points"])
    for index in points:
        entries[index] = entries[index]._replace(item=replace(entries[index].item, **settings))
    return draft.with_entries("points", entries).selecting("points", ())


def _clear_of_stunts(draft: Draft, points: list[int]) -> list[int]:
    shape = outline(draft.file)
    starts = shape.anchors.tolist()
    ends = [*starts[1:], shape.along[-1]]
    stunts = [feature for feature in features_of(draft.file, shape) if feature.piece.placing == "stunt"]
    return [at for at in points if not any(stunt.start < ends[at] and starts[at] < stunt.end for stunt in stunts)]
