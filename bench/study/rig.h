#pragma once

#include "golden/backends/gpu/device.h"
#include "placard/savings.h"

namespace placard::study {

/// Times scenes on every renderer of a study.
class Rig {
 public:
  /// Opens the back ends, and lists the renderers in `savings`.
  Rig(const Scene& scene, const SavingsOptions& options, Savings& savings);

  /// For each renderer, and then each camera. Changed pixels are against the first scene timed since
  /// it was made, or since `begin_sweep`.
  std::vector<std::vector<Timing>> time(const Scene& scene, double seconds);
  /// It also drops WebGL, unless that was asked for by name.
  void begin_sweep();

 private:
  struct Opened {
    Backend backend;
    std::unique_ptr<gpu::Device> device;
  };

  [[nodiscard]] std::vector<gpu::Drawn> draw_on_placard(const Scene& scene, bool skip_empty,
                                                        double seconds) const;
  [[nodiscard]] std::vector<gpu::Drawn> draw_on(const Opened& opened, const Scene& scene,
                                                double seconds) const;

  const SavingsOptions& options_;
  const Savings& savings_;
  std::vector<Opened> devices_;
  std::vector<std::vector<Image>> first_pictures_;
};

}  // namespace placard::study
