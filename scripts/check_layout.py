"""Refuses an include that runs against the layout, or that reaches a private header."""

import re
import sys
from pathlib import Path

# A file may include its own folder and those before it.
FOLDERS = """
    base
    raster/include raster/simd raster/texture raster/setup raster/shade raster/fill
    billboard/include billboard/scene billboard/prepare billboard/draw
    billboard/framing billboard/cutout billboard/bake
    billboard/formats billboard/formats/image billboard/formats/sheet billboard/formats/table
    billboard/formats/mesh billboard/formats/unity billboard/formats/scene
    golden/include golden/shared
    golden/backends/gpu golden/backends/gl golden/backends/vulkan golden/backends/webgl
    golden/judge/envelope golden/judge golden/conform
    bench/include bench/timing bench/study bench/workloads bench/cases
    cli python/native
""".split()  # noqa: SIM905

# The private headers that later libraries may include. All of base's are shared.
SHARED = """
    raster/simd/dispatch.h raster/simd/lanes-inl.h raster/simd/prefetch.h
    raster/texture/atlas.h raster/texture/byte_grid.h raster/texture/cutout-inl.h raster/texture/material.h
    raster/texture/mips.h raster/texture/srgb.h
    raster/setup/box.h raster/setup/cards.h raster/setup/primitives.h raster/setup/sprites.h
    raster/setup/triangles.h
    raster/fill/canvas.h
    billboard/scene/mesh_geometry.h billboard/scene/shape.h billboard/scene/validate.h billboard/scene/view.h
    billboard/prepare/instance_batch.h billboard/prepare/materials.h
    billboard/prepare/prepared_mesh.h billboard/prepare/textures.h
    billboard/draw/model_transform.h billboard/draw/place.h
    billboard/formats/image/false_color.h billboard/formats/scene/scene_writer.h
    golden/backends/gpu/device.h golden/conform/report/page.h
""".split()  # noqa: SIM905

# These use only what any user could.
USERS = ("cli", "python")

SYSTEM_HEADER = re.compile(r"sys/.*|(dlfcn|fcntl|malloc|pthread|sched|spawn|unistd|windows)\.h")


def rank(path: Path) -> int:
    return FOLDERS.index(str(next(filter(is_listed, path.parents))))


def is_listed(folder: Path) -> bool:
    return str(folder) in FOLDERS


def objection(source: Path, name: str) -> str | None:
    """Says why `source` may not include the header that it calls `name`."""
    if name.startswith("placard/"):
        header = next(Path().glob(f"*/include/{name}"))
    elif "include" in source.parts:
        return "a public header includes only public ones"
    elif name.startswith("embedded/"):
        return None
    else:
        header = Path(name)
        library = header.parts[0]
        is_shared = source.parts[0] not in USERS and (library == "base" or name in SHARED)
        if library != source.parts[0] and not is_shared:
            return f"it is private to {library}/"
    return "it comes later in the layout" if rank(header) > rank(source) else None


def faults_in(source: Path) -> list[str]:
    if not any(map(is_listed, source.parents)):
        return [f"{source}: its folder has no place in the layout"]
    faults = []
    for mark, name in re.findall(r'^#include (["<])(.*)[">]', source.read_text(), re.MULTILINE):
        is_system = SYSTEM_HEADER.fullmatch(name) and not source.is_relative_to("base/system")
        why = objection(source, name) if mark == '"' else is_system and "only base/system/ calls the system"
        if why:
            faults.append(f"{source}: may not include {name}: {why}")
    return faults


def main() -> None:
    libraries = {Path(folder).parts[0] for folder in FOLDERS}
    sources = [path for top in libraries for path in Path(top).rglob("*") if path.suffix in (".h", ".cpp")]
    faults = [fault for source in sorted(sources) for fault in faults_in(source)]
    sys.exit("\n".join(faults) or 0)


if __name__ == "__main__":
    main()
