#pragma once

#include "golden/backends/gpu/job.h"

namespace placard::gpu {

class Device {
 public:
  virtual ~Device() = default;

  /// The driver's name and version.
  virtual std::string name() = 0;
  virtual std::vector<Drawn> draw(std::span<const Job> jobs) = 0;
};

// Each throws MachineError, saying what to install, if there is no driver.
std::unique_ptr<Device> open_gl();
std::unique_ptr<Device> open_vulkan(const std::string& name_part);
std::unique_ptr<Device> open_webgl();
std::unique_ptr<Device> open_device(const BackendOptions& options);

/// Makes the job that draws the scene's first frame.
Job job_of(const Scene& scene, const BackendOptions& options, bool instanced = true,
           std::optional<Geometry> geometry = {});

}  // namespace placard::gpu
