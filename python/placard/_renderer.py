"""Drawing. The interpreter's lock is released while it goes on, and results are never copied."""

import operator
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import Path, Picture, as_instances
from ._scenes import Keys, Scene, as_scene, to_json, warn

Region: TypeAlias = tuple[int, int, int, int]
"""x, y, width and height, from the top left."""


class Frame(NamedTuple):
    color: Picture
    depth: NDArray[np.float32]
    """The view depth of each pixel's nearest tested fragment, or infinity."""
    ids: NDArray[np.int32]
    """That fragment's instance, counting through all the layers, or -1."""


class Renderer:
    """A scene, prepared once to be drawn from any camera. Threads that share one take turns."""

    def __init__(
        self,
        scene: Scene | Path,
        *,
        threads: int | None = None,
        planned_pixels: int | None = None,
        cancel: _native.Cancel | None = None,
    ) -> None:
        """With `planned_pixels`, the total of the frames to come, only preparing that pays is done."""
        self.scene = as_scene(scene)
        self._native = _native.Renderer(self.scene._native, threads, planned_pixels, cancel)

    def render(
        self,
        camera: int | Keys = 0,
        *,
        region: Region | None = None,
        out: Picture | None = None,
        depth: NDArray[np.float32] | None = None,
        ids: NDArray[np.int32] | None = None,
        over: Picture | None = None,
        over_depth: NDArray[np.float32] | None = None,
        cancel: _native.Cancel | None = None,
    ) -> Picture:
        """Draws one of the scene's frames by number, or from a camera's keys, into `out` or a new array.

        `depth` and `ids` are filled if they are given. `over` and `over_depth` are a picture and its view
        depths to draw over, and may be `out` and `depth` themselves.
        """
        if out is None:
            out = np.empty((*self._native.shape_of(region), 4), np.uint8)
        which = to_json(camera)[0] if isinstance(camera, Mapping) else operator.index(camera)
        warn(self._native.render(which, region, out, depth, ids, over, over_depth, cancel))
        return out

    def frame(
        self, camera: int | Keys = 0, *, region: Region | None = None, cancel: _native.Cancel | None = None
    ) -> Frame:
        """As `render`, with depths and ids."""
        shape = self._native.shape_of(region)
        depth, ids = np.empty(shape, np.float32), np.empty(shape, np.int32)
        return Frame(self.render(camera, region=region, depth=depth, ids=ids, cancel=cancel), depth, ids)

    def set_instances(self, layer: int, instances: NDArray[Any]) -> None:
        """Replaces a layer's instances, in this renderer alone, with an array as `Scene` takes."""
        self._native.set_instances(layer, as_instances(instances))


def render(scene: Scene | Path, camera: int | Keys = 0, *, threads: int | None = None) -> Picture:
    """Draws one frame. For more, keep a Renderer."""
    scene = as_scene(scene)
    return Renderer(scene, threads=threads, planned_pixels=operator.mul(*scene.size)).render(camera)
