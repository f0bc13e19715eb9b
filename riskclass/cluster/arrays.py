"""Array types, and the few operations that methods and indices share."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from riskclass.blocks import cores, in_blocks

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

# Fewer distances than this are not worth a thread.
PAIRS_IN_BLOCK = 2_000_000


def in_columns(run: Callable[[slice], None], count: int) -> None:
    """Share a square matrix's columns among the cores. Each column is still summed in order."""
    in_blocks(run, count, max(PAIRS_IN_BLOCK // count, -(-count // cores())))


def in_fours(rows: Ints, keys: Ints) -> Ints:
    """Rows of the same key, in order and four abreast, padded with -1.

    Memory delivers four rows of a matrix at once in about the time of two in turn.
    """
    order, sizes = keys.argsort(kind="stable"), np.unique(keys, return_counts=True)[1]
    padding = -sizes % 4
    return np.insert(rows[order], sizes.cumsum().repeat(padding), -1).reshape(-1, 4)


def group_sums(values: Floats, labels: Ints, k: int) -> Floats:
    """The column sums of each group's rows; labels count from 0."""
    width = values.shape[1]
    cells = (labels[:, None] * width + np.arange(width)).ravel()
    return np.bincount(cells, values.ravel(), k * width).reshape(k, width).astype(float, copy=False)


def group_means(values: Floats, labels: Ints, k: int) -> Floats:
    return group_sums(values, labels, k) / np.bincount(labels, minlength=k)[:, None]


def principal_axes(covariance: Floats) -> tuple[Floats, Floats]:
    """The variances that are not rounding noise, largest first, and their unit axes as columns."""
    variances, axes = np.linalg.eigh(covariance)
    kept = np.flatnonzero(variances > 1e-10 * variances[-1])[::-1]
    axes = axes[:, kept]
    # An axis has no sign of its own; fixing one keeps results the same on every machine.
    leading = np.abs(axes).round(9).argmax(axis=0)
    return variances[kept], axes * np.sign(axes[leading, np.arange(len(kept))])


def knee(x: Floats, y: Floats) -> int:
    """The position of the inner point that lies farthest on the early side of the curve's chord."""
    progress = (y - y[0]) / ((y[-1] - y[0]) or 1.0) - (x - x[0]) / (x[-1] - x[0])
    return 1 + int(progress[1:-1].argmax())


def steps_of(values: Floats) -> Floats:
    """The least difference between two values of each column: what it was rounded to. 0 if it is constant."""
    differences = np.diff(np.sort(values, axis=0), axis=0)
    least: Floats = np.fmin.reduce(np.where(differences > 0, differences, np.nan))
    return np.nan_to_num(least)
