"""Keeping a network's verdicts up to date. They are a cache: only days near a change are checked again."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from operator import call
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from riskclass.atomic import digest, write_text
from riskclass.config.exclude import SensorPeriod
from riskclass.config.root import Config
from riskclass.errors import ConfigError, suggest
from riskclass.geo.sphere import nearest, positions, unit_vectors
from riskclass.quality.catalog import REVISION
from riskclass.quality.checked import CheckedStation
from riskclass.quality.station import DAYS_SETTINGS, NeighbourYears, StationChecks
from riskclass.quality.summary import SUSPECT, Suspect, note_unchecked_readings
from riskclass.quality.verdicts import EXCLUDED, Verdict, first_difference
from riskclass.stations import Station
from riskclass.store import Store
from riskclass.store.cache import FOR_EVER, NEVER
from riskclass.variables import VARIABLES
from riskclass.workers import spread

NEIGHBOURS = {"weather": 5, "air": 8}
FARTHEST_KM = 300
CLOSE_KM = 50
_STATIONS_AT_HAND = 100

Neighbours = dict[str, list[tuple[str, float]]]
"""For each variable, the nearest stations that measure it, and how many km away they are."""


@dataclass(frozen=True)
class _Record:
    """What is kept of one station between jobs."""

    settings: str = ""
    neighbours: str = ""
    """Digests of what the verdicts were reached with."""
    own: list[Verdict] = field(default_factory=list)
    compared: list[Verdict] = field(default_factory=list)
    unchecked_since: int = FOR_EVER
    """Saved before the work starts, so that a job which is killed leaves it to the next."""

    @property
    def verdicts(self) -> list[Verdict]:
        return sorted(self.own + self.compared, key=lambda one: (one.variable, one.first, one))


_RECORDS = TypeAdapter(dict[str, _Record])


def checked_stations(
    store: Store, config: Config, stations: Mapping[str, Station], models: Collection[str]
) -> dict[str, CheckedStation]:
    """Every listed station, with the verdicts on all that is stored now."""
    _refuse_unknown(config, stations)
    records: dict[str, _Record] = {}
    if store.exists:
        neighbours = _neighbours(store, stations, models)
        years = NeighbourYears(store.readings)
        checks = {
            name: StationChecks(
                store.readings,
                years,
                station,
                tuple(config.preference),
                tuple(sorted(models)),
                _entries_of(name, config.exclude),
                _entries_of(name, config.keep),
                {
                    variable: [one for one, km in near if km <= CLOSE_KM]
                    for variable, near in neighbours[name].items()
                },
            )
            for name, station in stations.items()
        }
        network = _Network(store, checks, neighbours)
        records, changes = network.changes()
        if changes:
            with store.lock_if_free("checks"):
                records = network.update(*network.changes())
        note_unchecked_readings(store.log, False)
    return {
        name: CheckedStation(store.readings, name, records.get(name, _Record()).verdicts) for name in stations
    }


@dataclass(frozen=True)
class _Network:
    store: Store
    checks: dict[str, StationChecks]
    neighbours: dict[str, Neighbours]

    @property
    def path(self) -> Path:
        return self.store.cache / "verdicts.json"

    def changes(self) -> tuple[dict[str, _Record], dict[str, int]]:
        """The saved records, and for each station that needs checking the second from which it does."""
        # These come first: another job notes what it is about to check before it clears their marks.
        stale = {name: one.cache.true_until(DAYS_SETTINGS) for name, one in self.checks.items()}
        try:
            saved = _RECORDS.validate_json(self.path.read_bytes())
        except (FileNotFoundError, ValidationError):
            saved = {}
        records, changes = {name: saved.get(name, _Record()) for name in self.checks}, {}
        for name, record in records.items():
            is_alike = (record.settings, record.neighbours) == self._digests(name)
            if (since := min(stale[name], record.unchecked_since) if is_alike else NEVER) < FOR_EVER:
                changes[name] = since
        return records, changes

    def update(self, old: dict[str, _Record], changes: dict[str, int]) -> dict[str, _Record]:
        if not changes:
            return old
        self._save(old | {name: replace(old[name], unchecked_since=since) for name, since in changes.items()})
        new, cuts = dict(old), {}
        work = [
            partial(self.checks[name].check_sensors, old[name].own, since) for name, since in changes.items()
        ]
        checked = spread(call, work, "Checking", holds_the_gil=True)
        for name, (own, cut) in zip(changes, checked, strict=True):
            new[name], cuts[name] = _Record(*self._digests(name), own, old[name].compared), cut
        for name, compared in self._compare(new, cuts).items():
            new[name] = replace(new[name], compared=compared)
            is_known = bool(old[name].settings)
            since = first_difference(old[name].verdicts, new[name].verdicts) if is_known else NEVER
            if since is not None:
                cache = self.checks[name].cache
                with cache.lock_if_free:
                    cache.mark_stale(since, sparing=DAYS_SETTINGS)
        self.store.log.remember(SUSPECT, {"sensors": _summary(new, self.checks)})
        self._save(new)
        return new

    def _compare(self, records: dict[str, _Record], cuts: dict[str, int]) -> dict[str, list[Verdict]]:
        """New verdicts for the stations whose own or whose neighbours' days have changed."""
        since = {}
        # From south to north, so that a station's days are still at hand when its neighbours need them.
        for name in sorted(self.checks, key=lambda name: self.checks[name].station.lat):
            bearing = {name} | {other for near in self.neighbours[name].values() for other, _ in near}
            if changed := [cuts[one] for one in bearing if one in cuts]:
                since[name] = min(changed)
        days_of = lru_cache(_STATIONS_AT_HAND)(lambda name: self.checks[name].days())

        def work(name: str) -> Callable[[], list[Verdict]]:
            witnesses = {
                variable: [(days_of(other), km) for other, km in near]
                for variable, near in self.neighbours[name].items()
            }
            old = records[name]
            return partial(
                self.checks[name].compare, days_of(name), witnesses, old.own, old.compared, since[name]
            )

        compared = spread(call, map(work, since), "Comparing", len(since), holds_the_gil=True)
        return dict(zip(since, compared, strict=True))

    def _digests(self, name: str) -> tuple[str, str]:
        one = self.checks[name]
        settings = f"{REVISION} {one.offset} {one.preference} {one.models} {one.exclude} {one.keep}"
        return digest(settings), digest(str(self.neighbours[name]))

    def _save(self, records: dict[str, _Record]) -> None:
        write_text(self.path, _RECORDS.dump_json(records).decode())


