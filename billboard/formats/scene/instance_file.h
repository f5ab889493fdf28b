#pragma once

#include "base/io/json_node.h"
#include "billboard/formats/table/instance_table.h"
#include "placard/scatter.h"

// The ways in which a layer gives its instances.

namespace placard::io {

Instance read_instance(const JsonNode& node, const FrameIndex& frames);
Scatter read_scatter(const JsonNode& node);

/// Reads how one of a scene's `layers` takes its table. The rows go to `kinds`, whose assets must outlive the
/// result.
TableLayout read_table_layout(const JsonNode& layer, std::span<const Layer> kinds, Legend assets,
                              bool left_handed, bool needs_elevation);

/// Converts instances from a left-handed scene's numbers. Doing it again converts them back.
void make_right_handed(std::span<Instance> instances);

}  // namespace placard::io
