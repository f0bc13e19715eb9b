"""Finding the store's files that are missing or damaged. A quick look loads no numeric library."""

import json
import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from warnings import catch_warnings
from xml.etree import ElementTree

from riskclass.errors import DamagedError
from riskclass.store import Store
from riskclass.store.records import WITHDRAWN_FILES

_Test = Callable[[], object]
_ENDINGS = {".png": b"IEND\xaeB`\x82", ".pdf": b"%%EOF"}


def require_whole(store: Store) -> None:
    if found := damaged_files(store):
        raise found[0]


def damaged_files(store: Store, thorough: bool = False) -> list[DamagedError]:
    """A quick look finds what is missing, empty or cut short. A thorough one reads every file."""
    found: dict[Path, DamagedError] = {}
    if store.format is None and (store.exists or store.has_readings):
        found[store.marker] = DamagedError(store.marker, "is damaged" if store.exists else "is missing")
    parts = set(store.root.glob("readings/*/[!.]*.parquet"))
    calibrations, decision_years = store.calibrations.saved(), store.decisions.saved()
    try:
        if thorough:
            store.log.check_integrity()
            parts |= {store.root / name for name in store.log.keys(WITHDRAWN_FILES)}
        parts |= {store.path_of(*part) for part in store.log.part_names()}
        calibrations |= store.calibrations.copied()
        decision_years.update(store.decisions.years())
    except DamagedError as error:
        found[error.path] = error
    tests: list[_Test] = [partial(_require_end, path, b"PAR1") for path in sorted(parts)]
    for number in sorted(calibrations):
        tests.append(partial(_require_end, store.calibrations.path(number)))
        tests.append(partial(store.calibrations.read, number))
    tests += [partial(store.decisions.read, year) for year in sorted(decision_years)]
    for test in [*tests, *_thorough_tests(store)] if thorough else tests:
        try:
            test()
        except DamagedError as error:
            found.setdefault(error.path, error)
        except FileNotFoundError:
            continue  # An earlier test has said so, or a running job has just replaced a cached file.
    return list(found.values())


def _require_end(path: Path, end: bytes = b"") -> None:
    try:
        with path.open("rb") as file:
            size = file.seek(0, os.SEEK_END)
            file.seek(max(size - len(end), 0))
            if not size or file.read() != end:
                raise DamagedError(path, "is cut short" if size else "is empty")
    except FileNotFoundError:
        raise DamagedError(path, "is missing") from None


def _thorough_tests(store: Store) -> Iterator[_Test]:
    from riskclass.store import partition

    for pattern in ("readings/*/[!.]*.parquet", "withdrawn/*/[!.]*.parquet"):
        yield from (partial(partition.read, path) for path in sorted(store.root.glob(pattern)))
    for folder in store.disposable:
        yield from (partial(_open_derived, path) for path in sorted(folder.rglob("[!.]*.*")))


def _open_derived(path: Path) -> None:
    import numpy as np

    from riskclass.store import cache

    if not path.is_file():
        return
    _require_end(path, _ENDINGS.get(path.suffix, b""))
    try:
        if path.suffix in {".json", ".geojson"}:
            json.loads(path.read_bytes())
        elif path.suffix == ".xml":
            ElementTree.parse(path)
        elif path.suffix == ".tif":
            import rasterio

            with catch_warnings(action="ignore"), rasterio.open(path) as raster:
                raster.read()
                if not raster.crs:  # The tags come last, and GDAL reads on without them.
                    raise DamagedError(path, "is cut short")
        elif path.suffix == ".npy":
            np.load(path, mmap_mode="r")
        elif path.suffix == cache.SUFFIX and cache.load(path) is None:
            raise DamagedError(path, "is damaged")
    except FileNotFoundError:
        raise
    except (ValueError, EOFError, OSError, ElementTree.ParseError):
        raise DamagedError(path, "is damaged") from None
