"""The Atom feed of the days' CAP messages, and the message that cancels one."""

from datetime import date
from itertools import islice
from pathlib import Path

from riskclass.atomic import write_text
from riskclass.i18n import _
from riskclass.products.fire.jobs.settings import fire_settings
from riskclass.products.fire.report.cap import CapWriter
from riskclass.project import Project
from riskclass.render.cap import Message, write_feed

MESSAGE, FEED = "fire.cap.xml", "fire.atom"
DAYS_IN_FEED = 30


def cap_writer(project: Project, day: date) -> CapWriter:
    previous = Message.read(project.config.reports / day.isoformat() / MESSAGE)
    return CapWriter(fire_settings(project).cap, day, project.now(), previous)


def cancel(project: Project, day: date) -> list[Path]:
    writer, path = cap_writer(project, day), project.folder_of(day) / MESSAGE
    if writer.previous is None:
        return []
    if writer.previous.kind != "Cancel":
        writer.write_cancel(path, writer.previous)
    return [path]


def refresh_feed(project: Project) -> None:
    """Each day's last message, linked under a name of its own: readers fetch an address only once."""
    reports, settings, entries = project.config.reports, fire_settings(project).cap, []
    web = f"{settings.web.rstrip('/')}/" if settings.web else ""
    days = sorted((folder.name for folder in reports.glob("????-??-??")), reverse=True)
    paths = (reports / day / MESSAGE for day in days)
    for path in islice(filter(Path.exists, paths), DAYS_IN_FEED):
        if message := Message.read(path):
            link = f"cap/{message.identifier}.xml"
            if not (reports / link).exists():
                write_text(reports / link, path.read_text(encoding="utf-8"))
            entries.append((message, web + link))
    if entries:
        place = project.place_name()
        title = _("Fire danger: {place}").format(place=place)
        write_feed(reports / FEED, title, settings.sender_name or place, web + FEED, entries)
