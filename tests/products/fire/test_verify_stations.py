"""The map and the forecasts, against the stations themselves."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

from riskclass.products.fire.jobs.stations import current_days, observed_days, weather_stations
from riskclass.products.fire.jobs.verify import _replay, verify
from tests.support.forecasts import forecasts_of, ingested
from tests.support.pdf import text_of
from tests.support.projects import hourly_weather

STATIONS = "id,lat,lon\nwest,38,23.0\nnorth,41,23.3\neast,38,23.6\nisland,35,25\n"
START = "2021-04-01"


@pytest.mark.parametrize("index", ["fdi", "fdi_drought", "fwi", {"blend": ["fdi", "hdw"], "memory": 3}])
def test_a_replayed_forecast_is_what_the_map_showed_on_the_day(tmp_path, index):
    weather, fire = hourly_weather(START, 85), {"index": index, "forecast_days": 2}
    forecasts, moment = forecasts_of(weather, range(80)), weather.time[24 * 70 + 4]
    known = weather[weather.time < moment], forecasts[forecasts.issued <= moment]
    (shown,) = current_days(ingested(tmp_path / "then", *known, fire=fire, now=str(moment)))
    later = ingested(tmp_path / "later", weather, forecasts, fire=fire)
    replayed = _replay(np.datetime64(START) + np.arange(85), weather_stations(later)["LGAV"])
    expected = [shown.on(date(2021, 6, 10 + lead)) for lead in range(3)]
    assert [replayed.value[lead, 70 + lead] for lead in range(3)] == pytest.approx(
        [day.value for day in expected]
    )
    assert replayed.uncorrected[1, [30, 71]].tolist() == [1, 0]


def test_a_network_gets_its_map_error_and_its_skill_by_lead_time(tmp_path):
    names = ["west", "north", "east", "island"]
    weather = {name: hourly_weather(START, 152, seed) for seed, name in enumerate(names)}
    readings = pd.concat(table.assign(station=name) for name, table in weather.items())
    forecasts = forecasts_of(weather["west"], range(149)).assign(station="west")
    fire = {"index": "fdi", "season": ["06-01", "08-25"], "forecast_days": 2}
    project = ingested(tmp_path, readings, forecasts, stations=STATIONS, fire=fire)
    result = verify(project)
    found = result.as_json()

    west, _, east, _ = (days.table["value"].to_numpy()[61:147] for days in observed_days(project))
    assert found["map_error"]["overall"]["mean_error"] == pytest.approx(abs(west - east).mean())
    assert found["map_error"]["out_of_reach"] == ["north", "island"]
    errors = [each["forecast"]["mean_error"] for each in found["forecasts"]]
    assert errors[0] < errors[1] < errors[2]
    assert abs(found["forecasts"][1]["forecast"]["bias"]) < 0.1 * west.mean()
    assert found["forecasts"][1]["gain_interval"][0] > 0
    assert (found["kappa"], found["auc"], found["by_class"]) == (None, None, [])
    for words in ("2 days ahead", "at 2 of 4 stations, on the days", "tested at 2 of the 4 stations"):
        assert words in text_of(result.report)
