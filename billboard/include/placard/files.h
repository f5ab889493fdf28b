#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "placard/limits.h"
#include "placard/outputs.h"
#include "placard/scene.h"

// Readers throw InputError with the file, the place and the cause. They add the path of each file that they
// read to `sources`. Writers replace files whole or not at all, and throw MachineError when the machine is at
// fault. They refuse a file that is read-only and, apart from `save_file`, one of another kind.

namespace placard {

/// Remarks about input that was read all the same, such as CSV columns that were passed over.
using Notices = std::vector<std::string>;

Scene load_scene(const std::filesystem::path& path, Notices* notices = nullptr,
                 std::vector<std::filesystem::path>* sources = nullptr);

/// A scene that would pass a limit is refused before it does.
Scene load_scene(const std::filesystem::path& path, const Limits& limits, Notices* notices = nullptr,
                 std::vector<std::filesystem::path>* sources = nullptr);

/// An asset file, a Unity BillboardAsset, a sprite sheet or a bare image.
Asset load_asset(const std::filesystem::path& path, Notices* notices = nullptr,
                 std::vector<std::filesystem::path>* sources = nullptr);

/// As JSON or, if the path ends in .asset, for Unity. Its textures are written beside it. None of `sources`
/// is replaced, except that a JSON asset may be saved over the first of them.
Notices save_asset(const Asset& asset, const std::filesystem::path& path,
                   std::span<const std::filesystem::path> sources = {});

/// glTF, GLB or OBJ.
TriangleMesh load_mesh(const std::filesystem::path& path, Notices* notices = nullptr,
                       std::vector<std::filesystem::path>* sources = nullptr);

/// PNG, JPEG, TIFF, TGA, BMP or PSD. A JPEG or TIFF is turned upright as its orientation tag says.
Image load_image(const std::filesystem::path& path);

/// As `load_image`, but a PNG must also be whole, with the right checksums.
Image load_intact_image(const std::filesystem::path& path);

bool is_jpeg(const std::filesystem::path& path);

/// PNG or JPEG, by the path's extension.
void save_image(const Image& image, const std::filesystem::path& path);

std::string encode_png(const PixelView<const Color>& picture);
/// JPEG has no alpha: it is dropped. The quality is from 1 to 100.
std::string encode_jpeg(const PixelView<const Color>& picture, int quality = 92);

}  // namespace placard
