"""Importing this fits a process for the soak: its time and its free disk space come from files.

Waits that are measured in real seconds are shortened, and maps are drawn with few pixels.
"""

import os
import resource
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path

from riskclass.render.maps import sheet
from riskclass.service.daemon import service, timetable
from riskclass.store import locks

CONTROLS = Path(os.environ["SOAK_CONTROLS"])


def elapsed():
    return float((CONTROLS / "time").read_text().split()[0])


def clock():
    return datetime.fromtimestamp(sum(map(float, (CONTROLS / "time").read_text().split())), UTC)


def _share_the_full_disk():
    if (CONTROLS / "full").exists():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))


def load_what_jobs_need():
    for name in ("products.fire.jobs.publish", "products.fire.jobs.site", "service.ingest.files"):
        import_module(f"riskclass.{name}")
    for name in ("service.ingest.services", "sources.services.open_meteo", "quality.network", "geo.region"):
        import_module(f"riskclass.{name}")


sheet._PIXELS_PER_MM = 1
timetable.monotonic = elapsed
service.TICK_SECONDS = 0.05
locks.LONG_WAIT, locks.SHORT_WAIT = 1.0, 0.5
os.register_at_fork(after_in_child=_share_the_full_disk)
load_what_jobs_need()
