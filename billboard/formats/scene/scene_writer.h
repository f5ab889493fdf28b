#pragma once

#include <functional>

#include "placard/json.h"
#include "placard/scene.h"

namespace placard::io {

/// Gives the path by which a file is to refer to an image.
using ImageNamer = std::function<std::string(const Image&)>;

/// Likewise for a layer's mesh.
using MeshNamer = std::function<std::string(const Layer&)>;

/// A size that the asset leaves to its layer's units is left out.
Json asset_to_json(const Asset& asset, const ImageNamer& name);

/// With every default spelled out, and assets and instances inline. A layer's mesh must be left to draw as
/// its file says.
Json scene_to_json(const Scene& scene, const ImageNamer& name, const MeshNamer& name_mesh = {});

}  // namespace placard::io
