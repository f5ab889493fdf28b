#include "bench/study/tables.h"

#include <fmt/core.h>

namespace placard {
namespace study {
namespace {

std::string aligned(const Table& table) {
  std::vector<std::size_t> widths(table[0].size());
  for (const auto& row : table) {
    for (std::size_t k = 0; k < row.size(); ++k) widths[k] = std::max(widths[k], row[k].size());
  }
  std::string text;
  for (const auto& row : table) {
    text += fmt::format("{:<{}}", row[0], widths[0]);
    for (std::size_t k = 1; k < row.size(); ++k) text += fmt::format("  {:>{}}", row[k], widths[k]);
    text += '\n';
  }
  return text;
}

}  // namespace

Table rows_table(const Savings& savings, bool every_column) {
  Table table{
      {"geometry", "area", "fragments", "wasted", "after depth", "shaded lanes", "triangles", "changed"}};
  for (const SavingsRow& row : savings.rows) {
    table.push_back({row.name, fmt::format("{:.3f}", row.area)});
    for (const std::uint64_t count :
         {row.counts.fragments, row.counts.fragments - row.counts.alpha_passed, row.counts.after_depth,
          row.counts.shaded_lanes, row.triangles, row.timings[0].changed_pixels})
      table.back().push_back(std::to_string(count));
    for (const Timing& timing : row.timings)
      table.back().push_back(fmt::format("{:.{}f}", timing.median_ms,
                                         timing.median_ms < 1    ? 3
                                         : timing.median_ms < 10 ? 2
                                                                 : 1));
    for (std::size_t k = 2; k < row.timings.size() && every_column; ++k)
      table.back().push_back(std::to_string(row.timings[k].changed_pixels));
  }
  for (const StudiedRenderer& renderer : savings.renderers) table[0].push_back(renderer.name + " ms");
  for (std::size_t k = 2; k < savings.renderers.size() && every_column; ++k)
    table[0].push_back(savings.renderers[k].name + " changed");
  return table;
}

Table pays_table(const Savings& savings) {
  Table table{{"pays from, px"}};
  for (std::size_t k = 0; !savings.sweep.empty() && k < savings.sweep[0].timings.size(); ++k)
    table[0].push_back(savings.renderers[k].name);
  for (std::size_t k = 1; k < savings.sweep.size(); ++k) {
    table.push_back({savings.sweep[k].name});
    for (const std::optional<double> height : savings.sweep[k].pays_from)
      table.back().push_back(
          !height ? "never"
                  : fmt::format("{}{:.0f}", *height == savings.sweep_heights[0] ? "<=" : "", *height));
  }
  return table;
}

std::vector<std::string> recommendations(const Savings& savings) {
  std::vector<std::string> lines;
  for (std::size_t k = 0; k < savings.renderers.size(); ++k) {
    const SavingsRow& row = savings.rows[savings.renderers[k].recommended_row];
    const double share = row.timings[k].median_ms / savings.rows[0].timings[k].median_ms;
    lines.push_back(
        fmt::format("{}: {}.", savings.renderers[k].name,
                    &row == savings.rows.data()
                        ? "keep the quad; no lossless mesh saves 3%"
                        : fmt::format("{}, which takes {:.0f}% of the quad's time", row.name, 100 * share)));
  }
  return lines;
}

}  // namespace study

std::string describe(const Savings& savings) {
  std::string text = study::aligned(study::rows_table(savings, false));
  text +=
      "\n\"after depth\" is what an early depth test leaves, with tested billboards drawn from near to far "
      "and blended ones last.\n"
      "\"changed\" is the pixels that differ from the quad's on Placard. A generated mesh gives way to the "
      "quad on small billboards,\n"
      "except in the rows marked \"any size\".\n";
  if (!savings.sweep.empty()) text.append("\n").append(study::aligned(study::pays_table(savings)));
  text += "\nRecommended:\n";
  for (const std::string& line : study::recommendations(savings)) text += fmt::format("  {}\n", line);
  text += fmt::format("\nOn {}, with {} threads; {} draws; seed {}.\n", savings.processor, savings.threads,
                      savings.instanced ? "instanced" : "batched", savings.seed);
  for (const StudiedRenderer& renderer : savings.renderers)
    text += fmt::format("  {}: {}, by {}\n", renderer.name, renderer.driver,
                        renderer.timed_by_query ? "timer queries" : "the clock");
  return text;
}

}  // namespace placard
