#include <fmt/core.h>

#include "billboard/io/asset_writer.h"
#include "billboard/io/image_file.h"
#include "billboard/io/json_writer.h"
#include "billboard/mesh/geometry.h"
#include "cli/commands.h"

namespace placard::cli {

void bake(const BakeArguments& arguments, bool json) {
  namespace fs = std::filesystem;
  io::check_asset_path(arguments.output);
  const fs::path sheet_path = arguments.sheet.value_or(io::companion_path(arguments.output, "_sheet.png"));
  io::check_image_path(sheet_path);
  Notices notices;
  std::vector<fs::path> sources;
  show_progress("reading " + arguments.mesh);
  const TriangleMesh mesh = load_mesh(arguments.mesh, &notices, &sources);
  for (const char* ending : {"_0.png", "_normal.png"})
    sources.push_back(io::companion_path(arguments.output, ending));
  io::check_not_among(sheet_path, sources, "is one of the mesh's own files, or of the new asset's");
  BakeOptions options = arguments.options;
  options.on_progress = show_progress;
  const Baked baked = io::in_file(arguments.mesh, [&] { return placard::bake(mesh, options); });
  show_progress("drawing the contact sheet");
  const Image sheet = contact_sheet(mesh, baked, arguments.options.threads);
  const Asset& asset = baked.asset;
  for (const std::string& remark : baked.remarks)
    notices.push_back(fmt::format("{}: {}", arguments.mesh, remark));
  for (const std::string& notice : save_asset(asset, arguments.output))
    notices.push_back(fmt::format("{}: {}", arguments.output, notice));
  save_image(sheet, sheet_path);
  for (const std::string& notice : notices) print_message(notice);

  const std::size_t triangles = billboard::triangle_count(mesh);
  print_result(json ? io::to_text({{"path", arguments.output},
                                   {"sheet", sheet_path.string()},
                                   {"triangles", triangles},
                                   {"views", asset.images.size()},
                                   {"atlas", {asset.texture->width(), asset.texture->height()}},
                                   {"width", *asset.width},
                                   {"height", *asset.height},
                                   {"bottom", asset.bottom},
                                   {"pivot", baked.pivot},
                                   {"area", mesh_area(asset)},
                                   {"remarks", baked.remarks}})
                    : fmt::format("Baked {} triangles into {} views in a {}x{} atlas. The billboard is "
                                  "{:.4g} by {:.4g}, and it draws {:.1f}% of its quad.\n"
                                  "{} shows the mesh beside it.\n",
                                  triangles, asset.images.size(), asset.texture->width(),
                                  asset.texture->height(), *asset.width, *asset.height,
                                  100 * mesh_area(asset), sheet_path.string()));
}

}  // namespace placard::cli
