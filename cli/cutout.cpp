#include <fmt/format.h>

#include "billboard/io/asset_file.h"
#include "billboard/io/image_file.h"
#include "billboard/io/scene_writer.h"
#include "cli/commands.h"
#include "placard/files.h"

namespace placard::cli {
namespace {

namespace fs = std::filesystem;
using io::Json;

void audit(const Asset& asset, const CutoutArguments& arguments, bool json) {
  if (arguments.output) io::check_image_path(*arguments.output);
  if (!asset.has_cutout()) billboard::refuse(arguments.asset, "has no mesh to audit");
  CutoutUse use = arguments.options.use;
  use.alpha = arguments.alpha.value_or(AlphaMode::kTest);
  if (asset.lossless)
    use = {use.cutoff.value_or(asset.lossless->cutoff), arguments.alpha.value_or(asset.lossless->alpha),
           use.max_lod.value_or(asset.lossless->max_lod)};
  const Audit audit = audit_cutout(asset, use);
  if (arguments.output) save_image(audit.picture, *arguments.output);
  if (json) {
    Json texels = Json::array();
    for (const CutTexel& texel : audit.first_cut)
      texels.push_back({{"image", texel.image}, {"x", texel.x}, {"y", texel.y}});
    return print_result(io::to_text({{"area", mesh_area(asset)},
                                     {"visible_texels", audit.visible_texels},
                                     {"cut_texels", audit.cut_texels},
                                     {"max_lod", audit.max_lod},
                                     {"lossless_to", audit.lossless_to ? Json(*audit.lossless_to) : Json()},
                                     {"first_cut", texels}}));
  }
  std::string text = fmt::format("The mesh is {:.1f}% of the quad, and cuts off {} of {} visible texels.\n",
                                 100 * mesh_area(asset), audit.cut_texels, audit.visible_texels);
  for (std::size_t k = 0; k < std::min<std::size_t>(audit.first_cut.size(), 5); ++k)
    text += fmt::format("  texel ({}, {}), in image {}\n", audit.first_cut[k].x, audit.first_cut[k].y,
                        audit.first_cut[k].image);
  print_result(text + (audit.lossless_to
                           ? fmt::format("It is lossless down to mip level {}, of the {} checked.\n",
                                         *audit.lossless_to, audit.max_lod)
                           : "It is not known to be lossless at any size: filtered alpha comes up to its "
                             "edge, or past it.\n"));
}

}  // namespace

void cutout(const CutoutArguments& arguments, bool json) {
  if (!arguments.audit) {
    if (!arguments.output) throw InputError("-o OUT.json is needed, unless --audit is given");
    if (io::extension_of(*arguments.output) != ".json")
      billboard::refuse(*arguments.output, "an asset's name must end in .json");
    io::check_output_path(*arguments.output);
  }
  io::AssetReader reader;
  Asset asset = reader.read_file(arguments.asset);
  if (!arguments.grid.empty()) {
    asset.images = atlas_grid(arguments.grid[0], arguments.grid[1]);
    asset.meshes.clear();
  }
  if (arguments.audit) {
    if (arguments.output && fs::exists(*arguments.output) &&
        fs::equivalent(*arguments.output, reader.path_of(*asset.texture)))
      billboard::refuse(*arguments.output, "is the asset's texture");
    return audit(asset, arguments, json);
  }

  CutoutOptions options = arguments.options;
  options.use.alpha = arguments.alpha.value_or(AlphaMode::kTest);
  const Cutout made = make_cutout(asset, options);
  const fs::path folder = fs::absolute(*arguments.output).parent_path();
  const auto name = [&](const Image& image) {
    return fs::relative(fs::absolute(reader.path_of(image)), folder).generic_string();
  };
  save_file(io::to_text(io::asset_to_json(made.asset, name)), *arguments.output);

  std::size_t vertices = 0;
  std::size_t triangles = 0;
  for (std::size_t image = 0; image < made.asset.images.size(); ++image) {
    const CutoutMesh mesh = made.asset.mesh_of(image);
    vertices = std::max(vertices, mesh.vertices.size());
    triangles = std::max(triangles, mesh.indices.size() / 3);
  }
  for (const std::string& remark : made.remarks)
    print_message(fmt::format("{}: {}", arguments.asset, remark));
  const int max_lod = made.asset.lossless->max_lod;
  print_result(
      json ? io::to_text({{"path", *arguments.output},
                          {"vertices", vertices},
                          {"triangles", triangles},
                          {"area", mesh_area(made.asset)},
                          {"needed_area", made.needed_area},
                          {"max_lod", max_lod},
                          {"remarks", made.remarks}})
           : fmt::format(
                 "{}{} vertices and {} triangles cover {:.1f}% of the quad, where {:.1f}% of it can show.\n"
                 "Lossless down to mip level {}; smaller billboards draw the quad.\n",
                 made.asset.meshes.empty() ? "" : "For each image, up to ", vertices, triangles,
                 100 * mesh_area(made.asset), 100 * made.needed_area, max_lod));
}

}  // namespace placard::cli
