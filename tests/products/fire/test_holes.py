"""Daily values where readings are missing, doubtful, or partly forecast."""

import shutil
from datetime import date

import numpy as np
import pandas as pd
import pytest

import riskclass
from riskclass import features
from riskclass.config.fire_indices import PARTS
from riskclass.errors import ConfigError, InputError
from riskclass.products.fire.daily import summary
from riskclass.products.fire.daily.days import Basis, Blank
from riskclass.products.fire.daily.filling import filled
from riskclass.products.fire.jobs.stations import current_days, observed_days, weather_stations
from riskclass.readings import DAY
from riskclass.service.ingest.job import ingest
from tests.support import holes
from tests.support.commands import riskclass as command
from tests.support.projects import WIND_IN_KMH, file_source, hourly_weather, open_project

CARRIED = {"index": "fwi", "also": ["ffdi", "nesterov"], "annual_rain": 400}
PAIR = "id,lat,lon\nhere,38,23.0\nnext,38,23.3\n"
WEATHER = hourly_weather("2021-03-01", 200)
NOON_UTC = 10


def project_of(folder, weather, model=None, forecast=None, fire=CARRIED, **settings):
    folder.mkdir(exist_ok=True)
    sources = []
    for kind, table in {None: weather, "model": model, "forecast": forecast}.items():
        if table is not None:
            table.to_csv(folder / f"{kind}.csv", index=False)
            sources.append(file_source(f"{kind}.csv", **({"kind": kind} if kind else {})))
    project = open_project(folder, **({"sources": sources, "fire": fire} | settings))
    ingest(project)
    return project


def table_of(*arguments, **settings):
    return observed_days(project_of(*arguments, **settings))[0].table


def hidden(first, last, columns=("temperature", "humidity", "wind_speed", "rain"), weather=WEATHER):
    return weather.assign(**{name: weather[name].mask(weather.time.between(first, last)) for name in columns})


def plain_fwi(weather, **start):
    """From the second day on, by date."""
    noon = weather.assign(rain=weather.rain.rolling(24).sum().round(6))[weather.time.dt.hour == NOON_UTC][1:]
    inputs = (noon[name].to_numpy() for name in ("temperature", "humidity", "wind_speed", "rain"))
    values = features.fwi(*inputs, noon.time.dt.month.to_numpy(), 38, **start).fwi
    return pd.Series(values, noon.time.dt.normalize().to_numpy())


TRUTH = plain_fwi(WEATHER)


def assert_fwi(table, expected, first, rtol=1e-6):
    np.testing.assert_allclose(table.value[first : expected.index[-1]], expected[first:], rtol=rtol)


def test_four_days_without_humidity_blank_those_days_alone(tmp_path):
    table = table_of(tmp_path, hidden("2021-06-30 22:00", "2021-07-04 21:00", ["humidity"]))
    assert (table.blank["2021-07-01":"2021-07-04"] == Blank.NO_HUMIDITY).all()
    assert table.loc["2021-07-05":"2021-09-15", ["value", "ffdi", "nesterov"]].notna().all(axis=None)
    assert_fwi(table, TRUTH, "2021-07-08", rtol=0.05)
    assert table.index[table.bridged].tolist() == pd.date_range("2021-07-05", periods=7).tolist()
    assert table.filled["2021-07-05"]


@pytest.mark.parametrize("last", ["2021-05-02", "2021-07-30"])
def test_where_nothing_tells_the_rain_the_index_runs_as_if_dry(tmp_path, last):
    holed = hidden("2021-05-01", last, ["rain"])
    table = table_of(tmp_path, holed)
    assert_fwi(table, plain_fwi(holed.fillna(0)), "2021-03-02")
    assert table.as_if_dry["2021-05-01":last].all()
    assert table.filled["2021-05-01":last].all()
    assert not table.as_if_dry[:"2021-04-30"].any()
    assert not table.as_if_dry["2021-09-15"]


def test_a_station_that_never_had_rain_readings_has_no_fwi(tmp_path):
    assert (table_of(tmp_path, WEATHER[:240].drop(columns="rain")).blank[:10] == Blank.NO_RAIN).all()