def _neighbours(
    store: Store, stations: Mapping[str, Station], models: Collection[str]
) -> dict[str, Neighbours]:
    measuring = defaultdict(set)
    for span in store.log.spans():
        is_measured = not span.forecast and span.source not in models
        if is_measured and span.station in stations and VARIABLES[span.variable].is_compared:
            measuring[span.variable].add(span.station)
    neighbours: dict[str, Neighbours] = {name: {} for name in stations}
    for variable in sorted(measuring):
        names = sorted(measuring[variable])
        points = unit_vectors(*positions([stations[name] for name in names]))
        places, metres = nearest(points, points, NEIGHBOURS[VARIABLES[variable].domain] + 1)
        for name, its_places, its_km in zip(
            names, places.tolist(), (metres / 1000).round(1).tolist(), strict=True
        ):
            near = [(names[place], km) for place, km in zip(its_places, its_km, strict=True)]
            neighbours[name][variable] = [
                (other, km) for other, km in near if other != name and km <= FARTHEST_KM
            ]
    return neighbours


def _summary(records: dict[str, _Record], checks: dict[str, StationChecks]) -> list[Suspect]:
    """Each sensor's latest fault. What the user has excluded is no news."""
    latest = {}
    for name, record in records.items():
        for one in sorted(record.verdicts, key=lambda one: one.last):
            if not one.reason.startswith(EXCLUDED):
                latest[name, one.variable] = one
    return [one.at(checks[name].station) for (name, _variable), one in latest.items()]


def _entries_of(station: str, entries: Sequence[SensorPeriod]) -> tuple[SensorPeriod, ...]:
    return tuple(entry for entry in entries if entry.station == station)


def _refuse_unknown(config: Config, stations: Collection[str]) -> None:
    for section, entries in {"exclude": config.exclude, "keep": config.keep}.items():
        for number, entry in enumerate(entries, 1):
            if entry.station not in stations:
                raise ConfigError(
                    f"Entry {number} of `{section}` names the station '{entry.station}', which is not in the "
                    f"station list. {suggest(entry.station, stations)}"
                )
