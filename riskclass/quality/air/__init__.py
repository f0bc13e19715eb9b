"""The checks on pollutants.

Concentrations are skewed, rest at detection limits and have real plumes. So they are compared as ratios, only
above a level that matters, and a rise is believed when anything else saw it too.
"""

from riskclass.quality.air import departures, spikes, steps, stuck

SENSOR_CHECKS = (stuck.stuck, spikes.codes, spikes.spikes, steps.steps, spikes.part_above_whole)
COMPARISONS = (departures.weeks_of_zeros, departures.departures)
