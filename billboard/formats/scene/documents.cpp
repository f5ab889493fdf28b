#include "placard/documents.h"

#include <algorithm>
#include <utility>

#include "base/io/confinement.h"
#include "base/io/read_log.h"
#include "billboard/formats/scene/asset_file.h"
#include "billboard/formats/scene/camera_file.h"
#include "billboard/formats/scene/instance_file.h"
#include "billboard/formats/scene/scene_file.h"
#include "billboard/prepare/memory_estimate.h"
#include "placard/renderer.h"

namespace placard {

namespace {

void check_pixel_budget(const Scene& scene, std::uint64_t budget) {
  const std::uint64_t samples =
      scene.cameras.size() * scene.width * scene.height * scene.supersample * scene.supersample;
  if (samples > budget)
    throw InputError(fmt::format("its frames have {} pixels in all, past its budget of {}", samples, budget));
}

/// Threads change no pixel, so a scene that fits on one is given as many as its budget leaves room for.
void spend_on_drawing(Scene& scene) {
  const billboard::DrawingBytes bytes = billboard::bytes_to_draw(scene);
  io::spend(bytes.shared + bytes.per_thread, "drawing it");
  scene.max_threads = static_cast<int>(std::min<double>(1 + io::unspent() / bytes.per_thread, kMaxThreads));
}

template <class Document>
void hand_over(const Document& document, Notices* notices, std::vector<std::filesystem::path>* sources) {
  if (notices != nullptr) notices->insert(notices->end(), document.notices.begin(), document.notices.end());
  if (sources != nullptr) sources->insert(sources->end(), document.sources.begin(), document.sources.end());
}

template <class Read>
AssetDocument read_asset_document(Supplies supplies, const Read& read) {
  std::vector<std::filesystem::path> sources;
  const io::ReadLog log(&sources);
  io::AssetReader reader;
  reader.supplies = std::move(supplies);
  Asset asset = read(reader);
  return {std::move(asset), reader.notices, sources, reader.images_read()};
}

}  // namespace

void SceneDocument::convert_handedness(std::span<Instance> instances) const {
  if (left_handed) io::make_right_handed(instances);
}

SceneDocument load_scene_document(const std::filesystem::path& path, const Limits& limits) {
  const io::Confinement confinement(limits);
  return in_file(path, [&] {
    SceneDocument document = io::read_scene(io::JsonNode(io::read_json(path)), path.parent_path());
    if (limits.pixels) check_pixel_budget(document.scene, *limits.pixels);
    if (limits.bytes) spend_on_drawing(document.scene);
    document.sources.push_back(path);
    return document;
  });
}

SceneDocument parse_scene(std::string_view json, Supplies supplies) {
  return io::read_scene(io::JsonNode(io::parse_json(json)), {}, std::move(supplies));
}

Scene load_scene(const std::filesystem::path& path, const Limits& limits, Notices* notices,
                 std::vector<std::filesystem::path>* sources) {
  SceneDocument document = load_scene_document(path, limits);
  hand_over(document, notices, sources);
  return std::move(document.scene);
}

Scene load_scene(const std::filesystem::path& path, Notices* notices,
                 std::vector<std::filesystem::path>* sources) {
  return load_scene(path, Limits(), notices, sources);
}

struct CameraParser::State {
  io::CameraReader reader;
};

CameraParser::CameraParser(const Scene& scene, bool left_handed)
    : state_(std::make_unique<State>(State{{scene, left_handed}})) {}

CameraParser::~CameraParser() = default;

std::vector<Camera> CameraParser::parse(std::string_view json) {
  return state_->reader.read(io::JsonNode(io::parse_json(json), "camera"));
}

AssetDocument load_asset_document(const std::filesystem::path& path, const AssetReadOptions& options) {
  return read_asset_document({}, [&](io::AssetReader& reader) {
    Asset asset = reader.read_file(path);
    if (options.images) io::replace_images(asset, *options.images);
    return options.tests_record ? reader.verified(std::move(asset), path.string()) : asset;
  });
}

AssetDocument parse_asset(std::string_view json, Supplies supplies) {
  return read_asset_document(std::move(supplies), [&](io::AssetReader& reader) {
    return *reader.read(io::JsonNode(io::parse_json(json)), {});
  });
}

Asset load_asset(const std::filesystem::path& path, Notices* notices,
                 std::vector<std::filesystem::path>* sources) {
  AssetDocument document = load_asset_document(path);
  hand_over(document, notices, sources);
  return std::move(document.asset);
}

}  // namespace placard
