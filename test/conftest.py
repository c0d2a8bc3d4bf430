import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def sign_data():
    if not os.environ.get("SIGN_DATA"):
        pytest.skip("SIGN_DATA does not name the folder of real recordings")
    return Path(os.environ["SIGN_DATA"])
