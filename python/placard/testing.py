"""A pytest plugin, found once Placard is installed: the fixture `golden`."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest
from numpy.typing import ArrayLike

from ._arrays import load_image, rgba, save_image


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--placard-update", action="store_true", help="make each golden image what its test now draws"
    )


@pytest.fixture
def golden(request: pytest.FixtureRequest, tmp_path: Path) -> Callable[[ArrayLike, str], None]:
    """`golden(picture, name)` fails unless the picture equals goldens/NAME.png beside the test's file."""

    def check(picture: ArrayLike, name: str) -> None:
        __tracebackhide__ = True
        actual = rgba(picture)
        path = request.path.parent / "goldens" / f"{name}.png"
        if request.config.getoption("--placard-update"):
            path.parent.mkdir(parents=True, exist_ok=True)
            save_image(actual, path)
        if not path.exists():
            pytest.fail(f"there is no golden {path}; make it with --placard-update, and look at it")
        expected = load_image(path)
        if np.array_equal(actual, expected):
            return
        kept = tmp_path / path.name
        save_image(actual, kept)
        if actual.shape != expected.shape:
            pytest.fail(f"{kept} has the shape {actual.shape}, but its golden {path} has {expected.shape}")
        rows, columns = np.nonzero((actual != expected).any(axis=2))
        pytest.fail(
            f"{kept} differs from its golden {path} in {len(rows)} pixels, first at ({columns[0]}, {rows[0]})"
        )

    return check
