"""FWI and the chain from KBDI to FFDI, against xclim.

xclim gets labelled arrays in its own units and in the memory order it prefers, and is timed both
as it is and on Dask's threads with a chunk for each core. The better time counts.
"""

import os
import sys
from functools import partial
from pathlib import Path

import dask
import numpy as np
import xarray as xr
from harness import best_time, report_speedup
from xclim.compute import fire

from riskclass import features

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.support.daily_weather import daily_weather, dates

DAYS = 7305
LATITUDE = 38.0
ANNUAL_RAIN = 600.0
UNITS = ("degC", "%", "km/h", "mm/day")


def our_fwi(weather):
    return features.fwi(*weather, LATITUDE).fwi


def our_ffdi(weather):
    deficit = features.kbdi(weather.temperature, weather.rain, ANNUAL_RAIN, start=0).values
    return features.ffdi(*weather[:3], features.drought_factor(weather.rain, deficit).values)


def their_fwi(temperature, humidity, wind, rain):
    lat = xr.full_like(temperature.isel(time=0, drop=True), LATITUDE)
    codes = fire.fire_weather_ufunc(
        tas=temperature, hurs=humidity, sfcWind=wind, pr=rain, lat=lat, indexes=["FWI"]
    )
    return codes["FWI"].compute()


def their_ffdi(temperature, humidity, wind, rain):
    annual_rain = xr.DataArray(ANNUAL_RAIN, attrs={"units": "mm/year"})
    deficit = fire.keetch_byram_drought_index(rain, temperature, annual_rain)
    drought = fire.griffiths_drought_factor(rain, deficit)
    return fire.mcarthur_forest_fire_danger_index(drought, temperature, humidity, wind).compute()


def labelled(weather, order):
    layout = {"dims": ("station", "time"), "coords": {"time": dates(DAYS)}}
    return [
        xr.DataArray(np.asarray(values, order=order), attrs={"units": unit}, **layout)
        for values, unit in zip(weather[:4], UNITS, strict=True)
    ]


def in_chunks(arrays, order):
    """A chunk of stations for each core, each whole in memory."""
    size = -(-arrays[0].sizes["station"] // os.cpu_count())
    chunked = [array.chunk(station=size) for array in arrays]
    return dask.persist(*(a.copy(data=a.data.map_blocks(np.asarray, order=order)) for a in chunked))


def check_fwi(ours, theirs):
    np.testing.assert_allclose(ours, theirs, rtol=1e-9, atol=1e-9)


def check_ffdi(ours, theirs):
    """The two KBDIs agree only closely: test_against_xclim.py lists their conventions."""
    assert np.median(np.abs(ours / theirs - 1)[:, 19:]) < 0.02


def compare(case, weather, ours, theirs, order, check, target):
    arrays = labelled(weather, order)
    check(ours(weather), theirs(*arrays).to_numpy())
    peer = min(best_time(partial(theirs, *each), 3) for each in (arrays, in_chunks(arrays, order)))
    report_speedup(f"{case} by 20 years, against xclim", best_time(partial(ours, weather), 3), peer, target)


def main():
    network, station = daily_weather(500, DAYS), daily_weather(1, DAYS)
    compare("FWI, 500 stations", network, our_fwi, their_fwi, "F", check_fwi, 2)
    compare("FWI, one station", station, our_fwi, their_fwi, "F", check_fwi, 50)
    compare("FFDI chain, 500 stations", network, our_ffdi, their_ffdi, "C", check_ffdi, 2)
    compare("FFDI chain, one station", station, our_ffdi, their_ffdi, "C", check_ffdi, 2)


if __name__ == "__main__":
    main()
