from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

_Path: TypeAlias = str | PathLike[str]
_Picture: TypeAlias = NDArray[np.uint8]
_Region: TypeAlias = tuple[int, int, int, int] | None

version: str

class Error(Exception):
    file: Path | None
    line: int | None
    column: int | None
    key: str | None
    cause: str

class InputError(Error, ValueError): ...
class MachineError(Error, OSError): ...
class Cancelled(Error): ...

class Cancel:
    def cancel(self) -> None: ...

class Asset:
    area: float
    width: float | None
    height: float | None
    bottom: float
    @staticmethod
    def read(json: str, objects: dict[str, Any], /) -> tuple[Asset, list[str], list[_Path]]: ...
    def save(self, path: _Path, sources: Sequence[_Path], /) -> list[str]: ...
    def texture(self, normals: bool, /) -> _Picture | None: ...
    def mesh(self, image: int, /) -> tuple[list[list[float]], list[int]]: ...

class Scene:
    notices: list[str]
    sources: list[_Path]
    size: tuple[int, int]
    frame_count: int
    layer_count: int
    def __init__(self, json: str, objects: dict[str, Any], /) -> None: ...
    @staticmethod
    def load(
        path: _Path, folder: _Path | None, max_memory: int | None, max_pixels: int | None, /
    ) -> Scene: ...
    def instances(self, layer: int, /) -> NDArray[np.void]: ...
    def rows(self) -> NDArray[np.int32]: ...

class Renderer:
    def __init__(
        self, scene: Scene, threads: int | None, planned_pixels: int | None, cancel: Cancel | None, /
    ) -> None: ...
    def shape_of(self, region: _Region, /) -> tuple[int, int]: ...
    def render(
        self,
        camera: int | str,
        region: _Region,
        out: _Picture,
        depth: NDArray[np.float32] | None,
        ids: NDArray[np.int32] | None,
        over: _Picture | None,
        over_depth: NDArray[np.float32] | None,
        cancel: Cancel | None,
        /,
    ) -> list[str]: ...
    def set_instances(self, layer: int, instances: NDArray[np.void], /) -> None: ...

class Verdict:
    passed: bool
    grade: str
    differing: int
    offending: int
    likely_cause: str
    likely_cause_id: str | None
    expected: _Picture
    offenders: _Picture | None
    def __bool__(self) -> bool: ...

def instance_type() -> np.dtype[np.void]: ...
def load_image(path: _Path, intact: bool, /) -> _Picture: ...
def save_image(picture: _Picture, path: _Path, /) -> None: ...
def encode(picture: _Picture, jpeg_quality: int | None, /) -> bytes: ...
def compare(
    scene: Scene, picture: _Picture, profile: str, frame: int, threads: int | None, mask: _Picture | None, /
) -> Verdict: ...
def cutout(
    asset: Asset,
    vertices: int,
    convex: bool,
    per_image: bool,
    cutoff: float | None,
    alpha: str,
    max_lod: int | None,
    threads: int | None,
    /,
) -> tuple[Asset, list[str]]: ...
def bake(
    mesh: _Path, up: str, views: int, size: int, supersample: int, vertices: int, threads: int | None, /
) -> tuple[Asset, list[str], list[_Path]]: ...
def savings(
    scene: Scene,
    vertices: Sequence[int] | None,
    backends: Sequence[str] | None,
    frame: int,
    seconds: float,
    sweep: bool,
    report: _Path | None,
    sources: Sequence[_Path],
    /,
) -> tuple[str, list[str]]: ...
