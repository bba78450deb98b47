"""A fit that fails changes nothing."""

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError

import spanwood as sw

X = pd.DataFrame(np.random.default_rng(0).random((40, 3)), columns=list("abc"))
TOO_FEW_POINTS = np.tile([[1.0, 2.0], [3.0, 9.0]], (5, 1))


@pytest.mark.parametrize(
    "name",
    [
        "ACMST",
        "ContactCut",
        "FuzzyClustering",
        "GreyClustering",
        "GreySpectralClustering",
        "SingleLinkage",
    ],
)
def test_a_refused_fit_leaves_the_estimator_as_it_was(name):
    model = getattr(sw, name)(n_clusters=3)
    with pytest.raises(ValueError, match="distinct"):
        model.fit(TOO_FEW_POINTS)
    with pytest.raises(NotFittedError):
        model.predict(X)
    assert not hasattr(model, "n_features_in_")

    labels = model.fit_predict(X)
    with pytest.raises(ValueError, match="distinct"):
        model.fit(TOO_FEW_POINTS)
    np.testing.assert_array_equal(model.predict(X), labels)
