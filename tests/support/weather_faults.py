"""A seeded trial: faults go into weather, and each day's class is compared with the true one."""

from dataclasses import replace

import numpy as np
import pandas as pd

from riskclass.cluster import OptimalBreaks
from riskclass.products.fire.jobs.stations import observed_days
from riskclass.quality.verdicts import covered, key_of
from riskclass.readings import DAY, HOUR, standard_offset
from tests.support.weather_records import SOURCE, project_with, series_of

T, H, W, R = "temperature", "humidity", "wind_speed", "rain"
HOURS = (6, 12, 24, 72, 240, 720)
SPACING = 150
"""Days from one fault of a station to the next."""


def _ramp(values):
    return np.linspace(0, 1, len(values))


def _either(random, low, high):
    return random.choice([-1, 1]) * random.uniform(low, high)


# Each kind has the variables that it strikes, its lengths in hours, and what it makes of their values.
FAULTS = {
    "humidity at 100 %": ([H], HOURS, lambda x, r: np.full_like(x, r.choice([100, 99]))),
    "humidity at 1 %": ([H], HOURS, lambda x, r: np.full_like(x, r.choice([0, 1, 2]))),
    "frozen hygrometer": ([H], HOURS, lambda x, r: x[0] + r.integers(0, 2, len(x)) * r.integers(2)),
    "frozen thermometer": ([T], HOURS, lambda x, r: x[0] + r.integers(0, 2, len(x)) * r.choice([0, 0.1])),
    "frozen probe": ([T, H], HOURS, lambda x, r: x[0] + r.integers(0, 2, len(x)) * r.choice([0, 0.1])),
    "dead anemometer": ([W], HOURS, lambda x, r: r.integers(0, 2, len(x)) * r.choice([0, 0.1, 0.36, 1])),
    "frozen anemometer": ([W], HOURS, lambda x, r: x[0] + r.integers(0, 2, len(x)) * r.choice([0, 0.36])),
    "repeated rows": ([T, H, W], HOURS, lambda x, r: np.full_like(x, x[0])),
    "rows of zeros": ([T, H, W], HOURS, lambda x, r: np.zeros_like(x)),
    "wind code": ([W], (1, 6, 72), lambda x, r: np.full_like(x, r.choice([99, 99.9, 99.9 * 1.852]))),
    "wind spike": ([W], (1,), lambda x, r: x + r.uniform(50, 180)),
    "humidity spike": ([H], (1,), lambda x, r: np.full_like(x, r.choice([0, 1, 3, 100]))),
    "temperature spike": ([T], (1,), lambda x, r: x + _either(r, 15, 30)),
    "temperature step": ([T], HOURS, lambda x, r: x + _either(r, 8, 20)),
    "humidity step": ([H], HOURS, lambda x, r: x + _either(r, 25, 50)),
    "wind step": ([W], HOURS, lambda x, r: x * r.choice([0.1, 1 / 3.6, 3.6])),
    "humidity drift": ([H], (720, 1440), lambda x, r: x + _ramp(x) * _either(r, 25, 50)),
    "wind drift": ([W], (720, 1440), lambda x, r: x * (1 - _ramp(x) * r.uniform(0.7, 1))),
}
RAIN_FAULTS = {
    "rain code": ([R], (1, 72), lambda x, r: np.full_like(x, r.choice([99.9, 888, 999, 999.9]))),
    "false downpour": ([R], (1,), lambda x, r: x + r.uniform(20, 150)),
    "stuck gauge": ([R], (72, 240, 720), lambda x, r: np.full_like(x, r.integers(1, 10))),
    "chattering gauge": ([R], (72, 240, 720), lambda x, r: x + 0.2 * r.poisson(r.uniform(3, 30), len(x))),
    "blocked gauge": ([R], (240, 720), lambda x, r: np.zeros_like(x)),
}
_POSSIBLE = {T: (-90, 60), H: (0, 100), W: (0, 300), R: (0, 1000)}
_MEMORY = 30
"""The days after a fault of rain that are scored with it."""


def daily_values(folder, series, settings, checked):
    """The index by station and day. `keep` puts back all that the checks would take."""
    keep = [] if checked else [{"station": name} for name in dict.fromkeys(one.station for one in series)]
    project = project_with(folder, series, **{"fire": {"index": "fdi"}} | settings, keep=keep)
    days = {
        one.station.id: pd.Series(one.table["value"].to_numpy(), one.day) for one in observed_days(project)
    }
    return pd.concat(days), project


