"""Pictures and instances as NumPy arrays."""

from os import PathLike
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native

Path: TypeAlias = str | PathLike[str]
Picture: TypeAlias = NDArray[np.uint8]
"""(height, width, 4): rows from the top, of RGBA with straight alpha."""

_INSTANCE = _native.instance_type()


def rgba(picture: ArrayLike) -> Picture:
    """The picture with its pixels side by side, and opaque if it has no alpha."""
    array = np.ascontiguousarray(picture)
    if array.ndim == 3 and array.shape[2] == 3:
        return np.pad(array, ((0, 0), (0, 0), (0, 1)), constant_values=255)
    return array


def _whole(name: str, values: ArrayLike, low: int, high: int) -> NDArray[Any]:
    # Assigning would silently wrap or truncate.
    array = np.asarray(values)
    if array.size and (array.dtype.kind not in "iu" or array.min() < low or array.max() > high):
        raise _native.InputError(f"{name}: must be whole numbers from {low} to {high}")
    return array


def instances(
    position: ArrayLike,
    *,
    yaw: ArrayLike = 0,
    roll: ArrayLike = 0,
    scale: ArrayLike = 1,
    image: ArrayLike = -1,
    tint: ArrayLike = (255, 255, 255),
) -> NDArray[np.void]:
    """Instances at (N, 3) positions. Each other argument is one value, or one for each.

    A tint is RGB or RGBA. The result's fields, which may be changed in place, are position, yaw, roll,
    scale_x, scale_y, image and tint.
    """
    points = np.asarray(position)
    colors = _whole("tint", tint, 0, 255)
    if points.ndim != 2 or points.shape[1] != 3:
        raise _native.InputError(f"position: must have the shape (N, 3), not {points.shape}")
    if colors.shape[-1:] not in ((3,), (4,)):
        raise _native.InputError(f"tint: must have 3 or 4 channels, not the shape {colors.shape}")
    array = np.empty(len(points), _INSTANCE)
    array["position"] = points
    array["yaw"] = yaw
    array["roll"] = roll
    array["scale_x"] = array["scale_y"] = scale
    array["image"] = _whole("image", image, -1, 65535)
    array["tint"][:, 3] = 255
    array["tint"][:, : colors.shape[-1]] = colors
    return array


def as_instances(array: NDArray[Any]) -> NDArray[np.void]:
    """From instances, or from bare positions."""
    return np.ascontiguousarray(array) if array.dtype.names else instances(array)


def load_image(path: Path) -> Picture:
    """Reads a PNG, JPEG or TIFF file."""
    return _native.load_image(path, False)


def save_image(picture: ArrayLike, path: Path) -> None:
    """Writes a PNG or JPEG file, by the name's ending, whole or not at all."""
    _native.save_image(rgba(picture), path)


def encode_png(picture: ArrayLike) -> bytes:
    return _native.encode(rgba(picture), None)


def encode_jpeg(picture: ArrayLike, quality: int = 92) -> bytes:
    """Alpha is dropped."""
    return _native.encode(rgba(picture), quality)
