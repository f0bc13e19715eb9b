"""Which stations could close, and that each finding about the groups is true."""

from dataclasses import replace
from datetime import UTC, date, datetime
from itertools import combinations

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from riskclass.config.air import Air
from riskclass.config.groups import Groups
from riskclass.products.air.compliance import Compliance, assess_year
from riskclass.products.air.limits import limits_for
from riskclass.products.groups.comparisons import change_since
from riskclass.products.groups.findings import Findings
from riskclass.products.groups.instruments import suspects_in
from riskclass.products.groups.inventory import Inventory
from riskclass.products.groups.members import group_stations
from riskclass.products.groups.rebuilding import HeldOut, Regression
from riskclass.products.groups.report import station_words as words
from riskclass.products.groups.report.review import closure_sentence
from riskclass.quality.summary import Suspect
from tests.support.networks import inventory_of, readings, two_kinds

MONTHS = np.arange(365) * 12 // 365 + 1


def days(level, seed, noise=0.04, weather=0):
    """Daily means that follow one of several weathers, with noise of their own."""
    shared = np.random.default_rng([1, weather]).lognormal(0, 0.35, 365)
    return level * shared * np.random.default_rng(seed).lognormal(0, noise, 365)


def findings_of(values, types=None, earlier=None, **settings):
    inventory = inventory_of(values, details={name: {"type": one} for name, one in (types or {}).items()})
    limits = [limit for limit in limits_for(Air(), 2023) if limit.pollutant in inventory.pollutants]
    assessments = [
        one
        for name, records in inventory.measured.records.items()
        for one in assess_year(inventory.stations[name], {2023: records}, 2023, limits, 85)
    ]
    groups = group_stations(inventory, Groups(**settings))
    change = earlier and change_since(inventory_of(earlier, 2022), groups)
    return Findings(groups, change, Compliance(2023, 85, limits, assessments))


def ids(sites):
    return [site.station.id for site in sites]


def test_a_month_is_rebuilt_as_by_a_regression_that_never_saw_it():
    values = np.array([days(20 + seed, seed, 0.2) for seed in range(5)])
    held = MONTHS % 4 == 1
    expected = LinearRegression().fit(values[2:, ~held].T, values[:2, ~held].T).predict(values[2:, held].T)
    rebuilt = HeldOut(values, MONTHS).rebuild([0, 1])[:, held]
    assert rebuilt == pytest.approx(expected.T, rel=0.03, abs=0.3)
    values[0, held] *= 5
    assert HeldOut(values, MONTHS).rebuild([0, 1])[:, held] == pytest.approx(rebuilt)


@pytest.mark.parametrize("seed", range(3))
def test_each_closure_is_the_best_that_trying_them_all_finds(seed):
    values = np.array([days(20, 10 * seed + at, 0.05 + at / 20, weather=at % 3) for at in range(7)])
    regression = Regression.fit(values)
    order = regression.closing_order(lambda closed: np.ones(7, dtype=bool), 3)
    for count in (1, 2, 3):
        choices = [list(one) for one in combinations(range(7), count) if set(order[: count - 1]) <= set(one)]
        best = min(choices, key=lambda one: np.linalg.inv(regression.precision[np.ix_(one, one)]).trace())
        assert sorted(order[:count]) == best


def test_twins_close_while_hot_spots_the_last_of_a_type_and_the_remote_stay():
    levels = {f"town{at}": 20 + at for at in range(6)} | {"park": 15, "kerb": 47, "avenue": 42}
    values = {name: {"no2": days(level, level)} for name, level in levels.items()}
    values["island"] = {"no2": days(12, 1, weather=1)}
    [review] = findings_of(values, dict.fromkeys(values, "urban") | {"park": "rural"}).reviews
    assert [name[:4] for name in ids(review.proposed)] == ["town"] * 3
    protected = {site.station.id: site.protection for site in review.sites if site.protection}
    assert protected == {"park": "last of its type", "kerb": "exceeded", "avenue": "exceeded"}
    assert not set(ids(review.ranking)) & set(protected)
    assert ids(review.thinnest)[0] == "island"


def test_a_station_whose_mean_is_near_a_limit_does_not_close_whole():
    found = findings_of({f"s{at}": {"no2": days(32 + at, at)} for at in range(6)})
    assert (len(found.reviews[0].proposed), found.closing_whole) == (2, [])


def test_a_station_that_used_half_of_its_allowed_days_is_protected():
    values = {f"s{at}": {"pm10": days(10 + at, at)} for at in range(6)}
    values |= {"near": {"pm10": days(12, 7, noise=0)}, "top": {"pm10": days(60, 8)}}
    values["near"]["pm10"][:180:10] = 55
    found = findings_of(values)
    [review] = found.reviews
    assert {site.station.id: site.protection for site in review.sites}["near"] == "near a limit"
    assert "near" not in ids(review.ranking)
    assert all(site.station.name in closure_sentence(found) for site in review.proposed)


def test_a_station_between_two_groups_is_no_outlier():
    levels = [10, 10.5, 20, 30, 30.5, 31]
    values = {f"s{at}": {"no2": days(level, at)} for at, level in enumerate(levels)}
    groups = findings_of(values, k=3).groups
    assert (sorted(groups.grouping.sizes), groups.outliers) == ([1, 2, 3], [])


def test_noisy_no_hides_no_redundancy_in_no2():
    values = {f"s{at}": {"no2": days(20 + at, at), "no": days(9 + at, 50 + at, 0.8)} for at in range(6)}
    found = findings_of(values)
    assert {one.pollutant: len(one.proposed) for one in found.reviews} == {"no2": 2, "no": 0}
    assert len(found.closing_whole) == 2


