#include "golden/gl/textures.h"

#include <map>
#include <utility>

namespace placard::gl {
namespace {

Object upload(GLenum target, const std::vector<const raster::MipChain*>& slices, Filter filter) {
  Object texture(glGenTextures, glDeleteTextures);
  glBindTexture(target, texture);
  const auto levels = static_cast<GLint>(slices[0]->size());
  for (GLint level = 0; level < levels; ++level) {
    const int width = (*slices[0])[level].width();
    const int height = (*slices[0])[level].height();
    std::vector<Color> bottom_up;
    for (const raster::MipChain* slice : slices) {
      for (int y = height - 1; y >= 0; --y) {
        const Color* row = &(*slice)[level].at(0, y);
        bottom_up.insert(bottom_up.end(), row, row + width);
      }
    }
    if (target == GL_TEXTURE_2D) {
      glTexImage2D(target, level, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, bottom_up.data());
    } else {
      glTexImage3D(target, level, GL_RGBA8, width, height, static_cast<GLsizei>(slices.size()), 0, GL_RGBA,
                   GL_UNSIGNED_BYTE, bottom_up.data());
    }
  }
  const GLint within_level = filter == Filter::kNearest ? GL_NEAREST : GL_LINEAR;
  glTexParameteri(target, GL_TEXTURE_MAG_FILTER, within_level);
  glTexParameteri(target, GL_TEXTURE_MIN_FILTER,
                  filter == Filter::kTrilinear ? GL_LINEAR_MIPMAP_LINEAR : within_level);
  glTexParameteri(target, GL_TEXTURE_MAX_LEVEL, levels - 1);
  glTexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  return texture;
}

}  // namespace

Textures::Textures(const raster::TextureSet& set, Filter filter)
    : target(set.textures.size() == 1 ? GL_TEXTURE_2D : GL_TEXTURE_2D_ARRAY) {
  std::map<std::pair<int, int>, std::size_t> array_of_size;
  std::vector<std::vector<const raster::MipChain*>> arrays;
  std::vector<std::pair<std::size_t, std::size_t>> homes;
  for (const raster::MipChain& chain : set.textures) {
    const auto [entry, added] =
        array_of_size.try_emplace({chain[0].width(), chain[0].height()}, arrays.size());
    if (added) arrays.emplace_back();
    homes.emplace_back(entry->second, arrays[entry->second].size());
    arrays[entry->second].push_back(&chain);
  }
  for (const auto& slices : arrays) objects.push_back(upload(target, slices, filter));

  for (const raster::Placement& image : set.images) {
    const auto add_row = [&](const std::array<double, 3>& axis, int side, std::size_t last) {
      for (const double texels : {axis[1] * image.width, axis[2] * image.height, axis[0]})
        image_table.push_back(static_cast<float>(texels / side));
      image_table.push_back(static_cast<float>(last));
    };
    const Image& base = set.textures[image.texture][0];
    const auto [array, slice] = homes[image.texture];
    add_row(image.s, base.width(), slice);
    add_row(image.t, base.height(), array);
  }
  check_errors("uploading textures");
}

}  // namespace placard::gl
