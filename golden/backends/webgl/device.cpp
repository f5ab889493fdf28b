// Hands jobs to page.html, which is the WebGL back end itself.

#include "golden/backends/gpu/device.h"

#include "base/io/folders.h"
#include "embedded/webgl.h"
#include "golden/backends/webgl/browser.h"
#include "golden/shared/digest.h"
#include "placard/error.h"
#include "placard/files.h"
#include "placard/json.h"
#include "placard/names.h"

namespace placard::gpu {
namespace {

/// A script's strings are limited in length, so a browser is started for about this many bytes of jobs and
/// pictures.
constexpr std::size_t kBytesPerPage = std::size_t{128} << 20;

template <class T>
std::string base64(const std::vector<T>& data) {
  return golden::to_base64(std::as_bytes(std::span(data)));
}

Json pass_to_json(const Setup& setup, const Pass& pass) {
  const auto levels_of = [](const Texture& texture) {
    Json levels = Json::array();
    for (const std::vector<Color>& level : texture.levels) levels.push_back(base64(level));
    return levels;
  };
  return {{"vertex_shader", glsl_of("300 es", pass, setup.vertex_shader)},
          {"fragment_shader", glsl_of("300 es", pass, setup.fragment_shader)},
          {"width", pass.texture.width},
          {"height", pass.texture.height},
          {"slices", pass.texture.slices},
          {"levels", levels_of(pass.texture)},
          {"normal_levels", levels_of(pass.normals)},
          {"srgb_texture", pass.srgb_texture},
          {"linear_texels", pass.linear_texels},
          {"linear_levels", pass.linear_levels},
          {"generates_mips", pass.texture.generates_mips},
          {"anisotropy", pass.anisotropy},
          {"premultiplied", pass.premultiplied},
          {"alpha_to_coverage", pass.alpha_to_coverage},
          {"wins_ties", pass.wins_ties},
          {"writes_depth", pass.writes_depth},
          {"blending", name_in(kAlphaModes, pass.blending)}};
}

Json setup_to_json(const Setup& setup) {
  Json passes = Json::array();
  for (const Pass& pass : setup.passes) passes.push_back(pass_to_json(setup, pass));
  return {{"width", setup.width},
          {"height", setup.height},
          {"float_target", setup.float_target},
          {"srgb_target", setup.state.blends_light()},
          {"samples", setup.state.samples},
          {"instanced", setup.options.instanced},
          {"instance_layout",
           {{"size", sizeof(Instance)},
            {"position_image", offsetof(Instance, position_image)},
            {"yaw_roll_scale", offsetof(Instance, yaw_roll_scale)},
            {"tint", offsetof(Instance, tint)}}},
          {"clear_color", setup.clear_color},
          {"passes", std::move(passes)}};
}

/// A job that is sent without its setup reuses the previous job's.
Json job_to_json(const Job& job, bool with_setup) {
  Json uniforms = Json::array();
  for (std::size_t k = 0; k < job.frame.uniforms.size(); ++k)
    uniforms.push_back(base64(uniform_block(job.frame.uniforms[k], job.setup->passes[k])));
  Json draws = Json::array();
  for (const Draw& draw : job.frame.draws)
    draws.push_back({draw.pass, draw.first_index, draw.index_count, draw.first_instance, draw.instance_count,
                     draw.clears_depth});
  return {{"setup", with_setup ? setup_to_json(*job.setup) : Json()},
          {"timing", job.timed_seconds ? Json{{"seconds", *job.timed_seconds},
                                              {"least", kLeastSamples},
                                              {"patience", kPatience},
                                              {"most", kMostSamples}}
                                       : Json()},
          {"uniforms", std::move(uniforms)},
          {"vertices", base64(job.frame.vertices)},
          {"indices", base64(job.frame.indices)},
          {"instances", base64(job.frame.instances)},
          {"draws", std::move(draws)}};
}

class WebGlDevice final : public Device {
 public:
  std::string name() override {
    if (name_.empty()) run("");
    return name_;
  }

  std::vector<Drawn> draw(std::span<const Job> jobs) override {
    std::vector<Drawn> results;
    while (results.size() < jobs.size()) {
      std::string list;
      for (std::size_t k = results.size(), bytes = 0; k < jobs.size() && bytes + list.size() < kBytesPerPage;
           ++k) {
        list += to_line(job_to_json(jobs[k], list.empty() || jobs[k].setup != jobs[k - 1].setup)) + ",\n";
        bytes += target_bytes(*jobs[k].setup);
      }
      for (const Json& result : run(list)) {
        const Setup& setup = *jobs[results.size()].setup;
        std::vector<std::byte> target =
            golden::from_base64(result.at("target").get_ref<const std::string&>());
        target.resize(target_bytes(setup));
        results.push_back({picture_of(setup, target), result.at("clock_ms")});
      }
    }
    return results;
  }

 private:
  Json run(const std::string& list) {
    const io::ScratchFolder folder;
    save_file(embedded::kPageHtml, folder / "page.html");
    save_file("const jobs = [" + list + "];\n", folder / "jobs.js");
    Json results = Json::parse(golden::results_of_page(folder / "page.html"));
    if (results.contains("error")) throw MachineError("WebGL failed: " + results["error"].get<std::string>());
    name_ = results.at("device").get<std::string>() + ", WebGL 2";
    return std::move(results.at("jobs"));
  }

  std::string name_;
};

}  // namespace

std::unique_ptr<Device> open_webgl() { return std::make_unique<WebGlDevice>(); }

}  // namespace placard::gpu
