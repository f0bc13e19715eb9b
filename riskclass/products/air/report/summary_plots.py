"""A pollutant's page in the air summary: its days, a calendar, profiles and roses."""

from datetime import date
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from riskclass.i18n import N_, _, format_day
from riskclass.products.air.profiles import SECTORS, SPEED_EDGES, Roses
from riskclass.products.air.summary import PollutantSummary, network_mean
from riskclass.render.document import Picture
from riskclass.render.figures import date_axis, house_style, new_figure, picture
from riskclass.render.palette import ACCENT, INK, NO_DATA, WARNING
from riskclass.render.words import weekday_names
from riskclass.variables import VARIABLES

_Days = TypeVar("_Days", pd.Series, pd.DataFrame)
_BAND = "#c9d8e6"
_SPEED_COLOURS = ("#c9d8e6", "#86abcb", "#4379a8", "#173a5c")
_COMPASS = N_("N E S W")


@house_style()
def days_picture(summary: PollutantSummary, is_month: bool, caption: str) -> Picture:
    figure = new_figure(180, 52 if is_month else 78)
    series, calendar = (
        figure.subplots(1, 2, width_ratios=(3, 2))
        if is_month
        else figure.subplots(2, 1, height_ratios=(3, 2))
    )
    _series(series, summary)
    _calendar(figure, calendar, summary, is_month)
    return picture(figure, caption)


def _series(axes: Axes, summary: PollutantSummary) -> None:
    daily, mean = summary.daily, network_mean(summary.daily)
    axes.plot(daily.index, daily, color=_BAND, linewidth=0.5, rasterized=daily.shape[1] > 30)
    axes.plot(daily.index, daily.where(_is_alone(daily)), ".", color=_BAND, rasterized=daily.shape[1] > 30)
    axes.plot(daily.index, mean, color=ACCENT, linewidth=0.8, marker=".", markevery=list(_is_alone(mean)))
    for limit in (one for one in summary.limits if one.period == "day"):
        axes.axhline(float(limit.value) * limit.unit_size, color=WARNING, linewidth=0.7, linestyle="--")
    axes.set_ylim(bottom=0)
    axes.set_ylabel(VARIABLES[summary.pollutant].unit)
    axes.set_title(_("Daily means"))
    axes.grid(axis="y")
    date_axis(axes, daily.index[0].date(), daily.index[-1].date())


def _is_alone(days: _Days) -> _Days:
    """The days that no line reaches, such as a sampler's."""
    return days.notna() & days.shift().isna() & days.shift(-1).isna()


def _calendar(figure: Figure, axes: Axes, summary: PollutantSummary, is_month: bool) -> None:
    """A month has a row for each week, and a year a column."""
    mean = network_mean(summary.daily)
    days = mean.index
    week, weekday = np.divmod(np.arange(len(days)) + days[0].weekday(), 7)
    x, y = (weekday, week) if is_month else (week, weekday)
    values, is_day = np.full((2, y.max() + 1, 7 if is_month else x.max() + 1), np.nan)
    values[y, x], is_day[y, x] = mean, 1
    edges: dict[str, Any] = {"shading": "nearest", "edgecolors": "white", "linewidth": 0.6}
    axes.pcolormesh(is_day, cmap=ListedColormap([NO_DATA]), **edges)
    mesh = axes.pcolormesh(values, cmap="YlOrBr", vmin=0, **edges)
    figure.colorbar(mesh, fraction=0.04, aspect=14, pad=0.015, ticks=MaxNLocator(4)).outline.set_visible(
        False
    )
    is_over = days.isin(summary.days_over)
    shift = 0.3 if is_month else 0
    axes.plot(x[is_over] + shift, y[is_over] - shift * 0.7, "o", color=INK, mec="white", mew=0.4, ms=3)
    weekdays = weekday_names()
    if is_month:
        for day, left, top, level in zip(days.day, x, y, mean / mean.max(), strict=True):
            axes.text(left, top, str(day), ha="center", va="center", color="white" if level > 0.65 else INK)
        axes.set_xticks(range(7), weekdays)
        axes.set_yticks([])
    else:
        middles = days.day == 15
        axes.set_xticks(x[middles], [format_day(day.date(), "LLL") for day in days[middles]])
        axes.set_yticks(range(0, 7, 2), weekdays[::2])
    axes.set_title(_("Calendar"))
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


@house_style()
def profiles_picture(summary: PollutantSummary, is_month: bool, caption: str) -> Picture:
    panels = {
        "hour": (_("By hour"), {hour: f"{hour:02}" for hour in range(0, 24, 3)}),
        "weekday": (_("By weekday"), dict(enumerate(weekday_names()))),
        "month": (_("By month"), {at: format_day(date(2000, at + 1, 1), "LLLLL") for at in range(12)}),
    }
    names = list(panels)[: 2 if is_month else 3]
    figure = new_figure(180, 44)
    for axes, name in zip(row := figure.subplots(1, len(names), sharey=True), names, strict=True):
        title, ticks = panels[name]
        _profile(axes, summary.profiles[name])
        axes.set_title(title)
        axes.set_xticks(list(ticks), list(ticks.values()))
    row[0].set_ylim(bottom=0)
    row[0].set_ylabel(VARIABLES[summary.pollutant].unit)
    return picture(figure, caption)


def _profile(axes: Axes, profile: pd.DataFrame) -> None:
    axes.fill_between(profile.index, profile["low"], profile["high"], color=_BAND, linewidth=0)
    axes.plot(profile["mean"], ".-", color=ACCENT)
    axes.grid(axis="y")


@house_style()
def roses_picture(pollutant: str, roses: Roses, caption: str) -> Picture:
    figure, variable = new_figure(180, 62), VARIABLES[pollutant]
    wind, pollution = figure.subplots(1, 2, subplot_kw={"projection": "polar"})
    bearings, width = np.arange(SECTORS) * 2 * np.pi / SECTORS, 0.9 * 2 * np.pi / SECTORS
    speeds = [f"{low:.0f}–{high}" for low, high in pairwise(SPEED_EDGES)] + [f"≥ {SPEED_EDGES[-1]}"]
    inner = roses.hours.cumsum(axis=1) - roses.hours
    for hours, start, colour, label in zip(roses.hours.T, inner.T, _SPEED_COLOURS, speeds, strict=True):
        wind.bar(bearings, hours, width, start, color=colour, label=label)
    wind.legend(title="km/h", loc="center left", bbox_to_anchor=(1.15, 0.5))
    wind.set_title(_("Wind: % of hours ({calm:.0f} % calm)").format(calm=roses.calm), loc="center")
    pollution.bar(bearings, np.nan_to_num(roses.means), width, color="#e0892f")
    title = _("Mean {pollutant} by wind direction ({unit})")
    pollution.set_title(title.format(pollutant=variable.label, unit=variable.unit), loc="center")
    for axes in (wind, pollution):
        axes.set(theta_zero_location="N", theta_direction=-1, axisbelow=False)
        axes.set_xticks(np.arange(4) * np.pi / 2, _(_COMPASS).split())
        axes.yaxis.set_major_locator(MaxNLocator(3, prune="lower"))
        axes.tick_params(axis="x", pad=-1)
        axes.tick_params(axis="y", labelcolor=INK)
    return picture(figure, caption)
