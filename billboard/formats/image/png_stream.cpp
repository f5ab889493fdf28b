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

std::string_view chunk_name(std::string_view chunks) { return chunks.size() < 8 ? "" : chunks.substr(4, 4); }

/// Takes off the first chunk, and returns as much of its body as there is.
std::string_view take_chunk(std::string_view& chunks) {
  const std::string_view body = chunks.substr(8, big_endian(chunks.substr(0, 4)));
  chunks.remove_prefix(std::min(body.size() + kChunkFrame, chunks.size()));
  return body;
}

}  // namespace

StoredPngStream::StoredPngStream(std::string_view png, std::uint64_t limit)
    : chunks_(png.substr(kPngSignature.size())),
      room_(limit),
      inflater_(std::make_unique_for_overwrite<inflate_state>()) {
  isal_inflate_init(inflater_.get());
  for (; !chunk_name(chunks_).empty() && chunk_name(chunks_) != "IDAT"; take_chunk(chunks_)) {
    if (chunk_name(chunks_) == "CgBI") zlib_header_size_ = 0;
  }
  header_ = png.substr(0, png.size() - chunks_.size());
  left_to_skip_ = zlib_header_size_;
}

StoredPngStream::~StoredPngStream() = default;

std::string_view StoredPngStream::fail(const char* fault) {
  fault_ = fault;
  stage_ = Stage::kDone;
  return {};
}

bool StoredPngStream::feed_inflater() {
  while (!chunk_name(chunks_).empty() && chunk_name(chunks_) != "IEND") {
    const bool is_data = chunk_name(chunks_) == "IDAT";
    const std::string_view body = take_chunk(chunks_);
    if (!is_data) continue;
    const std::size_t skipped = std::min(left_to_skip_, body.size());
    left_to_skip_ -= skipped;
    inflater_->next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(body.data())) + skipped;
    inflater_->avail_in = body.size() - skipped;
    return true;
  }
  return false;
}

std::string_view StoredPngStream::next_block() {
  constexpr std::size_t kDataAt = 8 + kBlockHeader;
  piece_.resize(kChunkFrame + kBlockHeader + kLargestBlock);
  inflate_state& inflater = *inflater_;
  inflater.next_out = reinterpret_cast<std::uint8_t*>(&piece_[kDataAt]);
  inflater.avail_out = kLargestBlock;
  while (inflater.avail_out > 0 && inflater.block_state != ISAL_BLOCK_FINISH) {
    if (isal_inflate(&inflater) != ISAL_DECOMP_OK) return fail("its compressed data is corrupt");
    const bool is_starved =
        inflater.avail_in == 0 && inflater.avail_out > 0 && inflater.block_state != ISAL_BLOCK_FINISH;
    if (is_starved && !feed_inflater()) return fail("its compressed data ends too soon");
  }
  const std::size_t size = kLargestBlock - inflater.avail_out;
  if (size > room_) return fail("it holds more pixels than its header says");
  room_ -= size;

  if (inflater.block_state == ISAL_BLOCK_FINISH) stage_ = Stage::kEnd;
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
      piece_ = header_;
      if (zlib_header_size_ > 0) piece_ += chunk_of("IDAT", 2).replace(8, 2, "\x78\x01");
      return piece_;
    case Stage::kPixels:
      return next_block();
    case Stage::kEnd:
      while (feed_inflater()) continue;
      if (chunk_name(chunks_) != "IEND") return fail("it has no end");
      stage_ = Stage::kDone;
      // Some versions of stb read ahead of a block, as far as zlib's checksum would go.
      return piece_ = chunk_of("IDAT", 4) + chunk_of("IEND", 0);
    default:
      return {};
  }
}

}  // namespace placard::io
