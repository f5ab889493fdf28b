#pragma once

#include <string>

#include "billboard/prepare/prepared_layer.h"
#include "placard/renderer.h"

namespace placard::billboard {

/// A scene's layers, with all the work done that needs no camera.
class PreparedScene {
 public:
  /// `spent` is the same scene if its instances, assets and meshes may be used up, and otherwise null.
  PreparedScene(const Scene& scene, Scene* spent, const RenderOptions& options, const base::Workers& workers);

  void set_instances(std::size_t layer, std::span<const Instance> instances, const base::Workers& workers);

  [[nodiscard]] std::span<const PreparedLayer> layers() const { return layers_; }
  /// The two groups that are drawn one over the other, each with depths of its own.
  [[nodiscard]] std::span<const PreparedLayer> below() const { return layers().first(below_count_); }
  [[nodiscard]] std::span<const PreparedLayer> on_top() const { return layers().subspan(below_count_); }
  [[nodiscard]] const raster::Blending& blending(bool of_on_top) const {
    return blendings_[of_on_top ? 1 : 0];
  }
  /// What each of the scene's layers that has instances became: its mesh, its billboards, or both.
  [[nodiscard]] std::vector<std::span<const PreparedLayer>> by_source() const;
  [[nodiscard]] std::string name_of_source(std::size_t source) const;

 private:
  /// What is kept of one of the scene's layers, for its later instances.
  struct Source {
    std::size_t count = 0;
    std::size_t image_count = 0;
    Asset colors;  ///< The asset's colours, without its textures.
    std::string name;
  };

  void share_hues(std::size_t source, raster::Material& material, std::span<const Instance> instances) const;
  /// Works out again what depends on how many instances each layer has.
  void count_instances();

  std::vector<Source> sources_;
  std::vector<PreparedLayer> layers_;
  std::size_t below_count_ = 0;
  bool srgb_;
  std::array<raster::Blending, 2> blendings_;
};

}  // namespace placard::billboard
