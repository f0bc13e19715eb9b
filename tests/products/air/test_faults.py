"""What the checks take from pollutants, what they leave, and how the products say so."""

import json
import shutil
from datetime import date
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from riskclass.errors import NoDataError
from riskclass.products.air.jobs.publish import assess_day, publish_air
from riskclass.products.air.jobs.statistics import compliance, network_year, statistics_tables
from riskclass.products.air.report.compliance import compliance_blocks
from riskclass.readings import DAY, HOUR
from riskclass.service.site import refresh_site
from tests.support.air import project_with, series
from tests.support.drawing import blank_pictures
from tests.support.pdf import text_of

USUAL = {"no2": 30, "nox": 60, "o3": 75, "pm10": 25, "pm25": 12, "so2": 6, "co": 0.3}
AT = 40 * 24 + 6
"""06:00 on 10 February 2023."""


def air(pollutant, days=60, station="A"):
    """Hourly values with a daily cycle and weather that all stations share, and a little noise."""
    weather = np.random.default_rng(0).normal(0, 0.15, days).repeat(24)
    noise = np.random.default_rng(ord(station)).normal(0, 0.06, 24 * days)
    cycle = -0.3 * np.cos((np.arange(24 * days) - 3) * np.pi / 12)
    return (USUAL[pollutant] * np.exp(weather + cycle + noise)).round(1)


def changed(values, new, start=AT):
    values = values.copy()
    values[start : start + len(new)] = new
    return values


def network(folder, pollutant, own, others="BC", **fields):
    days = len(own) // 24
    near = [series(air(pollutant, days, name), variable=pollutant, station=name) for name in others]
    return project_with(folder, [series(own, variable=pollutant, **fields), *near], checked=True)


