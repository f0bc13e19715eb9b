"""A day's fire danger as a CAP message: one `info` for each class, with its areas."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

from riskclass.config.cap import Cap
from riskclass.i18n import _, format_day, language
from riskclass.products.fire.report.words import Wording, area_named, station_named
from riskclass.products.fire.surface import AreaDanger, may_be_higher
from riskclass.render import cap
from riskclass.render.words import NOT_OFFICIAL

_SEVERITY = ("Unknown", "Minor", "Minor", "Moderate", "Severe", "Extreme")
_RESPONSE = ("None", "None", "None", "Monitor", "Prepare", "Prepare")


@dataclass(frozen=True)
class CapWriter:
    settings: Cap
    day: date
    sent: datetime
    """In the config's time zone."""
    previous: cap.Message | None
    """The day's last public message."""

    def write_alert(self, path: Path, words: Wording, outlines: Mapping[str, Sequence[str]]) -> None:
        """`outlines` holds each area's polygons, by its id."""
        status = self.settings.status
        if words.review and words.review.is_draft:
            status = "Draft"
        elif status == "Actual" and words.looks.watermark:
            status = "Exercise"
        # Those who act on messages of one status have not seen those of another.
        before = self.previous
        chain = (
            before.chain if before and before.kind != "Cancel" and before.status in (status, "Actual") else []
        )
        infos = [
            self._class(words, number, outlines) for number in range(words.bulletin.highest_class, 0, -1)
        ]
        head = self._head(status, "Update" if chain else "Alert", chain)
        cap.write_message(path, [*head, *(("info", info) for info in infos)])

    def write_cancel(self, path: Path, previous: cap.Message) -> None:
        headline = _("The fire danger map for {day} is withdrawn").format(day=format_day(self.day))
        description = _("The danger is unknown, not low.") + " " + _(NOT_OFFICIAL)
        info = self._info(0, "Unknown", headline, description, None)
        cap.write_message(path, [*self._head(previous.status, "Cancel", previous.chain), ("info", info)])

    def _head(self, status: str, kind: str, references: Sequence[str]) -> cap.Fields:
        is_restricted = self.settings.scope == "Restricted"
        stamp = f"{self.sent.astimezone(UTC):%Y%m%dT%H%M%S}Z"
        return [
            ("identifier", f"fire-{self.day}-{stamp}{'-cancel' if kind == 'Cancel' else ''}"),
            ("sender", self.settings.sender or "riskclass"),
            ("sent", cap.spell_time(self.sent)),
            ("status", status),
            ("msgType", kind),
            ("scope", self.settings.scope),
            ("restriction", _("For fire and civil protection services.") if is_restricted else None),
            ("references", " ".join(references)),
        ]

    def _class(self, words: Wording, number: int, outlines: Mapping[str, Sequence[str]]) -> cap.Fields:
        """Nothing, if no place has this class."""
        bulletin, danger = words.bulletin, words.classes[number]
        places: list[cap.Fields] = [
            [
                ("areaDesc", _area_description(line.now)),
                *(("polygon", ring) for ring in outlines[line.now.area.id]),
                ("geocode", [("valueName", "area"), ("value", line.now.area.id)]),
            ]
            for line in bulletin.areas
            if line.now.danger_class == number
        ]
        places += [
            [
                ("areaDesc", station_named(each, _("station"))),
                ("circle", f"{each.station.lat:.4f},{each.station.lon:.4f} 0"),
                ("geocode", [("valueName", "station"), ("value", each.station.id)]),
            ]
            for each in bulletin.above_their_areas
            if each.danger_class == number
        ]
        if not places:
            return []
        headline = _("Fire danger {level} ({name}) on {day}").format(
            level=number, name=danger.name, day=format_day(self.day)
        )
        sentences = [
            words.imprint.watermark,
            danger.meaning,
            *words.notices,
            *words.warnings,
            *words.imprint.lines,
        ]
        description = "\n".join(filter(None, sentences))
        return [
            *self._info(number, "Possible", headline, description, danger.readiness),
            ("parameter", [("valueName", "class"), ("value", str(number))]),
            *(("area", place) for place in places),
        ]

    def _info(
        self, number: int, certainty: str, headline: str, description: str, instruction: str | None
    ) -> cap.Fields:
        onset = datetime.combine(self.day, time(), self.sent.tzinfo)
        expires = onset + timedelta(days=1)
        return [
            ("language", language()),
            ("category", "Fire"),
            ("event", _("Fire danger")),
            ("responseType", _RESPONSE[number]),
            ("urgency", "Future" if self.sent < expires else "Past"),
            ("severity", _SEVERITY[number]),
            ("certainty", certainty),
            ("effective", cap.spell_time(min(self.sent, onset))),
            ("onset", cap.spell_time(onset)),
            ("expires", cap.spell_time(expires)),
            ("senderName", self.settings.sender_name),
            ("headline", headline),
            ("description", description),
            ("instruction", instruction),
            ("web", self.settings.web),
        ]


def _area_description(area: AreaDanger) -> str:
    return area_named(area, *([_("at least")] if may_be_higher(area.danger_class, area.at_least) else []))
