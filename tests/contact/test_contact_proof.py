"""What the contact cut takes for clusters when it is not told their number."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score, roc_auc_score

import spanwood as sw


def count(X):
    return sw.ContactCut().fit(X).n_clusters_


def discs(centres, radii, density, rng):
    y = np.repeat(np.arange(len(centres)), (density * np.square(radii)).astype(int))
    places = np.sqrt(rng.random(len(y))) * np.exp(2j * np.pi * rng.random(len(y)))
    places = np.asarray(centres)[y] + np.asarray(radii)[y] * places
    return np.c_[places.real, places.imag], y


CLOUDS = {
    "exponential": lambda rng: rng.exponential(size=(5000, 4)),
    "log-normal": lambda rng: rng.lognormal(size=(5000, 4)),
    "log-normal, wide": lambda rng: rng.lognormal(size=(1000, 30)),
    "heavy tails": lambda rng: rng.standard_t(2, (2000, 3)),
    "a derived column": lambda rng: rng.normal(size=(5000, 3)) @ np.c_[np.eye(3), [1.8, 0, 0]] + 32,
    "one rounded column": lambda rng: np.c_[rng.normal(size=3000).round(), rng.normal(size=3000)],
    "counts": lambda rng: rng.poisson(2, (2000, 5)),
    "yes or no": lambda rng: rng.integers(2, size=(2000, 7)),
    "every row ten times": lambda rng: rng.normal(size=(300, 2)).repeat(10, axis=0),
    "384 columns": lambda rng: rng.normal(size=(600, 384)),
}


@pytest.mark.parametrize("kind", CLOUDS)
def test_a_single_cloud_is_one_cluster(kind):
    assert [count(CLOUDS[kind](np.random.default_rng(seed))) for seed in range(3)] == [1, 1, 1]


@pytest.mark.parametrize("turns", [1, 0.7])
def test_the_hollow_of_a_bent_band_is_seldom_a_border(turns):
    bands = []
    for rng in map(np.random.default_rng, range(20)):
        angle = 2 * np.pi * turns * rng.random(1500)
        bands.append(np.c_[np.cos(angle), np.sin(angle)] + 0.12 * rng.normal(size=(1500, 2)))
    assert np.mean([count(X) == 1 for X in bands]) >= 0.8


@pytest.mark.parametrize("seed", range(5))
def test_a_core_is_told_from_its_halo(seed):
    y = np.repeat([0, 1], 500)
    X = np.where(y, 1, 0.1)[:, None] * np.random.default_rng(seed).normal(size=(1000, 2))
    assert adjusted_rand_score(y, sw.ContactCut().fit_predict(X)) > 0.8


def test_a_dense_disc_is_mostly_told_from_the_ring_that_it_touches():
    y, scores = np.repeat([0, 1], 500), []
    for rng in map(np.random.default_rng, range(15)):
        radius, angle = (
            np.sqrt(y + np.where(y, 8, 1) * rng.random(1000)),
            rng.random(1000) * 2 * np.pi,
        )
        X = radius[:, None] * np.c_[np.cos(angle), np.sin(angle)]
        scores.append(adjusted_rand_score(y, sw.ContactCut().fit_predict(X)))
    assert np.median(scores) > 0.75


@pytest.mark.parametrize("seed", range(5))
def test_many_faint_dips_prove_a_grid_of_overlapping_blobs(seed):
    y = np.arange(1800) % 9
    X = 3.6 * np.c_[y // 3, y % 3] + np.random.default_rng(seed).normal(size=(1800, 2))
    assert count(X) == 9


@pytest.mark.parametrize("seed", range(5))
def test_small_tight_groups_are_found_before_a_large_one_is_halved(seed):
    rng, y = np.random.default_rng(seed), np.repeat(np.arange(6), [900, 600, 25, 25, 25, 25])
    X = rng.normal(size=(1600, 20)) + np.where(y > 1, 6, 4)[:, None] * np.eye(20)[y]
    assert adjusted_rand_score(y, sw.ContactCut(6).fit_predict(X)) > 0.9


def test_the_tail_of_a_small_skewed_cloud_is_seldom_a_cluster():
    draws = [np.random.default_rng(seed).lognormal(size=(100, 2)) for seed in range(100)]
    assert np.mean([count(X) > 1 for X in draws]) <= 0.05


def test_thirty_random_points_are_seldom_split():
    draws = [np.random.default_rng(seed).random((30, 2)) for seed in range(300)]
    assert np.mean([count(X) > 1 for X in draws]) <= 0.05


@pytest.mark.parametrize("columns", [3, 4, 5, 20, 29, 30, 31, 40, 50, 51, 52, 100])
def test_three_gaussians_in_any_number_of_columns(columns):
    y = np.arange(600) % 3
    X = np.random.default_rng(columns).normal(size=(600, columns)) + 6 * np.eye(columns)[y]
    assert adjusted_rand_score(y, sw.ContactCut().fit_predict(X)) > 0.99


@pytest.mark.parametrize("seed", range(3))
def test_steps_of_rounding_are_no_clusters(seed):
    rng, y = np.random.default_rng(seed), np.arange(3000) % 3
    X = np.c_[np.round(rng.normal(size=3000) + 12 * y), rng.normal(size=3000)]
    assert np.array_equal(sw.ContactCut().fit_predict(X), y)


@pytest.mark.parametrize(
    "places",
    [
        [[0, 0], [0, 1], [1, 0], [1, 1]],
        [[0, 0], [1, 1]],
        [[3], [8]],
        [[0, 0], [5, 1], [2, 9]],
        np.random.default_rng(0).random((7, 3)),
    ],
)
def test_a_few_heaps_of_equal_rows(places):
    assert count(np.repeat(places, 250, axis=0)) == len(places)


@pytest.mark.parametrize("seed", range(5))
def test_an_unproved_level_never_beats_a_proved_one(seed):
    y = np.repeat(np.arange(3), 30)
    X = np.c_[np.tile(np.arange(30), 3), 1.7 * y]
    assert count(X + np.random.default_rng(seed).normal(0, 0.03, X.shape)) == 3


def test_hundreds_of_clusters_in_many_columns():
    rng, y = np.random.default_rng(0), np.arange(6000) % 300
    X = 3 * rng.normal(size=(300, 20))[y] + rng.normal(size=(6000, 20))
    assert np.array_equal(sw.ContactCut().fit_predict(X), y)


@pytest.mark.parametrize("k", [3, None])
@pytest.mark.parametrize("seed", range(5))
def test_one_wild_cell_changes_next_to_nothing(seed, k):
    rng, y = np.random.default_rng(seed), np.arange(300) % 3
    X = rng.normal(size=(300, 6)) + 3.2 * np.eye(6)[y]
    tame = sw.ContactCut(k).fit_predict(X)
    X[rng.integers(300), rng.integers(6)] = 999
    assert adjusted_rand_score(tame, sw.ContactCut(k).fit_predict(X)) > 0.95


@pytest.mark.parametrize("n", [15, 30, 60])
@pytest.mark.parametrize("seed", range(5))
def test_one_wild_cell_does_not_hide_the_groups_of_a_small_table(seed, n):
    y = np.arange(n) % 3
    X = np.random.default_rng(seed).normal(size=(n, 4)) + 12 * y[:, None] * np.eye(4)[0]
    X[0, 0] = 9999
    assert adjusted_rand_score(y[1:], sw.ContactCut().fit_predict(X)[1:]) == 1


def blobs_on_a_background(seed, n_background):
    rng, y = np.random.default_rng(seed), np.arange(3000) % 5
    X = rng.uniform(0, 10, (5, 5))[y] + 0.4 * rng.normal(size=(3000, 5))
    return np.r_[X, rng.uniform(X.min(axis=0), X.max(axis=0), (n_background, 5))], y


@pytest.mark.parametrize("k", [None, 5])
@pytest.mark.parametrize("n_background", [300, 600])
@pytest.mark.parametrize("seed", range(4))
def test_background_is_rejected_and_takes_no_cluster(seed, n_background, k):
    X, y = blobs_on_a_background(seed, n_background)
    model = sw.ContactCut(k, reject=True).fit(X)
    assert model.n_clusters_ == 5
    assert adjusted_rand_score(y, model.labels_[:3000]) > 0.98
    assert (model.labels_[3000:] == -1).mean() >= 0.85


@pytest.mark.parametrize("k", [None, 6])
def test_background_has_the_largest_outlier_scores_even_as_a_cluster(k):
    X, y = blobs_on_a_background(0, 600)
    scores = sw.ContactCut(k).fit(X).outlier_scores_
    assert roc_auc_score(np.arange(len(X)) >= len(y), scores) > 0.99


def test_a_thin_cluster_with_a_peak_of_its_own_is_no_background():
    rng, y = np.random.default_rng(0), np.repeat([0, 1], 500)
    X = np.where(y, 1, 0.15)[:, None] * rng.normal(size=(1000, 2)) + y[:, None] * [4, 0]
    labels = sw.ContactCut(reject=True).fit_predict(X)
    assert (labels[500:] == 1).mean() > 0.85


@pytest.mark.parametrize(
    ("centres", "radii"),
    [([0, 2, 4, 2j, 2 + 2j, 4 + 2j], [1] * 6), ([0, 2.2, 4.5, 6.6], [1, 1.2, 1.1, 1])],
)
def test_touching_discs_are_found_nearly_as_well_as_with_their_number(centres, radii):
    draws = [discs(centres, radii, 250, np.random.default_rng(seed)) for seed in range(30)]
    given = [adjusted_rand_score(y, sw.ContactCut(len(radii)).fit_predict(X)) for X, y in draws]
    found = [adjusted_rand_score(y, sw.ContactCut().fit_predict(X)) for X, y in draws]
    assert np.mean(found) > np.mean(given) - 0.1 > 0.8


@pytest.mark.parametrize("seed", range(12))
def test_the_levels_agree_with_the_answer(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(200, 1 + seed % 4)) + seed * rng.integers(4, size=(200, 1))
    model = sw.ContactCut().fit(X)
    levels = model.levels_.set_index("n_clusters")
    assert levels["evidence"].idxmax() == model.n_clusters_
    assert (model.n_clusters_ > 1) == (levels["proof"] > 1).any()
    assert np.array_equal(model.recut(model.n_clusters_).labels_, model.labels_)
    assert model.recut(7).levels_["evidence"].equals(model.levels_["evidence"])


def test_both_levels_of_clusters_within_clusters_are_shown():
    y = np.arange(1200) % 12
    X = (
        np.random.default_rng(0).normal(size=(1200, 2))
        + np.c_[60 * (y // 4) + 8 * (y % 2), 4 * (y & 2)]
    )
    model = sw.ContactCut().fit(X)
    assert {model.n_clusters_, *model.levels_.query("notable")["n_clusters"]} >= {3, 12}


def test_text_embeddings_hold_dozens_of_topics(shared_data):
    with np.load(shared_data / "real" / "embeddings" / "banking77.npz") as arrays:
        assert 40 < count(arrays["X"]) < 150


@pytest.mark.parametrize("k", [None, 2, 3, 4, 5])
def test_each_cluster_of_provinces_hangs_together(shared_data, k):
    X = sw.read_table(shared_data / "provinces.csv")
    for rows in X, (X - X.mean()) / X.std():
        model = sw.ContactCut(k).fit(rows)
        neighbors = sw.tree.nearest_neighbors(rows, 5)[1]
        shares_cluster = (model.labels_[neighbors] == model.labels_[:, None]).any(axis=1)
        assert (shares_cluster | (np.bincount(model.labels_) == 1)[model.labels_]).all()
        if model.n_clusters_ > 2:
            assert model.labels_[X.index == "西藏"] != model.labels_[X.index == "上海"]