def test_the_corrected_model_carries_the_index_through_an_outage(tmp_path):
    model = WEATHER.assign(temperature=WEATHER.temperature - 4, humidity=WEATHER.humidity + 8)
    table = table_of(tmp_path, hidden("2021-06-01", "2021-07-20 21:00"), model)
    assert table.value["2021-06-02":"2021-07-20"].isna().all()
    assert_fwi(table, TRUTH, "2021-07-21", rtol=0.01)
    after = table.loc["2021-07-21"]
    assert (after.from_model, after.filled, after.as_if_dry, after.basis) == (
        True,
        True,
        False,
        Basis.OBSERVED,
    )


@pytest.mark.parametrize("first", ["2021-03-01", "2021-06-01"], ids=["new", "back from an outage"])
def test_a_station_starts_from_its_neighbours_state(tmp_path, first):
    here = hidden(first, "2021-07-20 21:00").dropna().assign(station="here")
    table = table_of(tmp_path, pd.concat([here, WEATHER.assign(station="next")]), stations=PAIR)
    assert table.value[first:"2021-07-20"].isna().all()
    assert_fwi(table, TRUTH, "2021-07-21", rtol=0.005)
    assert table.loc["2021-07-21", ["from_neighbours", "provisional"]].tolist() == [True, False]


def test_kept_days_follow_a_neighbours_late_readings(tmp_path):
    here, day = hidden("2021-06-01", "2021-06-09").assign(station="here"), date(2021, 6, 10)
    found = []
    for last in ("2021-05-01", "2021-09-01", "2021-09-01"):
        both = pd.concat([here, WEATHER[WEATHER.time < last].assign(station="next")])
        project = project_of(tmp_path, both, stations=PAIR, now="2021-09-20")
        kept, whole = (current_days(project, span)[0].on(day) for span in [(day, day), None])
        assert kept.value == whole.value
        found.append(kept.from_neighbours)
    assert found == [False, True, True]


def test_one_neighbours_storm_is_tempered_by_the_others():
    def rows(rain, missing):
        weather = {
            name: np.full(3, 20.0) for name in ("temperature", "humidity", "wind_speed", "max_temperature")
        }
        marks = {name: np.zeros(3, bool) for name in ("doubtful", "rain_doubtful")}
        days = {"date": np.datetime64("2021-07-01") + np.arange(3), "blank": np.full(3, Blank.NOT_BLANK)}
        return weather | marks | days | {"rain": np.array(rain, float), "rain_missing": np.array(missing)}

    neighbours = [rows([0, 36, 0], [0, 0, DAY]), rows([0, 0, 5], [0, 0, 0])]
    days = filled(rows([0, 0, 0], [0, DAY, DAY]), PARTS["fwi"], iter(neighbours), False, None)
    assert days["rain"] == pytest.approx([0, (6 * 2 / 3) ** 2, 5])


def test_a_far_station_fills_nothing(tmp_path):
    both = pd.concat(
        [hidden("2021-06-01", "2021-06-09").assign(station="here"), WEATHER.assign(station="next")]
    )
    table = table_of(tmp_path, both, stations=PAIR.replace("38,23.3", "41,23.3"))
    assert table.loc["2021-06-10", ["from_neighbours", "as_if_dry"]].tolist() == [False, True]


@pytest.mark.parametrize("is_listed", [False, True])
def test_an_index_starts_from_the_codes_that_the_user_gives(tmp_path, is_listed):
    codes = {"ffmc": 90, "dmc": 150, "dc": 600, "kbdi": 190, "date": "2021-06-30"}
    listed = {"stations": "id,lat,lon,ffmc,dmc,dc,kbdi,codes_date\nLGAV,38,24,90,150,600,190,2021-06-30\n"}
    settings = listed if is_listed else {"fire": CARRIED | {"start_codes": codes}}
    table = table_of(tmp_path, hidden("2021-05-01", "2021-06-29"), **settings)
    assert_fwi(table, plain_fwi(WEATHER[WEATHER.time >= "2021-06-30"], start=(90, 150, 600)), "2021-07-01")
    assert not table.loc["2021-07-01":, ["provisional", "as_if_dry", "filled"]].any(axis=None)
    assert_fwi(table[:"2021-04-30"], TRUTH[:"2021-04-30"], "2021-03-02")


def test_codes_without_a_date_are_those_before_the_first_day(tmp_path):
    weather, fire = WEATHER[12:480], {"index": "fwi", "start_codes": {"dmc": 150, "dc": 600}}
    table = table_of(tmp_path, weather, fire=fire)
    assert_fwi(table, plain_fwi(WEATHER[:480], start=(85, 150, 600)), "2021-03-02")
    assert not table.provisional.any()


