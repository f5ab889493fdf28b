"""Scenes and assets. Their keys go to the same readers as a file's do."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Path, Picture, as_instances, rgba

Keys: TypeAlias = Mapping[str, Any]


class Notice(UserWarning):
    """A remark about input that was used all the same, or about a frame in which nothing was drawn."""


def warn(notices: Iterable[str], depth: int = 3) -> None:
    for notice in notices:
        warnings.warn(notice, Notice, stacklevel=depth)


def absolute(paths: Iterable[Path]) -> list[str]:
    """Paths that stay right if the working folder changes."""
    return [os.path.join(os.getcwd(), path) for path in paths]


def to_json(keys: object, sources: list[str] | None = None) -> tuple[str, dict[str, Any]]:
    """The text, and the objects that it names as if they were files. Assets add their files to `sources`."""
    objects: dict[str, Any] = {}
    names: dict[int, str] = {}

    def name(original: object, supplied: object) -> str:
        objects[names.setdefault(id(original), f"<object {len(names)}>")] = supplied
        return names[id(original)]

    def encode(value: object) -> object:
        if isinstance(value, Asset):
            if sources is not None:
                sources.extend(value._sources)
            return name(value, value._native)
        if isinstance(value, np.ndarray) and value.ndim == 3:
            return name(value, rgba(value))
        if isinstance(value, np.ndarray) and (value.dtype.names or value.shape[1:] == (3,)):
            return name(value, as_instances(value))
        if isinstance(value, np.ndarray | np.generic):
            return value.tolist()
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if isinstance(value, Mapping):
            return dict(value)
        raise TypeError(f"a scene cannot hold a {type(value).__name__}")

    return json.dumps(keys, default=encode), objects


class Asset:
    """A billboard's pictures, size and cutout."""

    def __init__(self, texture: Path | Picture, **keys: Any) -> None:
        """Takes an asset file's keys, with an array wherever that has a picture's path."""
        self._read({"texture": texture, **keys})

    def _read(self, keys: object) -> None:
        inherited: list[str] = []
        self._native, notices, sources = _native.Asset.read(*to_json(keys, inherited))
        self._sources: list[str] = absolute(sources) + inherited
        warn(notices, 4)

    @classmethod
    def _of(cls, native: _native.Asset, sources: Iterable[Path]) -> Asset:
        asset = cls.__new__(cls)
        asset._native = native
        asset._sources = absolute(sources)
        return asset

    @classmethod
    def load(cls, path: Path, **keys: Any) -> Asset:
        """Reads an asset file, a Unity .asset, a sprite sheet or a bare image. Keys replace the file's."""
        asset = cls.__new__(cls)
        asset._read({"from": path, **keys} if keys else path)
        return asset

    def save(self, path: Path) -> None:
        """Writes a .json file, or a .asset for Unity, with its textures beside it.

        It replaces no file of another kind, and none that it was made from but its own .json file.
        """
        warn(self._native.save(path, self._sources))

    @property
    def texture(self) -> Picture:
        texture = self._native.texture(False)
        assert texture is not None
        return texture

    @property
    def normal_texture(self) -> Picture | None:
        return self._native.texture(True)

    @property
    def size(self) -> tuple[float | None, float | None, float]:
        """The width, height and bottom. None stands for a default."""
        return self._native.width, self._native.height, self._native.bottom

    @property
    def area(self) -> float:
        """The share of its quad that the cutout draws."""
        return self._native.area

    def mesh(self, image: int = 0) -> tuple[NDArray[np.float64], NDArray[np.int32]]:
        """The cutout's (N, 2) vertices and (M, 3) triangles."""
        vertices, indices = self._native.mesh(image)
        return np.array(vertices), np.array(indices, np.int32).reshape(-1, 3)


class Scene:
    """Layers and cameras. It never changes, so threads may share it; and it can be pickled."""

    def __init__(
        self,
        *,
        camera: Keys | Sequence[Keys],
        layers: Sequence[Keys],
        size: tuple[int, int] | None = None,
        background: ArrayLike | None = None,
        background_image: Path | Picture | None = None,
        handedness: Literal["right", "left"] | None = None,
        light: Keys | None = None,
        fog: Keys | None = None,
        srgb: bool | None = None,
        supersample: int | None = None,
    ) -> None:
        """Takes a scene file's keys. A picture may be an array, an asset an Asset, and instances an array."""
        keys = {key: value for key, value in locals().items() if key != "self"}
        inherited: list[str] = []
        self._native = _native.Scene(*to_json(keys, inherited))
        self._sources = absolute(self._native.sources) + inherited
        warn(self._native.notices)

    @classmethod
    def load(
        cls,
        path: Path,
        *,
        confine: Path | None = None,
        max_memory: int | None = None,
        max_pixels: int | None = None,
    ) -> Scene:
        """Reads a scene file. For one from someone else, give a folder, and budgets in bytes and pixels."""
        scene = cls.__new__(cls)
        scene._native = _native.Scene.load(path, confine, max_memory, max_pixels)
        scene._sources = absolute(scene._native.sources)
        warn(scene._native.notices)
        return scene

    @property
    def size(self) -> tuple[int, int]:
        """The width and the height."""
        return self._native.size

    @property
    def frame_count(self) -> int:
        return self._native.frame_count

    @property
    def layer_count(self) -> int:
        return self._native.layer_count

    def instances(self, layer: int) -> NDArray[np.void]:
        """A copy of one layer's."""
        return self._native.instances(layer)

    def rows(self, ids: ArrayLike) -> NDArray[np.int32]:
        """The rows of their tables, from 0, for instance numbers such as a frame's `ids`. -1 stays -1."""
        return np.asarray(np.append(self._native.rows(), -1)[np.asarray(ids)], np.int32)


def as_scene(scene: Scene | Path) -> Scene:
    return scene if isinstance(scene, Scene) else Scene.load(scene)
