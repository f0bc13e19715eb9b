"""Stations' pollutants, from the store."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import groupby, islice

from riskclass.config.air import Air
from riskclass.errors import ConfigError
from riskclass.geo.sphere import nearest, positions, unit_vectors
from riskclass.products.air.day import RECENT_DAYS, StationWeek
from riskclass.products.air.forecast import LEARNING_DAYS, corrected, estimated
from riskclass.products.air.records import Record, Records, make_records, span_to_read
from riskclass.project import Project
from riskclass.quality.checked import CheckedStation
from riskclass.quality.network import CLOSE_KM
from riskclass.quality.summary import Suspect
from riskclass.ranking import Ranked, in_order, latest_issues
from riskclass.readings import utc_bounds
from riskclass.stations import Station

STAND_INS = 5
"""How many neighbours estimate a faulty pollutant."""


@dataclass(frozen=True)
class AirStation:
    """One station's pollutants in the store. It pickles, so a worker can be handed one."""

    station: Station
    pollutants: Collection[str]
    preference: list[str]
    models: set[str]
    checked: CheckedStation

    def measured(self, first: date, last: date) -> Records:
        return self.periods([(first, last)])[0]

    def periods(self, spans: Sequence[tuple[date, date]]) -> list[Records]:
        """The measurements from each first day to its last, in one reading of the store."""
        if not spans or not self.pollutants:
            return [{} for _span in spans]
        measured, _modelled = self._read(min(first for first, _ in spans), max(last for _, last in spans))
        held = {
            span: make_records(measured, self.pollutants, self.station, *span, self.faults(*span))
            for span in set(spans)
        }
        return [held[span] for span in spans]

    def years(self, years: Collection[int], pollutants: Collection[str]) -> dict[int, Records]:
        spans = [(date(year, 1, 1), date(year, 12, 31)) for year in years]
        return dict(zip(years, replace(self, pollutants=pollutants).periods(spans), strict=True))

    def week(self, day: date) -> StationWeek:
        week = StationWeek(
            self.station, self.measured(day - timedelta(RECENT_DAYS), day), {}, self.faults(day, day)
        )
        if week.hours_reported() == 24 or not self._models(day, day):
            return week
        first = day - timedelta(LEARNING_DAYS)
        own = self.measured(first, day)
        models = self._models(first, day)
        return replace(week, modelled={name: corrected(each, own.get(name)) for name, each in models.items()})

    def close_by(self, network: Sequence["AirStation"]) -> list["AirStation"]:
        """The other stations that share its air, the nearest first."""
        others, here = (unit_vectors(*positions([one.station for one in each])) for each in (network, [self]))
        places, metres = nearest(here, others, len(network))
        return [network[at] for at in places[metres <= 1000 * CLOSE_KM] if network[at] is not self]

    def estimate(self, pollutant: str, day: date, network: Sequence["AirStation"]) -> Record | None:
        first = day - timedelta(LEARNING_DAYS)
        own, *others = [replace(one, pollutants=[pollutant]) for one in (self, *self.close_by(network))]
        held = (one.measured(first, day).get(pollutant) for one in others)
        reporting = (one for one in held if one and one.undoubted.day_hours[-1])
        record = own.measured(first, day).get(pollutant)
        return record and estimated(record, list(islice(reporting, STAND_INS)))

    def faults(self, first: date, last: date) -> list[Suspect]:
        """Those that touch these days, each from its very start to its end."""
        verdicts = self.checked.overlapping(self.pollutants, *utc_bounds(self.station, first, last))
        return list(dict.fromkeys(one.at(self.station) for one in verdicts))

    def _models(self, first: date, last: date) -> dict[str, list[Record]]:
        """For each pollutant, a record from each source's archive and latest forecasts, in their order."""
        _measured, archives = self._read(first, last)
        forecasts = self.checked.forecasts((), self.pollutants, *span_to_read(self.station, first, last))
        ranked = in_order(archives | latest_issues(forecasts), self.preference)
        found = defaultdict(list)
        for _source, own in groupby(ranked.items(), key=lambda item: item[0].source):
            for name, record in make_records(dict(own), self.pollutants, self.station, first, last).items():
                found[name].append(record)
        return found

    def _read(self, first: date, last: date) -> tuple[Ranked, Ranked]:
        """The measured series, and the models' archives."""
        span = span_to_read(self.station, first, last)
        ranked = self.checked.ranked(self.preference, self.pollutants, *span)
        measured = {key: series for key, series in ranked.items() if key.source not in self.models}
        return measured, {key: series for key, series in ranked.items() if key not in measured}


def air_settings(project: Project) -> Air:
    if project.config.air is None:
        raise ConfigError("This needs an `air:` section in the config.")
    return project.config.air


def air_stations(project: Project) -> list[AirStation]:
    """The listed stations for which the store holds a pollutant."""
    pollutants = tuple(air_settings(project).pollutants)
    preference, models, checked = project.config.preference, project.model_sources, project.checked()
    return [
        AirStation(station, pollutants, preference, models, checked[station.id])
        for station in project.stations_with(pollutants)
    ]


def days_held(
    project: Project, pollutants: Collection[str], modelled: bool = False
) -> tuple[date, date] | None:
    """The first and last local day with a measurement of these pollutants, or with a model's value too."""
    days = [
        project.stations[span.station].day_at(moment)
        for span in project.store.log.spans()
        if span.variable in pollutants and span.station in project.stations
        if modelled or not (span.forecast or span.source in project.model_sources)
        for moment in (span.first, span.last)
    ]
    return (min(days), max(days)) if days else None
