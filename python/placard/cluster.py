"""Drawing on a dask.distributed cluster."""

import threading
import uuid
from collections import deque
from collections.abc import Iterable, Iterator

import numpy as np
from distributed import Client, Future, WorkerPlugin, get_worker

from ._arrays import Path, Picture
from ._native import InputError
from ._renderer import Region, Renderer
from ._scenes import Scene, as_scene

__all__ = ["render"]


class _Held(WorkerPlugin):
    """The scheduler gives a plugin to every worker, also to one that joins late or is restarted."""

    def __init__(self, scene: Scene, threads: int | None) -> None:
        self.scene = scene
        self.threads = threads
        self.renderer: Renderer | None = None


_preparing = threading.Lock()


def _draw(name: str, frame: int, region: Region | None) -> Picture:
    held = get_worker().plugins[name]
    assert isinstance(held, _Held)
    with _preparing:
        held.renderer = held.renderer or Renderer(held.scene, threads=held.threads)
    return held.renderer.render(frame, region=region)


def _regions(width: int, height: int, side: int) -> list[Region]:
    if side < 1:
        raise InputError(f"region_size: is {side}, but must be at least 1")
    return [
        (x, y, min(side, width - x), min(side, height - y))
        for y in range(0, height, side)
        for x in range(0, width, side)
    ]


def _in_order(client: Client, name: str, jobs: Iterable[tuple[int, Region | None]]) -> Iterator[Picture]:
    """Only a few jobs for each worker thread ever wait, so a long film takes no more memory than a short."""
    window = 3 * max(sum(client.nthreads().values()), 1)
    waiting: deque[Future[Picture]] = deque()
    try:
        for frame, region in jobs:
            waiting.append(client.submit(_draw, name, frame, region, pure=False))
            if len(waiting) >= window:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        client.cancel(list(waiting))


def render(
    client: Client,
    scene: Scene | Path,
    frames: Iterable[int] | None = None,
    *,
    region_size: int | None = None,
    threads: int | None = None,
) -> Iterator[Picture]:
    """Yields the frames in order, by default all of them, with the pixels that one process would draw.

    Each frame is a task or, with `region_size`, each square of that side is. `threads` is for each worker.
    The workers need Placard, but none of the scene's files.
    """
    scene = as_scene(scene)
    width, height = scene.size
    numbers = list(range(scene.frame_count) if frames is None else frames)
    regions = [] if region_size is None else _regions(width, height, region_size)
    name = f"placard-{uuid.uuid4()}"
    client.register_plugin(_Held(scene, threads), name=name)
    try:
        if not regions:
            yield from _in_order(client, name, ((frame, None) for frame in numbers))
            return
        parts = _in_order(client, name, ((frame, region) for frame in numbers for region in regions))
        for _ in numbers:
            picture = np.empty((height, width, 4), np.uint8)
            for x, y, across, down in regions:
                picture[y : y + down, x : x + across] = next(parts)
            yield picture
    finally:
        if client.status == "running":
            client.unregister_worker_plugin(name)
