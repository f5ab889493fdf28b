#include "billboard/formats/image/png_stream.h"

#include <isa-l/igzip_lib.h>

#include <algorithm>

namespace placard::io {

namespace {

/// A chunk is its body's length, its name, the body and a checksum.
constexpr std::size_t kChunkFrame = 12;
/// A stored block starts with whether it is the last, its length, and that length inverted.
constexpr std::size_t kBlockHeader = 5;
constexpr std::size_t kLargestBlock = 65535;

/// Makes a chunk of under 256 zeros. stb reads no checksum, so that is zero too.
std::string chunk_of(std::string_view name, std::size_t length) {
  std::string chunk(kChunkFrame + length, '\0');
  chunk[3] = static_cast<char>(length);
  return chunk.replace(4, 4, name);
}

}  // namespace

std::string_view chunk_name(std::string_view chunks) { return chunks.size() < 8 ? "" : chunks.substr(4, 4); }

std::string_view take_chunk(std::string_view& chunks) {
  const std::string_view body = chunks.substr(8, big_endian(chunks.substr(0, 4)));
  chunks.remove_prefix(std::min(body.size() + kChunkFrame, chunks.size()));
  return body;
}

PngInflater::PngInflater(std::string_view png)
    : chunks_(png.substr(kPngSignature.size())), state_(std::make_unique_for_overwrite<inflate_state>()) {
  isal_inflate_init(state_.get());
  for (; !chunk_name(chunks_).empty() && chunk_name(chunks_) != "IDAT"; take_chunk(chunks_)) {
    if (chunk_name(chunks_) == "CgBI") has_zlib_header_ = false;
  }
  header_ = png.substr(0, png.size() - chunks_.size());
  left_to_skip_ = has_zlib_header_ ? 2 : 0;
}

PngInflater::~PngInflater() = default;

bool PngInflater::feed() {
  while (!chunk_name(chunks_).empty() && chunk_name(chunks_) != "IEND") {
    const bool is_data = chunk_name(chunks_) == "IDAT";
    const std::string_view body = take_chunk(chunks_);
    if (!is_data) continue;
    const std::size_t skipped = std::min(left_to_skip_, body.size());
    left_to_skip_ -= skipped;
    state_->next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(body.data())) + skipped;
    state_->avail_in = body.size() - skipped;
    return true;
  }
  return false;
}

std::size_t PngInflater::inflate(std::span<std::uint8_t> out) {
  state_->next_out = out.data();
  state_->avail_out = out.size();
  const auto wants_more = [&] { return state_->avail_out > 0 && !is_finished() && fault_ == nullptr; };
  while (wants_more()) {
    if (isal_inflate(state_.get()) != ISAL_DECOMP_OK) fault_ = "its compressed data is corrupt";
    if (wants_more() && state_->avail_in == 0 && !feed()) fault_ = "its compressed data ends too soon";
  }
  return out.size() - state_->avail_out;
}

bool PngInflater::is_finished() const { return state_->block_state == ISAL_BLOCK_FINISH; }

bool PngInflater::reaches_end() {
  while (feed()) continue;
  return chunk_name(chunks_) == "IEND";
}

std::string_view StoredPngStream::fail(const char* fault) {
  fault_ = fault;
  stage_ = Stage::kDone;
  return {};
}

std::string_view StoredPngStream::next_block() {
  constexpr std::size_t kDataAt = 8 + kBlockHeader;
  piece_.resize(kChunkFrame + kBlockHeader + kLargestBlock);
  const std::size_t size =
      inflater_.inflate({reinterpret_cast<std::uint8_t*>(&piece_[kDataAt]), kLargestBlock});
  if (inflater_.fault() != nullptr) return fail(inflater_.fault());
  if (size > room_) return fail("it holds more pixels than its header says");
  room_ -= size;

  if (inflater_.is_finished()) stage_ = Stage::kEnd;
  const std::size_t length = kBlockHeader + size;
  piece_.replace(
      0, kDataAt,
      {0, static_cast<char>(length >> 16), static_cast<char>(length >> 8), static_cast<char>(length), 'I',
       'D', 'A', 'T', static_cast<char>(stage_ == Stage::kEnd), static_cast<char>(size),
       static_cast<char>(size >> 8), static_cast<char>(~size), static_cast<char>(~size >> 8)});
  return std::string_view(piece_).substr(0, kChunkFrame + length);
}

std::string_view StoredPngStream::next() {
  switch (stage_) {
    case Stage::kHeader:
      stage_ = Stage::kPixels;
      piece_ = inflater_.header();
      if (inflater_.has_zlib_header()) piece_ += chunk_of("IDAT", 2).replace(8, 2, "\x78\x01");
      return piece_;
    case Stage::kPixels:
      return next_block();
    case Stage::kEnd:
      if (!inflater_.reaches_end()) return fail("it has no end");
      stage_ = Stage::kDone;
      // Some versions of stb read ahead of a block, as far as zlib's checksum would go.
      return piece_ = chunk_of("IDAT", 4) + chunk_of("IEND", 0);
    default:
      return {};
  }
}

}  // namespace placard::io
