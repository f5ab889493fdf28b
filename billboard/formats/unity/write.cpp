#include <fmt/format.h>

#include <random>

#include "billboard/formats/image/companions.h"
#include "billboard/formats/unity/pipeline.h"
#include "billboard/formats/unity/project.h"
#include "billboard/formats/unity/unity.h"
#include "billboard/prepare/textures.h"
#include "billboard/scene/shape.h"
#include "placard/cutout.h"
#include "placard/json.h"
#include "placard/writers.h"

namespace placard::unity {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostImages = 16;
constexpr std::string_view kPreamble = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n";

FileKind billboard_kind() { return marked_kind("a Unity BillboardAsset", {"\nBillboardAsset:"}); }
FileKind material_kind() { return marked_kind("a Unity material", {"\nMaterial:"}); }
FileKind meta_kind() { return marked_kind("a Unity .meta file", {"fileFormatVersion:"}); }

fs::path meta_path(fs::path file) { return file.concat(".meta"); }
fs::path material_path(const fs::path& asset_path) { return companion_path(asset_path, ".mat"); }
fs::path texture_path(const fs::path& asset_path, bool normals) {
  return companion_path(asset_path, normals ? "_normal.png" : "_color.png");
}

/// Each pipeline's own shader for SpeedTree 7 billboards. One for another pipeline would draw pink.
std::string_view shader_for(const fs::path& path) {
  const RenderPipeline pipeline = pipeline_for(path);
  if (pipeline == RenderPipeline::kHighDefinition)
    refuse_file(path,
                "this project uses HDRP, which has no shader for a BillboardAsset and draws billboards only "
                "through VFX Graph; write a .json asset, and use its textures there");
  return pipeline == RenderPipeline::kUniversal
             ? "{fileID: 4800000, guid: 5ec81c81908db34429b4f6ddecadd3bd, type: 3}"
             : "{fileID: 14001, guid: 0000000000000000f000000000000000, type: 0}";
}

void check_fits(const Asset& asset) {
  const auto refuse_if = [](bool condition, std::string_view key, std::string_view cause) {
    if (condition) refuse(key, fmt::format("a Unity BillboardAsset cannot hold {}", cause));
  };
  refuse_if(!asset.frames.empty(), "frames", "a sprite sheet, since it picks its images by view");
  refuse_if(!asset.meshes.empty(), "meshes",
            "a mesh for each image; make one for all with `placard cutout`, without --per-image");
  refuse_if(asset.images.size() > kMostImages, "images",
            fmt::format("more than {} images, and this has {}", kMostImages, asset.images.size()));
  refuse_if(!asset.mips.empty(), "mips", "given mip levels, since Unity makes its own; take them out");
}

/// Such as "{x: 1, y: 0.5}". Unity's numbers are singles.
std::string flow_map(std::string_view keys, std::span<const double> values) {
  std::vector<std::string> entries;
  for (std::size_t k = 0; k < keys.size(); ++k)
    entries.push_back(fmt::format("{}: {}", keys[k], static_cast<float>(values[k])));
  return fmt::format("{{{}}}", fmt::join(entries, ", "));
}

/// A JSON string is a YAML one too.
std::string name_line(const fs::path& path) {
  return fmt::format("  m_Name: {}\n", to_line(path.stem().string()));
}

/// Returns the file's guid. A .meta that is there stays, since other assets may refer to it and its settings
/// are the user's.
std::string give_meta(Outputs& outputs, const fs::path& file, std::string_view importer) {
  if (const auto guid = guid_of(file)) return *guid;
  std::random_device chance;
  std::string guid = fmt::format("{:08x}{:08x}{:08x}{:08x}", chance(), chance(), chance(), chance());
  outputs.write(meta_path(file), meta_kind(),
                fmt::format("fileFormatVersion: 2\nguid: {}\n{}", guid, importer));
  return guid;
}

std::string native_importer(int file_id) {
  return fmt::format("NativeFormatImporter:\n  mainObjectFileID: {}\n", file_id);
}

/// Writes a texture, if there is one, and returns the material's entry for it.
std::string texture_entry(Outputs& outputs, const Image* image, const fs::path& asset_path, bool normals) {
  const fs::path file = texture_path(asset_path, normals);
  std::string reference = "{fileID: 0}";
  if (image != nullptr) {
    if (!io::was_read_from(outputs, file, *image)) write_image(outputs, file, image->view());
    const std::string importer = fmt::format(
        "TextureImporter:\n  serializedVersion: 11\n  mipmaps:\n    enableMipMap: 1\n    sRGBTexture: "
        "{0:d}\n  maxTextureSize: 16384\n"
        "  textureSettings:\n    serializedVersion: 2\n    filterMode: 2\n    wrapU: 1\n    wrapV: 1\n  "
        "nPOTScale: 0\n"
        "  alphaUsage: 1\n  alphaIsTransparency: {0:d}\n  textureType: {1:d}\n",
        !normals, normals);
    reference = fmt::format("{{fileID: 2800000, guid: {}, type: 3}}", give_meta(outputs, file, importer));
  }
  return fmt::format(
      "    - {}:\n        m_Texture: {}\n        m_Scale: {{x: 1, y: 1}}\n        m_Offset: {{x: 0, y: 0}}\n",
      normals ? "_BumpMap" : "_MainTex", reference);
}

/// Writes the material, and returns its guid.
std::string write_material(Outputs& outputs, const Asset& asset, const fs::path& asset_path) {
  const fs::path path = material_path(asset_path);
  std::vector<std::string_view> keywords;
  if (asset.normal_texture) keywords.emplace_back("EFFECT_BUMP");
  if (asset.hue_variation) keywords.emplace_back("EFFECT_HUE_VARIATION");
  std::string text = fmt::format(
      "{}--- !u!21 &2100000\nMaterial:\n  serializedVersion: 6\n{}  m_Shader: {}\n"
      "  m_ShaderKeywords: {}\n  m_SavedProperties:\n    serializedVersion: 3\n    m_TexEnvs:\n",
      kPreamble, name_line(path), shader_for(asset_path), fmt::join(keywords, " "));
  text += texture_entry(outputs, asset.normal_texture.get(), asset_path, true);
  text += texture_entry(outputs, asset.texture.get(), asset_path, false);
  text += fmt::format("    m_Floats:\n    - _Cutoff: {}\n    m_Colors:\n    - _Color: {}\n",
                      static_cast<float>(asset.cutoff), flow_map("rgba", asset.color));
  if (asset.hue_variation)
    text += fmt::format("    - _HueVariation: {}\n", flow_map("rgba", *asset.hue_variation));
  outputs.write(path, material_kind(), text);
  return give_meta(outputs, path, native_importer(2100000));
}

/// Unity draws the mesh at every size, and its mip levels are plain averages of the whole texture.
std::string cutout_notice(Asset asset) {
  constexpr int kEveryLevel = 32;
  asset.prepare = Prepare::kRaw;
  const Audit audit = audit_cutout(asset, {.max_lod = kEveryLevel});
  if (audit.lossless_to == kEveryLevel) return "the cutout is lossless at every size";
  if (!audit.lossless_to) {
    return audit.cut_texels > 0
               ? fmt::format("the cutout is not lossless at any size: it cuts off {} visible texels",
                             audit.cut_texels)
               : "the cutout is not known to be lossless at any size: filtered alpha comes up to its edge, "
                 "or past it";
  }
  double texels = 0;
  for (const AtlasRect& rect : asset.images) {
    const raster::Placement image = billboard::placement_of(rect, *asset.texture);
    texels = std::max({texels, image.height, image.width * *asset.height / *asset.width});
  }
  return fmt::format(
      "the cutout is lossless while the billboard is at least {} pixels tall; Unity also draws it on smaller "
      "ones, and may clip their blur",
      std::ceil(std::ldexp(texels, -*audit.lossless_to)));
}

}  // namespace

