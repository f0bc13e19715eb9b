"""What `classify` returns, and the one rule that puts a value in a class."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from riskclass.errors import InputError

NO_CLASS = 0
SMALLEST_SHARE = 0.005


def as_numbers(values: ArrayLike) -> NDArray[np.float64]:
    """Floats, with NaN for whatever is missing: None, `pandas.NA` or a masked cell."""
    try:
        cells = np.asarray(values)
        if cells.dtype == object or isinstance(values, np.ma.MaskedArray):
            import pandas as pd

            cells = np.where(pd.isna(cells) | np.ma.getmask(values), np.nan, cells)
        return cells.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise InputError(f"The values to classify must be numbers: {error}.") from error


def labelled_like(values: Any, classes: NDArray[np.int64]) -> Any:
    """Classes with the index or coordinates of the pandas or xarray object that gave the values."""
    import pandas as pd

    if isinstance(values, pd.Series):
        return pd.Series(classes, values.index, name=values.name)
    if isinstance(values, pd.DataFrame) and classes.ndim == 2:
        return pd.DataFrame(classes, values.index, values.columns)
    if hasattr(values, "coords"):  # xarray is no dependency, so its type cannot be named.
        return type(values)(classes.reshape(values.shape), values.coords, values.dims, values.name)
    return classes


def place(values: ArrayLike, limits: Sequence[float] | NDArray[np.float64]) -> NDArray[np.int8]:
    """The class of each value, from 1. A value on a limit takes the upper class; a gap takes `NO_CLASS`."""
    values = as_numbers(values)
    classes = np.array(~np.isnan(values), dtype=np.int8)
    for limit in limits:
        classes += values >= limit
    return classes


@dataclass(frozen=True)
class Candidate:
    """One method's classes for one k, scored on the values as they were given."""

    method: str
    k: int
    limits: tuple[float, ...]
    """Empty unless the classes are k ordered intervals that all hold values."""
    counts: tuple[int, ...]
    shares: tuple[float, ...]
    silhouette: float
    """NaN, like the other scores, if all values fell in one class."""
    silhouette_squared: float
    davies_bouldin: float
    eligible: bool
    """The classes are ordered intervals, and each holds at least `SMALLEST_SHARE` of the values."""
    capped_at: float | None
    """The percentile at which the values were capped for fitting, if they were."""


@dataclass(frozen=True, eq=False)
class Classification:
    """The `chosen` classes, all `candidates`, and each value's class in `labels`: from 1, or 0 if missing.

    Examples
    --------
    >>> cluster.classify([1, 2, 10, 12], k=2).limits
    (6.25,)
    """

    chosen: Candidate
    labels: Any = field(repr=False)
    candidates: tuple[Candidate, ...] = field(repr=False)

    @property
    def method(self) -> str:
        return self.chosen.method

    @property
    def k(self) -> int:
        return self.chosen.k

    @property
    def limits(self) -> tuple[float, ...]:
        return self.chosen.limits

    def place(self, values: ArrayLike) -> Any:
        """The classes of new values, in their shape and with their labels. A missing value gets 0."""
        return labelled_like(values, place(values, self.limits).astype(np.int64))
