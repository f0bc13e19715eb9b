"""State, gaps and winters in the indices that remember earlier days."""

import json
from itertools import groupby

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from riskclass import features
from riskclass.features import SPIN_UP_DAYS, Status
from tests.support.daily_weather import daily_weather

DAYS = 400
INDICES = {
    "fwi": lambda w, **options: features.fwi(*w, 38, **options),
    "kbdi": lambda w, **options: features.kbdi(w.temperature, w.rain, 600, **options),
    "drought_factor": lambda w, **options: features.drought_factor(w.rain, w.temperature + 50, **options),
    "nesterov": lambda w, **options: features.nesterov(w.temperature, w.humidity, w.rain, **options),
}
each_index = pytest.mark.parametrize("name", INDICES)
days = st.integers(0, DAYS)
gaps = st.lists(st.tuples(days, st.integers(1, 6) | st.just(90)), max_size=6)


def values(result):
    return result.fwi if isinstance(result, features.FireWeather) else result.values


def weather_with(gaps=(), seed=0):
    weather = daily_weather(2, DAYS, seed)
    weather.rain[:, ::10] = 4
    for first, length in gaps:
        weather.rain[0, first : first + length] = np.nan
    return weather


def spells(status):
    return [(Status(code), len(list(run))) for code, run in groupby(status)]


def assert_resumes(run, weather, cut):
    whole, before = run(weather), run(weather.part(slice(cut)))
    after = run(weather.part(slice(cut, None)), state=json.loads(json.dumps(before.state.tolist())))
    assert_array_equal(np.hstack([values(before), values(after)]), values(whole))
    assert_array_equal(np.hstack([before.status, after.status]), whole.status)
    assert_array_equal(after.state, whole.state)


@each_index
@given(gaps, days, st.integers(0, 99))
def test_a_resumed_run_equals_an_unbroken_one(name, gaps, cut, seed):
    assert_resumes(INDICES[name], weather_with([*gaps, (cut - 2, seed % 7)], seed), cut)


@given(gaps, days)
def test_a_run_resumes_in_winter_too(gaps, cut):
    def run(weather, state=None):
        season = (weather.month > 3) & (weather.month < 11)
        return features.fwi(*weather, 55, season=season, overwinter=True, state=state)

    assert_resumes(run, weather_with(gaps), cut)


@given(days)
def test_the_season_resumes(cut):
    warmth = daily_weather(2, DAYS).temperature
    before = features.fire_season(warmth[:, :cut])
    after = features.fire_season(warmth[:, cut:], state=before.state)
    assert_array_equal(np.hstack([before.active, after.active]), features.fire_season(warmth).active)


@each_index
def test_one_state_serves_several_forecasts(name):
    state = INDICES[name](weather_with()).state
    kept = state.copy()
    INDICES[name](weather_with(seed=1), state=state)
    assert_array_equal(state, kept)


@each_index
def test_missing_rain_is_never_dry(name):
    """The day is blank, and those after it are as if it had not been."""
    weather = weather_with([(101, 3)])
    found = INDICES[name](weather)
    assert np.isnan(values(found)[0, 101:104]).all()
    without = INDICES[name](weather.part(np.r_[:101, 104:DAYS]))
    assert_array_equal(values(found)[0, 104:], values(without)[0, 101:])
    assert spells(found.status[0, 100:112]) == [
        (Status.OK, 1),
        (Status.MISSING, 3),
        (Status.BRIDGED, 7),
        (Status.OK, 1),
    ]


@each_index
def test_a_long_gap_restarts_the_index(name):
    weather = weather_with([(100, 4)])
    found, spin_up = INDICES[name](weather), SPIN_UP_DAYS[name]
    assert spells(found.status[0]) == [
        (Status.SPIN_UP, spin_up),
        (Status.OK, 100 - spin_up),
        (Status.MISSING, 4),
        (Status.RESTARTED, spin_up),
        (Status.OK, DAYS - 104 - spin_up),
    ]
    assert INDICES[name](weather, max_gap=4).status[0, 104] == Status.BRIDGED


