import numpy as np
import pytest

import placard

pytest_plugins = ["pytester"]


@pytest.fixture
def leaf():
    y, x = np.mgrid[:32, :32]
    alpha = np.where((x - 16) ** 2 + (y - 16) ** 2 < 120, 255, 0)
    return np.dstack([8 * x, 8 * y, np.full_like(x, 40), alpha]).astype(np.uint8)


@pytest.fixture
def forest(leaf):
    spread = {"scatter": {"count": 300, "min": [-30, 0, -30], "max": [30, 0, 30]}}
    return placard.Scene(
        size=(160, 90),
        background="#90c0e0",
        camera={"fit": {}, "orbit": {"frames": 40}},
        layers=[{"asset": placard.Asset(leaf, height=6), "instances": spread}],
    )


@pytest.fixture
def pyramid(tmp_path):
    path = tmp_path / "pyramid.obj"
    path.write_text("v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nv 0 3 0\nf 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\n")
    return path
