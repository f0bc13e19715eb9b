"""Figures on the choice of k, on each member's fit and position, and on the groups' profiles."""

from collections.abc import Mapping, Sequence
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from riskclass.i18n import _
from riskclass.products.groups.report.style import Labels, brief, colour_of, shape_of, title_of
from riskclass.readings import Floats
from riskclass.render.figures import house_style, new_figure
from riskclass.render.maps.labels import Room, around, centred
from riskclass.render.maps.lettering import text_width
from riskclass.render.palette import ACCENT, INK, MUTED, RULE, WARNING

_MOST_NAMED_BARS = 40
_MOST_DRAWN = 600
_MOST_IN_LEGEND = 12
_MOST_NAMED_POINTS = 60
_MOST_CATEGORIES, _MOST_ARROWS = 24, 12
_MOST_POINTS = 20_000
_TEXT_SIZE = 6.0


@house_style()
def choice_figure(
    silhouettes: pd.DataFrame, method: str, k: int, noise: float, elbow: pd.Series, gap: pd.DataFrame | None
) -> Figure:
    """`silhouettes` is k by method, and `noise` what data without groups can reach."""
    count = sum([len(silhouettes) > 1, len(elbow) > 1, gap is not None])
    figure = new_figure(min(180, 85 * count), 60)
    panels = iter(figure.subplots(1, count, squeeze=False)[0])
    if len(silhouettes) > 1:
        _draw_silhouettes(_by_k(next(panels), _("Mean silhouette"), k), silhouettes, method, noise)
        figure.legend(loc="outside lower left", ncols=3)
    if len(elbow) > 1:
        axes = _by_k(next(panels), _("Elbow: spread within groups"), k)
        axes.plot(elbow, color=ACCENT, marker="o")
        axes.set_ylim(bottom=0)
    if gap is not None:
        axes = _by_k(next(panels), _("Gap statistic"), k)
        axes.errorbar(gap.index, gap["gap"], gap["se"], color=ACCENT, marker="o", elinewidth=0.6)
    return figure


@house_style()
def silhouette_figure(names: Sequence[str], labels: Labels, widths: Floats) -> Figure:
    rows = _thinned(np.lexsort((-widths, labels)))
    figure, axes = _bars_of(names, rows)
    for group in np.unique(labels[rows]):
        _fill_rows(axes, np.flatnonzero(labels[rows] == group), 0, widths[rows], group, len(rows))
    axes.axvline(widths.mean(), color=INK, linestyle="--", linewidth=0.7)
    axes.axvline(0, color=MUTED, linewidth=0.5)
    axes.set(xlim=(min(-0.1, widths.min() - 0.05), 1), xlabel=_("Silhouette"))
    group_legend(figure, labels)
    return figure


@house_style()
def membership_figure(names: Sequence[str], labels: Labels, shares: Floats) -> Figure:
    rows = _thinned(np.lexsort((-shares.max(axis=1), labels)))
    figure, axes = _bars_of(names, rows)
    ends = np.column_stack([np.zeros(len(rows)), shares[rows].cumsum(axis=1)])
    for group in range(1, shares.shape[1] + 1):
        _fill_rows(axes, np.arange(len(rows)), ends[:, group - 1], ends[:, group], group, len(rows))
    axes.set(xlim=(0, 1), xlabel=_("Share in each group"))
    group_legend(figure, labels)
    return figure


