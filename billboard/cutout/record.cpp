#include "billboard/cutout/record.h"

#include <isa-l/crc64.h>

#include "billboard/cutout/mask.h"

namespace placard::cutout {

std::uint64_t checksum_of(const Asset& asset) {
  // Change this seed whenever mip levels are made differently, so that stored records are tested again.
  std::uint64_t sum = 1;
  const auto add = [&](const auto& values) {
    const auto bytes = std::as_bytes(std::span(values));
    sum = crc64_ecma_refl(sum + bytes.size(), reinterpret_cast<const unsigned char*>(bytes.data()),
                          bytes.size());
  };
  const Lossless& record = *asset.lossless;
  add(std::array{record.cutoff, asset.color[3]});
  add(std::array{asset.texture->width(), record.max_lod, static_cast<int>(record.alpha),
                 static_cast<int>(record.prepare)});
  add(asset.texture->pixels());
  for (const Image& level : asset.mips) add(level.pixels());
  add(asset.images);
  add(asset.vertices);
  add(asset.indices);
  for (const CutoutMesh& mesh : asset.meshes) {
    add(mesh.vertices);
    add(mesh.indices);
  }
  return sum;
}

std::optional<int> proven_level(const Asset& asset) {
  const Lossless& record = *asset.lossless;
  return Visibility(asset, {record.cutoff, record.alpha, record.max_lod}, base::Workers(1))
      .covered_level(asset);
}

}  // namespace placard::cutout
