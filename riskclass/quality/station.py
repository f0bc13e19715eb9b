"""Running the checks on one station: first each sensor by itself, then its days beside their witnesses."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property, lru_cache

import numpy as np

from riskclass.config.exclude import SensorPeriod
from riskclass.quality import days
from riskclass.quality.catalog import COMPARISONS
from riskclass.quality.check import DAYS_AHEAD, DAYS_BEHIND, FIRST_DAYS, REACH, Comparison, Finding, Nearby
from riskclass.quality.days import MODEL, DayRows
from riskclass.quality.screening import Screening
from riskclass.quality.verdicts import EXCLUDED, Found, Key, Verdict, continued, covered, key_of
from riskclass.readings import DAY, HOUR, Mask, Seconds, Series, Tables, joined, standard_offset, utc_bounds
from riskclass.stations import Station
from riskclass.store.cache import FOR_EVER, NEVER, StationCache
from riskclass.store.readings import Readings
from riskclass.variables import VARIABLES

DAYS_SETTINGS = "checked days, in one column"
_YEARS_AT_HAND = 128


class NeighbourYears:
    """The years that were last read as witnesses. A town's stations all ask for the same ones."""

    def __init__(self, store: Readings) -> None:
        self.store, self.read = store, lru_cache(_YEARS_AT_HAND)(store.read)

    def __reduce__(self) -> tuple[type, tuple[Readings]]:
        return NeighbourYears, (self.store,)


