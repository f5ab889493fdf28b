#pragma once

#include "placard/conform.h"
#include "placard/names.h"

namespace placard::golden {

inline const Choices<SceneResult::Status> kStatuses{
    {"passed", SceneResult::Status::kPassed},
    {"failed", SceneResult::Status::kFailed},
    {"error", SceneResult::Status::kError},
    {"not claimed", SceneResult::Status::kNotClaimed},
    {"known failure", SceneResult::Status::kKnownFailure},
    {"unexpected pass", SceneResult::Status::kUnexpectedPass}};

inline std::size_t count_of(const Results& results, SceneResult::Status status) {
  return std::count_if(results.scenes.begin(), results.scenes.end(),
                       [&](const SceneResult& scene) { return scene.status == status; });
}

}  // namespace placard::golden
