"""Parquet files, whose columns keep their types."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from riskclass.config.tables import TableFormat
from riskclass.errors import InputError
from riskclass.sources.tables.heading import Heading
from riskclass.sources.tables.table import MAX_ROWS, RawChunk, Table, check_limit

_CELLS_AT_A_TIME = 4_000_000


class ParquetTable(Table):
    def __init__(self, path: Path, settings: TableFormat) -> None:
        with _opened(path) as file:
            check_limit(path, file.metadata.num_rows, MAX_ROWS, "rows")
            names = [field.name for field in file.schema_arrow if not pa.types.is_nested(field.type)]
        super().__init__(path, settings, Heading(names) if names else None)

    def _chunks(self, places: list[int], floats: set[int]) -> Iterator[RawChunk]:
        names = [self.heading.headers[place] for place in places]
        row = 1
        with _opened(self.path) as file:
            for batch in file.iter_batches(_CELLS_AT_A_TIME // len(names), columns=names):
                yield [_plain(batch[name]) for name in names], np.arange(row, row + len(batch))
                row += len(batch)


def _plain(cells: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(cells.type):
        cells = cells.dictionary_decode()
    if pa.types.is_integer(cells.type) or pa.types.is_float64(cells.type) or pa.types.is_temporal(cells.type):
        return cells
    # By way of text, a decimal or a single-precision 0.1 becomes the double nearest to what was meant.
    text = cells.cast(pa.string())
    is_number = pa.types.is_decimal(cells.type) or pa.types.is_floating(cells.type)
    return text.cast(pa.float64()) if is_number else text


@contextmanager
def _opened(path: Path) -> Iterator[pq.ParquetFile]:
    try:
        with pq.ParquetFile(path) as file:
            yield file
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{path} is a damaged Parquet file ({error}). Copy or download it again.") from None
