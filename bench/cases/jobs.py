"""jobs.py PROGRAMS FOLDER: prints the tables of whole jobs and of servers in docs/performance.md."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import placard

PROGRAMS = Path(sys.argv[1]).resolve()
SIZES = (1, 10)
REPEATS = 3

# For each job, the program's arguments and the same in Python. Both take the input's stem.
JOBS: dict[str, tuple[str, Callable[[str], object]]] = {
    "load": (
        "render {0}.json -o {0}_out.png",
        lambda stem: placard.save_image(placard.render(f"{stem}.json"), f"{stem}_out.png"),
    ),
    "compare": ("compare {0}.json {0}.png", lambda stem: placard.compare(f"{stem}.json", f"{stem}.png")),
    "cutout": ("cutout {0}.json -o {0}_out.json", lambda stem: placard.cutout(f"{stem}.json")),
    "savings": (
        "savings {0}.json --seconds 0.01 --backend none --no-sweep",
        lambda stem: placard.savings(f"{stem}.json", seconds=0.01, backends=[], sweep=False),
    ),
    "bake": (
        "bake {0}.obj -o {0}_out.json",
        lambda stem: placard.bake(f"{stem}.obj").save(f"{stem}_out.json"),
    ),
}


def run(program: str, arguments: str) -> str:
    return subprocess.check_output([PROGRAMS / program, *arguments.split()], text=True)


def milliseconds(work: Callable[[], object], repeats: int = REPEATS) -> float:
    samples = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        samples.append(1000 * (time.perf_counter() - start))
    return statistics.median(samples)


def in_cpp(case: str) -> dict[str, Any]:
    flags = f"--benchmark_filter=^{case}/ --benchmark_repetitions={REPEATS} --benchmark_format=json"
    runs = json.loads(run("placard-benchmarks", f"jobs . {flags}"))["benchmarks"]
    return next(entry for entry in runs if entry.get("aggregate_name") == "median")


def print_jobs() -> None:
    print("| Job | C++, ms | Ten times | Program, ms | Ten times | Python, ms | Ten times |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for size in SIZES:
        run("placard-peer", f"compare_{size}.json compare_{size}.png")
    for job, (arguments, in_python) in JOBS.items():
        stems = [f"{job}_{size}" for size in SIZES]
        times = [in_cpp(stem)["real_time"] for stem in stems]
        times += [milliseconds(partial(run, "placard", arguments.format(stem))) for stem in stems]
        times += [milliseconds(partial(in_python, stem)) for stem in stems]
        print(f"| {job} |", *(f"{value:.0f} |" for value in times), flush=True)
    print(f"\nThe suite's own side: {in_cpp('suite')['real_time']:.0f} ms\n")


def print_png() -> None:
    for name, case in (("A 1080p PNG", "png"), ("The same by stock stb_image_write", "stock_png")):
        result = in_cpp(case)
        print(f"| {name} | {result['real_time']:.1f} ms, {result['bytes'] / 1e6:.2f} MB |")


def print_thumbnails() -> None:
    for prepare in ("clean", "raw"):
        own = milliseconds(partial(run, "placard", f"render thumbnail_{prepare}.json -o out.png"), 41)
        peer = milliseconds(partial(run, "placard-peer", f"thumbnail_{prepare}.json out.png"), 41)
        print(
            f"| A thumbnail, `{prepare}` | {own:.1f} ms; llvmpipe {peer:.1f} ms, {peer / own:.1f} times it |"
        )


def print_python_frames() -> None:
    """The two take turns, so that a busy spell falls on both."""
    for name, scene in (("1080p", "picture.json"), ("thumbnail", "thumbnail_clean.json")):
        renderer = placard.Renderer(scene)
        draw = partial(renderer.render, out=renderer.render())
        ratios = []
        for _ in range(9):
            timed = json.loads(run("placard", f"bench {scene} --no-peers --seconds 0.3 --json"))["placard"]
            ratios.append(milliseconds(draw, len(timed["samples_ms"])) / timed["median_ms"])
        print(f"| A {name} frame, Python over C++ | {statistics.median(ratios):.3f} |")


def print_peak_memory() -> None:
    for name, scene in (
        ("1 million rows", "load_1"),
        ("10 million rows", "load_10"),
        ("1 million stacked", "stacked"),
    ):
        command = [str(PROGRAMS / "placard"), "render", f"{scene}.json", "-o", "out.png"]
        kibibytes = subprocess.check_output(["time", "--format=%M", "--output=/dev/stdout", *command])
        print(f"| Peak memory, {name} | {int(kibibytes) / 1024:.0f} MiB |")


def print_memory_growth() -> None:
    """Each render has a new scene and renderer, as a service's would."""
    asset = placard.Asset(np.full((8, 8, 4), 255, np.uint8))
    random = np.random.default_rng(1)
    mebibytes = []
    for count in range(1, 200_001):
        layer = {"asset": asset, "instances": random.uniform(-5, 5, (20, 3))}
        placard.encode_png(placard.render(placard.Scene(size=(64, 64), camera={"fit": {}}, layers=[layer])))
        if count in (10_000, 200_000):
            pages = int(Path("/proc/self/statm").read_text().split()[1])
            mebibytes.append(f"{pages * os.sysconf('SC_PAGE_SIZE') / 2**20:.1f}")
    print(f"| Memory after 10,000 and 200,000 small renders | {' and '.join(mebibytes)} MiB |")


if __name__ == "__main__":
    os.chdir(sys.argv[2])
    print("| What | Measured |\n|---|---|")
    for measure in (print_memory_growth, print_peak_memory, print_png, print_thumbnails, print_python_frames):
        measure()
    print()
    print_jobs()
