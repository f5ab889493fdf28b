#include "cli/render_outputs.h"

#include <fmt/core.h>

#include "placard/error.h"
#include "placard/json.h"
#include "placard/writers.h"

namespace placard::cli {
namespace {

FileKind counts_kind() { return json_kind("fragment counts", {{"fragments", "alpha_passed"}}); }

Json with_counts(Json object, const FragmentCounts& counts) {
  object["fragments"] = counts.fragments;
  object["alpha_passed"] = counts.alpha_passed;
  object["shaded_lanes"] = counts.shaded_lanes;
  object["after_depth"] = counts.after_depth;
  return object;
}

}  // namespace

void claim_render_outputs(Outputs& outputs, const RenderArguments& arguments, FrameRange frames) {
  const auto claim_each = [&](const std::string& pattern,
                              void (*claim)(Outputs&, const std::filesystem::path&)) {
    const FrameNames names(pattern);
    if (frames.end - frames.begin > 1 && !names.numbered())
      refuse(
          pattern,
          fmt::format(
              "names one image, but there are {} frames; use a pattern such as f_%04d.png, or --frames 0:1",
              frames.end - frames.begin));
    for (std::size_t frame = frames.begin; frame < frames.end; ++frame) claim(outputs, names(frame));
  };
  if (arguments.output != "-") claim_each(arguments.output, claim_image);
  for (const auto& pattern : {arguments.depth, arguments.ids, arguments.rows, arguments.overdraw}) {
    if (pattern) claim_each(*pattern, claim_buffer);
  }
  if (arguments.stats) outputs.claim(*arguments.stats, counts_kind());
}

FrameBuffers::FrameBuffers(const RenderArguments& arguments, const Rect& area)
    : picture(area.width, area.height),
      depth(arguments.depth.has_value(), area),
      ids(arguments.ids || arguments.rows, area),
      overdraw(arguments.overdraw.has_value(), area) {}

void FrameBuffers::write(Outputs& outputs, const RenderArguments& arguments, std::size_t frame,
                         std::span<const std::int32_t> table_rows) {
  const auto write_if_wanted = [&](const std::optional<std::string>& pattern, auto& buffer) {
    if (pattern) write_buffer(outputs, FrameNames(*pattern)(frame), buffer.view());
  };
  write_if_wanted(arguments.depth, depth);
  write_if_wanted(arguments.overdraw, overdraw);
  write_if_wanted(arguments.ids, ids);
  for (std::int32_t& id : arguments.rows ? ids.values() : std::span<std::int32_t>()) {
    if (id != Winners::kNoInstance) id = table_rows[id];
  }
  write_if_wanted(arguments.rows, ids);
  if (arguments.output != "-")
    return write_image(outputs, FrameNames(arguments.output)(frame), picture.view());
  print_result({reinterpret_cast<const char*>(picture.pixels().data()), picture.pixels().size_bytes()});
}

void write_counts(Outputs& outputs, const std::string& path, FrameRange frames,
                  std::span<const FragmentCounts> counts) {
  FragmentCounts total;
  Json each = Json::array();
  for (std::size_t k = 0; k < counts.size(); ++k) {
    each.push_back(with_counts({{"frame", frames.begin + k}}, counts[k]));
    total += counts[k];
  }
  Json report = with_counts({}, total);
  report["frames"] = std::move(each);
  outputs.write(path, counts_kind(), to_text(report));
}

}  // namespace placard::cli
