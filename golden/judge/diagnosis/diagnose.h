#pragma once

#include <map>

#include "golden/judge/judging.h"

namespace placard::diagnosis {

struct Failure {
  const golden::Subject& subject;
  const envelope::Envelope& envelope;
  const Precision& precision;
  const Image& picture;
  const envelope::PixelSet& offending;
  const std::map<envelope::BillboardId, std::uint64_t>& blame;
};

/// Judges part of the picture again as if each known fault were meant, and describes the fault that leaves
/// the fewest offending pixels. Empty if none leaves few.
std::string likely_cause(const Failure& failure);

}  // namespace placard::diagnosis
