"""One Parquet file of readings: a station's year, or a month of its forecasts."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import UTC
from functools import lru_cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from riskclass.arrow import as_arrow, as_numpy, text_cells
from riskclass.atomic import write_together
from riskclass.errors import DamagedError
from riskclass.readings import Series
from riskclass.store.log import Span

_UTC = pa.timestamp("s", "UTC")
_NAME = pa.dictionary(pa.int32(), pa.string())
# Columns that cannot be empty are a third quicker to write.
_SCHEMA = pa.schema(
    [
        ("source", _NAME, False),
        ("variable", _NAME, False),
        ("period", pa.int32(), False),
        ("issued", _UTC),
        ("time", _UTC, False),
        ("value", pa.float64(), False),
    ]
)


def key_of(series: Series) -> tuple[str, str, int, int | None]:
    """What tells one of a station's series from another."""
    issued = None if series.issued is None else int(series.issued.astype("datetime64[s]").astype(np.int64))
    return series.source, series.variable, int(series.period), issued


def write(parts: Mapping[Path, Sequence[Series]]) -> None:
    """Replace these files, and delete those that are left with no series."""
    write_together({path: _encode(series) for path, series in parts.items() if series})
    for path, series in parts.items():
        if not series:
            path.unlink(missing_ok=True)


def _encode(series: Sequence[Series]) -> memoryview:
    series = sorted(series, key=key_of)
    keys, lengths = [key_of(one) for one in series], [len(one) for one in series]
    sources, variables, periods, issues = zip(*keys, strict=True)
    time = np.concatenate([one.time for one in series], dtype="datetime64[s]")
    is_forecast = issues[0] is not None
    table = pa.table(
        {
            "source": _repeated(sources, lengths),
            "variable": _repeated(variables, lengths),
            "period": as_arrow(np.array(periods, np.int32).repeat(lengths)),
            "issued": as_arrow(np.array(issues, np.int64).repeat(lengths), _UTC)
            if is_forecast
            else pa.nulls(len(time), _UTC),
            "time": as_arrow(time.view(np.int64), _UTC),
            "value": as_arrow(np.concatenate([one.value for one in series], dtype=np.float64)),
        },
        # Each series is one stretch of rows. Listing them here spares readers decoding keys row by row.
        _SCHEMA.with_metadata(
            {"station": series[0].station, "series": json.dumps(list(zip(keys, lengths, strict=True)))}
        ),
    )
    content = pa.BufferOutputStream()  # Straight to a file, Arrow makes a system call for every page.
    pq.write_table(
        table,
        content,
        compression={"time": "zstd", "value": "zstd"},  # The other columns are a few runs each.
        use_dictionary=["source", "variable", "period", "issued", "value"],
        column_encoding={"time": "DELTA_BINARY_PACKED"},
        write_statistics=False,
        write_page_checksum=True,
    )
    return memoryview(content.getvalue())


def _repeated(names: Sequence[str], lengths: Sequence[int]) -> pa.Array:
    codes = {name: code for code, name in enumerate(dict.fromkeys(names))}
    rows = np.array([codes[name] for name in names], np.int32).repeat(lengths)
    return pa.DictionaryArray.from_arrays(as_arrow(rows), _dictionary(tuple(codes)), safe=False)


_dictionary = lru_cache(text_cells)


def read(path: Path, station: str | None = None) -> list[Series]:
    """Nothing, if there is no such file. By default the series are of the station that the file names."""
    try:
        content = (
            path.read_bytes()
        )  # One read through one handle: a writer may replace the file at any moment.
    except FileNotFoundError:
        return []
    try:
        return _decode(content, station)
    except (OSError, ValueError, KeyError, TypeError, pa.ArrowException) as error:
        raise DamagedError(path, "is damaged") from error


def spans_of(held: Sequence[Series]) -> list[Span]:
    alike = defaultdict(list)
    for one in held:
        alike[one.source, one.station, one.variable, one.issued is not None].append(
            one.time.astype("M8[s]", copy=False)
        )
    return [
        Span(
            *key,
            first=min(time.item(0) for time in times).replace(tzinfo=UTC),
            last=max(time.item(-1) for time in times).replace(tzinfo=UTC),
            count=sum(map(len, times)),
        )
        for key, times in alike.items()
    ]


def _decode(content: bytes, station: str | None) -> list[Series]:
    file = pq.ParquetFile(pa.BufferReader(content), page_checksum_verification=True)
    station = station or file.metadata.metadata[b"station"].decode()
    table = file.read(["time", "value"], use_threads=False)
    milliseconds, values = (column.chunk(0) for column in table.combine_chunks().columns)
    time, value = (
        (as_numpy(milliseconds, np.int64) // 1000).view("M8[s]"),
        as_numpy(values, np.float64, np.nan),
    )
    series, start = [], 0
    for (source, variable, period, issued), length in json.loads(file.metadata.metadata[b"series"]):
        rows = slice(start, start + length)
        start += length
        issue = None if issued is None else np.datetime64(issued, "s")
        series.append(Series(source, station, variable, time[rows], value[rows], period, issue))
    return series
