"""Which column of a table holds what, from the source's settings, a publisher's preset and the headers."""

from dataclasses import dataclass, field, replace

from riskclass.config.files import FileSource, Reading
from riskclass.errors import InputError
from riskclass.readings import HOUR
from riskclass.sources.files.headers import (
    ROLES,
    guessed_variable,
    resembled_variable,
    statistic_of,
    variable_in_name,
    variable_of,
)
from riskclass.sources.files.matching import StationMatcher
from riskclass.sources.files.roles import find_roles, hour_in, is_daily, require_times
from riskclass.sources.files.titles import Titles
from riskclass.sources.tables import Table, fold
from riskclass.variables import VARIABLES


@dataclass(frozen=True)
class ValueColumn:
    """A column of values."""

    column: str
    variable: str | None = None
    """None where the `variable` column says."""
    reading: Reading = field(default_factory=Reading)
    station: str | None = None
    """The file's name for the station, where the column belongs to one."""
    flag: str | None = None
    unit_column: str | None = None
    shift: int = 0
    """Seconds to add to the row's time."""

    @property
    def stored_as(self) -> str | None:
        return self.variable and self.reading.stored_as(self.variable)


@dataclass(frozen=True)
class Layout:
    roles: dict[str, str]
    """The columns that are not values, such as `time`."""
    value_columns: list[ValueColumn]
    station_columns: list[str]
    """Those that may name each row's station, likeliest first."""
    notes: list[str]

    @property
    def number_columns(self) -> list[str]:
        return [one.column for one in self.value_columns]

    @property
    def text_columns(self) -> list[str]:
        of_values = (name for one in self.value_columns for name in (one.flag, one.unit_column))
        filters = (name for one in self.value_columns for name in one.reading.where)
        roles = (name for role, name in self.roles.items() if role not in {"value", "first_hour"})
        return [*roles, *self.station_columns, *filter(None, of_values), *filters]


def find_layout(table: Table, source: FileSource, matcher: StationMatcher) -> Layout:
    roles = find_roles(table, source)
    require_times(table, roles)
    notes: list[str] = []
    if "first_hour" in roles:
        value_columns = _hour_columns(table, source, roles)
    elif "value" in roles and (
        "variable" in roles
        or source.columns.value
        or source.variable
        or roles["value"] == "2"
        or Titles(table).variable
    ):
        variable = _variable_of_file(table, source, roles)
        flag, unit = roles.get("flag"), roles.get("unit")
        value_columns = [ValueColumn(roles["value"], variable, flag=flag, unit_column=unit)]
    else:
        roles = {role: name for role, name in roles.items() if role not in {"variable", "value"}}
        by_station = _station_columns(table, source, roles, matcher)
        value_columns = by_station or _variable_columns(table, source, roles, notes)
    if source.columns.station:
        candidates = [roles["station"]]
    elif value_columns[0].station:
        candidates = []
    else:
        candidates = list(dict.fromkeys(filter(None, map(table.find, ROLES["station"]))))
    ignored = set(map(table.find, source.ignore))
    return Layout(roles, value_columns, [name for name in candidates if name not in ignored], notes)


def is_row_number(table: Table, name: str) -> bool:
    """`No` at the left edge counts rows, and is not nitric oxide."""
    return name == table.names[0] and fold(name) == "no"


def _hour_columns(table: Table, source: FileSource, roles: dict[str, str]) -> list[ValueColumn]:
    first = table.names.index(roles["first_hour"])
    flag = table.names.index(roles["flag"]) - first if "flag" in roles else 0
    step = 2 if abs(flag) == 1 else 1
    places = range(first, first + 24 * step, step)
    if places[-1] + max(flag, 0) >= len(table.names):
        raise InputError(
            f"{table.path} has fewer than 24 hours from column '{roles['first_hour']}'. Check `first_hour`."
        )
    # Hours counted from 1 are stamped at their end, and 24:00 then tells the reader so.
    start = 0 if hour_in(roles["first_hour"]) == 0 or source.stamp == "start" else 1
    variable = _variable_of_file(table, source, roles)
    return [
        ValueColumn(
            table.names[place],
            variable,
            flag=table.names[place + flag] if flag else None,
            unit_column=roles.get("unit"),
            shift=hour * HOUR,
        )
        for hour, place in enumerate(places, start)
    ]


def variable_of_table(table: Table) -> str | None:
    """The one variable that the titles, a row under the header or the file's name give."""
    rows = ({variable_of(cell) for cell in row[1:] if cell} for row in table.heading.labels)
    labelled = next((found.pop() for found in rows if len(found) == 1 and None not in found), None)
    return Titles(table).variable or labelled or variable_in_name(table.path.name)


def _variable_of_file(table: Table, source: FileSource, roles: dict[str, str]) -> str | None:
    if "variable" in roles:
        return None
    if variable := source.variable or variable_of_table(table):
        return variable
    raise InputError(
        f"Nothing says what {table.path} measures. Put that in the file's name, or tell the source, "
        "as in `variable: no2`."
    )


def _station_columns(
    table: Table, source: FileSource, roles: dict[str, str], matcher: StationMatcher
) -> list[ValueColumn]:
    """One variable, with a column for each station."""
    names = [name for name in table.names if name not in roles.values()]
    has_variables = any(not source.can_do_without(one) for one in map(variable_of, names) if one)
    variable = source.variable or (None if has_variables else variable_of_table(table))
    if not variable or not any(map(matcher.match, names)):
        return []
    ignored = set(map(table.find, source.ignore))
    return [ValueColumn(name, variable, station=name) for name in names if name not in ignored]


