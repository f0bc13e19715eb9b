"""Open-Meteo: model weather and air quality, past and forecast, at any point."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from typing import Any, ClassVar

import numpy as np
from pydantic import BaseModel, ConfigDict, TypeAdapter

from riskclass.atomic import digest
from riskclass.blocks import blocks_of
from riskclass.config.services import IFS, MODELS_SINCE, OpenMeteo
from riskclass.readings import DAY, HOUR, Floats, Times, in_season, joined, standard_offset, utc_bounds
from riskclass.sources.services.reader import (
    ONE_DAY,
    DatedReader,
    Days,
    Download,
    Fetched,
    Progress,
    Reader,
    names,
    present,
    united,
)
from riskclass.sources.services.session import MINUTE, Reply, Rules, until_next
from riskclass.stations import Station
from riskclass.variables import VARIABLES

FREE_LIMITS = {MINUTE: 600, HOUR: 5000, DAY: 10_000}
MAX_POINTS = 100
MAX_WEIGHT = 150
MAX_LEAD = 7
SEASON_DAYS = 184
RENEWAL = 6 * HOUR
FIRST_FORECAST = "first weather forecast"

NAMES = {
    "temperature": "temperature_2m",
    "humidity": "relative_humidity_2m",
    "dew_point": "dew_point_2m",
    "wind_speed": "wind_speed_10m",
    "wind_gust": "wind_gusts_10m",
    "wind_direction": "wind_direction_10m",
    "rain": "precipitation",  # The forecast's `rain` leaves out showers.
    "no2": "nitrogen_dioxide",
    "o3": "ozone",
    "pm10": "pm10",
    "pm25": "pm2_5",
    "so2": "sulphur_dioxide",
    "co": "carbon_monoxide",
}


def endpoint(source: OpenMeteo, api: str) -> str:
    host = ("customer-" if source.key_env else "") + ("api" if api == "forecast" else f"{api}-api")
    path = api if api in {"archive", "air-quality"} else "forecast"
    return f"{source.url or f'https://{host}.open-meteo.com'}/v1/{path}"


def weight(points: int, variables: int, days: int) -> float:
    """What a call counts for against the free limits."""
    return points * max(1, variables / 10 * max(1, days / 14))


def _wait_asked(reply: Reply, now: float) -> float:
    periods = {b"Minutely": MINUTE, b"Hourly": HOUR, b"Daily": DAY}
    spent = [period for word, period in periods.items() if reply.status == 429 and word in reply.body]
    return until_next(spent[0], now) if spent else 0


RULES = Rules(limits=FREE_LIMITS, key_lifts_limits=True, wait_asked=_wait_asked, key_header="X-Api-Key")


class _Hourly(BaseModel):
    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, list[float | None]]
    time: list[str]


class _Point(BaseModel):
    utc_offset_seconds: int
    hourly_units: dict[str, str]
    hourly: _Hourly


_POINTS = TypeAdapter(list[_Point])

Columns = dict[str, tuple[tuple[Times, Floats], str]]


def _parse(count: int, needed: Sequence[str], reply: Reply) -> list[Columns]:
    """Each point's readings and units, by position: the coordinates given back are the grid cell's."""
    points = _POINTS.validate_json(reply.body if count > 1 else b"[" + reply.body + b"]")
    if len(points) != count:
        raise ValueError(f"{len(points)} of {count} points")
    return [_columns(point, needed) for point in points]


def _columns(point: _Point, needed: Sequence[str]) -> Columns:
    """By the service's names."""
    time = np.array(point.hourly.time, "datetime64[s]") - np.timedelta64(point.utc_offset_seconds, "s")
    columns = {
        name: (present(time, np.array(values, np.float64)), point.hourly_units[name])
        for name, values in (point.hourly.model_extra or {}).items()
        if len(values) == len(time) and name in point.hourly_units
    }
    if lacking := [name for name in needed if name not in columns]:
        raise ValueError(f"no whole {lacking[0]}")
    return columns


