#include <fmt/format.h>

#include "cli/commands.h"
#include "placard/error.h"
#include "placard/files.h"
#include "placard/json.h"
#include "placard/writers.h"

namespace placard::cli {
namespace {

/// Returns false if the asset's record claims more than is so.
bool audit(const Asset& asset, const CutoutArguments& arguments, Outputs& outputs, bool json) {
  if (arguments.output) claim_image(outputs, *arguments.output);
  if (!asset.has_cutout()) refuse_file(arguments.asset.path, "has no mesh to audit");
  CutoutUse use = arguments.options.use;
  use.alpha = arguments.alpha.value_or(AlphaMode::kTest);
  if (asset.lossless)
    use = {use.cutoff.value_or(asset.lossless->cutoff), arguments.alpha.value_or(asset.lossless->alpha),
           use.max_lod.value_or(asset.lossless->max_lod)};
  show_progress("auditing");
  const Audit audit = audit_cutout(asset, use);
  if (arguments.output) write_image(outputs, *arguments.output, audit.picture.view());
  outputs.commit();
  const auto& record = asset.lossless;
  const bool checks_record = record && use.cutoff == record->cutoff && use.alpha == record->alpha &&
                             record->prepare == asset.prepare;
  const bool is_false =
      checks_record && audit.lossless_to.value_or(-1) < std::min(record->max_lod, audit.max_lod);
  if (is_false)
    print_message(fmt::format(
        "{}: its record says that it is lossless down to level {}, which the audit does not bear out",
        arguments.asset.path, record->max_lod));
  if (json) {
    Json texels = Json::array();
    for (const CutTexel& texel : audit.first_cut)
      texels.push_back({{"image", texel.image}, {"x", texel.x}, {"y", texel.y}});
    print_result(to_text({{"area", mesh_area(asset)},
                          {"visible_texels", audit.visible_texels},
                          {"cut_texels", audit.cut_texels},
                          {"max_lod", audit.max_lod},
                          {"lossless_to", audit.lossless_to ? Json(*audit.lossless_to) : Json()},
                          {"first_cut", texels}}));
    return !is_false;
  }
  std::string text = fmt::format("The mesh is {:.1f}% of the quad, and cuts off {} of {} visible texels.\n",
                                 100 * mesh_area(asset), audit.cut_texels, audit.visible_texels);
  for (std::size_t k = 0; k < std::min<std::size_t>(audit.first_cut.size(), 5); ++k)
    text += fmt::format("  texel ({}, {}), in image {}\n", audit.first_cut[k].x, audit.first_cut[k].y,
                        audit.first_cut[k].image);
  if (audit.lossless_to)
    text += fmt::format("It is lossless down to mip level {}. The check went down to {}.\n",
                        *audit.lossless_to, audit.max_lod);
  if (!audit.lossless_to && audit.cut_texels == 0)
    text += "It is not known to be lossless at any size: filtered alpha comes up to its edge, or past it.\n";
  print_result(text);
  return !is_false;
}

}  // namespace

bool cutout(const CutoutArguments& arguments, bool json) {
  if (!arguments.audit && !arguments.output)
    throw InputError("-o OUT.json is needed, unless --audit is given");
  Outputs outputs;
  const AssetDocument input = open_asset(arguments.asset, false);
  const Asset& asset = input.asset;
  if (arguments.audit) return audit(asset, arguments, outputs, json);
  claim_asset(outputs, *arguments.output, asset, input.images);

  CutoutOptions options = arguments.options;
  options.use.alpha = arguments.alpha.value_or(AlphaMode::kTest);
  options.on_progress = show_progress;
  const Cutout made = make_cutout(asset, options);
  const Notices notices = write_asset(outputs, *arguments.output, made.asset, input.images);
  outputs.commit();
  for (const std::string& notice : notices) print_message(fmt::format("{}: {}", *arguments.output, notice));

  std::size_t vertices = 0;
  std::size_t triangles = 0;
  for (std::size_t image = 0; image < made.asset.images.size(); ++image) {
    const CutoutMesh mesh = made.asset.mesh_of(image);
    vertices = std::max(vertices, mesh.vertices.size());
    triangles = std::max(triangles, mesh.indices.size() / 3);
  }
  for (const std::string& remark : made.remarks)
    print_message(fmt::format("{}: {}", arguments.asset.path, remark));
  const int max_lod = made.asset.lossless->max_lod;
  print_result(
      json ? to_text({{"path", *arguments.output},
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
  return true;
}

}  // namespace placard::cli
