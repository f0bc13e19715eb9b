"""Which files have been read, and how. Unchanged ones are skipped; misread ones can be taken back."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from riskclass.atomic import digest
from riskclass.config.files import FileSource
from riskclass.errors import InputError
from riskclass.project import Project
from riskclass.sources.finding import find_files
from riskclass.sources.grids import is_grid
from riskclass.stations import Station
from riskclass.store.log import RunLog, Topic

if TYPE_CHECKING:
    from riskclass.readings import Batch


@dataclass(frozen=True)
class Recipe:
    """All that decides which readings a file gives."""

    source: dict[str, Any]
    timezone: str
    stations: list[dict[str, Any]]

    @classmethod
    def of(cls, source: FileSource, project: Project) -> Self:
        has_grids = False
        with suppress(InputError):  # Reading the source names the fault.
            has_grids = any(map(is_grid, find_files(source.folder, source.path)))
        stations = [
            {
                "id": station.id,
                "name": station.name,
                "timezone": station.timezone,
                "details": {key: text for key, text in station.details.items() if key.startswith("name_")},
                **({"lat": station.lat, "lon": station.lon} if has_grids else {}),
                **({"former_ids": list(station.former_ids)} if station.former_ids else {}),
                **({"fault": station.fault} if station.fault else {}),
            }
            for _, station in sorted((project.stations | ({} if has_grids else project.unplaced)).items())
        ]
        return cls(source.model_dump(mode="json"), project.config.timezone, stations)

    @cached_property
    def text(self) -> str:
        return json.dumps([self.source, self.timezone, self.stations])

    @cached_property
    def id(self) -> str:
        return digest(self.text)

    @cached_property
    def by_id(self) -> dict[str, Station]:
        nowhere: dict[str, Any] = {"lat": 0, "lon": 0}  # Only grids are read by position.
        return {station["id"]: Station(**nowhere | station) for station in self.stations}

    @cached_property
    def file_source(self) -> FileSource:
        return FileSource.model_validate(self.source)

    def read(self, path: Path, saved: int | None) -> Iterator["Batch"]:
        from riskclass.sources.files import read_file

        return read_file(path, self.file_source, self.by_id, self.timezone, saved)


@dataclass(frozen=True)
class FileState:
    """A file as it is now, for one source."""

    source: str
    path: Path
    signature: str


@dataclass(frozen=True)
class Extent:
    """Which stations a file has readings for, and between which UTC seconds."""

    stations: list[str]
    first: int
    last: int

    def overlaps(self, other: "Extent") -> bool:
        meet = self.first <= other.last and other.first <= self.last
        return meet and not set(self.stations).isdisjoint(other.stations)


@dataclass(frozen=True)
class Misreading:
    """A way in which a file was read that no longer holds."""

    recipe: Recipe
    path: Path
    """What the file was called then, since its name may have given the station."""
    is_unchanged: bool
    """Whether the file is known to hold what it held then."""


Signatures = dict[str, dict[str, str | None]]
"""By source and recipe, a file's signature when it was read whole; None until then."""

_FILES = Topic("files", Signatures)
_ARRIVALS = Topic("file arrivals", int)
_EXTENTS = Topic("file extents", Extent)
_RECIPES = Topic("file recipes", str)
_FIRST_SAVED = Topic("forecast files", int)
INPUTS = Topic("file inputs", str)
"""Under "settled", the signature of all inputs at the last ingest that left nothing to do or say."""


def signature_of_inputs(project: Project, sources: list[FileSource]) -> str | None:
    """Changes with any file or setting that the sources' readings depend on. None if a file is missing."""
    settings = project.config.model_dump_json(include={"sources", "stations", "timezone"})
    try:
        paths = [project.config.stations.path]
        paths += [path for source in sources for path in find_files(source.folder, source.path)]
        return digest(json.dumps([settings, *(f"{path} {signature_of(path)}" for path in paths)]))
    except (InputError, OSError):
        return None


def signature_of(path: Path) -> str:
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ino} {status.st_ctime_ns}"


def to_be_read_again(signature: str) -> str:
    """A signature that matches no file, but by which the file is still known if it is renamed."""
    return f"{signature.rstrip('+')}+"


def mark_all_unread(log: RunLog) -> None:
    log.remember(INPUTS, {"settled": None})
    files = log.recall(_FILES)
    for used in (used for entry in files.values() for used in entry.values()):
        used.update({recipe: to_be_read_again(signature) for recipe, signature in used.items() if signature})
    log.remember(_FILES, files)


