#pragma once

#include "cli/commands.h"
#include "cli/frame_names.h"
#include "placard/outputs.h"

namespace placard::cli {

/// Claims every frame's files, so that a bad name is refused before the first frame is drawn.
void claim_render_outputs(Outputs& outputs, const RenderArguments& arguments, FrameRange frames);

/// An output beside the picture, which takes no memory unless it is wanted.
template <class T>
class OptionalBuffer {
 public:
  OptionalBuffer(bool wanted, const Rect& area)
      : values_(wanted ? std::size_t{1} * area.width * area.height : 0),
        width_(area.width),
        height_(area.height) {}

  [[nodiscard]] PixelView<T> view() {
    return {values_.empty() ? nullptr : values_.data(), width_, height_, width_};
  }
  [[nodiscard]] std::span<T> values() { return values_; }

 private:
  std::vector<T> values_;
  int width_, height_;
};

/// All that is drawn for one frame.
struct FrameBuffers {
  FrameBuffers(const RenderArguments& arguments, const Rect& area);

  /// Writes the frame's files without committing them. `table_rows` gives each instance's row.
  void write(Outputs& outputs, const RenderArguments& arguments, std::size_t frame,
             std::span<const std::int32_t> table_rows);

  Image picture;
  OptionalBuffer<float> depth;
  OptionalBuffer<std::int32_t> ids;
  OptionalBuffer<std::uint32_t> overdraw;
};

/// `counts` has one for each frame.
void write_counts(Outputs& outputs, const std::string& path, FrameRange frames,
                  std::span<const FragmentCounts> counts);

}  // namespace placard::cli
