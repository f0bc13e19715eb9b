"""The paths that only large tables take, against SciPy and the definitions."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score, silhouette_score

from riskclass import cluster
from riskclass.cluster.methods import hierarchy
from riskclass.cluster.methods.ward_chain import chained_merges

LINKAGES = ["ward", "average", "complete", "weighted", "centroid", "median"]


@pytest.mark.parametrize(("distance", "columns"), [("euclidean", 2), ("euclidean", 67), ("sqeuclidean", 5)])
def test_distances_and_silhouette_in_blocks(distance, columns):
    points = np.random.default_rng(columns).normal(size=(1_500, columns))
    found = cluster.group(points, "average", 3, distance=distance, scale="none")
    expected = cdist(points, points, distance)
    np.testing.assert_allclose(found.space.matrix, expected, rtol=1e-14)
    assert found.silhouette == pytest.approx(silhouette_score(expected, found.labels, metric="precomputed"))


@pytest.mark.parametrize("method", LINKAGES)
def test_trees_are_scipys(method):
    points = np.random.default_rng(0).normal(size=(600, 3))
    tree = cluster.group(points, method, 2, scale="none").fit.tree
    np.testing.assert_allclose(tree, linkage(points, method))


@pytest.mark.parametrize("method", LINKAGES)
def test_ties_fall_alike_with_and_without_the_square_matrix(method, monkeypatch):
    points = np.random.default_rng(0).integers(0, 6, (300, 3))
    with_matrix = cluster.group(points, method, 2, scale="none").fit.tree
    monkeypatch.setattr(hierarchy, "MOST_ROWS_IN_MATRIX", 0)
    np.testing.assert_array_equal(cluster.group(points, method, 2, scale="none").fit.tree, with_matrix)


@pytest.mark.parametrize(("decimals", "is_chained"), [(12, True), (2, False)])
def test_wards_chain_gives_the_matrixs_tree_and_leaves_ties_to_it(decimals, is_chained, monkeypatch):
    points = np.random.default_rng(0).normal(1_000, 1, (1_500, 3)).round(decimals)
    assert (chained_merges(points) is not None) == is_chained
    found = cluster.group(points, "ward", 2, scale="none")
    monkeypatch.setattr(hierarchy, "MOST_COLUMNS", 0)
    np.testing.assert_allclose(found.fit.tree, hierarchy.ward(found.space), rtol=1e-11)


def test_no_exchange_improves_pam_when_threads_share_the_columns():
    points = np.random.default_rng(0).normal(size=(1_500, 2))
    found, matrix = cluster.group(points, "pam", 3, scale="none").fit, cdist(points, points)
    for leaving in range(3):
        others = matrix[np.delete(found.medoids, leaving)].min(axis=0)
        assert np.minimum(matrix, others).mean(axis=1).min() == pytest.approx(found.objective)


def test_single_linkage_is_scipys_with_ties_too():
    points = np.random.default_rng(0).integers(0, 9, (300, 3))
    tree = cluster.group(points, "single", 2, scale="none").fit.tree
    np.testing.assert_array_equal(tree, linkage(points, "single"))


@pytest.mark.parametrize("method", ["dbscan", "hdbscan"])
def test_dense_regions_are_the_same_from_points_as_from_their_distances(method):
    points = np.random.default_rng(0).normal(np.repeat([[0, 0], [7, 0], [0, 7]], 480, axis=0))
    expected = cluster.group(cdist(points, points), method, distance="precomputed")
    found = cluster.group(points, method, scale="none")
    assert adjusted_rand_score(expected.labels, found.labels) == 1
