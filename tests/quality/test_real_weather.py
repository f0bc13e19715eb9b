"""The checks on real networks. benchmarks/weather_faults.py runs the long trial."""

import numpy as np
import pandas as pd

from riskclass.readings import DAY
from tests.support import weather_records
from tests.support.weather_faults import Trial, daily_values, set_aside
from tests.support.weather_records import project_with


def test_athens_keeps_its_fire_days(tmp_path, shared_data):
    series, settings = weather_records.athens(shared_data)
    raw, _ = daily_values(tmp_path / "raw", series, settings, checked=False)
    checked, project = daily_values(tmp_path / "checked", series, settings, checked=True)
    worst = raw.nlargest(20).index.union(
        [("LGAV", pd.Timestamp(day)) for day in ("2018-07-23", "2021-08-03")]
    )
    assert checked[worst].tolist() == raw[worst].tolist()
    assert set_aside(project, series).sum() < 0.001 * sum(map(len, series))


def test_australia_keeps_its_seventeen_worst_days_and_its_heat_waves(tmp_path, shared_data):
    series, settings = weather_records.australia(shared_data)
    worst = list(weather_records.driest_australian_days(shared_data))
    assert len(worst) == 17
    worst += [(name, pd.Timestamp("2009-02-07")) for name in ("MelbourneAirport", "Mildura")]
    worst += [("Watsonia", pd.Timestamp("2026-01-09")), ("WaggaWagga", pd.Timestamp("2014-12-16"))]
    # The desert's driest air, a wet year there, and the damp weeks after five days of drizzle.
    days = ("2014-11-13", "2010-02-18", "2010-03-15", "2023-07-20")
    worst += [("AliceSprings", pd.Timestamp(day)) for day in days]
    worst += [("Woomera", pd.Timestamp("2009-09-30"))]  # The day before a front that looks like a fault.
    wanted = [one for one in series if one.station in dict(worst)]
    checked = project_with(tmp_path, wanted, **settings).checked()
    for station, day in worst:
        afternoon = (day + pd.to_timedelta([3, 7], "h")).to_numpy("M8[s]")  # In UTC.
        assert not any(one.set_aside for one in checked[station].overlapping(None, *afternoon)), (
            station,
            day,
        )


def test_a_short_trial_in_france(tmp_path, shared_data):
    days = Trial(tmp_path, *weather_records.france(shared_data)).run(seed=0)
    is_gradual = days.kind.str.contains("step|drift")
    assert len(days) > 250
    assert days.mended[~is_gradual].mean() >= 0.95
    assert days.mended[is_gradual].mean() >= 0.85


def test_dead_anemometers_are_found_in_daily_tables(tmp_path, shared_data):
    series, settings = weather_records.greek_daily(shared_data)
    checked = project_with(tmp_path, series, **settings).checked()
    for station, first, last in (
        ("sparti", "2015-05-02", "2015-05-24"),
        ("larissa", "2023-12-11", "2023-12-31"),
    ):
        wind = checked[station].ranked((), ["wind_speed"], *pd.to_datetime([first, last]).to_numpy("M8[s]"))
        assert not wind


def test_darwins_first_dry_season_is_no_drift(tmp_path, shared_data):
    table = pd.read_csv(shared_data / "australia" / "weather.csv.gz", parse_dates=["Date"])
    days = table.query("Location == 'Darwin' and Date < '2009-09'").sort_values("Date")
    extremes = {"temperature_max": days.MaxTemp, "temperature_min": days.MinTemp}
    series = weather_records.series_of("Darwin", days.Date - pd.Timedelta("9h30min"), extremes, DAY)
    time = np.add.outer(days.Date.to_numpy(), np.array([-30, 330], "m8[m]")).ravel()
    names = {"temperature": "Temp", "humidity": "Humidity"}
    read = {name: days[[f"{stem}9am", f"{stem}3pm"]].to_numpy().ravel() for name, stem in names.items()}
    series += weather_records.series_of("Darwin", time, read)
    listed = "id,lat,lon,timezone\nDarwin,-12.42,130.89,Australia/Darwin\n"
    project = weather_records.project_with(tmp_path, series, listed, region="AU")
    assert "drift" not in {one.reason for one in project.checked()["Darwin"].verdicts if one.set_aside}
