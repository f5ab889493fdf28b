// The world's vectors in lanes.

#if defined(PLACARD_BILLBOARD_WORLD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_BILLBOARD_WORLD_INL_H
#undef PLACARD_BILLBOARD_WORLD_INL_H
#else
#define PLACARD_BILLBOARD_WORLD_INL_H
#endif

#include "billboard/prepare/instance_batch.h"
#include "raster/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::billboard::HWY_NAMESPACE {

using namespace raster::HWY_NAMESPACE;

HWY_INLINE Triple lanes_of(const Vec3& vector) { return {splat(vector.x), splat(vector.y), splat(vector.z)}; }

HWY_INLINE Triple from_eye(const Positions& positions, std::size_t i, const Vec3& eye) {
  return Triple{load(&positions.x[i]), load(&positions.y[i]), load(&positions.z[i])} - lanes_of(eye);
}

}  // namespace placard::billboard::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
