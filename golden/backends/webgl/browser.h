#pragma once

#include <filesystem>
#include <string>

namespace placard::golden {

/// Loads a page from a file in headless Chromium, with WebGL on SwiftShader and no network, and returns the
/// text that its scripts leave in `<pre id="results">`. Throws MachineError, saying what to install, if it
/// cannot.
std::string results_of_page(const std::filesystem::path& page);

}  // namespace placard::golden
