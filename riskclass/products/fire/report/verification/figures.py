"""The reliability diagram."""

from collections.abc import Sequence

from riskclass.i18n import _, format_number
from riskclass.products.fire.verification.large_fires import Reliability
from riskclass.render.document import Picture
from riskclass.render.figures import house_style, new_figure, picture
from riskclass.render.palette import ACCENT, MUTED

_TICKS = (0, 0.1, 0.3, 1, 3, 10, 30, 100)


@house_style()
def reliability(bins: Sequence[Reliability]) -> Picture:
    """In percent, on axes that are logarithmic but for their start, as most chances are small."""
    figure = new_figure(110, 78)
    axes, top = figure.subplots(), 1.0
    for each in bins:
        given, true = 100 * each.chance, 100 * (each.came_true.value or 0)
        low, high = (100 * end for end in each.came_true.interval or (true / 100,) * 2)
        axes.vlines(given, low, high, color=ACCENT, linewidth=0.8)
        axes.plot(given, true, "o", color=ACCENT, clip_on=False)
        label = format_number(each.days)
        axes.annotate(label, (given, high), (0, 2), textcoords="offset points", ha="center", color=MUTED)
        top = max(top, 1.6 * given, 1.6 * high)
    axes.plot([0, top], [0, top], color=MUTED, linewidth=0.6, linestyle=(0, (4, 2)))
    labels = [format_number(tick, "g") for tick in _TICKS]
    for set_scale, set_ticks in ((axes.set_xscale, axes.set_xticks), (axes.set_yscale, axes.set_yticks)):
        set_scale("symlog", linthresh=0.1, linscale=0.4)
        set_ticks(_TICKS, labels)
    axes.set(xlim=(0, top), ylim=(0, top), xlabel=_("Chance given, %"), ylabel=_("Days with a large fire, %"))
    axes.minorticks_off()
    axes.grid()
    caption = _(
        "Days are grouped by the chance that the other years gave them, and each point shows its number of "
        "days. On the dashed line, a chance comes true as often as it says. Bars are 95 % intervals."
    )
    return picture(figure, caption)
