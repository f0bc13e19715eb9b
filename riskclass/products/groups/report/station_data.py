"""The groups for other programs: CSV, GeoJSON, JSON, and a summary for the web site."""

from pathlib import Path
from typing import Any, get_args

import numpy as np
import pandas as pd
import shapely

from riskclass.cluster.diagnostics.summary import comparison_to_dict
from riskclass.i18n import Language, speaking
from riskclass.products.groups.closure import ClosureReview, Site
from riskclass.products.groups.comparisons import Regrouping, TypeAgreement
from riskclass.products.groups.findings import Findings
from riskclass.products.groups.members import Member, StationGroups
from riskclass.products.groups.redundancy import Redundancy, StandIn
from riskclass.products.groups.report import station_words as words
from riskclass.products.groups.report.style import colour_of
from riskclass.render.document import Imprint
from riskclass.render.gis import geojson_geometries, json_number, write_geojson
from riskclass.render.tables import write_csv
from riskclass.render.words import name_of


def write_station_data(
    csv: Path, geojson: Path, distances: Path, findings: Findings, imprint: Imprint
) -> None:
    rows = [_row(findings, member) for member in findings.groups.members]
    if imprint.watermark:
        rows = [row | {"note": imprint.watermark} for row in rows]
    write_csv(csv, pd.DataFrame(rows, dtype=object))
    points = geojson_geometries(shapely.Point(row["lon"], row["lat"]) for row in rows)
    write_geojson(geojson, points, [row | {"colour": colour_of(row["group"] or 0)} for row in rows])
    # As `riskclass cluster --distance precomputed` reads it.
    matrix = findings.diagnostics.distances.round(6)
    write_csv(distances, matrix.reset_index(names="station", allow_duplicates=True))


def summary(findings: Findings, imprint: Imprint) -> dict[str, Any]:
    groups, grouping = findings.groups, findings.groups.grouping
    matches = findings.redundancy.stations if findings.redundancy else []
    return {
        "year": groups.inventory.year,
        "finished": findings.is_finished,
        "issued": imprint.issued.isoformat(timespec="seconds"),
        "watermark": imprint.watermark,
        "headline": words.headline(findings),
        "method": grouping.method,
        "k": grouping.k,
        "silhouette": grouping.silhouette,
        "clear": findings.diagnostics.structure.clear,
        "points": [f"{point.lead} {point.text}" for point in words.key_points(findings)],
        "groups": [
            {
                "group": group,
                "colour": colour_of(group),
                "character": words.character(findings, group),
                "stations": [one.station.id for one in groups.with_status("clustered") if one.group == group],
                "placed": [one.station.id for one in groups.with_status("placed") if one.group == group],
            }
            for group in range(1, grouping.k + 1)
        ],
        "redundant": {one.station.id: one.stand_in.id for one in matches if one.is_close},
        "texts": {language: _texts(findings, language) for language in get_args(Language)},
    }


def _texts(findings: Findings, language: Language) -> dict[str, Any]:
    """The report is written once a year, and the site's language may change before the next."""
    members = findings.groups.members
    with speaking(language):
        return {
            "headline": words.headline(findings),
            "points": [f"{point.lead} {point.text}" for point in words.key_points(findings)],
            "characters": [words.character(findings, at + 1) for at in range(findings.groups.grouping.k)],
            "stations": {
                one.station.id: {"name": name_of(one.station), "reason": " ".join(map(str, one.reasons))}
                for one in members
            },
        }


