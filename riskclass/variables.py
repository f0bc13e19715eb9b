"""What stations measure. One entry here makes a variable readable from files, stored and exported."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from math import inf
from typing import Literal

from riskclass.i18n import N_

Quantity = Literal["temperature", "humidity", "speed", "direction", "depth", "concentration"]


@dataclass(frozen=True)
class Rules:
    """How a weather variable is checked, in its own unit. What is left out is not checked."""

    danger: Literal[1, -1] = 1
    """Whether high values or low ones mean more danger. A doubt is settled on that side."""
    codes: tuple[float, ...] = ()
    """Possible values that loggers write for "no reading"."""
    jitter: float | None = None
    """How much a stuck sensor may still vary."""
    jump: float = 0
    jump_per_hour: float = 0
    """Weather seldom changes by more than `jump`, plus this for each hour between readings, up to six."""
    departure: float = 0
    """The least lasting departure from the witnesses that is a fault. For wind, the logarithm of a ratio."""


@dataclass(frozen=True)
class Variable:
    label: str
    quantity: Quantity
    """Decides which units can be read. A direction must never be averaged as a plain number."""
    unit: str
    """The unit that it is stored in, and that the numbers below are in."""
    possible: tuple[float, float]
    """The lowest and highest values that can be true, just past the world's records.

    Analysers read a little below zero in clean air, and dropping those values would bias the means.
    """
    headers: str
    """The headers that it goes by besides its own name, parted by commas. Case and accents do not count."""

    optional: bool = False
    """No product uses it by default, so a column that the config does not name never stops an ingest."""
    stamp: Literal["start", "end"] = "start"
    """Which end of its period a reading is stamped at: totals by custom at the end, means at the start."""
    needs_unit: bool = False
    """Several units are common, and the values cannot tell them apart."""
    molar_mass: float | None = None
    """In g/mol, for a gas that may be given in ppb or ppm."""
    words: Mapping[str, float] = field(default_factory=dict)
    """Words that stand for a value, in lower case and without accents."""
    hint: str | None = None
    """A pattern for other headers that may mean it. Too unsure to read by, but good for a draft."""

    usual: tuple[float, float] = (0, inf)
    """A column that lies mostly outside this range is taken to be in another unit."""
    most_in_an_hour: float | None = None
    capped_at: float | None = None
    """Possible values above this are stored as this."""
    never_above: str | None = None
    """Another variable, which this one cannot exceed at the same time and place."""
    extreme_of: str | None = None
    """The variable of which this is the day's highest or lowest value."""

    rules: Rules = Rules()

    @property
    def domain(self) -> Literal["weather", "air"]:
        return "air" if self.quantity == "concentration" else "weather"

    @property
    def is_compared(self) -> bool:
        """Whether its days are checked against the neighbours' and the model's."""
        is_sporadic = self.optional and not self.extreme_of  # Gusts are often reported only when strong.
        return self.domain == "air" or self.is_total or (bool(self.rules.departure) and not is_sporadic)

    @property
    def is_total(self) -> bool:
        """Whether a reading is the sum over its period."""
        return self.stamp == "end"

    @property
    def is_instant(self) -> bool:
        """Whether a reading belongs to a moment, and is neither a total nor a mean over a period."""
        return self.domain == "weather" and not self.is_total and not self.extreme_of


_pollutant = partial(Variable, quantity="concentration", unit="µg/m³")

# Parts of headers in several languages, without case, accents or spaces.
_DEW = "dew|δροσ|orvalho|rocio|rosee|rugiada|taupunkt|dauw|daggp|kastepiste|露点"
_WIND = "wind|ανεμ|viento|vento|(?<!e)vent|tuul|vind|wiatr|ветр|風|风|풍"
_GUST = "gust|gst|ριπ|racha|rajada|rafale|raffica|boe|puuska|byvind"
_DIRECTION = "dir|drct|deg|διευθ|richt|riktn|suunta|kierun|направ|向|향"

_NINES = (99, 99.9, 99.99)
# The same codes in km/h, mph and knots. In m/s they are impossible, and never reach the store.
_WIND_CODES = tuple(code * unit for code in (88.8, *_NINES, 255) for unit in (1, 1.609344, 1.852))

