import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis.extra.numpy import arrays

from riskclass.products.air.copies import copy_families
from riskclass.products.groups.features import profile, similarity
from riskclass.products.groups.inventory import complete_block
from riskclass.products.groups.redundancy import redundancy
from tests.support.networks import HOURS, inventory_of, readings, two_kinds


def test_similarity_agrees_with_pandas_on_series_with_gaps():
    random = np.random.default_rng(0)
    series = 30 + random.normal(size=200) * 5 + random.normal(size=(5, 200)) * 3
    series[random.random(series.shape) < 0.2] = np.nan
    found, both = similarity(pd.DataFrame(series)), pd.DataFrame(series[:2].T).dropna()
    np.testing.assert_allclose(found.correlation, pd.DataFrame(series.T).corr())
    assert found.difference.at[0, 1] == pytest.approx(
        ((both[0] - both[1]) ** 2).mean() ** 0.5 / both.mean().mean()
    )


def test_constant_or_barely_overlapping_series_have_no_correlation():
    series = np.array([np.arange(100.0), np.full(100, 0.3), np.arange(100.0)])
    series[2, 10:] = np.nan
    assert np.isnan(similarity(pd.DataFrame(series)).correlation.iloc[0, 1:]).all()


def test_profiles_agree_with_pandas():
    values = readings(30, 0) * (1 + np.arange(HOURS) // 24 % 7)
    hours = pd.Series(values, pd.date_range("2023-01-01", periods=HOURS, freq="h"))
    expected = [*hours.groupby(hours.index.hour).mean(), *hours.groupby(hours.index.day_of_week).mean()]
    np.testing.assert_allclose(
        profile(inventory_of({"a": {"no2": values}}).network, "no2").loc["a"], expected
    )


def test_a_copy_is_found_despite_other_gaps():
    original = readings(30, 0)
    gappy = np.where(np.random.default_rng(1).random(HOURS) < 0.3, np.nan, original)
    assert copy_families(pd.DataFrame([original, readings(30, 2), gappy, original])) == [[0, 2, 3]]


def test_clean_sites_at_the_detection_limit_are_not_copies():
    series = 1.0 + (np.random.default_rng(0).random((2, HOURS)) < 0.02)
    assert (series[0] == series[1]).mean() > 0.95
    assert copy_families(pd.DataFrame(series)) == []


def test_daily_samplers_can_be_copies():
    days = readings(30, 0)[:365]
    [copy] = inventory_of({"a": {"pm10": days}, "b": {"pm10": days}, "c": {"pm10": days[::-1]}}).copies
    assert (copy.original.id, [one.id for one in copy.copies]) == ("a", ["b"])


@given(arrays(bool, (9, 3)))
def test_no_complete_block_holds_more_values(usable):
    def merit(columns):
        rows = sum(all(row[column] for column in columns) for row in usable)
        return (rows * len(columns), rows) if rows >= 4 and columns else (0, 0)

    every = [[0], [1], [2], [0, 1], [0, 2], [1, 2], [0, 1, 2]]
    assert merit(complete_block(pd.DataFrame(usable))) == max(map(merit, every))


def test_a_station_is_redundant_only_if_its_match_measures_all_that_it_does():
    weather = np.random.default_rng(0).lognormal(0, 0.4, 365).repeat(24)
    values = two_kinds()
    values["near"] = {"no2": readings(30, 50) * weather}
    values["nearby"] = {"no2": readings(30, 51) * weather, "so2": readings(4, 52, share=0.5)}
    inventory = inventory_of(values)
    found = redundancy(inventory, inventory.network)
    assert [(one.station.id, one.stand_in.id) for one in found.stations if one.is_close] == [
        ("near", "nearby")
    ]
    assert {one.station.id for one in found.series if one.is_close} == {"near", "nearby"}
