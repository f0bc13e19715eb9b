"""A project's tables and maps for Python programs. The same code serves `export` and `map`."""

from collections.abc import Collection, Iterable, Sequence
from datetime import date, datetime
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from riskclass.errors import InputError, suggest
from riskclass.i18n import speaking
from riskclass.products.interface import Selection
from riskclass.products.registry import table_owners
from riskclass.project import Project
from riskclass.service.readings import READING_COLUMNS, reading_tables, suspect_table
from riskclass.store.damage import require_whole
from riskclass.variables import ALL_POLLUTANTS, POLLUTANTS, VARIABLES

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Day = date | str
Names = str | Iterable[str]


def open(config: str | PathLike[str] = "riskclass.yaml") -> "OpenProject":
    """Open a project, to take tables and maps from what `riskclass ingest` has stored.

    Parameters
    ----------
    config : str or path
        The config file, or a folder that holds riskclass.yaml.

    Returns
    -------
    OpenProject
        Each of its calls reads the store afresh, so it may stay open beside the daemon.

    Examples
    --------
    >>> project = riskclass.open("riskclass.yaml")
    >>> project.stations().loc["LGAV", ["lat", "lon"]].tolist()
    [37.9364, 23.9445]
    """
    path = Path(config).expanduser().absolute()
    return OpenProject(Project.open(path / "riskclass.yaml" if path.is_dir() else path))