def found(project):
    """Station A's verdicts as pollutant, reason, whether set aside, and first and last hour of 2023."""
    start = np.datetime64("2022-12-31T22", "s").astype(int)
    return [
        (one.variable, one.reason, one.set_aside, (one.first - start) // HOUR, (one.last - start) // HOUR)
        for one in project.checked()["A"].verdicts
    ]


@pytest.mark.parametrize(
    ("pollutant", "fault", "reason"),
    [
        ("o3", [1071] * 12, "stuck"),
        ("no2", [41.3] * 12, "stuck"),
        ("pm10", [80, 80.5] * 24, "stuck"),
        ("no2", [0] * 8, "long run of zeros"),
        ("so2", [0] * 24, "long run of zeros"),
        ("pm10", [999], "code for missing"),
        ("no2", [-9.9, -9.9], "code for missing"),
        ("co", [99.9], "code for missing"),
        ("pm25", [300], "spike"),
        ("o3", [210, 215], "spike"),
        ("no2", [420], "spike"),
    ],
)
def test_a_lone_stations_faults_are_set_aside_to_the_hour(tmp_path, pollutant, fault, reason):
    project = network(tmp_path, pollutant, changed(air(pollutant), fault), others="")
    assert found(project) == [(pollutant, reason, True, AT, AT + len(fault) - 1)]


@pytest.mark.parametrize(
    ("pollutant", "values"),
    [
        ("so2", changed(np.full(1440, 2.0), [3, 8, 60, 340, 410, 90, 20, 4])),
        ("co", air("co").round(1)),
        ("o3", changed(air("o3"), [40, 18, 6, 2, *[1] * 30, 2, 5, 1, 3, 12, 30])),
        ("pm25", changed(air("pm25"), [520, 210, 90, 45, 25])),
        ("pm10", changed(air("pm10"), [60, 180, 420, 760, 999, 840, 500, 260, 120, 60])),
        ("pm25", air("pm25") * changed(np.ones(1440), 1 + 30 * np.hanning(120))),
        ("o3", changed(air("o3"), [80, 100, 130, 170, 215, 255, 280, 260, 220, 170, 120, 90])),
        ("no2", changed(air("no2"), [70, 150, 240, 190, 110, 60])),
    ],
    ids=["detection limit", "coarse", "titration", "fireworks", "dust", "wildfire", "smog", "rush hour"],
)
def test_real_air_passes_at_a_lone_station(tmp_path, pollutant, values):
    assert found(network(tmp_path, pollutant, values, others="")) == []


def test_smoke_at_one_station_of_a_network_passes(tmp_path):
    gusts = np.random.default_rng(1).lognormal(0, 0.4, 96)
    smoke = air("pm25") * changed(np.ones(1440), 1 + 20 * np.hanning(96) * gusts)
    assert found(network(tmp_path, "pm25", smoke)) == []


@pytest.mark.parametrize("witness", [{"variable": "pm10", "station": "B"}, {"variable": "pm25"}])
def test_a_leap_that_something_else_saw_passes(tmp_path, witness):
    seen = series(changed(air(witness["variable"]), [200]), **witness)
    own = series(changed(air("pm10"), [400]), variable="pm10")
    assert found(project_with(tmp_path, [own, seen], checked=True)) == []


def test_a_stuck_neighbour_is_no_witness_to_a_spike(tmp_path):
    stuck = series(changed(air("pm10", station="B"), [700] * 48, AT - 24), variable="pm10", station="B")
    project = project_with(
        tmp_path, [series(changed(air("pm10"), [600]), variable="pm10"), stuck], checked=True
    )
    assert found(project) == [("pm10", "spike", True, AT, AT)]


@pytest.mark.parametrize(("others", "is_aside"), [("C", False), ("CDE", True)])
def test_three_stations_outvote_one_that_was_high_already(tmp_path, others, is_aside):
    held = {name: air("no2", 45, name) for name in "AB" + others}
    held["A"][AT], held["B"] = 420, 12 * held["B"]
    project = project_with(tmp_path, [series(own, station=name) for name, own in held.items()], checked=True)
    assert found(project) == [("no2", "spike", True, AT, AT)] * is_aside


def test_a_monitor_at_the_top_of_its_range_in_smoke_is_kept(tmp_path):
    smoke = changed(air("pm25"), [30, 80, 200, 500, *[985] * 10, 700, 300, 120, 50])
    project = network(tmp_path, "pm25", smoke, others="")
    assert found(project) == [("pm25", "at the top of its range", False, AT + 4, AT + 13)]


@pytest.mark.parametrize(
    ("wrong", "values", "reason"),
    [("pm25", [20, 35, 70, 70.5, 35], "PM2.5 above PM10"), ("nox", [40, 20, -5, -6, 20], "NO₂ above NOx")],
)
def test_of_a_part_above_its_whole_the_one_that_strayed_goes(tmp_path, wrong, values, reason):
    held = {name: air(name) for name in ("pm10", "pm25", "no2", "nox")}
    held[wrong] = changed(held[wrong], values)
    project = project_with(tmp_path, [series(own, variable=name) for name, own in held.items()], checked=True)
    assert found(project) == [(wrong, reason, True, AT + 2, AT + 3)]


def test_minutes_and_daily_samples_are_checked_too(tmp_path):
    minutes = changed(air("no2").repeat(6), [55] * 72, 6 * AT)
    samples = changed(air("pm10").reshape(-1, 24).mean(axis=1), [33] * 6, 40)
    held = [series(minutes, period=600), series(samples, variable="pm10", period=DAY)]
    assert found(project_with(tmp_path, held, checked=True)) == [
        ("no2", "stuck", True, AT, AT + 11),
        ("pm10", "stuck", True, 40 * 24, 45 * 24),
    ]


@pytest.mark.parametrize(
    ("gain", "others", "verdict"),
    [
        (4, "BC", ("step", True)),
        (4, "B", ("far above its neighbours", True)),
        (0.25, "BC", ("far below its neighbours", False)),
    ],
)
def test_a_step_is_set_aside_only_if_it_is_high(tmp_path, gain, others, verdict):
    own = air("no2") * changed(np.ones(1440), [gain] * 120, 960)
    assert found(network(tmp_path, "no2", own, others)) == [("no2", *verdict, 960, 1079)]


@pytest.mark.parametrize(("pollutant", "gain", "zero"), [("pm10", 6, 0), ("pm25", 1, 70), ("o3", 3, 0)])
def test_a_short_step_is_set_aside_to_the_hour(tmp_path, pollutant, gain, zero):
    own = air(pollutant)
    own[AT : AT + 60] = gain * own[AT : AT + 60] + zero
    assert [one[2:] for one in found(network(tmp_path, pollutant, own))] == [(True, AT, AT + 59)]


@pytest.mark.parametrize("witnesses", [[("pm25", "A")], [("pm10", "B"), ("pm10", "C")]])
def test_a_dust_front_that_something_else_saw_passes(tmp_path, witnesses):
    dust, dusty = changed(np.ones(1440), [6] * 60), [("pm10", "A"), *witnesses]
    held = [
        series(air(name, 60, at) * (dust if (name, at) in dusty else 1), variable=name, station=at)
        for name, at in [("pm25", "A"), ("pm10", "A"), ("pm10", "B"), ("pm10", "C")]
    ]
    assert found(project_with(tmp_path, held, checked=True)) == []


def test_a_station_is_only_doubted_when_it_is_its_one_neighbour_that_fell(tmp_path):
    fallen = series(air("no2", station="B") * changed(np.ones(1440), [0.1] * 120, 960), station="B")
    project = project_with(tmp_path, [series(air("no2")), fallen], checked=True)
    assert found(project) == [("no2", "far above its neighbours", False, 960, 1079)]


def test_a_drift_is_set_aside_from_where_it_parts_though_some_days_look_like_smoke(tmp_path):
    gain = changed(np.ones(120 * 24), 6 ** np.linspace(0, 1, 40 * 24), 60 * 24)
    own = air("pm10", 120) * gain
    own[2::48] = 10  # A clean hour every other night.
    aside = [one[3:] for one in found(network(tmp_path, "pm10", own)) if one[2]]
    assert len(aside) == 1
    assert 1.2 < gain[aside[0][0]] < 1.9
    assert aside[0][1] == 100 * 24 - 1


def stuck_in_an_episode(folder, rise):
    """A has half the NO₂ of B and C. Its analyser is stuck on a day of `rise` times the usual."""
    town = changed(np.ones(1440), [rise] * 24, 960)
    own = changed(air("no2") / 2, [15] * 72, 936)
    near = [series(air("no2", station=name) * town, station=name) for name in "BC"]
    project = project_with(folder, [series(own), series(air("pm10"), variable="pm10"), *near], checked=True)
    return project, np.max((air("no2") / 2 * town)[960:984])


def test_neighbours_stand_in_for_a_faulty_pollutant_and_every_product_says_so(tmp_path):
    project, truth = stuck_in_an_episode(tmp_path, rise=4)
    published = publish_air(project, date(2023, 2, 10))
    own = next(one for one in published.summary["stations"] if one["station"] == "A")
    assert (own["index"], own["pollutant"], own["estimated"], own["complete"]) == (4, "no2", True, False)
    assert own["value"] == pytest.approx(truth, rel=0.15)
    assert "Alpha ≈4 Poor" in text_of(published.files[1])
    assert "A" not in {one["station"] for one in published.summary["thresholds"]}
    refresh_site(project)
    pages = "".join(path.read_text() for path in tmp_path.rglob("*.html"))
    assert "NO₂ is estimated from the stations nearby." in pages


def test_an_estimate_never_calls_the_air_fair(tmp_path):
    project, _truth = stuck_in_an_episode(tmp_path, rise=1)
    own = next(one for one in assess_day(project, date(2023, 2, 10)).stations if one.station.id == "A")
    assert (own.grade.shown, list(own.peaks)) == (0, ["pm10"])


def test_a_model_can_raise_a_doubt(tmp_path):
    own = series(air("no2") * changed(np.ones(1440), [0.1] * 120, 960))
    project = project_with(
        tmp_path, [own, series(0.7 * air("no2", station="M"), source="model")], checked=True
    )
    assert [one[2:] for one in found(project)] == [(False, 960, 1079)]


@blank_pictures()
def test_the_latest_hour_is_doubted_until_the_next_one_tells(tmp_path):
    values = changed(air("pm10"), [600])
    project = network(tmp_path, "pm10", values[: AT + 1], others="")
    summary = publish_air(project, date(2023, 2, 10)).summary
    assert (summary["index"], summary["stations"][0]["doubtful"]) == (6, True)
    assert summary["headline"].endswith("That reading is in doubt.")
    project.store.readings.write("A", [series(values[: AT + 2], variable="pm10")])
    assert found(project) == [("pm10", "spike", True, AT, AT)]


def test_verdicts_do_not_depend_on_how_the_readings_arrived(tmp_path):
    held = {name: air("o3", 540, name) for name in "ABC"}
    held["A"][: 50 * 24] *= 0.4
    held["A"][470 * 24 : 520 * 24] *= 0.6
    held["A"][465 * 24 : 467 * 24] = 88
    project = project_with(
        tmp_path, [series(held[name][:240], variable="o3", station=name) for name in held], checked=True
    )
    for first, end in pairwise([10, 60, 200, 466, 480, 500, 540]):
        project.checked()
        start = np.datetime64("2023-01-01") + first
        for name, values in held.items():
            project.store.readings.write(
                name, [series(values[24 * first : 24 * end], start, "o3", station=name)]
            )
    gradually = found(project)
    shutil.rmtree(project.store.cache)
    assert gradually == found(project)
    assert {reason for _, reason, *_ in gradually} == {"drift", "stuck"}


def statistics(project):
    table = pd.concat(statistics_tables(project, stations=["A"]))
    return dict(zip(table["statistic"], table["value"], strict=True))


def test_half_a_year_of_zeros_is_no_compliance(tmp_path):
    values = np.append(np.resize([48.0, 49, 50, 51, 52], 4380), np.zeros(4380))
    rows = statistics(network(tmp_path, "no2", values, others=""))
    assert (rows["mean"], rows["capture"], rows["set_aside"], rows["suspect_eu2008_year"]) == (50, 50, 50, 1)
    assert "exceeded_eu2008_year" not in rows


def test_a_verdict_on_a_drifting_analyser_is_never_plain_compliance(tmp_path):
    own = 0.9 * air("o3", 365) * changed(np.ones(8760), [0.58] * 2400, 3600)
    project = network(tmp_path, "o3", own)
    year = network_year(project, 2023)
    report = compliance(project, year)
    verdicts = {one.station.id: one.verdict for one in report.assessments if one.limit.standard == "eu2008"}
    assert (verdicts["A"], year.suspect) == ("suspect", [("A", "o3")])
    assert "suspect" not in (verdicts["B"], verdicts["C"])
    assert "These verdicts rest on suspect readings: Alpha (O₃)." in repr(compliance_blocks(report))
    rows = statistics(project)
    assert (rows["suspect_eu2008_8h"], rows["doubtful"]) == (1, pytest.approx(100 * 100 / 365, abs=1))
    assert "exceeded_eu2008_8h" not in rows
    low = next(one for one in assess_day(project, date(2023, 7, 1)).stations if one.station.id == "A")
    assert (low.grade.shown, low.peaks["o3"].is_doubtful) == (0, True)


@blank_pictures()
def test_what_is_set_aside_makes_no_headline_and_is_listed_everywhere(tmp_path):
    project = network(tmp_path, "o3", changed(air("o3"), [1071] * 12))
    published = publish_air(project, date(2023, 2, 10))
    summary = json.loads(published.files[3].read_bytes())
    assert "1071" not in json.dumps(summary)
    assert summary["suspect"] == [
        {
            "station": "A",
            "variable": "o3",
            "from": "2023-02-10T04:00:00+00:00",
            "to": "2023-02-10T15:00:00+00:00",
            "reason": "stuck",
            "set_aside": True,
        }
    ]
    assert "Alpha O₃ 2023-02-10 06:00 2023-02-10 17:00 stuck set aside" in text_of(published.files[1])
    refresh_site(project)
    assert "Alpha: O₃ is set aside: stuck." in "".join(path.read_text() for path in tmp_path.rglob("*.html"))


def test_a_day_with_nothing_left_says_why(tmp_path):
    project = network(tmp_path, "no2", changed(air("no2"), [0] * 72), others="")
    with pytest.raises(NoDataError, match="were set aside"):
        publish_air(project, date(2023, 2, 11))