@house_style()
def means_figure(
    descriptives: pd.DataFrame, data: pd.DataFrame, labels: Labels, units: Mapping[str, str]
) -> Figure:
    """A panel for each column of `data`: the members, and each group's mean with its interval."""
    across = min(len(data.columns), 3 if labels.max() > 6 or len(data.columns) in (5, 6, 9) else 4)
    down = ceil(len(data.columns) / across)
    figure = new_figure(min(180, 75 * across), 8 + 40 * down)
    rows = _thinned(np.flatnonzero(labels))
    # Members are spread a little sideways, so that equal values do not hide each other.
    beside = labels[rows] - 0.2 + np.linspace(-0.09, 0.09, 7)[np.arange(len(rows)) * 3 % 7]
    colours, size = [colour_of(group) for group in labels[rows]], 7 if len(rows) <= 60 else 2
    for place, name in enumerate(data.columns, 1):
        axes = figure.add_subplot(down, across, place)
        axes.scatter(beside, data[name].iloc[rows], size, colours, alpha=0.6, lw=0, rasterized=size < 7)
        for group, found in descriptives.loc[name].iterrows():
            # The interval of two values is so wide that it would flatten the whole panel.
            if found["n"] > 2:
                axes.plot([group + 0.12] * 2, found[["low", "high"]], color=colour_of(group))
            axes.plot(group + 0.12, found["mean"], shape_of(group), color=colour_of(group), markersize=4.5)
        axes.xaxis.set_major_locator(MaxNLocator(10, integer=True))
        axes.set(title=brief(name, 72 // max(across, 2)), xlim=(0.4, labels.max() + 0.5))
        axes.set_ylabel(units.get(name, ""))
        axes.set_xlabel(_("Group") if place > len(data.columns) - across else "")
        axes.grid(axis="y")
    return figure


@house_style()
def distances_figure(matrix: Floats, labels: Labels) -> Figure:
    """Rows and columns come in the order in which they are to be shown."""
    figure = new_figure(150, 128)
    axes = figure.add_subplot()
    image = axes.imshow(matrix, cmap="Blues_r", interpolation="nearest")
    figure.colorbar(image, ax=axes, shrink=0.5, label=_("Distance"))
    for group in np.unique(labels):
        at = np.flatnonzero(labels == group)
        style = {"color": colour_of(group), "linewidth": 0}
        axes.bar(at, len(labels) / 50, 1, -0.5 - len(labels) / 40, **style)  # type: ignore[arg-type]
        axes.barh(at, len(labels) / 50, 1, -0.5 - len(labels) / 40, **style)  # type: ignore[arg-type]
    limits = -0.5 - len(labels) / 40, len(labels) - 0.5
    axes.set(xlim=limits, ylim=limits[::-1])
    axes.set_axis_off()
    group_legend(figure, labels)
    return figure


def group_legend(figure: Figure, labels: Labels) -> None:
    groups = np.unique(labels).tolist()
    if len(groups) <= _MOST_IN_LEGEND:
        marks = [
            Line2D([], [], marker=shape_of(group), color=colour_of(group), label=title_of(group), ls="", ms=5)
            for group in groups
        ]
        across = len(marks) if len(marks) <= 7 else ceil(len(marks) / 2)
        figure.legend(handles=marks, loc="outside lower center", ncols=across, handletextpad=0.1)


def name_rows(axes: Axes, names: Sequence[str], largest: float = 7) -> None:
    size = min(largest, 480 / len(names))
    axes.set_yticks(np.arange(len(names)) + 0.5, [brief(name, 28) for name in names], size=size, color=INK)
    axes.tick_params(axis="y", length=0)


def _draw_silhouettes(axes: Axes, silhouettes: pd.DataFrame, method: str, noise: float) -> None:
    if len(silhouettes.columns) > 1:
        others = axes.plot(silhouettes.drop(columns=method), color=RULE, marker=".", markersize=2)
        others[0].set_label(_("Other methods"))
    axes.plot(silhouettes[method], color=ACCENT, marker="o", label=_("Chosen method"))
    axes.axhline(
        noise, color=WARNING, linewidth=0.7, linestyle=":", label=_("Reach of one population at the chosen k")
    )
    axes.set_ylim(min(0, silhouettes.min(axis=None)), max(noise, silhouettes.max(axis=None)) + 0.05)


def _by_k(axes: Axes, title: str, chosen: int) -> Axes:
    axes.axvline(chosen, color=ACCENT, alpha=0.1, linewidth=11)
    axes.margins(x=0.09)
    axes.xaxis.set_major_locator(MaxNLocator(10, integer=True, min_n_ticks=1))
    axes.set(title=title, xlabel=_("Number of groups"))
    return axes


def _thinned(rows: NDArray[np.intp]) -> NDArray[np.intp]:
    return rows[np.linspace(0, len(rows) - 1, min(len(rows), _MOST_DRAWN), dtype=np.intp)]


def _bars_of(names: Sequence[str], rows: NDArray[np.intp]) -> tuple[Figure, Axes]:
    is_named = len(rows) <= _MOST_NAMED_BARS
    figure = new_figure(150, 22 + max(2.7 * len(rows), 28) if is_named else 80)
    axes = figure.add_subplot(ylim=(len(rows), 0), yticks=[])
    if is_named:
        name_rows(axes, [names[row] for row in rows], 6.5)
    axes.spines["left"].set_visible(False)
    return figure, axes


def _fill_rows(
    axes: Axes, at: NDArray[np.intp], start: Floats | float, end: Floats, group: int, count: int
) -> None:
    """Separate bars while they can be told apart, and else one shape."""
    left, right = np.broadcast_to(start, end.shape)[at], end[at]
    if count <= _MOST_NAMED_BARS:
        axes.barh(at + 0.5, right - left, 0.8, left, color=colour_of(group))
    else:
        edges = np.column_stack([at, at + 1]).ravel()
        axes.fill_betweenx(edges, left.repeat(2), right.repeat(2), color=colour_of(group), linewidth=0)


@house_style()
def projection_figure(
    names: Sequence[str],
    labels: Labels,
    points: Floats,
    titles: Sequence[str],
    variables: pd.DataFrame | None,
    as_arrows: bool,
) -> Figure:
    """`points` and `variables` have two columns each."""
    figure = new_figure(150 if variables is None else 180, 72 if len(names) <= 12 and as_arrows else 95)
    ratios = [1] if variables is None else [2.5 if as_arrows else 1, 1]
    panels = figure.subplots(1, len(ratios), squeeze=False, width_ratios=ratios)[0]
    for axes in panels:
        axes.set(xlabel=titles[0], ylabel=titles[1])
        axes.axhline(0, color=RULE, linewidth=0.5, zorder=0)
        axes.axvline(0, color=RULE, linewidth=0.5, zorder=0)
        axes.margins(0.13)
    _draw_members(panels[0], labels, points)
    group_legend(figure, labels)
    named = [(panels[0], names, points, False)] if len(names) <= _MOST_NAMED_POINTS else []
    if variables is not None:
        most = _MOST_ARROWS if as_arrows else _MOST_CATEGORIES
        longest = variables.iloc[np.argsort(-np.hypot(*variables.to_numpy().T))[:most]]
        _draw_variables(panels[1], longest.to_numpy(), as_arrows)
        named.append((panels[1], list(map(str, longest.index)), longest.to_numpy(), as_arrows))
    # Names are fitted to the page, so the layout must be settled first.
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    for panel in named:
        _name_points(figure, *panel)
    return figure


def _draw_members(axes: Axes, labels: Labels, points: Floats) -> None:
    step = ceil(len(points) / _MOST_POINTS)
    is_many = len(points) > 400
    size = 2 if is_many else 5.5 if len(points) <= _MOST_NAMED_POINTS else 3.8
    for group in np.unique(labels):
        x, y = points[labels == group][::step].T
        style = {"mec": "white", "mew": 0 if is_many else 0.3, "alpha": 0.6 if is_many else 1}
        axes.plot(x, y, shape_of(group), color=colour_of(group), ms=size, rasterized=is_many, **style)  # type: ignore[arg-type]


def _draw_variables(axes: Axes, points: Floats, as_arrows: bool) -> None:
    axes.plot(*points.T, "o", color=MUTED, markersize=2.5)
    if as_arrows:
        for x, y in points:
            axes.plot([0, x], [0, y], color=MUTED, linewidth=0.6)
        reach = 1.6 * np.abs(points).max()
        axes.set(aspect="equal", xlim=(-reach, reach), ylim=(-reach, reach))


def _name_points(figure: Figure, axes: Axes, names: Sequence[str], points: Floats, has_lines: bool) -> None:
    """A name that finds no room, even on a short line, is left out."""
    scale = 72 / figure.dpi
    on_page = (axes.transData.transform(points) - axes.bbox.min) * scale
    room = Room(axes.bbox.width * scale, axes.bbox.height * scale)
    room.take(centred(on_page, 5, 5))
    if has_lines:
        origin = (axes.transData.transform((0, 0)) - axes.bbox.min) * scale
        room.take(centred(np.linspace(origin[None], on_page, 12), 1, 1))
    for name, point, (x, y) in zip(names, points, on_page, strict=True):
        text = brief(name, 24)
        size = text_width(text, _TEXT_SIZE) + 1.5, _TEXT_SIZE + 1
        for gap in (3.2, 10, 18):
            if box := room.claim(around((x, y), *size, gap)):
                line = {"arrowstyle": "-", "color": MUTED, "lw": 0.3, "shrinkA": 0, "shrinkB": 2.5}
                axes.annotate(
                    text,
                    tuple(point),
                    ((box[0] + box[2]) / 2 - x, (box[1] + box[3]) / 2 - y),
                    textcoords="offset points",
                    arrowprops=line if gap > 4 else None,
                    bbox={"pad": 0, "fill": False, "linewidth": 0},
                    size=_TEXT_SIZE,
                    color=INK,
                    ha="center",
                    va="center",
                )
                break
