"""Faults to put into real pollutant records, and the trial that scores what the checks make of them."""

from collections import Counter, defaultdict
from dataclasses import replace
from datetime import UTC, date, timedelta

import numpy as np

from riskclass.products.air.forecast import LEARNING_DAYS, estimated
from riskclass.products.air.index import EUROPEAN, LOWEST_BOUND_SHOWN
from riskclass.products.air.jobs.stations import STAND_INS, air_stations
from riskclass.products.air.records import make_records
from riskclass.project import Project
from riskclass.ranking import rank_series

SCALES = {name: scales[0] for name, scales in EUROPEAN.scales.items()}
SLOT = 90 * 24
"""Each instrument gets at most one fault in this many readings."""


def between(rng, low, high):
    """Evenly on a logarithmic scale."""
    return np.exp(rng.uniform(np.log(low), np.log(high)))


def _level(rng, edges):
    return round(between(rng, edges[0] / 2, 4 * edges[-1]))


def _gain(rng):
    return between(rng, 2, 10) ** rng.choice([-1, 1])


# The shortest and longest fault in hours, and its readings from the true ones and the pollutant's band edges.
FAULTS = {
    "stuck at its last value": (12, 720, lambda rng, true, edges: true[0]),
    "stuck at any value": (6, 720, lambda rng, true, edges: _level(rng, edges)),
    "nearly stuck": (24, 720, lambda rng, true, edges: _level(rng, edges) + rng.integers(0, 2, len(true))),
    "zeros": (12, 1440, lambda rng, true, edges: 0),
    "code for missing": (1, 72, lambda rng, true, edges: rng.choice([-9.9, 999, 999.9])),
    "spike": (1, 3, lambda rng, true, edges: true + between(rng, edges[2], 5 * edges[-1])),
    "step in gain": (24, 720, lambda rng, true, edges: true * _gain(rng)),
    "step in zero": (24, 720, lambda rng, true, edges: true + between(rng, edges[1], 2 * edges[-1])),
    "drift": (720, 1440, lambda rng, true, edges: true * _gain(rng) ** np.linspace(0, 1, len(true))),
}


def with_faults(stored, rng):
    """One station's series with faults in them, and the kind and the times of each. None overlap."""
    series = {one.variable: replace(one, value=one.value.copy()) for one in stored}
    names = sorted(series.keys() & SCALES.keys())
    first, last = min(one.time[0] for one in stored), max(one.time[-1] for one in stored)
    hour, faults = np.timedelta64(3600, "s"), []
    for slot in np.arange(first, last - SLOT * hour // 2, SLOT * hour):
        kind, one = rng.choice(list(FAULTS)), series[rng.choice(names)]
        shortest, longest, make = FAULTS[kind]
        hours = round(between(rng, shortest, longest))
        start = slot + rng.integers(48, SLOT - hours - 48) * hour
        rows = slice(*np.searchsorted(one.time, [start, start + hours * hour]))
        if rows.stop - rows.start >= 0.75 * hours:
            one.value[rows] = np.round(make(rng, one.value[rows], SCALES[one.variable].edges), 1)
            faults.append((kind, one.time[rows][0], one.time[rows][-1]))
    return list(series.values()), faults


def daily_index(records):
    """Each day's index on the pollutants that the station measures, and whether it is whole or in doubt."""
    own = {name: record for name, record in records.items() if name in SCALES}
    band = np.max(
        [SCALES[name].bands(np.fmax.reduce(one.hourly, axis=1)) for name, one in own.items()], axis=0
    )
    is_whole = np.all([(one.day_hours >= 18) & ~one.doubtful for one in own.values()], axis=0)
    in_doubt = np.any([one.doubtful for one in own.values()], axis=0)
    return band, is_whole, in_doubt


def _up_to(record, row):
    """The days that an estimate for this one learns from."""
    rows = slice(max(row - LEARNING_DAYS, 0), row + 1)
    names = ("hourly", "daily", "day_total", "day_hours", "doubtful")
    return replace(record, **{name: getattr(record, name)[rows] for name in names})


def estimated_band(name, own, neighbours, row):
    """As `AirStation.estimate`, on records that are already read."""
    reporting = [one[name] for one in neighbours if name in one and one[name].undoubted.day_hours[row]]
    record = estimated(_up_to(own[name], row), [_up_to(one, row) for one in reporting[:STAND_INS]])
    return SCALES[name].bands(np.fmax.reduce(record.hourly[-1])) if record else 0


def trial(config, folder, seed, years):
    """For each kind of fault, how many days it moves by two bands or more, and what becomes of them.

    They are `right` if within one band of the truth or blank. Of the others, some are published as a true
    `lower bound`, and some are marked as `in doubt`. `unaided` are those that would be right if no
    pollutant were estimated from the neighbours.
    """
    rng, project, span = (
        np.random.default_rng(seed),
        Project.open(config),
        (date(years[0], 1, 1), date(years[1], 12, 31)),
    )
    (folder / config.name).write_text(config.read_text(encoding="utf-8"), encoding="utf-8")
    faulty, expected = Project.open(folder / config.name), {}
    faulty.store.create()
    for one in air_stations(project):
        stored = project.store.readings.read(one.station.id)
        series, faults = with_faults(stored, rng)
        faulty.store.log.set_spans(faulty.store.readings.write(one.station.id, series).spans)
        truth, unchecked = (
            daily_index(make_records(rank_series(each), SCALES, one.station, *span))[0]
            for each in (stored, series)
        )
        expected[one.station.id] = truth, np.abs(unchecked - truth) >= 2, faults
    counts = defaultdict(Counter)
    network = air_stations(faulty)
    records = {one.station.id: one.measured(*span) for one in network}
    for one in network:
        truth, is_moved, faults = expected[one.station.id]
        own, near = records[one.station.id], [records[other.station.id] for other in one.close_by(network)]
        measured, is_whole, in_doubt = daily_index(own)
        band = measured.copy()
        for row in np.flatnonzero(is_moved & (measured > 0)).tolist():
            day = span[0] + timedelta(row)
            for name in {fault.variable for fault in one.faults(day, day)} & SCALES.keys():
                if (estimate := estimated_band(name, own, near, row)) >= LOWEST_BOUND_SHOWN:
                    band[row] = max(band[row], estimate)
        is_right, unaided = (
            (~is_whole & (shown < LOWEST_BOUND_SHOWN)) | (np.abs(shown - truth) <= 1)
            for shown in (band, measured)
        )
        is_bound = ~is_right & ~is_whole & (band < truth)
        outcomes = {"right": is_right, "lower bound": is_bound, "in doubt": ~is_right & ~is_bound & in_doubt}
        outcomes["unaided"] = unaided
        for kind, *ends in faults:
            first, last = (
                (one.station.day_at(end.item().replace(tzinfo=UTC)) - span[0]).days for end in ends
            )
            days = first + np.flatnonzero(is_moved[first : last + 1])
            counts[kind]["moved"] += len(days)
            counts[kind].update({name: int(mask[days].sum()) for name, mask in outcomes.items()})
    return counts


def untouched(project):
    """The shares of the stored readings that are set aside, and that are in doubt."""
    stored = kept = doubtful = 0
    for station, checked in project.checked().items():
        stored += sum(map(len, project.store.readings.read(station)))
        for series in checked.ranked(()).values():
            kept, doubtful = kept + len(series["time"]), doubtful + series["doubtful"].sum()
    return 1 - kept / stored, doubtful / stored
