"""The commands of the same names, whose flags these arguments are."""

import json
import os
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Path, Picture, rgba
from ._scenes import Asset, Scene, as_scene, warn


def _pixels_of(picture: ArrayLike | Path) -> Picture:
    return _native.load_image(picture, True) if isinstance(picture, str | os.PathLike) else rgba(picture)


def compare(
    scene: Scene | Path,
    picture: ArrayLike | Path,
    *,
    profile: Path = "desktop",
    frame: int = 0,
    threads: int | None = None,
    mask: ArrayLike | Path | None = None,
) -> _native.Verdict:
    """Judges whether a correct GPU may draw this picture of the scene, wherever `mask` is not black."""
    if mask is not None and not isinstance(mask, str | os.PathLike) and np.ndim(mask) == 2:
        mask = np.dstack([np.asarray(mask) != 0] * 3).astype(np.uint8)
    kept = None if mask is None else _pixels_of(mask)
    return _native.compare(
        as_scene(scene)._native, _pixels_of(picture), os.fspath(profile), frame, threads, kept
    )


def cutout(
    asset: Asset | Path,
    *,
    vertices: int = 8,
    convex: bool = False,
    per_image: bool = False,
    cutoff: float | None = None,
    alpha: Literal["test", "blend", "add"] = "test",
    max_lod: int | None = None,
    threads: int | None = None,
) -> Asset:
    """The asset with the smallest lossless mesh found."""
    source = asset if isinstance(asset, Asset) else Asset.load(asset)
    made, remarks = _native.cutout(
        source._native, vertices, convex, per_image, cutoff, alpha, max_lod, threads
    )
    warn(remarks)
    return Asset._of(made, source._sources)


def bake(
    mesh: Path,
    *,
    up: Literal["y", "z"] = "y",
    views: int = 8,
    size: int = 512,
    supersample: int = 4,
    vertices: int = 8,
    threads: int | None = None,
) -> Asset:
    """A billboard of a glTF, GLB or OBJ file."""
    made, remarks, sources = _native.bake(mesh, up, views, size, supersample, vertices, threads)
    warn(remarks)
    return Asset._of(made, sources)


def savings(
    scene: Scene | Path,
    *,
    vertices: Sequence[int] | None = None,
    backends: Sequence[Literal["gl", "vulkan", "webgl"]] | None = None,
    frame: int = 0,
    seconds: float = 0.2,
    sweep: bool = True,
    report: Path | None = None,
) -> dict[str, Any]:
    """Counts and times cutouts against quads, and returns what `placard savings --json` prints."""
    scene = as_scene(scene)
    text, notices = _native.savings(
        scene._native, vertices, backends, frame, seconds, sweep, report, scene._sources
    )
    warn(notices)
    study: dict[str, Any] = json.loads(text)
    return study
