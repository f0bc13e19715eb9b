"""The names, colours and sentences that the air map and bulletin share."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import ceil

from riskclass.errors import listing
from riskclass.i18n import N_, _
from riskclass.products.air.day import AirDay, StationAir
from riskclass.products.air.index import AQI_EDGES, Breakpoints, Grade, Index, IndexBands
from riskclass.products.air.peaks import Peak
from riskclass.quality.verdicts import worded
from riskclass.render.palette import NO_DATA
from riskclass.render.words import DASH, half_up, in_words, name_of
from riskclass.variables import VARIABLES


@dataclass(frozen=True)
class Band:
    colour: str
    name: str
    advice: str


@dataclass(frozen=True)
class Wording:
    """An index's own words. They are translated where they are shown."""

    title: str
    bands: tuple[Band, ...]
    """By band number."""
    left_out: str
    shows: str
    """What a station's value is."""
    method: str


_EASE_OFF = N_("Sensitive people who notice symptoms should ease off hard exercise outdoors.")
_DO_LESS = N_("Sensitive people, and anyone with a cough or sore eyes, should do less outdoors.")
_AVOID_EXERTION = N_("Sensitive people should avoid exertion outdoors. Others should cut it down.")
_STAY_INDOORS = N_("Sensitive people should stay indoors. Others should avoid exertion outdoors.")
# By band number. The colours are those of the European Environment Agency.
EUROPEAN_BANDS = (
    Band(NO_DATA, N_("Unknown"), N_("Too little was measured to call the air good or fair.")),
    Band("#50f0e6", N_("Good"), N_("No precautions are needed.")),
    Band("#50ccaa", N_("Fair"), N_("Outdoor activity can go on as usual.")),
    Band("#f0e641", N_("Moderate"), _EASE_OFF),
    Band("#ff5050", N_("Poor"), _DO_LESS),
    Band("#960032", N_("Very poor"), _AVOID_EXERTION),
    Band("#7d2181", N_("Extremely poor"), _STAY_INDOORS),
)
_US_BANDS = (
    Band(NO_DATA, N_("Unknown"), N_("Too little was measured to call the air good or moderate.")),
    Band("#00e400", N_("Good"), N_("No precautions are needed.")),
    Band("#ffff00", N_("Moderate"), _EASE_OFF),
    Band("#ff7e00", N_("Unhealthy for sensitive groups"), _DO_LESS),
    Band("#ff0000", N_("Unhealthy"), _AVOID_EXERTION),
    Band("#8f3f97", N_("Very unhealthy"), _STAY_INDOORS),
    Band("#7e0023", N_("Hazardous"), N_("Everyone should stay indoors and avoid exertion.")),
)
_WORDINGS = {
    "european": Wording(
        N_("European Air Quality Index"),
        EUROPEAN_BANDS,
        N_("This is not an official warning. The index leaves out CO, benzene and pollen."),
        N_("Each station shows its worst hour, or a sampler's daily mean."),
        N_(
            "The European Air Quality Index of 2024, on hourly means in µg/m³. A station's index is the band "
            "of its worst pollutant in its worst hour."
        ),
    ),
    "us": Wording(
        N_("US Air Quality Index"),
        _US_BANDS,
        N_("This is not an official warning. The index leaves out benzene and pollen."),
        N_(
            "The AQI takes the daily mean of particles, the worst 8 hours of O₃ and CO, "
            "and the worst hour of NO₂ and SO₂."
        ),
        N_(
            "The US Air Quality Index of 2024. A station's AQI is that of its worst pollutant. An hour of O₃ "
            "from 125 ppb can raise it, and only a daily mean of SO₂ can take it past 200."
        ),
    ),
}
_USUAL_TYPES = (N_("traffic"), N_("background"), N_("industrial"))


def wording_of(index: Index) -> Wording:
    return _WORDINGS[index.name]


def disclaimer(index: Index) -> str:
    return _(wording_of(index).left_out)


def type_name(official: str) -> str:
    """Any but the EEA's three types are the user's own words."""
    return _(official) if official in _USUAL_TYPES else official


def labels(pollutants: Iterable[str], between: str = ", ") -> str:
    return between.join(VARIABLES[name].label for name in pollutants)


def labels_of(pollutants: Iterable[str]) -> str:
    return in_words(VARIABLES[name].label for name in pollutants)


