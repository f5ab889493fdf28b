#pragma once

#include <functional>

#include "placard/json.h"
#include "placard/scene.h"

namespace placard::io {

/// Gives the path by which a file is to refer to an image.
using ImageNamer = std::function<std::string(const Image&)>;

/// A size that the asset leaves to its layer's units is left out.
Json asset_to_json(const Asset& asset, const ImageNamer& name);

/// With every default spelled out, and assets and instances inline. It is for scenes that can be judged:
/// meshes, `anchor`, `on_top` and `background_image` are not written.
Json scene_to_json(const Scene& scene, const ImageNamer& name);

}  // namespace placard::io