class Ledger:
    """For each file and source: the recipes that may have left rows in the store, and its signature then."""

    def __init__(self, project: Project) -> None:
        self._log = project.store.log
        self._root = project.store.root
        self._relative = cache(lambda path: os.path.relpath(path, self._root))
        self._sources = project.config.preference
        self._files = self._log.recall(_FILES)
        self._arrivals = self._log.recall(_ARRIVALS)
        self._extents = self._log.recall(_EXTENTS)
        self._first_saved = self._log.recall(_FIRST_SAVED)
        self._newly_saved: dict[str, int] = {}
        self._next_arrival = max(self._arrivals.values(), default=0) + 1
        recipes = self._log.recall(_RECIPES)
        self._recipe = cache(lambda recipe_id: Recipe(*json.loads(recipes[recipe_id])))

    def is_read(self, file: FileState, recipe: Recipe) -> bool:
        return self._files.get(self._key(file), {}).get(file.source) == {recipe.id: file.signature}

    def arrival(self, file: FileState) -> int:
        """Files rank by the ingest that first saw them, so that a later one's corrections always stand."""
        return self._arrivals.get(self._known_as(file), self._next_arrival)

    def extent(self, file: FileState) -> Extent:
        return self._extents[f"{file.source} {self._key(file)}"]

    def first_saved(self, file: FileState) -> int:
        """When a file with these bytes was first saved, so that a copied forecast does not pass for new."""
        with suppress(OSError), file.path.open("rb") as stream:  # Reading it will name any fault.
            content = hashlib.file_digest(stream, "sha256").hexdigest()
            if content not in self._first_saved:
                self._first_saved[content] = self._newly_saved[content] = int(file.path.stat().st_mtime)
            return self._first_saved[content]
        return 0

    def misreadings(self, file: FileState, recipe: Recipe) -> list[Misreading]:
        """Other ways this source read the file, under its present name or one no longer in the config."""
        key = self._known_as(file)
        is_renamed = key != self._key(file)
        return [
            Misreading(
                self._recipe(recipe_id),
                self._path(key) if is_renamed else file.path,
                _identity(signature or "") == _identity(file.signature),
            )
            for source, used in self._files.get(key, {}).items()
            if source == file.source or source not in self._sources
            for recipe_id, signature in used.items()
            if recipe_id != recipe.id or is_renamed
        ]

    def begin(self, files: list[FileState], recipe: Recipe) -> None:
        """Note the recipe before any row is written, so that a killed ingest can be taken back too."""
        arrivals = {self._key(file): self.arrival(file) for file in files}
        for file in files:
            self._files.setdefault(self._key(file), {}).setdefault(file.source, {})[recipe.id] = None
        with self._log.remembering() as remember:
            remember(INPUTS, {"settled": None})
            remember(_FIRST_SAVED, self._newly_saved)
            remember(_RECIPES, {recipe.id: recipe.text})
            remember(_ARRIVALS, arrivals)
            remember(_FILES, {key: self._files[key] for key in arrivals})

    def finish(self, files: dict[FileState, Extent], recipe: Recipe) -> None:
        extents = {f"{file.source} {self._key(file)}": extent for file, extent in files.items()}
        entries: dict[str, Signatures | None] = dict.fromkeys(map(self._known_as, files))
        for file in files:
            key = self._key(file)
            others = {source: used for source, used in self._files[key].items() if source in self._sources}
            entries[key] = self._files[key] = others | {file.source: {recipe.id: file.signature}}
        with self._log.remembering() as remember:
            remember(_EXTENTS, extents)
            remember(_FILES, entries)

    def _known_as(self, file: FileState) -> str:
        """The file's key or, if it has been renamed since it was last read whole, its key then."""
        key = self._key(file)
        if any(_signatures(self._files.get(key, {}))):
            return key
        return self._vanished.get(_identity(file.signature), key)

    @cached_property
    def _vanished(self) -> dict[str, str]:
        return {
            _identity(signature): key
            for key, entry in self._files.items()
            if not self._path(key).exists()
            for signature in _signatures(entry)
        }

    def _path(self, key: str) -> Path:
        return Path(os.path.normpath(self._root / key))

    def _key(self, file: FileState) -> str:
        # Relative, so that a project folder can be moved.
        return self._relative(file.path)


def _signatures(entry: Signatures) -> list[str]:
    return [signature for used in entry.values() for signature in used.values() if signature]


def _identity(signature: str) -> str:
    """The part of a signature that a rename leaves as it is."""
    return signature.rpartition(" ")[0]
