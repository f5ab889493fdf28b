#pragma once

#include <cstdint>
#include <filesystem>
#include <span>

#include "placard/documents.h"
#include "placard/outputs.h"

namespace placard {

// Writing in two steps, for a job with several outputs. Each `claim_` function throws InputError unless the
// `write_` function of the same name can write to that path.

void claim_image(Outputs& outputs, const std::filesystem::path& path);
/// PNG or JPEG, by the path's extension.
void write_image(Outputs& outputs, const std::filesystem::path& path, const PixelView<const Color>& picture);

void claim_buffer(Outputs& outputs, const std::filesystem::path& path);
/// A NumPy .npy file gets the values, and a .png a picture of them.
void write_buffer(Outputs& outputs, const std::filesystem::path& path, const PixelView<float>& depth);
void write_buffer(Outputs& outputs, const std::filesystem::path& path, const PixelView<std::int32_t>& ids);
void write_buffer(Outputs& outputs, const std::filesystem::path& path,
                  const PixelView<std::uint32_t>& overdraw);

/// Also claims the files that would be written beside it.
void claim_asset(Outputs& outputs, const std::filesystem::path& path, const Asset& asset,
                 std::span<const ImageFile> known = {});
/// As `save_asset`, but JSON refers to any picture among `known` where it is.
Notices write_asset(Outputs& outputs, const std::filesystem::path& path, const Asset& asset,
                    std::span<const ImageFile> known = {});

/// The path of a file that goes with an asset. No file of the user's own is likely to have such a name.
std::filesystem::path companion_path(const std::filesystem::path& asset_path, std::string_view ending);

}  // namespace placard