class OpenProject:
    """What `riskclass.open` returns.

    Days are dates, or texts such as "2024-08-11". They are a station's local standard days, and a period
    includes both its ends. A filter takes one name or several, and None stands for all. A damaged store
    raises `DamagedError`.
    """

    def __init__(self, project: Project) -> None:
        self._project = project

    def __repr__(self) -> str:
        return f"<riskclass project with its store in {self._project.config.data}>"

    def stations(self) -> pd.DataFrame:
        """The station list.

        Returns
        -------
        DataFrame
            Indexed by `station`, with `name`, `lat` and `lon` (degrees), `elevation` (m) and `timezone`.

        Examples
        --------
        >>> project.stations().index.tolist()
        ['LGAV']
        """
        listed = self._project.stations
        table = pd.DataFrame(listed.values(), index=pd.Index(listed, name="station"))
        return table[["name", "lat", "lon", "elevation", "timezone"]].astype({"elevation": float})

    def readings(
        self,
        start: Day | None = None,
        end: Day | None = None,
        *,
        stations: Names | None = None,
        variables: Names | None = None,
        source: str | None = None,
    ) -> pd.DataFrame:
        """The readings that the products use, as `riskclass export readings` gives them.

        Parameters
        ----------
        start, end : date or str, optional
        stations, variables : str or list of str, optional
        source : str, optional
            This source's readings alone. By default each hour comes from the first source that has it.

        Returns
        -------
        DataFrame
            `station`, `time` (UTC), `variable` and `value`, in °C, %, km/h, degrees, mm and µg/m³
            (CO in mg/m³).

        Examples
        --------
        >>> wind = project.readings("2024-07-02", "2024-07-02", variables="wind_speed")
        >>> len(wind), str(wind["time"].min())
        (24, '2024-07-01 22:00:00+00:00')
        """
        wanted = self._selection(start, end, stations)
        variables = _names(variables, VARIABLES, "variable")
        tables = reading_tables(self._project, wanted.start, wanted.end, source, wanted.stations, variables)
        return _joined(tables, READING_COLUMNS)

    def suspect(
        self,
        start: Day | None = None,
        end: Day | None = None,
        *,
        stations: Names | None = None,
        variables: Names | None = None,
    ) -> pd.DataFrame:
        """The readings that were set aside or doubted, as `riskclass export suspect` gives them.

        Parameters
        ----------
        start, end : date or str, optional
            Every stretch that touches these days is given whole.
        stations, variables : str or list of str, optional

        Returns
        -------
        DataFrame
            `station`, `variable`, `from` and `to` (UTC, both included), and `reason`. Where the reason
            starts with "doubtful", the readings are still used. docs/checks.md lists the reasons.

        Examples
        --------
        >>> project.suspect(variables="humidity").columns.tolist()
        ['station', 'variable', 'from', 'to', 'reason']
        """
        wanted = self._selection(start, end, stations)
        variables = _names(variables, VARIABLES, "variable")
        return suspect_table(self._project, wanted.start, wanted.end, wanted.stations, variables)

    def fire_days(
        self,
        start: Day | None = None,
        end: Day | None = None,
        *,
        stations: Names | None = None,
        forecasts: bool = False,
        marks: bool = False,
    ) -> pd.DataFrame:
        """Each station's daily fire danger, as `riskclass export fire` gives it.

        Parameters
        ----------
        start, end : date or str, optional
        stations : str or list of str, optional
        forecasts : bool
            Also the days that maps take from model weather.
        marks : bool
            Add `basis` and `marks`, which say what each value rests on and whether it is an estimate.

        Returns
        -------
        DataFrame
            `station`, `date`, `index`, `value` and `class` (1 to 5). A day without a value has no row.
            The class is missing before calibration, and for the indices under `fire.also`.

        Examples
        --------
        >>> project.fire_days("2024-07-01", "2024-07-31").columns.tolist()
        ['station', 'date', 'index', 'value', 'class']
        """
        return self._table("fire", self._selection(start, end, stations, forecasts, marks))

    def air_statistics(
        self,
        start: Day | int | None = None,
        end: Day | int | None = None,
        *,
        stations: Names | None = None,
        pollutants: Names | None = None,
    ) -> pd.DataFrame:
        """Each station's yearly air statistics, as `riskclass export air` gives them.

        Parameters
        ----------
        start, end : int, date or str, optional
            Years, or days. Every calendar year that they touch is given whole.
        stations, pollutants : str or list of str, optional

        Returns
        -------
        DataFrame
            `station`, `year`, `pollutant`, `statistic` and `value`. docs/air.md lists the statistics.

        Examples
        --------
        >>> no2 = project.air_statistics(2024, 2024, pollutants="no2")
        >>> no2.pivot(index="station", columns="statistic", values="value")["mean"].tolist()
        [30.0]
        """
        first, last = (f"{each}-01-01" if isinstance(each, Integral) else each for each in (start, end))
        wanted = _names(pollutants, POLLUTANTS, "pollutant")
        table = self._table("air", self._selection(first, last, stations))
        return table if wanted is None else table[table["pollutant"].isin(wanted)].reset_index(drop=True)

    def air_means(
        self,
        start: Day | None = None,
        end: Day | None = None,
        *,
        monthly: bool = False,
        stations: Names | None = None,
    ) -> pd.DataFrame:
        """Each station's mean concentrations, as `riskclass export air-daily` or `air-monthly` gives them.

        Parameters
        ----------
        start, end : date or str, optional
        monthly : bool
            Whether to give every month that the days touch, in place of the days.
        stations : str or list of str, optional

        Returns
        -------
        DataFrame
            `station`, `date` or `month`, `pollutant`, `mean`, and the percentages `capture` and `doubtful`.
        """
        return self._table("air-monthly" if monthly else "air-daily", self._selection(start, end, stations))

    def trends(
        self,
        start: Day | None = None,
        end: Day | None = None,
        *,
        stations: Names | None = None,
        pollutants: Names | None = None,
        normalise: bool = False,
    ) -> pd.DataFrame:
        """Deseasonalised Theil-Sen slopes, as `riskclass trends --json` gives them. Nothing is published.

        Parameters
        ----------
        start, end : date or str, optional
        stations, pollutants : str or list of str, optional
        normalise : bool
            Take out the weather's part first, where the weather explains enough.

        Returns
        -------
        DataFrame
            A row for each series of 24 months or more: `station`, `pollutant`, `slope` (µg/m³ a year,
            CO in mg/m³), its 95 % `interval`, and the other columns that docs/formats.md lists.

        Examples
        --------
        >>> project.trends(pollutants="no2")[["station", "slope"]].round(1).values.tolist()
        [['LGAV', 0.0]]
        """
        from riskclass.products.air.jobs.trends import find_trends

        wanted = _names(pollutants, ALL_POLLUTANTS, "pollutant")
        found = find_trends(self._project, self._selection(start, end, stations), wanted, normalise)
        return pd.DataFrame([one.as_json() for one in found if one.trend])

    def fire_map(self, day: Day | None = None) -> "Figure":
        """A day's fire danger map, as in its fire.png. Nothing is published.

        Parameters
        ----------
        day : date or str, optional
            By default, today.

        Returns
        -------
        matplotlib.figure.Figure

        Examples
        --------
        >>> project.fire_map("2024-07-15").savefig("fire.png")
        """
        from riskclass.products.fire.jobs.publish import fire_figure

        require_whole(self._project.store)
        with speaking(self._project.config.language):
            return fire_figure(self._project, _day(day) or self._project.today())

    def _selection(
        self, start: object, end: object, stations: Names | None, forecasts: bool = False, marks: bool = False
    ) -> Selection:
        """Every table starts here, so that none is made from what is left of a damaged store."""
        require_whole(self._project.store)
        first, last = _day(start), _day(end)
        if first and last and first > last:
            raise InputError(f"The start, {first}, is after the end, {last}.")
        return Selection(first, last, _names(stations, self._project.stations, "station"), forecasts, marks)

    def _table(self, name: str, selection: Selection) -> pd.DataFrame:
        product = table_owners()[name]
        return _joined(
            product.rows(name, self._project, selection), product.tables[name].columns_of(selection)
        )


def _day(given: object) -> date | None:
    if isinstance(given, datetime):
        return given.date()
    try:
        return None if given is None else date.fromisoformat(str(given))
    except ValueError:
        raise InputError(f"'{given}' is not a date such as 2024-08-11 (year-month-day).") from None


def _names(given: Names | None, known: Collection[str], kind: str) -> list[str] | None:
    if given is None:
        return None
    names = [str(name) for name in given] if pd.api.types.is_list_like(given) else [str(given)]
    for name in names:
        if name not in known:
            raise InputError(f"There is no {kind} '{name}'. {suggest(name, known)}")
    return names


def _joined(tables: Iterable[pd.DataFrame], columns: Sequence[str]) -> pd.DataFrame:
    """Names come as plain text: categories without rows would linger in a caller's group-by or pivot."""
    whole = pd.concat(list(tables) or [pd.DataFrame(columns=columns)], ignore_index=True)
    return whole.astype(dict.fromkeys(whole.select_dtypes("category").columns, "str"))