_CALM = ("calm", "απνοια", "νηνεμια", "calma")
_TRACE_OR_DRY = "trace tr t ιχνη traceofprecipitation noprecipitation следыосадков осадковнет"
_COMPASS = "n nne ne ene e ese se sse s ssw sw wsw w wnw nw nnw"
_COMPASS_DEGREES = {point: 22.5 * place for place, point in enumerate(_COMPASS.split())}

VARIABLES = {
    "temperature": Variable(
        N_("Temperature"),
        "temperature",
        "°C",
        possible=(-90, 60),
        headers="temp, t, air temperature, air temp, tair, ta, t2m, temperature 2m, temp out, "
        "outdoor temperature, dry bulb, dry bulb temperature, θερμοκρασία, θερμοκρασία αέρα, θερμ",
        hint=f"^(?!.*({_DEW})).*(temp|tmp|^airt|θερμ|lampotila|sicaklik|темпер|気温|气温|기온|teplota)",
        rules=Rules(
            codes=(-9.9, -9.99, -40, -88.8, -72.78, -73.28), jitter=0.2, jump=5, jump_per_hour=2, departure=4
        ),
    ),
    "humidity": Variable(
        N_("Humidity"),
        "humidity",
        "%",
        possible=(0, 103),  # Sensors read a little over 100 % in fog.
        headers="relative humidity, rh, hum, rel hum, rel humidity, relh, rhum, relative humidity 2m, rh2m, "
        "out hum, outdoor humidity, υγρασία, σχετική υγρασία, σχ. υγρασία",
        hint="hum|^rh|υγρασ|umid|feucht|kosteus|fukt|vocht|wilgot|влажн|湿度|습도|vlhkost",
        capped_at=100,
        rules=Rules(danger=-1, jitter=1, jump=20, jump_per_hour=4, departure=11),
    ),
    "dew_point": Variable(
        N_("Dew point"),
        "temperature",
        "°C",
        possible=(-100, 40),
        headers="dew point temperature, dew point 2m, dew pt, dwpt, td, σημείο δρόσου",
        hint=_DEW,
        never_above="temperature",
        rules=Rules(danger=-1, codes=(-99, -99.9, -72.78, -73.28), departure=4),
    ),
    "wind_speed": Variable(
        N_("Wind speed"),
        "speed",
        "km/h",
        possible=(0, 300),
        headers="wind, ws, wspd, wind spd, wind speed 10m, mean wind speed, avg wind speed, άνεμος, "
        "ταχύτητα ανέμου, ένταση ανέμου, μέση ταχύτητα ανέμου",
        needs_unit=True,
        words=dict.fromkeys(_CALM, 0),
        hint=f"^(?!.*({_GUST}|{_DIRECTION}|peak|run|hi(?!ll))).*({_WIND}|^ws|wdsp)",
        rules=Rules(codes=_WIND_CODES, jitter=1, jump=28, jump_per_hour=4, departure=0.42),
    ),
    "wind_gust": Variable(
        N_("Wind gust"),
        "speed",
        "km/h",
        possible=(0, 410),
        headers="gust, gusts, wind gusts, wind gusts 10m, gust speed, wind gust speed, wind speed gust, "
        "max gust, gust max, peak gust, peak wind gust, wgst, ριπή, ριπές, ριπή ανέμου, ριπές ανέμου, "
        "μέγιστη ριπή, μέγιστη ριπή ανέμου",
        optional=True,
        needs_unit=True,
        words=dict.fromkeys(_CALM, 0),
        hint=f"^(?!.*({_DIRECTION}|time|ωρα)).*({_GUST})",
        rules=Rules(codes=(*_WIND_CODES, 356.4, 359.64), jitter=1, jump=50, jump_per_hour=6, departure=0.42),
    ),
    "wind_direction": Variable(
        N_("Wind direction"),
        "direction",
        "°",
        possible=(0, 360),
        headers="wind dir, wd, wdir, drct, wind deg, wind bearing, wind from direction, wind direction 10m, "
        "διεύθυνση ανέμου, κατεύθυνση ανέμου",
        optional=True,
        # A calm or variable wind has no direction.
        words=_COMPASS_DEGREES | dict.fromkeys([*_CALM, "vrb", "var", "variable"], float("nan")),
        hint=f"^(?!.*({_GUST}))(?=.*({_WIND})).*({_DIRECTION})|^wd?dir",
    ),
    "rain": Variable(
        N_("Rain"),
        "depth",
        "mm",
        possible=(0, 1900),
        headers="rainfall, precipitation, precip, prcp, βροχή, βροχόπτωση, υετός, ύψος βροχής",
        stamp="end",
        words=dict.fromkeys(_TRACE_OR_DRY.split(), 0),
        hint="rain|prec|βροχ|lluvia|chuva|pluie|piogg|nieders|neerslag|nede?r?b|sademaara|opad|осадк|降水|강수",
        most_in_an_hour=400,
        rules=Rules(danger=-1, codes=(99.9, 99.99, 253.746, 888, 888.8, 999, 999.9, 999.99), jitter=0),
    ),
    # Pollutants' symbols are also typed with the Greek letters that look the same.
    "no2": _pollutant(
        "NO₂",
        possible=(-10, 5_000),
        headers="nitrogen dioxide, διοξείδιο του αζώτου, ΝΟ2",
        hint="no2|stickstoffdiox|dioxydedazote|dioxidodenitrogen|biossidodiazoto",
        molar_mass=46.0055,
        usual=(0.3, inf),
    ),
    "no": _pollutant(
        "NO",
        possible=(-10, 10_000),
        headers="nitric oxide, nitrogen monoxide, μονοξείδιο του αζώτου, ΝΟ",
        molar_mass=30.0061,
    ),
    "nox": _pollutant(
        "NOx",
        possible=(-10, 20_000),
        headers="nox as no2, nitrogen oxides, oxides of nitrogen, nitrogen oxides as nitrogen dioxide, "
        "οξείδια του αζώτου, ΝΟx, ΝΟΧ",
        optional=True,
        molar_mass=46.0055,  # By convention it is weighed as if it were all NO₂.
        usual=(0.3, inf),
    ),
    "o3": _pollutant(
        "O₃",
        possible=(-10, 2_000),
        headers="ozone, όζον, Ο3",
        hint="ozon|^o3|озон",
        molar_mass=47.9982,
        usual=(0.3, inf),
    ),
    "pm10": _pollutant(
        "PM10", possible=(-10, 30_000), headers="pm10 particulate matter, ΑΣ10, ΡΜ10", hint="pm10(?!0)"
    ),
    "pm25": _pollutant(
        "PM2.5", possible=(-10, 10_000), headers="pm2.5, pm2.5 particulate matter, ΑΣ2.5, ΡΜ2.5", hint="pm25"
    ),
    "so2": _pollutant(
        "SO₂",
        possible=(-10, 30_000),
        headers="sulphur dioxide, sulfur dioxide, διοξείδιο του θείου",
        hint="so2|schwefeldiox|dioxydedesoufre|dioxidodeazufre",
        molar_mass=64.064,
    ),
    "co": Variable(
        "CO",
        "concentration",
        "mg/m³",
        possible=(-1, 200),
        headers="carbon monoxide, μονοξείδιο του άνθρακα",
        needs_unit=True,
        molar_mass=28.0101,
        usual=(0.02, 50),
    ),
}

# Daily tables give extremes, such as `temperature_max`. Their means go under the plain name.
# Both have a period of 24 hours, and are stamped at the start of the local standard day.
VARIABLES |= {
    f"{name}_{statistic}": replace(
        variable, headers="", hint=None, optional=True, never_above=None, extreme_of=name
    )
    for name, variable in VARIABLES.items()
    if variable.is_instant and variable.quantity != "direction"
    for statistic in ("max", "min")
}

PARTICLES = ("pm10", "pm25")
ALL_POLLUTANTS = tuple(name for name, variable in VARIABLES.items() if variable.domain == "air")

# What the products use by default.
POLLUTANTS = tuple(name for name in ALL_POLLUTANTS if not VARIABLES[name].optional)
WEATHER = tuple(name for name, one in VARIABLES.items() if one.domain == "weather" and not one.optional)
