"""Sections on how the members lie: dendrogram and heat map, icicle plot, factor map and memberships."""

from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from riskclass.cluster.arrays import Floats, Ints
from riskclass.cluster.catalog.methods import METHODS
from riskclass.i18n import N_, _
from riskclass.products.groups.report.plots import membership_figure, name_rows, projection_figure
from riskclass.products.groups.report.style import Labels, brief, colour_of, decimals_for
from riskclass.products.groups.report.wording import Subject
from riskclass.render.document import Block, Heading, Picture, Together
from riskclass.render.figures import house_style, new_figure, picture
from riskclass.render.palette import INK, MUTED, ink_on
from riskclass.render.words import fixed, percent

_MOST_IN_ICICLE = 60
_PROJECTIONS = {
    "components": (
        N_("Component {number} ({share})"),
        N_(
            "The first two principal components, which hold {share} of the variance. "
            "The lines on the right show the direction in which each variable rises."
        ),
    ),
    "correspondence": (
        N_("Axis {number} ({share})"),
        N_(
            "The factor map of multiple correspondence analysis; its two axes hold {share} of the inertia. "
            "A member lies towards the categories that it has, which are on the right."
        ),
    ),
    "coordinates": (
        N_("Coordinate {number} ({share})"),
        N_("The first two principal coordinates: a flat map of the distances, with {share} of their spread."),
    ),
}
_MOST_NAMED = 90
_MOST_FIGURES = 40, 14
"""Rows and columns up to which the cells of a heat map show their values."""
_MOST_COLUMN_NAMES = 40
_MOST_LINKS = 2000
_TALLEST = 195
_DARKEST = 2.5
_CELLS: dict[str, Any] = {"aspect": "auto", "interpolation": "nearest"}
_CENTRED: dict[str, Any] = {"ha": "center", "va": "center"}


def structure_blocks(subject: Subject) -> list[Block]:
    pictures = _tree(subject)
    # One variable has no second axis to show.
    if not pictures or subject.diagnostics.projection.explained[2]:
        pictures.append(_projection(subject))
    first, *rest = pictures
    return [Together([Heading(_("How the groups form")), first]), *rest]


def icicle_blocks(subject: Subject) -> list[Block]:
    tree = subject.diagnostics.tree
    if tree is None or not tree.is_chosen or len(subject.names) > _MOST_IN_ICICLE:
        return []
    caption = _(
        "Icicle plot. At any number of clusters, neighbours are together if the pale bar "
        "between them reaches that far. The dashed line is the chosen number."
    )
    return [picture(_icicle_figure(subject, tree.linkage, tree.order), caption)]


def membership_blocks(subject: Subject) -> list[Block]:
    shares = subject.grouping.memberships
    if shares is None:
        return []
    caption = _("Fuzzy memberships. Each member is counted in the group in which its share is largest.")
    return [picture(membership_figure(subject.names, subject.grouping.labels, shares.to_numpy()), caption)]


def _tree(subject: Subject) -> list[Picture]:
    tree, values = subject.diagnostics.tree, subject.diagnostics.heat_values
    if tree is None and values.empty:
        return []
    sentences = []
    if tree is not None:
        sentence = (
            _("Dendrogram ({method}): the further right two branches meet, the more alike they are.")
            if tree.is_chosen
            else _("Dendrogram ({method}), for comparison: the coloured groups come from another method.")
        )
        sentences.append(sentence.format(method=_(METHODS[tree.method].title)))
    if not values.empty:
        sentences.append(_("In the heat map, red is above the mean and grey below it."))
    if values.isna().any(axis=None):
        sentences.append(_("Hatched cells have no value."))
    if len(subject.names) > _MOST_NAMED:
        sentences.append(_("There are too many members to name here."))
    return [picture(_tree_figure(subject), " ".join(sentences))]


def _projection(subject: Subject) -> Picture:
    found = subject.diagnostics.projection
    axis, caption = _PROJECTIONS[found.kind]
    shares = found.explained.to_numpy()
    figure = projection_figure(
        subject.named(found.rows.index),
        subject.diagnostics.labels[found.rows.index].to_numpy(),
        found.rows.to_numpy(),
        [_(axis).format(number=number, share=percent(share)) for number, share in enumerate(shares, 1)],
        found.variables,
        as_arrows=found.kind == "components",
    )
    return picture(figure, _(caption).format(share=percent(shares.sum())))


@house_style()
def _tree_figure(subject: Subject) -> Figure:
    """Members run down the page, with the tree to their left and their values to the right."""
    labels, tree, values = subject.grouping.labels, subject.diagnostics.tree, subject.diagnostics.heat_values
    order = tree.order if tree else np.argsort(labels, kind="stable")
    count = len(order)
    height = min(32 + 5.5 * count, 60 + 2.6 * count, _TALLEST + 15) if count <= _MOST_NAMED else 150
    figure = new_figure(180, height)
    widths = {"tree": 40.0} if tree is not None else {}
    widths["groups"] = 2.2 if tree is not None else 1.5
    if not values.empty:
        widths["heat"] = min(max(9 * len(values.columns), 24), 60)
    panels = figure.subplot_mosaic([list(widths)], width_ratios=list(widths.values()))
    if tree is not None:
        _draw_tree(panels["tree"], tree.linkage, labels, order)
    _draw_groups(panels["groups"], labels[order])
    if not values.empty:
        shades = subject.diagnostics.heat_shades.to_numpy()
        _draw_heat(figure, panels["heat"], values.iloc[order], shades[order])
    for axes in panels.values():
        axes.set(ylim=(count, 0), yticks=[])
        axes.spines["left"].set_visible(False)
    if count <= _MOST_NAMED:
        name_rows(panels["groups"], [subject.names[row] for row in order])
    return figure


