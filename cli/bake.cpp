#include <fmt/core.h>

#include "cli/commands.h"
#include "placard/error.h"
#include "placard/json.h"
#include "placard/writers.h"

namespace placard::cli {

void bake(const BakeArguments& arguments, bool json) {
  Outputs outputs;
  Notices notices;
  show_progress("reading " + arguments.mesh);
  const TriangleMesh mesh =
      stood_upright(load_mesh(arguments.mesh, &notices), arguments.up.value_or(UpAxis::kY));
  // Names depend only on which pictures an asset has.
  Asset outline;
  outline.texture = std::make_shared<Image>();
  outline.normal_texture = std::make_shared<Image>();
  claim_asset(outputs, arguments.output, outline);
  const std::filesystem::path sheet_path =
      arguments.sheet.value_or(companion_path(arguments.output, "_sheet.png"));
  claim_image(outputs, sheet_path);

  BakeOptions options = arguments.options;
  options.on_progress = show_progress;
  const Baked baked = in_file(arguments.mesh, [&] { return placard::bake(mesh, options); });
  show_progress("drawing the contact sheet");
  const Image sheet = contact_sheet(mesh, baked, arguments.options.threads);
  const Asset& asset = baked.asset;
  for (const std::string& remark : baked.remarks)
    notices.push_back(fmt::format("{}: {}", arguments.mesh, remark));
  write_image(outputs, sheet_path, sheet.view());
  for (const std::string& notice : write_asset(outputs, arguments.output, asset))
    notices.push_back(fmt::format("{}: {}", arguments.output, notice));
  outputs.commit();
  for (const std::string& notice : notices) print_message(notice);

  const std::size_t triangles = triangle_count(mesh);
  print_result(json ? to_text({{"path", arguments.output},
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
