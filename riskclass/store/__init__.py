"""What is kept between runs: readings, values derived from them, calibrations, decisions and the run log."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from riskclass.atomic import safe_name, write_text
from riskclass.errors import InputError
from riskclass.store import locks
from riskclass.store.calibrations import Calibrations
from riskclass.store.decisions import Decisions
from riskclass.store.log import Change, RunLog
from riskclass.store.records import WITHDRAWN_FILES

if TYPE_CHECKING:
    from riskclass.readings import Series, Tables
    from riskclass.store.readings import Readings
    from riskclass.store.withdrawn import Kept

FORMAT = "1"


class Store:
    """A store folder. Opening one writes nothing; `create` comes before the first write."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.marker = root / "FORMAT"
        if self.format not in (None, FORMAT):
            raise InputError(
                f"The store in {root} has format {self.format}, and this version reads format {FORMAT}. "
                "Upgrade riskclass."
            )
        self.log = RunLog(root / "log.sqlite", self.create, lambda: self.exists and self.has_readings)
        self.calibrations = Calibrations(root / "calibrations", self.lock, self.log)
        self.decisions = Decisions(root / "decisions", self.lock, self.log)

    @property
    def exists(self) -> bool:
        return self.marker.is_file()

    @property
    def format(self) -> str | None:
        """None if the marker is missing, or holds no number."""
        text = self.marker.read_bytes().strip() if self.exists else b""
        return text[:20].decode() if text.isdigit() else None

    @property
    def has_readings(self) -> bool:
        return (self.root / "readings").is_dir()

    def create(self) -> None:
        if not self.exists:
            self.log.begin_anew()
        if self.format is None:
            write_text(self.marker, f"{FORMAT}\n")

    def path_of(self, station: str, part: str) -> Path:
        return self.root / "readings" / safe_name(station) / f"{part}.parquet"

    def list_withdrawn(self) -> None:
        files = {
            path.relative_to(self.root).as_posix() for path in self.root.glob("withdrawn/*/[!.]*.parquet")
        }
        if new := files - set(self.log.keys(WITHDRAWN_FILES)):
            self.log.remember(WITHDRAWN_FILES, dict.fromkeys(new, True))

    def lock(self, name: str, seconds: float | None = None) -> AbstractContextManager[None]:
        return locks.lock(self.root / "locks" / name, seconds)

    def lock_if_free(self, name: str) -> AbstractContextManager[bool]:
        return locks.lock_if_free(self.root / "locks" / name)

    @cached_property
    def readings(self) -> "Readings":
        from riskclass.store.readings import Readings  # `status` must start without NumPy.

        return Readings(self.root)

    def write(self, station: str, series: "list[Series]", keeps: "Kept" = "withdrawn") -> Change:
        """`Readings.write`, and the run log's note of it. Workers must leave that note to their caller."""
        change = self.readings.write(station, series, keeps)
        self.log.set_spans(change.spans)
        return change

    @property
    def cache(self) -> Path:
        """Anything in this folder can be deleted, and is then rebuilt."""
        return self.root / "cache"

    def keep(self, name: str, basis: str, compute: "Callable[[], Tables]") -> "Tables":
        """Cache what is worked out from the region, unless that would begin a store."""
        from riskclass.store.cache import kept

        return kept(self.cache / "region", f"{name} {basis}", compute) if self.exists else compute()

    @property
    def disposable(self) -> list[Path]:
        """The folders that hold only what can be worked out again."""
        return [self.cache, self.root / "drafts", self.root / "scenarios"]
