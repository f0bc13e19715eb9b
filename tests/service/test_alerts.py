"""What those who had an alert are told when a class falls."""

from datetime import date

import pytest

from riskclass.products.interface import DayMap
from riskclass.service import alerts, outbox
from riskclass.service.publish import Published
from tests.support.projects import open_project

DAY = "on Wednesday 3 July 2024"


def queued_after(folder, *issues):
    """Each issue gives Attica's class, and whether that is only "at least". Nothing is sent."""
    for minute, (number, at_least) in enumerate(issues):
        project = open_project(folder, f"2024-07-03T12:0{minute}", alerts={"to": "json://localhost/unused"})
        area = {"id": "1", "name": "Attica", "class": number, "computed_class": number, "override": None}
        summary = {"issued": str(minute), "forecast_issued": None, "stations": []}
        summary["areas"] = [area | {"at_least": at_least}]
        alerts.raise_danger_alerts(project, Published([DayMap("fire", date(2024, 7, 3), [], summary)]))
    return list(outbox.unsent(project).values())


@pytest.mark.parametrize(
    ("later", "titles"),
    [
        ([(2, False)] * 2, [f"Lowered: Fire danger 2 (Moderate) {DAY}"]),
        ([(3, True)], []),
        ([(3, True), (3, False)], [f"Lowered: Fire danger 3 (High) {DAY}"]),
    ],
)
def test_only_a_class_of_the_whole_area_is_announced_as_lowered(tmp_path, later, titles):
    assert [alert.title for alert in queued_after(tmp_path, (5, False), *later)[1:]] == titles


def test_lost_data_is_announced_once_as_unknown_and_the_danger_again_when_it_returns(tmp_path):
    first, lost, again = queued_after(tmp_path, (5, False), (None, False), (None, False), (5, False))
    assert (lost.title, again.title) == (f"Withdrawn: No data for Attica {DAY}", first.title)
    assert "The danger is unknown, not low." in lost.body
