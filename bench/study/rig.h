#pragma once

#include "golden/backends/gpu/device.h"
#include "placard/savings.h"

namespace placard::study {

/// Times scenes on every renderer of a study.
class Rig {
 public:
  /// Opens the back ends, and lists the renderers in `savings`.
  Rig(const Scene& scene, const SavingsOptions& options, Savings& savings);

  /// Returns timings by renderer and then by camera. Changed pixels are counted against the first scene that
  /// the rig timed, or the first since `begin_sweep`.
  std::vector<std::vector<Timing>> time(const Scene& scene, double seconds);
  /// Forgets the first scene's pictures, and drops WebGL unless that was asked for by name.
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
