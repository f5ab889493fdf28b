#pragma once

#include <cstdio>

// The calls that not every operating system has.

namespace placard::io {

/// Pushes a file's bytes to the file system, which may only now find that it is full. False,
/// with errno, if so.
bool commit_to_disk(std::FILE* file);

/// Makes a file size limit fail the write, as a full disk does, instead of killing the process.
void survive_file_size_limit();

/// If `file` is a pipe, makes it as deep as allowed, so that a frame takes fewer trips through it.
void deepen_pipe(std::FILE* file);

void set_environment(const char* name, const char* value);

}  // namespace placard::io
