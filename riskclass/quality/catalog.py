"""The checks of each domain, in the order in which they run."""

from riskclass.quality import agreement, air, anemometers, codes, departures, gauges, jumps, stuck
from riskclass.quality.check import ComparisonCheck, SensorCheck

REVISION = 2
"""Raise it when a check changes, so that stored verdicts are reached again."""

SENSOR_CHECKS: dict[str, tuple[SensorCheck, ...]] = {
    "weather": (
        codes.rows_of_zeros,
        codes.missing_codes,
        stuck.repeated_rows,
        stuck.unchanging,
        stuck.day_without_range,
        agreement.on_dew_point_too(stuck.frozen_probe),
        stuck.frozen_thermometer,
        agreement.on_dew_point_too(stuck.frozen_hygrometer),
        anemometers.jammed,
        anemometers.frozen,
        agreement.on_dew_point_too(codes.too_dry),
        jumps.temperature_and_wind,
        agreement.on_dew_point_too(jumps.humidity),
        agreement.on_dew_point_too(agreement.too_humid_for_the_heat),
        agreement.out_of_order,
        agreement.rain_in_dry_air,
    ),
    "air": air.SENSOR_CHECKS,
}

COMPARISONS: dict[str, tuple[ComparisonCheck, ...]] = {
    "weather": (departures.departures, gauges.gauges),
    "air": air.COMPARISONS,
}
