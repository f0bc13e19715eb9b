"""Mediterranean weather: dry summers with heat waves and, round the Aegean, the meltemi."""

import numpy as np

from riskclass.readings import Floats
from riskclass.sample.readings import StationYear, above

_AEGEAN_LON, _AEGEAN_LAT = 25.0, 37.5
_LAPSE_PER_METRE = 0.0055


def weather(at: StationYear) -> dict[str, Floats]:
    heat, wind = heat_wave(at), meltemi(at)
    storm = above(at.regional("storms", 1), 1.15 + 0.65 * at.summer)
    afternoon = at.peak_at(14.5, 4.2) - 0.44
    warmth = (2.0 - 0.5 * at.summer) * at.regional("warmth", 3) + 3.2 * heat - 1.5 * wind - 4 * storm
    swing = (9 + 1.5 * at.summer + 1.5 * at.trait("inland")) * afternoon / (1 + 2 * storm)
    latitude = min(abs(at.station.lat), 50) - 38
    normal = 18.4 + 9.3 * at.summer - 0.55 * latitude - _LAPSE_PER_METRE * (at.station.elevation or 0)
    dryness = 1.6 * warmth + 2.6 * swing + 6 * at.regional("dryness", 2) + 9 * wind
    humidity = 62 - 12 * at.summer + 1.2 * latitude + 3 * at.trait("damp") - dryness + 30 * storm
    humidity = (humidity + 3 * at.local("humidity")).clip(9, 100).round()
    breeze = (5.2 + at.trait("exposure")) * np.exp(0.3 * at.regional("wind", 1.5) + 0.2 * at.local("gusts"))
    return {
        "temperature": (normal + warmth + swing + 0.5 * at.local("temperature")).round(1),
        "humidity": humidity,
        "wind_speed": ((breeze + 9 * wind + 5 * storm) * (1 + 1.1 * afternoon)).round(1),
        "rain": (2.6 * np.sqrt(storm) * above(at.local("showers", 2), 0.1) * (humidity >= 50)).round(1),
    }


def model_weather(at: StationYear) -> dict[str, Floats]:
    """The same weather as a model would give it: cooler, damper, windier and a little off."""
    true, error = weather(at), at.local("model error", 12)
    return {
        "temperature": (true["temperature"] - 1 + 0.6 * error).round(1),
        "humidity": (true["humidity"] + 4 - 2 * error).clip(5, 100).round(),
        "wind_speed": (1.2 * true["wind_speed"] * np.exp(0.08 * at.local("model wind", 12))).round(1),
        "rain": true["rain"],
    }


def heat_wave(at: StationYear) -> Floats:
    """Zero on most days and up to about 2 in the worst spells."""
    return np.asarray(2 * np.tanh(above(at.regional("heat", 6), 0.7)) * above(at.summer, 0))


def meltemi(at: StationYear) -> Floats:
    """The dry summer northerly, from zero to about 2, fading with distance from the central Aegean."""
    degrees = np.hypot(at.station.lon - _AEGEAN_LON, at.station.lat - _AEGEAN_LAT)
    reach = 0.25 + 0.75 * np.exp(-0.5 * (degrees / 2.2) ** 2)
    return np.asarray(2 * reach * np.tanh(above(at.regional("meltemi", 4), 0.2) / 1.5) * above(at.summer, 0))
