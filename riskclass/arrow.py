"""Between Arrow's arrays and NumPy's.

Arrow's own conversions import pandas, which takes as long as parsing 100 MB of text. These share the
memory instead, wherever the layouts agree.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray


def as_numpy(cells: pa.Array, dtype: type[np.generic], null: float = 0) -> NDArray[Any]:
    """The cells, which must be held as `dtype`, with `null` in place of the empty ones."""
    validity, data = cells.buffers()
    rows = slice(cells.offset, cells.offset + len(cells))
    values = (_bits(data) if dtype is np.bool_ else np.frombuffer(data, dtype, rows.stop))[rows]
    return np.where(_bits(validity)[rows], values, null) if cells.null_count else values


def as_arrow(values: NDArray[Any], kind: pa.DataType | None = None) -> pa.Array:
    """Numbers, or times as their ticks, with none missing."""
    data = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(kind or pa.from_numpy_dtype(values.dtype), len(values), [None, data])


def text_cells(texts: Iterable[str]) -> pa.Array:
    """Empty texts become nulls."""
    encoded = [text.encode() for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    validity = np.packbits(np.diff(offsets) > 0, bitorder="little")
    buffers = [pa.py_buffer(part) for part in (validity, offsets, b"".join(encoded))]
    return pa.Array.from_buffers(pa.string(), len(encoded), buffers)


def _bits(buffer: pa.Buffer) -> NDArray[np.bool_]:
    return np.unpackbits(np.frombuffer(buffer, np.uint8), bitorder="little").view(np.bool_)
