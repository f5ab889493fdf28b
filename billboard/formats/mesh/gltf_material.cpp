#include "billboard/formats/mesh/gltf_material.h"

#include <algorithm>
#include <numbers>

#include "base/io/confinement.h"
#include "base/text.h"
#include "billboard/scene/validate.h"
#include "billboard/scene/view.h"

namespace placard::io::gltf {
namespace {

Wrap wrap_of(int code) {
  return code == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE     ? Wrap::kClamp
         : code == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::kMirror
                                                         : Wrap::kRepeat;
}

/// Gives the surface a texture, with its sampler and its transform.
void use_texture(int index, int uv_set, const Value& extensions, GltfData& data, Surface& surface) {
  MeshPart& part = surface.part;
  const tinygltf::Texture& texture = item_of(data.model.textures, index, "textures");
  part.texture = data.image(texture.source);
  if (texture.sampler >= 0) {
    const tinygltf::Sampler& sampler = item_of(data.model.samplers, texture.sampler, "samplers");
    part.wrap = {wrap_of(sampler.wrapS), wrap_of(sampler.wrapT)};
    part.nearest = sampler.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST;
  }
  const Value& change = member(extensions, "KHR_texture_transform");
  const auto offset = given_or("offset", numbers_in(member(change, "offset")), {0, 0});
  const auto scale = given_or("scale", numbers_in(member(change, "scale")), {1, 1});
  const auto [sin, cos] = billboard::sin_cos(
      given_or("rotation", numbers_in(member(change, "rotation")), {0})[0] * (180 / std::numbers::pi));
  surface.uv_set = whole_or(member(change, "texCoord"), uv_set);
  surface.uv_transform = {{Vec3{cos, -sin, 0} * scale[0], Vec3{sin, cos, 0} * scale[1]},
                          {offset[0], offset[1], 0}};
}

void read_base_color(const tinygltf::Material& material, const Value& extensions, GltfData& data,
                     Surface& surface) {
  std::vector<double> factor = material.pbrMetallicRoughness.baseColorFactor;
  const tinygltf::TextureInfo& base = material.pbrMetallicRoughness.baseColorTexture;
  if (base.index >= 0) {
    use_texture(base.index, base.texCoord, Value(base.extensions), data, surface);
  } else if (material.extensions.contains("KHR_materials_pbrSpecularGlossiness")) {
    const Value& older = member(extensions, "KHR_materials_pbrSpecularGlossiness");
    factor = numbers_in(member(older, "diffuseFactor"));
    const Value& diffuse = member(older, "diffuseTexture");
    if (const int index = whole_or(member(diffuse, "index"), -1); index >= 0)
      use_texture(index, whole_or(member(diffuse, "texCoord"), 0), member(diffuse, "extensions"), data,
                  surface);
  }
  surface.part.color = color_at(given_or("the colour factor", factor, {1, 1, 1, 1}), 0);
}

/// An emission texture is read at its base texture's size, so a smaller base is enlarged by whole texels.
std::shared_ptr<const Image> enlarged_for(std::shared_ptr<const Image> base, const Image& emission) {
  const int across = std::max(emission.width() / base->width(), 1);
  const int down = std::max(emission.height() / base->height(), 1);
  if (across == 1 && down == 1) return base;
  spend(4.0 * across * down * static_cast<double>(base->pixels().size()), "the emissive texture");
  auto image = std::make_shared<Image>(across * base->width(), down * base->height());
  for (int y = 0; y < image->height(); ++y) {
    for (int x = 0; x < image->width(); ++x) image->at(x, y) = base->at(x / across, y / down);
  }
  return image;
}

void read_emission(const tinygltf::Material& material, const Value& extensions, GltfData& data,
                   Surface& surface, Notices& notices) {
  const Value& strength = member(member(extensions, "KHR_materials_emissive_strength"), "emissiveStrength");
  const Vec3 light = vector_at(given_or("emissiveFactor", material.emissiveFactor, {0, 0, 0}), 0) *
                     given_or("emissiveStrength", numbers_in(strength), {1})[0];
  const double peak = std::max({light.x, light.y, light.z});
  if (peak <= 0) return;
  MeshPart& part = surface.part;
  if (const tinygltf::TextureInfo& texture = material.emissiveTexture; texture.index >= 0) {
    Surface own{part};
    use_texture(texture.index, texture.texCoord, Value(texture.extensions), data, own);
    if (!part.texture) {
      surface = own;
      part.texture = std::make_shared<Image>(1, 1, Color{255, 255, 255, 255});
    }
    if (own.uv_set != surface.uv_set || own.uv_transform != surface.uv_transform)
      return notices.push_back(
          fmt::format("the material {} does not glow, since its emissive texture is mapped "
                      "otherwise than its base colour is",
                      excerpt(material.name)));
    part.emission_texture = own.part.texture;
    part.texture = enlarged_for(part.texture, *part.emission_texture);
  }
  part.emission_strength = std::max(peak, 1.0);
  const auto [r, g, b] = light / part.emission_strength;
  part.emission = color_at({r, g, b, 1}, 0);
}

}  // namespace

Surface surface_of(const tinygltf::Material& material, GltfData& data, Notices& notices) {
  Surface surface;
  MeshPart& part = surface.part;
  part.double_sided = material.doubleSided;
  part.alpha = material.alphaMode == "MASK"    ? MeshAlpha::kMask
               : material.alphaMode == "BLEND" ? MeshAlpha::kBlend
                                               : MeshAlpha::kOpaque;
  part.cutoff = std::clamp(material.alphaCutoff, 0.0, billboard::kHighestPartCutoff);
  part.lit = !material.extensions.contains("KHR_materials_unlit");
  const Value extensions(material.extensions);
  read_base_color(material, extensions, data, surface);
  // An unlit material's emission is only a stand-in for viewers that must light it.
  if (part.lit) read_emission(material, extensions, data, surface, notices);
  return surface;
}

}  // namespace placard::io::gltf
