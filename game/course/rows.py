"""Turns columns of numbers into rows of Python values, which a tick reads far faster than numpy's.

Their classes are msgspec Structs, which are quicker to read, and to make, than named tuples.
"""

from collections.abc import Callable
from inspect import signature
from typing import Any, TypeVar

import numpy as np

RowType = TypeVar("RowType")


def rows_of(kind: Callable[..., RowType], **columns: Any) -> list[RowType]:
    """One `kind` for each row, from an array or a list named for each of its fields."""
    ordered = (columns[field] for field in signature(kind).parameters)
    return list(map(kind, *(each.tolist() if isinstance(each, np.ndarray) else each for each in ordered)))