class _Model(Reader[OpenMeteo]):
    api: ClassVar[str]
    domain: ClassVar[str]

    @property
    def variables(self) -> list[str]:
        return [name for name in self.source.wanted if VARIABLES[name].domain == self.domain]

    @property
    def _needed(self) -> list[str]:
        return [name for name in self.variables if name in self.source.needed]

    @property
    def _round_number(self) -> int:
        return int(self.query.now.timestamp()) // RENEWAL

    def identity(self, station: Station) -> list[Any]:
        return [station.lat, station.lon, station.elevation, self._needed, self.source.archive_model]

    def read(self, stations: Sequence[Station], days: Days) -> Fetched:
        fetched = Fetched()
        # Heights are given for all of a call's points or for none.
        for has_height in (True, False):
            if group := [station for station in stations if (station.elevation is not None) == has_height]:
                for station, columns in zip(group, self._call(group, days), strict=True):
                    self._add_point(fetched, station, columns)
        return fetched

    def _add_point(self, fetched: Fetched, station: Station, columns: Columns, suffix: str = "") -> None:
        for variable in self.variables:
            if found := columns.get(NAMES[variable] + suffix):
                self.add(fetched, station, variable, *found, HOUR if variable == "rain" else 0)

    def _names(self, variables: Sequence[str]) -> list[str]:
        return [NAMES[variable] for variable in variables]

    def _api_and_model(self, days: Days) -> tuple[str, str | None]:
        return self.api, self.source.model if self.domain == "weather" else None

    def _call(self, stations: Sequence[Station], days: Days) -> list[Columns]:
        (api, model), asked = self._api_and_model(days), self._names(self.variables)
        params = {
            "latitude": ",".join(f"{station.lat:.4f}" for station in stations),
            "longitude": ",".join(f"{station.lon:.4f}" for station in stations),
            "hourly": ",".join(asked),
            "start_date": days.first,
            "end_date": days.last,
            "timezone": "GMT",  # A named zone gets today's offset for the whole span.
            "models": model,
        }
        if self.domain == "weather" and stations[0].elevation is not None:
            params["elevation"] = ",".join(f"{station.elevation:g}" for station in stations)
        parse = partial(_parse, len(stations), self._names(self._needed))
        cost = weight(len(stations), len(asked), days.length)
        return self.session.fetch(endpoint(self.source, api), parse, params=params, weight=cost)


class _Archive(_Model, DatedReader[OpenMeteo]):
    overlap = 7  # Reanalysis replaces the archive's stand-in values after five days.

    def recent(self) -> Iterator[Download]:
        """Forecasts cover the hours since the last round, so the free quota is not spent on every run."""
        key = f"recent {self.domain}"
        this_round = [self._round_number, digest(str([self.identity(one) for one in self.query.stations]))]
        is_rationed = bool(self.session.quota.limits) and not self.query.is_dated
        if is_rationed and self.query.memos.get(key) == this_round:
            return
        yield from super().recent()
        if is_rationed and len(self.heard) == len(self.query.stations):
            yield Download("the recent days", partial(Fetched, memos={key: this_round}))

    def stations_per_download(self, days: Days) -> int:
        return min(MAX_POINTS, int(MAX_WEIGHT / weight(1, len(self._names(self.variables)), days.length)))


class _WeatherArchive(_Archive):
    """The past of the model that makes the forecasts, and reanalysis for the years before it."""

    api, domain = "archive", "weather"
    earliest = date(1940, 1, 1)
    has_gaps = False

    def past(self) -> list[Days]:
        (days,), since = super().past(), MODELS_SINCE[self.source.model]
        return [Days(days.first, min(days.last, since - ONE_DAY)), Days(max(days.first, since), days.last)]

    def _api_and_model(self, days: Days) -> tuple[str, str | None]:
        if days.first < MODELS_SINCE[self.source.model]:
            return "archive", self.source.archive_model
        return "archive" if self.source.model == IFS else "historical-forecast", self.source.model


class RecentWeather(_WeatherArchive):
    """A call for a few days weighs the same with gusts and direction as without."""

    def past(self) -> list[Days]:
        return []


class WeatherArchive(_WeatherArchive):
    @property
    def variables(self) -> list[str]:
        return [name for name in super().variables if name in self.source.needed]

    def recent(self) -> Iterator[Download]:
        return iter([])


class WindArchive(_WeatherArchive):
    """Past gusts and direction would add half to the backfill's weight, so they come after it."""

    is_extra = True

    @property
    def variables(self) -> list[str]:
        return [name for name in super().variables if name not in self.source.needed]

    def recent(self) -> Iterator[Download]:
        return iter([])