@pytest.mark.parametrize("name", ["drought_factor", "nesterov"])
def test_a_restart_is_a_fresh_run(name):
    weather = weather_with([(101, 4)])
    fresh = INDICES[name](weather.part(slice(105, None)))
    assert_array_equal(INDICES[name](weather).values[0, 105:], fresh.values[0])


@pytest.mark.parametrize(("start", "day_repeated"), [(100, 100), (203, 0)])
def test_kbdi_restarts_from_the_drier_of_its_start_and_its_last_deficit(start, day_repeated):
    rain = np.zeros(120)
    rain[1] = 30
    unbroken = features.kbdi(30, rain, 400, start=start).values
    rain[100:110] = np.nan
    assert features.kbdi(30, rain, 400, start=start).values[110] == unbroken[day_repeated]


def test_fwi_does_not_forget_a_drought_over_a_long_gap():
    rain = np.zeros(120)
    unbroken = features.fwi(25, 50, 15, rain, 7, 38)
    rain[100:110] = np.nan
    broken = features.fwi(25, 50, 15, rain, 7, 38)
    assert (broken.dmc[110], broken.dc[110]) == (unbroken.dmc[100], unbroken.dc[100])
    assert broken.ffmc[110] == unbroken.ffmc[0]


@each_index
@given(st.integers(0, DAYS - 1), st.integers(0, 3), st.sampled_from([np.nan, np.inf, -np.inf, -999, 9999]))
def test_one_bad_value_blanks_that_day_at_most(name, day, variable, bad):
    weather = weather_with()
    weather[variable][0, day] = bad
    found = INDICES[name](weather)
    blank = ~np.isfinite(values(found))
    assert_array_equal(blank, found.status == Status.MISSING)
    assert blank.sum() == blank[0, day]
    assert blank[0, day] or variable in (1, 2)


@each_index
@pytest.mark.filterwarnings("error")
def test_the_most_extreme_weather_gives_numbers(name):
    random, weather = np.random.default_rng(0), weather_with()
    for column, ends in zip(weather, [(-50, 60), (0, 103), (0, 300), (0, 0, 0, 1900)], strict=False):
        column[:] = random.choice(ends, column.shape)
    found = values(INDICES[name](weather))
    assert np.isfinite(found).all()
    assert found.min() >= 0


@each_index
def test_a_station_in_a_large_network_gets_the_same_as_alone(name):
    weather = daily_weather(200, DAYS)
    last = type(weather)(*(column[-1] for column in weather[:4]), weather.month)
    assert_array_equal(values(INDICES[name](weather))[-1], values(INDICES[name](last)))


def test_nesterov_is_provisional_until_rain_has_cleared_its_start():
    rain = np.zeros(100)
    rain[80] = 5
    assert spells(features.nesterov(30, 30, rain).status) == [(Status.SPIN_UP, 80), (Status.OK, 20)]


def spring_after(winter_rain):
    """The DC and status of the first day after a parched autumn and a winter."""
    rain = np.r_[np.zeros(100), winter_rain, 0]
    season = np.r_[np.ones(100), np.zeros(len(winter_rain)), 1]
    found = features.fwi(25, 30, 10, rain, 7, 55, season=season, overwinter=True)
    assert (found.status[100:-1] == Status.OFF_SEASON).all()
    return found.dc[-1], found.status[-1]


def test_a_half_gauged_winter_is_filled_with_its_own_mean():
    assert_allclose(spring_after([1.0, np.nan] * 50), spring_after([1.0] * 100))
    assert spring_after([1.0] * 100)[1] == Status.SPIN_UP


@pytest.mark.parametrize("gauged", [0, 10, 49])
def test_a_mostly_ungauged_winter_is_a_long_gap_and_never_understates_the_drought(gauged):
    dc, status = spring_after([1.0] * gauged + [np.nan] * (100 - gauged))
    assert status == Status.RESTARTED
    assert dc == pytest.approx(spring_after([1.0] * gauged + [0.0] * (100 - gauged))[0])
    assert dc > spring_after([1.0] * 100)[0] > 100


def test_a_short_ungauged_cold_spell_is_no_long_gap():
    assert spring_after([np.nan] * 3) == spring_after([0.0] * 3)
