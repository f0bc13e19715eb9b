import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn import metrics

from riskclass import cluster
from riskclass.cluster.catalog.validity import CHOOSERS, INDICES
from tests.support.tables import answers, blobs, mixed

seeds = st.integers(0, 10_000)
# By their definitions, the first keep improving as groups are split, and the last bend gradually.
LOOSER = dict.fromkeys(["s_dbw", "cs", "fukuyama_sugeno", "fukuyama_sugeno_centre_mean", "aic"], range(4, 8))
LOOSER |= dict.fromkeys(["hubert_raw", "hubert_modified", "valley"], range(2, 5))


def random_partition(seed):
    random = np.random.default_rng(seed)
    return random.normal(size=(30, 3)), random.permutation(np.arange(30) % 4), random


@given(seeds)
def test_renaming_labels_or_reordering_rows_changes_no_index(seed):
    points, labels, random = random_partition(seed)
    classes, order = random.integers(3, size=30), random.permutation(30)
    renamed = random.permutation(list("wxyz"))[labels][order]
    before, after = cluster.evaluate(points, labels), cluster.evaluate(points[order], renamed)
    assert dict(after.indices) == pytest.approx(dict(before.indices))
    assert cluster.compare(renamed, -classes[order]).indices == pytest.approx(
        cluster.compare(labels, classes).indices
    )


@pytest.mark.parametrize("seed", range(3))
def test_reordering_rows_changes_no_candidate_of_the_search(seed):
    points, _, random = random_partition(seed)
    before, after = cluster.group(points, k=[2, 5]), cluster.group(random.permutation(points), k=[2, 5])
    for one, other in zip(before.candidates, after.candidates, strict=True):
        assert dict(other.indices) == pytest.approx(dict(one.indices))


@given(seeds)
def test_indices_are_those_of_scikit_learn(seed):
    points, labels, random = random_partition(seed)
    indices = cluster.evaluate(points, labels, scale="none").indices
    for name in ("silhouette", "davies_bouldin", "calinski_harabasz"):
        assert indices[name] == pytest.approx(getattr(metrics, f"{name}_score")(points, labels))
    classes = random.integers(3, size=30)
    indices = cluster.compare(labels, classes).indices
    assert indices["adjusted_rand"] == pytest.approx(metrics.adjusted_rand_score(classes, labels))
    assert indices["nmi_arithmetic"] == pytest.approx(metrics.normalized_mutual_info_score(classes, labels))


def test_an_undefined_index_has_a_reason_and_json_has_no_infinity():
    found = cluster.group([0.1, 0.1, 0.1, 0.7, 0.7, 0.7])
    assert found.indices["calinski_harabasz"] == found.indices["dunn"] == np.inf
    saved = json.loads(json.dumps(found.to_dict(), allow_nan=False))
    assert list(saved["indices"]) == list(INDICES)
    assert {name for name, value in saved["indices"].items() if value is None} == set(saved["undefined"])
    assert cluster.group(mixed()[0]).undefined["davies_bouldin"] == "It needs Euclidean distances."


@pytest.mark.parametrize("chooser", CHOOSERS)
def test_every_chooser_finds_four_plain_groups(chooser):
    found = cluster.group(
        blobs(120, 4, 4, apart=20)[0], ["ward", "fcm", "gmm"], range(2, 8), choose_by=chooser
    )
    assert found.k in LOOSER.get(chooser, [4])


def test_other_ks_that_are_nearly_as_good_are_named():
    found = cluster.group(np.random.default_rng(0).random((80, 2)), "kmeans", choose_by="silhouette")
    close = {c.k for c in found.candidates if found.silhouette - c.silhouette <= 0.02} - {found.k}
    assert close
    assert set(found.close_ks) == close


def test_uniform_noise_has_no_clear_structure():
    tables = [np.random.default_rng(seed).random((20, 2 + seed % 3)) for seed in range(20)]
    assert sum(not cluster.structure(cluster.group(one, k=range(2, 6)), 20).clear for one in tables) >= 18