@dataclass(frozen=True)
class StationChecks:
    """It pickles, so a worker can be handed one."""

    store: Readings
    years: NeighbourYears
    station: Station
    preference: tuple[str, ...]
    models: tuple[str, ...]
    exclude: tuple[SensorPeriod, ...] = ()
    keep: tuple[SensorPeriod, ...] = ()
    close_by: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For each variable, the stations that measure it near enough to see the same hour's events."""

    @property
    def cache(self) -> StationCache:
        return StationCache(self.store.root, self.station.id)

    @cached_property
    def offset(self) -> int:
        return int(standard_offset(self.station).astype(np.int64))

    def check_sensors(self, old: Sequence[Verdict], since: int) -> tuple[list[Verdict], int]:
        """The verdicts after the readings changed from `since` on, and from when the days now differ."""
        verdicts, cut = list(old), FOR_EVER

        def rebuild(tables: Tables | None, changed: np.datetime64 | None) -> Tables:
            nonlocal verdicts, cut
            earliest = NEVER if changed is None else min(since, int(changed.astype(np.int64)))
            cut = self._day_start(earliest - REACH)
            verdicts, rows = self._check_from(old, cut)
            rows = days.extended(days.unpacked(tables), rows, self._day(cut))
            return days.packed({key: rows[key] for key in sorted(rows, key=self._rank)})

        self.cache.derived(DAYS_SETTINGS, rebuild, even_if_true=True)
        return verdicts, cut

    def days(self) -> DayRows:
        tables = self.cache.peek(DAYS_SETTINGS)
        return days.unpacked(tables) if tables else self._check_from((), NEVER)[1]

    def compare(
        self,
        own: DayRows,
        neighbours: Mapping[str, Sequence[tuple[DayRows, float]]],
        of_sensors: Sequence[Verdict],
        old: Sequence[Verdict],
        since: int,
    ) -> list[Verdict]:
        """The verdicts after a change to its own or its neighbours' days, given by variable."""
        verdicts = []
        for key, rows in own.items():
            source, variable, period = key
            earlier = [one for one in old if one.key == key]
            is_young = self._day(since) < rows.first + FIRST_DAYS + DAYS_AHEAD
            cut = self._day_start(NEVER if is_young else since - DAYS_AHEAD * DAY)
            day = np.arange(max(rows.first, self._day(cut) - DAYS_BEHIND), rows.end)
            near = neighbours.get(variable, ())
            found: Found = {}
            if source != MODEL and VARIABLES[variable].is_compared and len(day):
                aside = (one for one in of_sensors if one.key == key and one.set_aside)
                faults = [(one.first, one.last) for one in aside if not one.reason.startswith(EXCLUDED)]
                comparison = Comparison(
                    variable,
                    day,
                    days.aligned([rows], day),
                    days.of_stations([theirs for theirs, _ in near], variable, day),
                    np.array([distance for _, distance in near]),
                    days.aligned([one for its, one in own.items() if its[:2] == (MODEL, variable)], day),
                    days.OtherVariables(own, day),
                    covered(day * DAY - self.offset + 15 * HOUR * (period < DAY), faults),
                )
                found = self._run_comparisons(key, comparison)
            verdicts += continued(earlier, key, found, day * DAY - self.offset, cut, lasting=DAY - 1)
        return verdicts

    def _run_comparisons(self, key: Key, comparison: Comparison) -> Found:
        found: Found = {}
        kept = self._named(self.keep, key, comparison.day * DAY - self.offset + DAY // 2)
        remaining = ~np.isnan(comparison.own.mean) & ~kept
        for check in COMPARISONS[VARIABLES[comparison.variable].domain]:
            for reason, rows, set_aside in check(comparison):
                found[reason, set_aside] = rows & remaining | found.get((reason, set_aside), False)
                if set_aside:
                    remaining &= ~rows
        return found

    def _check_from(self, old: Sequence[Verdict], cut: int) -> tuple[list[Verdict], DayRows]:
        start = None if cut <= NEVER else np.datetime64(cut - REACH, "s")
        stored = sorted(
            self.store.read(self.station.id, None, start), key=lambda one: self._rank(key_of(one))
        )
        measured = {key_of(one): one for one in stored if one.source not in self.models}
        passed, found = self._run_checks(measured, self._nearby)
        verdicts = [one for one in old if one.key not in measured and one.first < cut]
        for key, series in measured.items():
            earlier = [one for one in old if one.key == key]
            verdicts += continued(earlier, key, found[key], series.time.view(np.int64), cut)
        passed |= self._modelled([one for one in stored if one.source in self.models], cut)
        return verdicts, days.summarised(passed, self.offset)

    def _nearby(self, variable: str, first: int, last: int) -> Iterator[Series]:
        # The store has a file for each year.
        years = np.array([first, last], "datetime64[s]").astype("datetime64[Y]") + np.arange(2)
        start, end = years.astype("datetime64[s]") - np.arange(2)
        for station in self.close_by.get(variable, ()):
            held = self.years.read(station, None, start, end)
            yield from (one for one in held if one.variable == variable and one.source not in self.models)

    def _run_checks(
        self, measured: dict[Key, Series], nearby: Nearby
    ) -> tuple[dict[Key, Series], dict[Key, Found]]:
        """What passes of each series, and which of its readings were found at fault."""
        screening, kept = Screening(measured, self.offset, nearby), {}
        for key, series in measured.items():
            time = series.time.view(np.int64)
            kept[key] = self._named(self.keep, key, time)
            for entry in self.exclude:
                if (named := self._named([entry], key, time)).any():
                    screening.note(
                        key, Finding(f"{EXCLUDED}: {entry.reason}" if entry.reason else EXCLUDED, named)
                    )
        return screening.run(kept), screening.found

    def _modelled(self, archives: list[Series], cut: int) -> dict[Key, Series]:
        """One series for each variable. Later pieces win, so forecasts only fill an archive's gaps."""
        start = None if cut <= NEVER else np.datetime64(cut, "s")
        forecasts = self.store.read(self.station.id, None, start, forecasts=True)
        forecasts.sort(key=lambda one: str(one.issued))
        pieces = defaultdict(list)
        for series in (*forecasts, *reversed(archives)):
            if VARIABLES[series.variable].is_compared:
                pieces[MODEL, series.variable, 0].append(series)
        return {key: joined(parts) for key, parts in pieces.items()}

    def _named(self, entries: Sequence[SensorPeriod], key: Key, time: Seconds) -> Mask:
        """Which of a series' times the user has named."""
        source, variable, _ = key
        # A total that is stamped at midnight fell on the day before.
        late = int(VARIABLES[variable].is_total)
        spans = []
        for entry in entries:
            if entry.covers(source, variable):
                bounds = utc_bounds(self.station, entry.first or date.min, entry.last or date.max)
                start, end = np.array(bounds, "datetime64[s]").view(np.int64).tolist()
                spans.append((start + late, end - 1 + late))
        return covered(time, spans)

    def _rank(self, key: Key) -> tuple[int, str, int, str]:
        source, variable, period = key
        return (*self.preference, source).index(source), source, period, variable

    def _day(self, time: int) -> int:
        return (time + self.offset) // DAY

    def _day_start(self, time: int) -> int:
        return self._day(time) * DAY - self.offset
