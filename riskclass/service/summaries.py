"""`riskclass summary`: each product's report on a month or a year."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import partial

from riskclass.atomic import safe_name
from riskclass.errors import DamagedError, NoDataError, RiskclassError
from riskclass.i18n import speaking
from riskclass.products.interface import Job, Product, Report, Summary, SummaryRequest
from riskclass.products.period import ReportPeriod
from riskclass.products.registry import products_in
from riskclass.project import Project
from riskclass.stations import Station

log = logging.getLogger(__name__)

FOLDER = "summary"


@dataclass
class Summaries:
    reports: dict[str, Report] = field(default_factory=dict)
    failures: dict[str, RiskclassError] = field(default_factory=dict)
    """Both are by product. One that fails costs only itself."""

    def as_json(self) -> Summary:
        documents = {name: report.document for name, report in self.reports.items()}
        return {**documents, "failures": [str(error) for error in self.failures.values()]}

    def as_text(self) -> str:
        return "\n\n".join(
            [*(report.text for report in self.reports.values()), *map(str, self.failures.values())]
        )


def summarise(project: Project, period: ReportPeriod, station_id: str | None = None) -> Summaries:
    """With a station, only the products whose readings it has."""
    products, station = products_in(project.config), None
    if station_id is not None:
        station = project.station_called(station_id)
        products = [one for one in products if station in project.stations_with(tuple(one.variables))]
        if not products:
            raise NoDataError(f"The store holds no readings of {station.name} that a product uses.")
    return _summarise(project, period, station, products)


def summary_job(project: Project) -> Job:
    return Job(FOLDER, project.config.schedule.summary, _summarise_last_month, is_due_at_start=False)


def _summarise_last_month(project: Project) -> Report | None:
    month, texts, errors = ReportPeriod.month_before(project.today()), [], []
    for product in products_in(project.config):
        for period in product.periods_to_summarise(project.config, month):
            made = _summarise(project, period, None, [product])
            texts += [report.text for report in made.reports.values()]
            errors += [error for error in made.failures.values() if not isinstance(error, NoDataError)]
    if errors:
        raise errors[0]
    return Report("\n".join(texts), {}) if texts else None


def _summarise(
    project: Project, period: ReportPeriod, station: Station | None, products: Sequence[Product]
) -> Summaries:
    made, folder = Summaries(), project.config.reports / FOLDER / str(period)
    for product in products:
        stem = folder / (f"{product.name}-{safe_name(station.id)}" if station else product.name)
        request = SummaryRequest(period, station, stem, partial(_events_on, project))
        try:
            with speaking(project.config.language):
                if report := product.summarise(project, request):
                    made.reports[product.name] = report
        except DamagedError:
            raise
        except RiskclassError as error:
            made.failures[product.name] = error
    return made


def _events_on(project: Project, days: Sequence[date]) -> dict[date, list[str]]:
    events = defaultdict(list)
    for product in products_in(project.config):
        try:
            for day, sentence in product.events_on(project, days).items():
                events[day].append(sentence)
        except DamagedError:
            raise
        except RiskclassError as error:
            log.warning("The summary leaves out what is known of %s on its days. %s", product.name, error)
    return events
