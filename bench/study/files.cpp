// The study as JSON, CSV and HTML.

#include <fmt/core.h>

#include "base/text.h"
#include "bench/study/tables.h"
#include "embedded/savings.h"
#include "golden/conform/report/page.h"
#include "placard/outputs.h"
#include "placard/savings.h"

namespace placard {
namespace {

using study::Table;

Json json_of(const Timing& timing) {
  return {{"median_ms", timing.median_ms},
          {"changed_pixels", timing.changed_pixels},
          {"clock_ms", timing.clock_ms},
          {"query_ms", timing.query_ms}};
}

Json json_of(const Savings& savings) {
  Json out{{"processor", savings.processor},
           {"threads", savings.threads},
           {"seed", savings.seed},
           {"instanced", savings.instanced},
           {"draw_order", "tested billboards from near to far by view depth, then blended ones"},
           {"notices", savings.notices}};
  const auto by_renderer = [&](std::size_t count, const auto& value_for) {
    Json values;
    for (std::size_t k = 0; k < count; ++k) values[savings.renderers[k].name] = value_for(k);
    return values;
  };
  out["renderers"] = by_renderer(savings.renderers.size(), [&](std::size_t k) -> Json {
    const StudiedRenderer& renderer = savings.renderers[k];
    return {{"driver", renderer.driver},
            {"timed_by", renderer.timed_by_query ? "query" : "clock"},
            {"recommended", savings.rows[renderer.recommended_row].name}};
  });
  for (const SavingsRow& row : savings.rows) {
    out["rows"].push_back(
        {{"geometry", row.name},
         {"vertices", row.vertices},
         {"any_size", row.any_size},
         {"area", row.area},
         {"fragments", row.counts.fragments},
         {"wasted_fragments", row.counts.fragments - row.counts.alpha_passed},
         {"after_depth", row.counts.after_depth},
         {"shaded_lanes", row.counts.shaded_lanes},
         {"triangles", row.triangles},
         {"changed_pixels", row.timings[0].changed_pixels},
         {"times", by_renderer(row.timings.size(), [&](std::size_t k) { return json_of(row.timings[k]); })}});
  }
  out["sweep_heights"] = savings.sweep_heights;
  out["sweep"] = Json::array();
  for (const SweepRow& row : savings.sweep) {
    out["sweep"].push_back(
        {{"geometry", row.name},
         {"pays_from",
          by_renderer(row.timings.size(),
                      [&](std::size_t k) { return row.pays_from[k] ? Json(*row.pays_from[k]) : Json(); })},
         {"times", by_renderer(row.timings.size(), [&](std::size_t k) {
            Json sizes;
            for (const Timing& timing : row.timings[k]) sizes.push_back(json_of(timing));
            return sizes;
          })}});
  }
  for (const StudiedAsset& asset : savings.assets) {
    Json meshes;
    for (const StudiedAsset::Mesh& mesh : asset.meshes)
      meshes.push_back({{"geometry", mesh.name},
                        {"area", mesh.area},
                        {"vertices", mesh.first.vertices},
                        {"indices", mesh.first.indices}});
    out["assets"].push_back({{"name", asset.name}, {"needed_area", asset.needed_area}, {"meshes", meshes}});
  }
  return out;
}

std::string csv_of(const Table& table) {
  std::string text;
  for (const auto& row : table) {
    for (std::string cell : row) {
      // A spreadsheet would run a file's name that starts as a formula does.
      if (cell.find_first_of("=+-@\t\r") == 0) cell.insert(0, 1, '\'');
      const std::string quoted = '"' + io::replaced(cell, "\"", "\"\"") + '"';
      text.append(cell.find_first_not_of("0123456789.") == std::string::npos ? cell : quoted).append(",");
    }
    text.back() = '\n';
  }
  return text;
}

Table sweep_table(const Savings& savings) {
  Table table{{"geometry", "renderer", "height", "ms", "changed"}};
  for (const SweepRow& row : savings.sweep) {
    for (std::size_t k = 0; k < row.timings.size(); ++k) {
      for (std::size_t size = 0; size < savings.sweep_heights.size(); ++size) {
        const Timing& timing = row.timings[k][size];
        table.push_back({row.name, savings.renderers[k].name, std::to_string(savings.sweep_heights[size]),
                         fmt::format("{:.4f}", timing.median_ms), std::to_string(timing.changed_pixels)});
      }
    }
  }
  return table;
}

Table areas_table(const Savings& savings) {
  Table table{{"asset", "geometry", "area", "needed area"}};
  for (const StudiedAsset& asset : savings.assets) {
    for (const StudiedAsset::Mesh& mesh : asset.meshes)
      table.push_back({asset.name, mesh.name, fmt::format("{:.5f}", mesh.area),
                       fmt::format("{:.5f}", asset.needed_area)});
  }
  return table;
}

std::string html_of(const Savings& savings) {
  Json data = json_of(savings);
  data.update({{"rows_table", study::rows_table(savings, false)},
               {"pays_table", study::pays_table(savings)},
               {"recommendations", study::recommendations(savings)},
               {"hottest", savings.hottest}});
  for (std::size_t k = 0; k < savings.rows.size(); ++k)
    data["rows"][k]["overdraw"] = golden::data_url(savings.rows[k].overdraw);
  for (std::size_t k = 0; k < savings.assets.size(); ++k) {
    const Image& picture = savings.assets[k].picture;
    data["assets"][k].update(
        {{"picture", golden::data_url(picture)}, {"size", {picture.width(), picture.height()}}});
  }
  return golden::page_with_data(embedded::kSavingsHtml, data);
}

struct StudyFile {
  std::string_view name;
  FileKind kind;
  std::string (*text)(const Savings&);
};

std::vector<StudyFile> study_files() {
  const auto table = [](const char* header) { return marked_kind("a table of the study", {header}); };
  return {{"savings.json", json_kind("a study", {{"processor", "renderers"}}), json_text},
          {"savings.csv", table(R"("geometry","area",)"), csv_text},
          {"sweep.csv", table(R"("geometry","renderer",)"),
           [](const Savings& study) { return csv_of(sweep_table(study)); }},
          {"areas.csv", table(R"("asset","geometry",)"),
           [](const Savings& study) { return csv_of(areas_table(study)); }},
          {"report.html", golden::page_kind(), html_of}};
}

}  // namespace

std::string json_text(const Savings& savings) { return to_text(json_of(savings)); }
std::string csv_text(const Savings& savings) { return csv_of(study::rows_table(savings, true)); }

void claim_savings_report(Outputs& outputs, const std::filesystem::path& folder) {
  outputs.claim_folder(folder);
  for (const StudyFile& file : study_files()) outputs.claim(folder / file.name, file.kind);
}

void write_report(Outputs& outputs, const std::filesystem::path& folder, const Savings& savings) {
  for (const StudyFile& file : study_files())
    outputs.write(folder / file.name, file.kind, file.text(savings));
}

void save_report(const Savings& savings, const std::filesystem::path& folder) {
  Outputs outputs;
  claim_savings_report(outputs, folder);
  write_report(outputs, folder, savings);
  outputs.commit();
}

}  // namespace placard
