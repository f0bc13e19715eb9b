"""A day's air for other programs: GeoJSON of the stations, and a summary for alerts and the web site."""

from pathlib import Path
from typing import Any

import shapely

from riskclass.i18n import _
from riskclass.products.air.day import AirDay, StationAir
from riskclass.products.air.index import Breakpoints
from riskclass.products.air.peaks import Peak
from riskclass.products.air.report.words import basis_of, headline, wording_of
from riskclass.render.document import Imprint
from riskclass.render.gis import geojson_geometries, write_geojson
from riskclass.render.words import name_of


def air_summary(air: AirDay, imprint: Imprint) -> dict[str, Any]:
    worst = _station(air, air.worst) if air.worst else {}
    return {
        "date": air.day.isoformat(),
        "issued": imprint.issued.isoformat(timespec="seconds"),
        "measured_until": air.until and air.until.isoformat(timespec="seconds"),
        "watermark": imprint.watermark,
        "headline": headline(air),
        "basis": basis_of(air),
        "scale": air.index.name,
        **{key: worst.get(key) for key in ("index", "aqi", "band", "pollutant", "station")},
        "stations": [_station(air, one) for one in air.stations],
        "thresholds": [
            {
                "station": one.station.id,
                "kind": exceedance.threshold.kind,
                "pollutant": exceedance.threshold.limit.pollutant,
                "period": exceedance.threshold.limit.period,
                "threshold": float(exceedance.threshold.limit.value),
                "unit": exceedance.threshold.limit.unit,
                "value": round(exceedance.peak, 2),
                "doubtful": exceedance.is_doubtful,
            }
            for one in air.stations
            for exceedance in one.exceedances
        ],
        "suspect": [fault.as_json() for one in air.stations for fault in one.faults],
    }


def write_air_geojson(air: AirDay, imprint: Imprint, path: Path) -> None:
    points = [shapely.Point(one.station.lon, one.station.lat) for one in air.stations]
    properties = []
    for one in air.stations:
        row = {"date": air.day.isoformat(), **_station(air, one), **dict.fromkeys(air.pollutants)}
        row |= {name: _rounded(peak) for name, peak in one.peaks.items()}
        row["colour"] = wording_of(air.index).bands[one.grade.shown].colour
        properties.append(row | {"watermark": imprint.watermark} if imprint.watermark else row)
    write_geojson(path, geojson_geometries(points), properties)


def _rounded(peak: Peak) -> float:
    """A US value is cut as its AQI was, so that the two agree."""
    return (
        float(peak.scale.truncated(peak.value))
        if isinstance(peak.scale, Breakpoints)
        else round(peak.value, 2)
    )


def _station(air: AirDay, one: StationAir) -> dict[str, Any]:
    peak = one.responsible if one.grade.shown else None
    return {
        "station": one.station.id,
        "name": name_of(one.station),
        "index": one.grade.shown or None,
        "aqi": one.grade.aqi,
        "at_least": one.grade.band or None,
        "band": _(wording_of(air.index).bands[one.grade.shown].name),
        "pollutant": peak and peak.pollutant,
        "value": peak and _rounded(peak),
        "unit": peak and peak.scale.unit,
        "doubtful": bool(peak and peak.is_doubtful),
        "estimated": one.grade.is_estimated,
        "complete": one.grade.is_complete,
        "lacking": ", ".join("/".join(group) for group in one.lacking),
        "basis": one.basis,
        "corrected": one.is_corrected,
    }