@house_style()
def _icicle_figure(subject: Subject, tree: Floats, order: Ints) -> Figure:
    """Between two neighbours a bar runs for as long as they share a cluster, as in SPSS."""
    names, labels, count = subject.names, subject.grouping.labels, len(order)
    figure = new_figure(180, min(20 + 4.5 * count, _TALLEST))
    axes = figure.add_subplot()
    together_until = np.zeros(count - 1)
    last = np.concatenate([np.argsort(order), np.zeros(count - 1, int)])
    for step, pair in enumerate(tree[:, :2].astype(int)):
        together_until[last[pair].min()] = count - 1 - step
        last[count + step] = last[pair].max()
    ordered = labels[order]
    axes.barh(np.arange(count) + 0.5, count, 0.5, left=0.5, color=[colour_of(group) for group in ordered])
    joins = [colour_of(group) for group in np.where(ordered[1:] == ordered[:-1], ordered[1:], 0)]
    axes.barh(np.arange(1, count), together_until, 0.5, left=0.5, color=joins, alpha=0.55)
    axes.axvline(labels.max(), color=INK, linestyle="--", linewidth=0.7)
    axes.xaxis.set_major_locator(MaxNLocator(min(count, 20), integer=True))
    axes.set(xlim=(0.5, count + 0.5), ylim=(count, 0), xlabel=_("Number of clusters"))
    name_rows(axes, [names[row] for row in order])
    return figure


def _draw_tree(axes: Axes, tree: Floats, labels: Labels, order: Ints) -> None:
    count = len(order)
    place = [*(np.argsort(order) + 0.5)]
    height, group = [0.0] * count, labels.tolist()
    links = []
    for one, other, top in zip(*tree[:, :2].T.astype(int), tree[:, 2], strict=True):
        start, end = (height[one], place[one]), (height[other], place[other])
        links.append([start, (top, place[one]), (top, place[other]), end])
        place.append((place[one] + place[other]) / 2)
        height.append(top)
        group.append(group[one] if group[one] == group[other] else 0)
    colours = [colour_of(number) if number else MUTED for number in group[count:][-_MOST_LINKS:]]
    width = 1.1 if count <= _MOST_NAMED else 0.5
    axes.add_collection(LineCollection(links[-_MOST_LINKS:], colors=colours, linewidths=width))
    axes.set(xlim=(1.02 * max(height) or 1, 0), xlabel=_("Distance at which they merge"))


def _draw_groups(axes: Axes, ordered: Labels) -> None:
    palette = to_rgba_array([colour_of(group) for group in range(ordered.max() + 1)])
    axes.imshow(palette[ordered][:, None], extent=(0, 1, len(ordered), 0), **_CELLS)
    starts = np.flatnonzero(np.diff(ordered, prepend=-1))
    for start, end in zip(starts, [*starts[1:], len(ordered)], strict=True):
        group = ordered[start]
        if group and end - start >= len(ordered) / 70:
            ink = ink_on(colour_of(group))
            axes.text(0.5, (start + end) / 2, group, color=ink, size=6, weight="bold", **_CENTRED)
    axes.set_xticks([])
    axes.spines["bottom"].set_visible(False)


def _draw_heat(figure: Figure, axes: Axes, values: pd.DataFrame, shades: Floats) -> None:
    """`shades` are standard deviations from each column's mean."""
    rows, columns = values.shape
    axes.patch.set(hatch="/////", edgecolor=MUTED, linewidth=0)
    extent = 0, columns, rows, 0
    image = axes.imshow(shades, "RdGy_r", vmin=-_DARKEST, vmax=_DARKEST, extent=extent, **_CELLS)
    shrink = min(1, max(12 / rows + 0.15, 0.35))
    bar = figure.colorbar(image, ax=axes, shrink=shrink, aspect=22, pad=0.04, extend="both")
    bar.set_label(_("Standard deviations from the mean"), size=6.5)
    named = range(0, columns, ceil(columns / _MOST_COLUMN_NAMES))
    names = [brief(values.columns[column], 24) for column in named]
    rotation = 0 if max(map(len, names)) * columns <= 36 else 90
    axes.set_xticks(np.add(named, 0.5), names, rotation=rotation, size=7 if columns <= 20 else 5, color=INK)
    axes.tick_params(axis="x", length=0)
    axes.spines["bottom"].set_visible(False)
    if rows <= _MOST_FIGURES[0] and columns <= _MOST_FIGURES[1]:
        _write_values(axes, values.to_numpy(), shades)


def _write_values(axes: Axes, values: Floats, shades: Floats) -> None:
    size = 6.5 if values.shape[1] <= 8 else 5
    for column, own in enumerate(values.T):
        decimals = 0 if (np.nan_to_num(own) % 1 == 0).all() else decimals_for(own)
        for row, value in enumerate(own):
            ink = "white" if abs(shades[row, column]) > 0.6 * _DARKEST else INK
            axes.text(column + 0.5, row + 0.5, fixed(value, decimals), size=size, color=ink, **_CENTRED)
