"""A SIMD software rasterizer for billboards, with the same pixels on every machine."""

from ._arrays import Picture, encode_jpeg, encode_png, instances, load_image, save_image
from ._native import Cancel, Cancelled, Error, InputError, MachineError, Verdict
from ._native import version as __version__
from ._renderer import Frame, Renderer, render
from ._scenes import Asset, Notice, Scene
from ._tools import bake, compare, cutout, savings

__all__ = [
    "Asset",
    "Cancel",
    "Cancelled",
    "Error",
    "Frame",
    "InputError",
    "MachineError",
    "Notice",
    "Picture",
    "Renderer",
    "Scene",
    "Verdict",
    "__version__",
    "bake",
    "compare",
    "cutout",
    "encode_jpeg",
    "encode_png",
    "instances",
    "load_image",
    "render",
    "save_image",
    "savings",
]
