#include "base/io/read_log.h"

#include <utility>

namespace placard::io {
namespace {

thread_local ReadLog* innermost_log = nullptr;

}  // namespace

ReadLog::ReadLog(std::vector<std::filesystem::path>* files)
    : files_(files), outer_(std::exchange(innermost_log, this)) {}

ReadLog::~ReadLog() { innermost_log = outer_; }

void ReadLog::note(const std::filesystem::path& path) {
  for (ReadLog* log = innermost_log; log != nullptr; log = log->outer_) {
    if (log->files_ != nullptr && (log->files_->empty() || log->files_->back() != path))
      log->files_->push_back(path);
  }
}

}  // namespace placard::io
