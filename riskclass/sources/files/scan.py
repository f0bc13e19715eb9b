"""One pass over a table, which sorts its values by station and variable and converts their units."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from riskclass.config.files import FileSource, Reading, seconds_in
from riskclass.errors import InputError, listing
from riskclass.readings import DAY, Floats
from riskclass.sources.checks import evenly_spaced, refuse_implausible
from riskclass.sources.files.chunk import Chunk, RowGroup, RowKind
from riskclass.sources.files.headers import VAGUE_HEADERS, unit_in, variable_of
from riskclass.sources.files.layout import Layout, ValueColumn
from riskclass.sources.files.matching import StationMatcher
from riskclass.sources.files.rain import RainColumn
from riskclass.sources.files.spool import SeriesKey, Spool
from riskclass.sources.files.titles import Titles
from riskclass.sources.files.values import read_values, written_unit
from riskclass.sources.tables import Rows, Table, fold
from riskclass.sources.tables.dates import NO_TIME, Ticks
from riskclass.sources.tables.words import as_code
from riskclass.sources.units import convert, is_same_unit, is_unit, taken_apart
from riskclass.variables import VARIABLES

_TRACE = -0.1
"""How weather services write rain that was too little to measure."""

_SAMPLED_PER_GROUP = 1000
_UNSTATED = Reading()


class EnsembleError(InputError):
    """A file holds several forecasts for each time."""

    members: list[str]


class LeftOut:
    """The optional variables that could not be read from a file, each with its first fault."""

    def __init__(self, source: FileSource) -> None:
        self._source = source
        self.faults: dict[str, InputError] = {}

    @contextmanager
    def on_fault(self, variable: str | None) -> Iterator[None]:
        """Note a fault in a variable that the source can do without. Any other is raised."""
        try:
            yield
        except InputError as error:
            if variable is None or not self._source.can_do_without(variable):
                raise
            self.faults.setdefault(variable, error)


class Scan:
    def __init__(self, table: Table, source: FileSource, layout: Layout, matcher: StationMatcher) -> None:
        self.table, self.source, self.layout, self.matcher = table, source, layout, matcher
        self.left_out = LeftOut(source)
        self.unlisted: Counter[str] = Counter()
        self.unknown_variables: dict[str, None] = {}
        self.overruled_units: dict[str, None] = {}
        self._last_time = NO_TIME
        self._units: dict[tuple[str, str], str | None] = {}
        self._members: dict[str, None] = {}
        self.ends_days = layout.value_columns[-1].shift == DAY
        self._samples: dict[tuple[str, str], list[Floats]] = defaultdict(list)
        self._stated = source.columns.readings
        self._coded = {
            as_code(reading.name): (variable, reading)
            for variable, readings in self._stated.items()
            for reading in readings
            if reading.name
        }

    def into(self, spool: Spool) -> None:
        """Read the whole table. Any fault is raised here, before a single reading is handed on."""
        naming, held = None, spool.values
        for rows in self.table.chunks(self.layout.text_columns, self.layout.number_columns):
            naming = naming or self._station_naming(rows)
            self._require_one_member(rows)
            self._add(rows, *naming, spool)
        if naming is None:
            raise self.table.no_rows()
        if spool.values == held and self.unlisted:
            raise self.matcher.none_listed(self.table.path, list(self.unlisted))
        if spool.values == held and self.left_out.faults:
            raise next(iter(self.left_out.faults.values()))
        if spool.values == held:
            raise InputError(
                f"{self.table.path} has no variable that is known; it has {listing(self.unknown_variables)}. "
                "Say which is which under `columns`, as in `no2: CODE`."
            )
        for (variable, column), samples in self._samples.items():
            with self.left_out.on_fault(variable):
                refuse_implausible(np.concatenate(samples), variable, f"{self.table.path}, column '{column}'")

    def _require_one_member(self, rows: Rows) -> None:
        if column := self.layout.roles.get("member"):
            self._members |= dict.fromkeys(filter(None, rows[column].distinct[0]))
        if len(self._members) > 1:
            error = EnsembleError(
                f"{self.table.path} holds an ensemble, with members {listing(self._members)} in column "
                f"'{column}', and a station takes one value for each time. Choose the control run or another "
                f"member, as in `where: {{{column}: {next(iter(self._members))}}}`."
            )
            error.members = list(self._members)
            raise error

    def _station_naming(self, rows: Rows) -> tuple[str | None, str]:
        """The column that names each row's station, or else the one station of the whole file."""
        columns = {name: list(filter(None, rows[name].distinct[0])) for name in self.layout.station_columns}
        if self.source.columns.station:
            return next(iter(columns)), ""
        matching = [name for name, texts in columns.items() if any(map(self.matcher.match, texts))]
        # An `id` or `name` column that matches no station is about something else.
        column = next(iter(matching + [name for name in columns if fold(name) not in VAGUE_HEADERS]), None)
        several = column is not None and len(columns[column]) > 1
        if self.source.station:
            if several and fold(str(column)) not in VAGUE_HEADERS:
                raise InputError(
                    f"{self.table.path} has several stations in column '{column}' "
                    f"({listing(columns[str(column)])}), but the source names one `station`. "
                    "Remove that, or pick the station's rows with `where`."
                )
            return None, self.matcher.require(self.source.station)
        if matching or several:
            return column, ""
        path = self.table.path
        titled = next(filter(None, map(self.matcher.match, Titles(self.table).station_names)), None)
        if station := self.matcher.match_sheet(self.table) or self.matcher.match_path(path) or titled:
            return None, station
        if column and not "".join(columns[column]).isdigit():
            return column, ""
        return None, (None if column else self.matcher.only_station(path)) or path.name.partition(".")[0]

    def _add(self, rows: Rows, station_column: str | None, station: str, spool: Spool) -> None:
        rows, of_optional = self._optional_apart(self._wanted(rows, station_column))
        for variable, its_rows in of_optional.items():
            with self.left_out.on_fault(variable):
                chunk = Chunk(its_rows, self.layout.roles, station_column, self._last_time)
                self._add_chunk(chunk, station, variable, spool)
        if len(rows):
            chunk = Chunk(rows, self.layout.roles, station_column, self._last_time)
            self._last_time = int(chunk.times.ticks[-1])
            self._add_chunk(chunk, station, None, spool)

    def _add_chunk(self, chunk: Chunk, station: str, variable: str | None, spool: Spool) -> None:
        """`station` is that of the whole file, and `variable` that of all these rows, where there is one."""
        self.ends_days |= chunk.times.ends_days
        for value_column in self.layout.value_columns:
            name = value_column.station or station
            if not chunk.names_stations and not self.matcher.match(name):
                if value_column.station or value_column is self.layout.value_columns[0]:
                    self.unlisted[name] += len(chunk.rows)
                continue
            with self.left_out.on_fault(value_column.stored_as):
                values = read_values(chunk.rows, value_column, variable or value_column.variable, self.source)
                chunk.require_time_and_station(values)
                for kind, group in chunk.groups(value_column.unit_column).items():
                    key, ticks, converted = self._key(chunk, value_column, kind, group, values[group.rows])
                    spans = [(self.matcher.match(own or name) or "", span) for own, span in group.stations]
                    if chunk.zones and key.is_utc:
                        stations = self.matcher.stations
                        ticks = np.concatenate(
                            [chunk.in_utc(group, span, ticks[span], stations[one]) for one, span in spans]
                        )
                    spool.add(key, ticks, converted, spans)

    def _optional_apart(self, rows: Rows) -> tuple[Rows, dict[str, Rows]]:
        """Where a column says what each row holds, take out each optional variable's rows to fail alone."""
        if not len(rows) or "variable" not in self.layout.roles:
            return rows, {}
        names, codes = rows[self.layout.roles["variable"]].distinct
        meant = np.array([meaning[0] if meaning else "" for meaning in map(self._meaning, names)])
        optional = [name for name, variable in VARIABLES.items() if variable.optional and name in meant]
        if not optional:
            return rows, {}
        others = rows.take(~np.isin(meant, optional)[codes])
        return others, {name: rows.take((meant == name)[codes]) for name in optional}

    def _wanted(self, rows: Rows, station_column: str | None) -> Rows:
        """Leave out the rows of unlisted stations and unknown variables, whatever else they hold."""
        if station_column:
            names, codes = rows[station_column].distinct
            listed = np.array([not name or self.matcher.match(name) is not None for name in names])
            if not listed.all():
                counts = np.bincount(codes)
                self.unlisted.update({names[code]: int(counts[code]) for code in np.flatnonzero(~listed)})
                rows = rows.take(listed[codes])
        if len(rows) and (column := self.layout.roles.get("variable")):
            names, codes = rows[column].distinct
            known = np.array([self._meaning(name) is not None for name in names])
            self.unknown_variables |= {name: None for name in names if name and not self._meaning(name)}
            rows = rows.take(known[codes])
        return rows

    def _meaning(self, name: str) -> tuple[str, Reading] | None:
        if self._coded and (coded := self._coded.get(as_code(name))):
            return coded
        variable = variable_of(name)
        return (variable, self._stated.get(variable, [_UNSTATED])[0]) if variable else None

    def _key(
        self, chunk: Chunk, value_column: ValueColumn, kind: RowKind, group: RowGroup, values: Floats
    ) -> tuple[SeriesKey, Ticks, Floats]:
        """A group's key, its times, and its values in the stored unit."""
        variable, reading = self._meaning(kind.variable) or (str(value_column.variable), value_column.reading)
        if reading == _UNSTATED:
            reading = self._stated.get(variable, [reading])[0]
        stored_as = reading.stored_as(variable)
        written = self._unit(value_column, variable, kind)
        unit = taken_apart(reading.unit or written or "", variable)
        if np.isfinite(values).any():  # Rows without values often have no unit either.
            values = self._converted(values, value_column.column, variable, reading, written)
            sample = values[evenly_spaced(len(values), _SAMPLED_PER_GROUP)].copy()
            self._samples[stored_as, value_column.column].append(sample)
        rain = None
        if VARIABLES[variable].is_total:
            rain = RainColumn.of(kind.variable or value_column.column, reading.cumulative, unit.seconds)
        stated, times = reading.period or self.source.period, chunk.times
        period = seconds_in(stated) if stated else kind.period
        is_statistic = bool(reading.statistic or VARIABLES[variable].extreme_of)
        goes_by_date = bool(reading.at) or (is_statistic and VARIABLES[variable].domain == "weather")
        key = SeriesKey(
            variable=stored_as,
            at=reading.at,
            period=period,
            is_utc=(times.offset is not None or chunk.zones is not None) and not goes_by_date,
            has_clock=times.has_clock,
            issued=kind.issued,
            issued_is_utc=chunk.issued_is_utc,
            sheet=self.table.sheet,
            monitor=kind.monitor,
            is_statistic=is_statistic and goes_by_date,
            rain=rain,
        )
        ticks = times.ticks[group.rows] if goes_by_date else group.ticks
        return key, ticks + value_column.shift if value_column.shift else ticks, values

    def _converted(
        self, values: Floats, column: str, variable: str, reading: Reading, written: str | None
    ) -> Floats:
        said = taken_apart(written, variable) if written and is_unit(variable, written) else None
        unit = taken_apart(reading.unit or written or "", variable)
        if said and not (is_same_unit(unit.plain, said.plain) and unit[1:] == said[1:]):
            self.overruled_units[
                f"column '{column}' says {written}, but was read as {reading.unit}, "
                f"as the config says. If the file is right, correct the `unit` of {variable}."
            ] = None
        if (scale := reading.scale or unit.scale) != 1:
            values = np.round(values * scale, 10)
        try:
            values = convert(values, variable, unit.plain or None)
        except InputError as error:
            raise InputError(f"{self.table.path}, column '{column}': {error}") from None
        return np.where(values == _TRACE, 0, values) if VARIABLES[variable].is_total else values

    def _unit(self, value_column: ValueColumn, variable: str, kind: RowKind) -> str | None:
        if kind.unit:
            return kind.unit if is_unit(variable, kind.unit) else unit_in(kind.unit, variable) or kind.unit
        if (column := value_column.column, variable) not in self._units:
            self._units[column, variable] = written_unit(self.table, column, variable)
        return unit_in(kind.variable, variable) or self._units[column, variable]