def test_a_station_with_a_copied_series_does_not_close_whole():
    values = {f"s{at}": {"no2": days(20 + at, at)} for at in range(6)}
    closing = findings_of(values).closing_whole[0].id
    values[closing]["pm10"] = days(30, 40)
    values["sampler"] = {"pm10": days(30, 40)}
    assert closing not in [station.id for station in findings_of(values).closing_whole]


def test_an_exceedance_is_unseen_only_if_no_other_station_has_it():
    values = {f"s{at}": {"pm10": days(10 + at, at)} for at in range(4)}
    for held in values.values():
        held["pm10"][[20, 50, 200]] *= 70 / held["pm10"][[20, 50, 200]]
    values["s0"]["pm10"][100] = 51
    [review] = findings_of(values, {"s0": "urban", "s1": "rural", "s2": "traffic", "s3": "urban"}).reviews
    assert [(step.closed, step.exceedances, step.unseen) for step in review.curve] == [(1, 4, 1)]


def doubting(values, station, pollutant, count):
    network = inventory_of(values).measured
    own = network.records[station]
    own[pollutant] = replace(own[pollutant], doubtful=np.arange(365) < count)
    return Inventory.of_network(network, 75)


def test_doubted_days_enter_no_mean_and_too_many_cost_the_series_its_place():
    values = two_kinds()
    sound = values["rural0"]["no2"][24 * 60 :].mean()
    values["rural0"]["no2"][: 24 * 60] *= 30
    groups = group_stations(doubting(values, "rural0", "no2", 60), Groups())
    assert groups.features.means.at["rural0", "no2"] == pytest.approx(sound)
    assert groups.labels["rural0"] == groups.labels["rural1"]
    first, *_ = group_stations(doubting(values, "rural0", "no2", 120), Groups()).members
    assert (first.status, first.pollutants) == ("placed", ["o3"])
    assert "suspect readings" in str(first.reasons[0])


def test_lasting_faults_are_named_first_and_counted_within_the_year():
    inventory = doubting(two_kinds(), "rural1", "no2", 31)
    winter, hour = (
        (datetime(2022, 12, 1, tzinfo=UTC), datetime(2023, 1, 31, 23, tzinfo=UTC)),
        datetime(2023, 5, 1, 8, tzinfo=UTC),
    )
    drift, spike = (
        Suspect("rural1", "no2", *winter, "drift", False),
        Suspect("rural0", "o3", hour, hour, "spike", True),
    )
    found = suspects_in(inventory.measured, {"rural0": [spike], "rural1": [drift]})
    assert [(one.last, one.days) for one in found] == [(date(2023, 1, 31), 31), (date(2023, 5, 1), 1)]
    sentence = words.suspects(Findings(group_stations(inventory, Groups()), suspects=found))
    assert sentence.startswith("Check NO₂ at rural1:")


def steady(**levels):
    return {name: days(level, level, 0.01) for name, level in levels.items()}


def test_a_station_without_ozone_neither_joins_nor_takes_the_label_of_one_that_is_low_in_it():
    values = {f"park{at}": steady(no2=15 + at, o3=70 + at) for at in range(3)}
    values |= {f"town{at}": steady(no2=33 + 2 * at, o3=55 + at) for at in range(4)}
    values |= {"odd": steady(no2=38, o3=20), "blind": {"no2": days(38, 99, 0.01)}}
    types = {name: "traffic" if name == "blind" else name[:4] for name in values}
    found = findings_of(values, types, k=3, pollutants=["no2", "o3"])
    labels = found.groups.labels
    assert labels["blind"] == labels["town0"] != labels["odd"]
    assert words.character(found, labels["odd"]).startswith("O₃: lowest in this network.")
    assert "O₃" not in words.character(found, labels["blind"], ["no2"])
    assert found.types.suspects == []


def test_groups_of_regions_call_no_station_mislabelled():
    values = {f"s{at}": {"pm25": days(20 + at, at, weather=at % 2)} for at in range(12)}
    types = {name: "traffic" if name in ("s0", "s2", "s4", "s6", "s1") else "urban" for name in values}
    found = findings_of(values, types, features="correlation")
    assert (found.groups.grouping.k, found.types.suspects) == (2, [])


def test_groups_that_merged_are_a_change_though_no_station_crossed_over():
    def network(levels):
        return {f"s{at}": {"no2": readings(levels[at // 3], at)} for at in range(9)}

    found = findings_of(network([10, 10, 70]), earlier=network([10, 34, 70]))
    assert found.change.moves == []
    assert words.change(found) == "The grouping changed: 2022 had 3 groups, and this year has 2."


def test_a_group_is_not_the_lowest_in_the_network_if_a_placed_station_is_lower():
    values = {f"park{at}": steady(no2=15 + at, o3=70 + at) for at in range(3)}
    values |= {f"town{at}": steady(no2=33 + at, o3=45 + at) for at in range(4)} | {"kerb": steady(o3=20)}
    found = findings_of(values, k=2, pollutants=["no2", "o3"])
    assert found.groups.labels["kerb"] == found.groups.labels["town0"]
    assert "O₃: below the average" in words.character(found, found.groups.labels["town0"])


def test_page_one_says_what_the_closures_would_miss():
    found = findings_of({f"town{at}": {"pm10": days(23 + at / 2, at, 0.08)} for at in range(6)})
    step = found.reviews[0].proposal
    assert 0 < step.unseen < step.exceedances
    assert f"unseen: {step.unseen} of {step.exceedances} for PM10." in closure_sentence(found)