def _variable_columns(
    table: Table, source: FileSource, roles: dict[str, str], notes: list[str]
) -> list[ValueColumn]:
    """A column for each variable: those that the source names, and others with a usual header."""
    stated = source.columns.readings
    statistics = {name: found for name in table.names if (found := statistic_of(name))}
    if statistics and not is_daily(table, roles):
        # Among hours, a day's mean or extreme is read only on request.
        asked = {table.find(one.name) for many in stated.values() for one in many if one.name}
        statistics = {
            name: one for name, one in statistics.items() if name in asked and "daily" in fold(name)
        }

    def described(name: str, variable: str, reading: Reading) -> ValueColumn:
        """In a daily table the header tells the statistic, unless the source says how it was measured."""
        if name in statistics and not (reading.at or reading.statistic) and statistics[name][0] == variable:
            reading = reading.model_copy(update={"statistic": statistics[name][1]})
        where = {table.require(header): values for header, values in reading.where.items()}
        return ValueColumn(name, variable, reading.model_copy(update={"where": where}))

    value_columns = [
        described(table.require(reading.name), variable, reading)
        for variable, readings in stated.items()
        for reading in readings
        if reading.name
    ]
    for value_column in value_columns:
        table.refuse_twins(value_column.column)
    named = {value_column.variable for value_column in value_columns}
    taken = {*roles.values(), *(one.column for one in value_columns), *map(table.find, source.ignore)}
    for name in table.names:
        variable = statistics[name][0] if name in statistics else variable_of(name)
        if not variable or name in taken or variable in named or is_row_number(table, name):
            continue
        reading = stated.get(variable, [Reading()])[0]
        if (reading.at or reading.statistic) and not variable_of(name):
            reading = Reading(unit=reading.unit)
        at_fixed_hours = any(one.reading.at for one in value_columns)
        if VARIABLES[variable].is_total and variable not in stated and at_fixed_hours:
            notes.append(
                f"column '{name}' was not read. Say when its day ends: `{variable}: {{at: '09:00'}}`."
            )
        else:
            value_columns.append(described(name, variable, reading))
    others = [name for name in table.names if name not in taken and name.lower() not in ROLES["station"]]
    notes += _near_misses(others, value_columns)
    # A column of units can only be about the one column of values.
    units = source.columns.unit or (roles.get("unit") if len(value_columns) == 1 else None)
    value_columns = [_with_neighbours(table, source, one, units) for one in value_columns]
    for variable, (first, second) in _rival_columns(value_columns, named).items():
        advice = (
            f"columns '{first}' and '{second}' both look like {variable}. "
            f"Choose under `columns`, as in `{VARIABLES[variable].extreme_of or variable}: {first}`."
        )
        if not source.can_do_without(variable):
            raise InputError(f"{table.path}: {advice}")
        notes.append(f"{variable} was left out: {advice}")
        value_columns = [one for one in value_columns if one.stored_as != variable]
    _check_complete(table, source, value_columns)
    return value_columns


def _near_misses(names: list[str], value_columns: list[ValueColumn]) -> list[str]:
    """Name a column that may hold a variable for which none was found."""
    read = {None, *(one.variable for one in value_columns)}
    unknown = [name for name in names if not variable_of(name)]
    near = {resembled_variable(name) or guessed_variable(name): name for name in unknown}
    return [
        f"column '{name}' was not read. If it is {variable}, name it under `columns`."
        for variable, name in near.items()
        if variable not in read
    ]


def _with_neighbours(
    table: Table, source: FileSource, value_column: ValueColumn, units: str | None
) -> ValueColumn:
    """Add the flag and unit columns nearest to a column's right, and the station written above it."""
    place, headers = table.place(value_column.column), table.heading.headers

    def nearest(header: str | None) -> str | None:
        if header is None:
            return None
        after = (at for at in range(place, len(headers)) if fold(headers[at]) == fold(header))
        return next((table.names[at] for at in after), None) or table.require(header)

    station = None
    if source.station_row and not source.station:
        label = fold(source.station_row)
        titles = (row for row in table.heading.titles if row and fold(row[0]) == label)
        station = next(filter(None, next(titles, [])[place:0:-1]), None)
    flag = nearest(value_column.reading.flag or source.columns.flag)
    return replace(value_column, flag=flag, unit_column=nearest(units), station=station)


def _rival_columns(value_columns: list[ValueColumn], named: set[str | None]) -> dict[str, tuple[str, str]]:
    """Two columns for each variable that has several at one station, unless the source names them."""
    seen: dict[tuple[str | None, str | None], str] = {}
    rivals: dict[str, tuple[str, str]] = {}
    for one in value_columns:
        first = seen.setdefault((one.stored_as, one.station), one.column)
        if first != one.column and one.variable not in named:
            rivals.setdefault(str(one.stored_as), (first, one.column))
    return rivals


def _check_complete(table: Table, source: FileSource, value_columns: list[ValueColumn]) -> None:
    if not value_columns:
        raise InputError(
            f"{table.path} has no weather or pollutant column under a known header. "
            f"{table.describe_columns()} Name them under `columns`, as in `temperature: HEADER`."
        )
    for variable in source.columns.readings.keys() - {one.variable for one in value_columns}:
        if VARIABLES[variable].domain == "weather":  # Stations of one air network measure different things.
            raise InputError(
                f"{table.path} has no column for {variable}. {table.describe_columns()} "
                f"Give its `name` under `columns.{variable}`."
            )
