import numpy as np

from riskclass.ranking import latest_issues, merge, rank_series
from riskclass.readings import DAY, HOUR, Series

START = np.datetime64("2021-07-01T00:00:00")


def series(source, minutes, value, variable="temperature", **rest):
    time = START + np.array(minutes, "timedelta64[m]")
    return Series(source, "A", variable, time, np.full(len(time), float(value)), **rest)


def merged(given, variable="temperature"):
    rows = merge(latest_issues(rank_series(given, ["first", "second"])), variable)
    return dict(zip((rows["time"] - START) / np.timedelta64(1, "m"), rows["value"], strict=True))


def test_each_clock_hour_comes_from_the_first_source_that_has_it():
    given = [series("a removed one", [0, 180], 3), series("first", [10, 20], 1), series("second", [0, 60], 2)]
    assert list(merged(given).items()) == [(10, 1), (20, 1), (60, 2), (180, 3)]


def test_a_days_total_is_left_out_where_its_hours_are_held():
    hours = series("first", [60, 120], 1, "rain", period=HOUR)
    days = series("first", [1440, 2880], 9, "rain", period=DAY)
    assert merged([hours, days], "rain") == {60: 1, 120: 1, 2880: 9}


def test_each_time_comes_from_the_latest_forecast_that_has_it():
    given = [series("first", [0, 60, 120], 1, issued=START - 9), series("first", [60], 2, issued=START)]
    assert merged(given) == {0: 1, 60: 2, 120: 1}