def test_half_a_set_of_codes_is_refused(tmp_path):
    with pytest.raises(ConfigError, match="both `dmc` and `dc`"):
        open_project(tmp_path, fire={"start_codes": {"dc": 600}})
    with pytest.raises(InputError, match="starting codes of LGAV"):
        table_of(tmp_path, WEATHER[:72], stations="id,lat,lon,dc\nLGAV,38,24,600\n")


@pytest.mark.parametrize(("hours", "last_hour"), [(3, 1), (6, 4), (24, 7)])
def test_rain_serves_at_any_step(tmp_path, hours, last_hour):
    # Rain falls only in hours that every one of these steps counts for the same day.
    weather = WEATHER[:1440].assign(rain=lambda table: table.rain.where(table.time.dt.hour < 4, 0) * 5)
    totals = weather.rain.rolling(hours, 1).sum().round(6).where(weather.time.dt.hour % hours == last_hour)
    source = file_source("None.csv", columns=WIND_IN_KMH | {"rain": {"name": "rain", "period": f"{hours}h"}})
    table = table_of(tmp_path, weather.assign(rain=totals), sources=[source], fire={"index": "fwi"})
    expected = plain_fwi(weather)
    if hours == 24:  # The first total is whole, so the index begins a day sooner.
        expected = plain_fwi(
            pd.concat([weather[:24].assign(time=weather.time - pd.Timedelta(days=1)), weather])
        )
    assert_fwi(table, expected, "2021-04-20", rtol=0.01)
    assert not table.filled["2021-03-02":].any()


def test_the_rain_of_the_hours_that_were_read_counts_though_others_are_missing(tmp_path):
    weather = WEATHER.assign(rain=WEATHER.rain.mask(WEATHER.time == "2021-06-10 02:00", 8))
    holed = hidden("2021-06-09 12:00", "2021-06-09 23:00", ["rain"], weather)
    assert_fwi(table_of(tmp_path, holed), plain_fwi(holed.fillna(0)), "2021-06-01")


@pytest.mark.parametrize("forecast_from", ["2021-06-09 04:00", "2021-06-09 22:00"])
def test_today_takes_from_the_forecast_only_the_hours_that_the_gauge_lacks(tmp_path, forecast_from):
    now = "2021-06-10 05:00"
    truth = WEATHER[WEATHER.time < "2021-06-13"].copy()
    truth.loc[truth.time == "2021-06-10 08:00", "rain"] = 3
    forecast = truth[truth.time >= forecast_from].copy()
    forecast.loc[forecast.time == "2021-06-10 01:00", "rain"] = 20  # It never fell.
    project = project_of(tmp_path, truth[truth.time <= now], forecast=forecast, now=now)
    table = current_days(project)[0].table
    assert_fwi(table, plain_fwi(truth), "2021-06-08")
    assert not table.as_if_dry.any()


def test_a_late_daily_total_replaces_the_models_rain_in_the_cached_rows(tmp_path):
    model = WEATHER[:480].assign(rain=np.tile([0, 1.5, 0.2], 160))
    weather = WEATHER[:480].assign(rain=np.where(WEATHER.time[:480].dt.hour == 22, 0.5, np.nan))
    own = file_source("None.csv", columns=WIND_IN_KMH | {"rain": {"name": "rain", "period": "24h"}})
    sources = [own, file_source("model.csv", kind="model")]
    for table in (hidden("2021-03-10", "2021-03-12", ["rain"], weather), weather):
        resumed = table_of(tmp_path, table, model, sources=sources)
    shutil.rmtree(tmp_path / "data")
    pd.testing.assert_frame_equal(resumed, table_of(tmp_path, weather, model, sources=sources))


@pytest.mark.parametrize("index", ["fdi", "fwi"])
def test_the_corrected_model_stands_in_for_a_dead_anemometer_alone(tmp_path, index):
    truth = table_of(tmp_path / "truth", WEATHER, fire={"index": index})
    dead = WEATHER.assign(
        wind_speed=WEATHER.wind_speed.mask(WEATHER.time.between("2021-08-01", "2021-08-09"), 0)
    )
    model = WEATHER.assign(wind_speed=(0.6 * WEATHER.wind_speed).round(2))
    model.loc[model.time.between("2021-08-01", "2021-08-09"), "temperature"] -= 6
    days = slice("2021-08-02", "2021-08-08")
    table = table_of(tmp_path / "dead", dead, model, fire={"index": index})[days]
    np.testing.assert_allclose(table.value, truth.value[days], rtol=0.05)
    assert (table.from_model & table.filled & ~table.uncorrected).all()


