#pragma once

#include "golden/backends/gpu/job.h"

namespace placard::gpu {

bool has_blended_part(const Scene& scene);
void add_meshes(const Scene& scene, Setup& setup);

/// Adds the draws of the meshes in one view to a frame.
class MeshDraws {
 public:
  MeshDraws(const Scene& scene, const Setup& setup, const billboard::View& view, bool on_top);

  /// No point of a mesh in view lies deeper.
  [[nodiscard]] double deepest() const { return deepest_; }
  void add_tested(Frame& frame) const;
  /// Adds those not yet added that lie behind a blended billboard.
  void add_blended_behind(float depth, std::size_t layer, Frame& frame);

 private:
  struct Visible {
    float depth;
    const MeshSetup* mesh;
    const placard::Instance* instance;
  };

  void add_one(const Visible& visible, bool blended, Frame& frame) const;
  [[nodiscard]] Instance instance_of(const Visible& visible) const;

  const Setup& setup_;
  const billboard::View& view_;
  std::vector<Visible> visible_;  ///< From far to near.
  std::size_t blended_so_far_ = 0;
  double deepest_ = 0;
};

}  // namespace placard::gpu
