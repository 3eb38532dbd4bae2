import numpy as np
import pytest


@pytest.fixture
def k():
    """Not symmetric, so that a stray transpose shows, and exact in every real dtype."""
    return np.random.default_rng(0).integers(0, 100, (70, 70)).astype(float)
