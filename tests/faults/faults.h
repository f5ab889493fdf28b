#pragma once

#include <functional>

#include "golden/backends/gpu/device.h"
#include "placard/suite.h"

namespace placard::test {

/// What a back end is about to be given for a scene.
struct Victim {
  const Scene& scene;
  gpu::Setup setup;
  gpu::Frame frame;
  bool reads_back_flipped = false;
};

/// A mistake that an engine could make, as a change to a real back end's shaders, buffers or state.
struct Fault {
  std::string name;
  std::string scene;  ///< One of the suite's that is aimed at it.
  std::string cause;  ///< Part of the likely cause on that scene, or empty if none need fit.
  std::function<void(Victim&)> inject;
};

const std::vector<Fault>& faults();
const Fault& fault_named(std::string_view name);

/// The device must compile the setup's shaders, as OpenGL does.
Image draw_with_fault(gpu::Device& device, const Scene& scene, const Fault& fault,
                      const Pipeline& pipeline = {});

}  // namespace placard::test