def test_a_three_hourly_station_keeps_its_other_sensors_beside_an_hourly_model(tmp_path):
    weather = WEATHER[2:480:3]
    holed = hidden("2021-03-10", "2021-03-12", ["wind_speed"], weather)
    day = table_of(tmp_path, holed, WEATHER[:480], fire={"index": "fwi"}).loc["2021-03-11"]
    read, modelled = (WEATHER.set_index("time").loc[f"2021-03-11 {hour}:00"] for hour in (11, NOON_UTC))
    assert (day.temperature, day.wind_speed) == (read.temperature, modelled.wind_speed)
    assert (day.from_model, day.uncorrected, day.blank) == (True, True, Blank.NOT_BLANK)


def doubting(station, variable, first, last):
    """The station's days, had the checks doubted these readings."""
    ranked = station.readings(None)
    for key, series in ranked.items():
        if key.variable == variable and key.source not in station.provenance.models:
            series["doubtful"] = (series["time"] >= np.datetime64(first)) & (
                series["time"] < np.datetime64(last)
            )
    rows = summary.summarise(station.station, ranked, {}, station.provenance, station.fire, None)
    return station.danger.observed(summary.trimmed(rows)).table


def test_doubtful_rain_lowers_no_index(tmp_path):
    weather = WEATHER.assign(rain=WEATHER.rain.mask(WEATHER.time == "2021-06-10 02:00", 30))
    table = doubting(
        weather_stations(project_of(tmp_path, weather))["LGAV"], "rain", "2021-06-10T02", "2021-06-10T03"
    )
    assert_fwi(table, plain_fwi(weather.replace({"rain": {30: 0}})), "2021-06-01")
    assert table.doubtful["2021-06-09":"2021-06-11"].tolist() == [False, True, True]


@pytest.mark.parametrize("index", ["fdi", "fwi"])
@pytest.mark.parametrize("factor", [0.6, 1.4])
def test_of_a_doubtful_reading_and_the_model_the_more_dangerous_counts(tmp_path, index, factor):
    day, weather = "2021-06-10", WEATHER.copy()
    weather.loc[weather.time.dt.normalize() == day, "wind_speed"] *= factor
    station = weather_stations(project_of(tmp_path, weather, WEATHER, fire={"index": index}))["LGAV"]
    as_read = station.observed_days().table.value[day]
    expected = max(as_read, table_of(tmp_path / "truth", WEATHER, fire={"index": index}).value[day])
    table = doubting(station, "wind_speed", day, "2021-06-11")
    assert table.value[day] == pytest.approx(expected, rel=0.03)
    assert table.doubtful["2021-06-09":day].tolist() == [False, True]


def test_the_export_keeps_its_five_columns_and_gives_marks_on_request(tmp_path, caplog):
    project_of(tmp_path, hidden("2021-06-01", "2021-06-09", ["rain"]), fire={"index": "fdi", "also": ["fwi"]})
    export = (
        "export",
        "fire",
        "--from",
        "2021-06-05",
        "--to",
        "2021-06-05",
        "-c",
        tmp_path / "riskclass.yaml",
    )
    plain, marked = command(*export), command(*export, "--marks")
    assert plain.out.splitlines()[0] == "station,date,index,value,class"
    assert "as if none fell" in caplog.text
    added = [line.split(",")[5:] for line in marked.out.splitlines()]
    assert added == [["basis", "marks"], ["observed", "as_if_dry"], ["observed", ""]]
    table = riskclass.open(tmp_path).fire_days("2021-06-05", "2021-06-05", marks=True)
    assert table.marks.tolist() == ["as_if_dry", ""]
    assert riskclass.open(tmp_path).fire_days(end="2000-01-01", marks=True).shape == (0, 7)


@pytest.mark.parametrize("name", holes.NETWORKS)
def test_real_networks_have_values_through_their_holes_and_filled_days_are_near(tmp_path, shared_data, name):
    stations = holes.network(name, shared_data, tmp_path)
    assert min(holes.coverage(stations).values()) >= 0.97
    for steps in holes.hidden_days(stations, length=10).values():
        assert len(steps) > 300
        assert (abs(steps) <= 1).mean() >= 0.95
