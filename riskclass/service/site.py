"""Refreshing the web site, in a way that cannot fail the maps or the alerts."""

import logging
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path

from riskclass.atomic import write_json
from riskclass.errors import describe
from riskclass.geo.embedded import CREDIT
from riskclass.i18n import _, language, speaking
from riskclass.products.interface import DailyProduct
from riskclass.products.registry import PRODUCTS, daily_products_in, products_in
from riskclass.project import Project
from riskclass.render.document import Imprint
from riskclass.render.site.archive import Archive
from riskclass.render.site.content import Section
from riskclass.render.site.pages import Legend, Masthead, write_front
from riskclass.render.words import NOT_OFFICIAL
from riskclass.service.publish import CHANGED_DAYS

log = logging.getLogger(__name__)

PAGE = "index.html"
LATEST_FORMAT = 1
"""docs/formats.md lists the fields of latest.json, which are a promise."""


@dataclass(frozen=True)
class Site:
    page: Path
    error: str | None

    def as_text(self) -> str:
        return self.error or f"Site: {self.page}"


def refresh_site(project: Project) -> Site:
    """A failure leaves the last page in place, and is noted for `status`."""
    page, error = project.config.reports / PAGE, None
    try:
        with project.store.lock_if_free("publishing"), speaking(project.config.language):
            _write_site(project, page)
    except Exception as raised:
        error = f"The site could not be refreshed: {describe(raised)}"
        log.error("%s", error)
    project.store.log.record("job", "site", error)
    return Site(page, error)


def refresh_existing_site(project: Project) -> Site | None:
    """For a command that starts no site, but must not leave one showing an older issue."""
    return refresh_site(project) if (project.config.reports / PAGE).exists() else None


def _write_site(project: Project, page: Path) -> None:
    """The front page comes last, so that all it links to is there."""
    config, log, masthead = project.config, project.store.log, _masthead(project)
    config.reports.mkdir(parents=True, exist_ok=True)
    archive, changed = Archive(config.reports, masthead), log.recall(CHANGED_DAYS)
    archive.update(changed, partial(_sections_on, project, archive))
    log.remember(CHANGED_DAYS, dict.fromkeys(changed))
    sections = [section for product in products_in(config) if (section := product.section(project, archive))]
    latest = {
        "format": LATEST_FORMAT,
        "refreshed": masthead.imprint.issued.isoformat(timespec="seconds"),
        "language": language(),
        "watermark": masthead.imprint.watermark,
        "credits": masthead.imprint.credits,
        **dict.fromkeys(PRODUCTS),
        **{section.name: section.as_latest() for section in sections},
    }
    write_json(config.reports / "latest.json", latest)
    titles = {folder: _(title) for product in PRODUCTS.values() for folder, title in product.folders.items()}
    write_front(page, masthead, sections, archive.months, archive.last_year(), archive.shelves(titles))


def _sections_on(project: Project, archive: Archive, day: date) -> list[Section]:
    sections = (
        product.archived_section(project, archive, day) for product in daily_products_in(project.config)
    )
    return list(filter(None, sections))


def _masthead(project: Project) -> Masthead:
    """The archive keeps the days of a product that has left the config, so every product has a scale."""
    config = project.config
    scales = {
        name: Legend(_(product.short_title), product.levels(config), product.level_key, product.marks)
        for name, product in PRODUCTS.items()
        if isinstance(product, DailyProduct)
    }
    place = project.place_name()
    feeds = [feed for name in scales if (config.reports / (feed := f"{name}.atom")).exists()]
    return Masthead(place, Imprint.of(config, project.now(), _(NOT_OFFICIAL), CREDIT), scales, feeds)
