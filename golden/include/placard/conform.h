#pragma once

#include <functional>

#include "placard/backend.h"
#include "placard/compare.h"
#include "placard/suite.h"

namespace placard {

struct KnownFailure {
  std::string device;  ///< Part of a device's name, in any letter case.
  std::string scene;
  std::string reason;
  /// The picture that it is known to draw. If there is such a file, any other failure fails the run.
  std::filesystem::path pin{};
};

/// For the list NAME.json, pins lie in the folder NAME_pins beside it, as DEVICE/SCENE.png.
std::vector<KnownFailure> load_known_failures(const std::filesystem::path& path);

struct SceneResult {
  enum class Status {
    kPassed,
    kFailed,
    kError,       ///< The picture or the golden is missing or unusable.
    kNotClaimed,  ///< The scene needs a feature that the profile does not claim.
    kKnownFailure,
    kUnexpectedPass,
  };

  std::string name;
  std::string rule{};
  Status status = Status::kError;
  std::string remark{};  ///< The error, the features not claimed, or the known failure's reason.
  std::optional<Verdict> verdict{};
  Image picture{};
  std::filesystem::path pin{};  ///< If it failed and is listed, where its entry's pin belongs.
  bool is_pinned = false;

  [[nodiscard]] bool needs_attention() const {
    return status == Status::kFailed || status == Status::kError || status == Status::kUnexpectedPass;
  }
};

/// The scenes that fail for one reason.
struct FailureGroup {
  std::vector<Cause> causes;  ///< Empty for the scenes that no known cause explains.
  std::vector<std::string> scenes;
};

struct Results {
  std::string device;
  std::string profile;
  std::vector<SceneResult> scenes{};

  /// The scenes that failed, by cause, starting with the cause that explains most.
  [[nodiscard]] std::vector<FailureGroup> failure_groups() const;

  /// Whether some scene passed, and none needs attention.
  [[nodiscard]] bool ok() const;
};

struct ConformOptions {
  Profile profile = load_profile();
  std::vector<KnownFailure> known_failures{};
  std::optional<int> threads{};
  std::function<void(const SceneResult&)>
      on_result{};      ///< Called as each scene is judged, before causes are sought.
  bool repins = false;  ///< Whether the caller will save each known failure's picture as its pin, in place of
                        ///< any other.
  bool diagnose = true;
};

/// Judges what `draw` gives for each scene that the profile claims. An InputError from it is that scene's
/// error.
Results conform(const Suite& suite, const std::string& device,
                const std::function<Image(const SuiteScene&)>& draw, const ConformOptions& options = {});

/// Judges one of Placard's own back ends, which draws with the profile's conventions and pipeline. It claims
/// every edition.
Results conform(const Suite& suite, BackendOptions backend, const ConformOptions& options = {});

}  // namespace placard
