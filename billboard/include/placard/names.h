#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>
#include <utility>

#include "placard/choices.h"
#include "placard/scene.h"

// The words that files use, for readers and writers alike.

namespace placard {

inline const Choices<Facing> kFacings{{"screen", Facing::kScreen},          {"world", Facing::kWorld},
                                      {"viewpoint", Facing::kViewpoint},    {"axial", Facing::kAxial},
                                      {"axial_plane", Facing::kAxialPlane}, {"fixed", Facing::kFixed}};
inline const Choices<Units> kUnits{{"world", Units::kWorld}, {"pixels", Units::kPixels}};
inline const Choices<Geometry> kGeometries{{"cutout", Geometry::kCutout}, {"quad", Geometry::kQuad}};
inline const Choices<Filter> kFilters{
    {"trilinear", Filter::kTrilinear}, {"bilinear", Filter::kBilinear}, {"nearest", Filter::kNearest}};
inline const Choices<AlphaMode> kAlphaModes{
    {"test", AlphaMode::kTest}, {"blend", AlphaMode::kBlend}, {"add", AlphaMode::kAdd}};
inline const Choices<Prepare> kPreparations{{"clean", Prepare::kClean}, {"raw", Prepare::kRaw}};
inline const Choices<UpAxis> kUpAxes{{"y", UpAxis::kY}, {"z", UpAxis::kZ}};
inline const Choices<ClipSpace> kClipSpaces{
    {"gl", ClipSpace::kGl}, {"d3d", ClipSpace::kD3d}, {"vulkan", ClipSpace::kVulkan}};

}  // namespace placard