def as_daily_table(series, offset=2 * HOUR):
    """What a logger would make of these readings: each day's extremes and means. Its gusts are made up."""
    table = []
    for one in series:
        days = pd.Series(one.value, one.time + np.timedelta64(offset, "s")).resample("D")
        columns = {one.variable: days.mean()}
        if one.variable == W:
            columns["wind_gust_max"] = 1.7 * days.max()
        else:
            columns |= {f"{one.variable}_max": days.max(), f"{one.variable}_min": days.min()}
        start = days.mean().index - np.timedelta64(offset, "s")
        table += series_of(one.station, start, {name: each.round(1) for name, each in columns.items()}, DAY)
    return table


def set_aside(project, series):
    """How many readings the checks take from each station's sensors."""
    checked, counts = project.checked(), {}
    for one in series:
        faults = [
            each for each in checked[one.station].verdicts if each.key == key_of(one) and each.set_aside
        ]
        is_aside = covered(one.time.view(np.int64), [(each.first, each.last) for each in faults])
        counts[one.station, one.variable] = counts.get((one.station, one.variable), 0) + is_aside.sum()
    return pd.Series(counts)


class Trial:
    def __init__(self, folder, series, settings, faults=FAULTS, stored=list):
        """`stored` turns the readings into what the station reports."""
        self.stored = stored
        self.folder, self.series, self.settings, self.faults = folder, series, settings, faults
        self.truth, self.project = daily_values(folder / "truth", stored(series), settings, checked=False)
        self.truth = self.truth.dropna()
        self.classes = OptimalBreaks(k=5).fit(self.truth.to_numpy()[:, np.newaxis])

    def class_of(self, values):
        known = values.dropna()
        return pd.Series(self.classes.predict(known.to_numpy()[:, np.newaxis]), known.index)

    def run(self, seed):
        """A row for each day that a fault moves by two classes or more, and whether the checks mend it."""
        random, faults = np.random.default_rng(seed), []
        series = [one for one in self.series if one.source != SOURCE]
        for name, station in self.project.stations.items():
            own = {one.variable: one for one in self.series if (one.station, one.source) == (name, SOURCE)}
            if {T, H, W}.union(*(struck for struck, _, _ in self.faults.values())) <= own.keys():
                faults += self._break(own, station, random)
            series += own.values()
        raw, checked = (
            self.class_of(
                daily_values(self.folder / f"{seed}-{on}", self.stored(series), self.settings, on)[0]
            )
            for on in (False, True)
        )
        days = pd.DataFrame(faults, columns=["station", "day", "kind", "hours", "running"])
        days = days.set_index(["station", "day"]).rename_axis([None, None])
        truth = self.class_of(self.truth)
        days = days.assign(truth=truth, raw=raw, checked=checked)
        days = days[abs(days.raw - days.truth) >= 2]
        return days.assign(mended=~(abs(days.checked - days.truth) > 1))

    def _break(self, own, station, random):
        """Put faults into a station's series. Half take in the worst day of their time."""
        truth, offset, faults = self.truth[station.id], standard_offset(station), []
        for begin in range(40 + random.integers(SPACING), len(truth) - 70, SPACING):
            stretch = truth.iloc[begin : begin + 60]
            day = stretch.idxmax() if random.random() < 0.5 else stretch.index[0]
            kind = random.choice(list(self.faults))
            variables, lengths, spoil = self.faults[kind]
            hours, is_running = random.choice(lengths), random.random() < 0.25
            afternoon = np.datetime64(day, "s") + 15 * HOUR - offset
            # A short fault is centred on the afternoon. A long one may start just before it.
            lead = hours // 2 if hours <= 12 else random.integers(4, hours - 3)
            start = afternoon - lead * HOUR
            end = afternoon + 3 * HOUR if is_running and hours > 1 else start + hours * HOUR
            for variable in variables:
                one = own[variable]
                first, last = np.searchsorted(one.time, [start, end])
                if hours == 1:
                    first = np.searchsorted(one.time, start - HOUR)
                    last = first + 1
                value = one.value.copy()
                if first < last <= len(value):
                    value[first:last] = np.clip(spoil(value[first:last], random), *_POSSIBLE[variable])
                own[variable] = replace(one, value=value)
            if is_running:  # The record stops, for longer than any check looks ahead.
                for variable, one in own.items():
                    own[variable] = one.take(
                        (one.time < end + 2 * HOUR * (hours == 1)) | (one.time > end + 10 * DAY)
                    )
            first_day, last_day = ((edge + offset).astype("M8[D]") for edge in (start, end))
            if variables == [R] and not is_running:
                last_day += _MEMORY
            faults += [
                (station.id, each, kind, hours, is_running) for each in pd.date_range(first_day, last_day)
            ]
        return list({fault[:2]: fault for fault in faults}.values())
