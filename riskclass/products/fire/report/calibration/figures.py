"""The figures of the calibration report."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.dates import DateFormatter

from riskclass.i18n import _, format_number, ngettext
from riskclass.products.fire.calibration.diagnostics import Diagnostics
from riskclass.products.fire.report.calibration.tables import method_title
from riskclass.products.fire.report.classes import DangerClass, spell_limit
from riskclass.render.document import Picture
from riskclass.render.figures import house_style, new_figure, picture
from riskclass.render.palette import INK, MUTED

_LIMIT_LINE: dict[str, Any] = {"color": INK, "linewidth": 0.5, "linestyle": (0, (4, 2))}


@house_style()
def distribution(diagnostics: Diagnostics, classes: Sequence[DangerClass], label: str) -> Picture:
    limits, (edges, counts, beyond) = diagnostics.calibration.limits, diagnostics.distribution
    figure = new_figure(180, 54)
    axes = figure.subplots()
    tops = counts.cumsum(axis=0)
    for each, top, bottom in zip(classes, tops, tops - counts, strict=True):
        axes.stairs(top, edges, baseline=bottom, fill=True, color=each.colour, label=each.label)
    axes.stairs(tops[-1], edges, color=MUTED, linewidth=0.5)
    axes.vlines(limits, 0, 1, transform=axes.get_xaxis_transform(), **_LIMIT_LINE)
    marks = axes.secondary_xaxis("top")
    marks.set_xticks(limits, [spell_limit(limit) for limit in limits])
    crowded = np.abs(np.diff(limits)).min() < 0.07 * np.ptp(edges)
    marks.tick_params(labelrotation=90 if crowded else 0)
    marks.spines["top"].set_visible(False)
    axes.set(xlim=edges[[0, -1]], xlabel=_("Daily {index}").format(index=label), ylabel=_("Days"))
    figure.legend(loc="outside right center", reverse=True)
    caption = [_("How often each value occurs. The dashed lines are the limits.")]
    if beyond:
        text = ngettext(
            "The last bar includes {count} value beyond it.",
            "The last bar includes {count} values beyond it.",
            beyond,
        )
        caption.append(text.format(count=format_number(beyond)))
    return picture(figure, " ".join(caption))


@house_style()
def timeline(diagnostics: Diagnostics, classes: Sequence[DangerClass], label: str) -> Picture:
    step, days, values, numbers = diagnostics.timeline()
    ends = diagnostics.distribution.edges[[0, -1]]
    figure = new_figure(180, 54)
    axes = figure.subplots()
    size = np.clip(8000 / len(values), 1.5, 9)
    dots = {"ms": size**0.5, "mec": MUTED, "mew": size / 40, "rasterized": len(values) > 2000}
    values = np.clip(values, ends.min(), ends.max())
    for each in classes:
        shown = numbers == each.number
        # `plot` reuses one marker for the whole class, which is far quicker than `scatter`.
        axes.plot(days[shown], values[shown], "o", color=each.colour, **dots)
    axes.hlines(diagnostics.calibration.limits, 0, 1, transform=axes.get_yaxis_transform(), **_LIMIT_LINE)
    axes.set_ylabel(_("Daily {index}").format(index=label))
    axes.yaxis.set_inverted(diagnostics.calibration.daily.lower_is_worse)
    pattern = "%Y-%m-%d" if np.ptp(days).astype(int) < 160 else "%Y-%m"
    axes.xaxis.set_major_formatter(DateFormatter(pattern))  # type: ignore[no-untyped-call]
    caption = [_("Each station's days of the season, coloured by class.")]
    if step > 1:
        caption.append(_("One in {step} is drawn.").format(step=step))
    if diagnostics.distribution.beyond:
        caption.append(_("Values off the scale lie along the top."))
    return picture(figure, " ".join(caption))


@house_style()
def silhouettes(diagnostics: Diagnostics, classes: Sequence[DangerClass]) -> Picture:
    figure, methods = new_figure(180, 62), list(diagnostics.silhouettes())
    panels = figure.subplots(1, len(methods), sharex=True, squeeze=False)[0]
    for axes, (candidate, widths) in zip(panels, methods, strict=True):
        bottom = 0.0
        for each, share, profile in zip(classes, candidate.shares, widths, strict=True):
            heights = np.linspace(bottom + share, bottom, len(profile))
            axes.fill_betweenx(heights, profile, facecolor=each.colour, edgecolor=MUTED, linewidth=0.3)
            bottom += share + 0.02
        axes.axvline(candidate.silhouette, **_LIMIT_LINE)
        axes.set(title=method_title(candidate.method), yticks=[], xlabel=_("Silhouette"))
        axes.set_xlim(right=1)
        axes.spines["left"].set_visible(False)
    caption = _(
        "The silhouette of every daily value in five classes, with class 1 at the bottom. The dashed line "
        "is the mean. A value left of zero would sit better in the next class."
    )
    return picture(figure, caption)