def _row(findings: Findings, member: Member) -> dict[str, Any]:
    inventory, station, types = findings.groups.inventory, member.station, findings.types
    resembles = [one.resembles for one in types.suspects if one.member is member] if types else []
    found: dict[str, Any] = {
        "station": station.id,
        "name": name_of(station),
        "lat": station.lat,
        "lon": station.lon,
        "year": inventory.year,
        "group": member.group or None,
        "status": member.status,
        "grouped_on": " ".join(member.pollutants),
        "reason": " ".join(map(str, member.reasons)),
        "could_close": " ".join(
            one.pollutant for one in findings.reviews if any(site.station is station for site in one.proposed)
        ),
        "silhouette": json_number(findings.diagnostics.silhouettes["silhouette"].get(station.id, np.nan), 4),
        "official_type": types.types.get(station.id) if types else None,
        "behaves_like": next(iter(resembles), None),
    }
    capture = inventory.capture.loc[station.id]
    for pollutant, mean in inventory.mean.loc[station.id].items():
        found[f"{pollutant}_mean"] = json_number(mean, 4)
        found[f"{pollutant}_capture"] = None if np.isnan(mean) else json_number(capture[pollutant], 1)
    return found


def findings_to_dict(findings: Findings) -> dict[str, Any]:
    groups, inventory = findings.groups, findings.groups.inventory
    return {
        "year": inventory.year,
        "features": groups.settings.features,
        "pollutants": groups.pollutants,
        **findings.diagnostics.to_dict(),
        "labels": groups.labels.to_dict(),
        "placed": _with_status(groups, "placed"),
        "left_out": _with_status(groups, "left out"),
        "means": {station: row.dropna().to_dict() for station, row in inventory.mean.iterrows()},
        "copies": [
            {"pollutant": one.pollutant, "original": one.original.id, "copies": [at.id for at in one.copies]}
            for one in inventory.copies
        ],
        "suspect": [vars(one) | {"station": one.station.id} for one in findings.suspects],
        "review": {one.pollutant: _review_to_dict(one) for one in findings.reviews},
        "could_close": [station.id for station in findings.closing_whole],
        "redundancy": findings.redundancy and _redundancy_to_dict(findings.redundancy),
        "official_types": findings.types and _types_to_dict(findings.types),
        "change": findings.change and _change_to_dict(findings.change),
        **findings.diagnostics.checks_to_dict(),
    }


def _with_status(groups: StationGroups, status: str) -> dict[str, Any]:
    return {
        one.station.id: {"pollutants": one.pollutants, "reasons": list(map(str, one.reasons))}
        for one in groups.with_status(status)
    }


def _types_to_dict(types: TypeAgreement) -> dict[str, Any]:
    suspects = {
        one.member.station.id: {"type": one.official, "resembles": one.resembles} for one in types.suspects
    }
    return comparison_to_dict(types.comparison) | {"mislabelled": suspects}


def _change_to_dict(change: Regrouping) -> dict[str, Any]:
    moved = {one.member.station.id: {"from": one.before, "to": one.member.group} for one in change.moves}
    return {
        "since": change.year,
        "k": change.groups,
        "adjusted_rand": change.adjusted_rand,
        "moved": moved,
        "joined": [one.station.id for one in change.joined],
        "dropped": [one.station.id for one in change.dropped],
    }


def _review_to_dict(review: ClosureReview) -> dict[str, Any]:
    def ids(sites: list[Site]) -> list[str]:
        return [site.station.id for site in sites]

    limit = review.limit
    return {
        "proposed": ids(review.proposed),
        "ranking": ids(review.ranking),
        "protected": {site.station.id: site.protection for site in review.sites if site.protection},
        "thinnest": ids(review.thinnest),
        "errors": {site.station.id: site.error for site in review.sites},
        "curve": [vars(step) for step in review.curve],
        "limit": limit and {"standard": limit.standard, "period": limit.period, "value": float(limit.value)},
    }


def _redundancy_to_dict(redundancy: Redundancy) -> dict[str, Any]:
    def match(one: StandIn) -> dict[str, Any]:
        return vars(one) | {"station": one.station.id, "stand_in": one.stand_in.id, "close": one.is_close}

    return {"stations": list(map(match, redundancy.stations)), "series": list(map(match, redundancy.series))}
