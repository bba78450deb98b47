import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared_data():
    """The folder of public data sets, which is not part of the project."""
    beside_checkout = Path(__file__).resolve().parents[2] / "shared" / "data"
    folder = Path(os.environ.get("SPANWOOD_DATA", beside_checkout))
    if not folder.is_dir():
        pytest.skip("public data is absent: set SPANWOOD_DATA to its folder")
    return folder
