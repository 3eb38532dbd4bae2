import dsverify
import numpy as np
import pytest
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

POINTS, TRUTH = make_blobs(300, centers=[[0, 0], [9, 0], [0, 9]], random_state=0)


@parametrize_with_checks([dsverify.DoublyStochasticClustering()])
def test_the_estimator_passes_scikit_learns_checks(estimator, check):
    check(estimator)


def test_the_estimator_works_in_a_pipeline_and_on_an_affinity():
    pipeline = make_pipeline(StandardScaler(), dsverify.DoublyStochasticClustering(3))
    assert adjusted_rand_score(TRUTH, pipeline.fit_predict(POINTS)) == 1
    precomputed = dsverify.DoublyStochasticClustering(3, kernel="precomputed")
    assert adjusted_rand_score(TRUTH, precomputed.fit_predict(rbf_kernel(POINTS, gamma=0.05))) == 1


def test_labels_may_be_words_but_not_missing():
    words = np.array(["a", "b", "c"])[TRUTH]
    assert dsverify.cluster(POINTS, 3, kernel="rbf", labels=words).acc == 1
    with pytest.raises(ValueError, match="label 1 .* missing"):
        dsverify.explain(np.eye(2), [0, np.nan])
    with pytest.raises(ValueError, match="labels"):
        dsverify.explain(np.eye(3), [0, 1])


def test_explain_finds_the_bound_of_corollary_2_3():
    k = np.kron([[1, 0.5], [0.5, 1]], np.ones((2, 2)))
    result = dsverify.explain(k, ["x", "x", "y", "y"], eta=0.3)
    assert (result.clean_eta, result.clean_eta_exact, result.false_connections) == ([[0, 0.25]], True, 8)
