"""The two chances as the bulletin, the day's JSON and the site give them."""

from collections.abc import Iterator
from typing import Any

from riskclass.i18n import _, format_day, format_number
from riskclass.products.fire.chances.day import DayChances, PlaceChances
from riskclass.products.fire.report.words import Wording, area_cell
from riskclass.render import document as doc
from riskclass.render.words import DASH, name_of

MOST_ROWS = 60


def small_percent(chance: float) -> str:
    """Large fires are rare, so small chances keep a decimal."""
    if chance < 0.0005:
        return f"< {format_number(0.1, '.1f')} %"
    return f"{format_number(min(100 * chance, 99), '.1f' if chance < 0.0995 else '.0f')} %"


def round_percent(chance: float) -> str:
    """To the nearest five, and never certain: a few hundred forecasts tell no more."""
    percent = 5 * round(20 * chance)
    return "< 5 %" if percent < 5 else "> 95 %" if percent > 95 else f"{percent} %"


def chance_facts(place: dict[str, Any], summary: dict[str, Any]) -> Iterator[str]:
    """Sentences for the site's card of an area or station. Older files have none of these fields."""
    if (chance := place.get("large_fire_chance")) is not None:
        yield _("Chance of a fire of {size} ha or more: {chance} (usually {usual} on this date).").format(
            size=f"{summary['large_fire_ha']:g}",
            chance=small_percent(chance),
            usual=small_percent(place["usual_large_fire_chance"]),
        )
    if (chance := place.get("class_4_chance")) is not None:
        yield _("Chance that the day reaches class 4 or above: {chance}.").format(
            chance=round_percent(chance)
        )


def chance_blocks(words: Wording, chances: DayChances) -> list[doc.Block]:
    """The bulletin's table, with the areas in order of danger. Empty if no area has a chance."""
    places = [(line.now, chances.areas.get(line.now.area.id)) for line in words.bulletin.areas]
    known = [(area, its) for area, its in places if its and (its.large_fire or its.high_class)]
    if not known:
        return []
    days = sorted({day for _area, its in known for day in its.high_class})
    has_large_fire = any(its.large_fire for _area, its in known)
    header, caption = [_("Area"), _("Class")], []
    if has_large_fire:
        size = f"{chances.large_ha:g}"
        header += [_("Fire of {size} ha\nor more").format(size=size), _("Usual for\nthe date")]
        text = _(
            "The chance that a fire of {size} ha or more starts on this day comes from the record of fires, "
            "the time of year and the day's {index}. Bold is at least twice the usual."
        )
        caption.append(text.format(size=size, index=words.index))
    if days:
        header += [_("Class 4+\n{day}").format(day=format_day(day, "EEE d")) for day in days]
        caption.append(_("The chance of class 4 or above comes from the errors of past forecasts."))
    if len(known) < sum(area.danger_class > 0 for area, _its in places):
        caption.append(_("The other areas' chances are unknown, not low."))
    if len(known) > MOST_ROWS:
        caption.append(_("These are the {count} areas in most danger.").format(count=MOST_ROWS))
    rows: list[doc.Row] = [
        [
            name_of(area.area),
            area_cell(words, area),
            *(_large_fire_cells(its) if has_large_fire else []),
            *(round_percent(its.high_class[day]) if day in its.high_class else DASH for day in days),
        ]
        for area, its in known[:MOST_ROWS]
    ]
    align, widths = "lc".ljust(len(header), "r"), [3, 0] + [1] * (len(header) - 2)
    table = doc.Table(header, rows, align, widths, " ".join(caption), small=len(days) > 4 or len(rows) > 30)
    return doc.kept_together(table, doc.Heading(_("Chances")))


def _large_fire_cells(place: PlaceChances) -> doc.Row:
    if (its := place.large_fire) is None:
        return [DASH, DASH]
    return [doc.Cell(small_percent(its.chance), bold=its.chance >= 2 * its.usual), small_percent(its.usual)]
