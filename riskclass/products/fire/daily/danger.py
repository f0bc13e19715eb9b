"""From a station's summary rows to its daily danger.

Carried indices run through the whole summary each time. That is quick even for decades, and so
late data is always replayed, and forecasts always start from the latest observed state.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from riskclass import ranking, readings
from riskclass.config.fire import Blend, Fire
from riskclass.config.fire_indices import DROUGHT, PARTS, FireIndex, read_as
from riskclass.features import Status
from riskclass.features.correction import Correction
from riskclass.products.fire.daily import filling
from riskclass.products.fire.daily.correction import corrected
from riskclass.products.fire.daily.coverage import AFTERNOON_HOURS, afternoon_cover
from riskclass.products.fire.daily.days import (
    DROUGHT_TERM,
    FLAGS,
    PEAK_COLUMNS,
    Basis,
    Blank,
    StationDays,
    StationHours,
)
from riskclass.products.fire.daily.estimates import briefing, with_tables
from riskclass.products.fire.daily.indices import at_each_reading, blend, day_by_day, product
from riskclass.products.fire.daily.scenario import Scenario
from riskclass.products.fire.daily.start import Start, given_start
from riskclass.products.fire.daily.summary import Stream, Summary
from riskclass.products.fire.daily.weather import (
    as_weather,
    complete,
    is_mended,
    model_in_gaps,
    nearest,
    picked,
    with_gaps_filled,
)
from riskclass.ranking import Provenance, Ranked
from riskclass.readings import DAY, Columns, Mask
from riskclass.stations import Station

_MORE_DANGEROUS = {"temperature": np.fmax, "humidity": np.fmin, "wind_speed": np.fmax}


@dataclass(frozen=True)
class DailyDanger:
    """The steps from a station's summary to its daily values."""

    station: Station
    fire: Fire
    provenance: Provenance
    neighbours: Sequence[Callable[[], Summary]] = ()
    """The nearest first. A summary is fetched only if there is a hole left for it to fill."""
    is_new: bool = False
    """A neighbour's record begins before the station's."""
    hourly_stations: Sequence[Callable[[], Summary]] = ()
    """Those that show how a daily table relates to the weather of an hour."""
    dry_spell: Callable[[], float] = lambda: 1.0
    """The drought term of a station that neither a gauge, a model nor a neighbour tells of rain."""
    scenario: Scenario | None = None

    def observed(self, summary: Summary) -> StationDays:
        """The days on which the station read its own weather, though a model may stand in for one sensor."""
        return self.combined(self.each_index(summary))

    def current(self, summary: Summary, today: date) -> StationDays:
        """With corrected model weather for the days, and the hours of today, that the station lacks."""
        days = self.combined(self.each_index(summary, today)).columns
        weather = briefing(summary, uses_model=days["basis"] > Basis.OBSERVED)
        if self.scenario:
            weather = self.scenario.applied_to(weather, days["date"])
        return StationDays(self.station, days | weather)

    def each_index(self, summary: Summary, today: date | None = None) -> dict[str, StationDays]:
        """Every index in `fire.computed`: as in `current` if `today` is given, and else as in `observed`."""
        summary = with_tables(summary, self.fire, self.station, self.hourly_stations, self.scenario)
        return {
            name: StationDays(self.station, self._part(name, summary, today)) for name in self.fire.computed
        }

    def one_part(self, name: str, summary: Summary) -> Columns:
        """The observed days of anything in `PARTS` that the summary has the rows for."""
        return self._part(name, with_tables(summary, self.fire, self.station, self.hourly_stations), None)

    def combined(self, parts: dict[str, StationDays]) -> StationDays:
        """The index that drives the classes, with the values of `fire.also` beside it."""
        index = self.fire.index
        days = blend(parts, index) if isinstance(index, Blend) else parts[index]
        others = {name: parts[name].columns["value"] for name in self.fire.also}
        return StationDays(self.station, days.columns | others) if others else days

    def hours(
        self, ranked: Ranked, forecasts: Ranked | None, days: Callable[[], StationDays]
    ) -> StationHours:
        """The index at each reading. With forecasts, model weather fills the hours that have none."""
        offset, own_series = readings.standard_offset(self.station), self.provenance.own(ranked)
        weather = complete(as_weather(own_series, offset), self.fire.entry.needs_wind)
        observed = weather["time"]
        is_forecast = np.zeros(len(observed), bool)
        if forecasts is not None and self.provenance.has_model:
            model = as_weather(self.provenance.model(ranked, forecasts), offset)
            in_gaps = complete(model_in_gaps(model, weather, own_series, offset))
            weather = with_gaps_filled(weather, in_gaps)
            is_forecast = ~np.isin(weather["time"], observed)
        value = np.full(len(is_forecast), np.nan)
        if factors := self.fire.entry.factors:
            drought = days().columns
            of_day = nearest(drought["date"].view(np.int64), weather["time"] // DAY, within=0)
            value = at_each_reading(factors[0], weather, self.fire, self.station)
            value = value * picked(drought[DROUGHT_TERM], of_day)
        elif self.fire.has_hourly_values:
            value = at_each_reading(self.fire.index_name, weather, self.fire, self.station)
        columns = {"time": weather["time"].view("datetime64[s]"), "value": value, "is_forecast": is_forecast}
        return StationHours(self.station, weather | columns)

    def _part(self, name: str, summary: Summary, today: date | None) -> Columns:
        index = PARTS[name]
        if index.factors:
            return product(*(self._part(factor, summary, today) for factor in index.factors))
        if index.hour is None:
            return self._worst_of_day(name, summary, today)
        return self._drought(summary, today) if name == DROUGHT else self._at_its_hour(name, summary, today)

    def _drought(self, summary: Summary, today: date | None) -> Columns:
        """FDI's drought term. It never blanks a day that FDI has, nor keeps one out of calibration."""
        through_holes = replace(self, fire=self.fire.model_copy(update={"max_gap": None}))
        days = through_holes._at_its_hour(DROUGHT, summary, today)
        is_unknown = np.isnan(days["value"])
        return {
            "date": days["date"],
            "value": np.where(is_unknown, self.dry_spell() if is_unknown.any() else 1, days["value"]),
            "blank": np.zeros(len(is_unknown), np.int8),
            "as_if_dry": days["as_if_dry"] | days["provisional"] | is_unknown,
            "from_neighbours": days["from_neighbours"],
            # Where a model is the source of rain by choice, its forecast is no stand-in.
            "from_model": days["from_model"] & ("rain" not in self.provenance.modelled_variables),
        }

    def _worst_of_day(self, name: str, summary: Summary, today: date | None) -> Columns:
        """An index taken at every reading."""
        own_rows = summary[name, Stream.OWN]
        own = self._if_covered(own_rows)
        if not self.provenance.has_model:
            return own
        model_rows, in_gaps = summary[name, Stream.MODEL], summary[name, Stream.MODEL_IN_GAPS]
        if today is None and not in_gaps["mended_hours"].any():
            return own
        model = self._if_covered(model_rows)
        correction = Correction.learn(model["value"], np.where(own["doubtful"], np.nan, own["value"]))
        worst = correction.apply(in_gaps["worst"]) if correction else in_gaps["worst"]
        if (mended := is_mended(in_gaps)).any():
            # Only the model's share of such a reading may be corrected.
            weather, _ = _corrected_weather(in_gaps, model_rows, own_rows, PARTS[name])
            worst = np.where(mended, at_each_reading(name, weather, self.fire, self.station), worst)
            in_gaps = _either(mended, in_gaps | weather, in_gaps)
        is_worse = np.isnan(own_rows["worst"]) | (worst > own_rows["worst"])
        joint = _either(is_worse, in_gaps | {"worst": worst}, own_rows)
        joint["issued"], joint["doubtful"] = np.fmax(in_gaps["issued"], model["issued"]), own_rows["doubtful"]
        if today is None:
            joint["afternoon_hours"] = own_rows["afternoon_hours"] + in_gaps["mended_hours"]
        else:
            hours = own_rows["afternoon_hours"] + in_gaps["afternoon_hours"]
            joint["afternoon_hours"] = np.where(np.isnan(model["value"]), hours, AFTERNOON_HOURS)
        both = self._if_covered(joint)
        is_wanted = np.isnan(own["value"]) | _is_open(own_rows, today) | (own["doubtful"] & is_worse)
        uses_model = is_wanted & ~np.isnan(worst) & ~np.isnan(both["value"])
        days, is_mended_day = _either(uses_model, both, own), mended | (in_gaps["mended_hours"] > 0)
        days["from_model"] = uses_model & is_mended_day
        is_part_observed = is_mended_day | ~np.isnan(own_rows["worst"])
        return self._with_basis(days, uses_model, is_part_observed, correction is not None)

    def _if_covered(self, rows: Columns) -> Columns:
        """The day's worst value, on the days whose afternoon was read as often as usual."""
        is_covered, is_read_once = afternoon_cover(rows)
        marked = rows | {"value": rows["worst"], "fixed_hour": is_read_once}
        return self._days(marked, {Blank.AFTERNOON_NOT_COVERED: ~is_covered})

    def _at_its_hour(self, name: str, summary: Summary, today: date | None) -> Columns:
        """An index that is read at a fixed hour."""
        index, whole = PARTS[name], read_as(name)
        own = summary[whole, Stream.OWN]
        start = given_start(whole, own, self.fire, self.station)
        if not self.provenance.has_model:
            return self._day_by_day(name, own, start)
        in_gaps, model = summary[whole, Stream.MODEL_IN_GAPS], summary[whole, Stream.MODEL]
        stand_in, is_corrected = _corrected_weather(in_gaps, model, own, index)
        is_too_early = _is_open(own, today) & (own["hour"] < self.fire.hour_of(whole) - 0.5)
        is_wanted = (own["blank"] != Blank.NOT_BLANK) | is_too_early | own["doubtful"]
        uses_model = is_wanted & (in_gaps["blank"] == Blank.NOT_BLANK)
        is_part_observed = is_mended(in_gaps) | ~(np.isnan(own["temperature"]) | is_too_early)
        if today is None and self.fire.max_gap is not None:
            uses_model &= is_part_observed
        for variable in index.variables:
            read = np.where(is_too_early, np.nan, own[variable])
            worse = _MORE_DANGEROUS[variable](read, stand_in[variable])
            stand_in[variable] = np.where(
                own["doubtful"], worse, ranking.first_known(read, stand_in[variable])
            )
        stand_in["max_temperature"] = np.fmax(stand_in["max_temperature"], own["max_temperature"])
        rows = _either(uses_model, own | in_gaps | stand_in | {"doubtful": own["doubtful"]}, own)
        rows["from_model"] = uses_model
        if index.needs_rain:
            rows["rain"], rows["rain_missing"] = in_gaps["rain"], in_gaps["rain_missing"]
            rows["from_model"] = uses_model | (in_gaps["rain_missing"] < own["rain_missing"])
        is_all_model = uses_model & ~is_part_observed
        if today is None:  # The model's weather carries the index through such a day, but gives it no value.
            rows["blank"] = np.where(is_all_model, own["blank"], rows["blank"])
        days = self._day_by_day(name, rows, start)
        days["from_model"] &= ~is_all_model  # The basis says so.
        return self._with_basis(days, uses_model & ~np.isnan(days["value"]), is_part_observed, is_corrected)

    def _day_by_day(self, name: str, rows: Columns, start: Start | None) -> Columns:
        index, count = PARTS[name], len(rows["date"])
        if index.needs_rain and self.fire.max_gap is not None:
            rows = filling.unfilled(rows)
        elif index.needs_rain:
            summaries = (with_tables(each(), self.fire, self.station) for each in self.neighbours)
            neighbours = (summary[read_as(name), Stream.OWN] for summary in summaries)
            rows = filling.filled(rows, index, neighbours, self.is_new, start)
        value, status = day_by_day(name, rows, self.fire, self.station, start)
        if name == DROUGHT:  # The mornings of days with no afternoon need it too.
            rows = rows | {"blank": np.zeros_like(rows["blank"])}
        marks = {"provisional": status == Status.SPIN_UP}
        marks["bridged"] = rows.get("bridged", False) | (status == Status.BRIDGED)
        reasons = {
            Blank.WINTER: status == Status.OFF_SEASON,
            Blank.NO_RAIN: np.isnan(rows.get("rain", value)),
            Blank.NO_ANNUAL_RAIN: np.isnan(value),
            Blank.RESTARTING: status == Status.RESTARTED,
        }
        days = self._days(rows | marks | {"value": value}, reasons)
        return readings.select(days, slice(len(value) - count, None))  # Less a new station's lead-in.

    def _days(self, rows: Columns, reasons: dict[Blank, Mask]) -> Columns:
        """The columns of a `StationDays`, from rows with a `value`. A day is blank for its first reason."""
        blank = rows["blank"].copy()
        for reason, days in reasons.items():
            blank[days & (blank == Blank.NOT_BLANK)] = reason
        known = blank == Blank.NOT_BLANK
        basis = Basis.MODEL if self.provenance.is_model_point else Basis.OBSERVED
        return {
            "value": np.where(known, rows["value"], np.nan),
            "blank": blank,
            "basis": np.where(known, basis, Basis.NONE).astype(np.int8),
            **{flag: known & rows.get(flag, False) for flag in FLAGS},
            **{column: rows[column] for column in ("date", "issued", *PEAK_COLUMNS)},
        }

    def _with_basis(
        self, days: Columns, uses_model: Mask, is_part_observed: Mask, is_corrected: bool
    ) -> Columns:
        basis = np.select(
            [~uses_model, np.isnat(days["issued"]), is_part_observed & (not self.provenance.is_model_point)],
            [days["basis"], Basis.MODEL, Basis.OBSERVED_AND_FORECAST],
            Basis.FORECAST,
        )
        marks = {"uncorrected": uses_model & (not is_corrected), "filled": days["filled"] | uses_model}
        return days | marks | {"basis": basis.astype(np.int8)}


def _corrected_weather(
    in_gaps: Columns, model: Columns, own: Columns, index: FireIndex
) -> tuple[Columns, bool]:
    """The weather of the model in gaps, corrected where it is the model's; and whether it could be."""
    weather, learnt = {}, []
    for variable in index.variables if index.hour is None else (*index.variables, "max_temperature"):
        values, is_learnt = corrected(variable, in_gaps[variable], model, own)
        is_measured = in_gaps[f"measured_{variable.removeprefix('max_')}"]
        weather[variable] = np.where(is_measured, in_gaps[variable], values)
        learnt.append(is_learnt)
    return weather, all(learnt)


def _is_open(rows: Columns, today: date | None) -> Mask:
    """Which days may yet get more readings."""
    return np.asarray(rows["date"] >= np.datetime64(today or date.max))


def _either(days: Mask, chosen: Columns, otherwise: Columns) -> Columns:
    """The rows of one table on these days, and of the other on the rest."""
    return {name: np.where(days, chosen[name], column) for name, column in otherwise.items()}