def test_noise_has_no_clear_structure_as_a_matrix_that_is_not_euclidean():
    tables = [np.random.default_rng(seed).random((50, 3)) for seed in range(5)]
    found = [cluster.group(cdist(one, one, "cityblock"), k=4, distance="precomputed") for one in tables]
    assert not any(cluster.structure(one, 20).clear for one in found)


@pytest.mark.parametrize("make", [blobs, answers, mixed])
def test_real_groups_are_clear(make):
    found = cluster.group(make()[0], k=range(2, 5))
    assert cluster.structure(found, 10).clear
    matrix = cluster.distance_matrix(found)
    assert cluster.structure(cluster.group(matrix, k=3, distance="precomputed"), 10).clear


def test_one_long_cloud_is_told_from_separate_groups():
    random = np.random.default_rng(0)
    cloud = random.random((60, 1)) + 0.1 * random.normal(size=(60, 4))
    found = [cluster.structure(cluster.group(table, k=range(2, 5)), 10) for table in (cloud, blobs()[0])]
    assert [(one.clear, one.gradual) for one in found] == [(False, False), (True, False)]


@pytest.mark.parametrize("distance", ["euclidean", "pearson", "manhattan"])
def test_a_wide_table_is_judged_on_its_distances(distance):
    random = np.random.default_rng(0)
    noise = random.random((18, 200))
    grouped, flat = (
        cluster.group(table, "average", 3, distance=distance)
        for table in (noise + random.normal(size=(3, 200))[np.arange(18) % 3], noise)
    )
    assert (cluster.structure(grouped).clear, cluster.structure(flat).clear) == (True, False)
    assert cluster.stability(grouped, 10)["jaccard"].min() > 0.9


@pytest.mark.parametrize("method", ["kmeans", "fcm"])
def test_repeating_columns_until_the_table_is_wide_changes_no_group(method):
    table = blobs(18, apart=3)[0].to_numpy()
    plain, wide = (cluster.group(one, method, 3, scale="none") for one in (table, np.tile(table, 9) / 3))
    assert wide.labels.tolist() == plain.labels.tolist()
    names = ("silhouette", "calinski_harabasz", "xie_beni", "g_ratio")
    assert list(map(wide.index, names)) == pytest.approx(list(map(plain.index, names)), abs=1e-3)


def test_five_rows_can_have_clear_structure():
    assert cluster.structure(cluster.group([[0, 0], [1, 1], [0, 1], [50, 50], [51, 50]])).clear


def test_hopkins_and_gap_tell_groups_from_noise():
    grouped, noise = (
        cluster.group(blobs()[0]),
        cluster.group(np.random.default_rng(0).random((100, 2)), "ward"),
    )
    assert cluster.hopkins(grouped) > 0.9
    assert cluster.hopkins(noise) == pytest.approx(0.5, abs=0.12)
    assert [cluster.gap(found, 20)["chosen"].idxmax() for found in (grouped, noise)] == [3, 1]
    assert cluster.hopkins(cluster.group(mixed()[0])) is cluster.gap(cluster.group(answers()[0])) is None


def test_comparison_matches_groups_to_classes_and_skips_unknown_ones():
    found = cluster.compare([1, 1, 1, 2, 2, 2], ["urban", "urban", "rural", "rural", "rural", None])
    assert found.matching == {1: "urban", 2: "rural"}
    assert found.table.to_numpy().tolist() == [[2, 1], [0, 2]]
    assert np.diag(found.precision) == pytest.approx([2 / 3, 1])
    assert np.diag(found.recall) == pytest.approx([1, 2 / 3])
    assert np.flatnonzero(found.disagreeing).tolist() == [2]
    assert "fowlkes_mallows" in cluster.compare([1, 2, 3], [1, 1, 2]).undefined
