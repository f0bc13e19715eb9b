"""Scores within places, at equal alarm rates, and of the areas' classes."""

from datetime import UTC, date, datetime

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from riskclass.decisions import Decision
from riskclass.products.fire.jobs.calibrate import calibrate
from riskclass.products.fire.jobs.records import fire_record, official_record
from riskclass.products.fire.jobs.settings import fire_settings
from riskclass.products.fire.jobs.stations import observed_days
from riskclass.products.fire.jobs.verify import verify
from riskclass.products.fire.records.fires import Fires
from riskclass.products.fire.surface import Interpolator, Scale
from riskclass.products.fire.verification.large_fires import Warnings
from riskclass.products.fire.verification.scores import Blocks
from riskclass.project import Project
from riskclass.service.ingest.job import ingest
from tests.support.greek_network import greek_network
from tests.support.pdf import text_of
from tests.support.projects import hourly_weather, open_project


@pytest.mark.parametrize("seed", range(3))
def test_auc_of_chances_is_scikit_learns_pooled_and_within_places(seed):
    random = np.random.default_rng(seed)
    chances = random.random((3, 400)) * [[0.2], [0.5], [0.9]]
    large, cases = random.random(chances.shape) < chances, random.random(chances.shape) < 0.8
    blocks = Blocks(np.datetime64("2020-01-01") + np.arange(400), cases)
    found = Warnings.of(chances, chances > 0.5, Fires(cases, large, large, large, large, large), blocks)
    assert found.auc.value == pytest.approx(roc_auc_score(large[cases], chances[cases]), abs=0.002)
    each = [roc_auc_score(large[at, cases[at]], chances[at, cases[at]]) for at in range(3)]
    pairs = (large & cases).sum(axis=1) * (~large & cases).sum(axis=1)
    assert found.auc_within.value == pytest.approx(np.average(each, weights=pairs), abs=0.002)


def test_the_official_map_has_its_known_scores_on_the_greek_network(tmp_path, shared_data):
    project = Project.open(greek_network(tmp_path, shared_data))
    stations, days = list(project.stations.values()), np.arange("2013", "2024", dtype="datetime64[D]")
    official, fires = (
        official_record(project, stations).on(days),
        fire_record(project, stations).on(days, 10, 100),
    )
    found = Warnings.of(official, official >= 4, fires, Blocks(days, official > 0))
    # From pandas and scikit-learn, on the same files.
    scores = [each.value for each in (found.auc, found.auc_within, found.area_caught)]
    assert scores == pytest.approx([0.772, 0.759, 0.666], abs=0.001)
    assert (found.caught, found.hit_rate.value) == (29, 29 / 128)


def test_areas_are_scored_as_the_map_classes_them_and_officers_changes_apart(tmp_path):
    stations = "id,lat,lon\nwest,38.05,23.4\neast,37.94,23.94\nthebes,38.32,23.32\n"
    names = ["west", "east", "thebes"]
    weather = [hourly_weather("2021-06-01", 40, at).assign(station=name) for at, name in enumerate(names)]
    pd.concat(weather).to_csv(tmp_path / "weather.csv", index=False)
    (tmp_path / "fires.csv").write_text("date,area_ha,station\n2021-06-02,3,east\n2021-06-05,900,east\n")
    settings = {"stations": stations, "region": {"country": "GR", "only": "Attica"}}
    fire = {"limits": [0.4, 0.7, 1, 1.5], "records": "fires.csv"}
    project = open_project(tmp_path, fire=fire, **settings)
    ingest(project, None, None)
    days, (attica,) = observed_days(project), project.region.areas
    scale = Scale(calibrate(project).calibration)
    mapper = Interpolator(project.region, [each.station for each in days], scale, fire_settings(project).map)
    dates = pd.date_range("2021-06-02", "2021-07-09").date
    published = [mapper.surface([each.on(day).value for each in days]).areas[0].danger_class for day in dates]
    pd.DataFrame({"date": dates, "station": "east", "class": published}).to_csv(
        tmp_path / "map.csv", index=False
    )
    now = datetime(2021, 6, 5, tzinfo=UTC)
    project.store.decisions.add(
        [Decision(now, "A", "fire", date(2021, 6, 5), "override", attica.id, 5, 2, "Gale")]
    )

    result = verify(open_project(tmp_path, fire=fire | {"official": "map.csv"}, **settings))
    found = result.as_json()
    (areas,) = (each for each in found["rivals"] if each["name"] == "areas")
    assert areas["official"]["same_class"] > 0.94 > 0.7 > found["official"]["same_class"]
    changes = found["overrides"]
    assert [changes[side]["large_fire_days_caught"] for side in ("computed", "changed")] == [0, 1]
    assert [(each["area_ha"], each["official_class"]) for each in found["largest_fires"]] == [
        (900, published[3]),
        (3, published[0]),
    ]
    text = text_of(result.report)
    assert (
        text.index("Burnt area")
        < text.index("The largest fires")
        < text.index("Annex")
        < text.index("As changed")
    )
