#pragma once

#include "billboard/framing/mesh_points.h"

namespace placard::billboard {

/// Slides a camera across its view until opposite margins around the scene's cards and meshes are equal, to
/// half a pixel. They must all lie in front of it.
LookAt centred_on_drawing(LookAt camera, const Scene& scene, const PointsOfMeshes& meshes);

}  // namespace placard::billboard
