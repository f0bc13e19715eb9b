"""A third daily product needs one file. This is that file, with the tests that show it."""

import json
from datetime import date
from typing import ClassVar

import pandas as pd
import pytest

from riskclass.atomic import write_json
from riskclass.errors import NoDataError
from riskclass.products import registry
from riskclass.products.interface import DailyProduct, DayMap, Health, RatedPlace, Table, day_by_day
from riskclass.render.site.content import Issue, Level, Place, Section
from riskclass.render.site.drawing import drawing_around
from riskclass.service.daily_maps import make_daily_maps
from riskclass.service.outbox import unsent
from riskclass.service.readings import reading_tables
from riskclass.service.run import run
from riskclass.service.status import status
from tests.support.commands import riskclass
from tests.support.inboxes import webhook
from tests.support.projects import hourly_weather, open_project

LEVELS = [Level(0, "#eeeeee", "No data"), Level(1, "#aaddff", "Bearable"), Level(2, "#ff00aa", "Scorching")]


class Heat(DailyProduct):
    name = "heat"
    variables = ("temperature",)
    suffixes = ()
    tables: ClassVar = {"heat": Table(("station", "highest"))}
    short_title = "Heat"
    alert_title = "Heat {level} ({name}) on {day}"
    no_map_title = "No heat map for {day}"
    level_key = "level"

    def is_configured(self, config):
        return True

    def levels(self, config):
        return LEVELS

    def alert_level(self, alerts):
        return 2

    def places(self, summary, looks):
        return [
            RatedPlace(f"station {one['id']}", one["name"], one["level"], LEVELS[one["level"]].name)
            for one in summary["stations"]
        ]

    def plan(self, project, days, hour):
        return day_by_day(project, days or [project.today()], self.publish)

    def publish(self, project, day):
        stations = []
        for station_id, highest in self.highest(project, day, day).items():
            station, level = project.stations[station_id], 2 if highest > 35 else 1
            stations.append(
                {
                    "id": station.id,
                    "name": station.name,
                    "lon": station.lon,
                    "lat": station.lat,
                    "level": level,
                }
            )
        if not stations:
            raise NoDataError("No thermometer reported.")
        level = max(one["level"] for one in stations)
        summary = {
            "issued": project.now().isoformat(),
            "headline": f"It is {LEVELS[level].name}.",
            "level": level,
            "stations": stations,
        }
        write_json(path := project.folder_of(day) / "heat.json", summary)
        return DayMap(self.name, day, [path], summary)

    def highest(self, project, start, end):
        readings = pd.concat(reading_tables(project, start, end, variables=self.variables))
        return readings.groupby("station")["value"].max()

    def daily_section(self, project, current):
        shown = current.days[0]
        drawing = drawing_around(project.region, shown.summary["stations"])
        places = [
            Place(
                "station",
                one["id"],
                one["name"],
                drawing.locate(one["lon"], one["lat"]),
                one["level"],
                "!",
                "",
                [],
            )
            for one in shown.summary["stations"]
        ]
        issue = Issue(str(shown.day), shown.day, "", shown.summary["headline"], LEVELS, places, shown.files)
        return Section(self.name, "Heat stress", "Level", drawing, [issue], current)

    def health(self, project):
        return Health(lines=["Heat: the thermometers are fine"])

    def rows(self, table, project, selection):
        return [self.highest(project, selection.start, selection.end).reset_index(name="highest")]


@pytest.fixture(autouse=True)
def heat_wave(tmp_path):
    weather = hourly_weather("2024-07-01", 3)
    weather.loc[60, "temperature"] = 36.5
    weather.to_csv(tmp_path / "weather.csv", index=False)
    registry.register(Heat())
    yield
    del registry.PRODUCTS["heat"]


def project_on(day, folder, **settings):
    return open_project(folder, f"{day}T20:00", fire={"limits": [10, 20, 30, 40]}, **settings)


def test_it_is_published_alerted_on_and_shown(tmp_path):
    with webhook() as hook:
        project = project_on("2024-07-03", tmp_path, alerts={"to": hook.address})
        ran = run(project)
        run(project)
    assert [(one.subject, one.day) for one in ran.published.maps] == [
        ("fire", date(2024, 7, 3)),
        ("heat", date(2024, 7, 3)),
    ]
    assert [message["title"] for message in hook.messages] == ["Heat 2 (Scorching) on Wednesday 3 July 2024"]
    assert hook.messages[0]["message"].startswith("2 Scorching: Athens airport")
    reports = tmp_path / "reports"
    page = (reports / "index.html").read_text(encoding="utf-8")
    for expected in ('<a href="#heat">Heat stress</a>', "It is Scorching.", ".heat .l2 { --fill: #ff00aa"):
        assert expected in page
    assert '<b class="chip l2">2</b> Heat' in (reports / "site" / "2024-07.html").read_text(encoding="utf-8")
    latest = json.loads((reports / "latest.json").read_bytes())
    assert latest["heat"]["days"][0]["files"] == ["2024-07-03/heat.json"]
    assert "2024-07-03/heat.json" not in latest["fire"]["days"][0]["files"]
    assert "Heat: the thermometers are fine" in status(project).as_text()
    assert (
        riskclass("export", "heat", "-c", tmp_path / "riskclass.yaml").out == "station,highest\nLGAV,36.5\n"
    )


def test_the_daemon_says_when_its_map_is_missing(tmp_path):
    with webhook() as hook:
        project = project_on("2024-07-20", tmp_path, alerts={"to": hook.address})
        riskclass("ingest", "-c", tmp_path / "riskclass.yaml")
        assert "No thermometer reported." in make_daily_maps(project).error
    assert "No heat map for Saturday 20 July 2024" in [alert.title for alert in unsent(project).values()]


def test_a_name_is_registered_once():
    with pytest.raises(ValueError, match="already a product named 'heat'"):
        registry.register(Heat())
