#include "cli/render_outputs.h"

#include "base/io/json_writer.h"
#include "billboard/formats/image/buffer_file.h"
#include "billboard/formats/image/image_file.h"

namespace placard::cli {
namespace {

io::FileKind counts_kind() { return io::json_kind("fragment counts", {{"fragments", "alpha_passed"}}); }

io::Json with_counts(io::Json object, const FragmentCounts& counts) {
  object["fragments"] = counts.fragments;
  object["alpha_passed"] = counts.alpha_passed;
  object["shaded_lanes"] = counts.shaded_lanes;
  object["after_depth"] = counts.after_depth;
  return object;
}

}  // namespace

void claim_render_outputs(io::Outputs& outputs, const RenderArguments& arguments, FrameRange frames) {
  const auto claim_each = [&](const std::string& pattern,
                              void (*claim)(io::Outputs&, const std::filesystem::path&)) {
    const FrameNames names(pattern);
    if (frames.end - frames.begin > 1 && !names.numbered())
      base::refuse(
          pattern,
          fmt::format(
              "names one image, but there are {} frames; use a pattern such as f_%04d.png, or --frames 0:1",
              frames.end - frames.begin));
    for (std::size_t frame = frames.begin; frame < frames.end; ++frame) claim(outputs, names(frame));
  };
  if (arguments.output != "-") claim_each(arguments.output, io::claim_image);
  for (const auto& pattern : {arguments.depth, arguments.ids, arguments.rows, arguments.overdraw}) {
    if (pattern) claim_each(*pattern, io::claim_buffer);
  }
  if (arguments.stats) outputs.claim(*arguments.stats, counts_kind());
}

FrameBuffers::FrameBuffers(const RenderArguments& arguments, const Rect& area)
    : picture(area.width, area.height),
      depth(arguments.depth.has_value(), area),
      ids(arguments.ids || arguments.rows, area),
      overdraw(arguments.overdraw.has_value(), area) {}

void FrameBuffers::write(io::Outputs& outputs, const RenderArguments& arguments, std::size_t frame,
                         std::span<const std::int32_t> table_rows) {
  const auto write_if_wanted = [&](const std::optional<std::string>& pattern, auto& buffer) {
    if (pattern) io::write_buffer(outputs, FrameNames(*pattern)(frame), buffer.view());
  };
  write_if_wanted(arguments.depth, depth);
  write_if_wanted(arguments.overdraw, overdraw);
  write_if_wanted(arguments.ids, ids);
  for (std::int32_t& id : arguments.rows ? ids.values() : std::span<std::int32_t>()) {
    if (id != Winners::kNoInstance) id = table_rows[id];
  }
  write_if_wanted(arguments.rows, ids);
  if (arguments.output != "-")
    return io::write_image(outputs, FrameNames(arguments.output)(frame), picture.view());
  print_result({reinterpret_cast<const char*>(picture.pixels().data()), picture.pixels().size_bytes()});
}

void write_counts(io::Outputs& outputs, const std::string& path, FrameRange frames,
                  std::span<const FragmentCounts> counts) {
  FragmentCounts total;
  io::Json each = io::Json::array();
  for (std::size_t k = 0; k < counts.size(); ++k) {
    each.push_back(with_counts({{"frame", frames.begin + k}}, counts[k]));
    total += counts[k];
  }
  io::Json report = with_counts({}, total);
  report["frames"] = std::move(each);
  outputs.write(path, counts_kind(), io::to_text(report));
}

}  // namespace placard::cli
