#include "golden/shared/digest.h"

#include <fmt/format.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <array>

namespace placard::golden {
namespace {

const unsigned char* as_input(const void* bytes) { return static_cast<const unsigned char*>(bytes); }
unsigned char* as_output(void* bytes) { return static_cast<unsigned char*>(bytes); }

}  // namespace

std::string to_base64(std::span<const std::byte> bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(as_output(text.data()), as_input(bytes.data()), static_cast<int>(bytes.size()));
  return text;
}

std::vector<std::byte> from_base64(std::string_view text) {
  std::vector<std::byte> bytes(text.size() / 4 * 3);
  EVP_DecodeBlock(as_output(bytes.data()), as_input(text.data()), static_cast<int>(text.size()));
  return bytes;
}

std::string pixel_hash(const Image& image) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> hash{};
  SHA256(as_input(image.pixels().data()), image.pixels().size_bytes(), hash.data());
  return fmt::format("{:02x}", fmt::join(hash, ""));
}

}  // namespace placard::golden