class PreviousRuns(_Archive):
    """What the model forecast in the season before our first forecast, to learn its errors by lead from."""

    api, domain = "previous-runs", "weather"
    earliest = date(2024, 1, 1)
    has_gaps = False
    is_extra = True

    @property
    def variables(self) -> list[str]:
        if not (self.query.season and self.query.forecast_days) or self.query.is_dated:
            return []
        return [name for name in super().variables if not VARIABLES[name].optional]

    @property
    def _suffixes(self) -> list[str]:
        """By lead in days."""
        leads = range(1, min(self.query.forecast_days, MAX_LEAD) + 1)
        return ["", *(f"_previous_day{lead}" for lead in leads)]

    def recent(self) -> Iterator[Download]:
        if FIRST_FORECAST not in self.query.memos:
            memos: dict[str, Progress] = {FIRST_FORECAST: [str(self.query.now.date())]}
            yield Download("the first forecast", partial(Fetched, memos=memos))

    def past(self) -> list[Days]:
        began = self.query.memos.get(FIRST_FORECAST)
        if not isinstance(began, list) or self.query.season is None:
            return []
        # Our own forecasts reach two days back.
        year = np.datetime64(began[0], "D") - np.arange(3, 368)
        season = year[in_season(year, self.query.season)].tolist()
        return united(Days(day, day) for day in season[:SEASON_DAYS] if day >= self._wanted.first)

    def _names(self, variables: Sequence[str]) -> list[str]:
        return [NAMES[variable] + suffix for variable in variables for suffix in self._suffixes]

    def _add_point(self, fetched: Fetched, station: Station, columns: Columns, suffix: str = "") -> None:
        """Each value was forecast whole days before its hour, so a local day's are dated at noon."""
        offset, issues = standard_offset(station), defaultdict(list)
        for lead, ending in enumerate(self._suffixes):
            at_lead = Fetched(set_aside=fetched.set_aside, failures=fetched.failures)
            super()._add_point(at_lead, station, columns, ending)
            for series in at_lead.series:
                days, starts = np.unique((series.time + offset).astype("datetime64[D]"), return_index=True)
                noons = days - lead + np.timedelta64(12, "h") - offset
                for noon, start, end in zip(noons, starts, [*starts[1:], None], strict=False):
                    issues[series.variable, noon].append(series.take(slice(start, end)))
        fetched.series += [replace(joined(parts), issued=noon) for (_, noon), parts in issues.items()]


class AirArchive(_Archive):
    api, domain = "air-quality", "air"
    earliest = date(2013, 1, 1)


class _Forecast(_Model):
    max_days: ClassVar[int]

    def recent(self) -> Iterator[Download]:
        today = self.query.now.date()
        if self.query.end is not None and self.query.end < today:
            return
        # A UTC day more at each end holds yesterday and the last local day whole, in every zone.
        furthest = self.query.utc_today + timedelta(self.max_days)
        days = Days(today - timedelta(2), min(today + timedelta(self.query.forecast_days + 1), furthest))
        stations, memos = self.query.stations, self.query.memos
        due = [one for one in stations if memos.get(self._key(one)) != self._round(one, days)]
        for group in blocks_of(due, MAX_POINTS):
            yield Download(f"forecast for {names(group)}", partial(self._fetch, group, days))

    def _fetch(self, stations: Sequence[Station], days: Days) -> Fetched:
        fetched = self.read(stations, days)
        issued = self.query.utc_now.astype("datetime64[h]").astype("datetime64[s]")
        fetched.series = [replace(series, issued=issued) for series in fetched.series]
        short = [station for station in stations if not self._is_whole(fetched, station)]
        if short:
            fetched.failures.append(f"the forecast is empty or ends early at {names(short)}")
        fetched.memos = {self._key(one): self._round(one, days) for one in stations if one not in short}
        return fetched

    def _is_whole(self, fetched: Fetched, station: Station) -> bool:
        """Whether every variable reaches the end of tomorrow. Models differ in how far they go beyond it."""
        last_day = self.query.now.date() + timedelta(min(self.query.forecast_days, 1))
        _, end = utc_bounds(station, None, last_day)
        assert end is not None
        last_hour = end - np.timedelta64(1, "h")
        own = [one for one in fetched.series if one.station == station.id and one.variable in self._needed]
        return sum(len(one.between(last_hour, None)) > 0 for one in own) == len(self._needed)

    def _key(self, station: Station) -> str:
        return f"forecast {self.domain} {station.id}"

    def _round(self, station: Station, days: Days) -> list[Any]:
        """A forecast is asked for again when this changes."""
        return [self._round_number, str(days), *self.identity(station)]


class WeatherForecast(_Forecast):
    api, domain = "forecast", "weather"
    max_days = 15


class AirForecast(_Forecast):
    api, domain = "air-quality", "air"
    max_days = 6


READERS = [WeatherForecast, RecentWeather, WeatherArchive, AirForecast, AirArchive, PreviousRuns, WindArchive]