def grade_number(grade: Grade) -> str:
    """The band or the AQI, with a plus where a missing pollutant could make it worse, or ≈ if estimated."""
    is_exact = grade.is_complete or (grade.aqi is None and grade.band == len(EUROPEAN_BANDS) - 1)
    number = grade.band if grade.aqi is None else grade.aqi
    if grade.is_estimated:
        return f"≈{number}"
    return f"{number}{'' if is_exact else '+'}" if grade.band else DASH


def grade_label(index: Index, grade: Grade) -> str:
    if not grade.band:
        return _("No data")
    name = _(wording_of(index).bands[grade.shown].name) if grade.shown else _("Incomplete")
    return f"{grade_number(grade)} {name}"


def aqi_range(band: int) -> str:
    least = AQI_EDGES[band - 2] + 1 if band > 1 else 0
    return f"{least}–{AQI_EDGES[band - 1]}" if band < len(AQI_EDGES) else f"{least}+"


def concentration(scale: IndexBands, value: float) -> str:
    """As the US AQI takes it. Otherwise a whole number, unless that would seem to lie in the band below."""
    if isinstance(scale, Breakpoints):
        return f"{scale.truncated(value):.{scale.decimals}f}"
    whole = half_up(value)
    return whole if scale.bands(int(whole)) == scale.bands(value) else f"{ceil(10 * value) / 10:g}"


def cause(peak: Peak) -> str:
    text = _("{pollutant} ({value} {unit} at {time})")
    if peak.hour is None:
        text = _("{pollutant} (a daily mean of {value} {unit})")
    elif peak.scale.period == "8h":
        text = _("{pollutant} ({value} {unit} over the 8 hours from {time})")
    value, time = concentration(peak.scale, peak.value), f"{peak.hour or 0:02}:00"
    return text.format(pollutant=labels([peak.pollutant]), value=value, unit=peak.scale.unit, time=time)


def model_note(air: AirDay) -> str:
    """Whether the model values were corrected. It is empty if there are none."""
    modelled = [one for one in air.reporting if one.basis != "measured"]
    raw = [name_of(one.station) for one in modelled if not one.is_corrected]
    if len(raw) == len(modelled):
        return (
            _("Model values are not corrected: they share too little past with the stations.") if raw else ""
        )
    text = _("Model values are corrected against each station's own past.")
    if raw:
        text += " " + _("That is too short at {names}.").format(names=listing(raw, 5))
    return text


def basis_of(air: AirDay) -> str:
    """What the day's values rest on, and how much of the day they cover."""
    bases = {one.basis for one in air.reporting}
    if bases == {"model"}:
        return _("model values, not measurements")
    if air.until is None:
        return _("measured, with model values at some stations") if "model" in bases else _("measured")
    until = f"{air.until:%H:%M %Z}"
    if bases - {"measured"}:
        return _("measured up to {time}, with model values").format(time=until)
    return _("measured up to {time}; the day is not over").format(time=until)


def marked_name(one: StationAir) -> str:
    return name_of(one.station) + (" †" if one.basis in ("model", "mixed") else "")


def headline(air: AirDay) -> str:
    worst = air.reporting[0]
    peak = worst.responsible
    assert peak is not None
    if not worst.grade.shown:
        return _(
            "No station has all the pollutants that the index needs, so the air cannot be called good. "
            "The worst value is at {station}: {cause}, in band {band}."
        ).format(station=name_of(worst.station), cause=cause(peak), band=worst.grade.band)
    text = _("The worst air is at {station}: index {band}, from {cause}.")
    if worst.basis != "measured":
        text = _("With model values, the worst air is at {station}: index {band}, from {cause}.")
    text = text.format(
        band=grade_label(air.index, worst.grade), station=name_of(worst.station), cause=cause(peak)
    )
    if peak.is_estimated:
        return f"{text} {estimate_text(peak.pollutant)}"
    return f"{text} {_('That reading is in doubt.')}" if peak.is_doubtful else text


def estimate_text(pollutant: str) -> str:
    return _("{pollutant} is estimated from the stations nearby.").format(pollutant=labels([pollutant]))


def fault_text(pollutant: str, reason: str, set_aside: bool) -> str:
    text = _("{pollutant} is set aside: {reason}.") if set_aside else _("{pollutant} is in doubt: {reason}.")
    return text.format(pollutant=labels([pollutant]), reason=worded(reason))