void claim_billboard(Outputs& outputs, const fs::path& path, const Asset& asset) {
  shader_for(path);
  std::vector<fs::path> files{path, material_path(path)};
  outputs.claim(files[0], billboard_kind());
  outputs.claim(files[1], material_kind());
  for (const bool normals : {false, true}) {
    const auto& image = normals ? asset.normal_texture : asset.texture;
    if (image && !io::was_read_from(outputs, files.emplace_back(texture_path(path, normals)), *image))
      claim_image(outputs, files.back());
  }
  for (const fs::path& file : files) {
    guid_of(file) ? outputs.protect(meta_path(file)) : outputs.claim(meta_path(file), meta_kind());
  }
}

Notices write_billboard(Outputs& outputs, const fs::path& path, Asset asset) {
  in_file(path, [&] { check_fits(asset); });
  const auto shape = billboard::Shape::of({{std::shared_ptr<void>(), &asset}});
  asset.width = shape.width;
  asset.height = shape.height;
  Notices notices = asset.has_cutout() ? Notices{cutout_notice(asset)} : Notices();

  std::string text = fmt::format(
      "{}--- !u!226 &22600000\nBillboardAsset:\n  m_ObjectHideFlags: 0\n{}  serializedVersion: 2\n"
      "  width: {}\n  bottom: {}\n  height: {}\n  imageTexCoords:\n",
      kPreamble, name_line(path), static_cast<float>(shape.width), static_cast<float>(shape.bottom),
      static_cast<float>(shape.height));
  for (const auto& [x, y, z, w] : asset.images)
    text += fmt::format("  - {}\n", flow_map("xyzw", std::array{x, y, z, w}));
  const CutoutMesh mesh = asset.mesh_of(0);
  if (mesh.vertices.size() > 65536)
    refuse_file(path, "vertices: a Unity BillboardAsset cannot hold more than 65536");
  text += "  vertices:\n";
  for (const auto& vertex : mesh.vertices) text += fmt::format("  - {}\n", flow_map("xy", vertex));
  text += "  indices: ";
  for (const int index : mesh.indices) text += fmt::format("{:02x}{:02x}", index & 255, index >> 8);
  // The asset comes last, so that it never refers to a file that is not there.
  text += fmt::format("\n  material: {{fileID: 2100000, guid: {}, type: 2}}\n",
                      write_material(outputs, asset, path));
  give_meta(outputs, path, native_importer(22600000));
  outputs.write(path, billboard_kind(), text);
  return notices;
}

}  // namespace placard::unity
