"""Agreement with xclim on seeded weather, wherever the conventions are the same.

These conventions differ:

                                          riskclass            xclim 1.0
    KBDI: rain lost from each wet spell   5.08 mm              5 mm
    KBDI: order within a day              rain, then drying    drying, then rain
    KBDI: constant of the yearly rain     0.001736             0.00173
    KBDI below 6.8 °C                     no drying            the deficit falls
    KBDI's start                          100 mm               0
    Latitude bands of DMC                 ±10° and ±30°        ±15° and ±30°
    Latitude bands of DC                  ±20°                 ±15°
    DC's equatorial term                  1.4                  1.39
    With overwintering, a record begins   in season            out of season
    Missing rain                          the day is skipped   dry
    Missing temperature                   the day is skipped   the rest is blank
"""

import numpy as np
import pytest
import xarray as xr
from numpy.testing import assert_allclose, assert_array_equal
from xclim.compute import converters, fire

from riskclass import features
from tests.support.daily_weather import daily_weather, dates

DAYS = 800
LATITUDES = [-45.0, -25.0, 25.0, 38.0, 60.0, 5.0]
WEATHER = daily_weather(len(LATITUDES), DAYS, seed=1)
WEATHER.temperature[4] -= 12


def labelled(values, units):
    return xr.DataArray(values, {"time": dates(DAYS)}, ("station", "time"), attrs={"units": units})


T, H, U, RAIN = map(labelled, WEATHER[:4], ("degC", "%", "km/h", "mm/day"))


def their_fwi(**options):
    lat = xr.DataArray(LATITUDES, dims="station")
    return fire.fire_weather_ufunc(tas=T, hurs=H, sfcWind=U, pr=RAIN, lat=lat, **options)


def assert_same_codes(ours, theirs):
    for code in ("FFMC", "DMC", "DC", "ISI", "BUI", "FWI", "DSR"):
        # The last station is equatorial, where xclim's DC has 1.39 for 1.4.
        stations = slice(None) if code in ("FFMC", "DMC", "ISI") else slice(-1)
        found, expected = getattr(ours, code.lower())[stations], theirs[code][stations]
        assert_allclose(found, expected, rtol=1e-9, atol=1e-9, err_msg=code)


def test_the_weather_has_frost_fog_calms_and_downpours():
    for days in (T < -2.8, H == 100, H == 0, U == 0, RAIN > 30):
        assert days.sum() >= 5


def test_fwi():
    ours, theirs = features.fwi(*WEATHER, LATITUDES), their_fwi()
    assert_same_codes(ours, theirs)
    assert_allclose(ours.dc[-1], theirs["DC"][-1], atol=1)


@pytest.mark.filterwarnings("ignore:invalid value encountered in _fine_fuel")
@pytest.mark.parametrize("overwinter", [False, True])
def test_fwi_by_seasons(overwinter):
    season = features.fire_season(WEATHER.temperature).active
    assert not season.all()
    ours = features.fwi(*WEATHER, LATITUDES, season=season, overwinter=overwinter)
    assert_same_codes(ours, their_fwi(season_mask=labelled(season, ""), overwintering=overwinter))


def test_the_season_once_xclim_has_opened_it():
    theirs = fire.fire_season(T, method="WF93").to_numpy()
    opened = np.maximum.accumulate(theirs, axis=-1)
    assert_array_equal(features.fire_season(WEATHER.temperature).active[opened], theirs[opened])


def test_kbdi_once_the_conventions_are_matched():
    """xclim gets each day as two, the rain's and then the drying's, and our rain loss and constant."""
    warmth, rain = WEATHER.temperature[:, : DAYS // 2], WEATHER.rain[:, : DAYS // 2]
    wet = rain > 0
    rain = rain + 5.08 * wet
    spell_begins = np.diff(wet, prepend=False) & wet
    no_drying = (np.log(8.3 / 0.968) - 1.5552) / 0.0875
    their_rain = np.dstack([rain - 0.08 * spell_begins, 1e-15 * wet]).reshape(T.shape)
    their_warmth = np.dstack([np.full_like(warmth, no_drying), warmth.clip(min=no_drying)]).reshape(T.shape)
    annual_rain = xr.DataArray(600 * 0.001736 / 0.00173, attrs={"units": "mm/year"})
    theirs = fire.keetch_byram_drought_index(
        labelled(their_rain, "mm/day"), labelled(their_warmth, "degC"), annual_rain
    )
    assert_allclose(features.kbdi(warmth, rain, 600, start=0).values, theirs[:, 1::2], rtol=0, atol=1e-9)


@pytest.mark.parametrize("wet_share", [0.1, 0.6, 0.97])
def test_drought_factor_and_ffdi(wet_share):
    """Whole millimetres make ties for an event's wettest day, and the longest events outlast the window."""
    random = np.random.default_rng(2)
    rain = random.integers(2, 30, T.shape) * (random.random(T.shape) < wet_share) * 1.0
    deficit = random.uniform(0, 203.2, T.shape)
    theirs = fire.griffiths_drought_factor(labelled(rain, "mm/day"), labelled(deficit, "mm/day"))
    ours = features.drought_factor(rain, deficit).values
    assert_allclose(ours[:, 19:], theirs[:, 19:], rtol=1e-9)
    expected = fire.mcarthur_forest_fire_danger_index(theirs, T, H, U)
    assert_allclose(features.ffdi(T, H, U, ours)[:, 19:], expected[:, 19:], rtol=1e-6)


def test_the_vapour_pressure_behind_hdw():
    pascals = converters.saturation_vapor_pressure(T, method="aerk96")
    assert_allclose(features.hdw(T, 0, 3.6), pascals / 100, rtol=2e-3)
